package hclgen

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/secret"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// OwnSecret is a secret that the user's own expression gives, and not the
// secrets file. The estate holds only a blank in its place.
type OwnSecret struct {
	Path model.Path
	// Value is "" where it is not known.
	Value string
	// Marked reports whether Terraform takes the value for sensitive.
	Marked bool
	// Literal reports whether the resource's own text spells the value out.
	Literal bool
}

// OwnSecret returns the user's own secret at a place, if there is one.
func (c *Code) OwnSecret(addr model.Address, at model.Path) (OwnSecret, bool) {
	if in := c.instances[addr]; in != nil {
		for _, own := range in.own {
			if slices.Equal(own.Path, at) {
				return own, true
			}
		}
	}
	return OwnSecret{}, false
}

// Marks reports whether state may mark a path as sensitive. Terraform plans an
// update where state marks what the code does not, unless the code ignores it.
func (c *Code) Marks(addr model.Address, at model.Path) bool {
	in := c.instances[addr]
	return in == nil || in.Ignores(at) || slices.ContainsFunc(c.Marked(addr), func(p model.Path) bool {
		return p.HasPrefix(at)
	})
}

// Marked lists the values that a resource's code makes sensitive.
func (c *Code) Marked(addr model.Address) []model.Path {
	return slices.DeleteFunc(secret.Paths(c.instances[addr].Config), func(at model.Path) bool {
		own, isOwn := c.OwnSecret(addr, at)
		return isOwn && !own.Marked
	})
}

// hideOwnSecrets forgets the secrets that the user's code gives, so that they reach
// neither the lock file nor the workbook. A literal that is secret only for not
// being plainly harmless is one that the user has made public, and stays.
func (c *Code) hideOwnSecrets(in *instance) {
	block := c.opts.Schema(in.Address.Type)
	var known model.Object
	if r := c.known.resources[in.Address]; r != nil {
		known = r.Config
	}
	// Map is used for its walk alone: unlike Walk, it shows a Template whole.
	model.Map(in.Config, func(at model.Path, leaf any) any {
		if s, ok := leaf.(model.Secret); ok {
			if s.Name == "" {
				in.own = append(in.own, OwnSecret{Path: at, Value: s.Value, Marked: true})
			}
			return nil
		}
		verdict := secret.Judge(block, in.Config, at)
		if _, unknown := leaf.(model.Opaque); unknown && model.IsSecret(at.Get(known)) {
			verdict = secret.Credential
		}
		if verdict == secret.Public {
			return nil
		}
		// A credential that the lock file has in clear too was written by an earlier release.
		// It stays visible, so that sync can move it to the secrets file.
		literal := c.hasLiteral(in, leaf)
		if !literal || verdict == secret.Credential && !secret.ValuesIn(block, known).Has(at, leaf) {
			text, _ := leaf.(string)
			in.own = append(in.own, OwnSecret{Path: at, Value: text, Literal: literal})
		}
		return nil
	})
	for _, own := range in.own {
		in.Config = own.Path.Set(in.Config, model.Secret{Name: ownSecret})
	}
}

// hasLiteral reports whether a value is written in a resource's block or entry.
// One that comes from a variable may come from a file that git never sees.
func (c *Code) hasLiteral(in *instance, leaf any) (found bool) {
	if c.hasMultilineLiteral(in, leaf) {
		return true
	}
	text, isText := leaf.(string)
	if template, ok := leaf.(model.Template); ok {
		return !slices.ContainsFunc(template, func(part any) bool {
			text, isText := part.(string)
			return isText && !strings.Contains(c.source(in), strings.Trim(model.Quote(text), `"`))
		})
	}
	if !isText {
		return false
	}
	_ = hclsyntax.VisitAll(c.node(in), func(node hclsyntax.Node) hcl.Diagnostics {
		if expr, ok := node.(hclsyntax.Expression); ok && !found {
			written, _ := lang.LiteralText(expr)
			found = strings.ReplaceAll(written, emptySequence, "") == text
		}
		return nil
	})
	return found
}

// node is the syntax that holds a resource's values.
func (c *Code) node(in *instance) hclsyntax.Node {
	if in.block.table != nil && c.entry(in) != nil {
		return c.entry(in)
	}
	return in.block.Body
}

func (c *Code) source(in *instance) string {
	at := c.node(in).Range()
	return string(at.SliceBytes(c.files[at.Filename]))
}
