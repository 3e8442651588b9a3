package app

import (
	"context"
	"fmt"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/resync"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/secret"
	"github.com/tfsync/tfsync/internal/tf/plan"
)

// writeHeldBack adds the objects that were held back to the code and the lock
// file, from which import then binds them. It returns what the user must know.
func writeHeldBack(ctx context.Context, opts Options) (warnings []string, err error) {
	// What is wrong with the folder, import itself reports.
	if _, lock := openLocked(opts.Dir); lock == nil || len(lock.HeldBack) == 0 {
		return nil, nil
	}
	opts.NoVerify = true
	synced, err := Sync(ctx, SyncOptions{
		Options: opts, Merge: resync.Options{OnlyHeldBack: true, KeepDeleted: true},
	})
	if err != nil {
		return nil, err
	}
	return []string{"what was held back is now in " + strings.Join(synced.Files, ", ") +
		": merge that before anyone applies, since older code would destroy it"}, nil
}

// openLocked returns a nil lock for a folder that is not tfsync's, or cannot be read.
func openLocked(dir string) (*project.Folder, *project.Lock) {
	folder, err := project.Open(dir)
	if err != nil {
		return nil, nil
	}
	lock, _ := folder.Lock()
	return folder, lock
}

// missingSecrets names, for explain, what a tfsync folder's secrets file lacks.
func missingSecrets(opts Options, planned *tfjson.Plan) (notes []string) {
	folder, lock := openLocked(opts.Dir)
	if lock == nil {
		return nil
	}
	code, err := readCode(folder, opts.PlanArgs, catalog.New(), lock, schema.Embedded())
	if err != nil {
		return nil
	}
	created := map[string]bool{}
	for _, rc := range planned.ResourceChanges {
		if action := plan.ActionOf(rc); action == plan.Create || action == plan.Replace {
			created[rc.Address] = true
		}
	}
	var restorable []string
	for _, s := range code.StoredSecrets() {
		if s.Value != "" {
			continue
		}
		if created[s.Address.String()] {
			notes = append(notes, fmt.Sprintf(
				"Do not apply yet: %s would be created without its %s, since %q is missing from %s.",
				s.Address, s.Path, s.Name, project.SecretsFile))
		}
		entry := lock.Entries[s.Address]
		if entry != nil && entry.Cloud != nil && secret.IsReturned(entry.Ignore, s.Path) {
			restorable = append(restorable, s.Name)
		}
	}
	if restorable != nil {
		notes = append(notes, resync.MissingSecrets(restorable))
	}
	return notes
}
