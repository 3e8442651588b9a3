// Package hclgen turns an estate into Terraform code, reads code back into an
// estate, and edits code in place. It does no I/O: a folder is a map from file
// names to their contents.
//
// Render writes a new folder, Read evaluates one, and Code.Edit changes one. The tfvars layout has words of its own:
//   - A table is a for_each resource block that takes its values from tfvars files.
//   - An entry is one resource's values in such a file.
//   - A link is a string in an entry that stands for a reference, such as "vcn.hub", since a tfvars file can hold none.
//   - A resolver is the expression in the table's block that turns an entry's value into the argument.
//
// A lookup, in either layout, is a data source for an ID that its resource does not expose.
package hclgen

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

// Layout is the form that the code takes.
type Layout string

const (
	// HCL is one plain block for each resource.
	HCL Layout = "hcl"
	// TFVars is one for_each block for each type and region, called a table
	// here, with the values in <service>.auto.tfvars.
	TFVars Layout = "tfvars"
)

// ParseLayout reads a layout's name. No name is the default, HCL.
func ParseLayout(name string) (Layout, error) {
	if layout := cmp.Or(Layout(name), HCL); layout == HCL || layout == TFVars {
		return layout, nil
	}
	return "", fmt.Errorf("there is no layout %q: use %s or %s", name, HCL, TFVars)
}

// Files is the way in which the resources are divided among files.
type Files string

const (
	// ByService is one file for each service, such as network.tf.
	ByService Files = "service"
	// ByCompartment is one for each service of each compartment, such as prod-network.tf.
	ByCompartment Files = "compartment"
)

// ParseFiles reads "service" or "compartment". No name leaves the choice to the size of the code.
func ParseFiles(name string) (Files, error) {
	if files := Files(name); files == "" || files == ByService || files == ByCompartment {
		return files, nil
	}
	return "", fmt.Errorf("files cannot be divided by %q: use %s or %s", name, ByService, ByCompartment)
}

// The files that every folder may have, beside those of its services.
const (
	ProvidersFile = "providers.tf"
	VariablesFile = "variables.tf"
	InputsFile    = "terraform.tfvars"
	MovedFile     = "moved.tf"
	// TablesFile has what the tables of the tfvars layout share.
	TablesFile = "tables.tf"
	// SecretsFile must be kept out of git, and readable by its owner alone.
	SecretsFile = "secrets.auto.tfvars"
)

// Options is what the code depends on, apart from the estate.
type Options struct {
	Layout Layout
	// Files may be empty. A new folder is then divided by its size, and one that exists by service.
	Files  Files
	Schema schema.Source
	// Service names the file, without extension, that holds a resource type.
	Service func(resourceType string) string

	// ProviderVersion pins oracle/oci. If it is empty, init takes the newest.
	ProviderVersion string
	// OwnRequirements says that the user's files have the module's one required_providers.
	OwnRequirements bool
	// Auth and Profile are the provider's auth and config_file_profile. Their
	// defaults are not written.
	Auth, Profile string
	// IgnoredTags is the provider's ignore_defined_tags.
	IgnoredTags []string
	Variables   Variables
}

func (o Options) schemaOf(addr model.Address) (*schema.Block, error) {
	if block := o.Schema(addr.Type); block != nil {
		return block, nil
	}
	return nil, fmt.Errorf("%s: the provider has no resource type %s", addr, addr.Type)
}

// stem is the name of a type's files, without extension.
func (o Options) stem(resourceType string) string {
	name := o.Service(resourceType)
	reserved := []string{"", "backend", "imports", "moved", "providers", "secrets", "tables", "variables"}
	if slices.Contains(reserved, name) {
		return name + "_resources"
	}
	return name
}
