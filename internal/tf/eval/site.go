package eval

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// Site is the code of one instance of a resource or data source, or of a block inside it.
type Site struct {
	Env
	Block *hclsyntax.Block
	// Key is that of the instance.
	Key any
}

// Site returns an instance of "type.name" or "data.type.name", which the module must declare.
func (s *Scope) Site(name string, key any) Site {
	return Site{s.Instance(s.Resources[name], key), s.Resources[name], key}
}

// Address is that of a whole instance. The type of a data source starts with "data.".
func (s Site) Address() model.Address {
	addr := model.Address{Module: s.Scope.Address, Type: s.Block.Labels[0], Name: s.Block.Labels[1], Key: s.Key}
	if s.Block.Type == "data" {
		addr.Type = "data." + addr.Type
	}
	return addr
}

// Exists reports whether the code still has the keys of an instance and of its modules.
func (s Site) Exists() bool {
	for in := s.Scope; in.Parent != nil; in = in.Caller.Scope {
		if !in.Caller.Expand(in.Call()).Has(in.Key()) {
			return false
		}
	}
	keys, _ := s.InstanceKeys(s.Address().Type + "." + s.Address().Name)
	return s.Expand(s.Block).Has(s.Key) || !s.Expand(s.Block).Known && slices.Contains(keys, s.Key)
}

// Key is that of the module's call.
func (s *Scope) Key() any {
	switch b := s.Caller.Bound; {
	case b == nil:
		return nil
	case b.From == nil:
		return StepOf(b.Value.GetAttr("index"))
	default:
		return StepOf(b.Element.Key)
	}
}

// Ignores reports whether a resource's ignore_changes covers a path.
func (s Site) Ignores(at model.Path) bool {
	return (&model.Resource{Ignore: lang.Ignored(s.Block)}).Ignores(at)
}

// Nested returns the blocks of one type, with dynamic ones expanded. It also
// returns the for_each of any that cannot be.
func (s Site) Nested(name string) (sites []Site, unknown []*hclsyntax.Attribute) {
	for _, block := range lang.Blocks(s.Block.Body, name) {
		if block.Type != "dynamic" {
			sites = append(sites, Site{s.Env, block, s.Key})
			continue
		}
		forEach := block.Body.Attributes["for_each"]
		content := lang.Blocks(block.Body, "content")
		if forEach == nil || len(content) != 1 {
			continue
		}
		iterator := name
		if attr := block.Body.Attributes["iterator"]; attr != nil {
			iterator = hcl.ExprAsKeyword(attr.Expr)
		}
		elements, known := ElementsOf(s.Value(forEach.Expr))
		if !known {
			unknown = append(unknown, forEach)
			elements = []Element{unknownElement()}
		}
		for _, element := range elements {
			sites = append(sites, Site{s.bind(iterator, KeyAndValue, element, forEach.Expr, s.Env), content[0], s.Key})
		}
	}
	return sites, unknown
}

// Config evaluates what a block sets. What is null is left out.
func (s Site) Config() model.Object {
	config := model.Object{}
	for _, name := range s.Names() {
		if v := s.Argument(name); v != nil {
			config[name] = v
		}
	}
	return config
}

// Argument evaluates one argument, or all the nested blocks of one type.
func (s Site) Argument(name string) any {
	if attr := s.Block.Body.Attributes[name]; attr != nil {
		return withoutNullKeys(plain(s.Value(attr.Expr)))
	}
	sites, unknown := s.Nested(name)
	if len(unknown) > 0 {
		return model.Opaque{}
	}
	if len(sites) == 0 {
		return nil
	}
	blocks := make([]any, len(sites))
	for i, inner := range sites {
		blocks[i] = inner.Config()
	}
	return blocks
}

// withoutNullKeys drops the keys of a map whose value is null, as the provider does.
func withoutNullKeys(v any) any {
	if object, isObject := v.(model.Object); isObject {
		maps.DeleteFunc(object, func(_ string, element any) bool { return element == nil })
	}
	return v
}

// Names lists a block's own arguments and nested block types.
func (s Site) Names() []string {
	names := slices.Collect(maps.Keys(s.Block.Body.Attributes))
	for _, block := range s.Block.Body.Blocks {
		names = append(names, lang.BlockType(block))
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), lang.IsMeta)
}

// ProviderAlias is the alias, in the root module, of the OCI provider that an instance uses.
func (s Site) ProviderAlias() string {
	name := "oci"
	if attr := s.Block.Body.Attributes["provider"]; attr != nil {
		name = addressIn(attr.Expr)
	}
	for in := s.Scope; in.Parent != nil; in = in.Caller.Scope {
		if passed := in.Call().Body.Attributes["providers"]; passed != nil {
			pairs, _ := hcl.ExprMap(passed.Expr)
			isName := func(pair hcl.KeyValuePair) bool { return addressIn(pair.Key) == name }
			if i := slices.IndexFunc(pairs, isName); i >= 0 {
				name = addressIn(pairs[i].Value)
			}
		}
	}
	_, alias, _ := strings.Cut(name, ".")
	return alias
}
