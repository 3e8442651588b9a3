package app

import (
	"context"
	"fmt"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/exec"
)

// Verdict is what the closing plan said.
type Verdict struct {
	Tool  string `json:"tool"`
	Empty bool   `json:"empty"`
	// Imports counts the import blocks that the plan would carry out.
	Imports int             `json:"imports,omitempty"`
	Changes []PlannedChange `json:"changes"`
	// Explanation is nil for an empty plan.
	*Explanation
}

// PlannedChange is one resource that an apply would touch.
type PlannedChange struct {
	Address string `json:"address"`
	// Action is "create", "update", "replace", "delete" or "forget".
	Action string `json:"action"`
}

// Outcome is Differences unless the plan was empty or skipped.
func (v *Verdict) Outcome() Outcome {
	if v != nil && !v.Empty {
		return Differences
	}
	return Done
}

// verify runs the closing plan. Bound are the addresses that the command put
// into state. It returns nil under --no-verify.
func (s *session) verify(ctx context.Context, bound ...model.Address) (*Verdict, error) {
	if s.NoVerify {
		return nil, nil
	}
	plan, err := during(s.Progress, "Proving it with "+s.tool.Name()+" plan", func() (*tfjson.Plan, error) {
		return s.tool.Plan(ctx, exec.PlanOptions{Args: s.planArgs(), OnlyChanges: true})
	})
	if err != nil {
		return nil, fmt.Errorf("everything was written, but the closing plan failed: %w", s.credentials.Explain(err))
	}
	v := verdictOf(s.tool.Name(), plan)
	if !v.Empty {
		v.Explanation, err = s.explain(plan, bound)
	}
	return v, err
}

func verdictOf(tool string, plan *tfjson.Plan) *Verdict {
	v := &Verdict{Tool: tool, Changes: []PlannedChange{}}
	for _, rc := range plan.ResourceChanges {
		if rc.Change.Importing != nil {
			v.Imports++
		}
		switch actions := rc.Change.Actions; {
		case actions.NoOp() || actions.Read():
		case actions.Replace():
			v.Changes = append(v.Changes, PlannedChange{rc.Address, "replace"})
		default:
			v.Changes = append(v.Changes, PlannedChange{rc.Address, string(actions[0])})
		}
	}
	v.Empty = len(v.Changes) == 0
	return v
}
