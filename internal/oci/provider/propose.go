package provider

import (
	"slices"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

// propose does Terraform's part of planning: the configuration, with the prior
// value of each computed attribute that it leaves out.
func propose(block *schema.Block, prior, config model.Object) model.Object {
	out := make(model.Object, len(block.Fields))
	for name, f := range block.Fields {
		switch v := config[name]; {
		case isBlockList(f):
			out[name] = proposeBlocks(f, prior[name], v)
		case v == nil && f.Computed:
			out[name] = prior[name]
		default:
			out[name] = v
		}
	}
	return out
}

// proposeBlocks pairs list elements by position, and set elements with a prior
// one that the configured one could have led to.
func proposeBlocks(f *schema.Field, prior, config any) []any {
	priorBlocks, _ := prior.([]any)
	unpaired := slices.Clone(priorBlocks)
	configBlocks, _ := config.([]any)
	out := make([]any, len(configBlocks))
	for i, element := range configBlocks {
		configured, _ := element.(model.Object)
		pair := i
		if f.Kind == schema.Set {
			pair = slices.IndexFunc(unpaired, func(old any) bool { return leadsTo(f.Elem.Block, configured, old) })
		}
		var old model.Object
		if pair >= 0 && pair < len(unpaired) {
			old, _ = unpaired[pair].(model.Object)
			unpaired[pair] = nil
		}
		out[i] = propose(f.Elem.Block, old, configured)
	}
	return out
}

// leadsTo reports whether a prior element differs from a configured one only in what is computed.
func leadsTo(block *schema.Block, config model.Object, prior any) bool {
	old, ok := prior.(model.Object)
	if !ok {
		return false
	}
	// Most candidates differ in a plain string, which is cheap to see.
	for name, v := range config {
		if text, ok := v.(string); ok && old[name] != text {
			return false
		}
	}
	return sameInnerSets(block, config, old) && same(block.AsField(), old, propose(block, old, config))
}

// sameInnerSets is Terraform's further condition: it cannot look into a set, so
// one inside the element must be equal as written, even if it is computed.
func sameInnerSets(block *schema.Block, config, prior model.Object) bool {
	for name, f := range block.Fields {
		wanted, _ := config[name].([]any)
		olds, _ := prior[name].([]any)
		switch {
		case f.Kind == schema.Set && !f.IsBlock && !same(f, prior[name], config[name]):
			return false
		case f.Kind == schema.List && f.IsBlock:
			for i := range min(len(wanted), len(olds)) {
				want, _ := wanted[i].(model.Object)
				if old, _ := olds[i].(model.Object); !sameInnerSets(f.Elem.Block, want, old) {
					return false
				}
			}
		}
	}
	return true
}

// differences lists where two states differ as Terraform sees it, which tells
// null from empty. A set differs as a whole.
func differences(f *schema.Field, at model.Path, a, b any) []model.Path {
	var paths []model.Path
	switch a := a.(type) {
	case model.Object:
		b, ok := b.(model.Object)
		if !ok || f.Kind == schema.Map && len(a) != len(b) {
			return []model.Path{at}
		}
		for name := range a {
			paths = append(paths, differences(f.Step(name), at.With(name), a[name], b[name])...)
		}
	case []any:
		b, ok := b.([]any)
		if !ok || len(a) != len(b) || f.Kind == schema.Set && !sameSet(f.Elem, a, b) {
			return []model.Path{at}
		}
		for i := 0; i < len(a) && f.Kind != schema.Set; i++ {
			paths = append(paths, differences(f.Elem, at.With(i), a[i], b[i])...)
		}
	default:
		if a != b {
			return []model.Path{at}
		}
	}
	return paths
}

func same(f *schema.Field, a, b any) bool { return len(differences(f, nil, a, b)) == 0 }

func sameSet(elem *schema.Field, a, b []any) bool {
	rest := slices.Clone(b)
	for _, x := range a {
		i := slices.IndexFunc(rest, func(y any) bool { return same(elem, x, y) })
		if i < 0 {
			return false
		}
		rest = slices.Delete(rest, i, i+1)
	}
	return true
}
