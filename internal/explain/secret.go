package explain

import (
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// secretName errs on the side of hiding, since foreign code has no catalog.
var secretName = regexp.MustCompile(`(?i)passw|passphrase|pwd|secret|token|credential|private_?key|api_?key|user_?data|cloud_?init|signature|wallet|ipxe`)

// isSecret reports whether the value at a path of a resource must not be printed.
func (a *analysis) isSecret(r *resource, at model.Path) bool {
	block := a.schemaOf(r)
	// Any key of a metadata map can be a token for a boot script.
	if block == nil || secretName.MatchString(at.Pattern()) || strings.Contains(at.Pattern(), "metadata") {
		return true
	}
	if block.Any(at, func(f *schema.Field) bool { return f.Sensitive }) || a.Secret != nil && a.Secret(r.typ, at) {
		return true
	}
	// The two sides of a change number their elements differently.
	anywhere := make(model.Path, len(at))
	for i, step := range at {
		if anywhere[i] = step; textOf(at, i) == "" {
			anywhere[i] = anyStep{}
		}
	}
	if r.change == nil {
		return false
	}
	isTrue := func(leaf any) bool { return leaf == true }
	return holdsAt(r.change.Change.BeforeSensitive, anywhere, isTrue) || holdsAt(r.change.Change.AfterSensitive, anywhere, isTrue)
}

// masked returns a value of a resource with model.Secret for what must not be printed.
func (a *analysis) masked(r *resource, at model.Path, v any) any {
	return model.Map(v, func(inside model.Path, leaf any) any {
		if !model.IsEmpty(leaf) && !isOpaque(leaf) && a.isSecret(r, at.With(inside...)) {
			return model.Secret{}
		}
		return leaf
	})
}

func isMasked(v any) bool {
	return holdsAt(v, nil, func(leaf any) bool { _, ok := leaf.(model.Secret); return ok })
}

// show is a value of a resource, fit to print.
func (a *analysis) show(r *resource, at model.Path, v any) string {
	if v == nil {
		return "unset"
	}
	const limit = 160
	text := []rune(literal(a.masked(r, at, v)))
	if len(text) > limit {
		return string(text[:limit]) + "..."
	}
	return string(text)
}

// secretLines finds the lines of a file that spell out a secret.
func secretLines(file *lang.File) map[int]bool {
	lines := map[int]bool{}
	mark := func(node hclsyntax.Node) {
		_ = hclsyntax.VisitAll(node, func(node hclsyntax.Node) hcl.Diagnostics {
			if text, ok := node.(*hclsyntax.TemplateExpr); ok {
				for line := text.SrcRange.Start.Line; line <= text.SrcRange.End.Line; line++ {
					lines[line] = true
				}
			}
			return nil
		})
	}
	_ = hclsyntax.VisitAll(file.Body, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.Attribute:
			if secretName.MatchString(node.Name) || strings.Contains(node.Name, "metadata") {
				mark(node.Expr)
			}
		case *hclsyntax.ObjectConsExpr:
			for _, item := range node.Items {
				if secretName.MatchString(file.Text(item.KeyExpr.Range())) {
					mark(item.ValueExpr)
				}
			}
		case *hclsyntax.FunctionCallExpr:
			if node.Name == "sensitive" {
				mark(node)
			}
		case *hclsyntax.Block:
			if node.Type == "variable" && (secretName.MatchString(strings.Join(node.Labels, "")) || lang.Constant(node.Body.Attributes["sensitive"]).RawEquals(cty.True)) {
				mark(node.Body)
			}
		}
		return nil
	})
	return lines
}
