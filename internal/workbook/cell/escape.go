// Package cell is the grammar of a workbook's cells: escapes, lists, records and
// tags. It knows no sheet and no resource.
package cell

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Empty stands for an empty string where a blank would mean that there is nothing.
const Empty = `\u{}`

var (
	escapePattern = regexp.MustCompile(`\\u\{([0-9a-fA-F]{0,6})\}`)
	// The file format reads _x000D_ as an escape of its own.
	formatEscape = regexp.MustCompile(`^_x[0-9a-fA-F]{4}`)
)

// Escape writes text so that Clean, Split on the separators and Unescape give it
// back. A character that the grammar cannot hold becomes \u{hex}. Nothing else
// is special, so ordinary cells, with their quotes and backslashes, are as CD3
// writes them.
func Escape(text string, separators ...string) string {
	var b strings.Builder
	done := 0
	composed := norm.NFC.IsNormalString(text)
	for i, r := range text {
		// Clean would join an accent to what is before it, which may be a separator.
		joins := r > unicode.MaxASCII && (!composed || i == 0 && !norm.NFC.PropertiesString(text).BoundaryBefore())
		if !joins && !needsEscape(text, i, r, separators) {
			continue
		}
		fmt.Fprintf(&b, `%s\u{%x}`, text[done:i], r)
		_, size := utf8.DecodeRuneInString(text[i:])
		done = i + size
	}
	if done == 0 {
		return text
	}
	return b.String() + text[done:]
}

// needsEscape reports whether the rune r, at byte i of text, would be lost or misread as it is.
func needsEscape(text string, i int, r rune, separators []string) bool {
	rest := text[i:]
	edge := i == 0 || len(rest) == utf8.RuneLen(r)
	switch {
	case r == ' ' && edge, r != ' ' && unicode.IsSpace(r), unicode.IsControl(r), isInvisible(r):
		return true
	case i == 0 && (meansBlank(text) || IsMarker(text) || IsError(text)):
		return true
	case strings.HasPrefix(rest, `\u{`), strings.HasPrefix(rest, "${oci_"), strings.HasPrefix(rest, "${var."):
		return true
	case r == '_' && formatEscape.MatchString(rest):
		return true
	}
	for _, sep := range separators {
		// At an edge, half of "::" would join the separator beside it.
		if strings.HasPrefix(rest, sep) || edge && strings.ContainsRune(sep, r) {
			return true
		}
	}
	return false
}

func isInvisible(r rune) bool { return r == 0x200b || r == 0xfeff || r == 0xfffe || r == 0xffff }

// Unescape is the inverse of Escape.
func Unescape(text string) string {
	if !strings.Contains(text, `\u{`) {
		return text
	}
	return escapePattern.ReplaceAllStringFunc(text, func(match string) string {
		if match == Empty {
			return ""
		}
		code, err := strconv.ParseInt(match[3:len(match)-1], 16, 32)
		if err != nil || !utf8.ValidRune(rune(code)) {
			return match
		}
		return string(rune(code))
	})
}

// Clean removes what editors and the clipboard add to a cell: padding, no-break
// and zero-width spaces, and CR. Accents are composed, as in Terraform.
// The words that CD3 reads as blank become "".
func Clean(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return r == '\r' || r > unicode.MaxASCII }) {
		text = strings.Map(func(r rune) rune {
			switch {
			case isInvisible(r):
				return -1
			case r == '\r':
				return '\n'
			case r == 0xa0 || r == 0x202f || r == 0x2007:
				return ' '
			}
			return r
		}, strings.ReplaceAll(text, "\r\n", "\n"))
		text = norm.NFC.String(text)
	}
	text = strings.TrimSpace(text)
	if meansBlank(text) {
		return ""
	}
	return text
}

func meansBlank(text string) bool {
	switch text {
	case "nan", "NA", "N/A", "n/a", "null", "NULL":
		return true
	}
	return false
}

// What a cell shows in place of a value that it cannot hold.
const (
	InCode  = "(set in the code)"
	TooLong = "(too long for a cell: set in the code)"
)

// IsMarker reports whether text is InCode or TooLong.
func IsMarker(text string) bool { return text == InCode || text == TooLong }

// IsError reports whether text is what a failed formula shows.
func IsError(text string) bool {
	switch text {
	case "#N/A", "#REF!", "#NAME?", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!":
		return true
	}
	return false
}

// Fits reports whether Excel can hold text in one cell. It counts UTF-16 units.
func Fits(text string) bool {
	const limit = 32767
	if len(text) <= limit {
		return true
	}
	units := 0
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return units <= limit
}
