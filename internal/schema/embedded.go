package schema

import (
	"archive/zip"
	_ "embed"
	"encoding/json"
	"strings"
	"sync"
)

// EmbeddedVersion is the version of the provider that Embedded describes.
const EmbeddedVersion = "8.3.0"

// One JSON entry per type, so that a run decodes only what it uses.
// internal/oci/provider/genschema writes it.
//
//go:embed embedded.zip
var embedded string

// Embedded is the schema for commands that run without a provider. Keep the
// result: it remembers what it has decoded.
func Embedded() Source {
	index := sync.OnceValue(func() map[string]func() *Block {
		archive, err := zip.NewReader(strings.NewReader(embedded), int64(len(embedded)))
		mustBeWhole(err)
		blocks := make(map[string]func() *Block, len(archive.File))
		for _, file := range archive.File {
			blocks[file.Name] = sync.OnceValue(func() (block *Block) {
				entry, err := file.Open()
				mustBeWhole(err)
				mustBeWhole(json.NewDecoder(entry).Decode(&block))
				return block
			})
		}
		return blocks
	})
	return func(resourceType string) *Block {
		if block, ok := index()[resourceType]; ok {
			return block()
		}
		return nil
	}
}

func mustBeWhole(err error) {
	if err != nil {
		panic("the embedded schema is damaged: " + err.Error())
	}
}
