package explain

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/tfsync/tfsync/internal/origin"
	"github.com/tfsync/tfsync/internal/tf/eval"
)

// screen draws diffs for reading. They have no context, and no secret. Their lines are those of the files on disk.
type screen struct {
	code    *eval.Code
	secrets map[string]map[int]bool
}

func newScreen(code *eval.Code) screen { return screen{code, map[string]map[int]bool{}} }

func (s screen) secret(name string) map[int]bool {
	if s.secrets[name] == nil {
		s.secrets[name] = secretLines(s.code, name)
	}
	return s.secrets[name]
}

func (s screen) diff(c cure) (text string) {
	for _, file := range byFile(c.resolved()) {
		start, end, edited := file.edits.Span(file.Name)
		offset := bytes.Count(file.Source[:start], []byte("\n"))
		hunks := unified(file.Name, string(file.Source[start:end]), string(edited), 0).Hunks
		for _, h := range hunks {
			h.FromLine += offset
			h.ToLine += offset
		}
		text += s.draw(file.Name, hunks)
	}
	return text
}

func (s screen) step(step origin.Step) string { return s.draw(step.File, s.hunksOf(step)) }

// hunksOf leaves out the lines that only shift, as they do where equals signs are aligned.
func (s screen) hunksOf(step origin.Step) []*udiff.Hunk {
	before, after := linesOf(step.Before), linesOf(step.After)
	var hunks []*udiff.Hunk
	old, edited := unspaced(before), unspaced(after)
	for _, run := range lcs.DiffLines(old, edited) {
		// A new block ends as the one before it does, which a diff could take for its first line.
		for run.Start == run.End && run.End < len(old) && old[run.End] == edited[run.ReplStart] &&
			strings.IndexAny(old[run.End], "}])") == 0 {
			run.Start++
			run.End++
			run.ReplStart++
			run.ReplEnd++
		}
		line := lineBefore(s.code.OnDisk(step.File), step.Before, run.Start+1)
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
func (s screen) locate(step origin.Step) string {
	if hunks := s.hunksOf(step); len(hunks) > 0 {
		return fmt.Sprintf("%s:%d", step.File, hunks[0].FromLine)
	}
	return ""
}

// quotesSecret reports whether a secret is on a line that a step changes, or on the next, which git needs.
func (s screen) quotesSecret(step origin.Step) bool {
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

func (s screen) draw(name string, hunks []*udiff.Hunk) string {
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
