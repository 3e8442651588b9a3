package client

import (
	"testing"
	"time"
)

func TestDomainsArePacedByLicence(t *testing.T) {
	pace := newDomainPace()
	pace.learn(&Op{Service: "identity", Name: "ListDomains"}, []Doc{
		{"url": "a", "licenseType": "free"}, {"url": "b", "licenseType": "premium"},
	})
	now := time.Now()
	for url, want := range map[string]domainLimit{"a": {20, 150}, "b": {90, 5000}, "never listed": {20, 150}} {
		var second, minute int
		var last time.Time
		for range 2 * want.perMinute {
			last = pace.reserve(url, now)
			if last.Sub(now) <= time.Second {
				second++
			}
			if last.Sub(now) <= time.Minute {
				minute++
			}
		}
		if second != want.perSecond || minute > want.perMinute || last.Sub(now) > 150*time.Second {
			t.Errorf("%s: %d calls in the first second, %d in the first minute, and the last after %s",
				url, second, minute, last.Sub(now))
		}
	}
}
