package importer

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
)

const blocksHeader = `# Objects that exist in OCI and are not in the state yet. "tfsync import" brings
# them in and removes this file. So does the next apply, after which you can delete it.
# The plan of an import prints user_data in clear: keep it out of shared logs.
`

// IsBlocks reports whether a file is one that Blocks wrote.
func IsBlocks(file []byte) bool {
	first, _, _ := strings.Cut(blocksHeader, "\n")
	return bytes.Contains(file, []byte(first))
}

// Blocks returns imports.tf for the estate's resources that have an ID, or nil
// if there are none. For a part of a folder, pass an estate with just that part.
// Addresses and IDs are literal, since some releases mishandle loops here.
func Blocks(e *model.Estate) []byte {
	var out []byte
	for _, r := range e.InOrder() {
		if !importable(r) {
			continue
		}
		if out == nil {
			out = []byte(blocksHeader)
		}
		out = fmt.Appendf(out, "\nimport {\n  to = %s\n  id = %s\n}\n", r.Address, model.Quote(r.ID))
	}
	return out
}

// importable is false for the one type whose import fails in the provider, which
// looks it up by its arguments. Creating it only takes over the live attachment.
func importable(r *model.Resource) bool {
	return r.ID != "" && r.Address.Type != "oci_core_drg_attachment_management"
}
