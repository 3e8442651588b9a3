package app

import (
	"github.com/tfsync/tfsync/internal/oci/catalog"
)

// Types lists the catalog.
func Types() []*catalog.Type { return catalog.New().Types }
