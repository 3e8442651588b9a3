package relocate

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/model"
)

// editResources removes the shared resources, and settles what rewriteFiles cannot
// reach: the entries of the tfvars layout, and the secrets that a resource spells out.
func (d *Draft) editResources() error {
	code, err := d.read(d.files)
	if err != nil {
		return err
	}
	code.Handwritten = slices.DeleteFunc(code.Handwritten, func(addr model.Address) bool { return d.shared[addr] })
	after := &model.Estate{Regions: code.Estate.Regions, HomeRegion: code.Estate.HomeRegion}
	for _, r := range code.Estate.Resources {
		if !d.shared[r.Address] {
			after.Resources = append(after.Resources, d.relinked(code, r))
		}
	}
	after.Variables = d.keptVariables(after)
	edited, err := code.Edit(after, nil)
	if err != nil {
		return err
	}
	if len(edited.Refused) > 0 {
		return fmt.Errorf("the copy needs an edit that only you can make in the original: %s", edited.Refused[0])
	}
	for name, text := range edited.Files {
		d.files[name] = text
		if name == hclgen.SecretsFile || name != hclgen.InputsFile && isEmptyFile(name, text) {
			delete(d.files, name)
		}
	}
	d.code = edited.Code
	maps.DeleteFunc(d.variables, func(name string, _ model.Variable) bool {
		_, stays := d.code.Estate.Variables[name]
		return !stays
	})
	return nil
}

// relinked returns a resource that refers to nothing of the source's but through variables.
func (d *Draft) relinked(code *hclgen.Code, r *model.Resource) *model.Resource {
	// The editor moves a secret that has a value to the secrets file, which is then dropped.
	moved := model.Secret{Value: "moved"}
	relinked := *r
	relinked.Config, _ = model.MapParts(r.Config, func(at model.Path, leaf any) any {
		switch leaf := leaf.(type) {
		case model.Ref:
			if d.shared[leaf.To] {
				return d.replacementFor(leaf)
			}
		case model.Secret:
			if own, ok := code.OwnSecret(r.Address, at); ok && own.Literal {
				return moved
			}
		case string:
			if d.isInClear(r, at) {
				return moved
			}
			return d.withInputs(at, leaf, r.Address.Label())
		}
		return leaf
	}).(model.Object)
	return &relinked
}

func (d *Draft) withInputs(at model.Path, text, user string) any {
	if name := d.variableFor(at.Pattern(), text); name != "" {
		return model.Input{Name: name, Value: d.variables[name].Value}
	}
	var parts []any
	end := 0
	for _, span := range model.OCIDPattern.FindAllStringIndex(text, -1) {
		if ocid := text[span[0]:span[1]]; d.isSourceOnly(ocid) {
			parts = append(parts, text[end:span[0]], d.inputFor(ocid, user))
			end = span[1]
		}
	}
	return model.Join(append(parts, text[end:])...)
}

// keptVariables returns those that stay even if nothing uses them, so that a
// new row of the workbook can. The editor keeps the others while the code mentions them.
func (d *Draft) keptVariables(after *model.Estate) map[string]model.Variable {
	used := usesOf(after)
	variables := d.interimValues()
	maps.DeleteFunc(variables, func(name string, v model.Variable) bool {
		isAlwaysKept := v.Kind == model.KindNamespace ||
			v.Kind == model.KindAD && v.Region != d.homeOnly && slices.Contains(after.Regions, d.regions[v.Region])
		return !isAlwaysKept && name != model.TenancyInput && used[name] == nil
	})
	return variables
}

// use is a place where a resource has a variable.
type use struct {
	resource *model.Resource
	at       model.Path
}

func usesOf(e *model.Estate) map[string][]use {
	uses := map[string][]use{}
	for _, r := range e.Resources {
		model.Walk(r.Config, func(at model.Path, leaf any) {
			if input, ok := leaf.(model.Input); ok {
				uses[input.Name] = append(uses[input.Name], use{r, at})
			}
		})
	}
	return uses
}
