package resync

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/secret"
)

// editRows brings the code, as it will be, into the workbook. The workbook's own
// edits stay for generate to apply, and are findings. It returns what the workbook will show.
func (x *Index) editRows(set *project.ChangeSet, code *model.Estate, prefer merge.Side) *model.Estate {
	if x.Lock.Settings.NoWorkbook {
		return code
	}
	before := x.Rows(set.Moves)
	shown := cmp.Or(before.Shown, before.Agreed)
	shown = shown.Renamed(newRowAddresses(before.Agreed, shown, code))
	merged := merge.MergeEstates(x.Schemas, before.Agreed, code, shown, merge.Options{Prefer: prefer, Literal: true})

	agreed := before.Agreed.ByAddress()
	moved := len(merged.Base.Resources) != len(agreed)
	for i, r := range merged.Base.Resources {
		// Another spelling of the same values is not worth a change to the lock file.
		if old := agreed[r.Address]; old != nil && sameRow(x.Schemas(r.Address.Type), old, r) {
			merged.Base.Resources[i] = old
		} else {
			moved = true
		}
	}
	outdated := x.Book.Read == nil || x.Book.Read.Stale || len(x.Code.Moves)+len(set.Moves) > 0
	if moved || outdated {
		set.EditRows(before, project.Rows{Agreed: merged.Base, Shown: merged.Estate}, project.UpdateCells)
	}
	for _, c := range merged.Changes {
		if c.Kind == merge.Pending || c.Kind == merge.Conflict {
			c.Note = rowNote(c)
			set.At(c.Address).Findings = append(set.At(c.Address).Findings, c)
		}
	}
	return merged.Estate
}

// newRowAddresses gives a new row the address of its object, if that has reached the code
// already. Until then a row has a label, but no place in the code.
func newRowAddresses(base, shown, code *model.Estate) map[model.Address]model.Address {
	agreed := base.ByAddress()
	places := map[model.Address]model.Address{}
	for _, r := range code.Resources {
		if agreed[r.Address] == nil {
			places[model.Address{Type: r.Address.Type, Name: r.Address.Label()}] = r.Address
		}
	}
	arrived := map[model.Address]model.Address{}
	for _, r := range shown.Resources {
		if to, ok := places[r.Address]; ok && agreed[r.Address] == nil {
			arrived[r.Address] = to
		}
	}
	return arrived
}

func rowNote(c merge.Change) string {
	switch {
	case c.Kind == merge.Conflict:
		return strings.TrimSuffix("the workbook has an edit of its own: "+c.Note, ": ")
	case c.Note == merge.NoteAdded:
		return "added in the workbook: `tfsync generate` adds it to the code"
	case c.Note == merge.NoteRemoved:
		return "removed from the workbook: `tfsync generate --allow-remove` removes it from the code"
	}
	return "edited in the workbook: `tfsync generate` brings that into the code"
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
