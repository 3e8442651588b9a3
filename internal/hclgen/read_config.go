package hclgen

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsync/tfsync/internal/hclgen/eval"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// ownSecret is the name of a secret that the user supplies in a way of their
// own. Its value is never read, and its expression never changed.
const ownSecret = "(set by the code)"

// knownEstate is the known estate, indexed.
type knownEstate struct {
	*model.Estate
	resources map[model.Address]*model.Resource
	blocks    map[model.Address][]*model.Resource
	inputs    map[string]bool
	// secrets holds, by type, the pattern of each place that has a secret.
	secrets map[string]map[string]bool
}

func indexKnown(e *model.Estate) *knownEstate {
	k := &knownEstate{
		Estate:    e,
		resources: e.ByAddress(),
		blocks:    map[model.Address][]*model.Resource{},
		inputs:    map[string]bool{},
		secrets:   map[string]map[string]bool{},
	}
	for _, r := range e.Resources {
		k.blocks[r.Address.Block()] = append(k.blocks[r.Address.Block()], r)
		model.Walk(r.Config, func(at model.Path, leaf any) {
			switch leaf := leaf.(type) {
			case model.Input:
				k.inputs[leaf.Name] = true
			case model.Secret:
				if k.secrets[r.Address.Type] == nil {
					k.secrets[r.Address.Type] = map[string]bool{}
				}
				k.secrets[r.Address.Type][at.Pattern()] = true
			}
		})
	}
	return k
}

// withReasons gives the entries that tfsync wrote their reasons.
func (k *knownEstate) withReasons(block model.Address, entries []model.Ignore) []model.Ignore {
	ours := ignoresOf(k.blocks[block])
	for n, entry := range entries {
		if i := indexOfIgnore(ours, entry.Path); i >= 0 {
			entries[n].Reason = ours[i].Reason
		}
	}
	return entries
}

// configure evaluates a resource's arguments, once.
func (c *Code) configure(in *instance) error {
	if in.state == waiting {
		in.state = evaluating
		var f *schema.Field
		if b := c.opts.Schema(in.Address.Type); b != nil {
			f = b.AsField()
		}
		in.Config, in.err = c.arguments(withoutMeta(in.block.Body), in.scope, f)
		in.state = evaluated
	}
	return in.err
}

// configured returns what the code sets the attribute of a resource to, or nil.
func (c *Code) configured(ref model.Ref) any {
	in := c.instances[ref.To]
	if in == nil || ref.Attr == "id" || ref.Attr == "" || c.configure(in) != nil || in.state != evaluated {
		return nil
	}
	path := lang.ParsePath(ref.Attr)
	if path == nil {
		return nil
	}
	v := path.Get(in.Config)
	c.consulted[model.Ref{To: ref.To, Attr: path[:1].String()}] = true
	model.Walk(v, func(_ model.Path, leaf any) {
		// Code that refers to itself would otherwise be followed for ever.
		if next, ok := leaf.(model.Ref); ok && next.Attr != "id" {
			v = nil
		}
	})
	return v
}

// withoutMeta returns a resource's body without its meta-arguments and meta-blocks.
func withoutMeta(body *hclsyntax.Body) *hclsyntax.Body {
	own := &hclsyntax.Body{Attributes: maps.Clone(body.Attributes), Blocks: slices.Clone(body.Blocks)}
	maps.DeleteFunc(own.Attributes, func(name string, _ *hclsyntax.Attribute) bool { return lang.IsMeta(name) })
	own.Blocks = slices.DeleteFunc(own.Blocks, func(b *hclsyntax.Block) bool { return lang.IsMeta(lang.BlockType(b)) })
	return own
}

