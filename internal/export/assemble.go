package export

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/discover"
	"github.com/tfsync/tfsync/internal/secret"
)

// Known is what a folder holds already. Its zero value is a new folder.
type Known struct {
	// Estate is as last agreed with the cloud, less what is gone, and with the
	// new IDs of what was recreated.
	Estate *model.Estate
	// State returns the attributes at an address, or nil. It supplies the IDs
	// of the resources that were not read again.
	State func(model.Address) model.Object
	// Edited are the variables that the user has given another value. Such a
	// name is never given to anything else.
	Edited map[string]bool
	// Taken reports the labels that a new resource may not have, besides those in Estate.
	Taken func(resourceType, label string) bool
	// NameTemplate is the folder's convention for new labels.
	NameTemplate model.NameTemplate
}

type identity struct{ resourceType, region, id string }

func identityOf(o *catalog.Object) identity { return identity{o.Type.Name, o.Region, o.ID} }

// Assemble names and links what was read, and returns the whole estate as the
// cloud now has it. It also returns each object by its address: the known one, or a
// new label that hclgen has yet to place.
//
// A known resource that was not read again stays as it is, so read again those
// that refer to something gone or recreated.
func Assemble(cat *catalog.Catalog, inv *discover.Inventory, read []*Live, known Known) (*model.Estate, map[model.Address]*Live) {
	lives := make([]*Live, len(read))
	for i, l := range read {
		lives[i] = new(*l)
	}
	before := cmp.Or(known.Estate, &model.Estate{})
	e := &model.Estate{HomeRegion: inv.Tenancy.HomeRegion}
	for _, region := range slices.Concat(before.Regions, inv.Regions, []string{e.HomeRegion}) {
		if !slices.Contains(e.Regions, region) {
			e.Regions = append(e.Regions, region)
		}
	}
	name(inv, lives, known)

	resources := map[model.Address]*model.Resource{}
	for _, r := range before.Resources {
		resources[r.Address] = new(*r)
	}
	for _, l := range lives {
		resources[l.address] = &model.Resource{
			Address: l.address, Region: l.Object.Region, ID: l.Object.ID,
			Config: l.Config, Ignore: l.Ignore, Guards: l.Guards,
		}
	}
	for _, r := range resources {
		e.Resources = append(e.Resources, r)
	}
	e.Sort()

	links := newLinker(inv, e)
	links.index(cat, lives, known.State)
	for _, l := range lives {
		resources[l.address].Config = links.link(l)
	}
	dropMutual(lives, resources, before.ByAddress())
	breakCycles(cat, e, links.unlink)
	declare(inv, e, before.Variables, known.Edited)

	byAddress := make(map[model.Address]*Live, len(read))
	for i, l := range read {
		byAddress[lives[i].address] = l
	}
	return e, byAddress
}

// titles names every OCID that the scan came across.
func titles(inv *discover.Inventory) map[string]string {
	names := map[string]string{}
	maps.Copy(names, inv.DisplayNames)
	for _, o := range inv.Objects {
		names[o.OCID] = o.Name
	}
	for _, o := range inv.Objects {
		for _, id := range o.Exposes {
			// What a VCN or a DRG came with has a telling name of its own.
			if part := inv.ByOCID(id); part == nil || part.Type.Name == "oci_core_boot_volume" {
				names[id] = o.Name
			}
		}
	}
	for id, title := range inv.Titles {
		names[id] = title
	}
	for id, c := range inv.Tenancy.Compartments {
		names[id] = c.Path
	}
	delete(names, "")
	for id, title := range names {
		names[id] = secret.Redact(title)
	}
	return names
}

// dropMutual leaves a peering to one side: the one that had it, else the first.
func dropMutual(lives []*Live, now, before map[model.Address]*model.Resource) {
	for _, l := range lives {
		args, r := l.Object.Type.Mutual, now[l.address]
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
