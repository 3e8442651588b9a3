package lang

import (
	"reflect"
	"testing"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfsync/tfsync/internal/model"
)

// Any text that is written to a file of variables, as a key or a value, is read back as it was.
func FuzzVarFileRoundTrip(f *testing.F) {
	f.Add("for", "$${a} %{b} \"c\" \\ \r\n")
	f.Add("é b", "\x00\ufeff$")
	f.Fuzz(func(t *testing.T, key, text string) {
		if !utf8.ValidString(key) || !utf8.ValidString(text) {
			return
		}
		// Terraform normalises all text.
		want := model.Object{cty.NormalizeString(key): []any{cty.NormalizeString(text), nil}}
		source := "v = " + Style{}.Literal(want)
		vars, err := ParseVars([]string{"a.tfvars"}, map[string][]byte{"a.tfvars": []byte(source)})
		if err != nil {
			t.Fatalf("%q: %v", source, err)
		}
		v, diags := vars["v"].Expr.Value(nil)
		if got := Plain(v, nil); diags.HasErrors() || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q is read as %q, want %q: %v", source, got, want, diags)
		}
	})
}
