package inputs

import (
	"cmp"
	"strings"

	"github.com/tfsync/tfsync/internal/choose"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
)

// addressOf returns the resource that has an OCID, or had it.
func (d *decider) addressOf(leaf any) (model.Address, bool) {
	if d.byID == nil {
		d.byID = map[string]model.Address{}
		for _, addr := range model.SortedAddresses(d.stored) {
			d.noteID(addr, d.stored[addr].Attributes)
		}
		for _, r := range d.resources {
			d.noteID(r.addr, r.cloud)
		}
		for _, n := range d.newObjects {
			d.noteID(n.offered, n.State)
		}
	}
	id, _ := leaf.(string)
	addr, known := d.byID[id]
	return addr, known
}

// noteID keeps the first: an attachment of a route table shares its ID with another resource.
func (d *decider) noteID(addr model.Address, attributes model.Object) {
	id := model.Text(attributes, "id")
	if _, known := d.byID[id]; !known && strings.HasPrefix(id, "ocid1.") {
		d.byID[id] = addr
	}
}

// linked is a resource for reports: without its secrets, and with references for IDs.
func (d *decider) linked(addr model.Address, values model.Object) *model.Resource {
	config, _ := model.Map(values, func(at model.Path, leaf any) any {
		if to, known := d.addressOf(leaf); known && to != addr {
			return model.Ref{To: to, Attr: "id"}
		}
		return leaf
	}).(model.Object)
	return &model.Resource{Address: addr, Config: config}
}

// describe works out the estate, each finding's compartment, and which findings need which.
func (d *decider) describe(findings []merge.Change) {
	before := &model.Estate{}
	d.Estate = &model.Estate{}
	for _, r := range d.resources {
		now := r.after
		if now == nil {
			now = r.before
		}
		if r.block != nil && len(r.sensitivePaths()) > 0 {
			now = withSecretsMasked(r.block, now, r.sensitivePaths())
		}
		resource := d.linked(r.addr, now)
		resource.ID = model.Text(r.cloud, "id")
		if r.stateResource != nil {
			resource.Region = r.object.Region
		}
		d.Estate.Resources = append(d.Estate.Resources, resource)
		before.Resources = append(before.Resources, d.linked(r.addr, r.before))
	}
	for _, n := range d.newObjects {
		resource := d.linked(n.offered, n.Config)
		resource.ID = n.Object.ID
		resource.Region = n.Object.Region
		d.Estate.Resources = append(d.Estate.Resources, resource)
	}
	d.Estate.Sort()
	d.Needs = choose.NeedsOf(findings, before, d.Estate, catalog.IsLink)

	resources := d.Estate.ByAddress()
	for _, change := range d.Set.Changes {
		for i := range change.Findings {
			finding := &change.Findings[i]
			if id := d.compartmentOf(*finding); id != "" {
				finding.Compartment = d.seen.Inventory.Tenancy.Path(id)
			}
			if r := resources[finding.Address]; r != nil && finding.Kind == merge.New {
				finding.After = r.Config
			}
		}
	}
}

// compartmentOf gives a rule, or another link, that of what it lies in.
func (d *decider) compartmentOf(finding merge.Change) (id string) {
	id = cmp.Or(model.Text(finding.After, "compartment_id"), model.Text(finding.Before, "compartment_id"))
	if listed := d.listed(finding); id == "" && listed != nil {
		id = listed.Compartment
	}
	model.Walk(finding.Before, func(_ model.Path, leaf any) {
		if other, known := d.addressOf(leaf); known && id == "" {
			id = model.Text(d.stored[other].Attributes, "compartment_id")
		}
	})
	return id
}

func (d *decider) listed(finding merge.Change) *catalog.Object {
	for _, region := range d.seen.Inventory.Regions {
		if o := d.seen.Inventory.Find(finding.Type, region, finding.ID); o != nil {
			return o
		}
	}
	return nil
}
