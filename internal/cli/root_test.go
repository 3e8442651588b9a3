package cli

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/project"
)

// testCommand is a run of the program whose input is given and whose output is kept.
type testCommand struct {
	*command
	out, log *strings.Builder
}

func newTestCommand(input string) testCommand {
	c := testCommand{out: &strings.Builder{}, log: &strings.Builder{}}
	c.command = &command{stdin: strings.NewReader(input), stdout: c.out, stderr: c.log}
	return c
}

// inEmptyFolder leaves a command no credentials and no Terraform, so one that starts its work fails on those.
func inEmptyFolder(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	t.Setenv("HOME", dir)
	t.Setenv("PATH", dir)
	t.Setenv("OCI_CLI_CONFIG_FILE", filepath.Join(dir, "no-config"))
	t.Setenv("OCI_CLI_AUTH", "api_key")
}

func mustAddress(t *testing.T, text string) model.Address {
	t.Helper()
	addr, err := model.ParseAddress(text)
	if err != nil {
		t.Fatal(err)
	}
	return addr
}

func wantText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("the output lacks %q:\n%s", part, got)
		}
	}
}

func TestBadFlagsFailBeforeAnyWork(t *testing.T) {
	inEmptyFolder(t)
	for line, want := range map[string]string{
		"frobnicate":                            `unknown command "frobnicate"`,
		"status --colour":                       "unknown flag: --colour; see `tfsync status --help`",
		"status one two":                        "accepts at most 1 arg",
		"status --parallelism 0":                "--parallelism must be 1 or more",
		"status --html r --markdown r":          "--html and --markdown both name r",
		"export out --workbook a --no-workbook": "[no-workbook workbook] were all set",
		"export out --html r.html":              "--html is for a preview",
		"export out --provider-version 8":       "give one whole version",
		"export out --patch missing/fix.patch":  "--patch: ",
		"sync --prefer ours":                    `--prefer takes cloud or local, not "ours"`,
		"sync --reject web":                     "--reject: ",
		"sync --add web":                        "--add: ",
		"sync --bind oci_core_vcn.a":            "--bind",
		"resolve --prefer cloud":                `--prefer takes ours or theirs, not "cloud"`,
		"forget":                                "name the resource to forget with --address",
		"forget --address web":                  "--address: ",
		"rename --address oci_core_vcn.a":       "its new name with --to",
		"adopt out":                             `"from" not set`,
		"copy out --from old":                   `"region" not set`,
		"explain one two":                       "explain takes one folder",
		"import one two --script a.sh":          "import takes one folder",
		"repair -- -target=oci_core_vcn.a":      "takes only -var and -var-file after --, not -target",
		"sync -- -var a=1 -refresh=false":       "takes only -var and -var-file after --, not -refresh",
	} {
		t.Run(line, func(t *testing.T) {
			c := newTestCommand("")
			if code := c.run(t.Context(), strings.Fields(line)); code != 1 {
				t.Errorf("exit code %d, want 1", code)
			}
			wantText(t, c.log.String(), "Error: ", want)
			if c.out.Len() > 0 {
				t.Errorf("an error went to stdout: %s", c.out)
			}
			if files, _ := os.ReadDir("."); len(files) > 0 {
				t.Errorf("the command wrote %v", files)
			}
		})
	}
}

func TestErrorsAreAlsoJSON(t *testing.T) {
	inEmptyFolder(t)
	for _, line := range []string{
		"sync --json --prefer ours",
		"status --json --colour",
		"status --colour --json",
		"frobnicate --json",
	} {
		c := newTestCommand("")
		code := c.run(t.Context(), strings.Fields(line))
		var result struct{ Error string }
		if err := json.Unmarshal([]byte(c.out.String()), &result); err != nil || code != 1 {
			t.Errorf("%s: exit code %d, output %q: %v", line, code, c.out, err)
		}
		if want := "Error: " + result.Error + "\n"; c.log.String() != want {
			t.Errorf("%s: stderr is %q, want %q", line, c.log, want)
		}
	}
	c := newTestCommand("")
	c.run(t.Context(), []string{"status", "--", "--json"})
	if c.out.Len() > 0 {
		t.Errorf("--json after -- is not tfsync's, yet it printed %s", c.out)
	}
}

