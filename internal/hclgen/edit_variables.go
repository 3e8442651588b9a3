package hclgen

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/datafile"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// whyNotEditable says why a variable's value is not for tfsync to edit, or returns "".
func (ed *editor) whyNotEditable(variable string) string {
	if source, outsideFiles := ed.setBy[variable]; outsideFiles {
		return source.Source() + " sets var." + variable + ": change the value there"
	}
	if ed.values[variable] != nil || len(ed.opts.Variables.Flags.VarFiles()) > 0 {
		return ""
	}
	// The default would lose in every plan that is made with such a file.
	if flags := ed.opts.Variables.FlagsThatSet(variable); flags != "" {
		return "a file that was not loaded sets var." + variable + ": end the command with `" + flags +
			"`, or change the default by hand"
	}
	return ""
}

// whyEachNotEditable is whyNotEditable for the variable that a resource's for_each names, if it names one.
func (ed *editor) whyEachNotEditable(in *instance) string {
	if root, name := rootAndName(pathOf(exprOf(in.block.Body.Attributes["for_each"]))); root == "var" {
		return ed.whyNotEditable(name)
	}
	return ""
}

// inputsFile is where a new variable gets its value: with the others, wherever the user has moved them.
func (ed *editor) inputsFile() string {
	return cmp.Or(ed.fileWithMost(sortedKeys(ed.Estate.Variables)), InputsFile)
}

// valuesFile is where a new table gets its values: in its service's file, unless the user has moved the tables.
func (ed *editor) valuesFile(resourceType string) string {
	own := ed.opts.stem(resourceType) + valuesExtension
	if _, exists := ed.files[own]; exists {
		return own
	}
	var ofService, all []string
	for addr, d := range ed.blocks {
		if d.table == nil {
			continue
		}
		all = append(all, d.table.variable)
		if ed.opts.stem(addr.Type) == ed.opts.stem(resourceType) {
			ofService = append(ofService, d.table.variable)
		}
	}
	if name := ed.fileWithMost(ofService); name != "" {
		return name
	}
	if name := ed.fileWithMost(all); name != "" && !slices.Contains(autoLoaded(ed.files), name) {
		return name
	}
	return own
}

// unassign removes a variable from every loaded file.
func (ed *editor) unassign(variable string) {
	for name, file := range ed.varFiles {
		if attr := file.Body.Attributes[variable]; attr != nil {
			ed.file(name).Remove(attr.SrcRange)
		}
	}
}

// editedFiles returns the files that change. The edits of a JSON file were made in native syntax.
func (ed *editor) editedFiles() (map[string][]byte, error) {
	files := ed.out.Apply()
	for name, stored := range ed.jsonFiles {
		if files[name] == nil {
			continue
		}
		edited, err := ed.backToJSON(name, stored, files[name])
		if err != nil {
			return nil, unsafeEdit(err)
		}
		files[name] = edited
	}
	return files, nil
}

func (ed *editor) backToJSON(name string, stored, native []byte) ([]byte, error) {
	file, err := lang.ParseFile(name, native)
	if err != nil {
		return nil, err
	}
	root, err := datafile.Parse(name, stored, datafile.JSON)
	if err != nil {
		return nil, err
	}
	old, _ := root.Value(nil) // it is a literal
	values := fields(lang.Plain(old, nil))
	// What is left are the comments, which the native text lacks.
	maps.DeleteFunc(values, func(key string, _ any) bool { return ed.varFiles[name].Body.Attributes[key] != nil })
	for variable, attr := range file.Body.Attributes {
		values[variable] = lang.Plain(lang.Constant(attr), nil)
		if model.IsOpaque(values[variable]) {
			return nil, fmt.Errorf("%s: var.%s would not be a constant", name, variable)
		}
	}
	return datafile.Restate(name, stored, values)
}
