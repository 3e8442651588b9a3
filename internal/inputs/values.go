package inputs

import (
	"maps"
	"slices"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/secret"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// arguments keeps of an object's attributes those that code can set, and that are set. The
// tags that OCI adds by itself are left out, unless the code, which may be nil, names them.
func arguments(block *schema.Block, attributes, code model.Object) model.Object {
	kept := model.Object{}
	for name, v := range attributes {
		f := block.Fields[name]
		if f == nil || !f.Settable() || name == "id" || name == "timeouts" {
			continue
		}
		if name == "defined_tags" {
			v = withoutAutomaticTags(v, code[name])
		}
		if blocks, isList := v.([]any); isList && f.IsBlock {
			v = blockArguments(f.Elem.Block, blocks, model.List(code, name))
		}
		if !model.IsEmpty(v) {
			kept[name] = v
		}
	}
	return kept
}

func blockArguments(block *schema.Block, blocks, code []any) []any {
	var first model.Object
	if len(code) > 0 {
		first, _ = code[0].(model.Object)
	}
	kept := make([]any, len(blocks))
	for i, element := range blocks {
		attributes, _ := element.(model.Object)
		kept[i] = arguments(block, attributes, first)
	}
	return kept
}

func withoutAutomaticTags(tags, inCode any) model.Object {
	all, _ := tags.(model.Object)
	named, _ := inCode.(model.Object)
	kept := maps.Clone(all)
	maps.DeleteFunc(kept, func(key string, _ any) bool { return catalog.IsAutomaticTag(key) && named[key] == nil })
	return kept
}

// withoutBlanks drops each "" from the arguments of some code. The provider takes it for "not set".
func withoutBlanks(block *schema.Block, config model.Object) model.Object {
	kept := make(model.Object, len(config))
	for name, v := range config {
		f := block.Fields[name]
		if blocks, isList := v.([]any); isList && f != nil && f.IsBlock {
			inner := make([]any, len(blocks))
			for i, element := range blocks {
				attributes, _ := element.(model.Object)
				inner[i] = withoutBlanks(f.Elem.Block, attributes)
			}
			v = inner
		}
		if v != "" {
			kept[name] = v
		}
	}
	return kept
}

// withSecretsMasked puts a model.Secret for each argument that is secret, or that state marks as sensitive.
func withSecretsMasked(block *schema.Block, values model.Object, marked []model.Path) model.Object {
	masked, _ := model.Map(values, func(at model.Path, leaf any) any {
		_, isText := leaf.(string)
		if slices.ContainsFunc(marked, at.HasPrefix) || isText && secret.Judge(block, values, at) != secret.Public {
			return model.Secret{Value: model.Sprint(leaf)}
		}
		return leaf
	}).(model.Object)
	return masked
}

// lockValues is what the lock file records of a state entry.
func lockValues(block *schema.Block, entry state.Entry) model.Object {
	return withSecretsMasked(block, arguments(block, entry.Attributes, nil), entry.Sensitive)
}

// isOnlyForm reports whether a difference is between nothing and the zero that the provider stores for it.
func isOnlyForm(block *schema.Block, a merge.Attribute) bool {
	f := block.At(a.Path)
	isZero := func(v any) bool { return v == false || v == model.Number("0") || f.IsDefault(v) }
	return a.Old == nil && isZero(a.New) || a.New == nil && isZero(a.Old)
}

func touches(attributes []merge.Attribute, at model.Path) bool {
	return slices.ContainsFunc(attributes, func(a merge.Attribute) bool { return a.Path.Overlaps(at) })
}

func pathsOf(attributes []merge.Attribute) (paths []model.Path) {
	for _, a := range attributes {
		paths = append(paths, a.Path)
	}
	return paths
}
