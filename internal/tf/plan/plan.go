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
