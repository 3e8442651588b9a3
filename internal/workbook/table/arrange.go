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

// Arrange pairs the table's rows with the grid's: by ID, then by what they are
// about, then by likeness within one resource's rows. It leaves alone the rows
// that own lists.
func (t *Table) Arrange(loc *Location, own map[int]bool) Arrangement {
	a := Arrangement{At: slices.Repeat([]int{-1}, len(t.Rows)), Before: slices.Repeat([]int{-1}, len(t.Rows))}
	has := func(column int) bool { return loc.Columns[column] >= 0 }
	pinned := map[int]bool{}
	for i, row := range t.Rows {
		a.At[i], pinned[row.pinned-1] = row.pinned-1, true
	}
	var old []int
	cells, signatures := map[int][]string{}, map[int]string{}
	var above []string
	for r := loc.Header + 1; r < loc.End; r++ {
		if text := loc.Row(r); !own[r] && !pinned[r] && (!cell.Blank(text) || loc.At(r, loc.ID) != "") {
			old, cells[r] = append(old, r), text
			signatures[r], above = t.signature(text, above, has)
		}
	}
	wanted := make([]string, len(t.Rows))
	above = nil
	for i, row := range t.Rows {
		wanted[i], above = t.signature(row.Cells, above, has)
	}
	pass := func(ofGrid func(r int) string, ofTable func(i int) string) {
		free := map[string][]int{}
		for _, r := range old {
			free[ofGrid(r)] = append(free[ofGrid(r)], r)
		}
		taken := map[int]bool{}
		for i, row := range t.Rows {
			if key := ofTable(i); a.At[i] < 0 && len(free[key]) > 0 {
				k := closest(len(free[key]), func(k int) int { return distance(cells[free[key][k]], row.Cells, has) })
				a.At[i], taken[free[key][k]] = free[key][k], true
				free[key] = slices.Delete(free[key], k, k+1)
			}
		}
		old = slices.DeleteFunc(old, func(r int) bool { return taken[r] })
	}
	pass(func(r int) string { return loc.At(r, loc.ID) }, func(i int) string { return t.Rows[i].ID })
	pass(func(r int) string { return signatures[r] }, func(i int) string { return wanted[i] })
	pass(func(r int) string { return t.family(cells[r], loc.At(r, loc.ID)) }, func(i int) string { return t.family(t.Rows[i].Cells, t.Rows[i].ID) })
	pass(func(r int) string { return t.family(cells[r], "") }, func(i int) string { return t.family(t.Rows[i].Cells, "") })
	a.Unused = old
	t.eachGroup(func(from, to int) { a.settle(t, from, to) })
	return a
}

// family is what the rows of one resource share: its ID, or else its name.
func (l *Layout) family(cells []string, id string) string {
	if id != "" {
		return Group(id)
	}
	key := "\x00"
	for _, p := range l.roots {
		if p.name() >= 0 {
			key += cells[p.name()] + "\x00"
		}
	}
	return key
}

func closest(n int, distance func(i int) int) int {
	best, least := 0, distance(0)
	for i := 1; i < min(n, maxCandidates) && least > 0; i++ {
		if d := distance(i); d < least {
			best, least = i, d
		}
	}
	return best
}

func distance(a, b []string, has func(column int) bool) int {
	d := 0
	for i := range a {
		if has(i) && a[i] != b[i] {
			d++
		}
	}
	return d
}

func (t *Table) eachGroup(visit func(from, to int)) {
	from := 0
	for i := 1; i <= len(t.Rows); i++ {
		if i == len(t.Rows) || Group(t.Rows[i].ID) != Group(t.Rows[from].ID) {
			visit(from, i)
			from = i
		}
	}
}

// settle keeps one group's rows together and, where it matters, in order.
func (a *Arrangement) settle(t *Table, from, to int) {
	slots := slices.DeleteFunc(slices.Clone(a.At[from:to]), func(r int) bool { return r < 0 })
	if len(slots) == 0 {
		return
	}
	if slices.ContainsFunc(t.parts, func(p *part) bool { return p.Ordered }) && t.Rows[from].pinned == 0 {
		slices.Sort(slots)
	}
	before := slots[0]
	for i := from; i < to; i++ {
		if a.At[i] < 0 {
			a.Before[i] = before
		} else {
			a.At[i], slots = slots[0], slots[1:]
			before = a.At[i] + 1
		}
	}
}
