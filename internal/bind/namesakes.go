package bind

import (
	"context"
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/catalog"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/state"
)

// Creates reports whether a plan creates any OCI resource.
func Creates(plan *tfjson.Plan) bool { return len(createsIn(plan)) > 0 }

// Namesakes matches what a plan creates to live objects, by address. It binds
// nothing, and needs no state but the plan's. Region is that of the credentials.
func (f *Finder) Namesakes(ctx context.Context, plan *tfjson.Plan, region string) (map[string]Found, error) {
	l := &Locator{catalog: f.Catalog, home: f.Tenancy.HomeRegion, fallback: region, byProvider: map[string]string{}}
	providers := l.providersIn(plan)
	// A targeted plan has no changes for most of what the state holds.
	held, stale := map[Key]*catalog.Object{}, map[string]Want{}
	note := func(address string, values any) (Want, bool) {
		attrs, _ := values.(model.Object)
		addr, err := model.ParseAddress(address)
		if err != nil || attrs == nil || !state.IsOCI(addr) {
			return Want{}, false
		}
		o := l.Object(state.Entry{Address: addr, Provider: providers[blockOf(addr)], Attributes: attrs})
		held[KeyOf(o)] = o
		return Want{Key: address, Object: o, Attributes: attrs}, true
	}
	for _, r := range priorResources(plan) {
		note(r.Address, r.AttributeValues)
	}
	for _, rc := range plan.ResourceDrift {
		if want, ok := note(rc.Address, rc.Change.Before); ok && rc.Change.Actions.Delete() {
			stale[rc.Address] = want
		}
	}
	if err := f.CheckTenancy(slices.Collect(maps.Values(held))); err != nil {
		return nil, err
	}
	var wants []Want
	for _, c := range createsIn(plan) {
		want, ok := stale[c.address.String()]
		if t := l.typeOf(c.address.Type); !ok {
			want = Want{Key: c.address.String(), Object: t.Unlisted(l.regionFor(t, providers[blockOf(c.address)], c.after), ""), Attributes: c.after}
		}
		wants = append(wants, want)
	}
	return f.Match(ctx, wants, func(key Key) bool { return held[key] != nil })
}
