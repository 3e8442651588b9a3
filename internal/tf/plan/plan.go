// Package plan reads what Terraform and OpenTofu say about a plan: its JSON
// form, and the log of `plan -json`. An exit code is no evidence, since the
// wrappers that CI systems install turn "there are changes" into success.
package plan

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/model"
)

// ErrPartial comes with a plan that was saved by a run which failed.
var ErrPartial = errors.New("the plan is of a run that failed")

// Parse reads the output of `terraform show -json`, with numbers as json.Number.
func Parse(data []byte) (*tfjson.Plan, error) {
	type fields tfjson.Plan // without its UnmarshalJSON, which drops "errored"
	var read struct {
		fields
		Errored bool `json:"errored"`
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&read); err != nil {
		return nil, fmt.Errorf("cannot read the plan: %w", err)
	}
	parsed := tfjson.Plan(read.fields)
	if err := parsed.Validate(); err != nil {
		return nil, fmt.Errorf("cannot read the plan: %w", err)
	}
	if read.Errored {
		return &parsed, ErrPartial
	}
	return &parsed, nil
}

// Action is what a plan does to one resource.
type Action string

// The actions. An import or a move that changes nothing else is a NoOp.
const (
	NoOp    Action = "no-op"
	Read    Action = "read"
	Create  Action = "create"
	Update  Action = "update"
	Replace Action = "replace"
	Delete  Action = "delete"
	// Forget takes an object out of the state, and leaves it in the cloud.
	Forget Action = "forget"
)

// ActionOf names a resource's change. A resource with no change, or nil, is a NoOp.
func ActionOf(rc *tfjson.ResourceChange) Action {
	if rc == nil || rc.Change == nil || len(rc.Change.Actions) == 0 {
		return NoOp
	}
	// Every pair is a create with a delete or a forget, in either order.
	if len(rc.Change.Actions) > 1 {
		return Replace
	}
	return Action(rc.Change.Actions[0])
}

// Destroys reports whether the action deletes an object.
func (a Action) Destroys() bool { return a == Replace || a == Delete }

// ByAddress indexes the changes to current objects, under the addresses that
// they have before a move and after it.
func ByAddress(p *tfjson.Plan) map[model.Address]*tfjson.ResourceChange {
	index := make(map[model.Address]*tfjson.ResourceChange, len(p.ResourceChanges))
	for _, rc := range p.ResourceChanges {
		for _, text := range []string{rc.Address, rc.PreviousAddress} {
			if addr, err := model.ParseAddress(text); err == nil && rc.DeposedKey == "" {
				index[addr] = rc
			}
		}
	}
	return index
}

// PriorResources lists the refreshed state that a plan starts from.
func PriorResources(p *tfjson.Plan) (resources []*tfjson.StateResource) {
	if p.PriorState == nil || p.PriorState.Values == nil {
		return nil
	}
	for modules := []*tfjson.StateModule{p.PriorState.Values.RootModule}; len(modules) > 0; modules = modules[1:] {
		if m := modules[0]; m != nil {
			resources = append(resources, m.Resources...)
			modules = append(modules, m.ChildModules...)
		}
	}
	return resources
}
