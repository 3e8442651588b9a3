package app

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/explain"
	"github.com/tfsync/tfsync/internal/oci/client"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/tf/eval"
	"github.com/tfsync/tfsync/internal/tf/exec"
	"github.com/tfsync/tfsync/internal/tf/lang"
	"github.com/tfsync/tfsync/internal/tf/plan"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// ExplainOptions are the flags of explain.
type ExplainOptions struct {
	Options
	// PlanFile is a saved plan or its JSON, or "" to plan the folder. With one, PlanArgs say how it was made.
	PlanFile string
}

// Explain finds the root causes of what a plan does. It needs credentials only
// to look for live namesakes.
func Explain(ctx context.Context, opts ExplainOptions) (*Explanation, error) {
	if _, err := lang.ParseFlags(opts.PlanArgs); err != nil {
		return nil, err
	}
	x := &explainRun{ExplainOptions: opts}
	code, err := x.load("")
	if err != nil {
		return nil, err
	}
	if code.Empty() && opts.PlanFile == "" {
		return nil, fmt.Errorf("%s has no .tf files: name a Terraform folder, or a plan's JSON with --plan", opts.Dir)
	}
	if err := x.signIn(); err != nil {
		return nil, err
	}
	if x.session != nil {
		defer x.session.close()
	}
	if err := x.getPlan(ctx); err != nil {
		return nil, err
	}
	if err := x.getCode(code); err != nil {
		return nil, err
	}
	x.readState(ctx)
	x.findNamesakes(ctx)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	report := opts.analyze(x.in)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	report.Notes = append(report.Notes, missingSecrets(x.Options, x.in.Plan)...)
	if x.in.Failed {
		x.skipped = append(x.skipped, "All that the plan did not reach before it failed.")
	}
	report.Skipped = append(report.Skipped, x.skipped...)
	if x.in.Failed && len(report.Findings) == 0 {
		const unexplained = "the plan failed, and the part that was saved does not show why: " +
			"run `terraform plan` to see the error"
		lines := append([]string{unexplained}, explain.Unplanned(x.in.Plan, x.in.Errors)...)
		return nil, errors.New(strings.Join(lines, "\nSkipped: "))
	}
	patch, err := opts.writePatch(report)
	return &Explanation{Report: report, Patch: patch, PlanScope: x.fresh.Scope, partial: x.partial}, err
}

// explainRun is one run of explain.
type explainRun struct {
	ExplainOptions
	in       explain.Input
	settings project.Settings
	// lock is nil in a folder that tfsync did not write.
	lock *project.Lock
	// session is nil without credentials, and offline says why.
	session *session
	offline error
	// elsewhere is set where the folder does not hold the plan's code.
	elsewhere bool
	skipped   []string
	// fresh is the plan if a scan has spared it a whole refresh, and else zero.
	fresh bind.Trial
	// partial is set where the tenancy could not be read.
	partial bool
}

func (x *explainRun) load(workspace string) (*explain.Code, error) {
	code, err := x.loadCode(workspace)
	if err != nil && x.PlanFile != "" {
		// The plan has the values, and the files that its flags name may be on another machine.
		return explain.Load(x.Dir, eval.Options{})
	}
	return code, err
}

// getCode reads the code again if need be: the plan may have installed modules.
func (x *explainRun) getCode(code *explain.Code) (err error) {
	workspace := ""
	if tool, err := x.findTool(); err == nil {
		workspace = workspaceOf(tool)
	}
	x.in.SharedRoot = workspace != ""
	if workspace != "" || len(code.Missing) > 0 {
		if code, err = x.load(workspace); err != nil {
			return err
		}
	}
	x.in.Code, x.elsewhere, err = code.For(x.in.Plan)
	return err
}

// readState finds out what was imported, which a plan does not say.
func (x *explainRun) readState(ctx context.Context) {
	changesObject := func(c *tfjson.ResourceChange) bool {
		return plan.ActionOf(c) == plan.Update || plan.ActionOf(c) == plan.Replace
	}
	if !slices.ContainsFunc(x.in.Plan.ResourceChanges, changesObject) {
		return
	}
	stored, err := x.pullState(ctx)
	if err != nil {
		x.skipped = append(x.skipped, "Telling the settings of imported objects from your own edits: "+err.Error())
		return
	}
	noteImports(&x.in, stored, x.lock)
}

