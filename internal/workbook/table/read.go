package table

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/workbook/cell"
)

// Source is what Read works from.
type Source struct {
	Sheets  []*Sheet
	Schemas schema.Source
	// Base is the estate that the workbook was written from, or nil.
	Base   *model.Estate
	Grids  []*cell.Grid
	Ledger *Ledger
	// Check runs last, with a context that belongs to no row.
	Check func(c *Ctx)
}

// Result is what a workbook says.
type Result struct {
	// Estate is the base with the edits. It is incomplete if there are errors.
	Estate *model.Estate
	// Removed names what the removed rows and cleared cells stood for.
	Removed  []string
	Problems []Problem
	// Stale says that the workbook was written from another revision than the base.
	Stale bool
}

// Errors returns the problems that are no warnings.
func (r *Result) Errors() []Problem {
	return slices.DeleteFunc(slices.Clone(r.Problems), func(p Problem) bool { return p.Warning })
}

// Read lays a workbook's cells over the base.
func Read(src Source) *Result {
	r := &reader{
		graph:   newGraph(src.Base, src.Schemas, src.Sheets),
		known:   map[identity]*Node{},
		entryOf: map[entryKey]*entry{},
	}
	if src.Base != nil {
		r.nameTemplate = src.Base.NameTemplate
	}
	tables := r.render(src.Sheets, src.Grids)
	result := &Result{Stale: src.Base != nil && src.Ledger != nil && src.Ledger.Revision != Revision(tables)}
	var sheets []*sheetReader
	for _, t := range tables {
		if s := r.open(t, src); s != nil {
			s.read()
			r.reuseBaseNodes(s)
			sheets = append(sheets, s)
		}
	}
	for _, s := range sheets {
		r.identify(s)
	}
	r.apply()
	r.dropIndexes()
	result.Removed = r.removals(sheets)
	r.checkTypos(tables)
	if src.Check != nil {
		src.Check(&Ctx{Node: &Node{graph: r.graph}})
	}
	result.Estate = r.estate()
	sortProblems(r.problems, src.Grids)
	result.Problems = r.problems
	return result
}

// open finds a table in the workbook, and reports on its headers.
func (r *reader) open(t *Table, src Source) *sheetReader {
	grid := GridOf(t.Sheet, src.Grids)
	if grid == nil || len(grid.Rows) == 0 {
		return nil
	}
	for _, other := range src.Grids {
		if other != grid && t.Sheet.Named(other.Name) {
			r.report(place{other.Name, -1, -1}, Warning, "this sheet is not read, because "+grid.Name+" is",
				"move its rows there, or rename it")
		}
	}
	loc := t.Locate(grid)
	if loc == nil {
		r.report(place{grid.Name, -1, -1}, Error,
			fmt.Sprintf("none of the first %d rows holds the headers", headerSearch),
			"put back the row with "+t.Columns[0].Header+", "+t.Columns[1].Header+" and the others")
		return nil
	}
	if t.Sheet.Settings != nil {
		r.readSettings(t.Sheet, loc)
		return nil
	}
	r.checkExtraColumns(t, loc)
	return &sheetReader{Table: t, graph: r.graph, loc: loc, ledger: src.Ledger}
}

// checkExtraColumns reports the columns that have text and that nothing reads.
func (r *reader) checkExtraColumns(t *Table, loc *Location) {
	var missing []string
	for i, col := range t.Columns {
		if loc.Columns[i] < 0 {
			missing = append(missing, col.Header)
		}
	}
	for _, c := range slices.Concat(loc.Extra, loc.Repeated) {
		at := place{loc.Grid.Name, loc.Header, c}
		header := loc.At(loc.Header, c)
		filled := false
		for row := loc.Header + 1; row < loc.End && !filled; row++ {
			filled = loc.At(row, c) != ""
		}
		switch nearest, isTypo := cell.Nearest(header, missing); {
		case !filled:
		case slices.Contains(loc.Repeated, c):
			r.report(at, Error, "an earlier column is "+quote(header)+" too", "keep one of them")
		case isTypo:
			r.report(at, Warning, "nothing reads the column "+quote(header), "the nearest header is "+quote(nearest))
		default:
			r.report(at, Warning, "nothing reads the column "+quote(header), "it is kept as your own notes")
		}
	}
}

