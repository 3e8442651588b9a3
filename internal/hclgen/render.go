package hclgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

// Render writes the code of a new folder. In the tfvars layout, the resources
// must have the addresses that Place gave them.
func Render(e *model.Estate, opts Options) (map[string][]byte, error) {
	e, secrets := nameSecrets(e)
	inputs := inputsOf(e)
	r := &renderer{
		writer:  newWriter(opts, sortedKeys(inputs), orderOf(e)),
		estate:  e,
		lookups: lookupsOf(e),
		texts:   map[model.Address]string{},
		size:    sizes{},
		files:   map[string]lines{},
	}
	for _, resources := range byBlock(e) {
		if err := r.prepare(resources); err != nil {
			return nil, err
		}
	}
	parts, divided := familiesOf(e, opts).divide(r.size)
	r.gathered = divided == ByCompartment
	r.writeTables()
	for _, p := range parts {
		r.writePart(p)
	}

	declarations, values := inputLines(inputs)
	if len(secrets) > 0 {
		declarations.paragraph(secretsVariableText())
	}
	files := map[string][]byte{
		ProvidersFile: providersFile(e, opts),
		VariablesFile: declarations.file(),
		InputsFile:    values.file(),
	}
	if opts.Layout == TFVars {
		files[TablesFile] = tablesFile(r.valueVariables, divided)
	}
	if text := secretsFile(secrets); text != nil {
		files[SecretsFile] = withDigests(text, digestsOfBound(e))
	}
	for name, text := range r.files {
		files[name] = text.file()
	}
	return files, nil
}

// renderer writes each resource, and only then chooses the files, since that depends on their length.
type renderer struct {
	*writer
	estate  *model.Estate
	lookups map[model.Address][]*lookup
	// texts holds each resource's block or entry.
	texts  map[model.Address]string
	size   sizes
	tables []filledTable

	files          map[string]lines
	valueVariables []string
}

// filledTable is a table with its resources.
type filledTable struct {
	*table
	resources []*model.Resource
}

func (r *renderer) add(file, text string) {
	out := r.files[file]
	out.paragraph(text)
	r.files[file] = out
}

// prepare writes the resources of one block.
func (r *renderer) prepare(resources []*model.Resource) error {
	style := textStyle{functions: true, heredocs: true}
	b, t, err := r.declare(resources)
	if err != nil {
		return err
	}
	if t != nil {
		r.tables = append(r.tables, filledTable{t, resources})
	}
	for _, resource := range resources {
		addr := resource.Address
		if t != nil {
			r.texts[addr] = t.entryText(resource.Config, style, r.opts.Schema)
		} else {
			r.texts[addr] = r.blockText(b, resource, Alias(r.estate, resource.Region), style)
		}
		r.size.add(addr, r.texts[addr])
		for _, l := range r.lookups[addr] {
			r.size.add(addr, l.text(addr))
		}
	}
	return nil
}

// writeTables writes each service's tables, below the locals that they need.
func (r *renderer) writeTables() {
	entries := map[string]lines{}
	sources := map[string]lines{}
	links := map[string]lines{}
	var stems []string
	for _, t := range r.tables {
		stem := r.opts.stem(t.block.Type)
		if !slices.Contains(stems, stem) {
			stems = append(stems, stem)
		}
		t.gathered = r.gathered
		if t.gathered {
			entries[stem] = append(entries[stem], line{t.variable, gatherText(t.variable)})
		}
		if t.shape.usesLinks() {
			links[stem] = append(links[stem], r.linkLines(t.table, sourcesOf(t.resources))...)
		}
	}
	slices.SortFunc(r.newSources, func(a, b namedSource) int { return strings.Compare(a.name, b.name) })
	for _, s := range r.newSources {
		stem := r.opts.stem(s.table.Type)
		sources[stem] = append(sources[stem], line{s.name, s.text})
	}
	for _, stem := range stems {
		var locals lines
		locals.section("The entries of each table, from all files.", entries[stem])
		locals.section("What the links to this file's resources stand for.", sources[stem])
		locals.section("What each table may link to.", links[stem])
		if len(locals) > 0 {
			r.add(stem+".tf", "locals "+locals.braces())
		}
	}
	for _, t := range r.tables {
		alias := Alias(r.estate, t.resources[0].Region)
		r.add(r.opts.stem(t.block.Type)+".tf", t.text(alias, r.meta(t.resources)))
	}
}

