package explain

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tfsync/tfsync/internal/origin"
	"github.com/tfsync/tfsync/internal/tf/eval"
)

// diffView draws diffs for reading. They have no context, and no secret. Their lines are those of the files on disk.
type diffView struct {
	code *eval.Code
	// secrets and lines are caches, since thousands of edits may be in one file.
	secrets map[string]map[int]bool
	lines   map[fileVersion]lineNumbers
}

// fileVersion identifies the content of a file without hashing it.
type fileVersion struct {
	name  string
	first *byte
}

func newDiffView(code *eval.Code) diffView {
	return diffView{code: code, secrets: map[string]map[int]bool{}, lines: map[fileVersion]lineNumbers{}}
}

// lineOnDisk takes a line of a file, as some edits have left it, back to the file that the user has.
func (s diffView) lineOnDisk(name string, edited []byte, line int) int {
	if len(edited) == 0 {
		return line
	}
	key := fileVersion{name, &edited[0]}
	if s.lines[key] == nil {
		s.lines[key] = originalLines(s.code.OnDisk(name), edited)
	}
	return s.lines[key].of(line)
}

// locationOnDisk does the same for a "file:line" of edited code.
func (s diffView) locationOnDisk(edited *eval.Code, location string) string {
	colon := strings.LastIndexByte(location, ':')
	line, err := strconv.Atoi(location[colon+1:])
	if colon < 0 || err != nil {
		return location
	}
	name := location[:colon]
	source, _ := edited.Source(name) // it has been read
	return fmt.Sprintf("%s:%d", name, s.lineOnDisk(name, source, line))
}

func (s diffView) secret(name string) map[int]bool {
	if s.secrets[name] == nil {
		s.secrets[name] = secretLines(s.code, name)
	}
	return s.secrets[name]
}

// diffs returns one for each file that a fix edits.
func (s diffView) diffs(c codeFix) (texts []string) {
	for _, file := range byFile(c.resolved()) {
		start, end, edited := file.edits.Span(file.Name)
		offset := bytes.Count(file.Source[:start], []byte("\n"))
		hunks := unified(file.Name, string(file.Source[start:end]), string(edited), 0).Hunks
		for _, h := range hunks {
			h.FromLine += offset
			h.ToLine += offset
		}
		texts = append(texts, s.draw(file.Name, hunks))
	}
	return texts
}

func (s diffView) step(step origin.Step) string { return s.draw(step.File, s.hunksOf(step)) }

// hunksOf leaves out the lines that only shift, as they do where equals signs are aligned.
func (s diffView) hunksOf(step origin.Step) []*udiff.Hunk {
	before := linesOf(step.Before)
	after := linesOf(step.After)
	old := unspaced(before)
	edited := unspaced(after)
	var hunks []*udiff.Hunk
	for _, run := range diffLines(old, edited) {
		// A new block ends as the one before it does, which a diff could take for its first line.
		for run.Start == run.End && run.End < len(old) && old[run.End] == edited[run.ReplStart] &&
			strings.IndexAny(old[run.End], "}])") == 0 {
			run.Start++
			run.End++
			run.ReplStart++
			run.ReplEnd++
		}
		line := s.lineOnDisk(step.File, step.Source, step.LinesAbove+run.Start+1)
		h := &udiff.Hunk{FromLine: line, ToLine: line}
		for _, text := range before[run.Start:run.End] {
			h.Lines = append(h.Lines, udiff.Line{Kind: udiff.Delete, Content: text})
		}
		for _, text := range after[run.ReplStart:run.ReplEnd] {
			h.Lines = append(h.Lines, udiff.Line{Kind: udiff.Insert, Content: text})
		}
		hunks = append(hunks, h)
	}
	return hunks
}

// locate returns the "file:line" of a step.
func (s diffView) locate(step origin.Step) string {
	if hunks := s.hunksOf(step); len(hunks) > 0 {
		return fmt.Sprintf("%s:%d", step.File, hunks[0].FromLine)
	}
	return ""
}

// quotesSecret reports whether a secret is on a line that a step changes, or on the next, which git needs.
func (s diffView) quotesSecret(step origin.Step) bool {
	secret := s.secret(step.File)
	return len(secret) > 0 && slices.ContainsFunc(s.hunksOf(step), func(h *udiff.Hunk) bool {
		for line := h.FromLine; line <= h.FromLine+countLines(h, udiff.Delete); line++ {
			if secret[line] {
				return true
			}
		}
		return false
	})
}

func (s diffView) draw(name string, hunks []*udiff.Hunk) string {
	var b strings.Builder
	fmt.Fprintf(&b, "--- a/%s\n+++ b/%[1]s\n", name)
	for _, h := range hunks {
		fmt.Fprintf(&b, "@@ -%d +%d @@\n", h.FromLine, h.ToLine)
		writeHunk(&b, h, func(i int) bool { return s.secret(name)[h.FromLine+i] })
	}
	return b.String()
}

func writeHunk(b *strings.Builder, h *udiff.Hunk, isSecret func(oldLine int) bool) {
	old := 0
	for _, l := range h.Lines {
		if l.Kind != udiff.Delete {
			continue
		}
		if isSecret(old) {
			b.WriteString(" (these lines hold a secret; --patch has the edit)\n")
			return
		}
		old++
	}
	for _, l := range h.Lines {
		sign := "+"
		if l.Kind == udiff.Delete {
			sign = "-"
		}
		b.WriteString(sign + strings.TrimRight(l.Content, "\r\n") + "\n")
	}
}
