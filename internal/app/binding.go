package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/explain"
	"github.com/tfsync/tfsync/internal/importer"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/tf/exec"
	"github.com/tfsync/tfsync/internal/tf/plan"
)

// BindOptions are the flags that import and repair share.
type BindOptions struct {
	Options
	// Binds holds the user's choices, as ADDRESS=ID.
	Binds        []string
	AllowReplace bool
	// PlanArgs are added to each plan, for a folder that needs -var-file.
	PlanArgs []string
}

// Bound is the result of import and of repair.
type Bound struct {
	Changes []merge.Change `json:"changes"`
	// Addresses are those that get an object, and Withheld those that the code keeps from it.
	Addresses []model.Address `json:"bound"`
	Withheld  []model.Address `json:"withheld"`
	// Pending counts the changes that say how a bound object differs from its workbook.
	Pending int `json:"-"`
	// Held counts the imports that the state had already.
	Held int `json:"already_held"`
	// Explanation gives the causes of what was withheld, and of changes to what was bound beside it.
	*Explanation
	// Backend is where the state is kept.
	Backend exec.Backend `json:"backend"`
	// State is nil unless the run went as far as pushing.
	State *importer.Receipt `json:"state"`
	// Plan is the plan under the bindings, or nil if it fails with PlanError.
	Plan      *Verdict `json:"plan"`
	PlanError string   `json:"plan_error,omitempty"`
	// Warnings say what became of secrets.
	Warnings []string `json:"warnings,omitempty"`
	// Script is the file that --emit wrote.
	Script string `json:"script,omitempty"`
}

// Outcome is Done once every address is settled and the plan destroys nothing.
// Other changes in the plan are the user's own business.
func (r *Bound) Outcome() Outcome {
	if slices.ContainsFunc(r.Changes, func(c merge.Change) bool { return c.Kind == merge.Unknown }) {
		return Partial
	}
	if r.Plan == nil || len(r.Changes) > len(r.Addresses)+r.Pending || r.State == nil && len(r.Addresses) > 0 ||
		slices.ContainsFunc(r.Plan.Changes, func(c plan.Change) bool { return c.Action.Destroys() }) {
		return Differences
	}
	return Done
}

// binding is one run of import or repair.
type binding struct {
	*session
	opts   BindOptions
	folder *project.Folder
	// lock is nil in a folder that tfsync did not write.
	lock    *project.Lock
	tx      *importer.Transaction
	decided *bind.Result
	result  *Bound
}

// withBinding opens any Terraform folder, and runs a command in it.
func withBinding(ctx context.Context, opts BindOptions, open func(string) (*project.Folder, error), run func(*binding) error) (result *Bound, err error) {
	if _, err := os.Stat(opts.Dir); err != nil {
		return nil, fmt.Errorf("name a folder with Terraform code: %w", err)
	}
	b := &binding{opts: opts}
	if b.folder, err = open(opts.Dir); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, b.folder.Close()) }()
	if code, err := b.folder.Code(); err != nil {
		return nil, err
	} else if len(code) == 0 {
		return nil, fmt.Errorf("%s has no .tf files: name the folder in which you run terraform plan", opts.Dir)
	}
	var settings project.Settings
	if b.lock, err = b.folder.Lock(); err == nil {
		settings = b.lock.Settings
	} else if !errors.Is(err, project.ErrNoLock) {
		return nil, err
	}
	if b.session, err = connect(ctx, opts.Options, settings); err != nil {
		return nil, err
	}
	defer b.close()
	if b.planFlags, err = explain.ParseFlags(opts.PlanArgs); err != nil {
		return nil, err
	}
	b.provider = sync.OnceValues(b.provider)
	if err := run(b); err != nil {
		return nil, err
	}
	return b.result, nil
}

// decide works out the bindings, and writes nothing but a patch.
func (b *binding) decide(ctx context.Context, opts bind.Options) error {
	chosen, err := ParseBinds(b.opts.Binds)
	if err != nil {
		return err
	}
	for addr, id := range chosen {
		opts.Requests = slices.Insert(opts.Requests, 0, bind.Request{Address: addr, ID: id, From: "--bind", Chosen: true})
	}
	installed, err := b.provider()
	if err != nil {
		return err
	}
	if b.tx, err = importer.Begin(ctx, b.tool); err != nil {
		return err
	}
	finder, err := b.finder(ctx, b.compartments())
	if err != nil {
		return err
	}
	opts.Source, opts.Region, opts.AllowReplace = installed.Source, b.credentials.Region, b.opts.AllowReplace
	if opts.Generated = b.lock != nil; opts.Generated {
		opts.Reserved = skippedIn(b.lock.Unmanaged)
		opts.Marks = b.marks()
	}
	opts.Plan = b.plan
	if b.decided, err = bind.Run(ctx, finder, b.tx, opts); err != nil {
		return err
	}
	return b.describe()
}

