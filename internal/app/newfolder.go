package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/live"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/discover"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/resync"
	"github.com/tfsync/tfsync/internal/secret"
	"github.com/tfsync/tfsync/internal/tf/exec"
	"github.com/tfsync/tfsync/internal/tf/lang"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// newFolder fills a folder that has no lock file, for export and adopt.
type newFolder struct {
	session *session
	folder  *project.Folder
	// lock has the settings, and what is left to other states.
	lock     *project.Lock
	noImport bool
	// template is the workbook to fill, or nil.
	template []byte
	// more, if set, returns further files, given the address of each object.
	more func(map[*export.Live]model.Address) (map[string][]byte, error)

	contents *project.Contents
	tx       *state.Transaction
	holders  *bind.Holders
	warnings []string
	stacks   Stacks
	// installation is where the provider was installed, or nil if the folder had it.
	installation *exec.Scratch
}

func (s *session) newFolder(folder *project.Folder, layout hclgen.Layout, scope project.Scope) *newFolder {
	settings := s.signedIn(project.Settings{Scope: scope, Layout: string(layout)})
	return &newFolder{session: s, folder: folder, lock: project.NewLock(settings)}
}

// tenancyReads is what a new folder is filled from.
type tenancyReads struct {
	inv   *discover.Inventory
	lives []*export.Live
}

// begin reads what the folder has already, and refuses one that is not empty enough.
func (n *newFolder) begin(ctx context.Context) (err error) {
	s := n.session
	if err := checkNoOCICode(s.catalog, n.folder, ""); err != nil {
		return err
	}
	if backend, err := s.tool.Backend(); err == nil && s.tool.Missing && backend.File == "" {
		n.tx = &state.Transaction{Backend: backend}
		n.holders = bind.NewHolders(bind.Claims{Unmanaged: n.lock.Unmanaged})
		n.warnings = []string{"without Terraform, " + backend.String() + " was not read: " +
			"the export leaves out what its other workspaces hold"}
		return nil
	}
	if n.tx, err = s.begin(ctx); err != nil {
		return err
	}
	if i := slices.IndexFunc(n.tx.State.Addresses(), state.IsOCI); i >= 0 {
		return errHandwritten(n.folder.Dir, "its state has "+n.tx.State.Addresses()[i].String())
	}
	if n.contents, err = n.folder.Contents(nil, nil); err != nil {
		return err
	}
	n.contents.State = n.tx.State
	n.contents.Book.Data = n.template

	locator := bind.NewLocator(s.catalog, n.tx.State, nil, "", s.credentials.Region)
	claims, warnings, err := s.claims(ctx, n.contents, locator)
	claims.Unmanaged = n.lock.Unmanaged
	n.holders = bind.NewHolders(claims)
	n.warnings = warnings
	return err
}

// run installs the provider while gather starts on the tenancy, and then hands over to fill.
func (n *newFolder) run(
	ctx context.Context,
	gather func(context.Context) (tenancyReads, error),
	fill func(context.Context, tenancyReads) (*Exported, error),
) (*Exported, error) {
	s := n.session
	s.listsOnly = s.opts.preview && (s.opts.NoVerify || s.tool.Missing)
	stop, err := n.install(ctx)
	if err != nil {
		return nil, err
	}
	defer stop()
	if s.opts.preview {
		n.waitForProvider(ctx)
	}
	var journal *live.Journal
	if !s.opts.DryRun {
		journal = s.reader.Resume(filepath.Join(n.folder.Dir, project.PrivateDir, "reads.jsonl"))
		defer journal.Close()
	}
	found, err := gather(ctx)
	if err != nil {
		return nil, err
	}
	installed, err := s.provider(ctx)
	if err != nil {
		return nil, err
	}
	s.reader.Close()
	n.lock.Settings.ProviderVersion = installed.Version
	// That the states hold everything is a fine result for a coverage report.
	coverage := s.coverage(found.inv)
	isEmpty := len(found.lives) == 0 && (coverage == nil || coverage.Total == 0)
	if isEmpty && accountOf(found.inv, nil, nil).Outcome() == Done && !n.lock.Settings.Scope.IsWhole() {
		if len(n.stacks.LeftOut) > 0 {
			return nil, errAllInStacks(n.stacks.LeftOut[0].ID)
		}
		return nil, errors.New("the filters match nothing that can be exported: " +
			"widen them, or run `tfsync types` to see what is supported")
	}
	result, err := fill(ctx, found)
	if _, lockErr := n.folder.Lock(); journal != nil && (err == nil || lockErr == nil) {
		journal.Discard()
	}
	if result != nil {
		result.Stacks = n.stacks
		result.Coverage = coverage
		result.ListsOnly = s.listsOnly
	}
	return result, err
}

// install starts init in a private scratch folder, so that a run which fails or is stopped
// leaves nothing among the user's files. Call stop when the run ends.
func (n *newFolder) install(ctx context.Context) (stop func(), err error) {
	s := n.session
	wish, err := readProviderWish(n.folder)
	if err != nil {
		return nil, err
	}
	versions, err := wish.forNewFolder(s.opts.ProviderVersion)
	if err != nil {
		return nil, err
	}
	// The parts of a split export have no .tofu file to go by.
	s.toolOptions.Prefer = s.tool.Name()
	if _, err := s.tool.Provider(); err == nil || s.listsOnly {
		return func() {}, nil
	}
	parent := filepath.Join(s.tool.Dir, project.PrivateDir, "init")
	if s.opts.DryRun {
		if parent, err = os.MkdirTemp("", "tfsync-"); err != nil {
			return nil, err
		}
	}
	files := map[string][]byte{hclgen.ProvidersFile: hclgen.Providers(wish.Source, versions)}
	n.installation, err = s.tool.Alone(parent, files)
	if err != nil {
		return nil, err
	}
	s.installer = func() (*exec.Tool, error) { return n.installation.Tool, nil }
	ctx, cancel := context.WithCancel(ctx)
	wait := inBackground(func() (exec.Provider, error) { return s.provider(ctx) })
	return func() {
		cancel()
		_, _ = wait()
		n.installation.Close()
	}, nil
}

