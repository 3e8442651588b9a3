package client

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/tfsync/tfsync/internal/model"
)

// domainService is the SDK package of the identity domains.
const domainService = "identitydomains"

// domainLimit is how many calls an identity domain allows, from all callers together.
type domainLimit struct{ perSecond, perMinute int }

// limitOf gives the published limit of a licence type. One that is not known
// gets that of a Free domain, which is the lowest.
func limitOf(licence string) domainLimit {
	switch strings.ToLower(licence) {
	case "oracle-apps":
		return domainLimit{perSecond: 50, perMinute: 1500}
	case "oracle-apps-premium":
		return domainLimit{perSecond: 55, perMinute: 1750}
	case "premium":
		return domainLimit{perSecond: 90, perMinute: 5000}
	case "external-user", "external-active-user":
		return domainLimit{perSecond: 80, perMinute: 4000}
	}
	return domainLimit{perSecond: 20, perMinute: 150}
}

// turn returns when the next call may start, given the starts of earlier calls
// in order. A token bucket would let twice the limit through in the first minute.
func (l domainLimit) turn(starts []time.Time, now time.Time) time.Time {
	// Calls do not all take the same time to arrive.
	const margin = 250 * time.Millisecond
	turn := now
	for period, calls := range map[time.Duration]int{time.Second: l.perSecond, time.Minute: l.perMinute} {
		if len(starts) < calls {
			continue
		}
		if free := starts[len(starts)-calls].Add(period + margin); free.After(turn) {
			turn = free
		}
	}
	return turn
}

// domainPace keeps the calls to each identity domain, by its URL, within its limit.
type domainPace struct {
	mu       sync.Mutex
	licences map[string]string
	starts   map[string][]time.Time
}

func newDomainPace() *domainPace {
	return &domainPace{licences: map[string]string{}, starts: map[string][]time.Time{}}
}

// learn notes the licence types in a list of domains, and ignores other replies.
func (p *domainPace) learn(op *Op, docs []Doc) {
	if op.Service != "identity" || op.Name != "ListDomains" {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, domain := range docs {
		p.licences[model.Text(domain, "url")] = model.Text(domain, "licenseType")
	}
}

func (p *domainPace) reserve(url string, now time.Time) time.Time {
	p.mu.Lock()
	defer p.mu.Unlock()
	turn := limitOf(p.licences[url]).turn(p.starts[url], now)
	p.starts[url] = append(p.starts[url], turn)
	return turn
}

// PaceDomain waits until the identity domain at a URL allows another call.
func (a *API) PaceDomain(ctx context.Context, url string) error {
	return a.waitUntil(ctx, a.domains.reserve(url, time.Now()), "calls to the identity domain "+url)
}

// paceHost is PaceDomain for one of tfsync's own calls, which may be to any service.
func (a *API) paceHost(ctx context.Context, op *Op, args Args) error {
	if op.Service != domainService {
		return nil
	}
	url, _ := args["Host"].(string)
	return a.PaceDomain(ctx, url)
}
