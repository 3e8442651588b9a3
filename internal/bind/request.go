package bind

import (
	"context"
	"errors"
	"fmt"

	"github.com/tfsync/tfsync/internal/export"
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
	provider := state.ProviderConfig(b.Source, "")
	requests := b.distinct()
	for _, r := range requests {
		if b.byProvider[provider] == "" {
			b.learn(provider, r.ID)
		}
	}
	asked := map[model.Address]*catalog.Object{}
	var open []Request
	var toRead, toCheck []*catalog.Object
	for _, r := range requests {
		o := b.object(b.typeOf(r.Address.Type), provider, r.ID, nil)
		if r.Region != "" {
			o.Region = r.Region
		}
		held := b.objects[r.Address]
		if _, elsewhere := b.holders[o.Key()]; held != nil && held.ID == r.ID || r.Optional && elsewhere {
			b.result.Held++
			continue
		}
		asked[r.Address], open, toRead = o, append(open, r), append(toRead, o)
	}
	if err := b.finder.Read(ctx, toRead); err != nil {
		return err
	}
	for _, r := range open {
		if err := b.finder.reading(asked[r.Address]).err; err != nil {
			if errors.Is(err, export.ErrNotFound) {
				toCheck = append(toCheck, asked[r.Address])
			}
		} else if held := b.objects[r.Address]; held != nil {
			toCheck = append(toCheck, held)
		}
	}
	presence, err := b.finder.Check(ctx, toCheck)
	if err != nil {
		return err
	}
	for _, r := range open {
		if err := b.meet(r, asked[r.Address], presence); err != nil {
			return err
		}
		if c, refused := b.changes[r.Address]; refused && r.Chosen && b.bound[r.Address].Live == nil {
			return fmt.Errorf("--bind %s=%s: %s", r.Address, r.ID, c.Note)
		}
	}
	gone := map[model.Address]bool{}
	for addr := range b.lost {
		gone[addr] = true
	}
	if len(gone) == 0 || b.Gone == nil {
		return nil
	}
	return b.Gone(gone)
}

// distinct drops repeats, and reports the requests that cannot be looked into.
func (b *binder) distinct() (requests []Request) {
	first := map[model.Address]Request{}
	for _, r := range b.Requests {
		switch earlier, seen := first[r.Address]; {
		case !state.IsOCI(r.Address) && b.tx.Before.Has(r.Address):
			b.result.Held++
		case !state.IsOCI(r.Address):
			b.report(merge.Conflict, r.Address, r.ID, r.From+" imports another provider's resource: run that line yourself")
		case !seen:
			first[r.Address] = r
		case earlier.ID != r.ID && !earlier.Chosen && !r.Optional:
			c := b.change(merge.Ambiguous, r.Address, "", fmt.Sprintf("%s and %s give it different IDs: keep one of them", earlier.From, r.From))
			c.Candidates = []string{earlier.ID, r.ID}
			b.changes[r.Address] = c
		}
	}
	for _, r := range b.Requests {
		if _, reported := b.changes[r.Address]; !reported && first[r.Address] == r {
			requests = append(requests, r)
			delete(first, r.Address)
		}
	}
	return requests
}

func (b *binder) meet(r Request, asked *catalog.Object, presence map[*catalog.Object]Presence) error {
	read, held := b.finder.reading(asked), b.objects[r.Address]
	switch {
	case presence[asked].Gone && held != nil && !r.Chosen:
		// The state is newer than the request.
		b.result.Held++
		return nil
	case presence[asked].Gone:
		b.lost[r.Address] = r
		b.report(merge.Deleted, r.Address, r.ID, "the object that "+r.From+" names is gone, or is another tenancy's")
		return nil
	case presence[asked].Doubt != "":
		b.report(merge.Unknown, r.Address, r.ID, presence[asked].Doubt)
		return nil
	case read.err != nil:
		b.report(merge.Unknown, r.Address, r.ID, read.err.Error())
		return nil
	}
	// An import ID can have a longer form than the one that lists and state give.
	live := read.live
	live.Object.ID = live.Object.Type.ImportIDOf(live.State)
	holder, taken := b.holders[live.Object.Key()]
	if live.Object.Type.List == nil {
		live.Object.ID = r.ID
	}
	switch {
	case taken && holder == r.Address:
		b.result.Held++
	case taken:
		b.report(merge.Conflict, r.Address, r.ID, fmt.Sprintf("%s holds %s already, and one object can have only one address", holder, r.ID))
	case held == nil || presence[held].Gone || r.Chosen && presence[held].Doubt != "":
		var evidence []string
		if r.Chosen || held != nil {
			evidence = []string{"named by " + r.From}
		}
		return b.bind(r.Address, live, evidence, r.Optional)
	case r.Optional:
		b.result.Held++
	case presence[held].Doubt != "":
		b.report(merge.Unknown, r.Address, "", "it holds an object other than the one that "+r.From+" names; "+presence[held].Doubt)
	default:
		b.report(merge.Conflict, r.Address, "", fmt.Sprintf("it holds %s, which exists, while %s names %s: `state rm` it first if that is meant", held.ID, r.From, r.ID))
	}
	return nil
}
