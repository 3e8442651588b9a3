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
	Columns  []Column
	byHeader map[string]int
	// folded finds a column by the Fold of a header or alias.
	folded map[string]int
	// parts are in pre-order, so a parent comes before its children.
	parts []*part
	roots []*part
}

// part is a Part in a Layout.
type part struct {
	*Part
	// index is the place in Layout.parts, and so in the nodes of a Row or line.
	index  int
	parent *part
	// user is the part that UsedBy names.
	user     *part
	children []*part
	columns  []partColumn
	// key has the column of each header in Key.
	key []int
}

// partColumn is a Column at its place in a Layout.
type partColumn struct {
	Column
	index int
}

func (p *part) types() []string { return append([]string{p.Type}, p.Also...) }

// nameColumn is the index of the column that names the part, or -1.
func (p *part) nameColumn() int {
	if len(p.key) == 0 {
		return -1
	}
	return p.key[len(p.key)-1]
}

func (p *part) isNamed() bool { return len(p.key) > 0 }

// needsOwnRow reports whether each child of this part takes another row of its parent.
func (p *part) needsOwnRow() bool { return !p.One && p.Packed == "" }

// regionIndex is the column of Region in every Layout of resources.
const regionIndex = 0

// newLayout numbers a sheet's columns. A family of columns gets a member for
// each name in the estate and for each header in the grid, which may be nil.
func newLayout(sheet *Sheet, g *graph, grid *cell.Grid) *Layout {
	l := &Layout{Sheet: sheet, byHeader: map[string]int{}, folded: map[string]int{}}
	if sheet.Settings != nil {
		l.add(NewRowOnly("Property", "The setting's name."))
		l.add(NewRowOnly("Value", "The setting's value."))
		return l
	}
	l.add(regionColumn())
	l.roots = l.addParts(sheet.Parts, nil, g, grid)
	l.addOrderedAfter(RegionHeader)
	for _, trailing := range []bool{false, true} {
		for _, p := range l.parts {
			for i, col := range p.columns {
				if col.Trailing == trailing {
					// A row need not have a child, so a child's cell is not mandatory for the sheet.
					col.Mandatory = col.Mandatory && p.parent == nil
					p.columns[i].index = l.add(col.Column)
					l.addOrderedAfter(col.Header)
				}
			}
		}
	}
	for _, p := range l.parts {
		for _, header := range p.Key {
			p.key = append(p.key, l.byHeader[header])
		}
		for i, col := range p.columns {
			if col.Stage == Linking && slices.Contains(p.key, col.index) && p.Packed == "" {
				p.columns[i].Stage = keyed
			}
		}
	}
	l.addAliases()
	l.blankMissingOptional(grid)
	return l
}

// blankMissingOptional keeps blank the optional columns that a grid lacks, so that
// adding one later does not read as clearing its values.
func (l *Layout) blankMissingOptional(grid *cell.Grid) {
	var loc *Location
	if grid != nil {
		loc = l.Locate(grid)
	}
	for _, p := range l.parts {
		for i, col := range p.columns {
			if col.Optional && (loc == nil || loc.Columns[col.index] < 0) {
				p.columns[i].Get = nil
			}
		}
	}
}

func (l *Layout) addParts(parts []*Part, parent *part, g *graph, grid *cell.Grid) []*part {
	var added []*part
	for _, decl := range parts {
		p := &part{Part: decl, index: len(l.parts), parent: parent}
		for _, col := range slices.Concat(decl.Columns, p.familyColumns(g, grid)) {
			p.columns = append(p.columns, partColumn{Column: col})
		}
		for _, earlier := range l.parts {
			if decl.UsedBy != nil && earlier.Noun == decl.UsedBy.Part {
				p.user = earlier
			}
		}
		l.parts = append(l.parts, p)
		p.children = l.addParts(decl.Parts, p, g, grid)
		added = append(added, p)
	}
	return added
}

func (p *part) familyColumns(g *graph, grid *cell.Grid) []Column {
	if p.Family == nil {
		return nil
	}
	seen := map[string]bool{}
	for _, n := range g.byType[p.Type] {
		for _, name := range p.Family.Seen(n.Config) {
			seen[name] = true
		}
	}
	names := slices.Concat(p.Family.Always, slices.Sorted(maps.Keys(seen)), headersAfter(grid, p.Family.Prefix))
	var columns []Column
	taken := map[string]bool{"": true}
	for _, name := range names {
		if key := cell.Fold(cell.Escape(name)); !taken[key] {
			taken[key] = true
			col := p.Family.Column(name)
			col.Header = p.Family.Prefix + cell.Escape(name)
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

// add returns a column's index. Parts that have the same header share one column.
func (l *Layout) add(col Column) int {
	if i, ok := l.byHeader[col.Header]; ok {
		return i
	}
	i := len(l.Columns)
	l.Columns = append(l.Columns, col)
	l.byHeader[col.Header] = i
	l.folded[cell.Fold(col.Header)] = i
	return i
}

// addOrderedAfter adds the columns that the sheet wants right after a header.
func (l *Layout) addOrderedAfter(header string) {
	if len(l.Sheet.Order) == 0 || l.Sheet.Order[0] != header {
		return
	}
	for _, next := range l.Sheet.Order[1:] {
		for _, p := range l.parts {
			if i := slices.IndexFunc(p.columns, func(col partColumn) bool { return col.Header == next }); i >= 0 {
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
		if slices.ContainsFunc(p.columns, func(col partColumn) bool { return col.index == column }) {
			return p.Noun
		}
	}
	return ""
}

// Named reports whether a worksheet's name stands for the sheet.
func (s *Sheet) Named(name string) bool {
	matches := func(known string) bool { return cell.EqualFolded(known, name) }
	return matches(s.Name) || slices.ContainsFunc(s.Aliases, matches)
}
