package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/importer"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/discover"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/exec"
	"github.com/tfsync/tfsync/internal/workbook"
)

// firstExport fills a folder that has no lock file.
type firstExport struct {
	*session
	folder   *project.Folder
	settings project.Settings
	noImport bool
	// template is the workbook to fill, or nil.
	template []byte
	// unmanaged are the objects that other states hold.
	unmanaged []project.Unmanaged
	// heldBack are the objects that wait for `tfsync import`.
	heldBack []project.Unmanaged
	// more, if set, returns further files, once the addresses are known.
	more func() (map[string][]byte, error)

	tenants    tenants
	tx         *importer.Transaction
	installing *installation
	installed  exec.Provider
}

func (s *session) firstExport(folder *project.Folder, layout hclgen.Layout, scope project.Scope) *firstExport {
	return &firstExport{session: s, folder: folder, settings: project.Settings{
		Tenancy: s.credentials.Tenancy, Scope: scope, Layout: string(layout), Tool: s.tool.Name(),
		Auth: s.credentials.SignIn.Auth, Profile: s.credentials.SignIn.Profile,
	}}
}

// run takes its objects from gather, which starts while the provider is still being installed.
func (x *firstExport) run(ctx context.Context, gather func(context.Context) (*discover.Inventory, []*export.Live, error)) (*Exported, error) {
	if err := x.begin(ctx); err != nil {
		return nil, err
	}
	return x.gathering(ctx, gather, x.fill)
}

// begin reads what the folder has already.
func (x *firstExport) begin(ctx context.Context) (err error) {
	if x.tenants, err = readTenants(x.catalog, x.folder); err == nil {
		x.tx, err = importer.Begin(ctx, x.tool)
	}
	return err
}

// gathering installs the provider and reads the tenancy, then hands over to fill.
func (x *firstExport) gathering(
	ctx context.Context, gather func(context.Context) (*discover.Inventory, []*export.Live, error),
	fill func(context.Context, *discover.Inventory, []*export.Live) (*Exported, error),
) (result *Exported, err error) {
	if x.installing, err = x.install(ctx, x.folder); err != nil {
		return nil, err
	}
	defer x.installing.close()
	journal := x.reader.Resume(filepath.Join(x.folder.Dir, project.PrivateDir, "reads.jsonl"))
	defer journal.Close()
	inv, lives, err := gather(ctx)
	if err != nil {
		return nil, err
	}
	if x.installed, err = x.provider(); err != nil {
		return nil, err
	}
	x.reader.Close()
	x.settings.ProviderVersion = x.installed.Version
	if len(lives) == 0 && accountOf(inv, &model.Estate{}).Outcome() == Done && !isWhole(x.settings.Scope) {
		return nil, errNothingFound
	}
	result, err = fill(ctx, inv, lives)
	if _, lockErr := x.folder.Lock(); err == nil || lockErr == nil {
		journal.Discard()
	}
	return result, err
}

// fill writes the folder and its state, and proves the plan.
func (x *firstExport) fill(ctx context.Context, inv *discover.Inventory, lives []*export.Live) (_ *Exported, err error) {
	tx := x.tx
	lives = x.holdBack(notIn(tx.Before, lives))
	estate := x.assemble(inv, lives, x.tenants.taken(tx.Before))
	result := &Exported{Dir: x.Dir, Account: accountOf(inv, estate), Tool: x.tool.Name()}
	result.Warnings = x.importWarnings(estate)
	if result.Files, err = during(x.Progress, "Writing files", func() ([]string, error) { return x.write(estate, lives) }); err != nil {
		return nil, err
	}
	if err := x.installing.handOver(ctx, x.tool); err != nil {
		return nil, fmt.Errorf("the code is written, but not imported: %w\nthen run `tfsync import` in %s", err, x.Dir)
	}
	if !x.noImport {
		resources := estate.ByAddress()
		for _, l := range lives {
			if err := tx.State.Put(entryOf(l, resources[l.Address], estate, x.installed)); err != nil {
				return nil, err
			}
		}
		if err := x.commit(ctx, tx, result); err != nil {
			return nil, err
		}
	}
	result.Plan, err = x.verify(ctx, slices.Collect(maps.Keys(estate.ByAddress()))...)
	return result, err
}

