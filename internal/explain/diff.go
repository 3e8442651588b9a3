package explain

import (
	"bytes"
	"slices"
	"sort"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/aymanbagabas/go-udiff/lcs"
)

// exactUpTo is a number of changed lines for which lcs.DiffLines is sure to find each edit.
// From about twice that, it gives up and calls all the lines in between changed.
const exactUpTo = 50

// diffLines is lcs.DiffLines for any number of edits. A line that is wrongly called changed would be
// quoted in a patch, even if it holds a secret. So a large diff is split at lines that surely stay.
func diffLines(before, after []string) []lcs.Diff {
	runs := lcs.DiffLines(before, after)
	changed := 0
	for _, run := range runs {
		changed += run.End - run.Start + run.ReplEnd - run.ReplStart
	}
	if changed <= exactUpTo {
		return runs
	}
	staying := anchors(before, after)
	if len(staying) == 0 {
		return runs
	}
	runs = nil
	var from linePair
	for _, to := range append(staying, linePair{len(before), len(after)}) {
		if from != to {
			section := diffLines(before[from.before:to.before], after[from.after:to.after])
			runs = append(runs, shifted(section, from)...)
		}
		from = linePair{to.before + 1, to.after + 1}
	}
	return runs
}

// linePair is the index of one line in both versions.
type linePair struct{ before, after int }

func shifted(runs []lcs.Diff, by linePair) []lcs.Diff {
	for i := range runs {
		runs[i].Start += by.before
		runs[i].End += by.before
		runs[i].ReplStart += by.after
		runs[i].ReplEnd += by.after
	}
	return runs
}

// anchors pairs the lines that occur equally often in both versions, first with first. It goes by
// the lines that occur once, or where there are none, by the rarest.
func anchors(before, after []string) []linePair {
	inBefore := indexesByLine(before)
	inAfter := indexesByLine(after)
	rarest := len(before) + 1
	for line, indexes := range inBefore {
		if len(indexes) == len(inAfter[line]) {
			rarest = min(rarest, len(indexes))
		}
	}
	var pairs []linePair
	met := map[string]int{}
	for i, line := range before {
		if len(inBefore[line]) == rarest && len(inAfter[line]) == rarest {
			pairs = append(pairs, linePair{i, inAfter[line][met[line]]})
			met[line]++
		}
	}
	return longestInOrder(pairs)
}

func indexesByLine(lines []string) map[string][]int {
	indexes := make(map[string][]int, len(lines))
	for i, line := range lines {
		indexes[line] = append(indexes[line], i)
	}
	return indexes
}

// longestInOrder returns the most pairs that ascend on both sides, given pairs that ascend on the first.
func longestInOrder(pairs []linePair) []linePair {
	// ends[n] is the pair that ends the best sequence of length n+1 so far.
	var ends []int
	previous := make([]int, len(pairs))
	for i, pair := range pairs {
		n := sort.Search(len(ends), func(n int) bool { return pairs[ends[n]].after > pair.after })
		if n > 0 {
			previous[i] = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, i)
		}
		ends[n] = i
	}
	longest := make([]linePair, len(ends))
	for n := len(ends) - 1; n >= 0; n-- {
		longest[n] = pairs[ends[n]]
		if n > 0 {
			ends[n-1] = previous[ends[n]]
		}
	}
	return longest
}

// lineEdits is udiff.Lines by way of diffLines.
func lineEdits(before, after string) (edits []udiff.Edit) {
	old := splitLines(before)
	edited := splitLines(after)
	offsets := make([]int, len(old)+1)
	for i, line := range old {
		offsets[i+1] = offsets[i] + len(line)
	}
	for _, run := range diffLines(old, edited) {
		text := strings.Join(edited[run.ReplStart:run.ReplEnd], "")
		edits = append(edits, udiff.Edit{Start: offsets[run.Start], End: offsets[run.End], New: text})
	}
	return edits
}

// splitLines is linesOf without the empty line after the last line break.
func splitLines(text string) []string { return slices.Collect(strings.Lines(text)) }

// lineNumbers has, for each line of an edited file and for its end, the number that the line had before.
type lineNumbers []int

func (n lineNumbers) of(line int) int { return n[min(max(line, 1), len(n))-1] }

// originalLines numbers a line that takes the place of another as that one, and a new line as the next.
func originalLines(before, after []byte) (numbers lineNumbers) {
	old := splitLines(string(before))
	next := 0
	keepUpTo := func(end int) {
		for ; next < end; next++ {
			numbers = append(numbers, next+1)
		}
	}
	if !bytes.Equal(before, after) {
		for _, run := range diffLines(old, splitLines(string(after))) {
			keepUpTo(run.Start)
			for i := range run.ReplEnd - run.ReplStart {
				numbers = append(numbers, min(run.Start+i, run.End)+1)
			}
			next = run.End
		}
	}
	keepUpTo(len(old) + 1)
	return numbers
}
