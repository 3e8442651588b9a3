package exec

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantText(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

// linkedTree makes a folder "live" whose files lie in subfolders, beside it, and behind links.
func linkedTree(t *testing.T) (top string, files []string) {
	top = resolved(t.TempDir())
	files = []string{
		"live/main.tf", "live/envs/prod.tfvars", "live/envs/dev.tfvars", "live/modules/x/main.tf",
		"live/modules/x/other.tf", "prod.tfvars", "shared/net.yaml", "shared/common.tfvars", "live/gone.tf",
	}
	for _, name := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(top, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(top, name), []byte("old"), 0o644))
	}
	for name, target := range map[string]string{
		"live/config":             "../shared",
		"live/common.auto.tfvars": filepath.Join(top, "shared/common.tfvars"),
		"live/alias.auto.tfvars":  "envs/prod.tfvars",
	} {
		must(t, os.Symlink(target, filepath.Join(top, name)))
	}
	return top, files
}

func TestScratchNeverWritesARealFile(t *testing.T) {
	top, real := linkedTree(t)
	folder := &Tool{Dir: filepath.Join(top, "live")}
	dryRun, err := folder.Scratch(nil)
	must(t, err)
	defer dryRun.Close()
	edited := []string{
		"envs/prod.tfvars", "envs/new.tfvars", "../prod.tfvars", "modules/x/main.tf", "config/net.yaml",
		"common.auto.tfvars", "new/deep/file.json",
	}
	files := map[string][]byte{"gone.tf": nil}
	for _, name := range edited {
		files[name] = []byte("new")
	}
	for _, tool := range []*Tool{folder, dryRun.Tool} {
		s, err := tool.Scratch(files)
		must(t, err)
		for _, name := range append(edited, "alias.auto.tfvars") {
			wantText(t, filepath.Join(s.Dir, name), "new")
		}
		for _, name := range []string{"main.tf", "envs/dev.tfvars", "modules/x/other.tf"} {
			wantText(t, filepath.Join(s.Dir, name), "old")
		}
		if _, err := os.Lstat(filepath.Join(s.Dir, "gone.tf")); err == nil {
			t.Error("the scratch folder has a file that was left out")
		}
		s.Close()
	}
	for _, name := range real {
		wantText(t, filepath.Join(top, name), "old")
	}
	for _, name := range []string{"live/envs/new.tfvars", "live/new"} {
		if _, err := os.Lstat(filepath.Join(top, name)); err == nil {
			t.Errorf("%s appeared in the real folder", name)
		}
	}
}

func TestAbsolutePathsLeadIntoTheScratch(t *testing.T) {
	top, _ := linkedTree(t)
	edited := filepath.Join(top, "prod.tfvars")
	untouched := filepath.Join(top, "live/envs/dev.tfvars")
	folder := &Tool{Dir: filepath.Join(top, "live"), env: []string{"TF_CLI_ARGS_plan=-var-file='" + edited + "'"}}
	list := filepath.Join(folder.dataDir(), modulesFile)
	must(t, os.MkdirAll(filepath.Dir(list), 0o755))
	must(t, os.WriteFile(list, []byte(`{"Modules":[{"Dir":"`+top+`/live/modules/x"}]}`), 0o644))
	s, err := folder.Scratch(map[string][]byte{"../prod.tfvars": []byte("new"), "modules/x/main.tf": []byte("new")})
	must(t, err)
	defer s.Close()

	args, env := s.planArgs([]string{"-var-file", edited, "-var-file=" + untouched})
	wantText(t, strings.TrimPrefix(args[0], "-var-file="), "new")
	wantText(t, args[2], "new")
	if args[3] != "-var-file="+untouched || len(env) == 0 {
		t.Errorf("got the flags %q and the environment %q", args, env)
	}
	wantText(t, filepath.Join(s.dataDir(), modulesFile), `{"Modules":[{"Dir":"`+s.Dir+`/modules/x"}]}`)
}
