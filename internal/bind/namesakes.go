package bind

import (
	"context"
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// Creates reports whether a plan creates any OCI resource.
func Creates(plan *tfjson.Plan) bool { return len(createsIn(plan)) > 0 }

// Namesakes matches what a plan creates to live objects, by address. It binds
// nothing, and needs no state but the plan's. Region is that of the credentials.
func (f *Finder) Namesakes(ctx context.Context, plan *tfjson.Plan, region string) (map[string]Found, error) {
	l := NewLocator(f.Catalog, &state.State{}, f.Tenancy.HomeRegion, region)
	l.RegionInCode = f.RegionInCode
	providers := l.providersIn(plan)
	// A targeted plan has no changes for most of what the state holds.
	held, stale := map[catalog.Key]*catalog.Object{}, map[string]Want{}
	note := func(address string, values any) (Want, bool) {
		attrs, _ := values.(model.Object)
		addr, err := model.ParseAddress(address)
		if err != nil || attrs == nil || !state.IsOCI(addr) {
			return Want{}, false
		}
		l.learn(providers[blockOf(addr)], model.Text(attrs, "id"))
		o := l.Object(state.Entry{Address: addr, Provider: providers[blockOf(addr)], Attributes: attrs})
		held[o.Key()] = o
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
		if !ok {
			want = l.want(c, providers)
		}
		wants = append(wants, want)
	}
	return f.Match(ctx, wants, func(key catalog.Key) bool { return held[key] != nil })
}
