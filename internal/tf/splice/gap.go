package splice

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// A List is edited by rewriting the gaps between the items that stay. The items themselves are never touched.

// hole marks the place of a removed item in a gap's text.
const hole = "\x00removed\x00"

var holeAndComma = regexp.MustCompile(hole + `[ \t]*,`)

func withoutHoles(text string) string { return strings.ReplaceAll(text, hole, "") }

// breakInComment stands for a line break inside /* */, where no item can be inserted.
const breakInComment = "\x00break\x00"

var commentOrComma = regexp.MustCompile(`(?s)/\*.*?\*/|(?:#|//)[^\n]*|,`)

// normalised returns a gap with LF, in which each comment is on one line, and
// whose only comma, if it has any, comes right after the item before.
func (g gap) normalised() gap {
	hasComma := false
	g.text = strings.ReplaceAll(g.text, "\r\n", "\n")
	g.text = holeAndComma.ReplaceAllString(g.text, hole)
	g.text = commentOrComma.ReplaceAllStringFunc(g.text, func(match string) string {
		if match == "," {
			hasComma = true
			return ""
		}
		return strings.ReplaceAll(match, "\n", breakInComment)
	})
	if hasComma && !g.first {
		g.text = "," + g.text
	}
	return g
}

// endsInHeredoc reports whether an item ends with a heredoc's marker, which must be alone on its line.
func endsInHeredoc(item []byte) bool {
	if !bytes.Contains(item, []byte("<<")) {
		return false
	}
	tokens, _ := hclsyntax.LexConfig(slices.Concat(item, []byte("\n")), "", hcl.InitialPos)
	// The last two are the line break and the end of the text.
	return len(tokens) > 2 && tokens[len(tokens)-3].Type == hclsyntax.TokenCHeredoc
}

// gap is all that lies between two items that stay, or between a bracket and one.
type gap struct {
	// text is the commas, comments and white space that are there, and a hole for each removed item.
	text string
	// first and last say that the gap touches the opening or the closing bracket.
	first, last bool
	// previous is the text of the item before.
	previous []byte
	inserted []Item
	// outer is the indentation of the brackets, and inner that of the items.
	outer, inner string
}

// edits rewrites each gap in which something is removed or inserted. The
// result covers the replacements that lie in such a gap.
func (l *List) edits(replacements []edit) (edits []edit) {
	between := func(start, end int) string { return string(apply(l.source, start, end, replacements, "\n")) }
	outer, inner := l.margins()
	// A block that is written on one line can hold no second item, so all its gaps need a line break.
	mustUnfold := l.kind == body && len(l.inserted) > 0 && !bytes.Contains(l.source[l.start:l.end], []byte("\n"))

	g := gap{first: true, outer: outer, inner: inner}
	gapStart := l.start
	copied := l.start
	for i := range len(l.items) + 1 {
		g.last = i == len(l.items)
		gapEnd := l.end
		if !g.last {
			gapEnd = l.items[i].Start.Byte
		}
		g.inserted = append(g.inserted, l.inserted[i]...)
		if l.removed[i] {
			g.text += between(copied, gapEnd) + hole
			copied = l.items[i].End.Byte
			continue
		}
		if g.text != "" || len(g.inserted) > 0 || mustUnfold {
			g.text += between(copied, gapEnd)
			text := strings.ReplaceAll(l.fill(g.normalised()), breakInComment, "\n")
			edits = append(edits, edit{gapStart, gapEnd, text})
		}
		if !g.last {
			g = gap{previous: l.items[i].SliceBytes(l.source), outer: outer, inner: inner}
			gapStart = l.items[i].End.Byte
			copied = gapStart
		}
	}
	return edits
}

func (l *List) margins() (outer, inner string) {
	if l.kind == file {
		return "", ""
	}
	outer = margin(l.source, l.start)
	if len(l.items) > 0 && bytes.Contains(l.source[l.start:l.items[0].Start.Byte], []byte("\n")) {
		return outer, margin(l.source, l.items[0].Start.Byte)
	}
	return outer, outer + "  "
}

