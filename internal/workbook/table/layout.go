package table

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/workbook/cell"
)

// Layout is a sheet with its columns numbered. Region is the first.
type Layout struct {
	Sheet *Sheet
	// Columns has one entry for each header.
	Columns []Column
	index   map[string]int
	// folded finds a column by the Fold of a header or alias.
	folded map[string]int
	// parts are in pre-order, so a parent comes before its children.
	parts []*part
	roots []*part
}

// part is a Part in a Layout.
type part struct {
	*Part
	n        int // index in Layout.parts
	parent   *part
	user     *part // of UsedBy
	children []*part
	columns  []bound
	key      []int
}

// bound is a Column at its place in a Layout.
type bound struct {
	Column
	at int
}

func (p *part) types() []string { return append([]string{p.Type}, p.Also...) }

// name is the index of the column that names the part, or -1.
func (p *part) name() int {
	if len(p.key) == 0 {
		return -1
	}
	return p.key[len(p.key)-1]
}

// newLayout numbers a sheet's columns. A family of columns gets a member for
// each name in the estate and for each header in the grid, which may be nil.
func newLayout(sheet *Sheet, w *World, grid *cell.Grid) *Layout {
	l := &Layout{Sheet: sheet, index: map[string]int{}, folded: map[string]int{}}
	if sheet.Settings != nil {
		l.add(Aside("Property", "The setting's name."))
		l.add(Aside("Value", "The setting's value."))
		return l
	}
	l.add(regionColumn())
	l.roots = l.addParts(sheet.Parts, nil, w, grid)
	l.reserve(RegionHeader)
	for _, trailing := range []bool{false, true} {
		for _, p := range l.parts {
			for i, col := range p.columns {
				if col.Trailing == trailing {
					// A row need not have a child, so a child's cell is not mandatory for the sheet.
					col.Mandatory = col.Mandatory && p.parent == nil
					p.columns[i].at = l.add(col.Column)
					l.reserve(col.Header)
				}
			}
		}
	}
	for _, p := range l.parts {
		for _, header := range p.Key {
			p.key = append(p.key, l.index[header])
		}
		for i, col := range p.columns {
			if col.Stage == Linking && slices.Contains(p.key, col.at) && p.Packed == "" {
				p.columns[i].Stage = keyed
			}
		}
	}
	l.addAliases()
	l.silenceOptional(grid)
	return l
}

// silenceOptional keeps blank the optional columns that a grid lacks, so that
// adding one later does not read as clearing its values.
func (l *Layout) silenceOptional(grid *cell.Grid) {
	var loc *Location
	if grid != nil {
		loc = l.Locate(grid)
	}
	for _, p := range l.parts {
		for i, col := range p.columns {
			if col.Optional && (loc == nil || loc.Columns[col.at] < 0) {
				p.columns[i].Get = nil
			}
		}
	}
}

func (l *Layout) addParts(parts []*Part, parent *part, w *World, grid *cell.Grid) []*part {
	var added []*part
	for _, decl := range parts {
		p := &part{Part: decl, n: len(l.parts), parent: parent}
		for _, col := range slices.Concat(decl.Columns, p.family(w, grid)) {
			p.columns = append(p.columns, bound{Column: col})
		}
		for _, earlier := range l.parts {
			if decl.UsedBy != nil && earlier.Noun == decl.UsedBy.Part {
				p.user = earlier
			}
		}
		l.parts = append(l.parts, p)
		p.children = l.addParts(decl.Parts, p, w, grid)
		added = append(added, p)
	}
	return added
}

func (p *part) family(w *World, grid *cell.Grid) []Column {
	if p.More == nil {
		return nil
	}
	seen := map[string]bool{}
	for _, n := range w.byType[p.Type] {
		for _, name := range p.More.Seen(n.Config) {
			seen[name] = true
		}
	}
	names := slices.Concat(p.More.Always, slices.Sorted(maps.Keys(seen)), headersAfter(grid, p.More.Prefix))
	var columns []Column
	taken := map[string]bool{"": true}
	for _, name := range names {
		if key := cell.Fold(cell.Escape(name)); !taken[key] {
			taken[key] = true
			col := p.More.Column(name)
			col.Header = p.More.Prefix + cell.Escape(name)
			columns = append(columns, col)
		}
	}
	return columns
}

// headersAfter returns what follows a prefix in the cells of a grid's header row.
func headersAfter(grid *cell.Grid, prefix string) []string {
	if grid == nil {
		return nil
	}
	var names []string
	for _, row := range grid.Rows[:min(len(grid.Rows), headerSearch)] {
		if !slices.ContainsFunc(row, func(text string) bool { return cell.Fold(text) == "compartmentname" }) {
			continue
		}
		for _, text := range row {
			text = strings.Join(strings.Fields(text), " ")
			if len(text) > len(prefix) && strings.EqualFold(text[:len(prefix)], prefix) {
				names = append(names, cell.Unescape(text[len(prefix):]))
			}
		}
	}
	return names
}

