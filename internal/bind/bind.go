// Package bind decides which live object each address of any Terraform folder
// should hold. It edits the copy in a state transaction, plans against it, and
// takes back each binding under which Terraform would destroy the object.
package bind

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/importer"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/tf/exec"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// Options say what to bind.
type Options struct {
	// Source is the full address of the installed provider, and Region that of the credentials.
	Source, Region string
	// Requests are bindings whose IDs are known.
	Requests []Request
	// CheckState looks for stale entries before the first plan. Otherwise that
	// waits until a plan shows one.
	CheckState bool
	// Twins matches whatever the plan would create to its live namesake. Without
	// it, only addresses whose entry or requested object is gone are matched.
	Twins bool
	// Reserved are objects that another state manages, which are never matched.
	Reserved map[catalog.Key]bool
	// Generated means that tfsync wrote the code, which then marks secrets as an export does.
	Generated bool
	// Marks, if set, says whether that code leaves room for a sensitive mark at a path.
	Marks        func(model.Address, model.Path) bool
	AllowReplace bool
	// Plan plans against the transaction's copy.
	Plan func(context.Context) (*tfjson.Plan, error)
	// Gone, if set, hears before the first plan of the requests whose objects are gone.
	Gone func(map[model.Address]bool) error
}

// Binding puts a live object at an address.
type Binding struct {
	Address model.Address
	Live    *export.Live
	// OldID is the id of the stale entry that it replaces.
	OldID string

	optional bool
}

// Result is what was decided. The transaction's copy holds just the bindings.
type Result struct {
	// Bindings are in an order in which they could be made one by one.
	Bindings []Binding
	// Changes describe the bindings, and each address that could not be settled.
	Changes []merge.Change
	// Withheld are the bindings that were taken back because of the code, and
	// Evidence is the first plan that showed why.
	Withheld []model.Address
	Evidence *tfjson.Plan
	// Held counts the requests that the state met already.
	Held int
	// Plan is the plan against the copy as it is now. If Failure is set it is
	// partial, and the bindings that it did not reach were withheld.
	Plan    *tfjson.Plan
	Failure *exec.Error
}

type binder struct {
	Options
	*Locator
	finder *Finder
	tx     *importer.Transaction
	result Result

	// objects are what the pulled state claims to hold, and holders the reverse, kept up to date.
	objects map[model.Address]*catalog.Object
	holders map[catalog.Key]model.Address
	// deposed are the objects that the next apply destroys, wherever else they are bound.
	deposed map[catalog.Key]model.Address
	bound   map[model.Address]Binding
	order   []model.Address
	// changes has the last word on each address. Only Deleted may yet be matched.
	changes map[model.Address]merge.Change
	// lost are the requests whose objects are gone.
	lost    map[model.Address]Request
	checked bool
}

// Run makes the bindings in the transaction's copy. It does not commit.
func Run(ctx context.Context, finder *Finder, tx *importer.Transaction, opts Options) (*Result, error) {
	b := &binder{
		Options: opts, finder: finder, tx: tx, Locator: NewLocator(finder.Catalog, tx.Before, finder.Tenancy.HomeRegion, opts.Region),
		objects: map[model.Address]*catalog.Object{}, holders: map[catalog.Key]model.Address{}, bound: map[model.Address]Binding{},
		changes: map[model.Address]merge.Change{}, lost: map[model.Address]Request{}, deposed: map[catalog.Key]model.Address{},
	}
	b.RegionInCode = finder.RegionInCode
	for _, addr := range tx.Before.Addresses() {
		if state.IsOCI(addr) {
			entry, _ := tx.Before.Get(addr)
			b.objects[addr] = b.Object(entry)
			b.holders[b.objects[addr].Key()] = addr
		}
	}
	for _, entry := range tx.Before.Deposed() {
		b.deposed[b.Object(entry).Key()] = entry.Address
	}
	if err := finder.CheckTenancy(slices.Collect(maps.Values(b.objects))); err != nil {
		return nil, err
	}
	if err := b.meetRequests(ctx); err != nil {
		return nil, err
	}
	if opts.CheckState {
		if _, err := b.followStale(ctx); err != nil {
			return nil, err
		}
	}
	if err := b.settle(ctx); err != nil {
		return nil, err
	}
	return b.finish()
}

// settle plans until no more can be bound and nothing bound is in danger. It
// takes several rounds because a child can only be matched once the plan knows
// its parent's ID, and a parent's absence would make the child look replaced.
func (b *binder) settle(ctx context.Context) error {
	for {
		plan, err := b.Plan(ctx)
		failure, failed := errors.AsType[*exec.Error](err)
		if err != nil && !failed {
			return err
		}
		if plan == nil {
			plan = &tfjson.Plan{}
		}
		b.result.Plan, b.result.Failure = plan, failure
		creates := createsIn(plan)
		progress := false
		if !b.checked && (failed || slices.ContainsFunc(creates, func(c create) bool { return b.objects[c.address] != nil })) {
			if progress, err = b.followStale(ctx); err != nil {
				return err
			}
		}
		if !progress {
			if progress, err = b.bindTwins(ctx, plan, creates); err != nil {
				return err
			}
		}
		if !progress && !b.withholdUnsafe(plan, failure) {
			return nil
		}
	}
}

