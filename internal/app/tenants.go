package app

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/tf/lang"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// tenants are the resource blocks that a folder has before its first export.
type tenants map[model.Address]bool

// readTenants also refuses, before any time is spent, a folder in which the
// export would have to overwrite a file.
func readTenants(cat *catalog.Catalog, folder *project.Folder) (tenants, error) {
	ours := []string{
		hclgen.ProvidersFile, hclgen.VariablesFile, hclgen.InputsFile,
		project.SecretsFile, project.WorkbookFile, project.ScriptFile, project.ImportsFile,
	}
	for _, t := range cat.Types {
		ours = append(ours, t.Service+".tf", t.Service+".auto.tfvars")
	}
	// OpenTofu would read such a file in place of ours.
	for _, name := range ours {
		if tofu := lang.TofuName(name); tofu != "" {
			ours = append(ours, tofu)
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(ours))) {
		if _, err := os.Lstat(filepath.Join(folder.Dir, name)); err == nil {
			return nil, fmt.Errorf("%s exists and tfsync did not write it: export to another folder, or move the file away", filepath.Join(folder.Dir, name))
		}
	}
	files, err := folder.Code()
	if err != nil {
		return nil, err
	}
	module, err := lang.ParseModule(files)
	if err != nil {
		return nil, err
	}
	blocks := tenants{}
	for name := range module.Resources {
		if addr, err := model.ParseAddress(name); err == nil {
			blocks[addr] = true
		}
	}
	return blocks, nil
}

// taken reports the labels that those blocks, or entries in state, have.
func (t tenants) taken(existing *state.State) func(resourceType, label string) bool {
	for _, addr := range existing.Addresses() {
		t[model.Address{Module: addr.Module, Type: addr.Type, Name: addr.Label()}] = true
	}
	return func(resourceType, label string) bool { return t[model.Address{Type: resourceType, Name: label}] }
}

// notIn leaves out the objects that a state manages already, since one object
// never has two addresses.
func notIn(existing *state.State, lives []*export.Live) []*export.Live {
	holders := map[string]model.Address{}
	for _, entry := range existing.Entries() {
		if state.IsOCI(entry.Address) {
			holders[entry.Object()] = entry.Address
		}
	}
	return slices.DeleteFunc(lives, func(l *export.Live) bool {
		holder, held := holders[state.Entry{Address: model.Address{Type: l.Object.Type.Name}, Attributes: l.State}.Object()]
		if held {
			l.Object.Fate, l.Object.Why = catalog.Filtered, "already managed as "+holder.String()
		}
		return held
	})
}
