package app

import "sync"

// waits shows, as a phase for each of OCI's rate limits, the calls that wait for their turn.
type waits struct {
	progress Progress

	mu      sync.Mutex
	phases  map[string]Phase
	waiting map[string]int
}

func newWaits(progress Progress) *waits {
	return &waits{progress: progress, phases: map[string]Phase{}, waiting: map[string]int{}}
}

// begin counts one call as waiting, until end is called.
func (w *waits) begin(limit string) (end func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.waiting[limit] == 0 {
		w.phases[limit] = w.progress.Start("Waiting for OCI's limit of " + limit)
	}
	w.waiting[limit]++
	phase := w.phases[limit]
	phase.Expect(1)
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		phase.Advance(1)
		w.waiting[limit]--
		if w.waiting[limit] == 0 {
			phase.End()
		}
	}
}
