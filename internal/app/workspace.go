package app

import (
	"context"
	"errors"
	"fmt"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/importer"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/resync"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/workbook"
)

// workspace is a session in a tfsync folder, whose code, state and workbook are
// read in the background.
type workspace struct {
	*session
	folder  *project.Folder
	lock    *project.Lock
	schemas schema.Source
	// agreed and rows are the lock file's two estates, as the run found them.
	agreed, rows *model.Estate
	// installed holds the provider's own schema of each type that was read.
	installed map[string]*schema.Block
	// upgrade says how the provider has changed since the last sync, or is "".
	upgrade string

	// run also sets tx and imports.
	run     func() (*resync.Run, error)
	tx      *importer.Transaction
	imports []byte
	book    func() (*folderBook, error)
}

// folderBook is the folder's workbook. Both fields are nil if there is none.
type folderBook struct {
	data []byte
	*workbook.Result
}

func openWorkspace(ctx context.Context, opts Options, folder *project.Folder, skipStates ...string) (*workspace, error) {
	lock, err := folder.Lock()
	if err != nil {
		return nil, err
	}
	s, err := connect(ctx, opts, lock.Settings)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(s.skip(ctx, lock, skipStates), s.rereadSkipped(lock)); err != nil {
		s.close()
		return nil, err
	}
	w := &workspace{
		session: s, folder: folder, lock: lock, schemas: schema.Embedded(), installed: map[string]*schema.Block{},
		agreed: lock.Cloud(), rows: lock.Workbook(),
	}
	if err := w.followProvider(ctx); err != nil {
		s.close()
		return nil, err
	}
	known, settings := lock.Known(), lock.Settings
	code := inBackground(func() (*hclgen.Code, error) { return readFolderCode(folder, s.catalog, known, settings, w.schemaOf) })
	w.book = inBackground(w.readBook)
	w.run = inBackground(func() (run *resync.Run, err error) {
		if w.tx, err = importer.Begin(ctx, s.tool); err != nil {
			return nil, err
		}
		if w.imports, err = folder.Read(project.ImportsFile); err != nil {
			return nil, err
		}
		f := resync.Folder{Catalog: s.catalog, Schemas: w.schemaOf, Lock: lock, State: w.tx.State, Shared: w.tx.Backend.Remote()}
		if f.Elsewhere, err = heldBySiblings(folder.Dir, settings); err != nil {
			return nil, err
		}
		if f.Code, err = code(); err != nil {
			return nil, err
		}
		return resync.New(f)
	})
	return w, nil
}

func (w *workspace) close() {
	// A pull of the state is a process, which must not outlive the run.
	_, _ = w.run()
	w.session.close()
}

// schemaOf prefers the installed provider's schema, which may know more arguments.
func (w *workspace) schemaOf(resourceType string) *schema.Block {
	if block := w.installed[resourceType]; block != nil {
		return block
	}
	return w.schemas(resourceType)
}

func (w *workspace) readBook() (*folderBook, error) {
	data, err := w.folder.Read(project.WorkbookFile)
	if err != nil || data == nil {
		return &folderBook{}, err
	}
	result, err := workbook.Read(data, w.rows, w.schemas)
	if err != nil {
		return nil, fmt.Errorf("%s: %w (if you delete it, `tfsync sync` writes a new one)", project.WorkbookFile, err)
	}
	return &folderBook{data, result}, nil
}

// wait ends a batch. The code has been read by then.
func (w *workspace) wait(batch *export.Batch) (resync.Reads, error) {
	lives, failed, err := batch.Wait()
	for _, l := range lives {
		if name := l.Object.Type.Name; w.installed[name] == nil {
			w.installed[name] = schema.Combine(l.Schema, w.schemas(name))
		}
	}
	return resync.Reads{Lives: lives, Failed: failed}, err
}

// neverImported reports whether the folder is as export --no-import left it.
func (w *workspace) neverImported() bool {
	return importer.IsBlocks(w.imports) && len(w.tx.Before.Addresses()) == 0
}