func (x *explainRun) pullState(ctx context.Context) (*state.State, error) {
	if x.elsewhere {
		return nil, errors.New("it needs the plan's folder, for its state")
	}
	tool, err := x.findTool()
	if err != nil {
		return nil, err
	}
	// A saved plan is explained without init, and without a call to a backend.
	if backend, err := tool.Backend(); x.PlanFile != "" && (err != nil || backend.File == "") {
		return nil, errors.New("with --plan, state is read only in a folder that has no backend block")
	}
	tx, err := state.Begin(ctx, tool)
	if err != nil {
		return nil, err
	}
	return tx.State, nil
}

func (x *explainRun) signIn() error {
	folder, err := project.Open(x.Dir)
	if err != nil {
		return err
	}
	if lock, err := folder.Lock(); err == nil {
		x.lock = lock
		x.settings = lock.Settings
	} else if !errors.Is(err, project.ErrNoLock) {
		return err
	}
	x.session, x.offline = connect(x.Options, x.settings)
	if x.SignIn != (client.SignIn{}) || errors.Is(x.offline, errOtherTenancy) {
		return x.offline
	}
	return nil
}

// findTool does without tfsync's credentials if need be: the code may have its own.
func (x *explainRun) findTool() (*exec.Tool, error) {
	if x.session != nil {
		return x.session.tool, nil
	}
	return exec.Find(x.Dir, exec.Options{Path: x.Terraform, Prefer: x.settings.Tool})
}

func (x *explainRun) getPlan(ctx context.Context) error {
	x.in.Tool = x.settings.Tool
	if x.session != nil {
		x.in.Tool = x.session.tool.Name()
	}
	if x.PlanFile != "" {
		return x.readPlan(ctx)
	}
	tool, err := x.findTool()
	if err != nil {
		return err
	}
	x.in.Tool = tool.Name()
	x.in.Try = func(files map[string][]byte) (explain.Trial, error) { return x.tryEdits(ctx, tool, x.fresh, files) }
	if trial := x.planAfterScan(ctx); trial != nil {
		x.fresh = *trial
		x.in.Plan = trial.Plan
		return nil
	}
	x.in.Plan, err = during(x.Progress, "Running "+tool.Name()+" plan", func() (*tfjson.Plan, error) {
		return tool.Plan(ctx, exec.PlanOptions{Args: x.planArgs()})
	})
	if failed, exited := errors.AsType[*exec.Error](err); exited {
		return x.takeFailure(failed, err)
	}
	return err
}

// takeFailure goes on with a failed plan if one of its errors can be explained, and otherwise returns err.
func (x *explainRun) takeFailure(failed *exec.Error, err error) error {
	if !slices.ContainsFunc(failed.Diagnostics, explain.Explains) {
		if x.offline != nil {
			return fmt.Errorf("%w\nEvery check was skipped, since each needs a plan. There are no credentials (%w); "+
				"without them, give a saved plan or its JSON with --plan", err, x.offline)
		}
		return err
	}
	x.in.Failed = true
	x.in.Errors = failed.Diagnostics
	if x.in.Plan == nil {
		// Before Terraform 1.4, a failed plan is not saved.
		x.in.Plan = &tfjson.Plan{}
	}
	x.skipped = append(x.skipped, explain.Unplanned(x.in.Plan, failed.Diagnostics)...)
	failed.Diagnostics = slices.DeleteFunc(slices.Clone(failed.Diagnostics), explain.Explains)
	if len(failed.Diagnostics) > 0 {
		x.skipped = append(x.skipped, "The plan's other errors, which need fixing too. "+failed.Error())
	}
	return nil
}

