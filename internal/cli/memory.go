package cli

import (
	"context"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// headroom is the garbage that may pile up between collections. A fixed amount
// keeps a small run from collecting often, and a large one under 2 GiB. A fixed
// limit would instead stall a tenancy that needs more.
const headroom = 320 << 20

// paceCollector follows the live heap until the context ends.
func paceCollector(ctx context.Context) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	for tick := time.Tick(100 * time.Millisecond); ctx.Err() == nil; <-tick {
		metrics.Read(live)
		debug.SetGCPercent(int(min(max(100*headroom/max(live[0].Value.Uint64(), 1), 30), 300)))
	}
}
