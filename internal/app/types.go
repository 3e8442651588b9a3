package app

import (
	"github.com/tfsync/tfsync/internal/catalog"
)

// Types lists the catalog.
func Types() []*catalog.Type { return catalog.New().Types }
