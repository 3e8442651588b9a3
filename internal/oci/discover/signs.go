package discover

import (
	"slices"

	"github.com/tfsync/tfsync/internal/oci/catalog"
)

// lacksSigns reports whether a list is skipped because nothing hints that the tenancy uses its type.
// A deep scan, or one that asks for the type, or one of its objects, never skips it.
func (r *region) lacksSigns(l *catalog.List) bool {
	isIncidental := r.filter.broad || r.narrowing != nil && !r.narrowing.forRoot[l]
	return l.Signs != nil && isIncidental && !r.filter.deep && !slices.ContainsFunc(l.Signs, r.shows)
}

// shows reports whether a sign is there, or could be hidden by a failure.
func (r *region) shows(sign catalog.Sign) bool {
	listed := r.list(sign.List)
	counts := func(item *catalog.Item) bool { return sign.Counts == nil || item.Err != nil || sign.Counts(item) }
	return len(listed.failures) > 0 || slices.ContainsFunc(listed.items, counts)
}
