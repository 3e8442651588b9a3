package hclgen

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/lang"
	"github.com/tfsync/tfsync/internal/tf/splice"
)

// editProviders gives each new region a provider like the default one, and
// removes the providers of the regions that the estate has left.
func (ed *editor) editProviders(after *model.Estate) {
	regions := slices.Clone(after.Regions)
	for _, r := range ed.want.Resources {
		if r.Region != "" && !slices.Contains(regions, r.Region) {
			regions = append(regions, r.Region)
		}
	}
	for _, p := range slices.Backward(ed.providers) {
		ed.aliases[p.region] = p.alias
		wasOurs := p.alias != "" && slices.Contains(ed.known.Regions, p.region)
		if wasOurs && len(after.Regions) > 0 && !slices.Contains(regions, p.region) {
			ed.removeProvider(p)
		}
	}
	// A folder that names no region yet, as one made from a workbook, has the first.
	if len(ed.providers) > 0 && ed.providers[0].alias == "" && ed.providers[0].region == "" && len(regions) > 0 {
		ed.aliases[regions[0]] = ""
	}
	all := &model.Estate{
		Regions:    slices.Concat(ed.Estate.Regions, regions),
		HomeRegion: after.HomeRegion,
		Variables:  ed.inputs,
	}
	for _, region := range regions {
		if _, ok := ed.aliases[region]; ok {
			continue
		}
		taken := slices.Collect(maps.Values(ed.aliases))
		alias := uniqueName(Alias(all, region), func(alias string) bool { return slices.Contains(taken, alias) })
		name := RegionInput(all, region)
		if _, ok := ed.inputs[name]; !ok {
			name = uniqueName(name, func(name string) bool { return ed.module.Variables[name] != nil })
			ed.inputs[name] = regionVariable(alias, region)
		}
		ed.aliases[region] = alias
		ed.appendTo(ProvidersFile, providerText(alias, name, ed.sharedSettings()))
	}
}

// removeProvider also removes the variable of its region.
func (ed *editor) removeProvider(p provider) {
	if !ed.drop("oci", p.alias) {
		return
	}
	ed.removeBlock(p.block)
	if path := pathOf(exprOf(p.block.Body.Attributes["region"])); len(path) == 2 && path[0] == "var" {
		ed.removeVariable(fmt.Sprint(path[1]))
	}
}

// sharedSettings are the default provider's arguments that a new region's provider copies.
func (ed *editor) sharedSettings() (settings lines) {
	if len(ed.providers) == 0 {
		return nil
	}
	for _, attr := range lang.Attributes(ed.providers[0].block.Body) {
		if attr.Name != "alias" && attr.Name != "region" {
			settings.attr(attr.Name, splice.New(ed.files).Text(attr.Expr.Range()))
		}
	}
	return settings
}

func (ed *editor) editInputs(after *model.Estate) error {
	used := usedInputs(ed.want)
	var added []string
	for _, name := range inputNames(ed.inputs) {
		v := ed.inputs[name]
		old, declared := ed.Estate.Variables[name]
		_, listed := after.Variables[name]
		_, needed := used[name]
		switch {
		case ed.module.Variables[name] == nil:
			added = append(added, name)
		case declared && !listed && !needed && name != model.TenancyInput:
			ed.removeVariable(name)
		case declared && v.Value != old.Value:
			if ed.IsSetOutsideFiles(name) {
				return fmt.Errorf("var.%s must be %q, but %s", name, v.Value, ed.whyNotEditable(name))
			}
			ed.setInput(name, v)
			ed.redescribe(name, old, v)
		}
	}
	ed.addInputs(added)
	return nil
}

// addInputs declares and sets new variables, among those of their kind.
func (ed *editor) addInputs(names []string) {
	if len(names) == 0 {
		return
	}
	var declarations, assignments []insertion
	for _, name := range names {
		v := ed.inputs[name]
		place := slot{name: inputKey(name, v)}
		declarations = append(declarations, insertion{place, splice.Item{Text: inputText(name, v), Paragraph: true}})
		if _, unset := ed.unsetLine(name); unset || ed.values[name] != nil || v.Value == "" {
			ed.setInput(name, v)
		} else {
			item := splice.Item{Text: lines{inputLine(name, v)}.String(), Paragraph: true}
			assignments = append(assignments, insertion{place, item})
		}
	}
	var declared, assigned []slot
	file := ed.inputsFile()
	for name, block := range ed.module.Variables {
		if name == secretsVariable || ed.givenObject(name) != nil {
			continue
		}
		v := ed.Estate.Variables[name]
		if block.TypeRange.Filename == VariablesFile {
			declared = append(declared, slot{name: inputKey(name, v), at: block.Range()})
		}
		if given := ed.values[name]; given != nil && given.Range.Filename == file {
			assigned = append(assigned, slot{name: inputKey(name, v), at: given.Range})
		}
	}
	insertAll(ed.file(VariablesFile), inFileOrder(declared), declarations)
	insertAll(ed.file(file), inFileOrder(assigned), assignments)
}

