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

func nestedBlockOf(m message) *schema.Block {
	block := &schema.Block{Fields: map[string]*schema.Field{}}
	for _, a := range m.list("attributes") {
		// A type that does not parse is left as a string, which the provider then refuses by name.
		t, _ := ctyjson.UnmarshalType(a.get("type").Bytes())
		f := schema.FieldOf(t)
		f.Required, f.Optional, f.Computed = a.get("required").Bool(), a.get("optional").Bool(), a.get("computed").Bool()
		f.Sensitive, f.Deprecated = a.get("sensitive").Bool(), a.get("deprecated").Bool()
		block.Fields[a.get("name").String()] = f
	}
	const nestingList, nestingSet = 2, 3
	for _, b := range m.list("block_types") {
		f := nestedBlockOf(b.child("block")).AsField()
		switch b.get("nesting").Enum() {
		case nestingList:
			f = &schema.Field{Kind: schema.List, Elem: f}
		case nestingSet:
			f = &schema.Field{Kind: schema.Set, Elem: f}
		}
		f.IsBlock, f.MaxItems = true, int(b.get("max_items").Int())
		f.Required = b.get("min_items").Int() > 0
		f.Optional = !f.Required
		f.Deprecated = b.child("block").get("deprecated").Bool()
		block.Fields[b.get("type_name").String()] = f
	}
	return block
}
