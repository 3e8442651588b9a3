package app

import (
	"os"

	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/client"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/schema"
)

// schemas prefers the installed provider's, which may know more arguments, to the embedded ones.
type schemas struct {
	installed map[string]*schema.Block
	embedded  schema.Source
}

func newSchemas() *schemas {
	return &schemas{installed: map[string]*schema.Block{}, embedded: schema.Embedded()}
}

func (s *schemas) of(resourceType string) *schema.Block {
	if block := s.installed[resourceType]; block != nil {
		return block
	}
	return s.embedded(resourceType)
}

// learn must not run beside a reader of the schemas.
func (s *schemas) learn(resourceType string, installed *schema.Block) {
	if s.installed[resourceType] == nil {
		s.installed[resourceType] = schema.Combine(installed, s.embedded(resourceType))
	}
}

// codeOptions say how a folder's code is written.
func codeOptions(cat *catalog.Catalog, settings project.Settings, schemas schema.Source) hclgen.Options {
	return hclgen.Options{
		Layout:          hclgen.Layout(settings.Layout),
		Files:           hclgen.Files(settings.Files),
		Schema:          schemas,
		Service:         cat.ServiceOf,
		IgnoredTags:     catalog.IgnoredTags(),
		ProviderVersion: settings.ProviderVersion,
		Auth:            client.ProviderAuth(settings.Auth),
		Profile:         settings.Profile,
		Variables:       hclgen.Variables{Environment: os.Environ()},
	}
}

// readCode evaluates a folder's code with schemas that must know every type.
func readCode(
	folder *project.Folder, planArgs []string, cat *catalog.Catalog, lock *project.Lock, schemas schema.Source,
) (*hclgen.Code, error) {
	return readEditedCode(folder, nil, planArgs, cat, lock, schemas)
}

func readEditedCode(
	folder *project.Folder, edits map[string][]byte, planArgs []string,
	cat *catalog.Catalog, lock *project.Lock, schemas schema.Source,
) (*hclgen.Code, error) {
	files, variables, err := readInputs(folder, planArgs)
	if err != nil {
		return nil, err
	}
	for name, content := range edits {
		if files[name] != nil {
			files[name] = content
		}
	}
	opts := codeOptions(cat, lock.Settings, schemas)
	opts.Variables = variables
	code, err := hclgen.Read(files, lock.Known(), opts)
	if err != nil {
		return nil, err
	}
	return code, code.CheckValues()
}
