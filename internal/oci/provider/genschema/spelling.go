package main

import (
	"context"
	"slices"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/provider"
	"github.com/tfsync/tfsync/internal/schema"
)

// markSpellings finds the texts for which the provider plans nothing when they
// are spelt another way, yet does plan a real change.
func markSpellings(ctx context.Context, client *provider.Client, name string, block *schema.Block) error {
	for _, probe := range []struct {
		spelling             schema.Spelling
		text, respelt, other string
	}{
		{schema.AnyCase, "a.a", "A.A", "b.b"},
		{schema.AnyJSON, `{"a":1.1}`, `{ "a": 1.1 }`, `{"a":2.2}`},
		{schema.AnyTime, "2030-01-01T00:00:00.5Z", "2030-01-01T01:00:00.500+01:00", "2031-01-01T00:00:00.5Z"},
	} {
		tolerant, err := unplanned(ctx, client, name, block, probe.text, probe.respelt)
		if err != nil {
			return err
		}
		if len(tolerant) == 0 {
			continue
		}
		neverPlanned, err := unplanned(ctx, client, name, block, probe.text, probe.other)
		if err != nil {
			return err
		}
		for _, f := range tolerant {
			if !slices.Contains(neverPlanned, f) {
				f.Spelling = probe.spelling
			}
		}
	}
	return nil
}

// unplanned returns the text arguments whose change from one value to another plans nothing.
func unplanned(
	ctx context.Context, client *provider.Client, name string, block *schema.Block, from, to string,
) (fields []*schema.Field, err error) {
	prior, _ := sample(block.AsField(), "1").(model.Object)
	config := prior
	var paths []model.Path
	model.Walk(prior, func(at model.Path, _ any) {
		if f := block.At(at); f != nil && f.Kind == schema.String && f.Settable() {
			paths = append(paths, slices.Clone(at))
		}
	})
	for _, at := range paths {
		prior = at.Set(prior, from)
		config = at.Set(config, to)
	}
	prior = model.Path{"id"}.Set(prior, "1")
	// A replacement is planned as a creation, which hides the rest, so the changes that cause one are undone.
	for {
		plan, err := client.Plan(ctx, provider.Instance{Type: name, Schema: block, State: prior}, config, nil)
		if err != nil {
			return nil, err
		}
		before := len(paths)
		paths = slices.DeleteFunc(paths, func(at model.Path) bool {
			replaces := slices.ContainsFunc(plan.Replace, at.HasPrefix)
			if replaces {
				config = at.Set(config, from)
			}
			return replaces
		})
		if len(paths) < before {
			continue
		}
		for _, at := range paths {
			if at.Get(plan.Planned) == from {
				fields = append(fields, block.At(at))
			}
		}
		return fields, nil
	}
}
