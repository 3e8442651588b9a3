package sync

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
	"github.com/tfsync/tfsync/internal/testbed/sample"
)

// fakeGH keeps one pull request in a file, and logs what is done to it.
const fakeGH = `#!/bin/sh
for last; do :; done
case $2 in
list) if [ -f ~/pull-request ]; then echo 7; fi; exit ;;
create | edit) cp "$last" ~/pull-request ;;
close) rm ~/pull-request ;;
esac
echo "gh $2" >>~/calls
`

// fakeGitLab does the same for GitLab's API.
type fakeGitLab struct {
	sync.Mutex
	description string
	calls       []string
}

func (g *fakeGitLab) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	g.Lock()
	defer g.Unlock()
	switch {
	case r.Header.Get("PRIVATE-TOKEN") != "made-up" || !strings.HasPrefix(r.URL.Path, "/projects/5/merge_requests"):
		w.WriteHeader(http.StatusNotFound)
	case r.Method != http.MethodGet:
		g.calls = append(g.calls, r.Method+" "+r.URL.Path+" "+r.FormValue("source_branch")+r.FormValue("state_event"))
		g.description = r.FormValue("description")
	case g.description == "":
		fmt.Fprint(w, `[]`)
	default:
		fmt.Fprint(w, `[{"iid": 7, "source_project_id": 5, "target_project_id": 5}]`)
	}
}

// nightly is a repository with a remote and a shared state, and a CI runner's checkout of it.
type nightly struct {
	team, runner folder
	statePath    string
	gitLab       *fakeGitLab
}

func example(t *testing.T, name string) string {
	text, err := os.ReadFile(filepath.Join(sample.Root(t), "examples", "ci", name))
	must(t, err)
	return string(text)
}

func newNightly(t *testing.T) *nightly {
	testbed.Tool(t, "curl")
	testbed.Tool(t, "jq")
	n := &nightly{team: folder{testbed.New(t, office)}, gitLab: &fakeGitLab{}}
	f := n.team
	n.statePath = filepath.Join(f.Home, "shared.tfstate")
	f.Write("backend.tf", fmt.Sprintf("terraform {\n  backend \"local\" {\n    path = %q\n  }\n}\n", n.statePath))
	f.Tfsync("export", "--no-verify").Want(0)
	f.Write("ci/drift-pull-request.sh", example(t, "drift-pull-request.sh"))
	remote := filepath.Join(f.Home, "remote.git")
	f.git("init", "--quiet", "--bare", "--initial-branch", "main", remote).Want(0)
	f.git("init", "--quiet", "--initial-branch", "main").Want(0)
	f.commit("Export")
	f.git("remote", "add", "origin", remote).Want(0)
	f.git("push", "--quiet", "origin", "main").Want(0)

	n.runner = folder{f.In(t.TempDir())}
	n.runner.git("clone", "--quiet", "--depth", "1", "file://"+remote, ".").Want(0)
	must(t, os.WriteFile(filepath.Join(f.Home, "bin", "gh"), []byte(fakeGH), 0o755))
	server := httptest.NewServer(n.gitLab)
	t.Cleanup(server.Close)
	n.runner.Env = append(n.runner.Env, "BASE_BRANCH=main", "CI_API_V4_URL="+server.URL,
		"CI_PROJECT_ID=5", "GITLAB_TOKEN=made-up")
	return n
}

// night runs the command that a job's definition has, on the remote's main, and returns the drift branch's commit.
func (n *nightly) night(t *testing.T, definition string, code int) string {
	t.Helper()
	n.runner.git("fetch", "--quiet").Want(0)
	n.runner.git("reset", "--quiet", "--hard", "origin/main").Want(0)
	before := n.team.Read(n.statePath)
	command := regexp.MustCompile(`sh ci/.*`).FindString(example(t, definition))
	job := n.runner.Command("sh", "-c", command+" --no-verify")
	// The bed trims the SDK's services for any program but tfsync, which this one starts.
	job.Env = n.runner.Env
	n.runner.Run(job).Want(code)
	if n.team.Read(n.statePath) != before {
		t.Fatal("the job wrote the state")
	}
	return n.team.git("ls-remote", "origin", "tfsync/drift").Stdout
}

func TestTheNightlyJobKeepsOnePullRequest(t *testing.T) {
	t.Parallel()
	const github, gitlab = "github-workflow.yml", "gitlab-job.yml"
	n := newNightly(t)
	f := n.team
	c := f.inApp()
	c.AllowTCP(ocisim.Find[core.NetworkSecurityGroup](c, "web"), ocisim.Anywhere, 3389, "just for a minute")
	first := n.night(t, github, 0)
	if again := n.night(t, gitlab, 0); first == "" || again != first {
		t.Errorf("the same changes were pushed as %q and %q", first, again)
	}

	c.DeleteVolume(ocisim.Find[core.Volume](c, "spare"))
	c.Delete(ocisim.Find[core.SecurityList](c, "admin"))
	c.CreateSecurityList(ocisim.Find[core.Vcn](c, "main"), "admin", ocisim.IngressTCP("10.0.0.0/16", 22))
	ocisim.Edit(c, "main", func(v *core.Vcn) { v.DisplayName = new("shop") })
	n.night(t, github, 0)
	n.night(t, gitlab, 0)
	for _, body := range []string{f.Read(filepath.Join(f.Home, "pull-request")), n.gitLab.description} {
		if !strings.Contains(body, "3389") || !strings.Contains(body, "spare") ||
			!strings.Contains(body, "before any apply") {
			t.Errorf("the description is\n%s", body)
		}
	}

	// A reviewer's own commit is never overwritten.
	f.git("pull", "--quiet", "origin", "tfsync/drift").Want(0)
	f.appendTo("network.tf", "# Reviewed\n")
	f.commit("Review")
	f.git("push", "--quiet", "origin", "HEAD:tfsync/drift").Want(0)
	if left := n.night(t, github, 1); !strings.HasPrefix(left, strings.TrimSpace(f.git("rev-parse", "HEAD").Stdout)) {
		t.Errorf("the branch is now at %s", left)
	}

	f.Tfsync("import").Want(0).WantOutput("No changes")
	f.expect("status", 0)
	f.commit("Import")
	f.git("push", "--quiet", "origin", "main", "+HEAD~2:tfsync/drift").Want(0)
	n.night(t, github, 0)
	n.night(t, gitlab, 0)
	calls := f.Read(filepath.Join(f.Home, "calls")) + strings.Join(n.gitLab.calls, "\n")
	want := "gh create\ngh edit\ngh close\n" +
		"POST /projects/5/merge_requests tfsync/drift\nPUT /projects/5/merge_requests/7 \n" +
		"PUT /projects/5/merge_requests/7 close"
	if calls != want {
		t.Errorf("the calls were\n%s", calls)
	}
}

func TestAnApplyFinishesACodeOnlySync(t *testing.T) {
	t.Parallel()
	f := exported(t, office, "terraform", "--layout", "tfvars")
	makeTwelveChanges(f.inApp())
	before := f.Read("terraform.tfstate")
	f.Tfsync("sync", "--yes", "--code-only").Want(0).WantOutput("State: unchanged", "to import, and no changes")
	if f.Read("terraform.tfstate") != before {
		t.Fatal("it wrote the state")
	}
	f.Apply().WantOutput("7 imported, 0 added, 0 changed, 0 destroyed")
	f.expect("status", 0)
}
