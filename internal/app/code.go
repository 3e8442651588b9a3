package app

import (
	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/client"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/exec"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// codeOptions say how a folder's code is written. Types that were just read
// have the installed provider's schema, and all others the embedded one.
func codeOptions(cat *catalog.Catalog, settings project.Settings, lives []*export.Live) hclgen.Options {
	embedded, read := schema.Embedded(), map[string]*schema.Block{}
	for _, l := range lives {
		read[l.Object.Type.Name] = l.Schema
	}
	return hclgen.Options{
		Layout: hclgen.Layout(settings.Layout), Service: cat.ServiceOf, IgnoredTags: catalog.IgnoredTags(),
		ProviderVersion: settings.ProviderVersion, Auth: client.ProviderAuth(settings.Auth), Profile: settings.Profile,
		Schema: func(resourceType string) *schema.Block {
			if block := read[resourceType]; block != nil {
				return block
			}
			return embedded(resourceType)
		},
	}
}

// readFolderCode evaluates a folder's code with the given schemas, which must know every type.
func readFolderCode(folder *project.Folder, cat *catalog.Catalog, known *model.Estate, settings project.Settings, schemas schema.Source) (*hclgen.Code, error) {
	files, err := folder.Code()
	if err != nil {
		return nil, err
	}
	opts := codeOptions(cat, settings, nil)
	opts.Schema = schemas
	return hclgen.Read(files, known, opts)
}

// entryOf is the state entry of a resource in a tfsync folder.
func entryOf(l *export.Live, r *model.Resource, e *model.Estate, installed exec.Provider) state.Entry {
	entry := l.Entry(r.Address, state.ProviderConfig(installed.Source, hclgen.Alias(e, r.Region)))
	entry.Dependencies = state.DependenciesOf(r)
	return entry
}
