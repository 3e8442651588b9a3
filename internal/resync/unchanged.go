package resync

import (
	"github.com/tfsync/tfsync/internal/live"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
)

// Unchanged returns, by their addresses in state, the listed objects that have
// the lock file's fingerprint and whose state entries have its arguments.
func (x *Index) Unchanged(observe func(*catalog.Object) live.Observation) map[model.Address]*catalog.Object {
	unchanged := map[model.Address]*catalog.Object{}
	for _, m := range x.managed {
		if len(m.claims) == 0 {
			continue
		}
		seen := observe(m.claims[0])
		if seen.Presence == live.Present && !seen.Unread() && m.unchanged(seen.Object) {
			unchanged[x.stateAddress[m.addr]] = seen.Object
		}
	}
	return unchanged
}