// fill returns the new text of a gap.
func (l *List) fill(g gap) string {
	isWholeList := g.first && g.last
	leavesEmpty := isWholeList && len(g.inserted) == 0
	switch {
	case l.kind == file:
		return l.fillTopLevel(g)
	case leavesEmpty && strings.TrimSpace(withoutHoles(g.text)) == "":
		return ""
	case strings.Contains(g.text, "\n"):
		return l.fillLines(g)
	case leavesEmpty:
		return strings.TrimSpace(withoutHoles(g.text))
	case l.kind == body || isWholeList && (l.kind == object || strings.Contains(g.inserted[0].Text, "\n")):
		// The new items need lines of their own.
		g.text += "\n" + g.outer
		if !g.last {
			g.text += "  "
		}
		return l.fillLines(g)
	}
	return l.fillLine(g)
}

// fillTopLevel lends a file the line breaks that a block has after and before its braces.
func (l *List) fillTopLevel(g gap) string {
	if g.first {
		g.text = "\n" + g.text
	}
	if g.last && !strings.HasSuffix(g.text, "\n") {
		g.text += "\n"
	}
	if g.first {
		return strings.TrimPrefix(l.fillLines(g), "\n")
	}
	return l.fillLines(g)
}

// fillLine rewrites a gap within one line.
func (l *List) fillLine(g gap) string {
	// An empty part stands for a neighbour, so that a comma is put on its side.
	var parts []string
	if !g.first {
		parts = append(parts, "")
	}
	for _, item := range g.inserted {
		parts = append(parts, indent(item.Text, g.outer))
	}
	if !g.last {
		parts = append(parts, "")
	}
	text := strings.Join(parts, ", ")
	if comment := strings.Trim(withoutHoles(g.text), " \t,"); comment != "" {
		text = " " + comment + text
	}
	if l.kind == object && g.first {
		text = " " + text
	}
	if l.kind == object && g.last {
		text += " "
	}
	return text
}

// fillLines rewrites a gap that spans lines. New items go right after the item
// before, since a comment further down belongs to the item after.
func (l *List) fillLines(g gap) string {
	rows := strings.Split(g.text, "\n")
	// The head ends the line of the item before, and the tail starts that of the item after.
	head := rows[0]
	tail := withoutHoles(rows[len(rows)-1])
	if strings.Contains(head, hole) || strings.TrimSpace(head) == "" {
		head = strings.TrimRight(withoutHoles(head), " \t")
	}
	hasComma := strings.HasPrefix(strings.TrimSpace(head), ",")
	if l.kind == tuple && !g.first && len(g.inserted) > 0 && !hasComma {
		head = "," + head
	}
	if strings.HasPrefix(head, ",") && endsInHeredoc(g.previous) {
		head = "\n" + g.inner + head
	}

	var added []string
	for _, item := range g.inserted {
		text := g.inner + indent(item.Text, g.inner)
		// An object takes a comma if its last item had one, except after a heredoc.
		if l.kind == tuple || hasComma && !strings.Contains(item.Text, "<<") {
			text += ","
		}
		if item.Paragraph {
			added = append(added, "", text, "")
		} else {
			added = append(added, text)
		}
	}
	kept := l.keptRows(rows[1:len(rows)-1], g.inner)
	middle := slices.Concat(added, kept)
	if l.kind == file && g.last {
		// The comments at the end of a file belong to no item after.
		middle = slices.Concat(kept, added)
	}
	return strings.Join(slices.Concat([]string{head}, tidy(middle, g), []string{tail}), "\n")
}

// keptRows returns the whole lines of a gap that stay. A removed item's line stays only if it has a comment.
func (l *List) keptRows(rows []string, indentation string) (kept []string) {
	for _, row := range rows {
		rest := strings.TrimSpace(withoutHoles(row))
		switch {
		case slices.Contains(l.staleComments, rest):
			continue
		case !strings.Contains(row, hole):
			kept = append(kept, row)
		case rest != "":
			kept = append(kept, indentation+rest)
		}
	}
	return kept
}

// tidy leaves no two empty lines together, and none next to a bracket.
func tidy(rows []string, g gap) []string {
	empty := func(row string) bool { return strings.TrimSpace(row) == "" }
	rows = slices.CompactFunc(rows, func(a, b string) bool { return empty(a) && empty(b) })
	if g.first && len(rows) > 0 && empty(rows[0]) {
		rows = rows[1:]
	}
	if n := len(rows); g.last && n > 0 && empty(rows[n-1]) {
		rows = rows[:n-1]
	}
	return rows
}
