package app

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/adopt"
	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/tf/exec"
	"github.com/tfsync/tfsync/internal/tf/plan"
)

// The files that adopt adds to an export.
const (
	AdoptedFile = "adopted.json"
	RetireFile  = "retire.sh"
)

// AdoptOptions are the flags of adopt.
type AdoptOptions struct {
	Options
	// From are Terraform folders, folders above them, state files, or the OCIDs of stacks.
	From   []string
	Layout string
	// Workbook is the old estate's, or "" to look for it under From.
	Workbook string
}

// Adopted is the result of adopt.
type Adopted struct {
	*Exported
	Entries []*adopt.Entry `json:"entries"`
	// Unapplied is what the old code's plans would still do, which is not carried over.
	Unapplied []Unapplied `json:"unapplied"`
	// Notes say what else was not taken, or not looked at.
	Notes []string `json:"notes"`
}

// Unapplied is one change in an old folder's plan.
type Unapplied struct {
	From string `json:"from"`
	plan.Change
}

// Outcome adds the entries that the user has to decide on.
func (r *Adopted) Outcome() Outcome {
	if slices.ContainsFunc(r.Entries, func(e *adopt.Entry) bool { return e.Fate == adopt.Ambiguous }) {
		return r.Exported.Outcome().OrWorse(Differences)
	}
	return r.Exported.Outcome()
}

// Adopt makes a tfsync folder of exactly what other states manage.
func Adopt(ctx context.Context, opts AdoptOptions) (*Adopted, error) {
	layout, err := hclgen.ParseLayout(opts.Layout)
	if err != nil {
		return nil, err
	}
	for _, from := range opts.From {
		if way, err := project.Way(from, opts.Dir); err == nil && filepath.IsLocal(way) {
			return nil, fmt.Errorf("%s lies in %s, which adopt never changes: "+
				"name a new folder, as in `tfsync adopt ../new --from %[2]s`", opts.Dir, from)
		}
	}
	return inFolder(opts.Options, func(folder *project.Folder) (*Adopted, error) {
		return adoptInto(ctx, opts, folder, layout)
	})
}

func adoptInto(ctx context.Context, opts AdoptOptions, folder *project.Folder, layout hclgen.Layout) (*Adopted, error) {
	_, err := folder.Lock()
	if err == nil {
		return nil, fmt.Errorf("%s is a tfsync folder already: adopt into a new one, or run `tfsync sync` there",
			opts.Dir)
	}
	if !errors.Is(err, project.ErrNoLock) {
		return nil, err
	}
	s, err := connect(opts.Options, project.Settings{})
	if err != nil {
		return nil, err
	}
	defer s.close()
	found, err := during(s.opts.Progress, "Reading the old states", func() (*adopt.Found, error) {
		return adopt.Find(ctx, s.api, opts.From, s.toolOptions)
	})
	if err != nil {
		return nil, fmt.Errorf("--from: %w", err)
	}
	result := &Adopted{Unapplied: []Unapplied{}, Notes: []string{}}
	for _, path := range found.Passed {
		result.Notes = append(result.Notes, path+" is another workspace's state: name it with --from to take it too")
	}
	for _, source := range found.Sources {
		for _, e := range source.State.Deposed() {
			const note = "%s, a deposed object of %s in %s, is not taken: " +
				"let the old code destroy it before you retire that state"
			id := model.Text(e.Attributes, "id")
			result.Notes = append(result.Notes, fmt.Sprintf(note, id, e.Address, source.Path))
		}
	}
	n := s.newFolder(folder, layout, project.Scope{})
	if n.template, err = result.oldWorkbook(opts.Workbook, found.Workbooks); err != nil {
		return nil, err
	}
	n.more = func(addresses map[*export.Live]model.Address) (map[string][]byte, error) {
		return result.files(s, addresses)
	}
	if err := n.begin(ctx); err != nil {
		return nil, err
	}
	take := func(ctx context.Context) (tenancyReads, error) { return result.take(ctx, n, found.Sources) }
	if result.Exported, err = n.run(ctx, take, n.fill); err != nil {
		return nil, err
	}
	for _, source := range found.Sources {
		result.findUnapplied(ctx, s, source)
	}
	return result, nil
}

