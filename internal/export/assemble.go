package export

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/catalog"
	"github.com/tfsync/tfsync/internal/discover"
	"github.com/tfsync/tfsync/internal/model"
)

// Known is what a folder holds already. Its zero value is a new folder.
type Known struct {
	// Estate is as last agreed with the cloud, less what is gone, and with the
	// new IDs of what was recreated.
	Estate *model.Estate
	// State returns the attributes at an address, or nil. It supplies the IDs
	// of the resources that were not read again.
	State func(model.Address) model.Object
	// Taken reports the labels that a new resource may not have, besides those in Estate.
	Taken func(resourceType, label string) bool
}

type identity struct{ resourceType, region, id string }

func identityOf(o *catalog.Object) identity { return identity{o.Type.Name, o.Region, o.ID} }

// Assemble names and links what was read, and returns the whole estate as the
// cloud now has it. It sets each Live's Address: the known one, or a new label
// that hclgen has yet to place.
//
// A known resource that was not read again stays as it is, so read again those
// that refer to something gone or recreated.
func Assemble(cat *catalog.Catalog, inv *discover.Inventory, lives []*Live, known Known) *model.Estate {
	before := cmp.Or(known.Estate, &model.Estate{})
	e := &model.Estate{HomeRegion: inv.Tenancy.HomeRegion}
	for _, region := range slices.Concat(before.Regions, inv.Regions, []string{e.HomeRegion}) {
		if !slices.Contains(e.Regions, region) {
			e.Regions = append(e.Regions, region)
		}
	}
	name(inv, lives, before, known.Taken)

	resources := map[model.Address]*model.Resource{}
	for _, r := range before.Resources {
		resources[r.Address] = new(*r)
	}
	for _, l := range lives {
		resources[l.Address] = &model.Resource{Address: l.Address, Region: l.Object.Region, ID: l.Object.ID, Config: l.Config, Ignore: l.Ignore}
	}
	for _, r := range resources {
		e.Resources = append(e.Resources, r)
	}
	e.Sort()

	links := newLinker(inv, e)
	links.index(cat, lives, known.State)
	for _, l := range lives {
		resources[l.Address].Config = links.link(l)
	}
	dropMutual(lives, resources, before.ByAddress())
	breakCycles(cat, e, links.unlink)
	declare(inv, e, before.Variables)
	return e
}

// name gives each object its known address, or a label from its name.
func name(inv *discover.Inventory, lives []*Live, before *model.Estate, taken func(resourceType, label string) bool) {
	bound, used := map[identity]model.Address{}, map[[2]string]bool{}
	for _, r := range before.Resources {
		bound[identity{r.Address.Type, r.Region, r.ID}] = r.Address
		used[[2]string{r.Address.Type, r.Address.Label()}] = true
	}
	fresh := map[*catalog.Type][]*Live{}
	for _, l := range lives {
		var ok bool
		if l.Address, ok = bound[identityOf(l.Object)]; !ok {
			fresh[l.Object.Type] = append(fresh[l.Object.Type], l)
		}
	}
	names := titles(inv)
	for t, group := range fresh {
		// Where nothing else tells namesakes apart, the oldest keeps the bare name.
		slices.SortFunc(group, func(a, b *Live) int {
			return cmp.Or(cmp.Compare(a.Object.Text("timeCreated"), b.Object.Text("timeCreated")), cmp.Compare(a.Object.ID, b.Object.ID))
		})
		wishes := make([]model.Wish, len(group))
		for i, l := range group {
			o := l.Object
			_, city, _ := strings.Cut(strings.TrimSuffix(o.Region, "-1"), "-")
			wishes[i] = model.Wish{
				Name: cmp.Or(o.Name, model.Text(l.State, "display_name"), model.Text(l.State, "name")), Noun: t.Noun(),
				Context: []string{names[o.Within], inv.Tenancy.Path(o.Compartment), city},
			}
		}
		labels := model.Labels(wishes, func(label string) bool {
			return used[[2]string{t.Name, label}] || taken != nil && taken(t.Name, label)
		})
		for i, l := range group {
			l.Address = model.Address{Type: t.Name, Name: labels[i]}
		}
	}
}

// titles names every OCID that the scan came across.
func titles(inv *discover.Inventory) map[string]string {
	names := map[string]string{}
	for _, o := range inv.Objects {
		names[o.OCID] = o.Name
	}
	for _, o := range inv.Objects {
		for _, id := range o.Exposes {
			names[id] = o.Name
		}
	}
	for id, title := range inv.Titles {
		names[id] = title
	}
	for id, c := range inv.Tenancy.Compartments {
		names[id] = c.Path
	}
	delete(names, "")
	return names
}

// dropMutual leaves a peering to one side: the one that had it, else the first.
func dropMutual(lives []*Live, now, before map[model.Address]*model.Resource) {
	for _, l := range lives {
		args, r := l.Object.Type.Mutual, now[l.Address]
		if len(args) == 0 {
			continue
		}
		ref, linked := r.Config[args[0]].(model.Ref)
		if !linked || now[ref.To].Config[args[0]] != (model.Ref{To: r.Address, Attr: ref.Attr}) {
			continue
		}
		had := func(r *model.Resource) bool {
			return before[r.Address] != nil && before[r.Address].Config[args[0]] != nil
		}
		loser := now[ref.To]
		if had(loser) && !had(r) || had(loser) == had(r) && loser.Address.Compare(r.Address) < 0 {
			loser = r
		}
		for _, arg := range args {
			loser.Config = model.P(arg).Set(loser.Config, nil)
		}
	}
}
