package catalog

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
)

var wordStart = regexp.MustCompile(`[A-Z]`)

// ImportIDOf works out the import ID from an object's state. For most types that
// is its id; a child whose id leaves out the parent has it in an attribute.
func (t *Type) ImportIDOf(state model.Object) string {
	id := model.Text(state, "id")
	prefix, _, composite := strings.Cut(t.ImportID, "/")
	if !composite || strings.Contains(id, "/") || strings.HasPrefix(prefix, "{") {
		return id
	}
	return ExpandID(t.ImportID, func(field string) string {
		if field != "^id" {
			return model.Text(state, strings.ToLower(wordStart.ReplaceAllString(strings.TrimLeft(field, "^"), "_$0")))
		}
		for _, name := range slices.Sorted(maps.Keys(state)) {
			if text, _ := state[name].(string); strings.HasSuffix(name, "_id") && strings.HasPrefix(text, "ocid1.") && name != "compartment_id" && name != "tenancy_id" {
				return text
			}
		}
		return ""
	})
}
