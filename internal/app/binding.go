package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/explain"
	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/live"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/lang"
	"github.com/tfsync/tfsync/internal/tf/plan"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// BindOptions are the flags that import and repair share.
type BindOptions struct {
	Options
	// Binds holds the user's choices, as ADDRESS=ID.
	Binds        []string
	AllowReplace bool
}

// Bound is the result of import and of repair.
type Bound struct {
	Changes []merge.Change `json:"changes"`
	// Addresses are those that get an object, and Withheld those that the code keeps from it.
	Addresses []model.Address `json:"bound"`
	Withheld  []model.Address `json:"withheld"`
	// Creates are what the plan still creates, besides those that Changes name.
	Creates []bind.Create `json:"creates"`
	// Held counts the imports that the state had already.
	Held int `json:"already_held"`
	// Explanation gives the causes of what was withheld, and of changes to what was bound beside it.
	*Explanation
	// Backend is where the state is kept.
	Backend state.Backend `json:"backend"`
	// State is nil unless the run went as far as pushing.
	State *state.Receipt `json:"state"`
	// Plan is the plan under the bindings, or nil if it fails with PlanError.
	Plan      *Verdict `json:"plan"`
	PlanError string   `json:"plan_error,omitempty"`
	Warnings  []string `json:"warnings,omitempty"`
	// Script is the file that --emit wrote.
	Script string `json:"script,omitempty"`

	// mayCreateDuplicate is set where a create was to be looked for, and could not be.
	mayCreateDuplicate bool
}

// Unwritten reports whether there are bindings that the state does not have.
func (r *Bound) Unwritten() bool { return r.State == nil && len(r.Addresses) > 0 }

// Outcome is Done once every address is settled and the plan destroys nothing.
// Other changes in the plan are the user's own business.
func (r *Bound) Outcome() Outcome {
	destroys := r.Plan != nil && slices.ContainsFunc(r.Plan.Changes, func(c plan.Change) bool {
		return c.Action.Destroys()
	})
	if r.Plan == nil || destroys || r.Unwritten() || r.mayCreateDuplicate {
		return outcomeOf(r.Changes).OrWorse(Differences)
	}
	return outcomeOf(r.Changes)
}

// binding is one run of import or repair, in any Terraform folder.
type binding struct {
	session  *session
	opts     BindOptions
	folder   *project.Folder
	contents *project.Contents
	tx       *state.Transaction
	observer *live.Observer
	warnings []string
}

// withBinding opens the folder, and runs a command in it.
func withBinding(ctx context.Context, opts BindOptions, run func(*binding) (*Bound, error)) (*Bound, error) {
	if _, err := os.Stat(opts.Dir); err != nil {
		return nil, fmt.Errorf("name a folder with Terraform code: %w", err)
	}
	if _, err := lang.ParseFlags(opts.PlanArgs); err != nil {
		return nil, err
	}
	return inFolder(opts.Options, func(folder *project.Folder) (*Bound, error) {
		if code, err := folder.Code(); err != nil {
			return nil, err
		} else if len(code) == 0 {
			return nil, fmt.Errorf("%s has no .tf files: name the folder in which you run terraform plan", opts.Dir)
		}
		var settings project.Settings
		lock, err := folder.Lock()
		if err == nil {
			settings = lock.Settings
		} else if !errors.Is(err, project.ErrNoLock) {
			return nil, err
		}
		b := &binding{opts: opts, folder: folder}
		if b.session, err = connect(opts.Options, settings); err != nil {
			return nil, err
		}
		defer b.session.close()
		if err := b.load(ctx, lock); err != nil {
			return nil, err
		}
		return run(b)
	})
}

// load takes a nil lock for a folder that tfsync did not write.
func (b *binding) load(ctx context.Context, lock *project.Lock) (err error) {
	s := b.session
	var code *hclgen.Code
	if lock != nil {
		// Of code that tfsync cannot evaluate, the plan says more.
		if code, err = readCode(b.folder, b.opts.PlanArgs, s.catalog, lock, schema.Embedded()); err != nil {
			b.warnings = append(b.warnings, project.SecretsFile+" was not checked: "+err.Error())
		}
	}
	if b.contents, err = b.folder.Contents(lock, code); err != nil {
		return err
	}
	if _, err := s.provider(ctx); err != nil {
		return err
	}
	if b.tx, err = s.begin(ctx); err != nil {
		return err
	}
	s.expect(b.tx.State.Addresses())
	b.contents.State = b.tx.State
	known := compartmentsIn(b.tx.State)
	if lock != nil {
		known = lock.Settings.Scope.Compartments
	}
	b.observer, err = s.observer(ctx, known, s.readForState)
	return err
}

