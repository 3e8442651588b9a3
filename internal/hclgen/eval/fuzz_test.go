package eval

import (
	"regexp"
	"slices"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// hugeNumber matches what could ask for gigabytes, as a width, a count or an exponent.
var hugeNumber = regexp.MustCompile(`[0-9]{4}|[0-9][eE]`)

// Where the evaluator and HCL's own both know an expression's value, it is the same.
func FuzzExpressionsAgreeWithHCL(f *testing.F) {
	for _, expr := range []string{
		`local.data.list[1]`, `"%{for v in local.data.list}${v};%{endfor}"`,
		`(!local.data.on ? null : local.data).list[*]`,
		`{ for k, v in local.data.map : upper(k) => v... if v != "" }`, `try(local.data.none, length(local.data.list))`,
		`{ for v in toset(["b", "a"]) : v => v == 1 }`, `setunion([2, 1], [1])`, `local.data.map[*].a`,
		`"${true}" && "true"`,
		`lookup(merge(local.data.map, null), "b", -1)`, `flatten([[local.data.map], []])`,
		`join("-", toset(["b", "a"]))`,
	} {
		f.Add(expr)
	}
	f.Fuzz(func(t *testing.T, text string) {
		const data = `data = { on = true, list = [1, "two"], map = { a = "x" } }`
		source := "locals {\n" + data + "\nit = " + text + "\n}\n"
		m, err := lang.ParseModule(map[string][]byte{"main.tf": []byte(source)})
		if err != nil || hugeNumber.MatchString(text) {
			return
		}
		hooks := Hooks{
			IsInput:    func(string) bool { return false },
			Data:       func(*hclsyntax.Block) any { return model.Opaque{} },
			Configured: func(model.Ref) any { return nil },
		}
		expr := m.Locals["it"].Expr
		// HCL has a value for "local" alone, but Terraform refuses it.
		if slices.ContainsFunc(expr.Variables(), func(ref hcl.Traversal) bool { return len(ref) < 2 }) {
			return
		}
		got, err := New(m, nil, hooks).Value(expr, nil)
		locals := cty.ObjectVal(map[string]cty.Value{"data": lang.Constant(m.Locals["data"])})
		ctx := &hcl.EvalContext{Variables: map[string]cty.Value{"local": locals}, Functions: lang.Functions(expr)}
		want, diags := expr.Value(ctx)
		if err != nil || diags.HasErrors() || !want.IsWhollyKnown() || model.Holds(got, nil, model.IsOpaque) {
			return
		}
		// As in an argument, 5 is "5".
		var anyField *schema.Field
		if !anyField.Equal(got, lang.Plain(want, nil)) {
			t.Fatalf("%s is %#v, and to HCL %#v", text, got, want)
		}
	})
}
