package importer

import "github.com/tfsync/tfsync/internal/model"

// Waiting returns the addresses in an imports.tf that Blocks wrote, and none for any other file.
func Waiting(file []byte) map[model.Address]bool {
	waiting := map[model.Address]bool{}
	if !IsBlocks(file) {
		return waiting
	}
	// A file that cannot be parsed has failed the plan already.
	_, _ = withoutBlocks(file, func(addr model.Address) bool {
		waiting[addr] = true
		return false
	})
	return waiting
}
