package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/eval"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// For returns the code through which a plan can be traced: c, or else an outline.
// Elsewhere is set if the plan comes from another folder.
func (c *Code) For(plan *tfjson.Plan) (code *Code, elsewhere bool, err error) {
	if c.Declares(plan) {
		return c, false, nil
	}
	code, err = Outline(plan)
	if err != nil || len(c.Root.Unread) == 0 {
		return code, true, err
	}
	code.skipped = []string{outlineLacks + "code in JSON syntax is not read."}
	return code, false, nil
}

// Declares reports whether a plan can have come from this code: whether the
// code has anything that the plan's root module has.
func (c *Code) Declares(plan *tfjson.Plan) bool {
	if plan.Config == nil || plan.Config.RootModule == nil {
		return true
	}
	root := plan.Config.RootModule
	for name := range root.ModuleCalls {
		if c.Root.Calls[name] != nil {
			return true
		}
	}
	isDeclared := func(r *tfjson.ConfigResource) bool { return r != nil && c.Root.Resources[r.Address] != nil }
	return len(root.ModuleCalls)+len(root.Resources) == 0 || slices.ContainsFunc(root.Resources, isDeclared)
}

const outlineLacks = "Hidden changes, tracing through locals and dynamic blocks, lines and edits: "

// Outline stands in for code that is not at hand. A plan lists what each
// argument refers to, so that is written as HCL and traced like real code. It
// has no locals, dynamic blocks, lifecycle or lines, and cannot be edited.
func Outline(plan *tfjson.Plan) (*Code, error) {
	config := &tfjson.ConfigModule{}
	if plan.Config != nil && plan.Config.RootModule != nil {
		config = plan.Config.RootModule
	}
	repeated := repetitions(indexPlan(plan))
	f, err := outlineFolder(config, "", repeated)
	if err != nil {
		return nil, err
	}
	code := &Code{Code: eval.Of(&eval.Module{Folder: f}), outline: true, skipped: []string{
		outlineLacks + "the plan's code is not in this folder. Name its folder to get them.",
	}}
	return code, outlineCalls(code.Root, config, repeated)
}

// repetitions gives the count or for_each line of each block that has keys. The
// plan omits such an argument if it refers to nothing.
func repetitions(p *planIndex) map[string]string {
	lines := map[string]string{}
	note := func(block string, key any) {
		switch key.(type) {
		case int:
			lines[block] = "count = derived()\n"
		case string:
			lines[block] = "for_each = derived()\n"
		}
	}
	for block, instances := range p.byBlockAddress {
		note(block, instances[0].key)
	}
	for call, keys := range p.moduleKeys {
		note(withoutKeys(call), keys[0])
	}
	return lines
}

func outlineCalls(m *eval.Module, config *tfjson.ConfigModule, repeated map[string]string) error {
	for name, call := range config.ModuleCalls {
		if call == nil || call.Module == nil || m.Calls[name] == nil {
			continue
		}
		f, err := outlineFolder(call.Module, eval.Join(m.Path, "module."+name), repeated)
		if err != nil {
			return err
		}
		if err := outlineCalls(m.AddChild(name, f), call.Module, repeated); err != nil {
			return err
		}
	}
	return nil
}

// outlineFile is no name that a real file has, and is never shown.
const outlineFile = "\x00/plan.tf"

func outlineFolder(config *tfjson.ConfigModule, path string, repeated map[string]string) (*eval.Folder, error) {
	var b strings.Builder
	block := func(header, body string) { fmt.Fprintf(&b, "%s {\n%s}\n", header, body) }
	for name := range config.Variables {
		block("variable "+model.Quote(name), "")
	}
	for name, output := range config.Outputs {
		if output != nil {
			block("output "+model.Quote(name), outlineBody(map[string]*tfjson.Expression{"value": output.Expression}))
		}
	}
	for name, call := range config.ModuleCalls {
		if call != nil {
			repetition := repeated[eval.Join(path, "module."+name)]
			meta := outlineMeta(repetition, call.CountExpression, call.ForEachExpression, call.DependsOn)
			block("module "+model.Quote(name), meta+outlineBody(call.Expressions))
		}
	}
	for _, r := range config.Resources {
		if r == nil {
			continue
		}
		body := outlineMeta(repeated[eval.Join(path, r.Address)], r.CountExpression, r.ForEachExpression, r.DependsOn)
		body += outlineBody(r.Expressions)
		for _, p := range r.Provisioners {
			body += "provisioner " + model.Quote(p.Type) + " {\n" + outlineBody(p.Expressions) + "}\n"
		}
		labels := model.Quote(r.Type) + " " + model.Quote(r.Name)
		switch r.Mode {
		case tfjson.DataResourceMode:
			block("data "+labels, body)
		case tfjson.ManagedResourceMode:
			block("resource "+labels, body)
		}
	}
	m, err := lang.ParseModule(map[string][]byte{outlineFile: []byte(b.String())})
	if err != nil {
		return nil, fmt.Errorf("the plan's configuration is malformed: %s",
			strings.ReplaceAll(err.Error(), outlineFile, "line"))
	}
	f := eval.NewFolder(m)
	f.Installed = true
	return f, nil
}

func outlineMeta(repeated string, count, forEach *tfjson.Expression, dependsOn []string) string {
	body := cmp.Or(outlineBody(map[string]*tfjson.Expression{"count": count, "for_each": forEach}), repeated)
	if len(dependsOn) > 0 {
		body += "depends_on = [" + strings.Join(dependsOn, ", ") + "]\n"
	}
	return body
}

func outlineBody(exprs map[string]*tfjson.Expression) string {
	var b strings.Builder
	for name, expr := range exprs {
		switch {
		case expr == nil || expr.ExpressionData == nil:
		case len(expr.NestedBlocks) > 0:
			for _, nested := range expr.NestedBlocks {
				b.WriteString(name + " {\n" + outlineBody(nested) + "}\n")
			}
		case expr.ConstantValue != nil && expr.ConstantValue != tfjson.UnknownConstantValue:
			b.WriteString(name + " = " + literal(expr.ConstantValue) + "\n")
		default:
			// Each reference is followed by all of its prefixes.
			refs := slices.DeleteFunc(slices.Clone(expr.References), func(ref string) bool {
				return slices.ContainsFunc(expr.References, func(longer string) bool {
					return longer != ref && selects(ref, longer)
				})
			})
			b.WriteString(name + " = derived(" + strings.Join(refs, ", ") + ")\n")
		}
	}
	return b.String()
}
