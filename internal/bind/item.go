package bind

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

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

// describe makes the item by which the matcher knows an object, from plain
// attributes: those in state, or planned ones. An attribute that refers to
// another wanted resource may hold that one's key in place of its ID.
func describe(o *catalog.Object, block *schema.Block, key string, attrs model.Object) item {
	t := o.Type
	i := item{Key: key, Type: t.Name, Region: o.Region, Aliases: []string{o.ID, o.OCID}, Ranges: rangesIn(attrs)}
	i.Aliases = slices.AppendSeq(i.Aliases, maps.Values(o.Exposes))
	i.TakesOver = t.TakesOver
	// A child's ID is unique only under its parent.
	if id := model.Text(attrs, "id"); strings.HasPrefix(id, "ocid1.") {
		i.Aliases = append(i.Aliases, id)
	}
	for _, attr := range t.Exposes {
		if id := model.Text(attrs, attr); id != "" {
			i.Aliases = append(i.Aliases, id, holderOfAlias+id)
		}
	}
	if block.Fields[defaultOf] != nil {
		id := model.Text(attrs, defaultOf)
		if strings.HasPrefix(id, "ocid1.") {
			id = holderOfAlias + id
		}
		i.Place = links{Values: []string{id}, Basis: []string{"parent"}}
		return i
	}

	by := t.KnownBy
	if by == nil {
		i.Name, by = usualIdentity(block, attrs)
	}
	i.Place = linksOf(block, attrs, by)
	for _, attributes := range t.Unique {
		if unique := linksOf(block, attrs, attributes); !slices.Contains(unique.Values, "") {
			i.Unique = append(i.Unique, unique)
		}
	}
	i.Marks = t.Marks(attrs)
	if t.OCIDIn != "" {
		// Its ID is made of its name, which is also how its children refer to it.
		i.Aliases = append(i.Aliases, i.Name)
	}
	return i
}

// linksOf takes the values at dotted paths, in which "a|b" is the first of the two that is set.
func linksOf(block *schema.Block, attrs model.Object, paths []string) (found links) {
	for _, choices := range paths {
		value := ""
		for dotted := range strings.SplitSeq(choices, "|") {
			value = cmp.Or(value, identifying(block.At(model.P(dotted)), model.Get(attrs, dotted)))
		}
		found.Values = append(found.Values, value)
		if value != "" {
			name, _, _ := strings.Cut(choices, "|")
			found.Basis = append(found.Basis, model.P(name).Pattern())
		}
	}
	return found
}

func rangesIn(attrs model.Object) (ranges []string) {
	var values []any
	for _, argument := range catalog.CIDRArguments() {
		values = append(values, attrs[argument])
	}
	model.Walk(values, func(_ model.Path, leaf any) {
		if cidr, _ := leaf.(string); cidr != "" {
			ranges = append(ranges, cidr)
		}
	})
	slices.Sort(ranges)
	return slices.Compact(ranges)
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
		isFixedParent := fixed && catalog.MayNameParent(attr)
		isNetwork := f.Settable() && catalog.NamesNetwork(attr) && model.Text(attrs, attr) != ""
		if isFixedParent || isNetwork || fixed && attr != "name" && (name == "" || !placed) {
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