// Try is the bind.Planner.
func (b *binding) Try(ctx context.Context, set project.ChangeSet) (bind.Trial, error) {
	update, err := b.contents.Prepare(set)
	if err != nil {
		return bind.Trial{}, err
	}
	// A plan's details say where a new entry belongs, so only a run without one can skip them.
	if update.Pushes {
		return b.session.try(ctx, update, everyResource)
	}
	return b.session.try(ctx, update, changesOnly)
}

// decide completes a task with what import and repair have in common, and works out its bindings.
func (b *binding) decide(ctx context.Context, task bind.Task) (*bind.Result, error) {
	s := b.session
	chosen, err := ParseBinds(b.opts.Binds)
	if err != nil {
		return nil, err
	}
	for addr, id := range chosen {
		request := bind.Request{Address: addr, ID: id, From: "--bind", Chosen: true}
		task.Requests = slices.Insert(task.Requests, 0, request)
	}
	installed, err := s.provider(ctx)
	if err != nil {
		return nil, err
	}
	task.Locator = s.locator(b.tx.State, b.contents.Lock, b.observer.Tenancy)
	claims, warnings, err := s.claims(ctx, b.contents, task.Locator)
	if err != nil {
		return nil, err
	}
	b.warnings = append(b.warnings, warnings...)
	// To write code for a forgotten object is to want it back.
	isForgotten := func(u project.Unmanaged) bool { return u.Reason == project.Forgotten }
	claims.Unmanaged = slices.DeleteFunc(slices.Clone(claims.Unmanaged), isForgotten)
	task.Holders = bind.NewHolders(claims)
	task.Contents = b.contents
	task.Source = installed.Source
	task.AllowReplace = b.opts.AllowReplace

	decided, err := bind.Run(ctx, b.observer, b, task)
	if err == nil && len(decided.Bindings) > 0 && b.contents.Lock != nil && b.contents.Lock.Settings.Tenancy == "" {
		// A folder that was generated from a workbook belongs to this tenancy from now on.
		decided.Set.Lock.Settings = s.signedIn(decided.Set.Lock.Settings)
		decided.Set.Lock.Settings.ProviderVersion = installed.Version
	}
	return decided, err
}

// describe needs no closing plan: the last trial was of the very update that is committed.
func (b *binding) describe(ctx context.Context, decided *bind.Result, update *project.Update) (r *Bound, err error) {
	s := b.session
	r = &Bound{
		Changes:   decided.Set.Findings(),
		Addresses: []model.Address{},
		Withheld:  []model.Address{},
		Creates:   decided.Creates,
		Held:      decided.Held,
		Backend:   b.tx.Backend,
		Warnings:  b.warnings,

		mayCreateDuplicate: decided.MayCreateDuplicate,
	}
	for _, binding := range decided.Bindings {
		r.Addresses = append(r.Addresses, binding.Address)
	}
	for _, c := range r.Changes {
		if c.Standing == merge.Withheld {
			r.Withheld = append(r.Withheld, c.Address)
		}
	}
	if decided.Evidence != nil {
		bound := slices.Concat(r.Addresses, r.Withheld)
		q := question{trial: *decided.Evidence, bound: bound, withheld: true, contents: b.contents}
		if r.Explanation, err = s.explain(ctx, q); err != nil {
			return nil, err
		}
	}
	if decided.Trial.Failure != nil {
		return r, b.describeFailure(ctx, r, decided)
	}
	r.Plan = s.verdictOf(decided.Trial, update)
	if decided.Evidence == nil && len(r.Plan.Changes) > 0 && (!b.opts.NoVerify || b.opts.Patch != "") {
		q := question{trial: decided.Trial, bound: r.Addresses, contents: b.contents}
		r.Plan.Explanation, err = s.explain(ctx, q)
	}
	return r, err
}

// describeFailure makes a failed plan the command's error, unless the result can show the user what to do.
func (b *binding) describeFailure(ctx context.Context, r *Bound, decided *bind.Result) (err error) {
	failure := decided.Trial.Failure
	r.PlanError = failure.Error()
	switch {
	case decided.Evidence != nil:
	case slices.ContainsFunc(failure.Diagnostics, explain.Explains):
		r.Explanation, err = b.session.explain(ctx, question{trial: decided.Trial, contents: b.contents})
		return err
	case !slices.ContainsFunc(r.Changes, func(c merge.Change) bool { return c.Standing != merge.Withheld }):
		return fmt.Errorf("nothing was bound, since only a plan can show that it is safe: %w\n"+
			"Put that right; flags for the plan, such as -var-file, go after --",
			b.session.credentials.Explain(failure))
	}
	return nil
}
