package export

import (
	"fmt"
	"strconv"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

// superseded returns the test for an argument to leave out as deprecated: it is
// not set, or the arguments that are not deprecated hold all that it does. A
// provider may deprecate an argument and still read the value into it alone.
func superseded(block *schema.Block, state model.Object) func(at model.Path, f *schema.Field) bool {
	var current map[string]bool
	return func(at model.Path, f *schema.Field) bool {
		if !f.Deprecated {
			return false
		}
		if current == nil {
			current = currentValues(block, state)
		}
		for value := range valuesIn(block, at, at.Get(state)) {
			if !current[value] {
				return false
			}
		}
		return true
	}
}

// currentValues holds the values of the arguments that are not deprecated.
func currentValues(block *schema.Block, state model.Object) map[string]bool {
	current := map[string]bool{}
	for value, paths := range valuesIn(block, nil, state) {
		for _, at := range paths {
			if !block.Any(at, func(f *schema.Field) bool { return f.Deprecated }) {
				current[value] = true
			}
		}
	}
	return current
}

// valuesIn finds where each value is set at or below a path. It passes over false
// and 0, which is how the provider stores what is not set.
func valuesIn(block *schema.Block, under model.Path, v any) map[string][]model.Path {
	found := map[string][]model.Path{}
	model.Walk(v, func(inner model.Path, leaf any) {
		at := under.With(inner...)
		if !IsUnset(leaf) && isArgument(block, at) {
			value := valueKey(at, leaf)
			found[value] = append(found[value], at)
		}
	})
	return found
}

func isArgument(block *schema.Block, at model.Path) bool {
	readOnly := func(f *schema.Field) bool { return f.Computed && !f.Settable() }
	return !block.Any(at, readOnly)
}

// valueKey adds its argument's name to a number or a switch, since two unrelated
// ones are often equal.
func valueKey(at model.Path, leaf any) string {
	text := fmt.Sprint(leaf)
	if _, err := strconv.ParseFloat(text, 64); err == nil || text == "true" {
		return fmt.Sprint(at[len(at)-1], "=", text)
	}
	return text
}
