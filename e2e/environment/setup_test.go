package environment

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

func TestBadSetUpGetsItsFix(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Tiny)
	config, err := os.ReadFile(filepath.Join(bed.Home, ".oci", "config"))
	if err != nil {
		t.Fatal(err)
	}
	aside := bed.In(t.TempDir())
	aside.Write("wrong", strings.Replace(string(config), "fingerprint=2", "fingerprint=3", 1))
	aside.Write("empty.rc", `provider_installation {
  filesystem_mirror { path = "`+filepath.ToSlash(aside.Dir)+`" }
}`)
	for name, c := range map[string]struct {
		args []string
		env  string
		want string
	}{
		"no credentials":      {args: []string{"--config-file", "nowhere"}, want: "oci setup config"},
		"no such profile":     {args: []string{"--profile", "OTHER"}, want: "--profile"},
		"wrong key":           {args: []string{"--config-file", aside.Path("wrong")}, want: "did not accept"},
		"no terraform":        {args: []string{"--terraform", "nowhere"}, want: "--terraform"},
		"init fails":          {env: "TF_CLI_CONFIG_FILE=" + aside.Path("empty.rc"), want: "init"},
		"no such layout":      {args: []string{"--layout", "yaml"}, want: "tfvars"},
		"no such region":      {args: []string{"--region", "london"}, want: "us-phoenix-1"},
		"no such service":     {args: []string{"--service", "netwerk"}, want: `did you mean "network"`},
		"no such compartment": {args: []string{"--compartment", "apps"}, want: `did you mean "app"`},
		"no such tag":         {args: []string{"--tag", "team=none"}, want: "--tag team=none matches nothing"},
		"nothing in scope":    {args: []string{"--type", "oci_core_vlan"}, want: "match nothing"},
	} {
		t.Run(name, func(t *testing.T) {
			bed := bed.For(t)
			cmd := bed.Command("tfsync", append([]string{"export", "out"}, c.args...)...)
			if c.env != "" {
				cmd.Env = append(cmd.Env, c.env)
			}
			bed.Run(cmd).Want(1).WantOutput(c.want)
			if entries, _ := os.ReadDir(bed.Dir); len(entries) > 0 {
				t.Fatalf("%s was left behind", entries[0].Name())
			}
		})
	}
}

func TestUsersFilesAreKept(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Tiny).In("a folder with spaces")
	bed.Write("network.tf", "# mine\n")
	bed.Tfsync("export").Want(1).WantOutput("network.tf exists and tfsync did not write it")
	if files := bed.Files(); len(files) != 1 || files["network.tf"] != "# mine\n" {
		t.Fatalf("the folder changed: %v", files)
	}

	if err := os.Rename(bed.Path("network.tf"), bed.Path("notes.tf")); err != nil {
		t.Fatal(err)
	}
	bed.Write("backend.tf", "terraform {\r\n  backend \"local\" {\r\n    path = \"kept/here.tfstate\"\r\n  }\r\n}\r\n")
	bed.Write(".gitignore", "*.bak\n")
	bed.Tfsync("export").Want(0).WantOutput("No changes")
	files := bed.Files()
	if !strings.Contains(files["kept/here.tfstate"], "oci_core_vcn") ||
		!strings.HasPrefix(files[".gitignore"], "*.bak\n") || files["notes.tf"] != "# mine\n" {
		t.Error("want the state in the user's backend, and their other files kept")
	}
}

func TestDemoReplacesOnlyAnEarlierDemo(t *testing.T) {
	t.Parallel()
	// The demo has a simulator of its own. The same fixture here enables the services that its provider needs.
	bed := testbed.New(t, ocisim.Acme)
	bed.Write("mine.txt", "keep")
	bed.Tfsync("demo", ".").Want(1).WantOutput("is not empty")
	bed.Write("try/DEMO.txt", "")
	bed.Write("try/network.tf", "left by an earlier demo")
	bed.Tfsync("demo", "try").Want(0).WantOutput("No changes", "Apply complete!", "tfsync status try/standby").
		WantOutput("RISK: opens TCP 3389 to 0.0.0.0/0\n      by contractor@example.com, console, ").
		WantOutput("--reject oci_core_security_list.prod_internal", "prod_internal: Modifications complete")
}
