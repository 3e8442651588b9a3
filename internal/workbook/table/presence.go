package table

import (
	"slices"
	"strings"
)

// This file tells from a row's cells which parts it has, and which of them were edited.

// isFilled reports whether a row's own cells for a part are filled.
func (p *part) isFilled(row Cells) bool {
	filled := func(i int) bool {
		return row.text[i] != "" && (p.None == "" || !strings.EqualFold(row.text[i], p.None))
	}
	switch {
	case p.Present != nil:
		return p.Present(row)
	case p.isNamed():
		return filled(p.nameColumn())
	}
	return slices.ContainsFunc(p.columns, func(col partColumn) bool { return filled(col.index) })
}

// hasFilledDescendant reports whether a row has one of the part's descendants.
func (p *part) hasFilledDescendant(row Cells) bool {
	return slices.ContainsFunc(p.children, func(q *part) bool { return q.isFilled(row) || q.hasFilledDescendant(row) })
}

// mayContinue reports whether a row with no name may add to the node above. That
// takes a child which needs a row of its own; any other is just a row that lacks its name.
func (p *part) mayContinue(row Cells) bool {
	return slices.ContainsFunc(p.children, func(q *part) bool {
		return q.needsOwnRow() && q.isFilled(row) || q.mayContinue(row)
	})
}

func (p *part) isEditedOn(ln *line) bool {
	return slices.ContainsFunc(p.columns, func(col partColumn) bool { return ln.edited(col.index) })
}

// isTreeEditedOn is isEditedOn for the part and all its descendants.
func (p *part) isTreeEditedOn(ln *line) bool {
	return p.isEditedOn(ln) || slices.ContainsFunc(p.children, func(q *part) bool { return q.isTreeEditedOn(ln) })
}

func (p *part) hasNameOn(ln *line) bool { return p.isNamed() && ln.text[p.nameColumn()] != "" }

// isRemovedFrom reports whether an edit takes a part off a matched line.
func (p *part) isRemovedFrom(ln *line) bool {
	// A part without columns is on a row only through its children.
	edited := p.isEditedOn(ln) || len(p.columns) == 0 && p.isTreeEditedOn(ln)
	if !edited || p.isFilled(ln.Cells) || p.hasFilledDescendant(ln.Cells) {
		return false
	}
	// A blank name on a row that is otherwise filled is a mistake, not a removal.
	return p.parent != nil || p.user != nil || p.Present != nil
}

func (p *part) isRenamedOn(ln *line) bool {
	return ln.base != nil && slices.ContainsFunc(p.key, ln.edited) && p.hasNameOn(ln)
}
