package explain

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// ProviderArguments evaluates a root OCI provider block under a plan's variables
// and lookups. It returns the arguments that are known to be text.
func (c *Code) ProviderArguments(plan *tfjson.Plan, alias string) map[string]string {
	a := newAnalysis(Input{Plan: plan, Code: c, Schema: schema.Embedded()})
	for _, block := range a.providerBlocks() {
		args := map[string]string{}
		for name, attr := range block.Body.Attributes {
			if text, ok := lang.Plain(env{scope: a.root}.value(attr.Expr), nil).(string); ok {
				args[name] = text
			}
		}
		if args["alias"] == alias {
			return args
		}
	}
	return nil
}

func (a *analysis) providerBlocks() []*hclsyntax.Block {
	return slices.DeleteFunc(slices.Clone(a.root.Others), func(b *hclsyntax.Block) bool {
		return b.Type != "provider" || !slices.Equal(b.Labels, []string{"oci"})
	})
}
