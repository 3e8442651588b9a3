package ocisim

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	scim "github.com/oracle/oci-go-sdk/v65/identitydomains"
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

const mostMembers = 10_000

// scimReply answers with a body that holds some resources, unless they have too
// many members together. OCI documents that failure but not its status.
func scimReply[T any](body any, resources []T) Reply {
	members := 0
	for _, resource := range resources {
		if group, ok := any(resource).(scim.Group); ok {
			members += len(group.Members)
		}
	}
	if members > mostMembers {
		return Failure(http.StatusBadRequest, "BadErrorResponse", "The response has more than 10,000 members.")
	}
	return JSON(body)
}

// askedMembers leaves a group the members that a query asks for: all, a page or none.
func askedMembers(query url.Values, group *scim.Group) {
	var start, count int
	if _, err := fmt.Sscanf(query.Get("attributes"), "members[startIndex=%d&count=%d]", &start, &count); err == nil {
		rest := group.Members[min(max(start-1, 0), len(group.Members)):]
		group.Members = rest[:min(max(count, 0), len(rest))]
	} else if !asksForAll(query) {
		group.Members = nil
	}
}

// asksForAll reports whether a query asks for what is returned only on request.
func asksForAll(query url.Values) bool {
	sets := query["attributeSets"]
	return slices.Contains(sets, "all") || slices.Contains(sets, "request")
}
