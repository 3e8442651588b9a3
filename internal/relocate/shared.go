package relocate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/project"
)

// This file holds how a copy refers to what it shares with its source, and what it watches.

func isIdentity(resourceType string) bool { return strings.HasPrefix(resourceType, "oci_identity_") }

func isTenancyWideType(t *catalog.Type) bool {
	// Cloud Guard watches all regions from one.
	return isIdentity(t.Name) || t.List != nil && t.Global() || t.Service == "cloudguard"
}

// ocidOf returns the OCID that a resource has in the source, or "".
func (d *Draft) ocidOf(addr model.Address) string {
	entry := d.source.Lock.Entries[addr]
	if entry == nil {
		return ""
	}
	id := cmp.Or(entry.StateID, entry.ID)
	if !isOCID(id) {
		return ""
	}
	return id
}

// replacementFor returns what takes the place of a reference to a shared resource: a
// name as it is, and for anything else a variable.
func (d *Draft) replacementFor(ref model.Ref) any {
	r := d.source.Code.Resource(ref.To)
	switch value := r.Config[ref.Attr].(type) {
	case string, model.Input:
		return value
	case model.Ref:
		if d.shared[value.To] {
			return d.replacementFor(value)
		}
	}
	v := model.Variable{Kind: kindOfType(ref.To.Type), Title: d.titleOf(r)}
	if ref.Attr == "id" {
		v.Value = d.ocidOf(ref.To)
	}
	if v.Value != "" {
		v.Kind = kindOf(v.Value)
	}
	v.Description = fmt.Sprintf("OCID of the %s %q, which this code does not create", v.Kind, v.Title)
	if ref.Attr != "id" && ref.Attr != "ocid" {
		v = model.Variable{
			Kind:        "attribute",
			Description: fmt.Sprintf("The %s of %s in the original", ref.Attr, ref.To),
		}
	}
	key := cmp.Or(v.Value, ref.To.String()+"."+ref.Attr)
	if ref.Attr == "id" {
		return d.input(key, model.IDWish(ref.To.Label(), kindOfType(ref.To.Type)).Name, v)
	}
	return d.input(key, model.Phrase(ref.To.Label(), model.NounOf(ref.To.Type), ref.Attr), v)
}

// kindOfType guesses the type part of a resource's OCID.
func kindOfType(resourceType string) string {
	return strings.ReplaceAll(model.NounOf(resourceType), "_", "")
}

// input returns the variable for one of the source's values, which it adds if there is none.
func (d *Draft) input(key, wish string, v model.Variable) model.Input {
	if d.byValue[key] == "" {
		name := d.freeName(wish)
		d.byValue[key] = name
		d.variables[name] = v
	}
	name := d.byValue[key]
	return model.Input{Name: name, Value: d.variables[name].Value}
}

func (d *Draft) freeName(wish string) string {
	return model.Labels([]model.Wish{{Name: wish, Noun: "input"}}, func(name string) bool {
		_, taken := d.variables[name]
		return taken || d.declared[name]
	})[0]
}

// titleOf is a resource's name, and a compartment's whole path.
func (d *Draft) titleOf(r *model.Resource) string {
	name := cmp.Or(model.Text(r.Config, "display_name"), model.Text(r.Config, "name"))
	if r.Address.Type != catalog.CompartmentType {
		return name
	}
	switch parent := r.Config["compartment_id"].(type) {
	case model.Ref:
		if above := d.source.Code.Resource(parent.To); above != nil {
			return d.titleOf(above) + "::" + name
		}
	case model.Input:
		if title := d.variables[parent.Name].Title; parent.Name != model.TenancyInput && title != "" {
			return title + "::" + name
		}
	}
	return name
}

// scope returns the filters under which status and sync see what the copy creates, and no more.
func (d *Draft) scope(regions []string) project.Scope {
	old := d.source.Lock.Settings.Scope
	scope := old
	scope.Regions = regions
	scope.Compartments = d.filters(old.Compartments)
	scope.Excludes = d.filters(old.Excludes)
	scope.Resources = d.choices(old.Resources)
	if !d.sameTenancy {
		return scope
	}
	excluded := map[string]bool{"identity": true, "cloudguard": true}
	for _, t := range d.source.Catalog.Types {
		if isTenancyWideType(t) && !excluded[t.Service] {
			excluded[t.Name] = true
		}
	}
	for addr := range d.shared {
		// Private zones are of the same type, and they are copied. A zone's OCID may name the old region.
		if name := d.titleOf(d.source.Code.Resource(addr)); addr.Type == "oci_dns_zone" && name != "" {
			excluded[name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(excluded)) {
		if !slices.Contains(scope.Excludes, name) {
			scope.Excludes = append(scope.Excludes, name)
		}
	}
	return scope
}

// choices leaves the chosen resources to be recognised by their names, once the copy has made them.
func (d *Draft) choices(old []model.Choice) (choices []model.Choice) {
	for _, c := range old {
		if _, copied := d.copied[c.ID]; copied {
			c.ID = ""
			c.Region = cmp.Or(d.regions[c.Region], c.Region)
			c.Compartment = strings.Join(d.filters([]string{c.Compartment}), "")
		}
		choices = append(choices, c)
	}
	return choices
}

// filters names by its path each compartment whose OCID means nothing in the target.
func (d *Draft) filters(old []string) (filters []string) {
	for _, filter := range old {
		path := d.variables[d.byValue[filter]].Title
		if addr, copied := d.copied[filter]; copied {
			path = d.titleOf(d.source.Code.Resource(addr))
		}
		switch {
		case !isOCID(filter) || !d.isSourceOnly(filter):
			filters = append(filters, filter)
		case kindOf(filter) == "tenancy":
			filters = append(filters, "root")
		case kindOf(filter) == "compartment" && path != "":
			filters = append(filters, "root::"+path)
		}
	}
	return filters
}
