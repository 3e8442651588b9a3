package app

import (
	"context"
	"os"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/exec"
	"github.com/tfsync/tfsync/internal/tf/lang"
	"github.com/tfsync/tfsync/internal/tf/plan"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// This file plans a folder without having Terraform read again what the run has just checked.
// Each function gives up, by returning nil, wherever its plan might differ from a plain one.
// The caller then runs a plain plan, which also reports any error.

const (
	// minFresh is the number of entries whose refresh costs about as much as a further start of Terraform.
	minFresh = 150
	// maxRefreshTargets keeps a command line within the 32,000 characters that Windows allows.
	maxRefreshTargets = 200
)

// maySkipRefresh is false where the user's flags say what to plan or to refresh, and where a plan
// may run remotely, with variables that a plan against a copy of the state would lack.
func (s *session) maySkipRefresh() bool {
	backend, err := s.tool.Backend()
	if err != nil || backend.Type == "cloud" || backend.Type == "remote" {
		return false
	}
	deciding := []string{
		"refresh", "refresh-only", "destroy", "replace", "invoke", "state",
		"target", "target-file", "exclude", "exclude-file",
	}
	args := slices.Concat(lang.PlanArgsIn(os.Environ()), s.opts.PlanArgs)
	return !slices.ContainsFunc(args, func(arg string) bool {
		name, _, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		return slices.Contains(deciding, name)
	})
}

// refreshesFor says what Terraform must refresh of a state. It reports false if that is to be everything.
func (s *session) refreshesFor(stored *state.State) (bind.Refreshes, bool) {
	if s.scan == nil || len(stored.Addresses()) < minFresh || len(stored.Deposed()) > 0 || !s.maySkipRefresh() {
		return bind.Refreshes{}, false
	}
	checked := s.scan.checked()
	if checked == nil {
		return bind.Refreshes{}, false
	}
	refreshes := checked.Divide(stored)
	return refreshes, refreshes.Fresh >= minFresh && len(refreshes.All()) <= maxRefreshTargets
}

func targetFlags(addresses []model.Address) (flags []string) {
	for _, addr := range addresses {
		flags = append(flags, "-target="+addr.String())
	}
	return flags
}

// freshPlan is a refresh of some entries, and then a plan of all the code that refreshes nothing.
type freshPlan struct {
	tool      *exec.Tool
	args      []string
	stored    *state.State
	refreshes bind.Refreshes
}

// planFresh returns nil if it takes a plain plan to tell.
func (s *session) planFresh(ctx context.Context, tool *exec.Tool, stored *state.State, detail planDetail) *bind.Trial {
	refreshes, worthIt := s.refreshesFor(stored)
	if !worthIt {
		return nil
	}
	// Two runs at once must not both find that the folder needs init.
	if _, err := tool.Provider(); err != nil {
		return nil
	}
	p := &freshPlan{tool: tool, args: s.opts.planArgs(), stored: stored, refreshes: refreshes}
	trial := p.run(ctx, detail)
	if trial != nil {
		trial.Scope = &bind.PlanScope{Planned: bind.AllResources, Refreshed: refreshes.All()}
		trial.Scope.Unchanged = refreshes.Fresh - len(refreshes.Samples)
	}
	return trial
}

func (p *freshPlan) run(ctx context.Context, detail planDetail) *bind.Trial {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// A refresh of nothing but samples changes no entry, so the plan need not wait for it.
	if len(p.refreshes.Stale) == 0 {
		planned := inBackground(func() (*bind.Trial, error) { return p.planWithoutRefresh(ctx, p.stored, detail), nil })
		_, refreshed := p.refresh(ctx)
		if refreshed == nil {
			cancel()
		}
		trial, _ := planned()
		if refreshed == nil {
			return nil
		}
		return trial
	}

	saved, refreshed := p.refresh(ctx)
	if refreshed == nil {
		return nil
	}
	trial := p.planWithoutRefresh(ctx, refreshed, detail)
	if trial == nil || trial.Plan.FormatVersion == "" || !p.hasDrift(refreshed) {
		return trial
	}
	// What changed outside Terraform is known only to the plan that refreshed it.
	drifted, err := saved.Show(ctx)
	if err != nil {
		return nil
	}
	trial.Plan.ResourceDrift = drifted.ResourceDrift
	return trial
}

// refresh returns the state once Terraform has refreshed the stale entries and the samples.
func (p *freshPlan) refresh(ctx context.Context) (*exec.SavedPlan, *state.State) {
	saved, prior, _ := p.save(ctx, p.stored, append(targetFlags(p.refreshes.All()), "-refresh-only"))
	if prior == nil {
		return nil, nil
	}
	refreshed := p.stored.WithObjectsOf(prior)
	if refreshed == nil || !p.refreshes.Confirms(p.stored, refreshed) {
		return nil, nil
	}
	return saved, refreshed
}

func (p *freshPlan) planWithoutRefresh(ctx context.Context, fresh *state.State, detail planDetail) *bind.Trial {
	saved, prior, copied := p.save(ctx, fresh, []string{"-refresh=false"})
	// Where the code has given a resource another provider, only a refresh shows whether that finds the object.
	if prior == nil || !p.stored.HasProvidersOf(prior) {
		return nil
	}
	trial := &bind.Trial{Plan: &tfjson.Plan{}, State: copied}
	if saved.Empty && detail == changesOnly {
		return trial
	}
	shown, err := saved.Show(ctx)
	if err != nil {
		return nil
	}
	// A refresh might have added those marks to the state.
	if slices.ContainsFunc(plan.Summarize(shown).Changes, func(c plan.Change) bool { return c.MarksOnly }) {
		return nil
	}
	trial.Plan = shown
	return trial
}

// save plans against a state. It returns the plan, the state in it and the state that it
// was given, or nothing if any of that fails.
func (p *freshPlan) save(
	ctx context.Context, given *state.State, flags []string,
) (*exec.SavedPlan, *state.State, []byte) {
	copied, err := given.Bytes()
	if err != nil {
		return nil, nil, nil
	}
	saved, err := p.tool.SavePlan(ctx, exec.PlanOptions{Args: slices.Concat(p.args, flags), State: copied})
	if err != nil {
		return nil, nil, nil
	}
	prior, err := saved.PriorState()
	if err != nil {
		return nil, nil, nil
	}
	return saved, prior, copied
}

func (p *freshPlan) hasDrift(refreshed *state.State) bool {
	return slices.ContainsFunc(p.refreshes.Stale, func(addr model.Address) bool {
		return !refreshed.HasAttributesOf(p.stored, addr)
	})
}

// planTouched is the closing plan of a sync that has compared all of the code, and left no difference.
// It plans and refreshes what the sync touched, and what takes a value from that. It returns only an
// empty plan: one with changes could lead to further changes among the rest.
func (x *comparedFolder) planTouched(ctx context.Context, p *proposed) *bind.Trial {
	if x.evaluation != nil || !p.leavesNothingOpen() {
		return nil
	}
	refreshes, worthIt := x.refreshesFor(p.update.State)
	if !worthIt {
		return nil
	}
	targets := slices.Concat(refreshes.All(), bind.Touched(p.set, p.contents.Code.Estate, refreshes.Stale))
	slices.SortFunc(targets, model.Address.Compare)
	targets = slices.Compact(targets)
	if len(targets) > maxRefreshTargets {
		return nil
	}
	defer x.opts.Progress.Start("Proving it with " + x.tool.Name() + " plan").End()
	tool, done, err := x.toolFor(p.update)
	if err != nil {
		return nil
	}
	defer done()
	touched := &freshPlan{tool: tool, args: x.opts.planArgs()}
	saved, prior, copied := touched.save(ctx, p.update.State, targetFlags(targets))
	if prior == nil || !saved.Empty {
		return nil
	}
	// A resource that was not planned may take a value from one that the refresh has changed after all.
	if !refreshes.Confirms(p.update.State, prior) {
		return nil
	}
	scope := &bind.PlanScope{Planned: bind.RefreshedResources, Refreshed: targets}
	scope.Unchanged = len(slices.DeleteFunc(p.update.State.Addresses(), func(addr model.Address) bool {
		return slices.Contains(targets, addr)
	}))
	return &bind.Trial{Plan: &tfjson.Plan{}, State: copied, Scope: scope}
}

// leavesNothingOpen reports whether, by tfsync's own comparison, the plan is empty once a decision is written.
func (p *proposed) leavesNothingOpen() bool {
	c := p.compared
	isWhole := len(c.NotCompared) == 0 && len(c.Other) == 0 && c.outcomeOnceWritten() == Done
	// Terraform evaluates few outputs in a targeted plan, and refuses one that leaves out a move.
	isPlain := len(p.contents.Code.Outputs()) == 0 && len(p.set.Moves) == 0 && len(p.update.Waiting) == 0
	return isWhole && isPlain && p.takesAll && !p.set.CodeOnly
}