// arguments evaluates a body. Of several errors it returns the first in the file, without the cost of sorting.
func (c *Code) arguments(body *hclsyntax.Body, scope *eval.Scope, f *schema.Field) (model.Object, error) {
	config := make(model.Object, len(body.Attributes))
	var failure error
	failedAt := math.MaxInt
	for name, attr := range body.Attributes {
		v, err := c.eval.Value(attr.Expr, scope)
		if err != nil && attr.SrcRange.Start.Byte < failedAt {
			failure = err
			failedAt = attr.SrcRange.Start.Byte
		}
		if v != nil {
			config[name] = coerce(f.Step(name), v)
		}
	}
	for _, block := range body.Blocks {
		if failure == nil {
			failure = c.nested(block, scope, f.Step(lang.BlockType(block)).Step(0), config)
		}
	}
	return config, failure
}

// nested adds to a configuration what a nested or dynamic block makes.
func (c *Code) nested(block *hclsyntax.Block, scope *eval.Scope, f *schema.Field, config model.Object) error {
	name := lang.BlockType(block)
	body := block.Body
	scopes := []*eval.Scope{scope}
	if _, unknown := config[name].(model.Opaque); unknown {
		return nil
	}
	if block.Type == "dynamic" {
		over := exprOf(body.Attributes["for_each"])
		content := lang.FirstBlock(body, "content")
		if over == nil || content == nil {
			return fmt.Errorf("%s: a dynamic block needs for_each and content", lang.Location(block.TypeRange))
		}
		members, known, err := c.eval.Elements(over, scope)
		if !known {
			config[name] = model.Opaque{Source: c.module.Text(over.Range())}
			return err
		}
		iterator := name
		if attr := body.Attributes["iterator"]; attr != nil {
			iterator = hcl.ExprAsKeyword(attr.Expr)
		}
		body = content.Body
		scopes = nil
		for _, member := range members {
			scopes = append(scopes, scope.With(iterator, model.Object{"key": member.Key, "value": member.Value}))
		}
	}
	for _, inner := range scopes {
		element, err := c.arguments(body, inner, f)
		if err != nil {
			return err
		}
		config[name] = append(elements(config[name]), element)
	}
	return nil
}

// coerce gives a fresh value the types of its field, as Terraform does.
func coerce(f *schema.Field, v any) any {
	switch v := v.(type) {
	case []any:
		for i, e := range v {
			v[i] = coerce(f.Step(i), e)
		}
	case model.Object:
		for key, e := range v {
			v[key] = coerce(f.Step(key), e)
		}
	}
	switch {
	case f == nil:
		return v
	case f.Kind == schema.String:
		return eval.Convert(v, cty.String)
	case f.Kind == schema.Number:
		return eval.Convert(v, cty.Number)
	case f.Kind == schema.Bool:
		return eval.Convert(v, cty.Bool)
	}
	return v
}

// finish completes a resource with what is known of it.
func (c *Code) finish(in *instance) error {
	known := c.known.resources[in.Address]
	if known != nil {
		in.ID = known.ID
	} else {
		c.Handwritten = append(c.Handwritten, in.Address)
	}
	c.hideOwnSecrets(in)
	for _, entry := range in.block.ignore {
		if !c.isForOtherEntries(in, entry) {
			in.Ignore = append(in.Ignore, entry)
		}
	}
	if in.block.table != nil {
		return c.checkEntry(in)
	}
	return nil
}

// isForOtherEntries reports whether a table ignores a path only for the sake of its other resources.
// It has one ignore_changes for all, though only some have a secret or a value that counts at creation.
func (c *Code) isForOtherEntries(in *instance, entry model.Ignore) bool {
	known := c.known.resources[in.Address]
	if in.block.table == nil || entry.IsUsers() || known != nil && hasIgnore(known.Ignore, entry.Path) {
		return false
	}
	lacksSecret := entry.Path.Get(in.Config) == nil && c.known.secrets[in.Address.Type][entry.Path.Pattern()]
	return lacksSecret || entry.IsForCreation() && known != nil
}

// mustLink reports whether an attribute takes only IDs or availability domains,
// so that text there which looks like a link was meant as one.
func mustLink(at model.Path) bool {
	name := at.Pattern()
	return isID(name) || strings.HasSuffix(name, "availability_domain")
}
