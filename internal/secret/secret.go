// Package secret decides which values must stay out of git, the workbook,
// reports, patches and the terminal. Every command asks it, so that what one
// hides, no other shows.
//
// In a place for free-form settings a value is public only if it is plainly
// harmless. Anywhere else it is public unless its name or shape is a credential's.
package secret

import (
	"maps"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

// Verdict says how far a value may travel. A greater one is stricter.
type Verdict int

const (
	// Public is a value that may be written anywhere.
	Public Verdict = iota
	// Doubtful is a free-form setting that is not plainly harmless.
	Doubtful
	// Credential is a value that is named or shaped like one.
	Credential
)

// Judge decides on the value at a path of a resource's configuration or state.
// The values beside it count too, since they may name it. The block may be nil.
func Judge(block *schema.Block, resource model.Object, at model.Path) Verdict {
	return JudgeValue(block, resource, at, at.Get(resource))
}

// JudgeValue is Judge for another value in the same place.
func JudgeValue(block *schema.Block, resource model.Object, at model.Path, leaf any) Verdict {
	text, isText := textOf(leaf)
	switch {
	case !isText || text == "" || isOCID(text):
		return Public
	case len(at) > 0 && at[len(at)-1] == "password_type":
		// The schema marks it, but it only says whether the password is in a vault.
		return Public
	case at.Pattern() == "password_strength" || at.Pattern() == "allowed_forgot_password_flow_return_urls":
		// These settings of an identity domain are marked only for their names.
		return placeOf(resource, at).judge(text)
	case isSensitive(block, at):
		return Credential
	}
	verdict := placeOf(resource, at).judge(text)
	if _, unknown := leaf.(model.Opaque); unknown && verdict == Doubtful {
		// The text is an expression, which says nothing of how harmless its value is.
		return Public
	}
	return verdict
}

// IsExpected reports whether an argument exists to hold a secret, so that an
// empty value there means that OCI does not return it.
func IsExpected(block *schema.Block, resource model.Object, at model.Path) bool {
	return isSensitive(block, at) || placeOf(resource, at).credential
}

func isSensitive(block *schema.Block, at model.Path) bool {
	return block != nil && block.Any(at, func(f *schema.Field) bool { return f.Sensitive })
}

// StaysPublic reports whether a value may follow one that the user made public.
// That was a choice about the old value, so a new one that looks like a credential is hidden again.
func StaysPublic(resource model.Object, at model.Path) bool {
	text, _ := textOf(at.Get(resource))
	return Judge(nil, resource, at) != Credential && !LooksRandom(text)
}

// JudgeSetting decides on a free-form setting that has only a name.
func JudgeSetting(name, text string) Verdict {
	return place{names: []string{name}, freeForm: true}.judge(text)
}

// standInOCID takes the place of a reference, whose value is an ID or a name.
const standInOCID = "ocid1.reference.oc1..x"

func textOf(leaf any) (text string, ok bool) {
	switch leaf := leaf.(type) {
	case string:
		return leaf, true
	case model.Secret:
		return leaf.Value, true
	case model.Opaque:
		return leaf.Source, true
	case model.Template:
		var b strings.Builder
		for _, part := range leaf {
			if literal, isText := part.(string); isText {
				b.WriteString(literal)
			} else {
				b.WriteString(standInOCID)
			}
		}
		return b.String(), true
	}
	return "", false
}

// InClear lists the paths at which a resource spells out a value that is not public.
func InClear(block *schema.Block, resource model.Object) (paths []model.Path) {
	var visit func(at model.Path, v any)
	visit = func(at model.Path, v any) {
		switch v := v.(type) {
		case model.Object:
			for name, inner := range v {
				visit(at.With(name), inner)
			}
		case []any:
			for i, inner := range v {
				visit(at.With(i), inner)
			}
		case string, model.Template:
			if JudgeValue(block, resource, at, v) != Public {
				paths = append(paths, at)
			}
		}
	}
	visit(nil, resource)
	model.SortPaths(paths)
	return paths
}

// Values is a set of values that are not public, each with the argument that holds it.
// It finds them again in a part of a resource, where what named them is out of sight.
type Values map[argumentValue]bool

type argumentValue struct {
	// pattern is the argument's path without its indexes.
	pattern string
	text    string
}

// ValuesIn collects what is in clear in some versions of one resource.
func ValuesIn(block *schema.Block, versions ...model.Object) Values {
	values := Values{}
	for _, resource := range versions {
		for _, at := range InClear(block, resource) {
			text, _ := textOf(at.Get(resource))
			values[argumentValue{at.Pattern(), text}] = true
		}
	}
	return values
}

// Has reports whether a value is in the set.
func (v Values) Has(at model.Path, leaf any) bool {
	text, ok := textOf(leaf)
	return ok && v[argumentValue{at.Pattern(), text}]
}

// PublicTag returns the value of a tag, whatever the case of its key, or "" if it could be a secret.
// Tags are by "Key" or "Namespace.Key".
func PublicTag(key string, tags model.Object) string {
	for _, name := range slices.Sorted(maps.Keys(tags)) {
		value, _ := tags[name].(string)
		resource := model.Object{"freeform_tags": model.Object{name: value}}
		if strings.EqualFold(name, key) && Judge(nil, resource, model.Path{"freeform_tags", name}) == Public {
			return value
		}
	}
	return ""
}
