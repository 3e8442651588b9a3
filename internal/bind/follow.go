package bind

import (
	"context"
	"maps"
	"slices"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/live"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/state"
)

const (
	noteGone       = "it is gone and no live object takes its place, so the next apply creates it"
	noteUnlistable = "Terraform does not find it, and tfsync cannot list its type: " +
		"if it was recreated, name the new object with --bind"
)

// followStale rebinds the entries whose objects were recreated. It goes by the
// state alone, so it also works where a gone object makes the plan fail.
func (b *binder) followStale(ctx context.Context) error {
	b.checkedState = true
	open := maps.Clone(b.objects)
	maps.DeleteFunc(open, func(addr model.Address, o *catalog.Object) bool {
		_, settled := b.findings[addr]
		return settled || o.Type.List == nil
	})
	objects := slices.Collect(maps.Values(open))
	if err := b.observer.List(ctx, objects); err != nil {
		return err
	}
	found, err := b.observer.Check(ctx, objects)
	if err != nil {
		return err
	}
	wants := map[model.Address]Want{}
	for addr, o := range open {
		switch seen := found.Of(o); {
		case seen.Presence == live.Gone && seen.Why != "":
			b.report(merge.Deleted, addr, "", seen.Why)
		case seen.Presence == live.Gone:
			b.report(merge.Deleted, addr, "", noteGone)
		case seen.Presence == live.Unknown:
			b.report(merge.Unknown, addr, "", seen.Why)
		}
		if found.Of(o).MayBeReplaced() {
			entry, _ := b.task.Contents.State.Get(addr)
			attributes := b.withSuccessors(entry.Attributes)
			wants[addr] = Want{Key: addr.String(), Object: o, Attributes: attributes, CodeStays: true}
		}
	}
	return b.match(ctx, wants)
}

// withSuccessors replaces the IDs of the stale entries that have been rebound.
func (b *binder) withSuccessors(attributes model.Object) model.Object {
	successors := map[any]any{}
	for _, binding := range b.bindings {
		if binding.OldID != "" {
			successors[binding.OldID] = binding.Live.State["id"]
		}
	}
	followed, _ := model.Map(attributes, func(_ model.Path, leaf any) any {
		if now, ok := successors[leaf]; ok {
			return now
		}
		return leaf
	}).(model.Object)
	return followed
}

// matchCreates binds what the plan would create although it exists.
func (b *binder) matchCreates(ctx context.Context, trial Trial) error {
	locator := b.task.Locator
	providers := locator.providersIn(trial.Plan)
	for addr, o := range locator.importsIn(trial.Plan, providers) {
		b.taken[o.Key()] = Holder{Holding: Importing, Address: addr}
	}
	wants := map[model.Address]Want{}
	for _, c := range createsIn(trial.Plan) {
		want := locator.want(c, providers)
		finding, known := b.findings[c.address]
		held := b.objects[c.address]
		switch {
		case known && finding.Kind != merge.Deleted:
		case !known && held != nil && held.Type.List != nil:
			b.report(merge.Unknown, c.address, "", noteUnseen)
		case !known && held != nil && notLookedFor(want) != "":
			b.report(merge.Unknown, c.address, "", noteUnlistable)
		case known || held != nil || b.task.MatchCreates:
			wants[c.address] = want
		}
	}
	return b.match(ctx, wants)
}

func (b *binder) match(ctx context.Context, wants map[model.Address]Want) error {
	addresses := model.SortedAddresses(wants)
	var sorted []Want
	for _, addr := range addresses {
		sorted = append(sorted, wants[addr])
	}
	found, err := Find(ctx, b.observer, b.holders(), sorted)
	if err != nil {
		return err
	}
	for _, addr := range addresses {
		switch f := found[addr.String()]; {
		case f.Live != nil:
			b.bind(Binding{Address: addr, Live: f.Live, optional: true}, f.Evidence...)
		case f.Deposed != "":
			b.report(merge.Conflict, addr, "", f.Deposed)
		case f.Doubt == nil:
		case f.Doubt.Unseen:
			b.report(merge.Unknown, addr, "", f.Doubt.Reason)
		default:
			b.reportAmbiguous(addr, f.Doubt)
		}
	}
	return nil
}

func (b *binder) reportAmbiguous(addr model.Address, doubt *Doubt) {
	finding := b.finding(merge.Ambiguous, addr, "", doubt.Reason)
	finding.OldID = finding.ID
	finding.ID = ""
	finding.Candidates = doubt.Candidates
	if len(finding.Candidates) > 0 {
		finding.Note += ": choose with --bind ADDRESS=ID"
	}
	b.findings[addr] = finding
}

// differences lists the arguments in which a new object differs from a stale entry.
func differences(old state.Entry, l *export.Live) (found []merge.Attribute) {
	marked := func(at model.Path) bool { return slices.ContainsFunc(old.Sensitive, at.HasPrefix) }
	for _, d := range merge.Diff(l.Schema, old.Attributes, l.State) {
		unsettable := l.Schema.Any(d.Path[:1], func(f *schema.Field) bool { return !f.Settable() })
		// What the new object's configuration lacks is computed, an alternative to another argument, or never read.
		if !unsettable && d.Path.Get(l.Config) != nil {
			found = append(found, d.Masked(marked))
		}
	}
	return found
}
