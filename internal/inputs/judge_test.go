package inputs

import (
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/schema"
)

func trialOf(changes ...*tfjson.ResourceChange) bind.Trial {
	return bind.Trial{Plan: &tfjson.Plan{ResourceChanges: changes}}
}

func action(name string, actions ...tfjson.Action) *tfjson.ResourceChange {
	return &tfjson.ResourceChange{
		Address: "oci_core_vcn." + name, Type: "oci_core_vcn", Mode: tfjson.ManagedResourceMode,
		Change: &tfjson.Change{Actions: actions},
	}
}

func update(name, argument, to string) *tfjson.ResourceChange {
	change := action(name, tfjson.ActionUpdate)
	change.Change.Before = map[string]any{argument: "live"}
	change.Change.After = map[string]any{argument: to}
	return change
}

func TestObjection(t *testing.T) {
	vcn := func(name string) model.Address { return model.Address{Type: "oci_core_vcn", Name: name} }
	d := &Decision{
		written:  map[model.Address][]model.Path{vcn("edited"): {{"display_name"}}},
		Binding:  map[model.Address]*catalog.Object{vcn("bound"): {}},
		formerly: map[model.Address]model.Address{vcn("moved"): vcn("old")},
	}
	create := action("bound", tfjson.ActionCreate)
	for name, c := range map[string]struct {
		trial, without bind.Trial
		want           string
	}{
		"the edit removes its difference": {trialOf(), trialOf(update("edited", "display_name", "old")), ""},
		"the edit has no effect": {
			trialOf(update("edited", "display_name", "old")), trialOf(update("edited", "display_name", "old")),
			"change display_name of oci_core_vcn.edited",
		},
		"the user's own edit stays": {
			trialOf(update("other", "dns_label", "a")), trialOf(update("other", "dns_label", "a")), "",
		},
		"also at a new address": {
			trialOf(update("moved", "dns_label", "a")), trialOf(update("old", "dns_label", "a")), "",
		},
		"the user's edit is changed": {
			trialOf(update("other", "dns_label", "b")), trialOf(update("other", "dns_label", "a")), "change dns_label",
		},
		"another object changes": {
			trialOf(update("other", "dns_label", "a")), trialOf(), "change dns_label of oci_core_vcn.other",
		},
		"another object goes":     {trialOf(action("other", tfjson.ActionDelete)), trialOf(), "oci_core_vcn.other"},
		"a binding is not found":  {trialOf(create), trialOf(create), "create oci_core_vcn.bound"},
		"a binding has its edits": {trialOf(update("bound", "dns_label", "a")), trialOf(create), ""},
	} {
		got := d.Objection(c.trial, c.without, schema.Embedded())
		if !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
