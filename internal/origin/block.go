package origin

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// BlockWriter writes nested blocks as HCL.
type BlockWriter struct {
	Style lang.Style
	// Keeps picks what is written, of the arguments and inner blocks that code can set.
	Keeps func(name string, field *schema.Field, v any) bool
}

// Text is the code for one nested block.
func (w BlockWriter) Text(name string, block *schema.Block, element any) string {
	object, _ := element.(model.Object)
	kept := w.kept(block, object)
	var arguments, blocks strings.Builder
	for _, key := range slices.Sorted(maps.Keys(kept)) {
		field := block.Fields[key]
		if !field.IsBlock {
			arguments.WriteString(key + " = " + w.Style.Literal(kept[key]) + "\n")
			continue
		}
		for _, inner := range model.List(kept, key) {
			blocks.WriteString(w.Text(key, field.Elem.Block, inner) + "\n")
		}
	}
	return string(hclwrite.Format([]byte(name + " {\n" + arguments.String() + blocks.String() + "}")))
}

func (w BlockWriter) kept(block *schema.Block, object model.Object) model.Object {
	kept := model.Object{}
	for name, v := range object {
		field := block.Fields[name]
		if field != nil && field.Settable() && !field.Deprecated && w.Keeps(name, field, v) {
			kept[name] = v
		}
	}
	return kept
}

// isWorthWriting picks the arguments that a person would write.
func isWorthWriting(name string, field *schema.Field, v any) bool {
	return field.Required || !model.IsEmpty(v) && !field.IsDefault(v) && !implied(name, v)
}

// spelledOut keeps of a block what a person would write. Any other element stays as it is.
func spelledOut(block *schema.Block, element any) any {
	object, isBlock := element.(model.Object)
	if !isBlock || block == nil {
		return element
	}
	return BlockWriter{Keeps: isWorthWriting}.kept(block, object)
}
