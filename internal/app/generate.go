package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/tfsync/tfsync/internal/generate"
	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/workbook"
)

// GenerateOptions are the flags of generate.
type GenerateOptions struct {
	Options
	// Workbook is "" for the folder's own.
	Workbook string
	Layout   string
	// AllowRemove and AllowReplace let through the edits with which an apply destroys something.
	AllowRemove, AllowReplace bool
}

// Generated is the result of generate.
type Generated struct {
	Dir      string             `json:"dir"`
	Problems []workbook.Problem `json:"problems"`
	// Stopped says why nothing was written, or is "".
	Stopped string `json:"stopped,omitempty"`
	// Removed names what the removed rows stood for.
	Removed []string `json:"removed"`
	// Replaced are the resources that the edits make Terraform destroy and create again.
	Replaced []generate.Replacement `json:"replaced"`
	Changes  []merge.Change         `json:"changes"`
	// Refused are the edits that only the user can make in the code.
	Refused []string `json:"refused"`
	// Unset are the variables that still need a value, with their descriptions.
	Unset []string `json:"unset"`
	// Files are those that changed, or in a dry run would have.
	Files  []string `json:"files"`
	DryRun bool     `json:"dry_run,omitempty"`
	// IsNew says that the run started the folder.
	IsNew bool `json:"is_new"`
}

// Outcome is Differences while the code lacks one of the workbook's edits.
func (r *Generated) Outcome() Outcome {
	isConflict := func(c merge.Change) bool { return c.Kind == merge.Conflict }
	switch {
	case r.Stopped != "":
		return Failed
	case len(r.Refused) > 0 || slices.ContainsFunc(r.Changes, isConflict):
		return Differences
	}
	return Done
}

// generation is one run of generate.
type generation struct {
	GenerateOptions
	*Generated
	folder  *project.Folder
	catalog *catalog.Catalog
	schemas schema.Source
	// data is the workbook, and source its name in messages.
	data   []byte
	source string
	// isOwn says that the workbook is the folder's.
	isOwn bool
}

// Generate turns a workbook's edits into code, or starts a folder from a
// workbook. It needs neither the cloud nor Terraform.
func Generate(opts GenerateOptions) (*Generated, error) {
	if _, err := hclgen.ParseLayout(opts.Layout); err != nil {
		return nil, err
	}
	return inFolder(opts.Options, func(folder *project.Folder) (*Generated, error) { return generateIn(opts, folder) })
}

func generateIn(opts GenerateOptions, folder *project.Folder) (*Generated, error) {
	g := &generation{
		GenerateOptions: opts, folder: folder, catalog: catalog.New(), schemas: schema.Embedded(),
		Generated: &Generated{
			Dir: opts.Dir, DryRun: opts.DryRun,
			Problems: []workbook.Problem{}, Replaced: []generate.Replacement{}, Changes: []merge.Change{},
		},
	}
	if err := g.load(); err != nil {
		return nil, err
	}
	lock, err := folder.Lock()
	switch {
	case errors.Is(err, project.ErrNoLock):
		err = g.start()
	case err == nil:
		err = g.update(lock)
	}
	return g.Generated, err
}

func (g *generation) load() (err error) {
	own := filepath.Join(g.folder.Dir, project.WorkbookFile)
	g.source = cmp.Or(g.Workbook, own)
	ownInfo, ownErr := os.Stat(own)
	info, err := os.Stat(g.source)
	g.isOwn = err == nil && ownErr == nil && os.SameFile(ownInfo, info)
	if g.isOwn && info.Size() <= workbook.MaxFileSize {
		g.data, err = g.folder.Read(project.WorkbookFile)
		return err
	}
	if err != nil && g.Workbook == "" {
		return fmt.Errorf("there is no %s: name a workbook with --workbook, or run `tfsync export` first", own)
	}
	g.data, err = readWorkbookFile(g.source)
	return err
}

// read returns nil if the workbook has errors.
func (g *generation) read(base *model.Estate) (*workbook.Result, error) {
	result, err := workbook.Read(g.data, base, g.schemas)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", g.source, err)
	}
	g.Problems = append(g.Problems, result.Problems...)
	if len(result.Errors()) > 0 {
		g.Stopped = "the workbook has errors; correct them and run generate again"
		return nil, nil
	}
	return result, nil
}

