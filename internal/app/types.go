package app

import (
	"slices"

	"github.com/tfsync/tfsync/internal/oci/catalog"
)

// Types lists every type of the provider, exported or not.
func Types() []*catalog.Type {
	cat := catalog.New()
	return slices.Concat(cat.Types, cat.LeftOut)
}
