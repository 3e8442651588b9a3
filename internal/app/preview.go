package app

import (
	"context"
	"os"
	"slices"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/discover"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/resync"
	"github.com/tfsync/tfsync/internal/schema"
)

// sketch stands in for the provider's reads of the objects that are free. It makes no call.
func sketch(inv *discover.Inventory, isFree func(*catalog.Object) bool) (lives []*export.Live) {
	schemas := schema.Embedded()
	for _, o := range inv.Objects {
		if o.Fate != catalog.Wanted || !isFree(o) {
			continue
		}
		l, err := export.Sketch(o, schemas(o.Type.Name))
		if err != nil {
			o.Fate = catalog.Unsupported
			o.Why = err.Error()
			continue
		}
		lives = append(lives, l)
	}
	return lives
}

// waitForProvider waits for the provider, and lets a preview go on by the lists if there is none.
func (n *newFolder) waitForProvider(ctx context.Context) {
	if _, err := n.session.provider(ctx); err != nil && ctx.Err() == nil {
		n.session.listsOnly = true
		const warning = "the export itself needs the provider, which could not be installed: "
		n.warnings = append(n.warnings, warning+err.Error())
	}
}

// exported is the result of a decision, before anything is written.
func (n *newFolder) exported(found tenancyReads, start *resync.Started) *Exported {
	s := n.session
	return &Exported{
		Dir:      s.opts.Dir,
		DryRun:   s.opts.DryRun,
		Account:  accountOf(found.inv, start.Estate, start.LeftOut),
		Written:  Written{Files: []string{}},
		Tool:     s.tool.Name(),
		Warnings: slices.Concat(n.warnings, start.Warnings),
		estate:   start.Estate,
	}
}

// previewDir is the folder that a dry run plans for. People ask for a coverage report from within the code that
// they have, so where the current folder could take no export, a new one below it stands in.
func previewDir(dir string) string {
	folder, err := project.Open(dir)
	if err != nil || dir != "." || lostItsLock(folder) {
		return dir
	}
	if _, err := os.Stat(project.LockFile); err == nil || checkNoOCICode(catalog.New(), folder, "") == nil {
		return dir
	}
	for dir = "out"; ; dir += "_" {
		if _, err := os.Lstat(dir); err != nil {
			return dir
		}
	}
}
