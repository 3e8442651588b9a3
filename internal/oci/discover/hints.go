package discover

import (
	"slices"

	"github.com/tfsync/tfsync/internal/oci/catalog"
)

// lacksHints reports whether a list is skipped because nothing hints that the tenancy uses its type.
// A deep scan, or one that asks for the type, or one of its objects, never skips it.
func (r *region) lacksHints(l *catalog.List) bool {
	isIncidental := r.filter.broad || r.narrowing != nil && !r.narrowing.forRoot[l]
	return l.Hints != nil && isIncidental && !r.filter.deep && !slices.ContainsFunc(l.Hints, r.shows)
}

// shows reports whether a hint is there, or could be hidden by a failure.
func (r *region) shows(hint catalog.Hint) bool {
	listed := r.list(hint.List)
	counts := func(item *catalog.Item) bool { return hint.Counts == nil || item.Err != nil || hint.Counts(item) }
	return len(listed.failures) > 0 || slices.ContainsFunc(listed.items, counts)
}
