package client

import (
	"net/http"
	"testing"
	"testing/synctest"
	"time"
)

func testAPI() *API { return &API{parallelism: 64, gates: map[gateKey]*gate{}} }

// round fills the gate, and then ends every call with one status. It returns how many fitted.
func round(t *testing.T, g *gate, status int) int {
	calls := cap(g.slots) - len(g.slots)
	for range calls {
		if err := g.enter(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	for range calls {
		g.leave(status)
	}
	return calls
}

func TestGateHalvesOnThrottlingAndRecovers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		api := testAPI()
		g := api.gate("r", "core")
		for _, want := range []int{64, 32, 16, 8, 4, 4} {
			if got := round(t, g, http.StatusTooManyRequests); got != want {
				t.Fatalf("%d calls fitted, want %d", got, want)
			}
			time.Sleep(2 * time.Second)
		}
		if got := round(t, api.gate("r", "dns"), 0); got != 64 {
			t.Errorf("another service was slowed to %d", got)
		}
		for range 60 {
			round(t, g, 0)
		}
		if got := round(t, g, 0); got != 64 {
			t.Errorf("it recovered to %d, want 64", got)
		}
	})
}

func TestPublishedLimitsHold(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		api := testAPI()
		start := time.Now()
		for range 30 {
			if err := api.Pace(t.Context(), "r", "keymanagement", "GetKey"); err != nil {
				t.Fatal(err)
			}
		}
		if took := time.Since(start).Round(time.Millisecond); took != 2*time.Second {
			t.Errorf("30 calls at 10 a second took %v of simulated time", took)
		}
	})
}

func TestNoPeriodHasMoreThanItsShare(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		api := testAPI()
		var waits []string
		api.OnWait(func(limit string) func() {
			waits = append(waits, limit)
			return func() {}
		})
		var starts []time.Time
		for range 300 {
			if err := api.Pace(t.Context(), "r", "ons", "ListTopics"); err != nil {
				t.Fatal(err)
			}
			starts = append(starts, time.Now())
		}
		for i, start := range starts[120:] {
			if gap := start.Sub(starts[i]); gap != time.Minute {
				t.Fatalf("calls %d and %d are %v apart", i, i+120, gap)
			}
		}
		if len(waits) != 2 || waits[0] != "120 ListTopics calls a minute in r" {
			t.Errorf("the waits were announced as %q", waits)
		}
	})
}

func TestWaitHonoursRetryAfter(t *testing.T) {
	if wait := waitAfter(1, "7"); wait != 7*time.Second {
		t.Errorf("waited %v", wait)
	}
	if wait := waitAfter(throttledAttempts, ""); wait < longestWait/2 || wait > longestWait {
		t.Errorf("the last wait is %v", wait)
	}
}
