package relocate

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/lang"
	"github.com/tfsync/tfsync/internal/tf/splice"
)

// This file holds the edits to the values of variables.

// rewriteVariable takes away a default that holds only in the source.
func (w *rewriter) rewriteVariable(block *hclsyntax.Block) {
	name := block.Labels[0]
	lang.EachArgument(block.Body, func(attr *hclsyntax.Attribute) {
		if attr.Name != "default" {
			w.usePlaceholders(attr)
		}
	})
	given := block.Body.Attributes["default"]
	if given == nil {
		return
	}
	_, isInput := w.variables[name]
	if isInput || w.mustUnset(name, given.Expr, w.module.Text(given.Expr.Range())) {
		w.out.Body(block).Remove(given.SrcRange)
	}
}

// unsetUsersValues removes the values of the user's own variables that hold only in the source.
func (w *rewriter) unsetUsersValues() error {
	tables := w.tableVariables()
	for _, name := range lang.VarFiles(w.files) {
		file, err := lang.ParseFile(name, w.files[name])
		if err != nil {
			return err
		}
		for _, attr := range lang.Attributes(file.Body) {
			_, isInput := w.variables[attr.Name]
			if !isInput && !tables[attr.Name] && w.mustUnset(attr.Name, attr.Expr, file.Text(attr.Expr.Range())) {
				w.out.File(name, file.Body).Remove(attr.SrcRange)
			}
		}
	}
	return nil
}

// tableVariables returns those that hold the entries of OCI resources, which editResources edits one by one.
func (w *rewriter) tableVariables() map[string]bool {
	tables := map[string]bool{}
	for name, block := range w.module.Resources {
		if each := block.Body.Attributes["for_each"]; each != nil && strings.HasPrefix(name, "oci_") {
			steps, _ := hcl.AbsTraversalForExpr(each.Expr)
			tables[nameUnder("var", steps)] = true
		}
	}
	return tables
}

// mustUnset reports whether a value of one of the user's variables may not carry
// over. If so, it leaves a task, or makes the variable one that the target answers.
func (w *rewriter) mustUnset(name string, expr hclsyntax.Expression, source string) bool {
	isSecret := false
	isTied := slices.ContainsFunc(model.OCIDPattern.FindAllString(source, -1), w.isSourceOnly)
	eachSetting(name, expr, func(setting, text string, _ hcl.Range) {
		isSecret = isSecret || w.isCredential(setting, text) || w.isSensitive(name)
		isTied = isTied || w.variableFor(setting, text) != ""
	})
	sameValue, hasSameValue := w.variables[w.byValue[textOf(expr)]]
	switch {
	case isSecret && name == secretsVariable:
		// Each of its entries gets a task of its own.
	case isSecret:
		w.addTask(Task{Kind: Secret, Name: "var." + name, Why: "it is a secret"})
	case isTied && hasSameValue && w.declared[name]:
		w.variables[name] = sameValue
	case isTied:
		w.addTask(Task{Kind: Variable, Name: name, Why: "its value names something of the original's"})
	}
	return isSecret || isTied
}

func (w *rewriter) isSensitive(name string) bool {
	block := w.module.Variables[name]
	if block == nil || block.Body.Attributes["sensitive"] == nil {
		return false
	}
	return w.module.Text(block.Body.Attributes["sensitive"].Expr.Range()) == "true"
}

// moveRegions gives each variable that holds a region the target's.
func (d *Draft) moveRegions() {
	for name, v := range d.variables {
		if v.Kind == model.KindRegion {
			v.Value = d.regions[v.Value]
			d.variables[name] = v
		}
	}
}

// interimValues are what the variables hold until the target has answered. With the
// source's, the editor would take a written-out OCID and its variable to mean the same.
func (d *Draft) interimValues() map[string]model.Variable {
	variables := maps.Clone(d.variables)
	for name, v := range variables {
		if v.Kind != model.KindRegion && !d.isValidInTarget(v) {
			v.Value = "the target's " + name
			variables[name] = v
		}
	}
	return variables
}

// setValues writes the values of some variables where they are set, or else in
// terraform.tfvars. One without a value is left unset.
func (d *Draft) setValues(variables map[string]model.Variable) error {
	out := splice.New(d.files)
	done := map[string]bool{}
	inputs := &hclsyntax.Body{}
	for _, name := range lang.VarFiles(d.files) {
		if !d.mentionsAny(name, variables) && name != hclgen.InputsFile {
			continue
		}
		file, err := lang.ParseFile(name, d.files[name])
		if err != nil {
			return err
		}
		if name == hclgen.InputsFile {
			inputs = file.Body
		}
		for _, attr := range file.Body.Attributes {
			if v, ours := variables[attr.Name]; ours && v.Value != "" {
				out.Replace(attr.Expr.Range(), model.Quote(v.Value))
				done[attr.Name] = true
			} else if ours {
				out.File(name, file.Body).Remove(attr.SrcRange)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if value := variables[name].Value; value != "" && !done[name] {
			out.File(hclgen.InputsFile, inputs).Append(splice.Item{Text: name + " = " + model.Quote(value)})
		}
	}
	maps.Copy(d.files, out.Apply())
	return nil
}

// mentionsAny spares the parsing of a large file of entries.
func (d *Draft) mentionsAny(file string, variables map[string]model.Variable) bool {
	for line := range strings.Lines(string(d.files[file])) {
		name, _, _ := strings.Cut(line, "=")
		if _, ours := variables[strings.TrimSpace(name)]; ours {
			return true
		}
	}
	return false
}

// listBlanks ends terraform.tfvars with a line for each variable that has no value, in the form that import fills.
func (d *Draft) listBlanks(variables map[string]model.Variable) {
	text := string(d.files[hclgen.InputsFile])
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		blank := "# " + name + ` = ""`
		if v := variables[name]; v.Value != "" {
			text = strings.Replace(text, blank+"\n", "", 1)
		} else if !strings.Contains(text, blank) {
			text += "\n# " + v.Description + "\n" + blank + "\n"
		}
	}
	d.files[hclgen.InputsFile] = []byte(text)
}
