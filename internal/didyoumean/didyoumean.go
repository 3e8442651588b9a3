// Package didyoumean finds the name that a mistyped one was meant to be.
package didyoumean

import (
	"strings"

	"github.com/agext/levenshtein"
)

// minSimilarity is where names stop looking alike, on a scale from 0 to 1.
const minSimilarity = 0.5

// Nearest returns the most similar name, or "" if none is close.
func Nearest(typed string, names []string) string {
	best := ""
	bestScore := minSimilarity
	for _, name := range names {
		score := levenshtein.Similarity(strings.ToLower(typed), strings.ToLower(name), nil)
		if score > bestScore || score == bestScore && name < best {
			best = name
			bestScore = score
		}
	}
	return best
}

// Hint is ` (did you mean "x"?)` for a message, or "".
func Hint(typed string, names []string) string {
	if name := Nearest(typed, names); name != "" {
		return ` (did you mean "` + name + `"?)`
	}
	return ""
}
