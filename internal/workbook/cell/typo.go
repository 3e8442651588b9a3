package cell

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agext/levenshtein"

	"github.com/tfsync/tfsync/internal/didyoumean"
)

// IsTypo reports whether a new name is more likely a mistyped old one than the next of a series,
// such as web-2 beside web-1, or db-b beside db-a.
func IsTypo(typed, name string) bool {
	typed = strings.ToLower(typed)
	name = strings.ToLower(name)
	switch {
	case typed == name:
		return true
	case len(typed) > len(name)+2 || len(name) > len(typed)+2 || inSeries(typed, name):
		return false
	}
	return isClose(typed, name) || isSwap(typed, name)
}

// inSeries reports whether two names differ only in numbers, or in words of one or two letters.
func inSeries(a, b string) bool {
	words := func(name string) []string {
		return strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) })
	}
	// The same letters and digits, with other signs between them, are one name.
	if Fold(a) == Fold(b) {
		return false
	}
	return slices.EqualFunc(words(a), words(b), func(x, y string) bool {
		return x == y || len(x) == len(y) && len(x) <= 2
	})
}

// isSwap reports whether two neighbouring letters have changed places.
func isSwap(a, b string) bool {
	for i := 0; i+1 < len(a) && len(a) == len(b); i++ {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}

// isClose allows one wrong letter in three, and two at most.
func isClose(typed, name string) bool {
	return levenshtein.Distance(typed, name, nil) <= min(2, len(typed)/3)
}

// Nearest returns the name that is most like text, or "", and whether it is so close
// that text is probably a typo of it.
func Nearest(text string, names []string) (name string, isTypo bool) {
	name = didyoumean.Nearest(text, names)
	return name, name != "" && isClose(strings.ToLower(text), strings.ToLower(name))
}