func (r *reader) readSettings(sheet *Sheet, loc *Location) {
	position := 0
	for row := loc.Header + 1; row < loc.End; row++ {
		cells := loc.Row(row)
		if cell.Blank(cells) {
			continue
		}
		// CD3 goes by position, so a workbook may call its settings anything.
		i := slices.IndexFunc(sheet.Settings, func(s Setting) bool { return cell.Fold(s.Name) == cell.Fold(cells[0]) })
		if i < 0 {
			i = position
		}
		position++
		if i < len(sheet.Settings) && cells[1] != "" {
			r.settings[sheet.Settings[i].Name] = cells[1]
		}
	}
}

// removals lists what goes, and reports what still refers to it.
func (r *reader) removals(sheets []*sheetReader) []string {
	var names []string
	for _, n := range r.nodes {
		if n.removed() {
			names = append(names, n.Address.String())
		}
	}
	for _, n := range r.nodes {
		if len(names) == 0 || !n.exists() {
			continue
		}
		model.Walk(n.Config, func(at model.Path, leaf any) {
			if to := n.Resolve(leaf); to != nil && to.removed() {
				r.report(n.line.place(n.headerOf(at)), Error,
					n.describe()+" still uses "+to.describe()+", whose row is gone",
					"put the row back, or remove or change this too")
			}
		})
	}
	for _, s := range sheets {
		for _, row := range s.Rows {
			for _, p := range s.parts {
				n := row.nodes[p.index]
				if n != nil && p.Block != "" && n.firstRow == row && n.removed() && !n.Parent.removed() {
					what := quote(p.summary(row))
					names = append(names, fmt.Sprintf("the %s %s of %s", p.Noun, what, n.resource().Address))
				}
			}
		}
	}
	return names
}

func (p *part) summary(row *Row) string {
	var texts []string
	for _, col := range p.columns {
		if text := row.Cells[col.index]; text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, " ")
}

func (n *Node) describe() string {
	if n.isNew {
		return "the new " + n.noun() + " " + quote(n.Name())
	}
	return n.Address.String()
}

func (n *Node) noun() string {
	if n.part != nil {
		return n.part.Noun
	}
	return nounOf(n.Address.Type)
}

func nounOf(resourceType string) string {
	return strings.ReplaceAll(model.NounOf(resourceType), "_", " ")
}

// Differs reports whether the workbook adds the resource, or changes a value at one of some dotted paths.
func (n *Node) Differs(paths ...string) bool {
	return n.base == nil || slices.ContainsFunc(paths, func(path string) bool {
		return !reflect.DeepEqual(n.BaseValue(path), n.Get(path))
	})
}

// Failed reports whether one of the resource's cells could not be read.
func (n *Node) Failed() bool { return n.failed }

// Report records a problem at the cell that holds a dotted path of a resource.
func (n *Node) Report(path string, severity Severity, cause, fix string) {
	n.graph.report(n.line.place(n.headerOf(model.P(path))), severity, cause, fix)
}

// estate collects the resources, and gives the new ones their labels.
func (r *reader) estate() *model.Estate {
	e := &model.Estate{Regions: r.regions, HomeRegion: r.homeRegion, Variables: r.variables}
	if e.HomeRegion == "" && len(e.Regions) > 0 {
		e.HomeRegion = e.Regions[0]
	}
	for _, n := range r.nodes {
		if n.exists() {
			resource := model.Resource{Address: n.Address, Region: n.Region, Ignore: n.ignores()}
			if n.base != nil {
				resource = *n.base
			}
			resource.Config = n.Config
			e.Resources = append(e.Resources, &resource)
		}
	}
	moves := map[model.Address]model.Address{}
	for _, resourceType := range slices.Sorted(maps.Keys(r.byType)) {
		r.label(r.byType[resourceType], moves)
	}
	if len(moves) > 0 {
		e = e.Renamed(moves)
	}
	return e
}

// ignores returns a new resource's ignore_changes. OCI returns no secret, so
// each would otherwise plan a change once the resource is imported.
func (n *Node) ignores() []model.Ignore {
	if !n.isNew || n.field == nil {
		return nil
	}
	ignore := n.ignore
	isSet := func(f *schema.Field) bool { return f.Kind == schema.Set }
	model.Walk(n.Config, func(at model.Path, leaf any) {
		// ignore_changes cannot name an element of a set.
		if _, isSecret := leaf.(model.Secret); isSecret && !n.field.Block.Any(at, isSet) {
			ignore = append(ignore, model.Ignore{Path: at, Reason: "a secret, which only counts at creation"})
		}
	})
	slices.SortFunc(ignore, func(a, b model.Ignore) int { return cmp.Compare(a.Path.String(), b.Path.String()) })
	return ignore
}
