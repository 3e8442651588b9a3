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
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/tfsync/tfsync/internal/tf/lang"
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
	for _, edits := range files {
		for strings.HasPrefix(path.Join(prefix, edits[0].file.Name), "../") && filepath.Dir(base) != base {
			base, prefix = filepath.Dir(base), path.Join(filepath.Base(base), prefix)
		}
	}
	for _, edits := range files {
		patch = append(patch, filePatch(path.Join(prefix, edits[0].file.Name), edits)...)
	}
	return patch, base
}

func filePatch(name string, edits []edit) string {
	file := edits[0].file
	edited, secret := apply(edits, 0, len(file.Source)), secretLines(file)
	if len(secret) == 0 {
		// Code that passed terraform fmt should still pass.
		if bytes.Equal(hclwrite.Format(file.Source), file.Source) {
			edited = string(hclwrite.Format([]byte(edited)))
		}
		return unified(name, string(file.Source), edited, udiff.DefaultContextLines).String()
	}
	// Git needs one line after a change, and none before it.
	diff := unified(name, string(file.Source), edited, 1)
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

// byFile sorts edits into files. Many instances of one block ask for the same
// edit, and of two that clash the first stands.
func byFile(edits []edit) (files [][]edit) {
	slices.SortStableFunc(edits, func(a, b edit) int {
		return cmp.Or(cmp.Compare(a.file.Name, b.file.Name), a.start-b.start, a.end-b.end)
	})
	seen := map[edit]bool{}
	for i, e := range edits {
		// Findings about two plans each have their own copy of a file.
		if i > 0 && edits[i-1].file.Name == e.file.Name {
			if e.file = files[len(files)-1][0].file; !bytes.Equal(e.file.Source, edits[i].file.Source) {
				continue
			}
		}
		if len(files) == 0 || files[len(files)-1][0].file != e.file {
			files = append(files, []edit{e})
		} else if kept := files[len(files)-1]; !seen[e] && e.start >= kept[len(kept)-1].end {
			files[len(files)-1] = append(kept, e)
		}
		seen[e] = true
	}
	return files
}

// apply returns part of a file with its edits made, in the file's own line ends.
func apply(edits []edit, from, to int) string {
	source := edits[0].file.Source
	crlf := bytes.HasSuffix(source[:lineEnd(source, 0)], []byte("\r\n"))
	var b strings.Builder
	for _, e := range edits {
		if e.text = strings.ReplaceAll(e.text, "\r\n", "\n"); crlf {
			e.text = strings.ReplaceAll(e.text, "\n", "\r\n")
		}
		b.Write(source[from:e.start])
		b.WriteString(e.text)
		from = e.end
	}
	b.Write(source[from:to])
	return b.String()
}

// screen draws diffs for reading. They have no context, and no secret.
type screen struct{ secret map[*lang.File]map[int]bool }

func newScreen() screen { return screen{map[*lang.File]map[int]bool{}} }

func (s screen) diff(c cure) string {
	var b strings.Builder
	for _, edits := range byFile(c.resolved()) {
		file := edits[0].file
		if s.secret[file] == nil {
			s.secret[file] = secretLines(file)
		}
		from, to := lineStart(file.Source, edits[0].start), lineEnd(file.Source, edits[len(edits)-1].end)
		offset := bytes.Count(file.Source[:from], []byte("\n"))
		diff := unified(file.Name, string(file.Source[from:to]), apply(edits, from, to), 0)
		fmt.Fprintf(&b, "--- %s\n+++ %s\n", diff.From, diff.To)
		for _, h := range diff.Hunks {
			fmt.Fprintf(&b, "@@ -%d +%d @@\n", h.FromLine+offset, h.ToLine+offset)
			writeHunk(&b, h, func(i int) bool { return s.secret[file][h.FromLine+offset+i] })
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
