package cli

import (
	"slices"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/tf/state"
)

func TestAccountCountsByServiceAndReason(t *testing.T) {
	var out strings.Builder
	printAccount(&out, app.Account{
		Counts: map[catalog.Fate]int{catalog.Wanted: 1, catalog.Terminated: 1, catalog.Unsupported: 1},
		Resources: []app.Seen{
			{Service: "network", Fate: catalog.Wanted, Name: "hub"},
			{Service: "compute", Fate: catalog.Terminated, Name: "old", Reason: "TERMINATED"},
			{Service: "compute", Fate: catalog.Unsupported, Name: "odd\nname", Reason: "no importer"},
		},
		OtherRegions: []string{"us-phoenix-1"},
	})
	want := `Service  exported  terminated  unsupported
compute         0           1            1
network         1           0            0
Total           1           1            1

Left out:
     1 unsupported: no importer ("odd\nname")
     1 terminated

Not listed:
  other subscribed regions: us-phoenix-1; export with --region all to add them
`
	if out.String() != want {
		t.Errorf("got:\n%s\nwant:\n%s", &out, want)
	}
}

func TestALongListIsCutShort(t *testing.T) {
	var out strings.Builder
	lines := slices.Repeat([]string{"item"}, mostListed+2)
	printList(&out, "Items:", lines)
	want := "\nItems:\n" + strings.Repeat("  item\n", mostListed) + "  and 2 more; --json lists them all\n"
	if out.String() != want {
		t.Errorf("got:\n%s", &out)
	}
	if lines[mostListed] != "item" {
		t.Error("the caller's list was changed")
	}
}

func TestStatusClaimsOnlyWhatItCompared(t *testing.T) {
	unlisted := app.Unlisted{Types: []string{"oci_core_vcn"}, Compartment: "Prod", Region: "r1", Cause: "404"}
	for want, result := range map[string]*app.Compared{
		"Tenancy, code and state agree.":               {},
		"Tenancy, code, workbook and state agree.":     {HasWorkbook: true},
		"Found no differences in what was compared.":   {NotCompared: []string{"module.web"}},
		"  oci_core_vcn in compartment Prod (r1): 404": {Unlisted: []app.Unlisted{unlisted}},
	} {
		c := newTestCommand("")
		c.printCompared(c.out, result)
		wantText(t, c.out.String(), want)
		if strings.Contains(c.out.String(), "agree") != strings.Contains(want, "agree") {
			t.Errorf("it claims agreement:\n%s", c.out)
		}
	}
}

func TestClosingPlan(t *testing.T) {
	for want, written := range map[string]app.Written{
		"Plan: not run (--no-verify).":          {},
		"Error: the plan failed":                {Error: "the plan failed"},
		`tofu plan says "No changes"`:           {Plan: &app.Verdict{Tool: "tofu", Empty: true}},
		"says 2 to import, and no changes":      {Plan: &app.Verdict{Tool: "tofu", Empty: true, Imports: 2}},
		"tofu plan is not empty:\n  output url": {Plan: &app.Verdict{Tool: "tofu", Pending: []string{"output url"}}},
	} {
		var out strings.Builder
		printClosingPlan(&out, written)
		wantText(t, out.String(), want)
	}
}

func TestExportSaysWhatToDoNext(t *testing.T) {
	for want, written := range map[string]app.Written{
		"Next: in out, import with one of": {},
		"Next: commit out to git":          {State: &state.Receipt{Changed: 1}},
	} {
		var out strings.Builder
		printFirstExport(&out, &app.Exported{Dir: "out", Written: written})
		wantText(t, out.String(), want)
	}
}

func TestSyncWarnsAgainstAHarmfulApply(t *testing.T) {
	for want, change := range map[string]merge.Change{
		"Next: do not apply yet; settle each conflict in the code":       {Kind: merge.Conflict},
		"Next: do not apply yet; run sync again with one of the --bind ": {Candidates: []string{"a", "b"}},
	} {
		var out strings.Builder
		printSynced(&out, &app.Synced{Compared: &app.Compared{Changes: []merge.Change{change}}})
		wantText(t, out.String(), want)
	}
}

func TestWithheldBindingsWarnOfDuplicates(t *testing.T) {
	var out strings.Builder
	printBound(&out, &app.Bound{
		Withheld: []model.Address{mustAddress(t, "oci_core_instance.web")},
		Plan:     &app.Verdict{Tool: "terraform"},
	})
	wantText(t, out.String(), "1 withheld", "Next: do not apply, since the plan creates duplicates")
}

func TestProgressInALogIsOneLineForEachPhase(t *testing.T) {
	var out strings.Builder
	phase := newProgress(&out).Start("Reading")
	phase.Expect(3)
	phase.Advance(2)
	phase.End()
	phase.End()
	if got := out.String(); !strings.HasPrefix(got, "Reading: 2 of 3, ") || strings.Count(got, "\n") != 1 {
		t.Errorf("got %q", got)
	}
}
