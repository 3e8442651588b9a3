package bind

import (
	"context"
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/state"
)

const noteGone = "it is gone and no live object takes its place, so the next apply creates it"

// followStale rebinds the entries whose objects were recreated. It goes by the
// state alone, so it also works where a gone object makes the plan fail.
func (b *binder) followStale(ctx context.Context) (progress bool, err error) {
	b.checked = true
	var addresses []model.Address
	var objects []*catalog.Object
	for _, addr := range slices.SortedFunc(maps.Keys(b.objects), model.Address.Compare) {
		if _, settled := b.changes[addr]; !settled && b.objects[addr].Type.List != nil {
			addresses, objects = append(addresses, addr), append(objects, b.objects[addr])
		}
	}
	presence, err := b.finder.Check(ctx, objects)
	if err != nil {
		return false, err
	}
	successors := map[any]any{}
	for _, binding := range b.bound {
		if binding.OldID != "" {
			successors[binding.OldID] = binding.Live.State["id"]
		}
	}
	wants := map[model.Address]Want{}
	for i, addr := range addresses {
		switch p := presence[objects[i]]; {
		case p.Doubt != "":
			b.report(merge.Unknown, addr, "", p.Doubt)
		case p.Gone:
			b.report(merge.Deleted, addr, "", noteGone)
			entry, _ := b.tx.Before.Get(addr)
			attrs, _ := model.Map(entry.Attributes, func(_ model.Path, leaf any) any {
				if now, ok := successors[leaf]; ok {
					return now
				}
				return leaf
			}).(model.Object)
			wants[addr] = Want{Key: addr.String(), Object: objects[i], Attributes: attrs}
		}
	}
	return b.match(ctx, wants)
}

// bindTwins binds what the plan would create although it exists.
func (b *binder) bindTwins(ctx context.Context, plan *tfjson.Plan, creates []create) (progress bool, err error) {
	providers := b.providersIn(plan)
	for _, rc := range plan.ResourceChanges {
		// An import block has its object spoken for.
		if addr, err := model.ParseAddress(rc.Address); err == nil && rc.Change.Importing != nil {
			b.holders[b.object(b.typeOf(rc.Type), providers[blockOf(addr)], rc.Change.Importing.ID, nil).Key()] = addr
		}
	}
	wants := map[model.Address]Want{}
	for _, c := range creates {
		change, known := b.changes[c.address]
		switch held := b.objects[c.address]; {
		case known && change.Kind != merge.Deleted:
		case !known && held != nil && held.Type.List == nil:
			b.report(merge.Unknown, c.address, "", "Terraform does not find it, and tfsync cannot list its type: if it was recreated, name the new object with --bind")
		case !known && held != nil:
			b.report(merge.Unknown, c.address, "", noteUnseen)
		case known || b.Twins:
			wants[c.address] = b.want(c, providers)
		}
	}
	return b.match(ctx, wants)
}

func (b *binder) match(ctx context.Context, wants map[model.Address]Want) (progress bool, err error) {
	addresses := slices.SortedFunc(maps.Keys(wants), model.Address.Compare)
	sorted := make([]Want, len(addresses))
	for i, addr := range addresses {
		sorted[i] = wants[addr]
	}
	found, err := b.finder.Match(ctx, sorted, func(key catalog.Key) bool { _, taken := b.holders[key]; return taken || b.Reserved[key] })
	if err != nil {
		return false, err
	}
	for _, addr := range addresses {
		switch f := found[addr.String()]; {
		case f.Live != nil:
			if err := b.bind(addr, f.Live, f.Evidence, true); err != nil {
				return false, err
			}
			progress = progress || b.bound[addr].Live != nil
		case f.Ambiguous != nil:
			c := b.change(merge.Ambiguous, addr, "", f.Ambiguous.Reason)
			c.ID, c.OldID, c.Candidates = "", c.ID, f.Ambiguous.Candidates
			if len(c.Candidates) > 0 {
				c.Note += ": choose with --bind ADDRESS=ID"
			}
			b.changes[addr] = c
		case f.Doubt != "":
			b.report(merge.Unknown, addr, "", f.Doubt)
		}
	}
	return progress, nil
}

// differences lists the arguments in which a new object differs from a stale entry.
func differences(old state.Entry, live *export.Live) (found []merge.Attribute) {
	secret := func(at model.Path) bool { return slices.ContainsFunc(old.Sensitive, at.HasPrefix) }
	for _, d := range merge.Diff(live.Schema, old.Attributes, live.State) {
		unsettable := live.Schema.Any(d.Path[:1], func(f *schema.Field) bool { return !f.Settable() })
		// What the new object's configuration lacks is computed, a twin, or never read.
		if !unsettable && d.Path.Get(live.Config) != nil {
			found = append(found, d.Masked(secret))
		}
	}
	return found
}

func (l *Locator) want(c create, providers map[string]string) Want {
	t := l.typeOf(c.address.Type)
	return Want{Key: c.address.String(), Object: t.Unlisted(l.regionFor(t, providers[blockOf(c.address)], c.after), ""), Attributes: c.after}
}
