package didyoumean

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

// Closest returns up to so many of the names that are similar to what was typed, or contain it. The best comes first.
func Closest(typed string, names []string, most int) []string {
	typed = strings.ToLower(typed)
	scores := map[string]float64{}
	for _, name := range names {
		lower := strings.ToLower(name)
		score := levenshtein.Similarity(typed, lower, nil)
		if score >= minSimilarity || strings.Contains(lower, typed) {
			scores[name] = score
		}
	}
	closest := slices.SortedFunc(maps.Keys(scores), func(a, b string) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b))
	})
	return closest[:min(len(closest), most)]
}
