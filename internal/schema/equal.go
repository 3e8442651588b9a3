package schema

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tfsync/tfsync/internal/model"
)

// Equal reports whether two values of a field mean the same. The field may be
// nil, and then lists keep their order.
func (f *Field) Equal(a, b any) bool {
	// Nearly all that is compared is unchanged, which is far cheaper to see.
	return reflect.DeepEqual(a, b) || f.Key(a) == f.Key(b)
}

// IsDefault reports whether writing a value is the same as leaving it out.
func (f *Field) IsDefault(v any) bool {
	switch {
	case f == nil || !f.Optional:
		return false
	case f.Default != "":
		return f.Equal(v, f.Default)
	}
	return v == false || v == model.Number("0")
}

// Key returns text that is the same for values that mean the same: sets have no
// order; null, "" and empty collections are alike, except as the value of a map
// key; 5 is "5"; the field's Spelling is free; and an Input stands for its value
// once it has one. All secrets are alike, because no stored copy of a
// configuration holds them.
func (f *Field) Key(v any) string {
	switch v := v.(type) {
	case model.Object:
		return f.objectKey(v)
	case []any:
		if len(v) == 0 {
			return ""
		}
		keys := make([]string, len(v))
		for i, e := range v {
			keys[i] = f.Step(i).Key(e)
		}
		if f != nil && f.Kind == Set {
			slices.Sort(keys)
		}
		return "[" + strings.Join(keys, ",") + "]"
	}
	if text := leafKey(v); text != "" {
		return strconv.Quote(f.respell(text))
	}
	return ""
}

// respell gives all the spellings that the provider takes for the same value one form.
func (f *Field) respell(text string) string {
	if f == nil {
		return text
	}
	switch f.Spelling {
	case AnyCase:
		return strings.ToLower(text)
	case AnyJSON:
		var document any
		// The key of a reference in the text has characters that JSON allows only as escapes.
		if json.Unmarshal([]byte(strings.ReplaceAll(text, "\x00", `\u0000`)), &document) == nil {
			sorted, _ := json.Marshal(document) // what was decoded can be encoded
			return string(sorted)
		}
	case AnyTime:
		if instant, err := time.Parse(time.RFC3339Nano, text); err == nil {
			return instant.UTC().Format(time.RFC3339Nano)
		}
	}
	return text
}

func (f *Field) objectKey(v model.Object) string {
	var b strings.Builder
	for _, name := range slices.Sorted(maps.Keys(v)) {
		key := f.Step(name).Key(v[name])
		// A tag with an empty value is still a tag.
		if key != "" || v[name] != nil && f != nil && f.Kind == Map {
			b.WriteString(strconv.Quote(name) + ":" + key + ",")
		}
	}
	if b.Len() == 0 {
		return ""
	}
	return "{" + b.String() + "}"
}

// leafKey puts a symbolic value between NUL bytes, so that it cannot equal any real text.
func leafKey(v any) string {
	switch v := v.(type) {
	case nil:
		return ""
	case string:
		return v
	case model.Ref:
		return "\x00" + v.To.String() + "." + v.Attr + "\x00"
	case model.Input:
		if v.Value != "" {
			return v.Value
		}
		return "\x00var." + v.Name + "\x00"
	case model.Secret:
		return "\x00secret\x00"
	case model.Opaque:
		return "\x00" + v.Source + "\x00"
	case model.Template:
		var b strings.Builder
		for _, part := range v {
			b.WriteString(leafKey(part))
		}
		return b.String()
	}
	return model.Sprint(v)
}
