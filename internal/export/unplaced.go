package export

import (
	"fmt"
	"slices"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/schema"
)

// WithoutArgument names the fields of the reply that a request to create or update the object
// accepts, and for which the provider has no place at all.
func (l *Live) WithoutArgument() (fields []string) {
	for name, v := range l.ownReply() {
		// The usual spelling saves the slower search of hasField.
		if IsUnset(v) || l.Schema.Fields[catalog.SnakeCase(name)] != nil || !l.Object.Type.Accepts(name) {
			continue
		}
		if !hasField(l.Schema, plainName(name)) && !holdsAll(l.State, v) {
			fields = append(fields, name)
		}
	}
	slices.Sort(fields)
	return fields
}

func hasField(block *schema.Block, plain string) bool {
	for name, f := range block.Fields {
		if plainName(name) == plain || f.IsBlock && f.Elem != nil && hasField(f.Elem.Block, plain) {
			return true
		}
	}
	return false
}

// holdsAll reports whether state has each text and number of a value under some other name.
func holdsAll(state model.Object, v any) bool {
	// Any unrelated switch would match a true.
	if v == true {
		return false
	}
	held := map[string]bool{}
	model.Walk(state, func(_ model.Path, leaf any) { held[fmt.Sprint(leaf)] = true })
	all := true
	model.Walk(v, func(at model.Path, leaf any) {
		if !IsUnset(leaf) && !catalog.IsAutomaticTag(at.Pattern()) && !held[fmt.Sprint(leaf)] {
			all = false
		}
	})
	return all
}
