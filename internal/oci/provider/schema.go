package provider

import (
	"maps"
	"slices"
	"sync"

	ctyjson "github.com/zclconf/go-cty/cty/json"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/tfsync/tfsync/internal/schema"
)

// Schemas are those of one provider. Each is converted on first use: a run needs few of them.
type Schemas struct {
	resources, dataSources map[string]func() *schema.Block
}

// Types lists the resource types.
func (s Schemas) Types() []string { return slices.Sorted(maps.Keys(s.resources)) }

// DataSource describes a data source, or is nil if there is none of that name.
func (s Schemas) DataSource(name string) *schema.Block {
	if block, ok := s.dataSources[name]; ok {
		return block()
	}
	return nil
}

func lazySchemas(reply message, field protoreflect.Name) map[string]func() *schema.Block {
	blocks := map[string]func() *schema.Block{}
	for name, s := range reply.entries(field) {
		blocks[name] = sync.OnceValue(func() *schema.Block { return blockOf(s) })
	}
	return blocks
}

// blockOf converts a Schema message.
func blockOf(m message) *schema.Block {
	block := nestedBlockOf(m.child("block"))
	block.Version = m.get("version").Int()
	return block
}

// nestedBlockOf converts a Schema.Block message.
func nestedBlockOf(m message) *schema.Block {
	block := &schema.Block{Fields: map[string]*schema.Field{}}
	for _, attribute := range m.list("attributes") {
		block.Fields[attribute.get("name").String()] = attributeField(attribute)
	}
	for _, nested := range m.list("block_types") {
		block.Fields[nested.get("type_name").String()] = blockField(nested)
	}
	return block
}

func attributeField(m message) *schema.Field {
	// A type that does not parse is left as a string, which the provider then refuses by name.
	t, _ := ctyjson.UnmarshalType(m.get("type").Bytes())
	f := schema.FieldOf(t)
	f.Required = m.get("required").Bool()
	f.Optional = m.get("optional").Bool()
	f.Computed = m.get("computed").Bool()
	f.Sensitive = m.get("sensitive").Bool()
	f.Deprecated = m.get("deprecated").Bool()
	return f
}

func blockField(m message) *schema.Field {
	const nestingList, nestingSet = 2, 3
	f := nestedBlockOf(m.child("block")).AsField()
	switch m.get("nesting").Enum() {
	case nestingList:
		f = &schema.Field{Kind: schema.List, Elem: f}
	case nestingSet:
		f = &schema.Field{Kind: schema.Set, Elem: f}
	}
	f.IsBlock = true
	f.MaxItems = int(m.get("max_items").Int())
	f.Required = m.get("min_items").Int() > 0
	f.Optional = !f.Required
	f.Deprecated = m.child("block").get("deprecated").Bool()
	return f
}
