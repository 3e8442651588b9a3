package datafile

import (
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

func parsed(t *testing.T, source string, format Format) hclsyntax.Expression {
	t.Helper()
	tree, err := Parse("values", []byte(source), format)
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func TestEachSpellingGivesTheSameValue(t *testing.T) {
	const want = `{"name":"wéb","ports":[80,443]}`
	for name, file := range map[string]File{
		"JSON":           {Format: JSON, Source: []byte(want)},
		"JSON with CRLF": {Format: JSON, Source: []byte("{\r\n\t\"ports\": [80, 443], \"name\": \"w\\u00e9b\"}\r\n")},
		"YAML":           {Format: YAML, Source: []byte("# a comment\nname: wéb\nports:\n- 80\n- 443\n")},
		"YAML with CRLF": {Format: YAML, Source: []byte("---\r\nname: 'wéb'\r\nports: [80, 443]\r\n")},
	} {
		value, diags := parsed(t, string(file.Source), file.Format).Value(nil)
		got, err := ctyjson.Marshal(value, value.Type())
		if diags.HasErrors() || err != nil || string(got) != want {
			t.Errorf("%s gives %s: %v %v", name, got, diags, err)
		}
	}
}

// The lines of a secret are hidden by its range.
func TestAYAMLValueEndsOnItsLastLine(t *testing.T) {
	for _, value := range []string{"|\n  one\n  two", "'one\n\n  two'", "[\n  one\n ]", "\n  - one\n  - two"} {
		object, _ := parsed(t, "a: "+value+"\nb: 1\n", YAML).(*hclsyntax.ObjectConsExpr)
		if got := object.Items[0].ValueExpr.Range().End.Line; got != 3 {
			t.Errorf("%q ends on line %d, want 3", value, got)
		}
	}
}

func TestABrokenFileIsNamed(t *testing.T) {
	for source, format := range map[string]Format{`{"a": [1,}`: JSON, "a: [1\nb: 2\n": YAML} {
		_, err := Parse("config/values", []byte(source), format)
		if err == nil || !strings.Contains(err.Error(), "config/values") {
			t.Errorf("%q gives %v", source, err)
		}
	}
}

func TestEditsKeepTheLayout(t *testing.T) {
	add := func(f File, object *hclsyntax.ObjectConsExpr) Edit {
		return f.Insert(object, len(object.Items), f.Item(object, "new", "no: #x"))
	}
	removeLast := func(f File, object *hclsyntax.ObjectConsExpr) Edit { return f.Remove(object, len(object.Items)-1) }
	replaceFirst := func(f File, object *hclsyntax.ObjectConsExpr) Edit {
		return f.Replace(object.Items[0].ValueExpr.Range(), f.Literal([]any{"x"}))
	}
	for _, c := range []struct {
		format       Format
		edit         func(File, *hclsyntax.ObjectConsExpr) Edit
		source, want string
	}{
		{JSON, add, "{\n\t\"a\": 1\n}\n", "{\n\t\"a\": 1,\n\t\"new\": \"no: #x\"\n}\n"},
		{JSON, add, "{\r\n  \"a\": 1\r\n}", "{\r\n  \"a\": 1,\r\n  \"new\": \"no: #x\"\r\n}"},
		{JSON, add, `{"a": 1}`, `{"a": 1, "new": "no: #x"}`},
		{JSON, removeLast, "{\n  \"a\": 1,\n  \"b\": [2]\n}", "{\n  \"a\": 1\n}"},
		{YAML, replaceFirst, "a:\n- 1\n- 2\nb: 3\n", "a: [x]\nb: 3\n"},
		{YAML, add, "a: 1 # one\n", "a: 1 # one\nnew: \"no: #x\"\n"},
		{YAML, removeLast, "é: 1 # one\nb:\n  - 2\n", "é: 1 # one\n"},
	} {
		file := File{Name: "values", Format: c.format, Source: []byte(c.source)}
		object, _ := parsed(t, c.source, c.format).(*hclsyntax.ObjectConsExpr)
		if got := string(Apply([]Edit{c.edit(file, object)})["values"]); got != c.want {
			t.Errorf("%q becomes %q, not %q", c.source, got, c.want)
		}
	}
}