// fill writes the folder and its state, once a plan has shown that this is safe.
func (n *newFolder) fill(ctx context.Context, found tenancyReads) (*Exported, error) {
	s := n.session
	start, err := n.decide(ctx, found)
	if err != nil {
		return nil, err
	}
	if s.opts.DryRun {
		return n.exported(found, start), nil
	}
	if n.installation != nil {
		n.installation.HandOver(s.tool)
	}
	update, err := during(s.opts.Progress, "Making the files", func() (*project.Update, error) {
		return n.contents.Prepare(start.Set)
	})
	if err != nil {
		return nil, err
	}
	var trial *bind.Trial
	if !s.opts.NoVerify {
		if trial, update, err = n.tryAndWithhold(ctx, start, update); err != nil {
			return nil, err
		}
	}

	result := n.exported(found, start)
	if result.Written, err = s.commit(ctx, n.folder, update, n.tx, "import"); err != nil {
		return nil, err
	}
	if n.noImport {
		result.State = nil
	}
	if err := s.tool.Init(ctx); err != nil {
		result.Error = "everything was written, but " + err.Error()
		return result, nil
	}
	s.addClosingPlan(ctx, &result.Written, update, trial, slices.Collect(maps.Keys(start.Set.Changes)))
	if result.Error != "" && trial != nil && trial.Failure != nil && !n.noImport {
		const unwritten = "the code is written, but the state is not, since the plan failed: %v\n" +
			"put that right, then run `tfsync import` in %s"
		result.Error = secret.Redact(fmt.Sprintf(unwritten, s.credentials.Explain(trial.Failure), s.opts.Dir))
	}
	return result, nil
}

func (n *newFolder) decide(ctx context.Context, found tenancyReads) (*resync.Started, error) {
	s := n.session
	installed, err := s.provider(ctx)
	if err != nil {
		return nil, err
	}
	wish, err := readProviderWish(n.folder)
	if err != nil {
		return nil, err
	}
	schemas := newSchemas()
	for _, l := range found.lives {
		schemas.learn(l.Object.Type.Name, l.Schema)
	}
	code := codeOptions(s.catalog, n.lock.Settings, schemas.of)
	code.OwnRequirements = wish.Block != ""
	start := resync.Start(resync.Empty{
		Catalog:  s.catalog,
		Lock:     n.lock,
		Holders:  n.holders,
		Code:     code,
		Shared:   n.tx.Backend.Shared,
		NoImport: n.noImport,
	}, found.inv, found.lives, installed.Source)
	if n.more != nil {
		start.Set.Start.Files, err = n.more(start.Addresses)
	}
	return start, err
}

// tryAndWithhold returns the update that the trial plan allows.
func (n *newFolder) tryAndWithhold(
	ctx context.Context, start *resync.Started, update *project.Update,
) (*bind.Trial, *project.Update, error) {
	trial, err := n.session.try(ctx, update, changesOnly)
	if err != nil {
		return nil, nil, err
	}
	if start.Withhold(trial, update.Binding(start.Set)) {
		update, err = n.contents.Prepare(start.Set)
	}
	return &trial, update, err
}

// checkNoOCICode refuses, before any time is spent, a folder whose code an export would overwrite or repeat.
// A file that the command has read as its input may be there.
func checkNoOCICode(cat *catalog.Catalog, folder *project.Folder, input string) error {
	if lostItsLock(folder) {
		return fmt.Errorf("%s is a tfsync folder that has lost its %s: `tfsync sync` there makes a new one",
			folder.Dir, project.LockFile)
	}
	files, err := folder.Code()
	if err != nil {
		return err
	}
	block, err := lang.FirstOCIBlock(files)
	if err != nil {
		return err
	}
	if block != "" {
		return errHandwritten(folder.Dir, "it has "+block)
	}
	ours := []string{
		hclgen.ProvidersFile, hclgen.VariablesFile, hclgen.InputsFile,
		project.SecretsFile, project.WorkbookFile, project.ScriptFile, project.ImportsFile,
	}
	for _, t := range cat.Types {
		ours = append(ours, t.Service+".tf", t.Service+".auto.tfvars")
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(ours))) {
		// OpenTofu would read a .tofu file in place of ours.
		for _, name := range []string{name, cmp.Or(lang.TofuName(name), name)} {
			path := filepath.Join(folder.Dir, name)
			if _, err := os.Lstat(path); err == nil && name != input {
				return fmt.Errorf("%s exists and tfsync did not write it: "+
					"export to another folder, or move the file away", path)
			}
		}
	}
	return nil
}

func errHandwritten(dir, evidence string) error {
	return fmt.Errorf("%[1]s has code or state of its own (%[2]s), "+
		"and an export there could describe an object twice. "+
		"To move what it manages into a tfsync folder, run `tfsync adopt NEW --from %[1]s`; "+
		"to export the rest, `tfsync export NEW --skip-state %[1]s`; "+
		"to keep it as it is and follow the console, `tfsync sync %[1]s`; "+
		"to mend only its state, `tfsync repair %[1]s`", dir, evidence)
}
