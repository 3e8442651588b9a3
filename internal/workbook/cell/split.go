package cell

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Split returns the items of a list, trimmed and still escaped. Blank items are
// dropped, and a line break separates items too.
func Split(text, sep string) []string {
	var items []string
	for item := range strings.SplitSeq(strings.ReplaceAll(text, "\n", sep), sep) {
		item = strings.TrimSpace(item)
		if item != "" {
			items = append(items, item)
		}
	}
	return items
}

// Fields returns exactly n fields, trimmed and still escaped. Missing ones are
// blank, and the last holds all that is left.
func Fields(text, sep string, n int) []string {
	fields := make([]string, n)
	for i, field := range strings.SplitN(text, sep, n) {
		fields[i] = strings.TrimSpace(field)
	}
	return fields
}

// CutLast splits at the last sep. Without one, all of text is after.
func CutLast(text, sep string) (before, after string) {
	i := strings.LastIndex(text, sep)
	if i < 0 {
		return "", strings.TrimSpace(text)
	}
	return strings.TrimSpace(text[:i]), strings.TrimSpace(text[i+len(sep):])
}

// Fold reduces a sheet name, header or keyword to its letters and digits in
// lower case, so that spelling variants compare equal.
func Fold(text string) string {
	return strings.Map(func(r rune) rune {
		if isFoldedAway(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}

func isFoldedAway(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// EqualFolded reports whether two texts have the same Fold. It stops at the first difference,
// which matters where every sheet's name is compared with every other.
func EqualFolded(a, b string) bool {
	for {
		a = strings.TrimLeftFunc(a, isFoldedAway)
		b = strings.TrimLeftFunc(b, isFoldedAway)
		if a == "" || b == "" {
			return a == b
		}
		x, xSize := utf8.DecodeRuneInString(a)
		y, ySize := utf8.DecodeRuneInString(b)
		if unicode.ToLower(x) != unicode.ToLower(y) {
			return false
		}
		a = a[xSize:]
		b = b[ySize:]
	}
}

// Bool reads any of the ways in which workbooks say yes and no.
func Bool(text string) (value, ok bool) {
	switch strings.ToLower(text) {
	case "true", "y", "yes", "1", "1.0", "on", "enabled":
		return true, true
	case "false", "n", "no", "0", "0.0", "off", "disabled":
		return false, true
	}
	return false, false
}

var (
	integerPattern = regexp.MustCompile(`^(0|-?[1-9][0-9]*)$`)
	numberPattern  = regexp.MustCompile(`^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$`)
)

// Number returns a number's plainest spelling: "16.0" and "1.6E1" are "16".
func Number(text string) (digits string, ok bool) {
	if integerPattern.MatchString(text) {
		return text, true
	}
	if !numberPattern.MatchString(text) {
		return "", false
	}
	f, err := strconv.ParseFloat(text, 64)
	if err != nil || math.Abs(f) > 1e30 {
		return "", false
	}
	// Adding zero turns -0 into 0.
	return strconv.FormatFloat(f+0, 'f', -1, 64), true
}
