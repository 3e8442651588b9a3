package merge

import (
	"maps"
	"slices"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/schema/quirks"
	"github.com/tfsync/tfsync/internal/secret"
)

// Diff lists the values that differ between two objects of one type, down to
// one key of a map and one element of a set or list. Null and empty are alike,
// and secrets are masked. The block may be nil.
func Diff(block *schema.Block, before, after model.Object) []Attribute {
	return masked(block, comparer{}.diff(fieldOf(block), nil, before, after), before, after)
}

// Edits lists what applying a resource's code would change in an object. Unlike
// Diff it passes over what the code ignores, what it omits to no effect, and
// expressions whose value is not known. The resolver may be nil.
func Edits(block *schema.Block, actual model.Object, code *model.Resource, resolve Resolver) []Attribute {
	c := comparer{code: true, resolve: resolve, ignore: code.Ignore}
	return masked(block, c.diff(fieldOf(block), nil, actual, code.Config), actual, code.Config)
}

// Resolver returns the value that a reference stands for, or nil if that is
// not known. With one, two spellings of the same value are no difference.
type Resolver func(model.Ref) any

func fieldOf(block *schema.Block) *schema.Field {
	if block == nil {
		return nil
	}
	return block.AsField()
}

// masked hides the secrets among some differences between versions of a resource.
func masked(block *schema.Block, attrs []Attribute, versions ...model.Object) []Attribute {
	if len(attrs) == 0 {
		return attrs
	}
	secrets := secret.ValuesIn(block, versions...)
	for i, a := range attrs {
		attrs[i] = a.masked(secrets.Has)
	}
	return attrs
}

// comparer finds differences. The zero value compares two objects exactly.
type comparer struct {
	// code is set where the second value is code, which may say less than the first.
	code    bool
	resolve Resolver
	ignore  []model.Ignore
}

func (c comparer) ignores(at model.Path) bool {
	return (&model.Resource{Ignore: c.ignore}).Ignores(at)
}

func (c comparer) same(f *schema.Field, at model.Path, a, b any) bool {
	return len(c.diff(f, at, a, b)) == 0
}

func (c comparer) diff(f *schema.Field, at model.Path, a, b any) []Attribute {
	if f.Equal(a, b) || c.ignores(at) {
		return nil
	}
	if c.code && (model.IsOpaque(b) || b == nil && omissible(f, a) || a == nil && f.IsDefault(b)) {
		return nil
	}
	if objects, ok := all[model.Object](a, b); ok {
		return c.diffObjects(f, at, objects[0], objects[1])
	}
	if lists, ok := all[[]any](a, b); ok {
		return c.diffLists(f, at, lists[0], lists[1])
	}
	if f.Equal(c.resolved(a), c.resolved(b)) || c.mayHold(f, a, b) || c.mayHold(f, b, a) {
		return nil
	}
	return []Attribute{{Path: at, Old: a, New: b}}
}

// mayHold reports whether one side has as a Secret what the other has in clear.
func (c comparer) mayHold(f *schema.Field, hidden, clear any) bool {
	s, ok := hidden.(model.Secret)
	return ok && clear != nil && (s.Value == "" || model.IsOpaque(clear) || f.Equal(s.Value, c.resolved(clear)))
}

func (c comparer) diffObjects(f *schema.Field, at model.Path, a, b model.Object) (out []Attribute) {
	for _, name := range names(a, b) {
		if f.Is(schema.Map) && (a[name] == nil) != (b[name] == nil) && !c.ignores(at.With(name)) {
			out = append(out, Attribute{Path: at.With(name), Old: a[name], New: b[name]})
			continue
		}
		out = append(out, c.diff(f.Step(name), at.With(name), a[name], b[name])...)
	}
	return out
}

func (c comparer) diffLists(f *schema.Field, at model.Path, a, b []any) (out []Attribute) {
	pairs := c.align(f, at, a, b)
	for i, j := range pairs {
		if j == unpaired {
			out = append(out, Attribute{Path: elementPath(f, at, i), Old: a[i]})
		} else {
			out = append(out, c.diff(f.Step(j), at.With(j), a[i], b[j])...)
		}
	}
	for _, j := range pairs.added(len(b)) {
		out = append(out, Attribute{Path: elementPath(f, at, j), New: b[j]})
	}
	return out
}

func (c comparer) resolved(v any) any {
	if c.resolve == nil {
		return v
	}
	return model.MapParts(v, func(_ model.Path, leaf any) any {
		if ref, ok := leaf.(model.Ref); ok {
			if value := c.resolve(ref); value != nil {
				return value
			}
		}
		return leaf
	})
}

// omissible reports whether code that leaves a field out plans nothing while
// the object has the given value there.
func omissible(f *schema.Field, actual any) bool {
	return f != nil && f.Optional && f.Computed || f.IsDefault(actual)
}

func elementPath(f *schema.Field, at model.Path, i int) model.Path {
	if f.Is(schema.Set) {
		return at
	}
	return at.With(i)
}

// all returns the values as T, if each is one or is nil.
func all[T any](values ...any) ([]T, bool) {
	out := make([]T, len(values))
	for i, v := range values {
		typed, ok := v.(T)
		if !ok && v != nil {
			return nil, false
		}
		out[i] = typed
	}
	return out, true
}

func names(objects ...model.Object) []string {
	var keys []string
	for _, o := range objects {
		keys = slices.AppendSeq(keys, maps.Keys(o))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Replaces reports whether a change at a path replaces a resource, or a server's
// boot volume. The block is the embedded one.
func Replaces(block *schema.Block, resourceType string, at model.Path) bool {
	return quirks.Of(resourceType, at).Replaces || block.Any(at, func(f *schema.Field) bool { return f.ForceNew })
}

// OnlyReplacing keeps those of some edits that would replace an object.
func OnlyReplacing(block *schema.Block, resourceType string, edits []Attribute) []Attribute {
	return slices.DeleteFunc(slices.Clone(edits), func(a Attribute) bool {
		replaces := false
		for _, v := range []any{a.Old, a.New} {
			model.Walk(v, func(at model.Path, _ any) {
				replaces = replaces || Replaces(block, resourceType, a.Path.With(at...))
			})
		}
		return !replaces
	})
}
