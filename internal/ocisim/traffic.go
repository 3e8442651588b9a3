package ocisim

import (
	"context"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"time"
)

// Fault is what happens to a call in place of its answer: one of the constants,
// or an HTTP status such as Fault(503).
type Fault int

// Faults other than an HTTP status.
const (
	// Pass lets the call through.
	Pass Fault = iota
	// Reset drops the connection.
	Reset
	// Hang never answers.
	Hang
	// NoVMware refuses as OCI does where a tenancy lacks the VMware Solution.
	NoVMware
)

// Faults describe the network and the service's health. Rates are shares of all calls.
type Faults struct {
	Latency time.Duration
	// Throttle is the rate of 429 answers.
	Throttle float64
	// Errors is the rate at which a burst of 5xx answers begins.
	Errors float64
	// Burst is the number of calls in a row that such a burst fails: 1 by default.
	Burst int
	// Resets is the rate of reset connections.
	Resets float64
	Seed   uint64
}

// Hook sees a call before it is answered. It may change the tenancy through a
// Console, and runs concurrently with other calls.
type Hook func(Call) Fault

type traffic struct {
	lock            sync.Mutex
	faults          Faults
	random          *rand.Rand
	burstLeft       int
	hooks           []*Hook
	calls           map[string]int
	unknown, writes []string
}

// SetFaults changes how later calls are treated.
func (t *traffic) SetFaults(f Faults) {
	t.lock.Lock()
	defer t.lock.Unlock()
	t.faults = f
	t.random = rand.New(rand.NewPCG(f.Seed, 0))
	t.burstLeft = 0
}

// Intercept adds a hook, until remove is called.
func (t *traffic) Intercept(hook Hook) (remove func()) {
	t.lock.Lock()
	defer t.lock.Unlock()
	t.hooks = append(slices.Clip(t.hooks), &hook)
	return func() {
		t.lock.Lock()
		defer t.lock.Unlock()
		t.hooks = slices.DeleteFunc(slices.Clone(t.hooks), func(h *Hook) bool { return h == &hook })
	}
}

// Fail gives every call of one operation a fault, until remove is called.
func (t *traffic) Fail(op string, fault Fault) (remove func()) {
	return t.Intercept(func(call Call) Fault {
		if call.Op == op {
			return fault
		}
		return Pass
	})
}

// Calls returns the number of calls so far, by operation.
func (t *traffic) Calls() map[string]int {
	t.lock.Lock()
	defer t.lock.Unlock()
	return maps.Clone(t.calls)
}

// TotalCalls returns the number of calls so far.
func (t *traffic) TotalCalls() (total int) {
	for _, n := range t.Calls() {
		total += n
	}
	return total
}

// ResetCalls sets the counts to zero.
func (t *traffic) ResetCalls() {
	t.lock.Lock()
	defer t.lock.Unlock()
	t.calls = nil
}

// Unknown returns the read calls that no route served.
func (t *traffic) Unknown() []string { return t.recorded(&t.unknown) }

// Writes returns the calls that tried to change the tenancy. All were refused.
func (t *traffic) Writes() []string { return t.recorded(&t.writes) }

func (t *traffic) record(log *[]string, call Call) {
	t.lock.Lock()
	defer t.lock.Unlock()
	*log = append(*log, call.Method+" "+call.Host+call.Path)
}

func (t *traffic) recorded(log *[]string) []string {
	t.lock.Lock()
	defer t.lock.Unlock()
	return slices.Compact(slices.Sorted(slices.Values(*log)))
}

// admit counts a call, delays it, and returns the fault that it gets, or Pass.
func (t *traffic) admit(ctx context.Context, call Call) Fault {
	t.lock.Lock()
	if t.calls == nil {
		t.calls = map[string]int{}
	}
	t.calls[call.Op]++
	fault := t.draw()
	latency := t.faults.Latency
	hooks := t.hooks
	t.lock.Unlock()

	if latency > 0 {
		select {
		case <-time.After(latency):
		case <-ctx.Done():
		}
	}
	for _, hook := range hooks {
		if fault == Pass {
			fault = (*hook)(call)
		}
	}
	return fault
}

// draw picks a random fault at the rates of SetFaults.
func (t *traffic) draw() Fault {
	f := t.faults
	chance := t.random.Float64()
	if t.burstLeft == 0 && chance < f.Errors {
		t.burstLeft = max(f.Burst, 1)
	}
	switch {
	case t.burstLeft > 0:
		t.burstLeft--
		statuses := []Fault{http.StatusInternalServerError, http.StatusBadGateway, http.StatusServiceUnavailable}
		return statuses[t.random.IntN(len(statuses))]
	case chance < f.Errors+f.Throttle:
		return http.StatusTooManyRequests
	case chance < f.Errors+f.Throttle+f.Resets:
		return Reset
	}
	return Pass
}
