package hclgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/splice"
)

// additions is what a round adds to the code.
type additions struct {
	tables    []filledTable
	resources map[model.Address]*addition
}

// addition is what one resource gains: a plain block, an entry, or neither, and lookups.
type addition struct {
	block   *schema.Block
	table   *table
	lookups []*lookup
}

func (a *additions) at(addr model.Address) *addition {
	if a.resources == nil {
		a.resources = map[model.Address]*addition{}
	}
	if a.resources[addr] == nil {
		a.resources[addr] = &addition{}
	}
	return a.resources[addr]
}

func (ed *editor) addBlock(resources []*model.Resource) error {
	b, t, err := ed.writer.declare(resources)
	if err != nil {
		return err
	}
	if t == nil {
		ed.additions.at(resources[0].Address).block = b
		return nil
	}
	ed.additions.tables = append(ed.additions.tables, filledTable{t, resources})
	ed.addEntries(t, resources)
	return nil
}

func (ed *editor) addEntries(t *table, added []*model.Resource) {
	for _, r := range added {
		ed.additions.at(r.Address).table = t
	}
}

func (ed *editor) addLookup(r *model.Resource, l *lookup) {
	added := ed.additions.at(r.Address)
	added.lookups = append(added.lookups, l)
}

// adder writes a round's additions, each beside its relatives.
type adder struct {
	*relatives
	// values holds the entries for which the code has no object yet.
	values []*newValues
	// holders names, by file stem, the variable of each compartment's tfvars file that this round starts.
	holders map[string]string
	// entries holds those that join an object which the code has, by that object.
	entries map[*hclsyntax.ObjectConsExpr]*newValues
	// declared are the new variables that hold entries.
	declared []string
}

// newValues is entries that start a table's object.
type newValues struct {
	file string
	// variable is what the file sets. Unless the table is gathered, it is the table's own.
	variable string
	table    *table
	entries  []insertion
}

func (v *newValues) braces() string {
	slices.SortFunc(v.entries, func(a, b insertion) int { return compareSlots(a.slot, b.slot) })
	var entries lines
	for _, e := range v.entries {
		entries.paragraph(e.Text)
	}
	return entries.braces()
}

func (ed *editor) writeAdditions() error {
	defer ed.addSources()
	if len(ed.additions.resources) == 0 {
		return nil
	}
	a := &adder{relatives: newRelatives(ed), holders: map[string]string{}}
	a.entries = map[*hclsyntax.ObjectConsExpr]*newValues{}
	a.addTables()
	for _, r := range a.inOrder(func(addr model.Address) bool { return ed.additions.resources[addr] != nil }) {
		if err := a.add(r, ed.additions.resources[r.Address]); err != nil {
			return err
		}
	}
	for object, v := range a.entries {
		insertAll(ed.out.Object(object), a.entriesIn(object, v.table), v.entries)
	}
	a.writeValues()
	a.declareValues()
	return nil
}

func (a *adder) insert(at position, text string) {
	switch item := (splice.Item{Text: text, Paragraph: true}); {
	case at.beside.Filename == "":
		a.ed.appendTo(at.file, text)
	case at.before:
		a.ed.file(at.file).InsertBefore(at.beside, item)
	default:
		a.ed.file(at.file).InsertAfter(at.beside, item)
	}
}

func (a *adder) addTables() {
	byFile := map[string][]insertion{}
	for _, t := range a.ed.additions.tables {
		file := a.tableFile(t.block)
		item := splice.Item{Text: a.tableText(t), Paragraph: true}
		byFile[file] = append(byFile[file], insertion{tableSlot(t.table, hcl.Range{}), item})
	}
	for file, added := range byFile {
		insertAll(a.ed.file(file), a.tablesOf(file), added)
	}
}

// tableText is a new table's block, below what else it needs.
func (a *adder) tableText(t filledTable) string {
	w := a.ed.writer
	var text, locals lines
	switch {
	case t.typed:
		text.paragraph(t.typedVariableText())
	case t.gathered:
		locals.attr(t.variable, gatherText(t.variable))
	default:
		a.declared = append(a.declared, t.variable)
	}
	if t.shape.usesLinks() {
		locals = append(locals, w.linkLines(t.table, sourcesOf(t.resources))...)
	}
	if len(locals) > 0 {
		text.paragraph("locals " + locals.braces())
	}
	text.paragraph(t.text(a.ed.aliases[t.resources[0].Region], w.meta(t.resources)))
	return text.String()
}

// declareValues adds the new variables that hold entries to those that the code has.
func (a *adder) declareValues() {
	var declarations, references []insertion
	for _, name := range a.declared {
		declarations = append(declarations, insertion{slot{group: name}, splice.Item{Text: valuesVariableText(name)}})
		references = append(references, insertion{slot{group: name}, splice.Item{Text: "var." + name}})
	}
	file := TablesFile
	names := a.ed.valueVariables()
	if len(names) > 0 && a.ed.module.Variables[names[0]] != nil {
		file = a.ed.module.Variables[names[0]].TypeRange.Filename
	}
	var declared, listed []slot
	for _, name := range names {
		if block := a.ed.module.Variables[name]; block != nil && block.TypeRange.Filename == file {
			declared = append(declared, slot{group: name, at: block.Range()})
		}
	}
	if len(declarations) > 0 {
		insertAll(a.ed.file(file), inFileOrder(declared), declarations)
	}
	if list := a.ed.valueList(); list != nil && len(references) > 0 {
		for _, expr := range list.Exprs {
			listed = append(listed, slot{group: strings.TrimPrefix(a.ed.compactText(expr), "var."), at: expr.Range()})
		}
		insertAll(a.ed.out.Tuple(list), listed, references)
	}
}

