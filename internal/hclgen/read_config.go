package hclgen

import (
	"fmt"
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

// knowledge is the known estate, indexed.
type knowledge struct {
	*model.Estate
	resources map[model.Address]*model.Resource
	blocks    map[model.Address][]*model.Resource
	inputs    map[string]bool
	// secrets holds, by type, the pattern of each place that has a secret.
	secrets map[string]map[string]bool
}

func newKnowledge(e *model.Estate) *knowledge {
	k := &knowledge{e, e.ByAddress(), map[model.Address][]*model.Resource{}, map[string]bool{}, map[string]map[string]bool{}}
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

// explain gives the entries that tfsync wrote their reasons.
func (k *knowledge) explain(block model.Address, entries []model.Ignore) []model.Ignore {
	ours := ignoresOf(k.blocks[block])
	for n, entry := range entries {
		if i := slices.IndexFunc(ours, func(o model.Ignore) bool { return slices.Equal(o.Path, entry.Path) }); i >= 0 {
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
		in.Config, in.err = c.arguments(in.block.Body, in.scope, f, true)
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

func (c *Code) arguments(body *hclsyntax.Body, scope *eval.Scope, f *schema.Field, top bool) (model.Object, error) {
	config := make(model.Object, len(body.Attributes))
	var failed *hclsyntax.Attribute
	var failure error
	for name, attr := range body.Attributes {
		if top && lang.IsMeta(name) {
			continue
		}
		v, err := c.eval.Value(attr.Expr, scope)
		if err != nil && (failed == nil || attr.SrcRange.Start.Byte < failed.SrcRange.Start.Byte) {
			failed, failure = attr, err
		}
		if v != nil {
			config[name] = coerce(f.Step(name), v)
		}
	}
	for _, block := range body.Blocks {
		if name := lang.BlockType(block); failure == nil && (!top || !lang.IsMeta(name)) {
			failure = c.nested(block, scope, f.Step(name).Step(0), config)
		}
	}
	return config, failure
}

// nested adds to a configuration what a nested or dynamic block makes.
func (c *Code) nested(block *hclsyntax.Block, scope *eval.Scope, f *schema.Field, config model.Object) error {
	name, body, scopes := lang.BlockType(block), block.Body, []*eval.Scope{scope}
	if _, unknown := config[name].(model.Opaque); unknown {
		return nil
	}
	if block.Type == "dynamic" {
		over, content := exprOf(body.Attributes["for_each"]), lang.FirstBlock(body, "content")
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
		body, scopes = content.Body, nil
		for _, member := range members {
			scopes = append(scopes, scope.With(iterator, model.Object{"key": member.Key, "value": member.Value}))
		}
	}
	for _, inner := range scopes {
		element, err := c.arguments(body, inner, f, false)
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
	c.conceal(in)
	for _, entry := range in.block.ignore {
		// A table ignores a secret for all, though only some resources have it.
		forOthers := in.block.table != nil && entry.Reason != "" && entry.Path.Get(in.Config) == nil &&
			c.known.secrets[in.Address.Type][entry.Path.Pattern()] &&
			(c.known.resources[in.Address] == nil || !hasIgnore(c.known.resources[in.Address].Ignore, entry.Path))
		// It does the same with what only counts at creation.
		if in.block.table != nil && entry.IsForCreation() && known != nil && !hasIgnore(known.Ignore, entry.Path) {
			forOthers = true
		}
		if !forOthers {
			in.Ignore = append(in.Ignore, entry)
		}
	}
	if in.block.table != nil {
		return c.checkEntry(in)
	}
	return nil
}

// mustLink reports whether an attribute never holds text that looks like a link.
func mustLink(at model.Path) bool {
	name := at.Pattern()
	return isID(name) || strings.HasSuffix(name, "availability_domain")
}
