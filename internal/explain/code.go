package explain

import (
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/tf/eval"
)

// Code is the configuration through which a plan is traced.
type Code struct {
	*eval.Code
	// skipped says what cannot be traced, and why.
	skipped []string
	// outline is set for what Outline made.
	outline bool
}

// Load reads the configuration in a folder, and the local and installed
// modules that it calls. Locations are relative to the folder.
func Load(dir string, opts eval.Options) (*Code, error) {
	loaded, err := eval.Load(dir, opts)
	if err != nil {
		return nil, err
	}
	code := &Code{Code: loaded}
	for _, name := range loaded.Unread {
		code.skipped = append(code.skipped, "Tracing through "+name+": code in JSON syntax is not read.")
	}
	for _, call := range loaded.Missing {
		code.skipped = append(code.skipped, "Tracing through "+call+": it is not installed. Run terraform init.")
	}
	return code, nil
}

// ProviderArguments evaluates a root OCI provider block under a plan's variables
// and lookups. It returns the arguments that are known to be text.
func (c *Code) ProviderArguments(plan *tfjson.Plan, alias string) map[string]string {
	return indexPlan(plan).evaluate(c.Code).Provider(alias)
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