func TestFailureMessages(t *testing.T) {
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	unfinished := &project.Unfinished{Written: "the files", Cause: context.Canceled}
	for name, test := range map[string]struct {
		ctx  context.Context
		err  error
		want string
	}{
		"an error":                {t.Context(), errors.New("no such profile"), "Error: no such profile\n"},
		"an error with a secret":  {t.Context(), errors.New("bad password=Zx81kQ-44pLm"), "password=(sensitive)"},
		"Ctrl-C":                  {interrupted, context.Canceled, "Error: interrupted; no file is half-written"},
		"Ctrl-C during the write": {interrupted, unfinished, unfinished.Error()},
	} {
		t.Run(name, func(t *testing.T) {
			c := newTestCommand("")
			if code := c.fail(test.ctx, test.err); code != 1 {
				t.Errorf("exit code %d, want 1", code)
			}
			wantText(t, c.log.String(), test.want)
		})
	}
}

func TestTheWorstOutcomeIsTheExitCode(t *testing.T) {
	for _, test := range []struct {
		outcomes []app.Outcome
		want     int
	}{
		{[]app.Outcome{app.Done}, 0},
		{[]app.Outcome{app.Differences, app.Done}, 2},
		{[]app.Outcome{app.Partial, app.Differences}, 3},
		{[]app.Outcome{app.Failed, app.Partial}, 1},
	} {
		c := newTestCommand("")
		for _, outcome := range test.outcomes {
			if err := c.finish(nil, outcome, func(io.Writer) {}); err != nil {
				t.Fatal(err)
			}
		}
		if code := c.run(t.Context(), []string{"--version"}); code != test.want {
			t.Errorf("outcomes %v: exit code %d, want %d", test.outcomes, code, test.want)
		}
	}
}

func TestJSONTakesThePlaceOfText(t *testing.T) {
	c := newTestCommand("")
	c.json = true
	err := c.finish(map[string]string{"name": "<a&b>"}, app.Done, func(io.Writer) { t.Error("text was printed") })
	if want := "{\n  \"name\": \"<a&b>\"\n}\n"; err != nil || c.out.String() != want {
		t.Errorf("got %q, %v; want %q", c.out, err, want)
	}
}

func TestVariablesAfterTheDashReachThePlan(t *testing.T) {
	for line, wantDir := range map[string]string{"out --": "out", "--": "."} {
		c := newTestCommand("")
		var got app.Options
		cmd := c.withVariables(&cobra.Command{
			Args: cobra.MaximumNArgs(1),
			RunE: func(_ *cobra.Command, args []string) error {
				got = c.options(args)
				return nil
			},
		})
		planArgs := []string{"-var", "size=2", "-var-file=prod.tfvars"}
		cmd.SetArgs(append(strings.Fields(line), planArgs...))
		if err := cmd.Execute(); err != nil {
			t.Fatal(err)
		}
		if got.Dir != wantDir || !slices.Equal(got.PlanArgs, planArgs) {
			t.Errorf("%s: folder %q, plan flags %q", line, got.Dir, got.PlanArgs)
		}
	}
}

func TestARefusedPlanFlagIsNamedWithoutItsValue(t *testing.T) {
	err := checkVariableFlags(&cobra.Command{Use: "sync"}, []string{"-vars=token=abc123"})
	if err == nil || !strings.HasSuffix(err.Error(), "not -vars") {
		t.Errorf("got %v", err)
	}
}

func TestNewNameTakesANameOrAnAddress(t *testing.T) {
	from := mustAddress(t, "oci_core_vcn.old")
	for text, want := range map[string]string{
		"hub":                      "hub",
		"oci_core_vcn.hub":         "hub",
		`oci_core_vcn.this["hub"]`: "hub",
		"oci_core_subnet.hub":      "oci_core_subnet.hub",
	} {
		if got := newName(from, text); got != want {
			t.Errorf("newName(%s) = %s, want %s", text, got, want)
		}
	}
}