func (l *Layout) add(col Column) int {
	if i, ok := l.index[col.Header]; ok {
		return i
	}
	i := len(l.Columns)
	l.Columns = append(l.Columns, col)
	l.index[col.Header], l.folded[cell.Fold(col.Header)] = i, i
	return i
}

// reserve adds the columns that the sheet wants right after a header.
func (l *Layout) reserve(header string) {
	if len(l.Sheet.Order) == 0 || l.Sheet.Order[0] != header {
		return
	}
	for _, next := range l.Sheet.Order[1:] {
		for _, p := range l.parts {
			if i := slices.IndexFunc(p.columns, func(col bound) bool { return col.Header == next }); i >= 0 {
				l.add(p.columns[i].Column)
			}
		}
	}
}

func (l *Layout) addAliases() {
	for i, col := range l.Columns {
		for _, name := range append([]string{withoutHint(col.Header)}, col.Aliases...) {
			if _, taken := l.folded[cell.Fold(name)]; !taken {
				l.folded[cell.Fold(name)] = i
			}
		}
	}
}

// withoutHint drops the list of values that ends some headers, and changes
// between releases of CD3: "Type(private|public)".
func withoutHint(header string) string {
	before, _, _ := strings.Cut(header, "(")
	return cmp.Or(before, header)
}

// find returns the column that a header in a workbook stands for.
func (l *Layout) find(header string) (int, bool) {
	if i, ok := l.folded[cell.Fold(header)]; ok {
		return i, true
	}
	if !strings.Contains(header, "|") {
		return 0, false
	}
	i, ok := l.folded[cell.Fold(withoutHint(header))]
	return i, ok
}

// Owner returns the noun of the first part that has a column.
func (l *Layout) Owner(column int) string {
	for _, p := range l.parts {
		if slices.ContainsFunc(p.columns, func(col bound) bool { return col.at == column }) {
			return p.Noun
		}
	}
	return ""
}

// Named reports whether a worksheet's name stands for the sheet.
func (s *Sheet) Named(name string) bool {
	name = cell.Fold(name)
	return name == cell.Fold(s.Name) || slices.ContainsFunc(s.Aliases, func(a string) bool { return name == cell.Fold(a) })
}

// headerSearch is how many rows may lie above the headers.
const headerSearch = 20

// Location says where a layout's cells are in a grid.
type Location struct {
	Grid *cell.Grid
	// Header is the row of the headers. End is the row of <END>, or the number of rows.
	Header, End int
	// Columns gives the grid's column for each of the layout's, or -1. So does ID.
	Columns []int
	ID      int
	// Extra lists the grid's other columns that have a header, and Repeated
	// those among them whose header an earlier column has.
	Extra, Repeated []int
}

// Locate finds the headers in a grid. It returns nil if there are none.
func (l *Layout) Locate(grid *cell.Grid) *Location {
	loc, best := &Location{Grid: grid, ID: -1}, 1
	for r, row := range grid.Rows[:min(len(grid.Rows), headerSearch)] {
		known := map[int]bool{}
		for _, text := range row {
			if i, ok := l.find(text); ok {
				known[i] = true
			}
		}
		if len(known) > best {
			loc.Header, best = r, len(known)
		}
	}
	if best == 1 {
		return nil
	}
	loc.Columns = slices.Repeat([]int{-1}, len(l.Columns))
	for c, text := range grid.Rows[loc.Header] {
		i, ok := l.find(text)
		switch {
		case ok && loc.Columns[i] < 0:
			loc.Columns[i] = c
		case ok:
			loc.Repeated = append(loc.Repeated, c)
		case cell.Fold(text) == cell.Fold(IDHeader) && loc.ID < 0:
			loc.ID = c
		case text != "":
			loc.Extra = append(loc.Extra, c)
		}
	}
	for loc.End = loc.Header + 1; loc.End < len(grid.Rows); loc.End++ {
		if IsEnd(loc.At(loc.End, 0)) || IsEnd(loc.At(loc.End, loc.Columns[0])) {
			break
		}
	}
	return loc
}

// IsEnd reports whether text is the marker below which a sheet holds no data.
func IsEnd(text string) bool { return strings.EqualFold(text, "<end>") }

// At returns the text of a cell, or "" outside the grid.
func (loc *Location) At(row, column int) string {
	if column < 0 || row >= len(loc.Grid.Rows) || column >= len(loc.Grid.Rows[row]) {
		return ""
	}
	return loc.Grid.Rows[row][column]
}

// Row returns a row's cells in the layout's order.
func (loc *Location) Row(row int) []string {
	text := make([]string, len(loc.Columns))
	for i, c := range loc.Columns {
		text[i] = loc.At(row, c)
	}
	return text
}
