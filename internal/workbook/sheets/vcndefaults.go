package sheets

import (
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/workbook/cell"
	t "github.com/tfsync/tfsync/internal/workbook/table"
)

// vcnDefaultKind is one of the three kinds of resource of which each VCN has a default.
type vcnDefaultKind struct {
	noun, kind string
	// suffix is the type without "oci_core_".
	suffix string
	// prefix starts the default one's name.
	prefix string
}

func routeTables() vcnDefaultKind {
	return vcnDefaultKind{"route table", "routetable", "route_table", "Default Route Table for"}
}

func securityLists() vcnDefaultKind {
	return vcnDefaultKind{"security list", "securitylist", "security_list", "Default Security List for"}
}

func dhcpOptions() vcnDefaultKind {
	return vcnDefaultKind{"DHCP options", "dhcpoptions", "dhcp_options", "Default DHCP Options for"}
}

func (k vcnDefaultKind) customType() string  { return "oci_core_" + k.suffix }
func (k vcnDefaultKind) defaultType() string { return "oci_core_default_" + k.suffix }
func (k vcnDefaultKind) defaultAttr() string { return "default_" + k.suffix + "_id" }

func (k vcnDefaultKind) target() t.Target {
	return inVCN(k.noun, k.kind, ownVCN, k.customType(), k.defaultType())
}

func (k vcnDefaultKind) namesDefault(text string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(strings.TrimSuffix(k.prefix, " for")))
}

// isDefault reports whether a value is a VCN's default, by either of its references.
func (k vcnDefaultKind) isDefault(v any) bool {
	ref, ok := v.(model.Ref)
	return ok && (ref.Attr == k.defaultAttr() || ref.To.Type == k.defaultType())
}

// resource returns what a value stands for, which for a VCN's attribute is its default resource.
func (k vcnDefaultKind) resource(c *t.Ctx, v any) *t.Node {
	n := c.Resolve(v)
	if n == nil || n.Address.Type != vcnType {
		return n
	}
	if defaults := n.Linked(k.defaultType(), defaultLink); len(defaults) > 0 {
		return defaults[0]
	}
	return nil
}

// defaultOf returns the value that stands for the default in the row's VCN, or nil.
func (k vcnDefaultKind) defaultOf(c *t.Ctx) any {
	if vcn := c.Resolve(vcnOf(c.Node)); vcn != nil {
		return vcn.Ref(k.defaultAttr())
	}
	return nil
}

// ref names one in the row's VCN, with "n" for the default.
func (k vcnDefaultKind) ref() t.Codec {
	codec := t.Ref(k.target())
	codec.List = k.list()
	codec.Syntax = "name of the " + k.noun + ", `n` for the VCN's default, or an OCID"
	codec.Show = func(c *t.Ctx, v any) string {
		if k.isDefault(v) {
			return "n"
		}
		return escapeYesNo(k.target().Show(c, v))
	}
	codec.Parse = func(c *t.Ctx, text string, _ any) (any, error) {
		if isNo(text) || k.namesDefault(text) && len(k.target().Candidates(c, cell.Unescape(text))) == 0 {
			return k.defaultOf(c), nil
		}
		return k.target().Find(c, text)
	}
	return codec
}

func isNo(text string) bool { return strings.EqualFold(text, "n") }

// escapeYesNo keeps a name from reading as one of the words y and n.
func escapeYesNo(text string) string {
	if isNo(text) || strings.EqualFold(text, "y") {
		return text + cell.Empty
	}
	return text
}

// ensure creates the one that a new row names, as CD3 does, unless it exists.
func (k vcnDefaultKind) ensure(c *t.Ctx, text string) {
	_, direct, _ := c.Direct(text)
	if direct || text == "" || isNo(text) || k.namesDefault(text) || vcnOf(c.Node) == nil {
		return
	}
	if n, err := k.target().Lookup(c, text); n != nil || err != nil {
		return
	}
	if c.HasInput(k.kind, cell.Unescape(text)) {
		return
	}
	c.AddNamed(k.customType(), model.Object{
		"display_name":   cell.Unescape(text),
		"vcn_id":         vcnOf(c.Node),
		"compartment_id": c.Inherited("compartment_id"),
	})
}

// part declares the rows of the kind's sheet, under the header that names one.
func (k vcnDefaultKind) part(header string, columns []t.Column, children ...*t.Part) *t.Part {
	vcn := vcnName()
	vcn.Get = func(c *t.Ctx) string { return vcnRef().Text(c, vcnOf(c.Node)) }
	vcn.Set = func(c *t.Ctx, text string) error {
		if c.Address.Type == k.customType() {
			return c.Read("vcn_id", vcnRef(), text)
		}
		v, err := vcnRef().Value(c, text, nil)
		if n := c.Resolve(v); n != nil {
			c.Set(defaultLink, n.Ref(k.defaultAttr()))
		} else if err == nil {
			c.Set(defaultLink, c.Undefined(k.kind, c.Name(), k.noun))
		}
		return err
	}
	first := []t.Column{
		t.CompartmentName(),
		vcn,
		displayName(header).From(k.list()).
			Note("In a new row, a name with `" + k.prefix + "` in it is the VCN's default."),
	}
	return &t.Part{
		Noun:  k.noun,
		Type:  k.customType(),
		Also:  []string{k.defaultType()},
		Key:   []string{"VCN Name", header},
		Parts: children,
		TypeOf: func(row t.Cells) string {
			if k.namesDefault(row.Cell(header)) {
				return k.defaultType()
			}
			return k.customType()
		},
		Columns: t.Tagged("", append(first, columns...)...),
	}
}
