package cell

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestOrdinaryTextIsNotEscaped(t *testing.T) {
	for _, text := range []string{
		`DOMAIN\user`, `"v=spf1 -all"`, "${iam.principal.name}", "2001:db8::/32", "Zürich 東京", "=1+1", "None",
	} {
		if got := Escape(text); got != text {
			t.Errorf("Escape(%q) = %q", text, got)
		}
	}
}

func FuzzEscape(f *testing.F) {
	for _, text := range []string{
		" a;b=c ", "a:", "::", "null", "#N/A", InCode, `\u{41}`, `\u{`, "_x000D_", "a\r\nb\u00a0", "\ufeff", "${var.x}",
		`\`, "e\u0301", "\u0338",
	} {
		f.Add(text, ":b")
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		if !utf8.ValidString(a) || !utf8.ValidString(b) || a == "" || b == "" {
			return
		}
		for _, sep := range []string{",", "::", "\n", ";"} {
			text := Escape(a, sep) + sep + Escape(b, sep)
			items := Split(Clean(text), sep)
			for i, item := range items {
				items[i] = Unescape(item)
			}
			if !slices.Equal(items, []string{a, b}) {
				t.Fatalf("%q came back from %q as %q", []string{a, b}, text, items)
			}
		}
		if text := Escape(a); Unescape(Clean(text)) != a || IsMarker(text) || IsError(text) ||
			strings.Contains(text, "_x000D_") {
			t.Fatalf("%q does not survive as %q", a, text)
		}
		// Whatever a user types can be read.
		Unescape(a)
		Number(a)
	})
}

func TestNumber(t *testing.T) {
	for text, want := range map[string]string{
		"16": "16", "16.0": "16", "1.6E1": "16", "+016": "16", "0.50": "0.5", "9007199254740993": "9007199254740993",
		"1,024": "", "0x10": "", "Inf": "", "1_0": "", "1e999": "", "16 GB": "",
	} {
		if got, _ := Number(text); got != want {
			t.Errorf("Number(%q) = %q, want %q", text, got, want)
		}
	}
}

// FuzzClean checks what the comparison of cells rests on: cleaning twice changes nothing more.
func FuzzClean(f *testing.F) {
	for _, text := range []string{" a\r\nb ", "e\u200b\u0301", "\u00a0null\u00a0", "\r\ufeff\n", "\xff"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		once := Clean(text)
		if twice := Clean(once); twice != once {
			t.Fatalf("%q is cleaned to %q, and then to %q", text, once, twice)
		}
		if strings.ContainsAny(once, "\r\u00a0\u200b") || strings.TrimSpace(once) != once {
			t.Fatalf("%q is cleaned to %q", text, once)
		}
	})
}

// FuzzNumber checks that the plain spelling is a number in HCL, has the typed value, and is its own spelling.
func FuzzNumber(f *testing.F) {
	for _, text := range []string{"16.0", "-0.0", "+.5e1", "007", "1e-7", "9007199254740993", "1e31", "x"} {
		f.Add(text)
	}
	plain := regexp.MustCompile(`^-?(0|[1-9][0-9]*)(\.[0-9]*[1-9])?$`)
	f.Fuzz(func(t *testing.T, text string) {
		digits, ok := Number(text)
		if !ok {
			return
		}
		typed, _ := strconv.ParseFloat(text, 64)
		value, _ := strconv.ParseFloat(digits, 64)
		again, _ := Number(digits)
		if !plain.MatchString(digits) || digits == "-0" || value != typed || again != digits {
			t.Fatalf("%q is spelt %q, and then %q", text, digits, again)
		}
	})
}

func FuzzEqualFolded(f *testing.F) {
	f.Add("LB-Listener", " lb listener!")
	f.Add("VCNs", "VCN")
	f.Add("Zürich\xff1", "ZÜRICH 1")
	f.Fuzz(func(t *testing.T, a, b string) {
		if got := EqualFolded(a, b); got != (Fold(a) == Fold(b)) {
			t.Fatalf("EqualFolded(%q, %q) = %v", a, b, got)
		}
	})
}
