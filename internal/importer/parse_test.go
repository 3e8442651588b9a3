package importer

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/testbed/sample"
)

const subnet = `module.subnets["hub_app-1"].oci_core_subnet.subnet`

func TestParseScriptTakesEveryQuoting(t *testing.T) {
	for name, src := range map[string]string{
		"escaped quotes":     `terraform import "module.subnets[\"hub_app-1\"].oci_core_subnet.subnet" n/a/b`,
		"single quotes":      `tofu import '` + subnet + `' "n/a/b"`,
		"backslashes":        `terraform import module.subnets[\"hub_app-1\"].oci_core_subnet.subnet n/a/b # note`,
		"options":            `TF_LOG= /opt/bin/terraform import -lock=false -var a=b '` + subnet + `' n/a/b || true`,
		"tool in a variable": `"$TF" import '` + subnet + `' n/a/b >log 2>&1`,
		"continued, CRLF":    "\ufeffterraform import \\\r\n  '" + subnet + "' \\\r\n  n/a/b\r\n",
		"among other command": "terraform init; echo import it; terraform import '" + subnet + "' n/a/b\n" +
			"# terraform import a.b c\nterraform plan",
	} {
		lines, err := ParseScript("s.sh", []byte(src))
		if err != nil || len(lines) != 1 {
			t.Fatalf("%s: got %v, %v", name, lines, err)
		}
		if got := lines[0]; got.Address.String() != subnet || got.ID != "n/a/b" || got.Location != "s.sh:1" {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestParseScriptRefusesWhatItCannotKnow(t *testing.T) {
	marker := filepath.Join(t.TempDir(), "ran")
	for src, want := range map[string]string{
		"\nterraform import a.b $ID":                     "s.sh:2: the import uses a variable",
		"terraform import a.b $(touch " + marker + ")":   "never runs a script",
		"for x in 1 2; do\nterraform import a.b c\ndone": "s.sh:1: this is not a whole command",
		"terraform import a.b lb/listeners/my name":      "one address and one ID",
		"terraform import a.b":                           "one address and one ID",
		`terraform import a.b["x"] id`:                   "single quotes",
		"terraform -chdir=x import a.b id":               "another folder",
		"terraform workspace select prod":                "another workspace",
		"t\x00e\x00":                                     "UTF-8",
		strings.Repeat("(", 1<<20):                       "longer than",
	} {
		if _, err := ParseScript("s.sh", []byte(src)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %q", src, err, want)
		}
	}
	if _, err := os.Stat(marker); err == nil {
		t.Error("the script was executed")
	}
}

func TestParseScriptReadsCD3Scripts(t *testing.T) {
	t.Run("made up", func(t *testing.T) { wantEveryImport(t, sample.Path(t, "cd3/export")) })
	t.Run("real", func(t *testing.T) { wantEveryImport(t, sample.Real(t, "cd3/export")) })
}

func wantEveryImport(t *testing.T, dir string) {
	paths, _ := filepath.Glob(filepath.Join(dir, "*.sh"))
	if len(paths) == 0 {
		t.Fatalf("%s has no scripts", dir)
	}
	for _, path := range paths {
		src, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		lines, err := ParseScript(path, src)
		if want := strings.Count(string(src), "\nterraform import "); err != nil || len(lines) != want {
			t.Errorf("%s: got %d imports, %v; want %d", path, len(lines), err, want)
		}
	}
}

// Whatever is parsed, written as a plain script, parses the same again.
func FuzzParseScript(f *testing.F) {
	f.Add(`terraform import "module.subnets[\"hub_app-1\"].oci_core_subnet.subnet" ocid1.subnet.oc1..a`)
	f.Add("#!/bin/bash\r\ntofu import -var a=b 'a.b[0]' \\\n $'x\\ty' && echo `z`")
	f.Fuzz(func(t *testing.T, src string) {
		lines, _ := ParseScript("s", []byte(src))
		for _, line := range lines {
			if strings.ContainsAny(line.ID, "\r\n") {
				continue
			}
			plain := "terraform import " + ShellQuote(line.Address.String()) + " " + ShellQuote(line.ID)
			again, err := ParseScript("s", []byte(plain))
			if err == nil && (len(again) != 1 || again[0].Address != line.Address || again[0].ID != line.ID) {
				t.Errorf("%v became %v", line, again)
			}
		}
	})
}

// Any ID that is quoted for the shell is read back as it was, or is refused.
func FuzzQuotedID(f *testing.F) {
	f.Add(`it's "$HOME" \ ~ {a,b} * # ` + "`x`")
	f.Fuzz(func(t *testing.T, id string) {
		lines, err := ParseScript("s", []byte("terraform import a.b "+ShellQuote(id)))
		if err != nil || strings.ContainsAny(id, "\r\n") {
			return
		}
		if len(lines) != 1 || lines[0].ID != id {
			t.Errorf("%q is read as %v", id, lines)
		}
	})
}

func FuzzParseAddress(f *testing.F) {
	f.Add(subnet)
	f.Add(`module.a[0].module.b["$${x}\"\\ é"].t.n[12]`)
	f.Fuzz(func(t *testing.T, text string) {
		addr, err := model.ParseAddress(text)
		if err != nil {
			return
		}
		again, err := model.ParseAddress(addr.String())
		if diff := cmp.Diff(addr, again); err != nil || diff != "" {
			t.Errorf("%q does not survive printing as %s: %v\n%s", text, addr, err, diff)
		}
	})
}
