package export

import (
	"maps"
	"strings"
	"unicode"

	"github.com/tfsync/tfsync/internal/model"
)

// plainName gives an argument and the API's field for it one spelling: is_enabled and
// enabled, size_in_gb and sizeInGBs, ref and $ref.
func plainName(name string) string {
	plain := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
	if strings.HasSuffix(plain, "ingbs") {
		plain = strings.TrimSuffix(plain, "s")
	}
	return strings.TrimPrefix(plain, "is")
}

// FieldsNamed returns the values of those fields of a reply that have an argument's name, in the API's spelling.
func FieldsNamed(doc model.Object, argument string) (values []any) {
	// The most that a field's name has beyond its plain name is "is", and an "s" or a "$".
	const mostExtra = 3
	plain := plainName(argument)
	for field, v := range doc {
		// Most fields fail the test of length, which is far cheaper.
		if extra := len(field) - len(plain); extra >= 0 && extra <= mostExtra && plainName(field) == plain {
			values = append(values, v)
		}
	}
	return values
}

// reply is an object of the API's reply, by the plain names of its fields.
type reply map[string]any

func replyOf(doc model.Object) reply {
	r := make(reply, len(doc))
	for name, v := range doc {
		r[plainName(name)] = v
	}
	return r
}

// repliesIn returns a value that is an object, or the objects of one that is a list.
func repliesIn(v any) (replies []reply) {
	switch v := v.(type) {
	case model.Object:
		return []reply{replyOf(v)}
	case []any:
		for _, element := range v {
			replies = append(replies, repliesIn(element)...)
		}
	}
	return replies
}

// replies returns what the API said of an object, its own reply first. A long-tail summary is no reply.
func (l *Live) replies() []any {
	switch o := l.Object; {
	case o.Doc == nil || o.Type.LongTail && !o.IsFullReply:
		return nil
	case len(o.Replies) == 0:
		return []any{o.Doc}
	default:
		return append([]any{o.Doc}, o.Replies[1:]...)
	}
}

// ownReply is the object's own reply, less the fields that the code holds elsewhere.
func (l *Live) ownReply() model.Object {
	if l.replies() == nil {
		return nil
	}
	doc := maps.Clone(l.Object.Doc)
	maps.DeleteFunc(doc, func(field string, _ any) bool { return l.Object.Type.HoldsElsewhere(field) })
	return doc
}

// IsUnset reports whether a value is one that the provider stores for "not set": null, empty, false or 0.
func IsUnset(v any) bool { return model.IsEmpty(v) || isZero(v) }

func isZero(v any) bool { return v == false || v == model.Number("0") || v == model.Number("0.0") }
