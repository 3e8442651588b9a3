package explain

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tfsync/tfsync/internal/tf/lang"
	"github.com/tfsync/tfsync/internal/tf/splice"
)

// Patch returns the edits of the findings as one patch, which is empty if they
// have none, and the folder in which git apply takes it. That is dir, the
// absolute path of the code, unless a module outside it needs an edit.
func Patch(dir string, findings []*Finding) (patch []byte, base string) {
	var all cure
	for _, f := range findings {
		all.edits, all.ignores = append(all.edits, f.fix.edits...), append(all.ignores, f.fix.ignores...)
	}
	files := byFile(all.resolved())

	base, prefix := dir, ""
	for _, file := range files {
		for strings.HasPrefix(path.Join(prefix, file.Name), "../") && filepath.Dir(base) != base {
			base, prefix = filepath.Dir(base), path.Join(filepath.Base(base), prefix)
		}
	}
	for _, file := range files {
		patch = append(patch, file.patch(path.Join(prefix, file.Name))...)
	}
	return patch, base
}

func (file editedFile) patch(name string) string {
	secret := secretLines(file.File)
	if len(secret) == 0 {
		edited, changed := file.edits.Apply()[file.Name]
		if !changed {
			return ""
		}
		return unified(name, string(file.Source), string(edited), udiff.DefaultContextLines).String()
	}
	// Formatting could shift a secret's line, and so put it in the patch.
	start, end, text := file.edits.Span(file.Name)
	edited := slices.Concat(file.Source[:start], text, file.Source[end:])
	// Git needs one line after a change, and none before it.
	diff := unified(name, string(file.Source), string(edited), 1)
	for _, h := range diff.Hunks {
		if secret[h.FromLine] && h.Lines[0].Kind == udiff.Equal {
			h.Lines, h.FromLine, h.ToLine = h.Lines[1:], h.FromLine+1, h.ToLine+1
		}
	}
	return diff.String()
}

func unified(name, before, after string, context int) udiff.UnifiedDiff {
	// The edits come from the same text, so they cannot be out of range.
	diff, _ := udiff.ToUnifiedDiff("a/"+name, "b/"+name, before, udiff.Lines(before, after), context)
	return diff
}

type editedFile struct {
	*lang.File
	edits *splice.Set
}

// byFile makes each edit once, and returns the files in the order of their names.
func byFile(edits []edit) (files []editedFile) {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.file.Name, b.file.Name) })
	done := map[editKey]bool{}
	for i, e := range edits {
		if i == 0 || edits[i-1].file.Name != e.file.Name {
			files = append(files, editedFile{e.file, splice.New(map[string][]byte{e.file.Name: e.file.Source})})
		}
		// Findings about two plans each have their own copy of a file.
		if file := files[len(files)-1]; !done[e.key] && bytes.Equal(file.Source, e.file.Source) {
			e.do(file.edits)
			done[e.key] = true
		}
	}
	return files
}

// screen draws diffs for reading. They have no context, and no secret.
type screen struct{ secret map[*lang.File]map[int]bool }

func newScreen() screen { return screen{map[*lang.File]map[int]bool{}} }

func (s screen) diff(c cure) string {
	var b strings.Builder
	for _, file := range byFile(c.resolved()) {
		if s.secret[file.File] == nil {
			s.secret[file.File] = secretLines(file.File)
		}
		start, end, text := file.edits.Span(file.Name)
		offset := bytes.Count(file.Source[:start], []byte("\n"))
		diff := unified(file.Name, string(file.Source[start:end]), string(text), 0)
		fmt.Fprintf(&b, "--- %s\n+++ %s\n", diff.From, diff.To)
		for _, h := range diff.Hunks {
			fmt.Fprintf(&b, "@@ -%d +%d @@\n", h.FromLine+offset, h.ToLine+offset)
			writeHunk(&b, h, func(i int) bool { return s.secret[file.File][h.FromLine+offset+i] })
		}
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
