package table

import (
	"slices"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/workbook/cell"
)

// Edits describes the user's edits to a workbook that is about to be brought up to date.
type Edits struct {
	// From is the estate that the workbook last agreed with, under the addresses
	// that it had then, and Moves gives the new ones.
	From  *model.Estate
	Moves map[model.Address]model.Address
	// Merged, which may be nil, has the user's edits on top of the new estate,
	// under the new addresses. It gives the text of a cell that changed on both
	// sides, and brings back the removed rows that it has. Without it, the
	// user's side always stays.
	Merged *model.Estate
}

// Carrier keeps a workbook's edits while its other cells are rewritten.
type Carrier struct {
	ledger *Ledger
	graph  *graph
	// These are the tables of Edits.From, of the same at the new addresses, and of Edits.Merged.
	from, moved, merged []*Table
}

// NewCarrier prepares to carry edits over to the tables of the same sheets.
func NewCarrier(sheets []*Sheet, edits *Edits, schemas schema.Source, grids []*cell.Grid, ledger *Ledger) *Carrier {
	k := &Carrier{ledger: ledger, graph: newGraph(edits.From, schemas, sheets)}
	k.from = k.graph.render(sheets, grids)
	k.moved = k.from
	if len(edits.Moves) > 0 {
		// In the old order, so that the rows correspond one to one.
		renamed := edits.From.Renamed(edits.Moves)
		byAddress := renamed.ByAddress()
		for i, r := range edits.From.Resources {
			to, ok := edits.Moves[r.Address]
			if !ok {
				to = r.Address
			}
			renamed.Resources[i] = byAddress[to]
		}
		k.moved = Render(sheets, renamed, schemas, grids)
	}
	if edits.Merged != nil {
		k.merged = Render(sheets, edits.Merged, schemas, grids)
	}
	return k
}

func rowsByID(t *Table) map[string]*Row {
	rows := make(map[string]*Row, len(t.Rows))
	for _, row := range t.Rows {
		rows[row.ID] = row
	}
	return rows
}

// Carry returns the i-th table with the user's edits in it, and the rows of the
// grid that are the user's alone and must be left as they are.
func (k *Carrier) Carry(i int, t *Table, grid *cell.Grid) (*Table, map[int]bool) {
	from := k.from[i]
	s := &sheetReader{Table: from, graph: k.graph, loc: from.Locate(grid), ledger: k.ledger}
	s.read()
	// lines holds, by new ID, the line of each old row, or nil if the user removed it.
	lines := map[string]*line{}
	newID := map[*Row]string{}
	for r, row := range from.Rows {
		newID[row] = k.moved[i].Rows[r].ID
		lines[newID[row]] = nil
	}
	usersRows := map[int]bool{}
	now := rowsByID(t)
	for _, ln := range s.lines {
		id := newID[ln.base]
		// A row that the user edited stays even if the new estate has lost it.
		if ln.base == nil || now[id] == nil && !slices.Equal(ln.text, ln.base.Cells) && k.stillHas(i, id) {
			usersRows[ln.row] = true
		} else {
			lines[id] = ln
		}
	}
	for _, r := range s.outdatedEdits {
		usersRows[r] = true
	}
	out := &Table{Layout: t.Layout}
	var merged map[string]*Row
	if k.merged != nil {
		merged = rowsByID(k.merged[i])
	}
	for _, row := range t.Rows {
		ln, had := lines[row.ID]
		switch {
		case had && ln == nil && merged[row.ID] == nil:
			continue
		case ln != nil && ln.row >= 0:
			row = k.carryRow(i, t, row, ln, merged[row.ID])
		}
		out.Rows = append(out.Rows, row)
	}
	return out, usersRows
}

// stillHas reports whether the resource of a row outlives the merge.
func (k *Carrier) stillHas(i int, id string) bool {
	inGroup := func(row *Row) bool { return Group(row.ID) == Group(id) }
	return k.merged == nil || slices.ContainsFunc(k.merged[i].Rows, inGroup)
}

// carryRow returns a new row with the cells that the user edited on its line. Where both
// sides changed a cell, the merged row decides, if there is one.
func (k *Carrier) carryRow(i int, t *Table, row *Row, ln *line, merged *Row) *Row {
	out := &Row{ID: row.ID, Cells: slices.Clone(row.Cells), fixedRow: ln.row + 1}
	for c, col := range t.Columns {
		old, ok := ln.layout.byHeader[col.Header]
		if !ok || !ln.edited(old) {
			continue
		}
		out.Cells[c] = ln.loc.At(ln.row, ln.loc.Columns[old])
		if merged != nil && row.Cells[c] != ln.base.Cells[old] {
			if at, ok := k.merged[i].byHeader[col.Header]; ok {
				out.Cells[c] = merged.Cells[at]
			}
		}
	}
	return out
}
