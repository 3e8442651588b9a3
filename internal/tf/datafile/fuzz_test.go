package datafile

import (
	"bytes"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"testing"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// hugeNumber matches an exponent whose digits would take minutes to write out.
var hugeNumber = regexp.MustCompile(`[0-9.][eEpP][+-]?[0-9_]{3}`)

// decoded reads a file with Terraform's own jsondecode or yamldecode.
func decoded(source []byte, format Format) (any, error) {
	decode := stdlib.JSONDecodeFunc
	if format == YAML {
		decode = ctyyaml.YAMLDecodeFunc
	}
	v, err := decode.Call([]cty.Value{cty.StringVal(string(bytes.TrimPrefix(source, []byte("\ufeff"))))})
	if err != nil {
		return nil, err
	}
	return lang.Plain(v, nil), nil
}

// collection is an object or a tuple of a file, with the path to it.
type collection struct {
	expr   hclsyntax.Expression
	at     model.Path
	steps  []any
	values []hclsyntax.Expression
}

func collectionsIn(expr hclsyntax.Expression, at model.Path) (all []collection) {
	c := collection{expr: expr, at: at}
	switch expr := expr.(type) {
	case *hclsyntax.ObjectConsExpr:
		for _, item := range expr.Items {
			c.steps = append(c.steps, plainOf(item.KeyExpr))
			c.values = append(c.values, item.ValueExpr)
		}
	case *hclsyntax.TupleConsExpr:
		for i := range expr.Exprs {
			c.steps = append(c.steps, i)
		}
		c.values = expr.Exprs
	default:
		return nil
	}
	for i, value := range c.values {
		all = append(all, collectionsIn(value, at.With(c.steps[i]))...)
	}
	return slices.Insert(all, 0, c)
}

func (c collection) repeatsAKey() bool {
	seen := map[any]bool{}
	for _, step := range c.steps {
		seen[step] = true
	}
	return len(seen) < len(c.steps)
}

// edit inserts, replaces or removes an item. It also returns the value that the collection must then have.
func (c collection) edit(f File, action, index int, text string) (Edit, any) {
	oldObject, _ := plainOf(c.expr).(model.Object)
	oldList, _ := plainOf(c.expr).([]any)
	object, isObject := c.expr.(*hclsyntax.ObjectConsExpr)
	if len(c.values) == 0 || action%3 == 0 {
		index %= len(c.values) + 1
		if tuple, isTuple := c.expr.(*hclsyntax.TupleConsExpr); isTuple {
			return f.Insert(tuple, index, f.Element(tuple, text)), slices.Insert(oldList, index, any(text))
		}
		oldObject["new key"] = text
		return f.Insert(object, index, f.Item(object, "new key", text)), oldObject
	}
	index %= len(c.values)
	key, _ := c.steps[index].(string)
	old := c.values[index].Range()
	switch replaces := action%3 == 1; {
	case replaces && isObject:
		oldObject[key] = text
		return f.Replace(old, f.Like(old, text)), oldObject
	case replaces:
		oldList[index] = text
		return f.Replace(old, f.Like(old, text)), oldList
	case isObject:
		delete(oldObject, key)
		return f.Remove(c.expr, index), oldObject
	}
	return f.Remove(c.expr, index), slices.Delete(oldList, index, index+1)
}

// unusualYAML matches anchors, aliases, tags, explicit keys and directives, and a block of
// text whose value depends on how it ends: with |+, in a line of spaces, or with no line break.
var unusualYAML = regexp.MustCompile(`[&*!?%]|<<|[|>]\d?\+|(?s:[|>].*(\n[ \t]+\r?\n|[^\n]$))`)

// isBestEffort reports whether a file has YAML in which an edit may give another value, which callers
// find by evaluating it. Apart from unusualYAML, that is the short forms [a: b] and {a}.
func isBestEffort(f File, collections []collection) bool {
	for _, c := range collections {
		for _, value := range c.values {
			object, isObject := value.(*hclsyntax.ObjectConsExpr)
			if f.HasBrackets(c.expr) && (value.Range().Empty() || isObject && !f.HasBrackets(object)) {
				return true
			}
		}
	}
	return f.Format == YAML && unusualYAML.Match(f.Source)
}

func fuzzEdits(f *testing.F, format Format, sources ...string) {
	for _, source := range sources {
		for n := range uint8(12) {
			f.Add([]byte(source), n/3, n, n/2, []string{"no: #x", "\x7f\u0085'", "a b"}[n%5%3])
		}
	}
	f.Fuzz(func(t *testing.T, source []byte, which, action, index uint8, text string) {
		if hugeNumber.Match(source) || hugeNumber.MatchString(text) || !utf8.ValidString(text) {
			return
		}
		tree, err := Parse("values", source, format)
		collections := collectionsIn(tree, nil)
		if err != nil || len(collections) == 0 || slices.ContainsFunc(collections, collection.repeatsAKey) {
			return
		}
		c := collections[int(which)%len(collections)]
		file := File{Name: "values", Format: format, Source: source}
		edit, changed := c.edit(file, int(action), int(index), cty.NormalizeString(text))
		edited := Apply([]Edit{edit})["values"]

		before, err := decoded(source, format)
		if err != nil || !reflect.DeepEqual(before, plainOf(tree)) || isBestEffort(file, collections) {
			return
		}
		want := model.Path{"root"}.With(c.at...).Set(model.Object{"root": before}, changed)["root"]
		if got, err := decoded(edited, format); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q became %q, which is %#v and not %#v: %v", source, edited, got, want, err)
		}
		// An emptied collection in block style joins the line of its key.
		above := bytes.TrimSpace(source[:c.expr.Range().Start.Byte])
		below := bytes.TrimSpace(source[c.expr.Range().End.Byte:])
		_, below, _ = bytes.Cut(below, []byte("\n"))
		if !bytes.HasPrefix(bytes.TrimSpace(edited), above) || !bytes.HasSuffix(bytes.TrimSpace(edited), below) {
			t.Fatalf("%q became %q, which changes more than the collection", source, edited)
		}
	})
}

