package cli

import (
	"os"
	"runtime/debug"
)

const (
	// gcPercent keeps a small run from spending its time on collections.
	gcPercent = 300
	// memoryLimit holds a run on 10,000 resources, with its provider, under 1.2 GiB. The
	// limit is soft: a run that needs more gets it, and collects more often.
	memoryLimit = 760 << 20
)

// limitMemory gives way to the user's own GOGC or GOMEMLIMIT.
func limitMemory() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(gcPercent)
		debug.SetMemoryLimit(memoryLimit)
	}
}
