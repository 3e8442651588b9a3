package table

import (
	"cmp"
	"maps"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/secret"
)

// label names the new resources of one type.
func (r *reader) label(nodes []*Node, moves map[model.Address]model.Address) {
	taken := map[string]bool{}
	var fresh []*Node
	var wishes []model.Wish
	for _, n := range nodes {
		switch {
		case !n.isNew:
			taken[n.Address.Label()] = true
		case !n.exists():
		case !taken[n.label] && hclsyntax.ValidIdentifier(n.label):
			taken[n.label] = true
			moves[n.Address] = model.Address{Type: n.Address.Type, Name: n.label}
		default:
			fresh = append(fresh, n)
			wishes = append(wishes, n.wish(r.nameTemplate))
		}
	}
	for i, label := range model.Labels(wishes, func(label string) bool { return taken[label] }) {
		moves[fresh[i].Address] = model.Address{Type: fresh[i].Address.Type, Name: label}
	}
}

func (n *Node) wish(template model.NameTemplate) model.Wish {
	parent := cmp.Or(n.Parent, n.Follow("vcn_id"), n.Follow("manage_default_resource_id"))
	fields := model.NameFields{
		Name:   model.Phrase(secret.RedactEach(n.nameParts(parent))...),
		Parent: secret.Redact(parent.Name()),
		Region: n.Region,
		Type:   n.Address.Type,
		Tag:    func(key string) string { return n.tag(key, parent) },
	}
	if template != "" {
		fields.Compartment = secret.Redact(n.compartmentPath())
	}
	wish := model.Wish{Name: template.Expand(fields), Noun: n.noun()}
	for _, context := range []string{parent.Name(), n.Follow("compartment_id").Name(), regionNames[n.Region]} {
		if context != "" {
			wish.Context = append(wish.Context, context)
		}
	}
	return wish
}

// nameParts are what a new resource's label is made from.
func (n *Node) nameParts(parent *Node) []string {
	if vcn := n.Follow("manage_default_resource_id"); vcn.Name() != "" {
		return []string{vcn.Name()}
	}
	if len(n.labelWords) > 0 {
		return n.labelWords
	}
	if name := cmp.Or(n.Name(), n.Text("domain"), n.Text("path")); name != "" {
		return []string{name}
	}
	return []string{parent.Name(), n.noun()}
}

// compartmentPath is that of the compartment which holds a resource or its parent: "Apps::Prod", or "root".
func (n *Node) compartmentPath() string {
	c := &Ctx{Node: n}
	path := c.pathOf(c.Inherited("compartment_id"), current)
	return cmp.Or(strings.Join(path[1:], "::"), path[0])
}

// tag returns the value of a resource's tag. One that cannot be tagged, such as a rule, has its parent's.
func (n *Node) tag(key string, parent *Node) string {
	if parent != nil && n.fieldAt(model.P("freeform_tags")) == nil {
		n = parent
	}
	tags := model.Object{}
	for _, name := range []string{"defined_tags", "freeform_tags"} {
		some, _ := n.Get(name).(model.Object)
		maps.Copy(tags, some)
	}
	return secret.PublicTag(key, tags)
}