// planAfterScan returns nil if it takes a plain plan, which also reports whatever goes wrong here.
func (x *explainRun) planAfterScan(ctx context.Context) *bind.Trial {
	s := x.session
	folder, err := project.Open(x.Dir)
	if s == nil || err != nil {
		return nil
	}
	// Without fingerprints, there is no call for a pull of the state.
	if lock, err := folder.Read(project.LockFile); err != nil || lock == nil {
		return nil
	}
	tx, err := s.begin(ctx)
	if err != nil {
		return nil
	}
	s.scanState(ctx, folder, tx.State)
	defer x.Progress.Start("Running " + s.tool.Name() + " plan").End()
	return s.planFresh(ctx, s.tool, tx.State, everyResource)
}

func (x *explainRun) readPlan(ctx context.Context) error {
	data, err := os.ReadFile(x.PlanFile)
	if err != nil {
		return fmt.Errorf("--plan: %w", err)
	}
	if info, err := os.Stat(x.PlanFile); err == nil {
		x.in.Saved = info.ModTime()
	}
	// A saved plan is a zip archive.
	saved := bytes.HasPrefix(data, []byte("PK"))
	if saved {
		var tool *exec.Tool
		if tool, err = x.findTool(); err != nil {
			return err
		}
		x.in.Plan, err = tool.Show(ctx, x.PlanFile)
	} else {
		x.in.Plan, err = parsePlanJSON(data)
	}
	x.in.Failed = errors.Is(err, plan.ErrPartial)
	if x.in.Failed || err == nil {
		err = plan.Check(x.in.Plan)
	}
	switch {
	case err == nil:
		return nil
	case saved:
		return fmt.Errorf("%w\nA saved plan can only be read in the folder that made it. Elsewhere, give the output "+
			"of `terraform show -json PLANFILE`", err)
	}
	return fmt.Errorf("%s is neither a saved plan nor the output of `terraform show -json PLANFILE`: %w",
		x.PlanFile, err)
}

// parsePlanJSON also reads UTF-16, which PowerShell's > writes.
func parsePlanJSON(data []byte) (*tfjson.Plan, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	return plan.Parse(decoded)
}

// findNamesakes looks in the tenancy for what the plan creates. If that fails,
// the other findings still stand.
func (x *explainRun) findNamesakes(ctx context.Context) {
	const check = "The search for existing objects that the plan creates (recreated): "
	switch {
	case x.session == nil:
		x.skipped = append(x.skipped, check+"it needs credentials and Terraform. "+x.offline.Error())
		return
	case !bind.Creates(x.in.Plan):
		return
	case x.elsewhere:
		x.skipped = append(x.skipped, check+"it needs the plan's folder, for its provider.")
		return
	}
	namesakes, err := x.session.findNamesakes(ctx, x.in.Plan)
	if err != nil {
		x.skipped = append(x.skipped, check+err.Error())
		x.partial = true
	}
	x.in.Scheduled = namesakes.Scheduled
	x.in.Namesakes = map[string][]string{}
	for _, address := range slices.Sorted(maps.Keys(namesakes.Found)) {
		switch f := namesakes.Found[address]; {
		case f.Live != nil:
			x.in.Namesakes[address] = []string{f.Live.Object.ID}
		case f.Doubt == nil:
		case f.Doubt.Unseen:
			x.skipped = append(x.skipped, "The search for the object of "+address+": "+f.Doubt.Reason)
			x.partial = true
		default:
			x.in.Namesakes[address] = f.Doubt.Candidates
		}
	}
}

func (s *session) findNamesakes(ctx context.Context, planned *tfjson.Plan) (bind.Namesakes, error) {
	observer, err := s.observer(ctx, nil, s.readForState)
	if err != nil {
		return bind.Namesakes{}, err
	}
	// The plan has the folder's own state.
	contents := &project.Contents{State: &state.State{}}
	locator := s.locator(contents.State, nil, observer.Tenancy)
	claims, _, err := s.claims(ctx, contents, locator)
	if err != nil {
		return bind.Namesakes{}, err
	}
	return bind.FindNamesakes(ctx, observer, locator, bind.NewHolders(claims), planned)
}
