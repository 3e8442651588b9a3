package workbook

import (
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/tfsync/tfsync/internal/workbook/booktest"
	"github.com/tfsync/tfsync/internal/workbook/cell"
)

// Each of these mistakes passes a plan, so nothing else would stop it.
func TestQuietMistakesAreNamed(t *testing.T) {
	base := sample(2, nil)
	written := write(t, base, nil)
	for _, test := range []struct {
		name     string
		edit     func(b *book)
		problems []string
	}{{
		name: "a sort that leaves out the ID column",
		edit: func(b *book) {
			first := b.Get("Instances", 3, "tfsync ID")
			second := b.Get("Instances", 4, "tfsync ID")
			b.Set("Instances", 3, "tfsync ID", second)
			b.Set("Instances", 4, "tfsync ID", first)
		},
		problems: []string{
			"error Instances!...3: the rows were sorted or moved without this column: this row describes " +
				"core_instance.app0",
		},
	}, {
		name: "a row with no name does not join the one above",
		edit: func(b *book) {
			b.Append("Users", "Region", "Ashburn", "Description", "Second", "Enable Capabilities", "api_keys")
			b.Set("VCNs", 4, "VCN Name", "")
		},
		problems: []string{"error Users!B4: User Name is blank", "error VCNs!C4: VCN Name is blank"},
	}, {
		name:     "a compartment inside itself",
		edit:     func(b *book) { b.Set("Compartments", b.Row("Compartments", "All"), "Parent Compartment", "app0") },
		problems: []string{"error Compartments!...: this puts the compartment apps inside itself"},
	}, {
		name: "an address that is taken",
		edit: func(b *book) {
			b.Set("Instances", 3, "Hostname Label", "web")
			b.Must(b.DuplicateRowTo("Instances", 3, 5))
			b.Set("Instances", 5, "Display Name", "copy")
		},
		problems: []string{`error Instances!...5: server-app0 has the hostname "web" too`},
	}, {
		name: "what OCI refuses",
		edit: func(b *book) {
			b.Set("Instances", 3, "Defined Tags", "Ops.Taem=web;Other.Key=1")
			b.Set("Instances", 4, "Defined Tags", "Ops.Team=ops")
			b.Set("BlockVolumes", 3, "Size In GBs", 49, "Availability Domain(AD1|AD2|AD3)", "AD2")
		},
		problems: []string{
			`warning Instances!...3: the Tags sheet has no key "Ops.Taem"; the nearest name is "Ops.Team"`,
			`warning Instances!...4: "ops" is not a value...one of "web","db"`,
			"warning BlockVolumes!E3: OCI cannot shrink", "warning BlockVolumes!F3: ...forces replacement",
			"warning BlockVolumes!F3: the instance server-app0 is in another",
		},
	}, {
		name: "text that the editor has converted",
		edit: func(b *book) {
			scientific, err := b.NewStyle(&excelize.Style{NumFmt: 11})
			b.Must(err)
			b.Set("Groups", 3, "Description", 1e3)
			b.Must(b.SetCellStyle("Groups", "C3", "C3", scientific))
			b.Set("Users", 3, "Description", time.Date(2025, 3, 4, 0, 0, 0, 0, time.UTC))
		},
		problems: []string{
			`warning Groups!C3: the editor has turned this text into a number or date, which is read as "1000"`,
			"warning Users!D3: the editor has turned",
		},
	}, {
		name:     "a cleared plugin",
		edit:     func(b *book) { b.Set("Instances", 3, "Plugin Zebra", "") },
		problems: []string{"warning Instances!...3: with this cell blank, OCI leaves the plugin as it is"},
	}} {
		t.Run(test.name, func(t *testing.T) {
			sampleUnderShort(t)
			wantLines(t, problems(read(t, booktest.Edit(t, written, test.edit), base)), test.problems...)
		})
	}
}

// Libraries that stream a sheet read no further than the range that it declares.
func TestSheetsDeclareTheirRange(t *testing.T) {
	first := write(t, sample(1, nil), nil)
	for _, data := range [][]byte{first, write(t, sample(3, nil), first)} {
		booktest.Edit(t, data, func(b *book) {
			rows := b.Table("Instances")
			got, err := b.GetSheetDimension("Instances")
			if want := "A1:" + cell.Name(len(rows)-1, len(rows[1])-1); err != nil || got != want {
				t.Errorf("the range is %s (%v), want %s", got, err, want)
			}
		})
	}
}
