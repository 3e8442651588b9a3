package lang_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/tf/lang"
)

func TestCodeFilesAreThoseThatOpenTofuReads(t *testing.T) {
	got := lang.CodeFiles([]string{
		"a_override.tf.json", "b.tf", "b.tofu", "c.tf.json", "c.tofu.json", "d.tf", "d.tofu.json", ".e.tf", "f.tfvars",
	})
	want := []string{"b.tofu", "c.tofu.json", "d.tf", "d.tofu.json", "a_override.tf.json"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestChoiceOfProvider(t *testing.T) {
	asks := func(entry string) string { return "terraform {\n required_providers {\n oci = " + entry + "\n }\n}\n" }
	locks := func(version string) string { return `provider "host/oracle/oci" { version = "` + version + `" }` }
	const inJSON = `{"terraform": {"required_providers": {"oci": {"version": "8.9.0"}}}}`
	for name, c := range map[string]struct{ file, code, lock, chosen, want string }{
		"nothing":                   {want: "8.3.0"},
		"the flag":                  {chosen: "8.28.0", want: "8.28.0"},
		"a lock file":               {lock: locks("7.1.0"), want: "7.1.0"},
		"a range with the tested":   {file: "a.tf", code: asks(`{ version = ">= 5" }`), want: "8.3.0"},
		"a range without":           {file: "a.tf", code: asks(`{ version = "~> 8.10" }`), want: "~> 8.10"},
		"a bare constraint":         {file: "a_override.tf", code: asks(`"8.9.0"`), want: "8.9.0"},
		"JSON":                      {file: "a.tf.json", code: inJSON, want: "8.9.0"},
		"the flag against the lock": {lock: locks("7.1.0"), chosen: "8.28.0", want: "delete that file"},
		"the flag against the code": {file: "a.tf", code: asks(`"< 8"`), chosen: "8.28.0", want: "a.tf:3 asks for"},
		"the code against the lock": {
			file: "a.tf", code: asks(`"8.28.0"`), lock: locks("8.3.0"), want: "init -upgrade",
		},
	} {
		required := lang.RequiredOCI(map[string][]byte{c.file: []byte(c.code)})
		got, err := required.Choose(c.chosen, []byte(c.lock), "8.3.0")
		if got != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}
