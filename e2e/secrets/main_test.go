// Package secrets tests that no secret leaves state and the secrets file, and that the file stays right.
package secrets

import (
	"archive/zip"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfsync/tfsync/internal/cli"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m, cli.Main) }

const secretsFile = "secrets.auto.tfvars"

// folder is a bed on a tenancy full of secrets.
type folder struct {
	*testbed.Bed
	cloud *tenancy
}

func newFolder(t *testing.T) folder {
	cloud := &tenancy{}
	return folder{testbed.New(t, cloud.build, testbed.WithSim(ocisim.Options{Services: services()})), cloud}
}

func inBothLayouts(t *testing.T, test func(f folder, layout string)) {
	t.Parallel()
	for _, layout := range []string{"hcl", "tfvars"} {
		t.Run(layout, func(t *testing.T) {
			t.Parallel()
			test(newFolder(t), layout)
		})
	}
}

// run runs a command, and fails the test if a secret is in its output or in any file for git.
func (f folder) run(code int, command string) testbed.Result {
	f.T.Helper()
	result := f.quiet(code, command)
	for name, text := range f.forGit() {
		f.wantNoSecret("after "+command+", "+name, text)
	}
	return result
}

// quiet is run for a folder whose files still hold secrets.
func (f folder) quiet(code int, command string) testbed.Result {
	f.T.Helper()
	result := f.Tfsync(strings.Fields(command)...).Want(code)
	f.wantNoSecret("the output of "+command, result.Stdout+result.Stderr)
	return result
}

func (f folder) wantNoSecret(where, text string) {
	f.T.Helper()
	for line := range strings.Lines(text) {
		if strings.Contains(strings.ToLower(line), marker) || strings.Contains(line, script("")[:16]) {
			f.T.Errorf("%s holds a secret: %.300s", where, line)
		}
	}
}

// forGit returns each file that git does not ignore, and each part of the workbook.
func (f folder) forGit() map[string]string {
	files := f.Files()
	if book, ok := files["tenancy.xlsx"]; ok {
		archive, err := zip.NewReader(strings.NewReader(book), int64(len(book)))
		must(f.T, err)
		for _, part := range archive.File {
			content, err := fs.ReadFile(archive, part.Name)
			must(f.T, err)
			files[part.Name] = string(content)
		}
	}
	for name := range files {
		if name == secretsFile || name == "tenancy.xlsx" || strings.Contains(name, ".tfstate") {
			delete(files, name)
		}
	}
	return files
}

// wantStored checks that the secrets file has each secret that the tenancy has now.
func (f folder) wantStored() {
	f.T.Helper()
	for _, planted := range f.cloud.planted {
		if !strings.Contains(f.Read(secretsFile), planted) {
			f.T.Errorf("the secrets file lacks %s:\n%s", planted, f.Read(secretsFile))
		}
	}
}

// settled checks that the plan is empty, all agree, and a second sync changes no byte.
func (f folder) settled() {
	f.T.Helper()
	f.WantEmptyPlan()
	before := f.Files()
	f.quiet(0, "sync --yes --no-verify").WantOutput("agree")
	if diff := cmp.Diff(before, f.Files()); diff != "" {
		f.T.Fatalf("a second sync changed the folder:\n%.3000s", diff)
	}
}

func isCode(name string) bool {
	return name != secretsFile && (strings.HasSuffix(name, ".tf") || strings.HasSuffix(name, ".tfvars"))
}

// wantCode checks for texts in the code, whatever their alignment. "!" before one means that it must be absent.
func (f folder) wantCode(texts ...string) {
	f.T.Helper()
	var words []string
	for name, content := range f.Files() {
		if isCode(name) {
			words = append(words, strings.Fields(content)...)
		}
	}
	code := strings.Join(words, " ")
	for _, text := range texts {
		if absent, negated := strings.CutPrefix(text, "!"); negated == strings.Contains(code, absent) {
			f.T.Errorf("want %q in the code:\n%s", text, code)
		}
	}
}

// write gives a setting another expression, in whichever file has it.
func (f folder) write(key, expression string) {
	f.T.Helper()
	line := regexp.MustCompile(`(?m)^( +` + key + ` += ).*$`)
	for name, content := range f.Files() {
		if isCode(name) && line.MatchString(content) {
			f.Write(name, line.ReplaceAllString(content, "${1}"+expression))
			return
		}
	}
	f.T.Fatalf("no file sets %s", key)
}

func (f folder) remove(names ...string) {
	for _, name := range names {
		must(f.T, os.Remove(f.Path(name)))
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
