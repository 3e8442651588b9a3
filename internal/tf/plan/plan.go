// Package plan reads what Terraform and OpenTofu say about a plan: its JSON
// form, and the log of `plan -json`. An exit code is no evidence, since the
// wrappers that CI systems install turn "there are changes" into success.
package plan

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"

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

// Check refuses JSON that reads as a plan but is none. State has the same
// header, and would pass for a plan with nothing to explain.
func Check(p *tfjson.Plan) error {
	if p.PlannedValues == nil && p.ResourceChanges == nil && p.Config == nil {
		return errors.New("it has no planned values; is it state?")
	}
	if slices.ContainsFunc(slices.Concat(p.ResourceChanges, p.ResourceDrift), func(c *tfjson.ResourceChange) bool {
		return c == nil || c.Change == nil || len(c.Change.Actions) == 0
	}) {
		return errors.New("one of its resources has no actions")
	}
	return nil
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

// PriorResources yields the refreshed state that a plan starts from: each resource after the address of its module.
func PriorResources(p *tfjson.Plan) iter.Seq2[string, *tfjson.StateResource] {
	return func(yield func(string, *tfjson.StateResource) bool) {
		if p.PriorState == nil || p.PriorState.Values == nil {
			return
		}
		for modules := []*tfjson.StateModule{p.PriorState.Values.RootModule}; len(modules) > 0; modules = modules[1:] {
			m := cmp.Or(modules[0], &tfjson.StateModule{})
			for _, r := range m.Resources {
				if !yield(m.Address, r) {
					return
				}
			}
			modules = append(modules, m.ChildModules...)
		}
	}
}
