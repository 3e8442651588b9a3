package app

import (
	"context"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/exec"
)

// explainWithheld adds to a sync's closing plan the causes of what it withheld.
// That plan shows only creates, so this takes another, of a copy of the state
// that has those bindings.
func (r *revision) explainWithheld(ctx context.Context, v *Verdict) error {
	if v == nil || v.Explanation == nil {
		return nil
	}
	trial, withheld := r.tx.State.Clone(), []model.Address{}
	for addr, live := range r.decision.Withheld {
		if provider := trial.Provider(addr); provider != "" && live != nil {
			if err := trial.Put(live.Entry(addr, provider)); err != nil {
				return err
			}
			withheld = append(withheld, addr)
		}
	}
	if len(withheld) == 0 {
		return nil
	}
	plan, err := during(r.Progress, "Looking into what was withheld", func() (*tfjson.Plan, error) {
		copied, err := trial.Bytes()
		if err != nil {
			return nil, err
		}
		return r.tool.Plan(ctx, exec.PlanOptions{Args: r.planArgs(), State: copied})
	})
	if plan == nil {
		v.Skipped = append(v.Skipped, "The causes of what was withheld: "+err.Error())
		return ctx.Err()
	}
	causes, err := r.explain(plan, withheld, withheld...)
	if err == nil {
		v.Findings, v.Patch = append(causes.Findings, v.Findings...), causes.Patch
	}
	return err
}
