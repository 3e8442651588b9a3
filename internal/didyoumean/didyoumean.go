// Package didyoumean finds the name that a mistyped one was meant to be.
package didyoumean

import (
	"strings"

	"github.com/agext/levenshtein"
)

// Nearest returns the most similar name, or "" if none is close.
func Nearest(typed string, names []string) string {
	best, bestScore := "", 0.5
	for _, name := range names {
		score := levenshtein.Similarity(strings.ToLower(typed), strings.ToLower(name), nil)
		if score > bestScore || score == bestScore && name < best {
			best, bestScore = name, score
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
