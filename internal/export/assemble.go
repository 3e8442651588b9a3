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
func Assemble(
	cat *catalog.Catalog, inv *discover.Inventory, read []*Live, known Known,
) (*model.Estate, map[model.Address]*Live) {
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
	assignAddresses(inv, lives, known)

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
	keepOneSideOfPeerings(lives, resources, before.ByAddress())
	breakCycles(cat, e, links.unlink)
	declareVariables(inv, e, before.Variables, known.Edited)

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
			// A part that was listed, such as a VCN's default route table, mostly has a better name of its own.
			if part := inv.ByOCID(id); part == nil || part.Type.IsNamedAfterItsServer() {
				names[id] = o.Name
			}
		}
	}
	maps.Copy(names, inv.Titles)
	for id, c := range inv.Tenancy.Compartments {
		names[id] = c.Path
	}
	delete(names, "")
	for id, title := range names {
		names[id] = secret.Redact(title)
	}
	return names
}

// keepOneSideOfPeerings removes the link from one of two resources that refer to each other, which Terraform
// would refuse as a cycle.
func keepOneSideOfPeerings(lives []*Live, now, before map[model.Address]*model.Resource) {
	for _, l := range lives {
		arguments := l.Object.Type.Mutual
		if len(arguments) == 0 {
			continue
		}
		link := arguments[0]
		r := now[l.address]
		ref, linked := r.Config[link].(model.Ref)
		if !linked || now[ref.To].Config[link] != (model.Ref{To: r.Address, Attr: ref.Attr}) {
			continue
		}
		side := sideToUnlink(r, now[ref.To], link, before)
		for _, argument := range arguments {
			side.Config = model.P(argument).Set(side.Config, nil)
		}
	}
}

// sideToUnlink spares the resource that had the link, so that the code does not change. In a tie it spares the
// first by address.
func sideToUnlink(a, b *model.Resource, link string, before map[model.Address]*model.Resource) *model.Resource {
	hadLink := func(r *model.Resource) bool {
		return before[r.Address] != nil && before[r.Address].Config[link] != nil
	}
	switch {
	case hadLink(a) && !hadLink(b):
		return b
	case hadLink(b) && !hadLink(a):
		return a
	case a.Address.Compare(b.Address) > 0:
		return a
	}
	return b
}
