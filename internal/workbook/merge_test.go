package workbook

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/workbook/booktest"
)

// mergeCase is what two branches do to one workbook, and what the merged one then says.
type mergeCase struct {
	ours, theirs   func(b *book)
	theirsWins     bool
	edits, clashes []string
	// cells are by sheet and name.
	cells map[string]string
}

func newNSG(name string) func(b *book) {
	return func(b *book) {
		b.Append("NSGs", "Region", "ashburn", "Compartment Name", "apps::app0", "VCN Name", "app0", "NSG Name", name)
	}
}

func setMemory(gigabytes int) func(b *book) {
	return func(b *book) { b.Set("Instances", 3, "Memory In GBs", gigabytes) }
}

func removeRule(b *book) { b.Must(b.RemoveRow("SecRulesinOCI", 3)) }

func mergeCasesOfRows() map[string]mergeCase {
	return map[string]mergeCase{
		"two cells of a row that one side has moved": {
			ours: func(b *book) {
				setMemory(16)(b)
				reverseRows(b, "Instances")
			},
			theirs: func(b *book) { b.Set("Instances", 3, "Display Name", "first") },
			edits:  []string{`display_name: "server-app0" -> "first"`, "memory_in_gbs: 8 -> 16"},
		},
		"a new row each": {
			ours: newNSG("db"), theirs: newNSG("cache"),
			edits: []string{"+ core_network_security_group.cache", "+ core_network_security_group.db"},
		},
		"the same new row": {ours: newNSG("db"), theirs: newNSG("db"),
			edits: []string{"+ core_network_security_group.db"}},
		"a removed row": {
			ours: setMemory(16), theirs: func(b *book) { b.Must(b.RemoveRow("SecRulesinOCI", 4)) },
			edits: []string{"memory_in_gbs: 8 -> 16", "security_rules...-> null"},
		},
		"one cell": {
			ours: setMemory(16), theirs: setMemory(32),
			edits: []string{"8 -> 16"}, clashes: []string{`Instances!...3 is "16" in ours, and "32" in theirs`},
		},
		"one cell, and theirs wins": {
			ours: setMemory(16), theirs: setMemory(32), theirsWins: true,
			edits: []string{"8 -> 32"}, clashes: []string{"Instances!"},
		},
		"a row that ours removed and theirs edited": {
			ours: removeRule, theirs: func(b *book) { b.Set("SecRulesinOCI", 3, "Rule Description", "kept") },
			theirsWins: true,
			edits:      []string{`"kept"`}, clashes: []string{"is removed in ours, and edited in theirs"},
		},
	}
}

func mergeCasesOfNotes() map[string]mergeCase {
	return map[string]mergeCase{
		"a column of notes each": {
			ours:   func(b *book) { b.Set("VCNs", 3, "Owner", "Ann") },
			theirs: func(b *book) { b.Set("VCNs", 4, "Ticket", "=OPS-1") },
			cells:  map[string]string{"VCNs 3 Owner": "Ann", "VCNs 4 Ticket": "=OPS-1", "VCNs 4 Owner": ""},
		},
		"a sheet of the user's": {
			ours: func(b *book) {
				b.Must(b.SetCellStr("Costs", "A3", "big servers"))
				b.Must(b.SetCellStr("Costs", "A5", "our line"))
			},
			theirs: func(b *book) {
				b.Must(b.SetCellInt("Costs", "B3", 70))
				b.Must(b.SetCellFormula("Costs", "D3", "B3*12"))
				b.Must(b.RemoveRow("Costs", 4))
				b.Must(b.SetCellStr("Costs", "A5", "their line"))
			},
			cells: map[string]string{
				"Costs A3": "big servers",
				"Costs B3": "70",
				"Costs D3": "840",
				"Costs A4": "",
				"Costs A5": "our line",
				"Costs A6": "their line",
			},
		},
	}
}

func TestMergeKeepsBothSides(t *testing.T) {
	agreed := sample(2, nil)
	base := booktest.Edit(t, write(t, agreed, nil), func(b *book) {
		b.Fill("Costs", "Item|Price", "servers|50", "disks|5")
	})
	for _, cases := range []map[string]mergeCase{mergeCasesOfRows(), mergeCasesOfNotes()} {
		for name, c := range cases {
			t.Run(name, func(t *testing.T) {
				sampleUnderShort(t)
				versions := Versions{
					Base:   base,
					Ours:   booktest.Edit(t, base, c.ours),
					Theirs: booktest.Edit(t, base, c.theirs),
				}
				prefer := merge.Ours
				if c.theirsWins {
					prefer = merge.Theirs
				}
				merged, clashes, err := Merge(versions, agreed, schemas, prefer)
				if err != nil {
					t.Fatal(err)
				}
				wantLines(t, clashes, c.clashes...)
				wantLines(t, edits(agreed, wantNoErrors(t, read(t, merged, agreed))), c.edits...)
				booktest.Edit(t, merged, func(b *book) {
					for place, want := range c.cells {
						if got := valueAt(b, strings.Fields(place)); got != want {
							t.Errorf("%s is %q, want %q", place, got, want)
						}
					}
				})
			})
		}
	}
}

// valueAt takes a sheet with a cell's name, or with a row and a header.
func valueAt(b *book, place []string) string {
	if len(place) == 2 {
		value, err := b.CalcCellValue(place[0], place[1])
		b.Must(err)
		return value
	}
	var row int
	_, err := fmt.Sscan(place[1], &row)
	b.Must(err)
	return b.Get(place[0], row, place[2])
}
