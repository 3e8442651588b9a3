package resync

import (
	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/live"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
)

// Unchanged returns, by their addresses in state, the listed objects that have the lock file's fingerprint and
// whose state entries have its arguments. Confirmed are the entries that equal what the provider has just read.
func (x *Index) Unchanged(
	observe func(*catalog.Object) live.Observation,
) (unchanged map[model.Address]*catalog.Object, confirmed []model.Address) {
	unchanged = map[model.Address]*catalog.Object{}
	for _, m := range x.managed {
		if len(m.claims) == 0 {
			continue
		}
		addr := x.stateAddress[m.addr]
		switch seen := observe(m.claims[0]); {
		case seen.Presence != live.Present || seen.Unread():
		case seen.Live != nil:
			if entry, held := x.State.Get(addr); held && bind.SameValues(entry.Attributes, seen.Live.State) {
				confirmed = append(confirmed, addr)
			}
		case m.unchanged(seen.Object):
			unchanged[addr] = seen.Object
		}
	}
	return unchanged, confirmed
}
