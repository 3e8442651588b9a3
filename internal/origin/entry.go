package origin

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/datafile"
	"github.com/tfsync/tfsync/internal/tf/eval"
)

// entry is one item of an object or tuple in the user's files, such as the one that describes a rule.
type entry struct {
	file       datafile.File
	collection hclsyntax.Expression
	index      int
}

func (e entry) at() hcl.Range { return datafile.Items(e.collection)[e.index] }

// holds reports whether a candidate edits nothing but the inside of the entry.
func (e entry) holds(w candidate) bool {
	at := e.at()
	return !slices.ContainsFunc(w.edits, func(edit datafile.Edit) bool {
		return edit.File.Name != e.file.Name || edit.At.Start.Byte < at.Start.Byte || edit.At.End.Byte > at.End.Byte
	})
}

// bookmark finds an entry again in later versions of its file. Edits inside
// the entry leave as many collections before it as there were.
type bookmark struct {
	name   string
	format datafile.Format
	// ordinal counts the collections that start before the entry's.
	ordinal, index int
}

func collectionsIn(code *eval.Code, name string, format datafile.Format) (found []hclsyntax.Expression) {
	doc, err := code.Document(name, format)
	if err != nil {
		return nil
	}
	var root hclsyntax.Node = doc.Body
	if doc.Body == nil {
		root = doc.Value
	}
	_ = hclsyntax.VisitAll(root, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.ObjectConsExpr:
			found = append(found, node)
		case *hclsyntax.TupleConsExpr:
			found = append(found, node)
		}
		return nil
	})
	slices.SortStableFunc(found, func(a, b hclsyntax.Expression) int {
		return a.Range().Start.Byte - b.Range().Start.Byte
	})
	return slices.Compact(found)
}

func (e entry) bookmark(code *eval.Code) bookmark {
	ordinal := slices.IndexFunc(collectionsIn(code, e.file.Name, e.file.Format), func(c hclsyntax.Expression) bool {
		return c.Range() == e.collection.Range()
	})
	return bookmark{e.file.Name, e.file.Format, ordinal, e.index}
}

func (b bookmark) in(code *eval.Code) (entry, bool) {
	collections := collectionsIn(code, b.name, b.format)
	if b.ordinal < 0 || b.ordinal >= len(collections) || b.index >= len(datafile.Items(collections[b.ordinal])) {
		return entry{}, false
	}
	source, _ := code.Source(b.name) // it has been parsed
	file := datafile.File{Name: b.name, Format: b.format, Source: source}
	return entry{file, collections[b.ordinal], b.index}, true
}

// key is "" in a tuple.
func (e entry) key(env eval.Env) string {
	if object, isObject := e.collection.(*hclsyntax.ObjectConsExpr); isObject {
		return keysOf(env, object)[e.index]
	}
	return ""
}

func (e entry) value() hclsyntax.Expression {
	if object, isObject := e.collection.(*hclsyntax.ObjectConsExpr); isObject {
		return object.Items[e.index].ValueExpr
	}
	tuple, _ := e.collection.(*hclsyntax.TupleConsExpr)
	return tuple.Exprs[e.index]
}

// insertCopy adds to the entry's collection a reshaped version of it. Name is what to make a key of.
func (e entry) insertCopy(env eval.Env, reshaped entry, index int, name string) datafile.Edit {
	text := reshaped.file.Copy(reshaped.at())
	object, isObject := e.collection.(*hclsyntax.ObjectConsExpr)
	if !isObject {
		return e.file.Insert(e.collection, index, text)
	}
	keys := keysOf(env, object)
	if key := reshaped.key(env); slices.Contains(keys, key) {
		written, _ := reshaped.collection.(*hclsyntax.ObjectConsExpr)
		keyRange := written.Items[reshaped.index].KeyExpr.Range()
		text = e.file.Key(object, freeKey(keys, keyLike(key, name))) + text[keyRange.End.Byte-keyRange.Start.Byte:]
	}
	return e.file.Insert(object, index, text)
}

var numbered = regexp.MustCompile(`^(.*?)(\d{1,3})$`)

// keyLike makes a key of a name, in the case and with the separator of a sibling's. For a
// sibling such as "rule2" it returns that key, from which freeKey counts up.
func keyLike(sibling, name string) string {
	name = model.Slug(name)
	if name == "" || numbered.MatchString(sibling) && strings.Contains(strings.ToLower(sibling), "rule") {
		return sibling
	}
	if strings.Contains(sibling, "-") {
		name = strings.ReplaceAll(name, "_", "-")
	}
	if sibling != strings.ToLower(sibling) && sibling == strings.ToUpper(sibling) {
		name = strings.ToUpper(name)
	}
	return name
}

// freeKey counts up from a key until it is not taken.
func freeKey(taken []string, key string) string {
	stem := key + "_"
	n := 1
	if parts := numbered.FindStringSubmatch(key); parts != nil {
		stem = parts[1]
		n, _ = strconv.Atoi(parts[2])
	}
	for slices.Contains(taken, key) {
		n++
		key = stem + strconv.Itoa(n)
	}
	return key
}
