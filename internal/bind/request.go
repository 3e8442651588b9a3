package bind

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/live"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// Request asks for one object at one address.
type Request struct {
	Address model.Address
	// ID is the import ID. Region may be "".
	ID, Region string
	// From is where the request was made: "import_commands_nsg.sh:7".
	From string
	// Optional requests come from a record that the code or the state may have
	// left behind, so they give way without a word.
	Optional bool
	// Chosen requests are the user's own answer. They replace an entry that
	// cannot be read, and it is an error if they cannot be met.
	Chosen bool
}

// meetRequests binds what is asked for, unless that would drop an object from
// the state or give one a second address.
func (b *binder) meetRequests(ctx context.Context) error {
	open, asked := b.openRequests()
	objects := slices.Collect(maps.Values(asked))
	if err := b.observer.Read(ctx, objects); err != nil {
		return err
	}
	for _, r := range open {
		if held := b.objects[r.Address]; held != nil && b.observer.Seen(asked[r.Address]).Live != nil {
			objects = append(objects, held)
		}
	}
	found, err := b.observer.Check(ctx, objects)
	if err != nil {
		return err
	}
	for _, r := range open {
		b.meet(r, found.Of(asked[r.Address]), found)
		if finding, reported := b.findings[r.Address]; reported && r.Chosen && finding.Standing != merge.Settled {
			return fmt.Errorf("--bind %s=%s: %s", r.Address, r.ID, finding.Note)
		}
	}
	return nil
}

// openRequests returns the requests that the state does not meet already, and the object that each names.
func (b *binder) openRequests() (open []Request, asked map[model.Address]*catalog.Object) {
	locator := b.task.Locator
	provider := state.ProviderConfig(b.task.Source, "")
	requests := b.distinct()
	for _, r := range requests {
		if locator.byProvider[provider] == "" {
			locator.learn(provider, r.ID)
		}
	}
	asked = map[model.Address]*catalog.Object{}
	for _, r := range requests {
		o := locator.object(locator.typeOf(r.Address.Type), provider, r.ID, nil)
		o.Region = cmp.Or(r.Region, o.Region)
		held := b.objects[r.Address]
		holder, _ := b.task.Holders.Of(o)
		if held != nil && held.ID == r.ID || r.Optional && holder.Holding == InState {
			b.result.Held++
			continue
		}
		open = append(open, r)
		asked[r.Address] = o
	}
	return open, asked
}

// distinct drops repeats, and reports the requests that cannot be looked into.
func (b *binder) distinct() (requests []Request) {
	first := map[model.Address]Request{}
	for _, r := range b.task.Requests {
		switch earlier, seen := first[r.Address]; {
		case !state.IsOCI(r.Address) && b.task.Contents.State.Has(r.Address):
			b.result.Held++
		case !state.IsOCI(r.Address):
			note := r.From + " imports another provider's resource: run that line yourself"
			b.report(merge.Conflict, r.Address, r.ID, note)
		case !seen:
			first[r.Address] = r
		case earlier.ID != r.ID && !earlier.Chosen && !r.Optional:
			note := fmt.Sprintf("%s and %s give it different IDs: keep one of them", earlier.From, r.From)
			c := b.finding(merge.Ambiguous, r.Address, "", note)
			c.Candidates = []string{earlier.ID, r.ID}
			b.findings[r.Address] = c
		}
	}
	for _, r := range b.task.Requests {
		if _, reported := b.findings[r.Address]; !reported && first[r.Address] == r {
			requests = append(requests, r)
			delete(first, r.Address)
		}
	}
	return requests
}

func (b *binder) meet(r Request, asked live.Observation, found live.Observations) {
	switch {
	case asked.Presence == live.Gone && b.objects[r.Address] != nil && !r.Chosen:
		// The state is newer than the request.
		b.result.Held++
	case asked.Presence == live.Gone:
		b.lost[r.Address] = r
		note := cmp.Or(asked.Why, "the object that "+r.From+" names is gone, or is another tenancy's")
		b.report(merge.Deleted, r.Address, r.ID, note)
	case asked.Live == nil:
		b.report(merge.Unknown, r.Address, r.ID, asked.Why)
	default:
		b.meetWith(r, underListedID(asked.Live), found)
	}
}

// underListedID is for an import ID that has a longer form than the one that lists and state give.
func underListedID(l *export.Live) *export.Live {
	if l.Object.Type.List == nil {
		return l
	}
	renamed := *l
	renamed.Object = new(*l.Object)
	renamed.Object.ID = l.Object.Type.ImportIDOf(l.State)
	return &renamed
}

func (b *binder) meetWith(r Request, l *export.Live, found live.Observations) {
	holder, taken := b.taken[l.Object.Key()]
	if !taken {
		holder, _ = b.task.Holders.Of(l.Object)
	}
	held := b.objects[r.Address]
	var current live.Observation
	if held != nil {
		current = found.Of(held)
	}
	switch {
	case holder.Holding == InState && holder.Address == r.Address:
		b.result.Held++
	case holder.Holding == Deposed:
		b.report(merge.Conflict, r.Address, r.ID, howToKeepDeposed(r.ID, holder))
	case holder.Excludes(r.Address):
		note := fmt.Sprintf("%s is %s, and one object can have only one address", r.ID, holder)
		b.report(merge.Conflict, r.Address, r.ID, note)
	case held == nil && !r.Chosen:
		b.bind(Binding{Address: r.Address, Live: l, optional: r.Optional})
	case held == nil || current.Presence == live.Gone || r.Chosen && current.Presence == live.Unknown:
		b.bind(Binding{Address: r.Address, Live: l, optional: r.Optional}, "named by "+r.From)
	case r.Optional:
		b.result.Held++
	case current.Presence == live.Unknown:
		note := "it holds an object other than the one that " + r.From + " names; " + current.Why
		b.report(merge.Unknown, r.Address, "", note)
	default:
		const note = "it holds %s, which exists, while %s names %s: `state rm` it first if that is meant"
		b.report(merge.Conflict, r.Address, "", fmt.Sprintf(note, held.ID, r.From, r.ID))
	}
}
