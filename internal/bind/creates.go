package bind

import (
	"context"
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/live"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/tf/plan"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// Search is how the search for the object of a planned create ended.
type Search string

// The ends.
const (
	SearchedInVain Search = "not found"
	NotSearched    Search = "not looked for"
)

// Create is a resource that a plan creates, and for which no object was found.
type Create struct {
	Address model.Address `json:"address"`
	Fate    Search        `json:"fate"`
	Why     string        `json:"why"`
}

// create is an OCI resource that a plan creates. What is unknown is absent from after.
type create struct {
	address model.Address
	after   model.Object
}

func createsIn(p *tfjson.Plan) (creates []create) {
	for _, rc := range p.ResourceChanges {
		if plan.ActionOf(rc) != plan.Create {
			continue
		}
		if addr, err := model.ParseAddress(rc.Address); err == nil && state.IsOCI(addr) {
			after, _ := rc.Change.After.(model.Object)
			creates = append(creates, create{addr, after})
		}
	}
	return creates
}

// Creates reports whether a plan creates any OCI resource.
func Creates(p *tfjson.Plan) bool { return len(createsIn(p)) > 0 }

func (l *Locator) want(c create, providers map[string]string) Want {
	t := l.typeOf(c.address.Type)
	region := l.regionFor(t, providers[blockOf(c.address)], c.after)
	return Want{Key: c.address.String(), Object: t.Unlisted(region, ""), Attributes: c.after, CodeStays: true}
}

func (b *binder) unmatchedCreates(providers map[string]string) []Create {
	creates := []Create{}
	for _, c := range createsIn(b.result.Trial.Plan) {
		_, reported := b.findings[c.address]
		why := notLookedFor(b.task.Locator.want(c, providers))
		switch {
		case reported:
		case !b.task.MatchCreates:
			const unnamed = "no script names it, and `tfsync repair` would look"
			creates = append(creates, Create{c.address, NotSearched, unnamed})
		case why != "":
			creates = append(creates, Create{c.address, NotSearched, why + ": if it exists, name it with --bind"})
		default:
			creates = append(creates, Create{c.address, SearchedInVain, "no free object fits it"})
		}
	}
	return creates
}

// dependenciesIn returns what each resource depends on, as the refresh recorded it.
func dependenciesIn(p *tfjson.Plan) map[string][]string {
	found := map[string][]string{}
	for _, r := range plan.PriorResources(p) {
		found[r.Address] = r.DependsOn
	}
	return found
}

// Namesakes are what the tenancy has of the resources that a plan creates, by address.
type Namesakes struct {
	Found map[string]Found
	// Scheduled says of a resource's own object that it waits to be deleted.
	Scheduled map[string]string
}

// FindNamesakes binds nothing, and needs no state but the plan's.
func FindNamesakes(
	ctx context.Context, observer *live.Observer, locator *Locator, holders *Holders, p *tfjson.Plan,
) (Namesakes, error) {
	providers := locator.providersIn(p)
	// A targeted plan has no changes for most of what the state holds.
	held := map[catalog.Key]Holder{}
	stale := map[string]Want{}
	var objects []*catalog.Object
	hold := func(address string, values any) (Want, bool) {
		attrs, _ := values.(model.Object)
		addr, err := model.ParseAddress(address)
		if err != nil || attrs == nil || !state.IsOCI(addr) {
			return Want{}, false
		}
		locator.learn(providers[blockOf(addr)], model.Text(attrs, "id"))
		o := locator.Object(state.Entry{Address: addr, Provider: providers[blockOf(addr)], Attributes: attrs})
		held[o.Key()] = Holder{Holding: InState, Address: addr}
		objects = append(objects, o)
		return Want{Key: address, Object: o, Attributes: attrs, CodeStays: true}, true
	}
	for _, r := range plan.PriorResources(p) {
		hold(r.Address, r.AttributeValues)
	}
	for _, rc := range p.ResourceDrift {
		if want, ok := hold(rc.Address, rc.Change.Before); ok && plan.ActionOf(rc) == plan.Delete {
			stale[rc.Address] = want
		}
	}
	if err := observer.CheckTenancy(objects); err != nil {
		return Namesakes{}, err
	}

	wants := map[string]Want{}
	for _, c := range createsIn(p) {
		want, wasStale := stale[c.address.String()]
		if !wasStale {
			want = locator.want(c, providers)
		}
		wants[want.Key] = want
	}
	var sorted []Want
	for _, key := range slices.Sorted(maps.Keys(wants)) {
		sorted = append(sorted, wants[key])
	}
	found, err := Find(ctx, observer, holders.with(held), sorted)
	namesakes := Namesakes{Found: found, Scheduled: map[string]string{}}
	for key, want := range wants {
		if seen := observer.Seen(want.Object); seen.Presence == live.Gone && seen.Why != "" {
			namesakes.Scheduled[key] = seen.Why
		}
	}
	return namesakes, err
}
