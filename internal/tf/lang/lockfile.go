package lang

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// LockFile is Terraform's dependency lock file.
const LockFile = ".terraform.lock.hcl"

// LockedProvider is one entry of a dependency lock file.
type LockedProvider struct {
	Source  string   `hcl:"source,label"`
	Version string   `hcl:"version"`
	Rest    hcl.Body `hcl:",remain"`
}

// LockedOCI returns the OCI providers that a dependency lock file names,
// oracle/oci first. A broken file names none, and is for init to report.
func LockedOCI(source []byte) (found []LockedProvider) {
	var lock struct {
		Providers []LockedProvider `hcl:"provider,block"`
		Rest      hcl.Body         `hcl:",remain"`
	}
	file, _ := hclsyntax.ParseConfig(source, "", hcl.InitialPos)
	_ = gohcl.DecodeBody(file.Body, nil, &lock)
	for _, suffix := range []string{"/oracle/oci", "/hashicorp/oci"} {
		for _, p := range lock.Providers {
			if strings.HasSuffix(p.Source, suffix) {
				found = append(found, p)
			}
		}
	}
	return found
}
