package secret

import (
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

// The reasons for which the code ignores changes to a secret. With the ignore,
// a clone without the secrets file still plans empty.
const (
	ReasonStored        = "a secret, which only state and the git-ignored secrets file hold"
	ReasonInSet         = "one of these holds a secret; tfsync status still compares them all"
	ReasonNeverReturned = "a secret that OCI never returns"
)

// IsReason reports whether tfsync wrote an entry of ignore_changes for a secret.
func IsReason(entry model.Ignore) bool { return strings.Contains(entry.Reason, "secret") }

// IsReturned reports whether tfsync ignores a path for a secret that OCI returns.
func IsReturned(ignore []model.Ignore, at model.Path) bool {
	return slices.ContainsFunc(ignore, func(entry model.Ignore) bool {
		return IsReason(entry) && entry.Reason != ReasonNeverReturned && at.HasPrefix(entry.Path)
	})
}

// Ignore is the entry of ignore_changes for a secret.
func Ignore(block *schema.Block, at model.Path, s model.Secret) model.Ignore {
	entry := model.Ignore{Path: Addressable(block, at), Reason: ReasonStored}
	switch {
	case s.Value == "":
		entry.Reason = ReasonNeverReturned
	case block.At(entry.Path).Is(schema.Set):
		entry.Reason = ReasonInSet
	}
	return entry
}

// Addressable cuts a path where it enters a set, whose elements have no address,
// or a value that the schema marks as a whole.
func Addressable(block *schema.Block, at model.Path) model.Path {
	for n := 1; n < len(at); n++ {
		if f := block.At(at[:n]); f != nil && (f.Kind == schema.Set || f.Sensitive) {
			return at[:n]
		}
	}
	return at
}

// Marks lists the paths that state must mark as sensitive for a configuration's secrets.
func Marks(block *schema.Block, config model.Object) (marks []model.Path) {
	for _, at := range Paths(config) {
		marks = append(marks, Addressable(block, at))
	}
	model.SortPaths(marks)
	return slices.CompactFunc(marks, slices.Equal)
}

// Paths lists where a configuration holds a model.Secret, sorted.
func Paths(config model.Object) (paths []model.Path) {
	model.Walk(config, func(at model.Path, leaf any) {
		if _, ok := leaf.(model.Secret); ok {
			paths = append(paths, at)
		}
	})
	model.SortPaths(paths)
	return paths
}

// IgnoredAt reports whether a resource ignores a path because tfsync hid a secret there.
func IgnoredAt(r *model.Resource, at model.Path) bool {
	return slices.ContainsFunc(r.Ignore, func(entry model.Ignore) bool {
		return IsReason(entry) && at.HasPrefix(entry.Path)
	})
}