func isWhole(scope project.Scope) bool {
	return len(slices.Concat(scope.Compartments, scope.Services, scope.Types, scope.Tags, scope.Excludes)) == 0
}

// assemble makes the estate, and gives each object its final address.
func (x *firstExport) assemble(inv *discover.Inventory, lives []*export.Live, taken func(resourceType, label string) bool) *model.Estate {
	estate := export.Assemble(x.catalog, inv, lives, export.Known{Taken: taken})
	moves := hclgen.Place(hclgen.Layout(x.settings.Layout), estate)
	for _, l := range lives {
		l.Address = cmp.Or(moves[l.Address], l.Address)
	}
	// From now on the scope holds, whatever a profile's default region is or a compartment is called.
	x.settings.Regions, x.settings.HomeRegion = estate.Regions, estate.HomeRegion
	x.settings.Scope = project.Scope(inv.Tenancy.Pin(x.catalog, discover.Scope(x.settings.Scope)))
	if !slices.Contains(x.settings.Scope.Regions, "all") {
		x.settings.Scope.Regions = inv.Regions
	}
	return estate.Renamed(moves)
}

// write stores the code together with imports.tf, so that the folder never
// plans to create what exists, even if the state is not written after it.
func (x *firstExport) write(estate *model.Estate, lives []*export.Live) ([]string, error) {
	lock := project.NewLock(x.settings, estate)
	lock.Unmanaged = x.unmanaged
	lock.HeldBack = x.heldBack
	for _, l := range lives {
		lock.Entries[l.Address].Fingerprint, lock.Entries[l.Address].StateID = l.Object.Fingerprint, l.StateID()
	}
	wish, err := readProviderWish(x.folder)
	if err != nil {
		return nil, err
	}
	opts := codeOptions(x.catalog, x.settings, lives)
	opts.OwnRequirements = wish.Block != ""
	var code map[string][]byte
	var group errgroup.Group
	group.Go(func() (err error) {
		code, err = hclgen.Render(estate, opts)
		return err
	})
	var book []byte
	group.Go(func() (err error) {
		book, err = workbook.Write(estate, workbook.Options{Schemas: schema.Embedded(), Into: x.template})
		return err
	})
	ignore, err := x.folder.Read(project.IgnoreFile)
	files := map[string][]byte{
		project.IgnoreFile:  project.GitIgnore(ignore),
		project.ImportsFile: importer.Blocks(estate),
		project.ScriptFile:  importer.Script(estate, lock.StateIDs(), x.tool.Name()),
	}
	if err := errors.Join(err, group.Wait()); err != nil {
		return nil, err
	}
	maps.Copy(files, code)
	files[project.WorkbookFile] = book
	if x.more != nil {
		more, err := x.more()
		if err != nil {
			return nil, err
		}
		maps.Copy(files, more)
	}
	lock.Files = slices.Sorted(maps.Keys(files))
	if files[project.LockFile], err = lock.Bytes(); err != nil {
		return nil, err
	}
	return x.folder.Write(files)
}

func (x *firstExport) commit(ctx context.Context, tx *importer.Transaction, result *Exported) error {
	receipt, err := x.push(ctx, tx)
	if err != nil {
		return fmt.Errorf("the code is written, but the state is not: %w\nrun `tfsync import` in %s to finish", err, x.Dir)
	}
	result.State = receipt
	result.Files = slices.DeleteFunc(result.Files, func(name string) bool { return name == project.ImportsFile })
	_, err = x.folder.Write(map[string][]byte{project.ImportsFile: nil})
	return err
}
