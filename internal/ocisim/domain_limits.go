package ocisim

import (
	"slices"
	"sync"
	"time"
)

// domainCalls holds the times of the last minute's calls to each identity domain.
type domainCalls struct {
	mu     sync.Mutex
	byHost map[string][]time.Time
}

// admits counts a call, unless it is over the published limit of the domain's licence type.
func (d *domainCalls) admits(host, licence string, now time.Time) bool {
	limits, known := map[string]struct{ second, minute int }{
		"free": {20, 150}, "oracle-apps": {50, 1500}, "oracle-apps-premium": {55, 1750},
		"premium": {90, 5000}, "external-user": {80, 4000},
	}[licence]
	if !known {
		panic("ocisim: no identity domain has the licence type " + licence)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	calls := slices.DeleteFunc(d.byHost[host], func(at time.Time) bool { return now.Sub(at) >= time.Minute })
	busy := len(calls) >= limits.second && now.Sub(calls[len(calls)-limits.second]) < time.Second
	admitted := !busy && len(calls) < limits.minute
	if admitted {
		calls = append(calls, now)
	}
	d.byHost[host] = calls
	return admitted
}