// writePart writes the blocks, entries and lookups of one file's resources.
func (r *renderer) writePart(p part) {
	entries := map[model.Address]lines{}
	for _, resource := range p.resources {
		addr := resource.Address
		if addr.Key == nil {
			r.add(p.stem+".tf", r.texts[addr])
		} else {
			entries[addr.Block()] = entries[addr.Block()].withEntry(addr.Label(), r.texts[addr])
		}
		for _, l := range r.lookups[addr] {
			r.add(p.stem+".tf", l.text(addr))
		}
	}
	if len(entries) == 0 {
		return
	}
	var values lines
	for _, t := range r.tables {
		if some := entries[t.block]; some != nil {
			values = values.withEntry(t.variable, some.braces())
			if !r.gathered {
				r.valueVariables = append(r.valueVariables, t.variable)
			}
		}
	}
	if r.gathered {
		variable := r.claimFileVariable(p.stem)
		r.valueVariables = append(r.valueVariables, variable)
		values = lines{{variable, values.braces()}}
	}
	r.add(p.stem+valuesExtension, valuesHeader)
	r.add(p.stem+valuesExtension, values.String())
}

const valuesExtension = ".auto.tfvars"

// writer writes new blocks.
type writer struct {
	opts  Options
	order ordering
	// typed and gathered are the form of new tables.
	typed, gathered bool
	// names holds those of the variables and locals.
	names map[string]bool
	// sourceNames holds the local of each source, by its text without spaces.
	sourceNames map[string]string
	// newSources are those that have yet to be declared.
	newSources []namedSource
}

func newWriter(opts Options, names []string, order ordering) *writer {
	w := &writer{opts: opts, order: order, names: map[string]bool{}, sourceNames: map[string]string{}}
	for _, name := range names {
		w.names[name] = true
	}
	return w
}

// claim returns a name for a new variable or local.
func (w *writer) claim(wish string) string {
	name := uniqueName(wish, func(name string) bool { return w.names[name] })
	w.names[name] = true
	return name
}

// claimFileVariable names the variable that a compartment's tfvars file sets.
func (w *writer) claimFileVariable(stem string) string {
	return w.claim(strings.ReplaceAll(stem, "-", "_"))
}

// declare checks that one block can hold some resources. The table is nil for a plain block.
func (w *writer) declare(resources []*model.Resource) (*schema.Block, *table, error) {
	first := resources[0].Address
	b, err := w.opts.schemaOf(first)
	if err != nil {
		return nil, nil, err
	}
	for _, r := range resources {
		if err := checkArguments(b, r.Config, nil); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", r.Address, err)
		}
		_, keyed := r.Address.Key.(string)
		if r.Address.Module != "" || !keyed && (r.Address.Key != nil || len(resources) > 1) {
			return nil, nil, fmt.Errorf("%s: no layout has a block for this address", r.Address)
		}
	}
	if first.Key == nil {
		return b, nil, nil
	}
	t := newTable(first.Block(), b, func(name string) bool { return w.names[name] })
	w.names[t.variable] = true
	t.typed = w.typed
	t.gathered = w.gathered
	return b, t, t.fit(resources, w.opts.Schema)
}

func (w *writer) meta(resources []*model.Resource) lines {
	return metaLines(resources, w.order.dependsOn[resources[0].Address.Block()])
}

// blockText writes a plain block.
func (w *writer) blockText(b *schema.Block, r *model.Resource, alias string, style textStyle) string {
	arguments := argumentLines(b, fields(style.apply(b.AsField(), r.Config)))
	return resourceText(r.Address, alias, "", arguments, w.meta([]*model.Resource{r}))
}
