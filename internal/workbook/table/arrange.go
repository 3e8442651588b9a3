package table

import (
	"slices"

	"github.com/tfsync/tfsync/internal/workbook/cell"
)

// Arrangement says how a table's rows go into a sheet that already has rows, so
// that each stays beside the notes that the user put there.
type Arrangement struct {
	// At gives, for each of the table's rows, the grid's row that it takes over, or -1.
	At []int
	// Before gives, for a row that is new, the grid's row that it should go
	// above to stay with its group, or -1.
	Before []int
	// Unused lists the grid's rows that hold something which is gone.
	Unused []int
}

// maxCandidates bounds the comparison of rows within one group.
const maxCandidates = 64

// Arrange pairs the table's rows with the grid's, but for those that are the user's alone.
func (t *Table) Arrange(loc *Location, usersRows map[int]bool) Arrangement {
	a := Arrangement{
		At:     make([]int, len(t.Rows)),
		Before: slices.Repeat([]int{-1}, len(t.Rows)),
	}
	taken := map[int]bool{}
	wanted := make([]pairable, len(t.Rows))
	for i, row := range t.Rows {
		a.At[i] = row.fixedRow - 1
		taken[a.At[i]] = true
		wanted[i] = pairable{id: row.ID, cells: row.Cells}
	}
	var old []pairable
	for r := loc.Header + 1; r < loc.End; r++ {
		row := pairable{gridRow: r, id: loc.At(r, loc.ID), cells: loc.Row(r)}
		if !usersRows[r] && !taken[r] && (row.id != "" || !cell.Blank(row.cells)) {
			old = append(old, row)
		}
	}
	t.addSignatures(wanted, loc)
	t.addSignatures(old, loc)

	// From the surest sign that two rows are the same to the weakest.
	for _, keyOf := range []func(pairable) string{
		func(row pairable) string { return row.id },
		func(row pairable) string { return row.signature },
		func(row pairable) string { return t.groupKey(row.cells, row.id) },
		func(row pairable) string { return t.groupKey(row.cells, "") },
	} {
		old = a.pair(wanted, old, keyOf, loc)
	}
	for _, row := range old {
		a.Unused = append(a.Unused, row.gridRow)
	}
	t.eachGroup(func(from, to int) { a.keepTogether(t, from, to) })
	return a
}

// pairable is a row of the table or of the grid, with what it can be recognised by.
type pairable struct {
	gridRow       int
	id, signature string
	cells         []string
}

func (t *Table) addSignatures(rows []pairable, loc *Location) {
	var above []string
	for i, row := range rows {
		rows[i].signature, above = t.signature(row.cells, above, loc)
	}
}

// pair gives each wanted row that has no place yet the most similar old row with
// the same key. It returns the old rows that are left.
func (a *Arrangement) pair(wanted, old []pairable, keyOf func(pairable) string, loc *Location) []pairable {
	free := map[string][]pairable{}
	for _, row := range old {
		free[keyOf(row)] = append(free[keyOf(row)], row)
	}
	taken := map[int]bool{}
	for i, row := range wanted {
		key := keyOf(row)
		candidates := free[key]
		if a.At[i] >= 0 || len(candidates) == 0 {
			continue
		}
		best := closest(len(candidates), func(k int) int { return loc.distance(candidates[k].cells, row.cells) })
		a.At[i] = candidates[best].gridRow
		taken[a.At[i]] = true
		free[key] = slices.Delete(candidates, best, best+1)
	}
	return slices.DeleteFunc(old, func(row pairable) bool { return taken[row.gridRow] })
}

// groupKey is what the rows of one resource share: its ID, or else its name.
func (l *Layout) groupKey(cells []string, id string) string {
	if id != "" {
		return Group(id)
	}
	key := "\x00"
	for _, p := range l.roots {
		if p.isNamed() {
			key += cells[p.nameColumn()] + "\x00"
		}
	}
	return key
}

// closest returns the index, below n, that has the least distance.
func closest(n int, distance func(i int) int) int {
	best, least := 0, distance(0)
	for i := 1; i < min(n, maxCandidates) && least > 0; i++ {
		if d := distance(i); d < least {
			best = i
			least = d
		}
	}
	return best
}

// distance counts the cells in which two rows differ, among the columns that the grid has.
func (loc *Location) distance(a, b []string) int {
	count := 0
	for i := range a {
		if loc.has(i) && a[i] != b[i] {
			count++
		}
	}
	return count
}

// eachGroup visits each run of rows that belong to one resource.
func (t *Table) eachGroup(visit func(from, to int)) {
	from := 0
	for i := 1; i <= len(t.Rows); i++ {
		if i == len(t.Rows) || Group(t.Rows[i].ID) != Group(t.Rows[from].ID) {
			visit(from, i)
			from = i
		}
	}
}

// keepTogether keeps one group's rows together and, where it matters, in order.
func (a *Arrangement) keepTogether(t *Table, from, to int) {
	slots := slices.DeleteFunc(slices.Clone(a.At[from:to]), func(r int) bool { return r < 0 })
	if len(slots) == 0 {
		return
	}
	if slices.ContainsFunc(t.parts, func(p *part) bool { return p.Ordered }) && t.Rows[from].fixedRow == 0 {
		slices.Sort(slots)
	}
	before := slots[0]
	for i := from; i < to; i++ {
		if a.At[i] < 0 {
			a.Before[i] = before
		} else {
			a.At[i] = slots[0]
			slots = slots[1:]
			before = a.At[i] + 1
		}
	}
}