// After an edit, jsondecode gives the wanted value, and the text around the collection is as it was.
func FuzzJSONEdits(f *testing.F) {
	fuzzEdits(f, JSON, `{"a": [1, "é", null], "b": {}}`, "\ufeff{\r\n\t\"a\": {\"b\": true},\r\n\t\"c\": [\r\n[]]\r\n}")
}

// The same holds for yamldecode.
func FuzzYAMLEdits(f *testing.F) {
	fuzzEdits(f, YAML,
		"# top\nname: 'wéb' # why\nports:\n- 80\n- 443\nrules:\n  - from: \"a\"\n    to:\n  - {x: 1, z: [2]}\n",
		"---\r\ntext: |\r\n  one\r\n  two\r\nlist: [a, b]\r\nmap:\r\n  only: 1\r\n",
		"- - a\n  - b\n-\n- # note - here\n  c\n- [d, {}]\n- >-\n  g\n\n- h\n  i\n",
		"\ufeff-1: [d: e, {f}]\n", "\ufeff-1: a\n-2: b", "a: 1\rb: []\r", "?", "&0:0 0",
		"base: &base\n  a: 1\nother:\n  <<: *base\n  b: !!str 2\n")
}

// A restated document has the wanted value, and one that had it already keeps every byte.
func FuzzRestate(f *testing.F) {
	f.Add([]byte("{\n  \"a\": [1, 2],\n  \"b\": {\"c\": null}\n}\n"), []byte(`{"a": [2, {"x": "<"}], "d": 1.5}`))
	f.Add([]byte("\ufeff[\r\n\t\"a\"\n]"), []byte(`["b", "a", []]`))
	f.Fuzz(func(t *testing.T, source, wanted []byte) {
		if hugeNumber.Match(source) || hugeNumber.Match(wanted) {
			return
		}
		before, beforeErr := decoded(source, JSON)
		want, wantErr := decoded(wanted, JSON)
		same, err := Restate("values", source, before)
		if beforeErr != nil || wantErr != nil || err != nil {
			return
		}
		if !bytes.Equal(same, source) {
			t.Fatalf("%q became %q with no change of value", source, same)
		}
		edited, err := Restate("values", source, want)
		if got, _ := decoded(edited, JSON); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q became %q, want the value of %q: %v", source, edited, wanted, err)
		}
	})
}

// A .tfvars.json file gives its variables the same values in native syntax.
func FuzzNativeVars(f *testing.F) {
	f.Add([]byte("{\"//\": \"note\", \"a\": \"${x} %{y}\",\n\"b\": {\"for\": [1,\n-2.5, null]}}"))
	f.Fuzz(func(t *testing.T, source []byte) {
		if hugeNumber.Match(source) {
			return
		}
		native, err := NativeVars("a.tfvars.json", source)
		if err != nil {
			return
		}
		want, err := valuesOf("a.tfvars.json", source)
		if err != nil {
			return
		}
		maps.DeleteFunc(want, func(name string, _ any) bool { return !hclsyntax.ValidIdentifier(name) })
		if got, err := valuesOf("a.tfvars", native); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q became %q, which is %#v and not %#v: %v", source, native, got, want, err)
		}
	})
}

func valuesOf(name string, source []byte) (model.Object, error) {
	attrs, err := lang.ParseVars([]string{name}, map[string][]byte{name: source})
	values := model.Object{}
	for variable, attr := range attrs {
		v, diags := attr.Expr.Value(nil)
		if diags.HasErrors() {
			return nil, diags
		}
		values[variable] = lang.Plain(v, nil)
	}
	return values, err
}
