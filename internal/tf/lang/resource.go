package lang

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
)

// IsMeta reports whether an argument or block of a resource is a meta-argument, and so no setting of the object.
func IsMeta(name string) bool {
	switch name {
	case "connection", "count", "depends_on", "for_each", "lifecycle", "provider", "provisioner", "timeouts":
		return true
	}
	return false
}

// Lifecycle returns an argument of a resource's lifecycle block, or nil.
func Lifecycle(block *hclsyntax.Block, name string) *hclsyntax.Attribute {
	if lifecycle := FirstBlock(block.Body, "lifecycle"); lifecycle != nil {
		return lifecycle.Body.Attributes[name]
	}
	return nil
}

// Ignored lists a resource's ignore_changes. The empty path is "all".
func Ignored(block *hclsyntax.Block) (ignores []model.Ignore) {
	attr := Lifecycle(block, "ignore_changes")
	if attr == nil {
		return nil
	}
	entries, diags := hcl.ExprList(attr.Expr)
	if diags.HasErrors() {
		return []model.Ignore{{Path: model.Path{}}}
	}
	for _, entry := range entries {
		if path := IgnoredPath(entry); path != nil {
			ignores = append(ignores, model.Ignore{Path: path})
		}
	}
	return ignores
}

// IgnoredPath reads one entry of ignore_changes, or returns nil.
func IgnoredPath(entry hcl.Expression) model.Path {
	// Terraform still takes the quoted form of its early versions.
	if text := constant(entry); text != "" {
		return ParsePath(text)
	}
	if steps, diags := hcl.AbsTraversalForExpr(entry); !diags.HasErrors() {
		return model.PathOf(steps)
	}
	return nil
}

// ParsePath reads a path that is written in HCL, or returns nil.
func ParsePath(text string) model.Path {
	steps, diags := hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
	if diags.HasErrors() {
		return nil
	}
	return model.PathOf(steps)
}

// AddressIn reads an argument, which may be nil, that is the address of a resource.
func AddressIn(attr *hclsyntax.Attribute) (model.Address, bool) {
	if attr == nil {
		return model.Address{}, false
	}
	steps, diags := hcl.AbsTraversalForExpr(attr.Expr)
	addr, rest, ok := model.AddressOf(steps)
	return addr, ok && len(rest) == 0 && !diags.HasErrors()
}
