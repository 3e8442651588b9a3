package plan

import (
	"maps"
	"reflect"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/model"
)

// Deletes reports whether a change, which may be nil, deletes an object. A
// replacement that only forgets the old one does not.
func Deletes(rc *tfjson.ResourceChange) bool {
	return ActionOf(rc) != NoOp && slices.Contains(rc.Change.Actions, tfjson.ActionDelete)
}

// Objects returns the object before a change and the planned one, in which
// model.Opaque stands for what is unknown.
func Objects(rc *tfjson.ResourceChange) (before, after model.Object) {
	before, _ = rc.Change.Before.(model.Object)
	after, _ = withUnknown(rc.Change.After, rc.Change.AfterUnknown).(model.Object)
	return before, after
}

// Updated returns the sorted names of the attributes to which an update, which may be nil, gives another value.
func Updated(rc *tfjson.ResourceChange) (names []string) {
	if ActionOf(rc) != Update {
		return nil
	}
	before, after := Objects(rc)
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if !model.IsOpaque(after[name]) && !reflect.DeepEqual(before[name], after[name]) {
			names = append(names, name)
		}
	}
	return names
}

// withUnknown puts model.Opaque wherever after_unknown, a tree of the same shape as v, says true.
func withUnknown(v, unknown any) any {
	if !flagged(unknown) {
		return v
	}
	switch unknown := unknown.(type) {
	case model.Object:
		known, _ := v.(model.Object)
		out := make(model.Object, len(known))
		maps.Copy(out, known)
		for key, e := range unknown {
			if flagged(e) {
				out[key] = withUnknown(known[key], e)
			}
		}
		return out
	case []any:
		out := make([]any, len(unknown))
		for i, e := range unknown {
			out[i] = withUnknown(model.Path{i}.Get(v), e)
		}
		return out
	}
	return model.Opaque{}
}

// flagged reports whether a tree such as after_unknown says true anywhere.
func flagged(tree any) bool { return model.Holds(tree, nil, isTrue) }

func isTrue(leaf any) bool { return leaf == true }

// IsSensitive reports whether either side of a change, which may be nil, is marked at a path.
func IsSensitive(rc *tfjson.ResourceChange, at model.Path) bool {
	if rc == nil {
		return false
	}
	// The two sides number their elements differently, so any index will do.
	anywhere := make(model.Path, len(at))
	for i, step := range at {
		if name, _ := step.(string); name != "" {
			anywhere[i] = name
		}
	}
	return model.Holds(rc.Change.BeforeSensitive, anywhere, isTrue) ||
		model.Holds(rc.Change.AfterSensitive, anywhere, isTrue)
}

// ReplacePaths returns the paths that a plan blames for a replacement, each as far as it can be named.
func ReplacePaths(rc *tfjson.ResourceChange) (paths []model.Path) {
	for _, raw := range rc.Change.ReplacePaths {
		steps, _ := raw.([]any)
		var at model.Path
		for _, step := range steps {
			if Step(step) == nil {
				break
			}
			at = append(at, Step(step))
		}
		paths = append(paths, at)
	}
	return paths
}

// Step turns an index or a path step of the plan's JSON into a model's. It
// returns nil for anything else, such as the element of a set.
func Step(step any) any {
	switch step := step.(type) {
	case string, int:
		return step
	case float64:
		return int(step)
	case model.Number:
		n, _ := step.Int64()
		return int(n)
	}
	return nil
}
