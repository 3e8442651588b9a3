package hclgen

import (
	"fmt"

	"github.com/tfsync/tfsync/internal/model"
)

const valuesHeader = `# A value such as "vcn.main" is the ID of that resource, "var.name" is a variable
# from ` + InputsFile + `, and "secret.name" is an entry of ` + SecretsFile + `.`

// Render writes the code of a new folder. In the tfvars layout, the resources
// must have the addresses that Place gave them.
func Render(e *model.Estate, opts Options) (map[string][]byte, error) {
	e, secrets := nameSecrets(e)
	inputs := inputsOf(e)
	w := newWriter(opts, sortedKeys(inputs), orderOf(e))

	texts := map[string]*lines{}
	add := func(name, text string) {
		if texts[name] == nil {
			texts[name] = &lines{}
		}
		texts[name].paragraph(text)
	}
	lookups := lookupsOf(e)
	for _, resources := range byBlock(e) {
		first := resources[0]
		code, values, err := w.block(resources, Alias(e, first.Region))
		if err != nil {
			return nil, err
		}
		stem := opts.stem(first.Address.Type)
		add(stem+".tf", code)
		if name := stem + ".auto.tfvars"; values != "" {
			if texts[name] == nil {
				add(name, valuesHeader)
			}
			add(name, values)
		}
		for _, r := range resources {
			for _, l := range lookups[r.Address] {
				add(stem+".tf", l.text(r.Address))
			}
		}
	}

	files := map[string][]byte{ProvidersFile: providersFile(e, opts)}
	files[VariablesFile], files[InputsFile] = inputFiles(inputs, len(secrets) > 0)
	if text := secretsFile(secrets); text != nil {
		files[SecretsFile] = withDigests(text, digestsOfBound(e))
	}
	for name, text := range texts {
		files[name] = text.file()
	}
	return files, nil
}

// writer writes new blocks.
type writer struct {
	opts  Options
	order ordering
	// variables holds the names that are taken.
	variables map[string]bool
	// entry writes a resource's values for a table.
	entry func(*table, *model.Resource) string
}

func newWriter(opts Options, variables []string, order ordering) *writer {
	w := &writer{opts: opts, order: order, variables: map[string]bool{}}
	w.entry = func(t *table, r *model.Resource) string { return t.entryText(r.Config, opts.Schema) }
	for _, name := range variables {
		w.variables[name] = true
	}
	return w
}

// block writes the block that declares some resources and, for a table, their
// values.
func (w *writer) block(resources []*model.Resource, alias string) (code, values string, err error) {
	first := resources[0]
	b, err := w.opts.schemaOf(first.Address)
	if err != nil {
		return "", "", err
	}
	for _, r := range resources {
		if err := check(b, r.Config, nil); err != nil {
			return "", "", fmt.Errorf("%s: %w", r.Address, err)
		}
		if _, keyed := r.Address.Key.(string); r.Address.Module != "" || !keyed && (r.Address.Key != nil || len(resources) > 1) {
			return "", "", fmt.Errorf("%s: no layout has a block for this address", r.Address)
		}
	}
	meta := metaLines(resources, w.order.waits[first.Address.Block()])
	if first.Address.Key == nil {
		return resourceText(first.Address, alias, "", argumentLines(b, first.Config), meta), "", nil
	}
	t := newTable(first.Address.Block(), b, func(name string) bool { return w.variables[name] })
	w.variables[t.variable] = true
	if err := t.fit(resources, w.opts.Schema); err != nil {
		return "", "", err
	}
	return t.text(alias, resources, meta), w.values(t, resources), nil
}

// values sets a table's variable.
func (w *writer) values(t *table, resources []*model.Resource) string {
	var entries lines
	for _, r := range resources {
		entries.gap()
		entries.attr(keyText(r.Address.Label()), w.entry(t, r))
	}
	return t.variable + " = " + entries.braces()
}
