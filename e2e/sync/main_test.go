// Package sync tests status, sync and forget with the real provider and Terraform.
package sync

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"

	"github.com/tfsync/tfsync/internal/cli"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
	"github.com/tfsync/tfsync/internal/tf/state"
)

func TestMain(m *testing.M) { testbed.Main(m, cli.Main) }

// folder is a bed with an export in it.
type folder struct{ *testbed.Bed }

func exported(t testing.TB, fixture ocisim.Fixture, tool string, flags ...string) folder {
	t.Helper()
	f := folder{testbed.New(t, fixture, testbed.WithTool(tool))}
	f.Tfsync(append([]string{"export", "--no-verify"}, flags...)...).Want(0)
	return f
}

type change struct {
	Kind, Address, Type, ID, Note string
	Risk                          string
	OldID                         string `json:"old_id"`
	Evidence, Candidates          []string
	Attributes                    []struct {
		Path     string
		Old, New any
	}
}

type changes []change

// short is "kind type.label", the same in both layouts.
func (c change) short() string {
	addr, _ := model.ParseAddress(c.Address)
	return c.Kind + " " + strings.TrimPrefix(strings.TrimPrefix(addr.Type, "oci_"), "core_") + "." + addr.Label()
}

func (all changes) get(t testing.TB, short string) change {
	t.Helper()
	i := slices.IndexFunc(all, func(c change) bool { return c.short() == short })
	if i < 0 {
		t.Fatalf("no %s in %+v", short, all)
	}
	return all[i]
}

// run runs a command with --json, and returns its changes. No secret may show.
func (f folder) run(code int, args ...string) changes {
	f.T.Helper()
	result := f.Tfsync(append(args, "--json", "--no-verify")...).Want(code)
	text := result.Stdout + result.Stderr
	if strings.Contains(text, ocisim.SecretMarker) || strings.Contains(text, ocisim.UserData()) {
		f.T.Errorf("a secret was printed:\n%s", result)
	}
	var out struct{ Changes changes }
	result.JSON(&out)
	return out.Changes
}

// expect is run, for a command whose words are split at spaces and whose changes must be just these.
func (f folder) expect(command string, code int, want ...string) changes {
	f.T.Helper()
	all := f.run(code, strings.Fields(command)...)
	var got []string
	for _, c := range all {
		got = append(got, c.short())
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		f.T.Fatalf("%s (-want +got):\n%s\n%+v", command, diff, all)
	}
	return all
}

// settled checks that all agree, and that a second sync has nothing to do.
func (f folder) settled() {
	f.T.Helper()
	f.WantEmptyPlan()
	f.WantUnchangedBy(func() { f.expect("sync --yes", 0) })
}

func (f folder) code() string {
	files := f.Files()
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if strings.HasSuffix(name, ".tf") || strings.HasSuffix(name, ".tfvars") && name != "secrets.auto.tfvars" {
			text.WriteString(files[name])
		}
	}
	// Alignment comes and goes with a line's neighbours.
	return strings.Join(strings.Fields(text.String()), " ")
}

func (f folder) wantCode(texts ...string) {
	f.T.Helper()
	code := f.code()
	for _, text := range texts {
		if absent, ok := strings.CutPrefix(text, "!"); ok == strings.Contains(code, absent) {
			f.T.Errorf("want %q in the code:\n%s", text, code)
		}
	}
}

// set changes the first argument in a file that has this name and value.
func (f folder) set(file, name, old, value string) {
	f.T.Helper()
	line := regexp.MustCompile(`\b` + name + ` += ` + regexp.QuoteMeta(old)).FindString(f.Read(file))
	if line == "" {
		f.T.Fatalf("%s has no %s = %s:\n%s", file, name, old, f.Read(file))
	}
	f.Replace(file, line, strings.TrimSuffix(line, old)+value)
}

func (f folder) appendTo(name, text string) { f.Write(name, f.Files()[name]+text) }

func (f folder) stateID(address string) string {
	return idIn(f.T, f.Read("terraform.tfstate"), address)
}

func idIn(t testing.TB, document, address string) string {
	t.Helper()
	s, err := state.Parse([]byte(document))
	must(t, err)
	addr, err := model.ParseAddress(address)
	must(t, err)
	return s.ID(addr)
}

func (f folder) workbook() *excelize.File {
	f.T.Helper()
	book, err := excelize.OpenReader(bytes.NewReader([]byte(f.Read("tenancy.xlsx"))))
	must(f.T, err)
	return book
}

// cell returns the name of the first cell in a sheet that holds a text, or "".
func (f folder) cell(sheet, text string) string {
	f.T.Helper()
	rows, err := f.workbook().GetRows(sheet)
	must(f.T, err)
	for r, row := range rows {
		if c := slices.IndexFunc(row, func(cell string) bool { return strings.Contains(cell, text) }); c >= 0 && r > 1 {
			name, _ := excelize.CoordinatesToCellName(c+1, r+1)
			return name
		}
	}
	return ""
}

func (f folder) editWorkbook(edit func(*excelize.File) error) {
	f.T.Helper()
	book := f.workbook()
	must(f.T, edit(book))
	must(f.T, book.SaveAs(f.Path("tenancy.xlsx")))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