// bind edits the copy. The provider is a stand-in, since Terraform plans with
// the one in the code; finish records that.
func (b *binder) bind(addr model.Address, live *export.Live, evidence []string, optional bool) error {
	if holder, doomed := b.deposed[live.Object.Key()]; doomed {
		b.report(merge.Conflict, addr, live.Object.ID, fmt.Sprintf(
			"%s is a deposed object of %s, so the next apply destroys it: to keep it, `state rm` that address and run this again", live.Object.ID, holder))
		return nil
	}
	old, held := b.tx.Before.Get(addr)
	provider := b.tx.State.Provider(addr)
	if provider == "" {
		provider = state.ProviderConfig(b.Source, "")
	}
	entry := live.Entry(addr, provider)
	if b.Marks != nil {
		entry.Sensitive = slices.DeleteFunc(entry.Sensitive, func(at model.Path) bool { return !b.Marks(addr, at) })
	}
	if !b.Generated {
		// Terraform plans an update where state marks more than schema and code do.
		entry.Sensitive = slices.DeleteFunc(entry.Sensitive, func(at model.Path) bool { return !live.Schema.At(at).Sensitive })
		for _, at := range old.Sensitive {
			if !slices.ContainsFunc(entry.Sensitive, at.HasPrefix) {
				entry.Sensitive = append(entry.Sensitive, at)
			}
		}
	}
	entry.Dependencies = old.Dependencies
	binding := Binding{Address: addr, Live: live, OldID: model.Text(old.Attributes, "id"), optional: optional}
	change := b.change(merge.New, addr, live.Object.ID, "")
	change.Compartment, change.Evidence = b.finder.Tenancy.Path(cmp.Or(model.Text(live.State, "compartment_id"), live.Object.Compartment)), evidence
	if lost, ok := b.lost[addr]; held {
		change.Kind, change.OldID, change.Attributes = merge.Recreated, b.objects[addr].ID, differences(old, live)
	} else if ok {
		change.Kind, change.OldID = merge.Recreated, lost.ID
	} else if len(evidence) > 0 && !b.Generated {
		change.Kind = merge.Recreated
	}
	b.bound[addr], b.changes[addr], b.holders[live.Object.Key()], b.order = binding, change, addr, append(b.order, addr)
	return b.tx.State.Put(entry)
}

func (b *binder) change(kind merge.Kind, addr model.Address, id, note string) merge.Change {
	c := merge.Change{Kind: kind, Address: addr, Type: addr.Type, ID: id, Note: note}
	if o := b.objects[addr]; o != nil {
		if c.Compartment = b.finder.Tenancy.Path(o.Compartment); id == "" {
			c.ID = o.ID
		}
	}
	return c
}

func (b *binder) report(kind merge.Kind, addr model.Address, id, note string) {
	b.changes[addr] = b.change(kind, addr, id, note)
}

// finish gives each new entry the provider and dependencies that Terraform found
// in the code.
func (b *binder) finish() (*Result, error) {
	providers, dependencies := b.providersIn(b.result.Plan), dependenciesIn(b.result.Plan)
	for _, addr := range b.order {
		binding, ok := b.bound[addr]
		if !ok {
			continue
		}
		b.result.Bindings = append(b.result.Bindings, binding)
		entry, _ := b.tx.State.Get(addr)
		if provider := providers[blockOf(addr)]; provider != "" && !b.tx.Before.Has(addr) {
			entry.Provider = provider
		}
		if on := dependencies[addr.String()]; len(on) > 0 {
			entry.Dependencies = on
		}
		if err := b.tx.State.Put(entry); err != nil {
			return nil, err
		}
	}
	if b.result.Failure == nil {
		b.dropHarmless()
	}
	b.result.Changes = slices.AppendSeq([]merge.Change{}, maps.Values(b.changes))
	merge.Sort(b.result.Changes)
	slices.SortFunc(b.result.Withheld, model.Address.Compare)
	return &b.result, nil
}

// dropHarmless forgets the gone objects that the code no longer has either.
func (b *binder) dropHarmless() {
	created := map[model.Address]bool{}
	for _, rc := range b.result.Plan.ResourceChanges {
		for _, text := range []string{rc.Address, rc.PreviousAddress} {
			if addr, err := model.ParseAddress(text); err == nil && rc.Change.Actions.Create() {
				created[addr] = true
			}
		}
	}
	maps.DeleteFunc(b.changes, func(addr model.Address, c merge.Change) bool {
		request, asked := b.lost[addr]
		return c.Kind == merge.Deleted && !created[addr] && (!asked || request.Optional)
	})
}
