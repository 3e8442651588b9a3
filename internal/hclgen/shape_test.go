package hclgen

import (
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsync/tfsync/internal/model"
)

// HCL itself is the judge here, so that a fault shared by Render and Read shows.
func TestHostileTextStaysTextInTemplates(t *testing.T) {
	x := cty.ObjectVal(map[string]cty.Value{"x": cty.StringVal("X"), "var.x": cty.StringVal("X")})
	ctx := &hcl.EvalContext{Variables: map[string]cty.Value{"var": x, "link": x}}
	field := &shape{spelled: spellLinks | spellTemplates}
	for _, a := range append(hostile, "\r") {
		for _, b := range append(hostile, "\r") {
			template, want := model.Join(a+b, model.Input{Name: "x"}, b+a), cty.StringVal(a+b+"X"+b+a)
			quoted := valueText(nil, template)
			if expr, diags := hclsyntax.ParseExpression([]byte(quoted), "", hcl.InitialPos); !gives(expr, diags, ctx, want) {
				t.Errorf("%s does not give %#v", quoted, want)
			}
			spelled, ok := field.spellLeaf(template, embedded).(string)
			if expr, diags := hclsyntax.ParseTemplate([]byte(spelled), "", hcl.InitialPos); !ok || a+b != "" && !gives(expr, diags, ctx, want) {
				t.Errorf("the template %q does not give %#v", spelled, want)
			}
		}
	}
}

func gives(expr hclsyntax.Expression, diags hcl.Diagnostics, ctx *hcl.EvalContext, want cty.Value) bool {
	got, more := expr.Value(ctx)
	return !diags.HasErrors() && !more.HasErrors() && got.RawEquals(want)
}
