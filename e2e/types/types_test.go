// Package types_test takes every listed type of the catalog through a console
// edit, a sync and the workbook.
package types_test

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/cli"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m, cli.Main) }

func TestEveryTypeFollowsTheConsoleAndTheWorkbook(t *testing.T) {
	for _, layout := range []string{"hcl", "tfvars"} {
		t.Run(layout, func(t *testing.T) {
			t.Parallel()
			bed := testbed.New(t, ocisim.Acme)
			samples := oneOfEachType(t, export(bed, 0, "--layout", layout))
			marks := editEach(bed, samples)

			var synced struct{ Changes []struct{ Type string } }
			bed.Tfsync("sync", "--yes", "--no-verify", "--json").Want(0).JSON(&synced)
			unseen := maps.Clone(samples)
			for _, change := range synced.Changes {
				delete(unseen, change.Type)
			}
			if len(unseen) > 0 {
				t.Errorf("sync missed the edit of %v", slices.Sorted(maps.Keys(unseen)))
			}
			wantInCode(bed, marks)
			bed.WantEmptyPlan("-parallelism=32")

			wantWorkbookRoundTrip(bed, marks)
			wantWorkbookAloneValid(bed, layout)
		})
	}
}

func export(bed *testbed.Bed, code int, args ...string) (account app.Account) {
	bed.T.Helper()
	bed.Tfsync(append([]string{"export", "--no-verify", "--json"}, args...)...).Want(code).JSON(&account)
	return account
}

// oneOfEachType fails if the fixture lacks a type.
func oneOfEachType(t *testing.T, account app.Account) map[string]app.Seen {
	samples := map[string]app.Seen{}
	for _, entry := range catalog.New().Types {
		if entry.List == nil || entry.Unsupported != "" || entry.LongTail {
			continue
		}
		i := slices.IndexFunc(account.Resources, func(r app.Seen) bool {
			return r.Type == entry.Name && r.Fate == catalog.Wanted
		})
		if i < 0 {
			t.Errorf("the acme tenancy exports no %s: add one to its service in internal/ocisim", entry.Name)
			continue
		}
		samples[entry.Name] = account.Resources[i]
	}
	return samples
}

func isCode(name string) bool {
	return strings.HasSuffix(name, ".tf") || strings.HasSuffix(name, ".tfvars")
}

func code(bed *testbed.Bed) string {
	var all strings.Builder
	for name, content := range bed.Files() {
		if isCode(name) {
			all.WriteString(content)
		}
	}
	return all.String()
}

// wantInCode looks at the text, since a plan says nothing of a tag that the code leaves out.
func wantInCode(bed *testbed.Bed, marks []string) {
	bed.T.Helper()
	text := code(bed)
	for _, mark := range marks {
		if !strings.Contains(text, `"`+mark+`"`) {
			bed.T.Errorf("the code lacks %s", mark)
		}
	}
}

// wantWorkbookRoundTrip retypes each mark in its cell. The code must then differ
// in the marks and in nothing else.
func wantWorkbookRoundTrip(bed *testbed.Bed, marks []string) {
	t := bed.T
	before := bed.Files()
	bed.Tfsync("generate").Want(0)
	if !maps.Equal(before, bed.Files()) {
		t.Error("generate changed files, although the workbook has no edits")
	}

	retyped := retype(t, bed.Path("tenancy.xlsx"))
	schemas := schema.Embedded()
	for _, mark := range marks {
		// CD3's sheets have no column for some descriptions, which then only have to survive.
		hasTags := schemas(strings.TrimPrefix(mark, "edited-")).Fields["freeform_tags"] != nil
		if hasTags && !retyped[mark] {
			t.Errorf("the workbook lacks %s", mark)
		}
	}
	bed.Tfsync("generate").Want(0)
	for name, content := range bed.Files() {
		want := markPattern.ReplaceAllStringFunc(before[name], func(mark string) string {
			if retyped[mark] {
				return strings.ToUpper(mark)
			}
			return mark
		})
		if isCode(name) && content != want {
			t.Errorf("%s is not the old code with the retyped marks:\n%s", name, cmp.Diff(want, content))
		}
	}
}

var markPattern = regexp.MustCompile(`edited-oci_\w+`)

// retype puts each mark of a workbook in upper case, and returns those that it found.
func retype(t testing.TB, path string) map[string]bool {
	book, err := excelize.OpenFile(path)
	if err != nil {
		t.Fatal(err)
	}
	retyped := map[string]bool{}
	for _, sheet := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(sheet); !visible {
			continue
		}
		cells, _ := book.SearchSheet(sheet, markPattern.String(), true)
		for _, cell := range cells {
			text, _ := book.GetCellValue(sheet, cell)
			for _, mark := range markPattern.FindAllString(text, -1) {
				retyped[mark] = true
			}
			upper := markPattern.ReplaceAllStringFunc(text, strings.ToUpper)
			err = errors.Join(err, book.SetCellStr(sheet, cell, upper))
		}
	}
	err = errors.Join(err, book.Save(), book.Close())
	if err != nil {
		t.Fatal(err)
	}
	return retyped
}

func wantWorkbookAloneValid(bed *testbed.Bed, layout string) {
	fresh := bed.In(bed.T.TempDir())
	fresh.Tfsync("generate", "--workbook", bed.Path("tenancy.xlsx"), "--layout", layout).Want(0)
	fresh.Init()
	fresh.Terraform("validate").Want(0)
}