// plan plans against the copy of the state.
func (b *binding) plan(ctx context.Context) (*tfjson.Plan, error) {
	return during(b.Progress, "Running "+b.tool.Name()+" plan against a copy of the state", func() (*tfjson.Plan, error) {
		// A plan's details say where a new entry belongs, so only a run without one can skip them.
		unchanged := len(b.tx.State.Changes(b.tx.Before)) == 0
		return b.tx.Plan(ctx, exec.PlanOptions{Args: append(b.planArgs(), b.opts.PlanArgs...), OnlyChanges: unchanged})
	})
}

// compartments are those that the folder is known to use.
func (b *binding) compartments() (known []string) {
	if b.lock != nil {
		return b.lock.Settings.Scope.Compartments
	}
	return compartmentsIn(b.tx.Before)
}

// describe needs no closing plan: the last one was against the very state that is pushed.
func (b *binding) describe() (err error) {
	d := b.decided
	b.result = &Bound{Changes: d.Changes, Addresses: []model.Address{}, Withheld: append([]model.Address{}, d.Withheld...), Held: d.Held, Backend: b.tx.Backend}
	for _, binding := range d.Bindings {
		b.result.Addresses = append(b.result.Addresses, binding.Address)
	}
	if d.Evidence != nil {
		if b.result.Explanation, err = b.explain(d.Evidence, slices.Concat(b.result.Addresses, d.Withheld), d.Withheld...); err != nil {
			return err
		}
	}
	if d.Failure != nil {
		return b.describeFailure()
	}
	b.result.Plan = b.verdictOf(d.Plan)
	if d.Evidence == nil && len(b.result.Plan.Changes) > 0 && (!b.NoVerify || b.Patch != "") {
		b.result.Plan.Explanation, err = b.explain(d.Plan, b.result.Addresses)
	}
	return err
}

// describeFailure makes a failed plan the command's error, unless there is a way on to show.
func (b *binding) describeFailure() error {
	d := b.decided
	b.result.PlanError = d.Failure.Error()
	if d.Evidence == nil && slices.ContainsFunc(d.Failure.Diagnostics, explain.Explains) {
		code, err := explain.Load(b.Dir)
		if err != nil {
			return err
		}
		report := analyze(explain.Input{Plan: d.Plan, Code: code, Tool: b.tool.Name(), Flags: b.planFlags, Failed: true, Errors: d.Failure.Diagnostics})
		patch, err := b.writePatch(report.Findings)
		b.result.Explanation = &Explanation{Report: report, Patch: patch}
		return err
	}
	if d.Evidence == nil && len(d.Changes) == len(d.Withheld) && len(d.Bindings) == 0 {
		return fmt.Errorf("nothing was bound, since only a plan can show that it is safe: %w\nPut that right; flags for the plan, such as -var-file, go after --", b.credentials.Explain(d.Failure))
	}
	return nil
}

// commit pushes the state, then has a tfsync folder remember the new IDs.
func (b *binding) commit(ctx context.Context) (err error) {
	b.result.State = &importer.Receipt{Backend: b.tx.Backend}
	if len(b.decided.Bindings) > 0 {
		if b.result.State, err = b.push(ctx, b.tx); err != nil {
			return err
		}
	}
	if b.lock == nil {
		return nil
	}
	files, changed := map[string][]byte{}, false
	for _, binding := range b.decided.Bindings {
		if e, o := b.lock.Entries[binding.Address], binding.Live.Object; e != nil && e.ID != o.ID {
			e.ID, e.StateID, e.Fingerprint, changed = o.ID, binding.Live.StateID(), "", true
		}
	}
	if changed {
		installed, err := b.provider()
		if err != nil {
			return err
		}
		if settings := &b.lock.Settings; settings.Tenancy == "" {
			settings.Tenancy, settings.Tool, settings.ProviderVersion = b.credentials.Tenancy, b.tool.Name(), installed.Version
			settings.Auth, settings.Profile = b.credentials.SignIn.Auth, b.credentials.SignIn.Profile
		}
		if slices.Contains(b.lock.Files, project.ScriptFile) {
			files[project.ScriptFile] = importer.Script(b.lock.Known(), b.lock.StateIDs(), b.tool.Name())
		}
		if files[project.LockFile], err = b.lock.Bytes(); err != nil {
			return err
		}
	}
	return b.trimImports(files, b.tx.State.Has)
}

// trimImports writes files, and with them imports.tf less the blocks that are done.
func (b *binding) trimImports(files map[string][]byte, done func(model.Address) bool) error {
	old, err := b.folder.Read(project.ImportsFile)
	if err != nil {
		return err
	}
	if old != nil {
		if files[project.ImportsFile], err = importer.WithoutBlocks(old, done); err != nil {
			return fmt.Errorf("%s: %w", b.Dir, err)
		}
	}
	_, err = b.folder.Write(files)
	return err
}
