package export

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/schema"
)

// A VCN's default route table is known by its VCN, which it names only by its
// own ID. The prefix keeps that use of the ID apart from the table itself.
const (
	defaultOf     = "manage_default_resource_id"
	holderOfAlias = "holder of "
)

// Item describes a live object for merge.Match. The block is the embedded one.
func (l *Live) Item(block *schema.Block) merge.Item {
	item := Describe(l.Object.Type, block, l.Object.ID, l.Object.Region, l.State)
	item.Aliases = slices.AppendSeq(append(item.Aliases, l.Object.OCID), maps.Values(l.Object.Exposes))
	return item
}

// Describe makes the item by which merge.Match knows a resource, from plain
// attributes: those in state, or planned ones. An attribute that refers to
// another wanted resource may hold that one's key in place of its ID. The block
// is the embedded one.
func Describe(t *catalog.Type, block *schema.Block, key, region string, attrs model.Object) merge.Item {
	item := merge.Item{Key: key, Type: t.Name, Region: region}
	// A child's ID is unique only under its parent.
	if id := model.Text(attrs, "id"); strings.HasPrefix(id, "ocid1.") {
		item.Aliases = []string{id}
	}
	for _, attr := range t.Exposes {
		if id := model.Text(attrs, attr); id != "" {
			item.Aliases = append(item.Aliases, id, holderOfAlias+id)
		}
	}
	if t.Name == "oci_core_instance" {
		item.Marks = map[string]string{"boot volume": model.Text(attrs, "boot_volume_id")}
		if model.Text(attrs, "source_details.0.source_type") == "bootVolume" {
			item.Marks["boot volume"] = cmp.Or(item.Marks["boot volume"], model.Text(attrs, "source_details.0.source_id"))
		}
	}
	by := t.KnownBy
	if block.Fields[defaultOf] != nil {
		item.Parent = model.Text(attrs, defaultOf)
		if strings.HasPrefix(item.Parent, "ocid1.") {
			item.Parent = holderOfAlias + item.Parent
		}
		return item
	} else if by == nil {
		item.Name, by = usualIdentity(block, attrs)
	}
	for _, choices := range by {
		value := ""
		for dotted := range strings.SplitSeq(choices, "|") {
			value = cmp.Or(value, identifying(block.At(model.P(dotted)), model.Get(attrs, dotted)))
		}
		if item.Links = append(item.Links, value); value != "" {
			name, _, _ := strings.Cut(choices, "|")
			item.Basis = append(item.Basis, model.P(name).Pattern())
		}
	}
	return item
}

// usualIdentity returns an object's name, and the attributes that say where it
// is: its VCN or the parents that it cannot leave, else its compartment. A child
// or nameless object is also known by all else that cannot change.
func usualIdentity(block *schema.Block, attrs model.Object) (name string, by []string) {
	for _, attr := range []string{"display_name", "name"} {
		if f := block.Fields[attr]; f != nil && f.Settable() {
			name = cmp.Or(name, model.Text(attrs, attr))
		}
	}
	placed := block.Fields["compartment_id"] != nil && block.Fields["compartment_id"].Settable()
	for _, attr := range slices.Sorted(maps.Keys(block.Fields)) {
		f := block.Fields[attr]
		fixed := f.Required && f.ForceNew && !f.Sensitive && f.Elem == nil && attr != "compartment_id"
		parent := fixed && strings.HasSuffix(attr, "_id") && !strings.Contains(attr, "subnet") ||
			f.Settable() && (attr == "vcn_id" || attr == "view_id") && model.Text(attrs, attr) != ""
		if parent || fixed && attr != "name" && (name == "" || !placed) {
			by = append(by, attr)
		}
	}
	if placed && (len(by) == 0 || name == "") {
		by = append(by, "compartment_id")
	}
	return name, by
}

// identifying is a value as text, less the defaults that state has and code may omit.
func identifying(f *schema.Field, v any) string {
	v = model.Map(v, func(at model.Path, leaf any) any {
		field := f
		for _, step := range at {
			field = field.Step(step)
		}
		if field.IsDefault(leaf) {
			return nil
		}
		return leaf
	})
	switch v.(type) {
	case nil, model.Object, []any:
		return f.Key(v)
	}
	return fmt.Sprint(v)
}
