package app

import (
	"context"
	"errors"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/choose"
	"github.com/tfsync/tfsync/internal/inputs"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/resync"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// comparedFolder is a folder of either kind, with what was seen of its tenancy.
type comparedFolder struct {
	*session
	folder *project.Folder
	tx     *state.Transaction
	decide decider
	// evaluation is nil where tfsync's own code is all there is to compare.
	evaluation *evaluation
	close      func()
}

// decider works out what a sync does under some options. It writes nothing, and
// is called again with verdicts and with what a trial plan has shown.
type decider func(resync.Options, refusals) (*proposed, error)

// refusals say why the inputs of some addresses must not be edited.
type refusals map[model.Address]string

// proposed is a decision.
type proposed struct {
	compared *Compared
	set      project.ChangeSet
	// contents is what the set is made for.
	contents *project.Contents
	// needs says which of the findings depend on which.
	needs choose.Needs
	// binding has the object of each address that gets one, and withheld the entries that the code keeps out of state.
	binding  map[model.Address]*catalog.Object
	withheld []state.Entry
	// agreed is the estate as the cloud has it, for the account of an export.
	agreed *model.Estate
	// inputs is the part about code of the user's own, if there is an evaluation. Refused is what it was made with.
	inputs  *inputs.Decision
	refused refusals

	// takesAll says that nothing is skipped, rejected, withheld or kept out of state.
	takesAll bool

	// update is nil until the decision is prepared, and trial until it is planned.
	update *project.Update
	trial  *bind.Trial
}

func compareFolder(ctx context.Context, opts SyncOptions, folder *project.Folder) (*comparedFolder, error) {
	f, err := open(ctx, opts.Options, folder, opts.SkipStates)
	if errors.Is(err, project.ErrNoLock) {
		h, err := openHandwritten(ctx, opts, folder)
		if err != nil {
			return nil, err
		}
		return &comparedFolder{
			session: h.session, folder: folder, tx: h.tx, decide: h.propose, evaluation: h.evaluation, close: h.close,
		}, nil
	}
	if err != nil {
		return nil, err
	}
	if len(opts.Add) > 0 {
		f.close()
		return nil, errors.New("--add is for code that tfsync did not write: " +
			"here each new object that you take gets code")
	}
	c, err := f.compare(ctx, f.lock.Settings.Scope, opts)
	if err != nil {
		f.close()
		return nil, err
	}
	return f.comparedFolder(c), nil
}

func (p *proposed) prepare() (err error) {
	p.update, err = p.contents.Prepare(p.set)
	return err
}

func (x *comparedFolder) prepared(opts resync.Options, refused refusals) (*proposed, error) {
	p, err := x.decide(opts, refused)
	if err != nil {
		return nil, err
	}
	p.refused = refused
	return p, p.prepare()
}

// planOnce plans a prepared decision, unless that has been done.
func (x *comparedFolder) planOnce(ctx context.Context, p *proposed) error {
	if p.trial != nil {
		return nil
	}
	p.trial = x.planTouched(ctx, p)
	if p.trial != nil {
		return nil
	}
	trial, err := x.try(ctx, p.update, changesOnly)
	p.trial = &trial
	return err
}