func (a *adder) add(r *model.Resource, added *addition) error {
	var at position
	switch in := a.staying(r.Address); {
	case added.block != nil:
		at = a.blockPosition(r)
		a.insert(at, a.ed.writer.blockText(added.block, r, a.ed.aliases[r.Region], a.ed.styleOf(at.file)))
	case in != nil && in.block.table == nil:
		at = after(in.block.Block)
	case a.files == ByCompartment:
		at.file = a.stem(r.Address, ByCompartment) + ".tf"
	default:
		at.file = a.tableFile(r.Address)
	}
	for _, l := range added.lookups {
		a.insert(at, l.text(r.Address))
	}
	if added.table != nil {
		return a.addEntry(added.table, r)
	}
	return nil
}

func (a *adder) addEntry(t *table, r *model.Resource) error {
	file, variable := a.entryFile(t, r)
	text := a.ed.entryText(t, r, a.ed.styleOf(file))
	given := a.ed.values[variable]
	object := a.ed.givenObject(variable)
	if given != nil && object == nil {
		return fmt.Errorf("%s: %s cannot be added here: write var.%s as a plain map in a .tfvars file",
			a.ed.placeOf(variable), r.Address, variable)
	}
	if t.gathered && object != nil {
		object, _ = a.ed.child(object, t.variable, nil).(*hclsyntax.ObjectConsExpr)
	}
	item := splice.Item{Text: keyText(r.Address.Label()) + " = " + text, Paragraph: true}
	entry := insertion{a.entrySlot(r.Address), item}
	if object != nil {
		if a.entries[object] == nil {
			a.entries[object] = &newValues{table: t}
		}
		a.entries[object].entries = append(a.entries[object].entries, entry)
		return nil
	}
	i := slices.IndexFunc(a.values, func(v *newValues) bool { return v.variable == variable && v.table == t })
	if i < 0 {
		i = len(a.values)
		a.values = append(a.values, &newValues{file: file, variable: variable, table: t})
	}
	a.values[i].entries = append(a.values[i].entries, entry)
	return nil
}

// entrySlot keeps the entries of one parent together.
func (a *adder) entrySlot(addr model.Address) slot {
	return slot{group: a.parent[addr].Label(), name: addr.Label()}
}

// entriesIn lists those of a table's entries that stay in an object.
func (a *adder) entriesIn(object *hclsyntax.ObjectConsExpr, t *table) (entries []slot) {
	for key, entry := range a.ed.entriesOf(t) {
		addr := t.block
		addr.Key = key
		if entry.in == object && a.ed.wanted[addr] != nil {
			s := a.entrySlot(addr)
			s.at = itemRange(entry.ObjectConsItem)
			entries = append(entries, s)
		}
	}
	return inFileOrder(entries)
}

// entryFile returns the file for a new entry, and the variable that is to hold it there.
func (a *adder) entryFile(t *table, r *model.Resource) (file, variable string) {
	if given := a.ed.values[t.variable]; given != nil && !t.gathered {
		return given.Range.Filename, t.variable
	}
	if !t.gathered {
		return a.ed.valuesFile(t.block.Type), t.variable
	}
	stem := a.stem(r.Address, ByCompartment)
	file = stem + valuesExtension
	beside, found := a.besideEntry(r)
	for _, name := range a.ed.valueVariables() {
		given := a.ed.values[name]
		if given != nil && (found && given.Range.Overlaps(beside) || !found && given.Range.Filename == file) {
			return given.Range.Filename, name
		}
	}
	if a.holders[stem] == "" {
		a.holders[stem] = a.ed.writer.claimFileVariable(stem)
		a.declared = append(a.declared, a.holders[stem])
	}
	// Where the user keeps the entries in a -var-file, a file that every plan loads would be wrong.
	if most := a.ed.fileWithMost(a.ed.valueVariables()); most != "" && !slices.Contains(autoLoaded(a.ed.files), most) {
		file = most
	}
	return file, a.holders[stem]
}

// besideEntry returns the entry, of any table, whose file a new one shares.
func (a *adder) besideEntry(r *model.Resource) (hcl.Range, bool) {
	beside := r.Address
	parent, hasParent := a.parentAtHome(r.Address)
	switch {
	case a.ed.instanceBefore(r.Address) != nil:
		// It moves from another table, and stays in its file.
	case len(a.siblings(r)) > 0:
		beside = a.nearest(r.Address, a.siblings(r))
	case hasParent:
		return a.besideEntry(a.resources[parent])
	case len(a.peers(r)) > 0:
		beside = a.nearest(r.Address, a.peers(r))
	case len(a.sharing[a.serviceTrait(r)]) > 0:
		beside = a.nearest(r.Address, a.sharing[a.serviceTrait(r)])
	}
	if in := a.ed.instanceBefore(beside); in != nil && in.block.table != nil && a.ed.entry(in) != nil {
		return a.ed.entry(in).Range(), true
	}
	return hcl.Range{}, false
}
