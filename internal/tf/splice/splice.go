// Package splice changes HCL files by byte ranges, so that everything else in
// them stays as it is: comments, spacing, line endings and a byte-order mark.
//
// New text is given with LF and without indentation, and takes on those of its
// surroundings.
package splice

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

const byteOrderMark = "\ufeff"

// Set collects edits to a folder's files. An edit that lies inside another,
// such as inside something that is removed, is dropped.
type Set struct {
	sources map[string][]byte
	edits   map[string][]edit
	lists   map[position]*List
}

type position struct {
	file   string
	offset int
}

type edit struct {
	start, end int
	text       string
}

// New starts a set of edits. A file that is not among the sources is empty.
func New(sources map[string][]byte) *Set {
	return &Set{sources: sources, edits: map[string][]edit{}, lists: map[position]*List{}}
}

// Replace puts text in the place of a range.
func (s *Set) Replace(at hcl.Range, text string) {
	s.Rewrite(at, indent(text, margin(s.sources[at.Filename], at.Start.Byte)))
}

// Rewrite is Replace for text that quotes the file, and so has its indentation already.
func (s *Set) Rewrite(at hcl.Range, text string) {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	s.edits[at.Filename] = append(s.edits[at.Filename], edit{at.Start.Byte, at.End.Byte, text})
}

// Cut removes a range, with its lines if it starts one. Unlike List.Remove it
// leaves the empty lines around it.
func (s *Set) Cut(at hcl.Range) {
	source := s.sources[at.Filename]
	if start := lineStart(source, at.Start.Byte); start+len(margin(source, at.Start.Byte)) == at.Start.Byte {
		at.Start.Byte = start
		at.End.Byte = lineEnd(source, at.End.Byte)
	}
	s.Rewrite(at, "")
}

// Text returns a range as the edits leave it, in the form of new text.
func (s *Set) Text(at hcl.Range) string {
	source := s.sources[at.Filename]
	text := apply(source, at.Start.Byte, at.End.Byte, s.resolve()[at.Filename], "\n")
	return strings.NewReplacer("\r", "", "\n"+margin(source, at.Start.Byte), "\n").Replace(string(text))
}

// Apply returns the files that change.
func (s *Set) Apply() map[string][]byte {
	changed := map[string][]byte{}
	for name, edits := range s.resolve() {
		if out := rewrite(s.sources[name], edits); !bytes.Equal(out, s.sources[name]) {
			changed[name] = out
		}
	}
	return changed
}

// Span returns where the lines from a file's first edit to its last start and end,
// and what the edits make of them. Unlike Apply it formats nothing, so that no
// line changes but those that are edited.
func (s *Set) Span(name string) (start, end int, text []byte) {
	source, edits := s.sources[name], s.resolve()[name]
	if len(edits) == 0 {
		return 0, 0, nil
	}
	start = lineStart(source, edits[0].start)
	end = lineEnd(source, edits[len(edits)-1].end)
	text = apply(source, start, end, edits, lineEnding(source))
	// A new item's edit starts on the line before it, which a diff could take for the item's last.
	next := lineEnd(source, start)
	if edits[0].end >= next && bytes.Equal(text[:lineEnd(text, 0)], source[start:next]) {
		return next, end, text[next-start:]
	}
	return start, end, text
}

// resolve returns each file's edits in order, without those inside others.
func (s *Set) resolve() map[string][]edit {
	all := map[string][]edit{}
	for _, replacements := range s.edits {
		slices.SortStableFunc(replacements, compareEdits)
	}
	for at, list := range s.lists {
		all[at.file] = append(all[at.file], list.edits(s.edits[at.file])...)
	}
	// Of two edits to one range the first stands, which must be the list's.
	for name, replacements := range s.edits {
		all[name] = append(all[name], replacements...)
	}
	for name, edits := range all {
		slices.SortStableFunc(edits, compareEdits)
		done := 0
		all[name] = slices.DeleteFunc(edits, func(e edit) bool {
			inside := e.start < done
			done = max(done, e.end)
			return inside
		})
	}
	return all
}

func compareEdits(a, b edit) int { return cmp.Or(a.start-b.start, b.end-a.end) }

// rewrite applies edits a paragraph at a time. A paragraph that was formatted is
// formatted again, since a new or lost line shifts its neighbours' equals signs.
func rewrite(source []byte, edits []edit) []byte {
	var out []byte
	done := 0
	for len(edits) > 0 {
		start := paragraphStart(source, edits[0].start)
		end := paragraphEnd(source, edits[0].end)
		n := 1
		for ; n < len(edits) && edits[n].start <= end; n++ {
			if edits[n].end >= end {
				end = paragraphEnd(source, edits[n].end)
			}
		}
		text := apply(source, start, end, edits[:n], lineEnding(source))
		if old := source[start:end]; bytes.Equal(hclwrite.Format(old), old) {
			text = hclwrite.Format(text)
		}
		out = append(out, source[done:start]...)
		out = append(out, text...)
		done = end
		edits = edits[n:]
	}
	return append(out, source[done:]...)
}

func lineEnding(source []byte) string {
	if bytes.HasSuffix(source[:lineEnd(source, 0)], []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

// apply returns the source from start to end, with the edits that lie in it.
func apply(source []byte, start, end int, edits []edit, newline string) []byte {
	var out []byte
	for _, e := range edits {
		if e.start >= start && e.end <= end {
			out = append(out, source[start:e.start]...)
			out = append(out, strings.ReplaceAll(e.text, "\n", newline)...)
			start = e.end
		}
	}
	return append(out, source[start:end]...)
}

// startsParagraph reports whether a line at the left margin follows an empty one.
func startsParagraph(source []byte, at int) bool {
	before := source[:at]
	return (bytes.HasSuffix(before, []byte("\n\n")) || bytes.HasSuffix(before, []byte("\n\r\n"))) &&
		at < len(source) && !strings.ContainsRune(" \t\r\n)]}", rune(source[at]))
}

func paragraphStart(source []byte, at int) int {
	for at > textStart(source) && !startsParagraph(source, at) {
		at--
	}
	return at
}

func paragraphEnd(source []byte, at int) int {
	for at < len(source) && !startsParagraph(source, at) {
		at++
	}
	return at
}

// textStart is the offset after a file's byte-order mark, or 0.
func textStart(source []byte) int {
	return len(source) - len(bytes.TrimPrefix(source, []byte(byteOrderMark)))
}

func lineStart(source []byte, at int) int { return bytes.LastIndexByte(source[:at], '\n') + 1 }

func lineEnd(source []byte, at int) int {
	rest, _, _ := bytes.Cut(source[at:], []byte("\n"))
	return min(at+len(rest)+1, len(source))
}

// margin is the indentation of the line that holds an offset.
func margin(source []byte, at int) string {
	row := source[lineStart(source, at):at]
	return string(row[:len(row)-len(bytes.TrimLeft(row, " \t"))])
}

// indent indents all but the first line.
func indent(text, by string) string {
	rows := strings.Split(text, "\n")
	for i := 1; i < len(rows); i++ {
		if rows[i] != "" {
			rows[i] = by + rows[i]
		}
	}
	return strings.Join(rows, "\n")
}
