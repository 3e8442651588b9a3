package explain

import (
	"net/netip"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/eval"
)

// fits reports whether an actual value is all that another asks for. What the
// other leaves out or does not know fits anything.
func fits(f *schema.Field, actual, want any, same func(actual, want any) bool) bool {
	switch want := want.(type) {
	case model.Opaque, model.Secret:
		return true
	case model.Object:
		object, _ := actual.(model.Object)
		for key, v := range want {
			if !fits(f.Step(key), object[key], v, same) {
				return false
			}
		}
		return true
	case []any:
		list, _ := actual.([]any)
		if f.Is(schema.Set) && len(want) > 0 {
			return !slices.ContainsFunc(want, func(w any) bool { return !fitsAny(f.Elem, list, w, same) })
		}
		return slices.EqualFunc(list, want, func(a, w any) bool { return fits(f.Step(0), a, w, same) })
	}
	return model.IsOpaque(actual) || same(actual, want)
}

func fitsAny(f *schema.Field, actual []any, want any, same func(actual, want any) bool) bool {
	return slices.ContainsFunc(actual, func(a any) bool { return fits(f, a, want, same) })
}

// pairUp matches the elements of a list or set before and after a change, in
// any order. It returns those that leave and join, and counts those that stay
// although they are not written the same.
func pairUp(f *schema.Field, before, after []any) (removed, added []any, rewritten int) {
	removed = slices.Clone(before)
	take := func(match func(b any) bool) bool {
		i := slices.IndexFunc(removed, match)
		if i >= 0 {
			removed = slices.Delete(removed, i, i+1)
		}
		return i >= 0
	}
	added = slices.DeleteFunc(slices.Clone(after), func(a any) bool {
		return take(func(b any) bool { return reflect.DeepEqual(a, b) })
	})
	unequal := len(added)
	added = slices.DeleteFunc(added, func(a any) bool {
		return take(func(b any) bool { return fits(f.Step(0), b, a, sameValue) })
	})
	return removed, added, unequal - len(added)
}

// isZero reports whether the provider cannot tell a value from an unset one.
func isZero(v any) bool {
	return model.IsEmpty(v) || v == false || v == 0.0 || v == model.Number("0")
}

// untyped compares values of which no schema speaks.
var untyped *schema.Field

// sameValue is the schema's equality, with an unset value the same as a zero one.
func sameValue(a, b any) bool {
	return untyped.Equal(a, b) || a == nil && isZero(b) || b == nil && isZero(a)
}

var dottedVersion = regexp.MustCompile(`^\d+(\.\d+){2,}$`)

// sameMeaning also accepts the other spellings that the provider takes as one.
func sameMeaning(actual, want any) bool {
	if want == nil || sameValue(actual, want) {
		return true
	}
	a := model.Sprint(actual)
	w := model.Sprint(want)
	plain := func(s string) string { return strings.TrimSuffix(strings.Join(strings.Fields(s), " "), ".") }
	return strings.EqualFold(plain(strings.ReplaceAll(a, `"`, "")), plain(strings.ReplaceAll(w, `"`, ""))) ||
		parsesSame(a, w, func(s string) (any, error) { return strconv.ParseFloat(s, 64) }) ||
		parsesSame(a, w, func(s string) (any, error) { return netip.ParseAddr(s) }) ||
		parsesSame(a, w, func(s string) (any, error) { return netip.ParsePrefix(s) }) ||
		(&schema.Field{Spelling: schema.AnyJSON}).Equal(a, w) ||
		parsesSame(a, w, instant)
}

// sameStem reports whether OCI has only completed a version or a host name that the code gives.
func sameStem(at model.Path, actual, want any) bool {
	a := model.Sprint(actual)
	w := model.Sprint(want)
	switch name := eval.TextOf(at, len(at)-1); {
	case name == "hostname":
		return strings.HasPrefix(strings.ToLower(a), strings.ToLower(w))
	case !strings.HasSuffix(name, "_version"):
		return false
	case dottedVersion.MatchString(a) && dottedVersion.MatchString(w):
		x := strings.Split(a, ".")
		y := strings.Split(w, ".")
		return x[0] == y[0] && (x[1] == y[1] || y[1] == "0")
	}
	return strings.HasPrefix(a, w)
}

func parsesSame(a, b string, parse func(string) (any, error)) bool {
	x, errX := parse(a)
	y, errY := parse(b)
	return errX == nil && errY == nil && x == y
}

// instant reads a time as code writes it, or as the provider stores it.
func instant(s string) (any, error) {
	t, err := time.Parse(time.RFC3339Nano, s)
	if err != nil {
		t, err = time.Parse("2006-01-02 15:04:05.999999999 -0700 MST", s)
	}
	return t.UnixNano(), err
}
