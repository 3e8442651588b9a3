package bind

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/live"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/client"
	"github.com/tfsync/tfsync/internal/oci/discover"
)

// use is a place where a variable is used.
type use struct {
	resource *model.Resource
	at       model.Path
}

// Answer finds values for the variables that have none, as in a workbook or a copy. It
// gives a value only where the tenancy has exactly one thing that fits.
func Answer(ctx context.Context, observer *live.Observer, e *model.Estate) (map[string]string, error) {
	uses := map[string][]use{}
	for name, v := range e.Variables {
		// Terraform asks for a variable that nothing uses, too.
		if v.Value == "" {
			uses[name] = nil
		}
	}
	for _, r := range e.Resources {
		model.Walk(r.Config, func(at model.Path, leaf any) {
			if in, ok := leaf.(model.Input); ok && e.Variables[in.Name].Value == "" {
				uses[in.Name] = append(uses[in.Name], use{r, at})
			}
		})
	}
	values := map[string]string{model.TenancyInput: observer.Tenancy.ID}
	delete(uses, model.TenancyInput)
	if len(uses) == 0 {
		return values, nil
	}
	regions, err := observer.Tenancy.Regions(e.Regions)
	if err != nil {
		return nil, err
	}
	inv, err := observer.Scan(ctx, discover.Scope{Regions: regions, Types: typesFor(observer.Catalog, e, uses)}, nil)
	if err != nil {
		return nil, err
	}
	a := newAnswers(inv)
	for _, name := range slices.Sorted(maps.Keys(uses)) {
		v := e.Variables[name]
		if err := a.addOffered(ctx, v); err != nil {
			return nil, err
		}
		// What a live namesake has comes first: any other value would change it.
		for _, found := range [][]string{a.fromNamesakes(uses[name]), a.byTitle(v)} {
			slices.Sort(found)
			if len(slices.Compact(found)) == 1 && values[name] == "" {
				values[name] = found[0]
			}
		}
	}
	return values, nil
}

// typesFor lists the types that use the variables, and those that the variables may name.
func typesFor(cat *catalog.Catalog, e *model.Estate, uses map[string][]use) []string {
	var types []string
	for name, places := range uses {
		for _, u := range places {
			types = append(types, u.resource.Address.Type)
		}
		kind := e.Variables[name].Kind
		types = append(types, cat.TypesNaming(kind)...)
	}
	slices.Sort(types)
	return slices.DeleteFunc(slices.Compact(types), func(name string) bool {
		t := cat.Type(name)
		return t == nil || t.List == nil
	})
}

// answers is an inventory, indexed by what a variable says of its value.
type answers struct {
	inv    *discover.Inventory
	titled map[kindAndTitle][]titled
	named  map[typeAndName][]*catalog.Object
	// stocked has what OCI itself offers, such as images, once that has been listed.
	stocked map[kindAndRegion]bool
}

type (
	// kindAndTitle has the kind of an OCID, and the slug of a title.
	kindAndTitle  struct{ kind, slug string }
	typeAndName   struct{ resourceType, name string }
	kindAndRegion struct{ kind, region string }
	titled        struct{ id, region string }
)

func newAnswers(inv *discover.Inventory) *answers {
	a := &answers{
		inv:     inv,
		titled:  map[kindAndTitle][]titled{},
		named:   map[typeAndName][]*catalog.Object{},
		stocked: map[kindAndRegion]bool{},
	}
	names := map[string]string{}
	for _, o := range inv.Objects {
		names[o.OCID] = o.Name
	}
	for _, o := range inv.Objects {
		if o.Fate == catalog.Terminated {
			continue
		}
		key := typeAndName{o.Type.Name, o.Name}
		a.named[key] = append(a.named[key], o)
		a.add(o.OCID, o.Name, o.Region)
		if o.Within != "" {
			a.add(o.OCID, names[o.Within]+"::"+o.Name, o.Region)
		}
		if namesake := o.NamedAfter(); namesake != "" {
			a.add(o.OCID, names[namesake], o.Region)
		}
	}
	for id, title := range inv.Titles {
		a.add(id, title, "")
	}
	return a
}

func (a *answers) add(id, title, region string) {
	if parts := strings.Split(id, "."); len(parts) > 1 {
		key := kindAndTitle{parts[1], model.Slug(title)}
		a.titled[key] = append(a.titled[key], titled{id, region})
	}
}

func (a *answers) addOffered(ctx context.Context, v model.Variable) error {
	if a.stocked[kindAndRegion{v.Kind, v.Region}] {
		return nil
	}
	a.stocked[kindAndRegion{v.Kind, v.Region}] = true
	titles, err := a.inv.Tenancy.Stock(ctx, cmp.Or(v.Region, a.inv.Regions[0]), v.Kind)
	for value, title := range titles {
		key := kindAndTitle{v.Kind, model.Slug(title)}
		a.titled[key] = append(a.titled[key], titled{value, v.Region})
	}
	if client.Denied(err) {
		return nil
	}
	return err
}

func (a *answers) byTitle(v model.Variable) (found []string) {
	switch v.Kind {
	case model.KindNamespace:
		for _, t := range a.titled[kindAndTitle{kind: v.Kind}] {
			found = append(found, t.id)
		}
	case model.KindAD:
		found = slices.DeleteFunc(slices.Clone(a.inv.Domains[v.Region]), func(domain string) bool {
			return !strings.HasSuffix(domain, "-AD-"+strings.TrimPrefix(v.Title, "AD"))
		})
	case model.KindDomainURL, model.KindDomainObject:
		for value, title := range a.inv.Titles {
			if title == v.Title && (strings.HasPrefix(value, "https://") || catalog.IsDomainID(value)) {
				found = append(found, value)
			}
		}
	case "compartment":
		id, _ := a.inv.Tenancy.Find(v.Title)
		found = []string{id}
	default:
		for _, t := range a.titled[kindAndTitle{v.Kind, model.Slug(v.Title)}] {
			if v.Region == "" || t.region == v.Region || t.region == "" && len(a.inv.Regions) == 1 {
				found = append(found, t.id)
			}
		}
	}
	return slices.DeleteFunc(found, func(value string) bool { return value == "" })
}

// fromNamesakes returns what the live namesakes of a variable's users have in
// its place. That is how an image or SSH key is found, which a workbook calls
// by a name of its own.
func (a *answers) fromNamesakes(uses []use) (found []string) {
	for _, u := range uses {
		field := catalog.ReplyFieldOf(u.at.Pattern())
		if field == "" {
			continue
		}
		name := model.Text(u.resource.Config, "display_name") + model.Text(u.resource.Config, "name")
		for _, o := range a.named[typeAndName{u.resource.Address.Type, name}] {
			if value := o.Text(field); value != "" && o.Region == u.resource.Region {
				found = append(found, value)
			}
		}
	}
	return found
}