// oldWorkbook returns the workbook whose own sheets and notes are kept, or nil.
func (r *Adopted) oldWorkbook(named string, found []string) ([]byte, error) {
	if named != "" || len(found) == 0 {
		return readTemplate(named)
	}
	if len(found) > 1 {
		return nil, fmt.Errorf("the old folder has %d workbooks, such as %s and %s: "+
			"name the one to keep with --workbook", len(found), found[0], found[1])
	}
	template, err := readTemplate(found[0])
	if err != nil {
		r.Notes = append(r.Notes, "a workbook was not kept: "+err.Error())
	}
	return template, nil
}

func (r *Adopted) take(ctx context.Context, n *newFolder, sources []*adopt.Source) (found tenancyReads, err error) {
	s := n.session
	var known []string
	for _, source := range sources {
		known = append(known, compartmentsIn(source.State)...)
	}
	observer, err := s.observer(ctx, known, s.readChecked)
	if err != nil {
		return found, err
	}
	if found.inv, r.Entries, err = adopt.Take(ctx, observer, sources, s.credentials.Region); err != nil {
		return found, err
	}
	// Later runs look for new resources beside the adopted ones, not in the whole tenancy.
	services := map[string]bool{}
	compartments := map[string]bool{}
	taken := map[*export.Live]bool{}
	for _, e := range r.Entries {
		if e.Live == nil || taken[e.Live] {
			continue
		}
		taken[e.Live] = true
		found.lives = append(found.lives, e.Live)
		if o := e.Live.Object; o.Type.List != nil && observer.Tenancy.Compartments[o.Compartment] != nil {
			services[o.Type.Service] = true
			compartments[o.Compartment] = true
		}
	}
	if len(found.lives) == 0 {
		return found, fmt.Errorf("nothing in the old states can be taken over; %s is %s: %s",
			r.Entries[0].Old, r.Entries[0].Fate, r.Entries[0].Why)
	}
	n.lock.Settings.Scope = project.ScopeAround(services, compartments, observer.Tenancy.ID)
	return found, nil
}

func (r *Adopted) files(s *session, addresses map[*export.Live]model.Address) (map[string][]byte, error) {
	stored := make([]adopt.Entry, len(r.Entries))
	for i, e := range r.Entries {
		e.New = addresses[e.Live]
		stored[i], _ = e.Stored(s.opts.Dir) // Retire reports the same error
	}
	text, err := json.MarshalIndent(struct {
		Version int           `json:"version"`
		Entries []adopt.Entry `json:"entries"`
	}{1, stored}, "", "  ")
	script, scriptErr := adopt.Retire(s.opts.Dir, s.tool.Name(), r.Entries)
	return map[string][]byte{AdoptedFile: append(text, '\n'), RetireFile: script}, errors.Join(err, scriptErr)
}

// findUnapplied plans an old folder against a copy of its state, so that nothing there is written.
func (r *Adopted) findUnapplied(ctx context.Context, s *session, source *adopt.Source) {
	unchecked := func(why string) {
		const note = "any unapplied edits in the code of %s are not taken, and not listed: %s"
		r.Notes = append(r.Notes, fmt.Sprintf(note, source.Path, why))
	}
	if source.Stack != nil {
		unchecked("only a plan job of the stack can show them")
	}
	if source.Tool == nil {
		return
	}
	if _, err := source.Tool.Provider(); err != nil {
		unchecked("the folder is not initialised")
		return
	}
	if s.opts.NoVerify {
		unchecked("--no-verify")
		return
	}
	phase := "Looking for unapplied edits in " + source.Path
	planned, err := during(s.opts.Progress, phase, func() (*tfjson.Plan, error) {
		copied, err := source.State.Bytes()
		if err != nil {
			return nil, err
		}
		return source.Tool.Plan(ctx, exec.PlanOptions{Args: s.opts.planArgs(), State: copied, OnlyChanges: true})
	})
	if err != nil {
		unchecked(err.Error())
		return
	}
	stale := map[string]bool{}
	for _, e := range r.Entries {
		stale[e.Old.String()] = stale[e.Old.String()] || e.From == source.Path && e.Fate != adopt.Taken
	}
	for _, change := range plan.Summarize(planned).Changes {
		if !stale[change.Address] {
			r.Unapplied = append(r.Unapplied, Unapplied{source.Path, change})
		}
	}
}
