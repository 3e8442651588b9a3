package bind

import (
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/exec"
)

func TestObjections(t *testing.T) {
	hub := model.Address{Type: vcnType, Name: "hub"}
	planning := func(actions ...tfjson.Action) Trial {
		change := &tfjson.ResourceChange{
			Address: hub.String(), Mode: tfjson.ManagedResourceMode, Type: hub.Type, Name: hub.Name,
			Change: &tfjson.Change{Actions: actions},
		}
		return Trial{Plan: &tfjson.Plan{FormatVersion: "1.2", ResourceChanges: []*tfjson.ResourceChange{change}}}
	}
	failing := func(detail string) Trial {
		return Trial{Plan: &tfjson.Plan{}, Failure: &exec.Error{Diagnostics: []tfjson.Diagnostic{{Detail: detail}}}}
	}
	for name, c := range map[string]struct {
		trial Trial
		want  Risk
	}{
		"an empty plan":   {Trial{Plan: &tfjson.Plan{}}, 0},
		"no change":       {planning(tfjson.ActionNoop), 0},
		"an update":       {planning(tfjson.ActionUpdate), 0},
		"a replacement":   {planning(tfjson.ActionCreate, tfjson.ActionDelete), Replaced},
		"a destroy":       {planning(tfjson.ActionDelete), NotInCode},
		"a duplicate":     {planning(tfjson.ActionCreate), NotFound},
		"another target":  {Trial{Plan: &tfjson.Plan{FormatVersion: "1.2"}}, NotReached},
		"a failure":       {failing("something else"), NotReached},
		"prevent_destroy": {failing("Resource oci_core_vcn.hub has lifecycle.prevent_destroy set"), Replaced},
	} {
		if got := c.trial.Objections([]model.Address{hub})[hub]; got.Risk != c.want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
