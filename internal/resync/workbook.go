package resync

import (
	"slices"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/secret"
)

// Sheets is what a workbook must become.
type Sheets struct {
	// Estate is the code with the workbook's own edits, and Base is it without them.
	Estate, Base *model.Estate
	// Changes are those edits: pending, or in conflict with the code.
	Changes []merge.Change
	// Moved reports whether the workbook has anything to take from the code.
	Moved bool
}

// MergeWorkbook brings the code, as it will be, into a workbook that says edited
// and was last agreed as base. The workbook's edits stay for generate to apply.
func MergeWorkbook(schemas schema.Source, base, edited, code *model.Estate, prefer merge.Side) Sheets {
	agreed := base.ByAddress()
	// A new row has a label but no place in the code, where its object may have arrived already.
	arrived, places := map[model.Address]model.Address{}, map[model.Address]model.Address{}
	for _, r := range code.Resources {
		if agreed[r.Address] == nil {
			places[model.Address{Type: r.Address.Type, Name: r.Address.Label()}] = r.Address
		}
	}
	for _, r := range edited.Resources {
		if to, ok := places[r.Address]; ok && agreed[r.Address] == nil {
			arrived[r.Address] = to
		}
	}
	merged := merge.MergeEstates(schemas, base, code, renamed(edited, arrived), merge.Options{Prefer: prefer, Literal: true})

	s := Sheets{Estate: merged.Estate, Base: merged.Base, Moved: len(merged.Base.Resources) != len(agreed)}
	for i, r := range s.Base.Resources {
		// Another spelling of the same values is not worth a change to the lock file.
		if old := agreed[r.Address]; old != nil && sameRow(schemas(r.Address.Type), old, r) {
			s.Base.Resources[i] = old
		} else {
			s.Moved = true
		}
	}
	s.Changes = slices.DeleteFunc(merged.Changes, func(c merge.Change) bool {
		return c.Kind != merge.Pending && c.Kind != merge.Conflict
	})
	for i, c := range s.Changes {
		note := "edited in the workbook: `tfsync generate` brings that into the code"
		switch {
		case c.Kind == merge.Conflict:
			note = "the workbook has an edit of its own"
		case c.Note == merge.NoteAdded:
			note = "added in the workbook: `tfsync generate` adds it to the code"
		case c.Note == merge.NoteRemoved:
			note = "removed from the workbook: `tfsync generate --allow-remove` removes it from the code"
		}
		if s.Changes[i].Note = note; c.Kind == merge.Conflict && c.Note != "" {
			s.Changes[i].Note += ": " + c.Note
		}
	}
	return s
}

// sameRow reports whether two resources say the same, and hide the same.
func sameRow(block *schema.Block, a, b *model.Resource) bool {
	return len(merge.Diff(block, a.Config, b.Config)) == 0 && slices.Equal(hiddenPatterns(a), hiddenPatterns(b))
}

func hiddenPatterns(r *model.Resource) (patterns []string) {
	for _, at := range secret.Paths(r.Config) {
		patterns = append(patterns, at.Pattern())
	}
	slices.Sort(patterns)
	return patterns
}
