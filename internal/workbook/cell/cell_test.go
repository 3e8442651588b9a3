package cell

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestOrdinaryTextIsNotEscaped(t *testing.T) {
	for _, text := range []string{`DOMAIN\user`, `"v=spf1 -all"`, "${iam.principal.name}", "2001:db8::/32", "Zürich 東京", "=1+1", "None"} {
		if got := Escape(text); got != text {
			t.Errorf("Escape(%q) = %q", text, got)
		}
	}
}

func FuzzEscape(f *testing.F) {
	for _, text := range []string{" a;b=c ", "a:", "::", "null", "#N/A", InCode, `\u{41}`, `\u{`, "_x000D_", "a\r\nb\u00a0", "\ufeff", "${var.x}", `\`, "e\u0301", "\u0338"} {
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
		if text := Escape(a); Unescape(Clean(text)) != a || IsMarker(text) || IsError(text) || strings.Contains(text, "_x000D_") {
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
