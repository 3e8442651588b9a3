// Package auditlog asks OCI's audit log who made some changes.
//
// It uses the Logging service's search, which filters by object. The Audit service's
// own ListEvents can only page through all that happened in a compartment.
package auditlog

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tfsync/tfsync/internal/audit"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/oci/client"
)

const (
	// MostCalls bounds a run's searches, however many events and changes there are.
	MostCalls = 24
	// earlyCalls of them may be made during the listing, for objects that may yet turn out unchanged.
	earlyCalls = 8
	// batchDelay is how long an object waits for others to share its query.
	batchDelay = 100 * time.Millisecond
	// finalWait is the longest that a run waits for the log once all else is known.
	finalWait = 10 * time.Second
	// mostPeriods reach back about three months.
	mostPeriods = 7
)

var errSlow = errors.New("it did not answer in time")

// API is what a Log needs of client.API.
type API interface {
	Page(ctx context.Context, region string, op *client.Op, args client.Args) (client.Doc, string, error)
}

// Log is one run's use of the audit log. It asks nothing twice.
type Log struct {
	api          API
	compartments []string
	lastSync     func() time.Time
	opened       time.Time
	ctx          context.Context
	cancel       context.CancelCauseFunc
	calls        atomic.Int32
	running      sync.WaitGroup

	mu sync.Mutex
	// expected are the subjects of the next batch, which timer sends. It is nil while there are none.
	expected []audit.Subject
	timer    *time.Timer
	// changesKnown is set once Actors is called. After that, Expect does nothing.
	changesKnown bool
	asked        map[askedKey]bool
	events       []audit.Event
	err          error
}

// askedKey is something that a query has covered already.
type askedKey struct {
	region string
	period int
	key    audit.Key
}

// Open makes no call yet. The compartments are searched with all below them.
// lastSync gives the zero time where that is not known.
func Open(ctx context.Context, api API, compartments []string, lastSync func() time.Time) *Log {
	l := &Log{api: api, compartments: compartments, lastSync: sync.OnceValue(lastSync), asked: map[askedKey]bool{}}
	l.opened = time.Now()
	l.ctx, l.cancel = context.WithCancelCause(ctx)
	return l
}

// Close ends the searches that nobody has waited for. The log may be nil.
func (l *Log) Close() {
	if l != nil {
		l.cancel(nil)
	}
}

// Expect has an object's events fetched while the run goes on. It returns at once.
func (l *Log) Expect(s audit.Subject) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.changesKnown || len(l.expected) >= earlyCalls*keysInAQuery {
		return
	}
	l.expected = append(l.expected, s)
	if l.timer == nil {
		// Each wait is longer than the last, so that a long listing does not use up the calls.
		l.timer = time.AfterFunc(batchDelay<<min(l.calls.Load(), earlyCalls), l.Flush)
	}
}

// Flush starts the search for the expected objects without waiting for more.
func (l *Log) Flush() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.timer != nil {
		l.timer.Stop()
	}
	if !l.changesKnown {
		l.start(l.expected, 0, earlyCalls-int(l.calls.Load()))
	}
	l.expected = nil
	l.timer = nil
}

// start runs at most so many queries, for the first subjects that have not been asked about. l.mu must be held.
// It reports whether that covers them all.
func (l *Log) start(subjects []audit.Subject, period, most int) (all bool) {
	all = true
	var queries []*query
	// filling holds the query of each region that still has room for keys.
	filling := map[string]*query{}
	for _, s := range subjects {
		for _, key := range s.Keys() {
			id := askedKey{s.Region, period, key}
			if l.asked[id] {
				continue
			}
			q := filling[s.Region]
			if q == nil || len(q.keys) == keysInAQuery {
				if len(queries) >= most {
					all = false
					continue
				}
				q = &query{region: s.Region, period: period}
				filling[s.Region] = q
				queries = append(queries, q)
			}
			q.keys = append(q.keys, key)
			l.asked[id] = true
		}
	}
	for _, q := range queries {
		l.running.Go(func() { l.run(*q) })
	}
	return all
}

func (l *Log) run(q query) {
	events, err := l.search(l.ctx, q)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.events = append(l.events, events...)
	l.err = cmp.Or(l.err, err)
}

// Asked is a change whose actor is wanted, with its object.
type Asked struct {
	Change  merge.Change
	Subject audit.Subject
}

// Actors returns who made each change, or nil for it. The first changes are served first, should the
// calls not suffice. An error says why some actor is missing; the others are still right.
func (l *Log) Actors(changes []Asked) ([]*merge.Actor, error) {
	giveUp := time.AfterFunc(finalWait, func() { l.cancel(errSlow) })
	defer giveUp.Stop()
	actors := make([]*merge.Actor, len(changes))
	unanswered := map[int]audit.Subject{}
	for i, c := range changes {
		unanswered[i] = c.Subject
	}
	for period := 0; len(unanswered) > 0 && l.reachesBackTo(period); period++ {
		var subjects []audit.Subject
		for _, i := range slices.Sorted(maps.Keys(unanswered)) {
			subjects = append(subjects, unanswered[i])
		}
		events, err := l.fetch(subjects, period)
		for i, s := range unanswered {
			actors[i] = audit.Actor(changes[i].Change, s, events, l.lastSync())
			if actors[i] != nil {
				delete(unanswered, i)
			}
		}
		if err != nil && len(unanswered) > 0 {
			return actors, err
		}
	}
	return actors, nil
}

// reachesBackTo allows the periods since the last sync, and one before it for what that sync skipped.
func (l *Log) reachesBackTo(period int) bool {
	_, to := l.bounds(period)
	if l.lastSync().IsZero() {
		return period < 2
	}
	earliest := l.lastSync().Add(-longestPeriod)
	return period == 0 || period < mostPeriods && to.After(earliest)
}

// fetch waits for the events of some objects in a period, and returns all that are known, newest first.
func (l *Log) fetch(subjects []audit.Subject, period int) ([]audit.Event, error) {
	l.mu.Lock()
	l.changesKnown = true
	all := true
	// After a failure, further searches would only fail too.
	if l.err == nil {
		all = l.start(subjects, period, MostCalls-int(l.calls.Load()))
	}
	l.mu.Unlock()
	l.running.Wait()
	if !all {
		l.err = cmp.Or(l.err, errTooMany)
	}
	slices.SortStableFunc(l.events, func(a, b audit.Event) int { return b.Actor.When.Compare(a.Actor.When) })
	return l.events, l.err
}
