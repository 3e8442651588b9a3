package app

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/importer"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/resync"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/secret"
)

// holdBack returns the objects that an export may write: on a shared state, not
// those whose import block would print a secret.
func (x *firstExport) holdBack(lives []*export.Live) (written []*export.Live) {
	if !x.noImport || !x.tx.Backend.Remote() {
		return lives
	}
	var held []*export.Live
	for _, l := range lives {
		if !l.ImportPrintsSecret() {
			written = append(written, l)
			continue
		}
		l.Object.Fate = catalog.Filtered
		l.Object.Why = resync.NoteHeldBack
		held = append(held, l)
	}
	x.heldBack = resync.HeldBack(held)
	return written
}

func (x *firstExport) importWarnings(estate *model.Estate) []string {
	switch printed := importer.WithSecrets(estate); {
	case len(x.heldBack) > 0:
		return []string{fmt.Sprintf("%d with secrets: %s", len(x.heldBack), resync.NoteHeldBack)}
	case x.noImport && !x.tx.Backend.Remote() && len(printed) > 0:
		return []string{"Terraform's plan of " + project.ImportsFile + " prints the secrets of these, " +
			"so keep it out of shared logs, or run `tfsync import` first:\n    " + strings.Join(printed, "\n    ")}
	}
	return nil
}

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
		Confirm: func(*Synced) (bool, error) { return true, nil },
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

// marks is nil for code that tfsync cannot evaluate, of which the plan then says more.
func (b *binding) marks() func(model.Address, model.Path) bool {
	code, err := readFolderCode(b.folder, b.catalog, b.lock.Known(), b.lock.Settings, schema.Embedded())
	if err != nil {
		return nil
	}
	return code.Marks
}

// restoreSecrets writes to the secrets file what it lacks and state has.
func (b *binding) restoreSecrets() error {
	if b.lock == nil {
		return nil
	}
	schemas := schema.Embedded()
	code, err := readFolderCode(b.folder, b.catalog, b.lock.Known(), b.lock.Settings, schemas)
	if err != nil {
		b.result.Warnings = append(b.result.Warnings, project.SecretsFile+" was not checked: "+err.Error())
		return nil
	}
	resources, values := code.Estate.ByAddress(), map[string]string{}
	for _, s := range code.StoredSecrets() {
		entry, held := b.tx.State.Get(s.Address)
		t, block, r := b.catalog.Type(s.Address.Type), schemas(s.Address.Type), resources[s.Address]
		if s.Value != "" || !held || t == nil || block == nil {
			continue
		}
		stored := export.Stored(t.Unlisted(r.Region, r.ID), block, entry.Attributes).Config
		if value := textAt(stored, merge.Counterpart(block, r.Config, stored, s.Path)); value != "" {
			values[s.Name] = value
		}
	}
	if len(values) == 0 || !code.UsesSecretsFile() {
		return nil
	}
	return b.writeSecrets(code, values)
}

func textAt(config model.Object, at model.Path) string {
	if hidden, ok := at.Get(config).(model.Secret); ok {
		return hidden.Value
	}
	text, _ := at.Get(config).(string)
	return text
}

func (b *binding) writeSecrets(code *hclgen.Code, values map[string]string) error {
	file, err := code.WithSecrets(values)
	if err != nil {
		return err
	}
	ignore, err := b.folder.Read(project.IgnoreFile)
	if err != nil {
		return err
	}
	_, err = b.folder.Write(map[string][]byte{project.SecretsFile: file, project.IgnoreFile: project.GitIgnore(ignore)})
	names := strings.Join(slices.Sorted(maps.Keys(values)), "\n    ")
	b.result.Warnings = append(b.result.Warnings, "restored to "+project.SecretsFile+":\n    "+names)
	return err
}

// missingSecrets names, for explain, what a tfsync folder's secrets file lacks.
func missingSecrets(dir string, plan *tfjson.Plan) (notes []string) {
	folder, lock := openLocked(dir)
	if lock == nil {
		return nil
	}
	code, err := readFolderCode(folder, catalog.New(), lock.Known(), lock.Settings, schema.Embedded())
	if err != nil {
		return nil
	}
	created := map[string]bool{}
	for _, rc := range plan.ResourceChanges {
		created[rc.Address] = created[rc.Address] || rc.Change.Actions.Create() || rc.Change.Actions.Replace()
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
		if entry := lock.Entries[s.Address]; entry != nil && entry.Cloud != nil && secret.IsReturned(entry.Ignore, s.Path) {
			restorable = append(restorable, s.Name)
		}
	}
	if restorable != nil {
		notes = append(notes, resync.MissingSecrets(restorable))
	}
	return notes
}
