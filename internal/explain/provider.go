package explain

import (
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// ProviderArguments evaluates a root OCI provider block under a plan's variables
// and lookups. It returns the arguments that are known to be text.
func (c *Code) ProviderArguments(plan *tfjson.Plan, alias string) map[string]string {
	a := newAnalysis(Input{Plan: plan, Code: c, Schema: schema.Embedded()})
	for _, block := range a.root.OCIProviders() {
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
