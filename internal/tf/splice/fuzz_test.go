package splice

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/tf/lang"
)

const name = "main.tf"

// listsIn returns every list of a file, in the order in which they open.
func listsIn(s *Set, f *lang.File) []*List {
	var lists []*List
	_ = hclsyntax.VisitAll(f.Body, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.Block:
			lists = append(lists, s.Body(node))
		case *hclsyntax.ObjectConsExpr:
			lists = append(lists, s.Object(node))
		case *hclsyntax.TupleConsExpr:
			lists = append(lists, s.Tuple(node))
		case *hclsyntax.FunctionCallExpr:
			if !node.ExpandFinal {
				lists = append(lists, s.Arguments(node))
			}
		}
		return nil
	})
	slices.SortFunc(lists, func(a, b *List) int { return a.start - b.start })
	return slices.Insert(lists, 0, s.File(name, f.Body))
}

// tokensOf returns a file's code and, apart from that, its comments. Commas and line breaks are left out.
func tokensOf(source []byte) (code, comments []string) {
	tokens, _ := hclsyntax.LexConfig(source, name, hcl.InitialPos)
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenComma, hclsyntax.TokenNewline, hclsyntax.TokenEOF:
			continue
		case hclsyntax.TokenComment:
			comments = append(comments, strings.Join(strings.Fields(string(token.Bytes)), " "))
		default:
			code = append(code, string(token.Bytes))
		}
	}
	return code, comments
}

// makeEdit makes one edit to a list. It returns text with the tokens that the file must then have,
// and how many items the list gains.
func makeEdit(l *List, action, index int) (want []byte, gained int) {
	item := Item{Text: "added_item = 7", Paragraph: l.kind == file}
	if l.kind == tuple {
		item.Text = "7"
	}
	with := func(at int) []byte { return slices.Concat(l.source[:at], []byte("\n"+item.Text+"\n"), l.source[at:]) }
	if len(l.items) == 0 || action%4 == 0 {
		l.Append(item)
		return with(l.end), 1
	}
	at := l.items[index%len(l.items)]
	switch action % 4 {
	case 1:
		l.InsertBefore(at, item)
		return with(at.Start.Byte), 1
	case 2:
		l.InsertAfter(at, item)
		return with(at.End.Byte), 1
	}
	l.Remove(at)
	return slices.Concat(l.source[:at.Start.Byte], []byte(" "), l.source[at.End.Byte:]), -1
}

// An edited file parses, has one item more or less, keeps every other token and
// comment, and keeps every byte outside the paragraphs of the list.
func FuzzListEdits(f *testing.F) {
	for _, source := range []string{
		"# top\nresource \"a\" \"b\" {\n  x = [1, 2] # two\n\n  rule { y = f(1, \"a\") }\n}\n\nz   =   {}\n",
		"\ufefftags = {\r\n\ta = 1, # one\r\n\t\"b c\" : [\r\n\t\t2,\r\n\t\t3\r\n\t]\r\n}",
		"a = {\n  text = <<-EOT\n    x\n  EOT\n  b = { c = 1 /* c */, d = (2) }\n}\n",
		"a = [ 1 # \x00\n    , 2\n    , 3 /* c */ ,\n]\nb = { c = 1, d = [4,\n5]\n}\n",
		"a = [<<A\nx\nA\n, 2]\nb = { c = <<B\ny\nB\n}\n/* c */ d = { /* e\n*/ f = 1 }",
	} {
		for list := range uint8(5) {
			for action := range uint8(4) {
				f.Add([]byte(source), list, action, list)
			}
		}
	}
	f.Fuzz(func(t *testing.T, source []byte, list, action, index uint8) {
		before, err := lang.ParseFile(name, source)
		if err != nil || !utf8.Valid(source) || bytes.Contains(source, []byte("added_item")) {
			return
		}
		set := New(map[string][]byte{name: source})
		lists := listsIn(set, before)
		n := int(list) % len(lists)
		l := lists[n]
		want, gained := makeEdit(l, int(action), int(index))
		got := set.Apply()[name]

		after, err := lang.ParseFile(name, got)
		if err != nil {
			t.Fatalf("%q became %q: %v", source, got, err)
		}
		gotCode, gotComments := tokensOf(got)
		wantCode, wantComments := tokensOf(want)
		if !slices.Equal(gotCode, wantCode) || !slices.Equal(gotComments, wantComments) {
			t.Fatalf("%q became %q, want the tokens of %q", source, got, want)
		}
		if items := listsIn(New(map[string][]byte{name: got}), after)[n].items; len(items) != len(l.items)+gained {
			t.Fatalf("%q became %q, whose list has %d items", source, got, len(items))
		}
		above := source[:paragraphStart(source, l.start)]
		below := source[paragraphEnd(source, l.end):]
		if !bytes.HasPrefix(got, above) || !bytes.HasSuffix(got, below) {
			t.Fatalf("%q became %q, which changes other paragraphs", source, got)
		}
	})
}
