package client

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"time"
)

// pageSize is the largest page of the services whose default is far smaller, or
// 0 for the default. Asking for too much is an error.
func pageSize(service string) int {
	switch service {
	case "core", "identity", "objectstorage", "resourcesearch":
		return 1000
	case "dns":
		return 100
	}
	return 0
}

// quota gives the published limit that a call counts against: so many calls in
// a period. It has no name where there is none.
func quota(service, op string) (name string, calls int, per time.Duration) {
	switch {
	case service == "keymanagement" || service == "monitoring":
		return service, 10, time.Second
	case service == "ons" && op == "ListTopics":
		return op, 120, time.Minute
	case service == "ons":
		return service + " " + op, 60, time.Minute
	}
	return "", 0, 0
}

// OnWait sets a function to call whenever a published limit delays a call noticeably. It is given the
// limit in words, and returns what to call when the wait is over. Set it before the first call.
func (a *API) OnWait(begin func(limit string) (end func())) { a.onWait = begin }

const noticeableWait = 2 * time.Second

// Pace waits until a service's published limit allows another call. The
// provider's reads count against the same limits, so they wait here too.
func (a *API) Pace(ctx context.Context, region, service, op string) error {
	name, calls, per := quota(service, op)
	if name == "" {
		return nil
	}
	turn := a.gate(region, service).reserve(name, calls, per)
	period := map[time.Duration]string{time.Second: "second", time.Minute: "minute"}[per]
	return a.waitUntil(ctx, turn, fmt.Sprintf("%d %s calls a %s in %s", calls, name, period, region))
}

// waitUntil waits for a call's turn under a limit, and says so if that takes long.
func (a *API) waitUntil(ctx context.Context, turn time.Time, limit string) error {
	wait := time.Until(turn)
	if wait >= noticeableWait && a.onWait != nil {
		end := a.onWait(limit)
		defer end()
	}
	select {
	case <-time.After(wait):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// reserve returns the first moment at which one more call leaves no period with more than its share. A token bucket
// would let twice as many through in the first period.
func (g *gate) reserve(name string, calls int, per time.Duration) time.Time {
	g.mu.Lock()
	defer g.mu.Unlock()
	turn := time.Now()
	recent := g.quotas[name]
	if len(recent) == calls {
		if free := recent[0].Add(per); free.After(turn) {
			turn = free
		}
		recent = recent[1:]
	}
	g.quotas[name] = append(recent, turn)
	return turn
}

type gateKey struct{ region, service string }

// gate limits the calls in flight to one service. The limit halves when the
// service throttles, and grows by one with each round of good answers.
type gate struct {
	// slots holds a token for each call in flight, and for each slot withheld.
	slots chan struct{}

	mu         sync.Mutex
	quotas     map[string][]time.Time // when the latest calls under each limit start
	withheld   int                    // tokens in slots that belong to no call
	toWithhold int                    // slots to withhold as calls end
	answers    int                    // unthrottled answers since the limit last changed
	lastCut    time.Time
}

const fewestSlots = 4

func (a *API) gate(region, service string) *gate {
	a.mu.Lock()
	defer a.mu.Unlock()
	key := gateKey{region, service}
	if a.gates[key] == nil {
		a.gates[key] = &gate{slots: make(chan struct{}, a.parallelism), quotas: map[string][]time.Time{}}
	}
	return a.gates[key]
}

func (g *gate) enter(ctx context.Context) error {
	select {
	case g.slots <- struct{}{}:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (g *gate) limit() int { return cap(g.slots) - g.withheld - g.toWithhold }

// leave ends a call, given the HTTP status of its refusal or 0.
func (g *gate) leave(status int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if status == http.StatusTooManyRequests {
		g.lowerLimit()
	} else {
		g.countAnswer()
	}
	if g.toWithhold > 0 {
		// The call's token stays in slots, so that no other call can take its place.
		g.toWithhold--
		g.withheld++
		return
	}
	<-g.slots
}

// lowerLimit halves the limit, at most once a second: the calls already in flight will be throttled too.
func (g *gate) lowerLimit() {
	if time.Since(g.lastCut) <= time.Second {
		return
	}
	lower := max(g.limit()/2, fewestSlots)
	g.toWithhold += max(0, g.limit()-lower)
	g.lastCut = time.Now()
	g.answers = 0
}

// countAnswer raises the limit by one after as many unthrottled answers as the limit allows at once.
func (g *gate) countAnswer() {
	g.answers++
	if g.answers >= g.limit() && g.toWithhold == 0 && g.withheld > 0 {
		g.answers = 0
		g.withheld--
		<-g.slots
	}
}
