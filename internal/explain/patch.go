package explain

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tfsync/tfsync/internal/tf/eval"
	"github.com/tfsync/tfsync/internal/tf/lang"
	"github.com/tfsync/tfsync/internal/tf/splice"
)

// Patch returns the edits of some reports as one patch, which is empty if they
// have none, and the folder in which git apply takes it. That is dir, the
// absolute path of the code, unless a file outside it needs an edit.
func Patch(dir string, reports ...*Report) (patch []byte, base string) {
	files := map[string][]byte{}
	var code *eval.Code
	for _, report := range reports {
		code = report.code
		for name, edited := range filesOf(code) {
			files[name] = combined(code.OnDisk(name), edited, files[name])
		}
	}
	base = dir
	prefix := ""
	for name := range files {
		for strings.HasPrefix(path.Join(prefix, name), "../") && filepath.Dir(base) != base {
			prefix = path.Join(filepath.Base(base), prefix)
			base = filepath.Dir(base)
		}
	}
	for _, name := range sortedKeys(files) {
		source := code.OnDisk(name)
		patch = append(patch, filePatch(path.Join(prefix, name), source, files[name], secretLines(code, name))...)
	}
	return patch, base
}

// combined has the edits of two versions of a file. Where they clash, it has those of the first.
func combined(source, first, second []byte) []byte {
	if second == nil {
		return first
	}
	edits := lineEdits(string(source), string(first))
	for _, e := range lineEdits(string(source), string(second)) {
		clashes := func(other udiff.Edit) bool { return e.Start <= other.End && other.Start <= e.End }
		if !slices.ContainsFunc(edits, clashes) {
			edits = append(edits, e)
		}
	}
	both, _ := udiff.ApplyBytes(source, edits) // they are in range, and do not overlap
	return both
}

// filesOf returns the edited files of some code. One that holds a secret is not
// formatted, since a line whose spacing changes would bring itself and the next into the patch.
func filesOf(code *eval.Code) map[string][]byte {
	files := code.Edits()
	for name, edited := range files {
		if len(secretLines(code, name)) > 0 {
			files[name] = unshifted(code.OnDisk(name), edited)
		}
	}
	return files
}

// unshifted gives the lines that differ only in spacing their old form.
func unshifted(source, edited []byte) []byte {
	before := linesOf(source)
	after := linesOf(edited)
	var lines []string
	next := 0
	for _, run := range diffLines(unspaced(before), unspaced(after)) {
		lines = append(lines, before[next:run.Start]...)
		lines = append(lines, after[run.ReplStart:run.ReplEnd]...)
		next = run.End
	}
	return []byte(strings.Join(append(lines, before[next:]...), ""))
}

// linesOf leaves each line its ending.
func linesOf(text []byte) []string { return strings.SplitAfter(string(text), "\n") }

var padding = regexp.MustCompile(` +(=|#|//)`)

// unspaced drops the spaces in which formatting can differ: those before a line, an equals sign or a comment.
func unspaced(lines []string) []string {
	plain := make([]string, len(lines))
	for i, line := range lines {
		plain[i] = strings.TrimLeft(line, " \t")
		if strings.Contains(plain[i], "  ") {
			plain[i] = padding.ReplaceAllString(plain[i], " $1")
		}
	}
	return plain
}

// filePatch has as little context as git allows in a file with secrets, which are by line.
func filePatch(name string, source, edited []byte, secret map[int]bool) string {
	if len(secret) == 0 {
		return unified(name, string(source), string(edited), udiff.DefaultContextLines).String()
	}
	// Git needs one line after a change, and none before it.
	diff := unified(name, string(source), string(edited), 1)
	for _, h := range diff.Hunks {
		if secret[h.FromLine] && h.Lines[0].Kind == udiff.Equal {
			h.Lines = h.Lines[1:]
			h.FromLine++
			h.ToLine++
		}
	}
	return withEmptyRangeSpelledOut(diff)
}

// withEmptyRangeSpelledOut prints a diff whose last hunk may have no context, since it ends
// the file. For a side without lines, udiff would leave the count out, which stands for 1.
func withEmptyRangeSpelledOut(diff udiff.UnifiedDiff) string {
	text := diff.String()
	if len(diff.Hunks) == 0 {
		return text
	}
	last := diff.Hunks[len(diff.Hunks)-1]
	removed := countLines(last, udiff.Delete)
	added := countLines(last, udiff.Insert)
	if countLines(last, udiff.Equal) > 0 || last.FromLine == 1 || removed > 0 && added > 0 {
		return text
	}
	start := strings.LastIndex(text, "\n@@ ") + 1
	_, lines, _ := strings.Cut(text[start:], "\n")
	return fmt.Sprintf("%s@@ -%d,%d +%d,%d @@\n%s", text[:start], last.FromLine, removed, last.ToLine, added, lines)
}

func unified(name, before, after string, context int) udiff.UnifiedDiff {
	// The edits come from the same text, so they cannot be out of range.
	diff, _ := udiff.ToUnifiedDiff("a/"+name, "b/"+name, before, lineEdits(before, after), context)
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
		if !done[e.key] {
			e.do(files[len(files)-1].edits)
			done[e.key] = true
		}
	}
	return files
}

// files returns those that the edits change.
func (c codeFix) files() map[string][]byte {
	files := map[string][]byte{}
	for _, file := range byFile(c.resolved()) {
		maps.Copy(files, file.edits.Apply())
	}
	return files
}
