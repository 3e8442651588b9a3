package model

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const maxLabel = 64

// Slug turns a display name into part of an identifier: lower-case letters and
// digits, with "_" between words. Accents are dropped; other scripts stay,
// since HCL allows them.
func Slug(name string) string {
	bare := strings.Map(func(r rune) rune {
		if isAccent := r >= 0x300 && r <= 0x36f; isAccent {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(name))
	words := strings.FieldsFunc(norm.NFC.String(bare), func(r rune) bool {
		// Letters past the basic plane are newer than the tables of some HCL versions.
		return r > 0xffff || !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	runes := []rune(strings.Join(words, "_"))
	return strings.TrimRight(string(runes[:min(len(runes), maxLabel)]), "_")
}

// Wish describes a thing that needs a label: the name of a block, a for_each key or a variable.
type Wish struct {
	// Name is the thing's display name.
	Name string
	// Noun stands in for an empty name, and goes before a leading digit.
	Noun string
	// Context holds the names that can tell namesakes apart, nearest first:
	// the parent, the compartment, the region.
	Context []string
}

// Labels gives each wish an identifier that is not taken. Things of one name are told
// apart by their context. Only where that fails does the order of the wishes
// count, so callers sort them by something stable.
func Labels(wishes []Wish, taken func(label string) bool) []string {
	labels := make([]string, len(wishes))
	used := map[string]bool{}
	claim := func(i int, label string) {
		if !used[label] && !taken(label) {
			labels[i] = label
			used[label] = true
		}
	}

	depth := 0
	for _, w := range wishes {
		depth = max(depth, len(w.Context))
	}
	for level := noContext; level < depth; level++ {
		wantedBy := map[string][]int{}
		for i, w := range wishes {
			if labels[i] == "" && level < len(w.Context) {
				label := w.label(level)
				wantedBy[label] = append(wantedBy[label], i)
			}
		}
		for label, indexes := range wantedBy {
			if len(indexes) == 1 {
				claim(indexes[0], label)
			}
		}
	}

	// The rest are numbered: app, app_2, app_3.
	attempts := map[string]int{}
	for i, w := range wishes {
		base := w.label(noContext)
		for labels[i] == "" {
			attempts[base]++
			claim(i, numbered(base, attempts[base]))
		}
	}
	return labels
}

// noContext is the level of a label that is made from the name alone.
const noContext = -1

func numbered(label string, n int) string {
	if n == 1 {
		return label
	}
	return label + "_" + strconv.Itoa(n)
}

// label is the name, after the given entry of the context if there is one.
func (w Wish) label(level int) string {
	label := Slug(w.Name)
	if label == "" {
		label = Slug(w.Noun)
	}
	if level != noContext {
		switch context := Slug(w.Context[level]); {
		case context == "" || strings.HasPrefix(label+"_", context+"_"):
			// The context would add nothing.
		case startsWithLetter(context):
			label = Phrase(context, label)
		default:
			label = Phrase(label, context)
		}
	}
	if !startsWithLetter(label) {
		label = Phrase(w.Noun, label)
	}
	return label
}

func startsWithLetter(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLetter(first)
}
