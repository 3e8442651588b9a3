package auditlog

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/oracle/oci-go-sdk/v65/loggingsearch"

	"github.com/tfsync/tfsync/internal/audit"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/oci/client"
)

const day = 24 * time.Hour

// emptyLog has no events, and keeps the searches that it was sent.
type emptyLog struct {
	// next is the token that every page ends with.
	next  string
	delay time.Duration

	mu       sync.Mutex
	searches []loggingsearch.SearchLogsDetails
}

func (e *emptyLog) Page(ctx context.Context, _ string, _ *client.Op, args client.Args) (client.Doc, string, error) {
	e.mu.Lock()
	e.searches = append(e.searches, args["SearchLogsDetails"].(loggingsearch.SearchLogsDetails))
	e.mu.Unlock()
	select {
	case <-time.After(e.delay):
		return client.Doc{}, e.next, nil
	case <-ctx.Done():
		return nil, "", context.Cause(ctx)
	}
}

func open(t *testing.T, api API, sinceSync time.Duration) *Log {
	lastSync := time.Now().Add(-sinceSync)
	l := Open(t.Context(), api, []string{"root"}, func() time.Time { return lastSync })
	t.Cleanup(l.Close)
	return l
}

func changes(n int) (asked []Asked) {
	for i := range n {
		subject := audit.Subject{Region: "r", ID: fmt.Sprintf("ocid1.vcn.oc1.iad.n%dx", i)}
		asked = append(asked, Asked{Change: merge.Change{Kind: merge.Changed}, Subject: subject})
	}
	return asked
}

func TestTheCallsAreBounded(t *testing.T) {
	for name, c := range map[string]struct {
		api     *emptyLog
		changes int
	}{
		"changes without number": {&emptyLog{}, 20_000},
		"pages without number":   {&emptyLog{next: "more"}, 1},
	} {
		_, err := open(t, c.api, day).Actors(changes(c.changes))
		if len(c.api.searches) != MostCalls || !errors.Is(err, errTooMany) {
			t.Errorf("%s: %d calls, and %v", name, len(c.api.searches), err)
		}
		if !strings.Contains(fmt.Sprint(c.api.searches), ".n0x") {
			t.Errorf("%s: the first change was not asked about", name)
		}
	}
}

func TestThePeriodsStartAtTheLastSync(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for sinceSync, want := range map[time.Duration]string{
			day:       "1-0 14-1",
			20 * day:  "13-0 26-13 39-26",
			400 * day: "13-0 26-13 39-26 52-39 65-52 78-65 91-78",
		} {
			api := &emptyLog{}
			if _, err := open(t, api, sinceSync).Actors(changes(1)); err != nil {
				t.Fatal(err)
			}
			var daysAgo []string
			for _, s := range api.searches {
				from := time.Since(s.TimeStart.Time) / day
				to := time.Since(s.TimeEnd.Time) / day
				daysAgo = append(daysAgo, fmt.Sprintf("%d-%d", from, to))
			}
			if got := strings.Join(daysAgo, " "); got != want {
				t.Errorf("%s after a sync, the days searched are %s, want %s", sinceSync, got, want)
			}
		}
	})
}

func TestExpectedObjectsAreAskedAboutMeanwhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		api := &emptyLog{delay: time.Second}
		l := open(t, api, day)
		asked := changes(10)
		for _, a := range asked {
			l.Expect(a.Subject)
		}
		time.Sleep(2 * time.Second)
		start := time.Now()
		_, _ = l.Actors(asked)
		// Only the search of the time before the last sync is left to wait for.
		if waited := time.Since(start); len(api.searches) != 2 || waited != time.Second {
			t.Errorf("%d searches, and a wait of %s", len(api.searches), waited)
		}
	})
}

func TestALogThatHangsIsGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		_, err := open(t, &emptyLog{delay: time.Hour}, day).Actors(changes(1))
		if !errors.Is(err, errSlow) || time.Since(start) != finalWait {
			t.Errorf("%v after %s", err, time.Since(start))
		}
	})
}