// redescribe keeps true a description that names the old value, unless the user has reworded it.
func (ed *editor) redescribe(name string, old, v model.Variable) {
	attr := ed.module.Variables[name].Body.Attributes["description"]
	if attr != nil && v.Description != "" && ed.setting(attr) == old.Description {
		ed.out.Replace(attr.Expr.Range(), model.Quote(v.Description))
	}
}

func (ed *editor) setInput(name string, v model.Variable) {
	text := lines{inputLine(name, v)}.String()
	if given := ed.values[name]; given != nil && v.Value != "" {
		ed.out.Replace(given.Expr.Range(), model.Quote(v.Value))
	} else if at, ok := ed.unsetLine(name); ok {
		ed.out.Replace(at, text)
	} else {
		ed.file(ed.inputsFile()).Append(splice.Item{Text: text})
	}
}

// unsetLine finds the line that was left for the user to fill.
func (ed *editor) unsetLine(name string) (hcl.Range, bool) {
	text := inputLine(name, model.Variable{}).text
	file := ed.inputsFile()
	start := bytes.Index(ed.files[file], []byte(text))
	return hcl.Range{Filename: file, Start: hcl.Pos{Byte: start}, End: hcl.Pos{Byte: start + len(text)}}, start >= 0
}

func (ed *editor) removeVariable(name string) {
	// Terraform refuses a -var for a variable that is not declared.
	if source, outsideFiles := ed.setBy[name]; outsideFiles && !source.FromEnvironment {
		return
	}
	if block := ed.module.Variables[name]; block != nil && ed.drop("var", name) {
		ed.removeBlock(block)
		ed.unassign(name)
	}
}

// editSecrets stores the values that are new, and removes those whose last use
// goes. Entries that the user added stay.
func (ed *editor) editSecrets(values map[string]string) error {
	delete(values, ownSecret)
	stored := model.Object{}
	if ed.module.Variables[secretsVariable] != nil {
		given, _ := ed.eval.Given(secretsVariable)
		maps.Copy(stored, fields(given))
	} else if len(values) > 0 {
		ed.appendTo(VariablesFile, secretsVariableText())
	}
	want := maps.Clone(stored)
	inCode := map[string]bool{}
	for _, r := range ed.Estate.Resources {
		for _, s := range secretsIn(r.Config) {
			inCode[s.Name] = true
			if _, used := values[s.Name]; !used {
				delete(want, s.Name)
			}
		}
	}
	for name, value := range values {
		// A blank is listed once, when the code first looks it up, and only in tfsync's own file.
		newBlank := !inCode[name] && want[name] == nil && ed.UsesSecretsFile()
		if value != "" || newBlank {
			want[name] = value
		}
	}
	given := ed.values[secretsVariable]
	if len(differing(stored, want)) == 0 {
		return nil
	}
	if given == nil {
		maps.DeleteFunc(values, func(name, _ string) bool { return want[name] == nil })
		if text := secretsFile(values); text != nil {
			ed.appendTo(SecretsFile, string(bytes.TrimSpace(text)))
		}
		return nil
	}
	object, ok := given.Expr.(*hclsyntax.ObjectConsExpr)
	if !ok || given.Range.Filename != SecretsFile {
		return fmt.Errorf("%s: secrets are only written to %s, which git ignores: move var.%s there, as a plain map",
			ed.placeOf(secretsVariable), SecretsFile, secretsVariable)
	}
	at := target{
		out:     ed.out,
		in:      &instance{Resource: &model.Resource{}},
		f:       &schema.Field{Kind: schema.Map},
		literal: true,
	}
	ed.patch(at, object, stored, want)
	return nil
}