// start fills a folder that has no lock file.
func (g *generation) start() error {
	book, err := g.read(nil)
	if book == nil {
		return err
	}
	if len(book.Estate.Resources) == 0 {
		g.Problems = append(g.Problems, workbook.Problem{
			Warning: true,
			Sheet:   filepath.Base(g.source),
			Cause:   "the workbook describes no resource; rows below <END> do not count",
			Fix:     "fill in " + filepath.Join(g.Dir, project.WorkbookFile) + ", and run generate again",
		})
	}
	signIn := g.SignIn.Named()
	wish, err := readProviderWish(g.folder)
	if err != nil {
		return err
	}
	versions, err := wish.forNewFolder(g.ProviderVersion)
	if err != nil {
		return err
	}
	lock := project.NewLock(project.Settings{
		Layout: cmp.Or(g.Layout, string(hclgen.HCL)), ProviderVersion: versions,
		Auth: signIn.Auth, Profile: signIn.Profile, Scope: project.Scope{Regions: book.Estate.Regions},
	})
	opts := codeOptions(g.catalog, lock.Settings, g.schemas)
	opts.OwnRequirements = wish.Block != ""
	estate := generate.Start(book.Estate, opts)
	contents, err := g.folder.Contents(nil, nil)
	if err != nil {
		return err
	}
	input := ""
	if g.isOwn {
		input = project.WorkbookFile
	}
	if err := checkNoOCICode(g.catalog, g.folder, input); err != nil {
		return err
	}
	set := project.ChangeSet{Lock: lock, Start: &project.Start{Code: opts}}
	set.EditCode(nil, estate)
	set.EditRows(project.Rows{}, project.Rows{Agreed: estate}, project.ReplaceCells)
	for _, r := range estate.Resources {
		g.Changes = append(g.Changes, merge.Change{Kind: merge.New, Address: r.Address, Type: r.Address.Type})
	}
	g.IsNew = true
	g.Unset = generate.Unset(estate)
	return g.commit(contents, set)
}

// update brings the workbook's edits into the folder's code.
func (g *generation) update(lock *project.Lock) error {
	if g.Layout != "" && g.Layout != lock.Settings.Layout {
		return fmt.Errorf("%s has the %s layout, which cannot change: leave out --layout, or start another folder",
			g.folder.Dir, lock.Settings.Layout)
	}
	if err := checkSameProvider(g.folder, lock, g.ProviderVersion); err != nil {
		return err
	}
	base := lock.Workbook()
	if !g.isOwn {
		if same, err := g.checkOther(base); same || err != nil {
			return err
		}
	}
	book, err := g.read(base)
	if book == nil || generate.Same(base, book.Estate) {
		return err
	}
	code, err := readCode(g.folder, g.PlanArgs, g.catalog, lock, g.schemas)
	if err != nil {
		return err
	}
	plan, err := generate.Decide(g.schemas, base, book.Estate, code)
	if err != nil {
		return err
	}
	g.report(plan)
	g.Removed = book.Removed
	g.Replaced = g.replacements(lock, code, plan)
	g.Stopped = g.whyNotAllowed()
	if g.Stopped != "" {
		return nil
	}
	contents, err := g.folder.Contents(lock, code)
	if err != nil {
		return err
	}
	contents.Book.Read = book
	set := contents.NewChangeSet()
	set.Moves = plan.Moves
	set.EditCode(code.Estate.Renamed(plan.Moves), plan.After)
	set.EditRows(contents.Rows(plan.Moves), project.Rows{Agreed: plan.Base, Shown: plan.Workbook}, project.ReplaceCells)
	widenRegions(&set.Lock.Settings.Scope, base.Regions, plan.Base.Regions)
	return g.commit(contents, set)
}

// widenRegions makes status and sync look in the regions that new rows name.
func widenRegions(scope *project.Scope, before, after []string) {
	for _, region := range after {
		isCovered := slices.Contains(scope.Regions, region) || slices.Contains(scope.Regions, "all")
		if !slices.Contains(before, region) && !isCovered {
			scope.Regions = append(slices.Clip(scope.Regions), region)
		}
	}
}

// checkOther decides about --workbook in a folder that has its own. A copy of
// that one may stand in for it. The file that started the folder has nothing new
// to say if it is unchanged.
func (g *generation) checkOther(base *model.Estate) (same bool, err error) {
	own, err := g.folder.Read(project.WorkbookFile)
	if err != nil {
		return false, err
	}
	if !workbook.IsWritten(g.data) {
		fresh, err := workbook.Read(g.data, nil, g.schemas)
		if err == nil && len(fresh.Errors()) == 0 && generate.Alike(g.schemas, base, fresh.Estate) {
			return true, nil
		}
		return false, fmt.Errorf("%s is a tfsync folder already: "+
			"edit its %s and run generate without --workbook, or name another folder",
			g.folder.Dir, project.WorkbookFile)
	}
	if own != nil {
		book, err := workbook.Read(own, base, g.schemas)
		if err != nil || len(book.Errors()) > 0 || !generate.Same(base, book.Estate) {
			return false, fmt.Errorf("%s has edits of its own, which %s would replace: "+
				"run generate without --workbook first", project.WorkbookFile, g.source)
		}
	}
	return false, nil
}

func (g *generation) report(plan *generate.Plan) {
	g.Changes = append(g.Changes, plan.Changes...)
	for _, refusal := range plan.Code.Refused {
		g.Refused = append(g.Refused, refusal.String())
	}
	g.Unset = generate.Unset(plan.Code.Code.Estate)
}

func (g *generation) commit(contents *project.Contents, set project.ChangeSet) error {
	dryRun := g.GenerateOptions.DryRun
	if err := g.folder.CheckClosed(project.WorkbookFile); err != nil && !dryRun {
		return err
	}
	contents.Book.Data = g.data
	update, err := contents.Prepare(set)
	if err != nil {
		return err
	}
	if dryRun {
		g.Files = update.Names()
		return nil
	}
	done, err := g.folder.Commit(context.Background(), update, nil)
	g.Files = done.Files
	return err
}
