package hclgen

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

// HCL itself is the judge here, so that a fault shared by Render and Read shows.
func TestHostileTextStaysTextInTemplates(t *testing.T) {
	x := cty.ObjectVal(map[string]cty.Value{"x": cty.StringVal("X"), "var.x": cty.StringVal("X")})
	ctx := &hcl.EvalContext{
		Variables: map[string]cty.Value{"var": x, "local": cty.ObjectVal(map[string]cty.Value{"links": x})},
		Functions: lang.Functions(),
	}
	texts := slices.Concat(hostile, []string{"\r", `${""}`, `${link["var.x"]}`, `{link["var.x"]}`, `{""}`})
	for _, a := range texts {
		for _, b := range texts {
			template := model.Join(a+b, model.Input{Name: "x"}, b+a)
			sources := []string{valueText(nil, template)}
			for _, encoded := range []encoding{encodesTemplates, encodesTemplates | legacyResolver} {
				text, _ := (&shape{encoded: encoded}).encodeLeaf(template, embedded).(string)
				sources = append(sources, (&table{links: "links"}).templateResolver(encoded, model.Quote(text)))
			}
			want := cty.StringVal(a + b + "X" + b + a)
			for _, source := range sources {
				expr, diags := hclsyntax.ParseExpression([]byte(source), "", hcl.InitialPos)
				if got, more := expr.Value(ctx); diags.HasErrors() || more.HasErrors() || !got.RawEquals(want) {
					t.Errorf("%s does not give %#v", source, want)
				}
			}
		}
	}
}

func TestResolversReadBack(t *testing.T) {
	field := &schema.Field{Kind: schema.String}
	const linksAndText = encodesLinks | allowsText
	for _, others := range []encoding{0, encodesSecrets, linksAndText, linksAndText | encodesSecrets} {
		for _, encoded := range []encoding{others | encodesTemplates, others | encodesTemplates | legacyResolver} {
			rules := &table{links: "rules_links", typed: encoded&legacyResolver != 0}
			resolver := rules.resolver(field, encoded, "each.value", "text")
			if encoded&legacyResolver == 0 && regexp.MustCompile(`try\(.*local\.rules_links`).MatchString(resolver) {
				t.Errorf("in Terraform 1.5 one unknown link makes all of this unknown: %s", resolver)
			}
			if got := rules.encodingOf(withoutSpaces(resolver)); got != encoded {
				t.Errorf("%s is read as %b, not %b", resolver, got, encoded)
			}
		}
	}
}
