package exec

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
)

// toolWith returns a tool that is never run, in a folder with some files.
func toolWith(t *testing.T, files map[string]string, env ...string) *Tool {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	tool := &Tool{Dir: t.TempDir(), path: "/bin/terraform", env: env}
	for name, content := range files {
		path := filepath.Join(tool.Dir, name)
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600))
		if err != nil {
			t.Fatal(err)
		}
	}
	return tool
}

func TestCommandKeepsTheWorkspaceAndTurnsLogsOff(t *testing.T) {
	tool := toolWith(t, nil, "TF_LOG=trace", "TF_WORKSPACE=prod", "TF_VAR_size=1")
	cmd := tool.command(t.Context(), []string{"TF_VAR_size=2"}, "state pull", "-no-color")
	if got := strings.Join(cmd.Args, " "); got != "/bin/terraform state pull -no-color" || cmd.Dir != tool.Dir {
		t.Errorf("the command is %q in %s", got, cmd.Dir)
	}
	child := &Tool{env: cmd.Env}
	wanted := map[string]string{"TF_LOG": "", "TF_WORKSPACE": "prod", "TF_VAR_size": "2", "TF_INPUT": "0"}
	for name, want := range wanted {
		if got := child.getenv(name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func TestPlanCommandTakesNoLockAndEndsWithTheCopyOfTheState(t *testing.T) {
	got := planCommand("private", PlanOptions{Args: []string{"-var=a=b c"}, State: []byte("{}")})
	want := []string{
		"-json", "-no-color", "-input=false", "-lock=false", "-out=" + filepath.Join("private", "plan"),
		"-var=a=b c", "-state=" + filepath.Join("private", "terraform.tfstate"),
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestVersionOutput(t *testing.T) {
	for output, want := range map[string]string{
		`{"terraform_version": "1.5.7"}`:      "",
		`{"terraform_version": "1.16.0-rc1"}`: "",
		`{"terraform_version": "1.5.6"}`:      "is version 1.5.6, and tfsync needs 1.5.7 or later",
		`usage: cat`:                          "is not Terraform or OpenTofu",
	} {
		err := checkVersionOutput("tool", []byte(output))
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", output, err, want)
		}
	}
}

func TestBackendFromFilesAlone(t *testing.T) {
	const connected = `{"backend": {"type": "s3", "config": {}}}`
	for want, files := range map[string]map[string]string{
		"the local backend, workspace default": nil,
		"the local backend, workspace prod":    {".terraform/environment": "prod\n"},
		"the http backend, workspace default":  {"main.tf": "terraform {\n backend \"http\" {}\n}\n"},
		"the s3 backend, workspace default":    {".terraform/terraform.tfstate": connected},
	} {
		got, err := toolWith(t, files).Backend()
		isLocal := got.Type == localBackend
		if err != nil || got.String() != want || got.Shared == isLocal || (got.File != "") != isLocal {
			t.Errorf("got %#v (%v), want %s", got, err, want)
		}
	}
}

func TestProviderLoadsOnlyTheServicesInUse(t *testing.T) {
	const ociOnly = "provider \"registry.terraform.io/oracle/oci\" {\n version = \"8.3.0\"\n}\n"
	const external = "provider \"registry.terraform.io/hashicorp/external\" {\n version = \"2.0.0\"\n}\n"
	const zone = `resource "oci_dns_zone" "a" {}`
	const always = "identity objectstorage workrequests"
	for _, c := range []struct {
		name  string
		files map[string]string
		env   []string
		want  string
	}{
		{name: "in the folder", files: map[string]string{"main.tf": zone}, want: "core dns " + always},
		{name: "in a module, as JSON", want: "core dns " + always, files: map[string]string{
			".terraform/" + modulesFile: `{"Modules": [{"Dir": "dns"}]}`,
			"dns/main.tf.json":          `{"resource": {"oci_dns_zone": {"a": {}}}}`,
		}},
		{name: "a type of no known service", files: map[string]string{"main.tf": `data "oci_new_thing" "a" {}`}},
		{name: "other provider", files: map[string]string{"main.tf": zone, ".terraform.lock.hcl": ociOnly + external}},
		{name: "own list", files: map[string]string{"main.tf": zone}, env: []string{servicesVariable + "=own"}},
	} {
		if c.files[".terraform.lock.hcl"] == "" {
			c.files[".terraform.lock.hcl"] = ociOnly
		}
		tool := toolWith(t, c.files, c.env...)
		tool.servicesOf = func(name string) []string { return map[string][]string{"oci_dns_zone": {"dns"}}[name] }
		if got := strings.Join(tool.tune(nil).services, " "); got != c.want {
			t.Errorf("%s: the services are %q, want %q", c.name, got, c.want)
		}
	}
}

func TestOnlyAMissingServiceRepeatsAPlan(t *testing.T) {
	for detail, want := range map[string]bool{
		`The provider oracle/oci does not support resource type "oci_dns_zone".`: true,
		`no schema available for oci_dns_zone.a while reading state`:             true,
		`Plugin did not respond`: true,
		`oci_core_vcn.hub has lifecycle.prevent_destroy set, but the plan calls for it`: false,
	} {
		failed := &Error{Diagnostics: []tfjson.Diagnostic{{Detail: detail}}, exit: &exec.ExitError{}}
		if lacksService(failed) != want {
			t.Errorf("%s: want %v", detail, want)
		}
	}
}
