package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/importer"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/resync"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/state"
	"github.com/tfsync/tfsync/internal/workbook"
)

// openFolder is a tfsync folder whose code, state and workbook are read in the
// background, while the tenancy is being listed.
type openFolder struct {
	session *session
	folder  *project.Folder
	lock    *project.Lock
	schemas *schemas
	// upgrade says how the provider has changed since the last sync, or is "".
	upgrade string
	// unreadStacks are warnings about the skipped stacks.
	unreadStacks []string
	loaded       func() (*loaded, error)
}

type loaded struct {
	index    *resync.Index
	tx       *state.Transaction
	warnings []string
	locator  *bind.Locator
	// sharedRoot says that other workspaces use the same code.
	sharedRoot bool
}

// open takes the paths of any further states whose objects are to be left alone.
// For code that tfsync did not write, its error is project.ErrNoLock.
func open(ctx context.Context, opts Options, folder *project.Folder, skipStates []string) (_ *openFolder, err error) {
	f := &openFolder{folder: folder, schemas: newSchemas()}
	f.lock, err = folder.Lock()
	if errors.Is(err, project.ErrNoLock) && lostItsLock(folder) {
		f.session, f.lock, err = rebuildLock(ctx, opts, folder)
	} else if err == nil {
		f.session, err = connect(opts, f.lock.Settings)
	}
	if err != nil {
		return nil, err
	}
	f.session.expect(slices.Collect(maps.Keys(f.lock.Entries)))
	f.session.expect(slices.Collect(maps.Keys(f.lock.Others)))
	f.lock.Settings.NameTemplate = cmp.Or(opts.NameTemplate, f.lock.Settings.NameTemplate)
	f.lock.Settings.NoWorkbook = *cmp.Or(opts.NoWorkbook, &f.lock.Settings.NoWorkbook)
	if err := f.prepare(ctx, skipStates); err != nil {
		f.session.close()
		return nil, err
	}
	f.loaded = inBackground(func() (*loaded, error) { return f.load(ctx) })
	return f, nil
}

func (f *openFolder) prepare(ctx context.Context, skipStates []string) error {
	takeStacks(f.lock, f.session.opts.TakeStacks)
	f.unreadStacks = f.session.rereadStacks(ctx, f.lock)
	if err := f.session.skipStates(ctx, f.lock, skipStates); err != nil {
		return err
	}
	if err := f.session.rereadSkipped(f.lock); err != nil {
		return err
	}
	return f.followProvider(ctx)
}

func (f *openFolder) close() {
	// A pull of the state is a process, which must not outlive the run.
	_, _ = f.loaded()
	f.session.close()
}

func (f *openFolder) load(ctx context.Context) (*loaded, error) {
	s := f.session
	code := inBackground(func() (*hclgen.Code, error) {
		return f.reread(nil)
	})
	book := inBackground(f.readBook)
	tx, txErr := s.begin(ctx)
	read, codeErr := code()
	rows, bookErr := book()
	if err := cmp.Or(txErr, codeErr, bookErr); err != nil {
		return nil, err
	}
	contents, err := f.folder.Contents(f.lock, read)
	if err != nil {
		return nil, err
	}
	contents.State = tx.State
	contents.Book.Read = rows

	locator := bind.NewLocator(s.catalog, tx.State, contents.Lock, f.lock.Settings.HomeRegion, s.credentials.Region)
	claims, warnings, err := s.claims(ctx, contents, locator)
	if err != nil {
		return nil, err
	}
	claims.Imports = locator.ImportsOf(read)
	claims.Retired = read.Retired()
	index, err := resync.NewIndex(resync.Folder{
		Contents: contents,
		Catalog:  s.catalog,
		Schemas:  f.schemas.of,
		Holders:  bind.NewHolders(claims),
		Shared:   tx.Backend.Shared,
	})
	warnings = append(warnings, f.unreadStacks...)
	return &loaded{index: index, tx: tx, warnings: warnings, locator: locator, sharedRoot: isRootShared(claims)}, err
}

// reread evaluates the code with other content in some of its files.
func (f *openFolder) reread(edits map[string][]byte) (*hclgen.Code, error) {
	return readEditedCode(f.folder, edits, f.session.opts.PlanArgs, f.session.catalog, f.lock, f.schemas.of)
}

// readBook returns nil if there is no workbook.
func (f *openFolder) readBook() (*workbook.Result, error) {
	data, err := f.folder.Read(project.WorkbookFile)
	if err != nil || data == nil {
		return nil, err
	}
	if f.lock.Settings.NoWorkbook {
		return nil, fmt.Errorf("this folder is to have no workbook, but %s is there: delete it, "+
			"or keep it with `tfsync export --no-workbook=false`", project.WorkbookFile)
	}
	result, err := workbook.Read(data, f.lock.Workbook(), schema.Embedded())
	if err != nil {
		return nil, fmt.Errorf("%s: %w (if you delete it, `tfsync sync` writes a new one)", project.WorkbookFile, err)
	}
	return result, nil
}

// lostItsLock recognises, by the files that only tfsync writes, a folder that had a lock file.
func lostItsLock(folder *project.Folder) bool {
	variables, _ := folder.Read(hclgen.VariablesFile)
	script, _ := folder.Read(project.ScriptFile)
	book, _ := folder.Read(project.WorkbookFile)
	return variables != nil && (importer.IsScript(script) || book != nil && workbook.IsWritten(book))
}

// rebuildLock connects as the code says, and makes a lock from that code and the state.
func rebuildLock(ctx context.Context, opts Options, folder *project.Folder) (*session, *project.Lock, error) {
	files, variables, err := readInputs(folder, opts.PlanArgs)
	if err != nil {
		return nil, nil, err
	}
	cat := catalog.New()
	guessed := codeOptions(cat, project.Settings{}, schema.Embedded())
	guessed.Variables = variables
	code, written, err := hclgen.Recover(files, guessed, export.RecoverVariable)
	if err != nil {
		return nil, nil, err
	}
	settings := project.Settings{
		Tenancy: code.Estate.Variables[model.TenancyInput].Value,
		Layout:  string(written.Layout),
		Files:   string(written.Files),
		Auth:    written.Auth,
		Profile: written.Profile,
	}
	s, err := connect(opts, settings)
	if err != nil {
		return nil, nil, err
	}
	tx, err := s.begin(ctx)
	if err != nil {
		s.close()
		return nil, nil, err
	}
	lock := resync.Rebuild(cat, s.signedIn(settings), code, tx.State)
	services := strings.Join(lock.Settings.Scope.Services, ", ")
	s.opts.Progress.Say("There is no " + project.LockFile + ", so the filters are taken from what the code has: " +
		"services " + services + ". `tfsync export` with filters widens them.")
	return s, lock, nil
}
