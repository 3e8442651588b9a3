package provider

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfsync/tfsync/internal/model"
)

func rule(id, name any) object { return object{"id": id, "name": name, "peers": nil} }

func TestProposeKeepsWhatIsComputed(t *testing.T) {
	a := rule("1", "a")
	b := rule("2", "b")
	named := func(names ...string) (blocks []any) {
		for _, name := range names {
			blocks = append(blocks, object{"name": name})
		}
		return blocks
	}
	for name, c := range map[string]struct{ prior, config, want object }{
		"an omitted argument is cleared unless it is computed": {
			object{"id": "x", "name": "web", "size": model.Number("1")},
			object{},
			object{"id": "x", "size": model.Number("1")},
		},
		"the configuration wins": {
			object{"size": model.Number("1")},
			object{"size": model.Number("2")},
			object{"size": model.Number("2")},
		},
		"a list pairs by position": {
			object{"steps": []any{a, b}},
			object{"steps": named("b", "a", "c")},
			object{"steps": []any{rule("1", "b"), rule("2", "a"), rule(nil, "c")}},
		},
		"a set pairs by content": {
			object{"rules": []any{a, b}},
			object{"rules": named("b", "c")},
			object{"rules": []any{b, rule(nil, "c")}},
		},
		"a prior element pairs once": {
			object{"rules": []any{a}},
			object{"rules": named("a", "a")},
			object{"rules": []any{a, rule(nil, "a")}},
		},
		"a computed set inside a set must be written": {
			object{"rules": []any{object{"id": "1", "name": "a", "peers": []any{"p"}}}},
			object{"rules": named("a")},
			object{"rules": []any{rule(nil, "a")}},
		},
	} {
		if diff := cmp.Diff(stateOf(c.want), propose(thing(), stateOf(c.prior), c.config)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestDifferencesAreThoseThatTerraformSees(t *testing.T) {
	a := rule("1", "a")
	b := rule("2", "b")
	for name, c := range map[string]struct {
		before, after object
		want          []string
	}{
		"null and empty":  {object{}, object{"name": "", "tags": object{}}, []string{"name", "tags"}},
		"unknown":         {object{"id": "x"}, object{"id": Unknown{}}, []string{"id"}},
		"a tag's value":   {object{"tags": object{"k": "a"}}, object{"tags": object{"k": "b"}}, []string{"tags.k"}},
		"a further tag":   {object{"tags": object{}}, object{"tags": object{"k": "b"}}, []string{"tags"}},
		"a set's order":   {object{"rules": []any{a, b}}, object{"rules": []any{b, a}}, nil},
		"a set's element": {object{"rules": []any{a, a}}, object{"rules": []any{a, b}}, []string{"rules"}},
		"a list's element": {
			object{"steps": []any{a, b}},
			object{"steps": []any{a, rule("2", "c")}},
			[]string{model.P("steps.1.name").String()},
		},
	} {
		var got []string
		for _, at := range differences(thing().AsField(), nil, stateOf(c.before), stateOf(c.after)) {
			got = append(got, at.String())
		}
		slices.Sort(got)
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestIgnoredAttributesTakeTheirPriorValues(t *testing.T) {
	prior := object{"name": "old", "steps": []any{rule("1", "a")}}
	ignore := []model.Ignore{{Path: model.P("name")}, {Path: model.P("steps.0.name")}}
	got := ignoreChanges(object{"name": "new", "enabled": true}, prior, ignore)
	// The block stays removed.
	if diff := cmp.Diff(object{"name": "old", "enabled": true}, got); diff != "" {
		t.Error(diff)
	}
}
