package types_test

import (
	"os"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/testbed/sample"
)

func TestCatalogHasEveryCD3Type(t *testing.T) {
	t.Run("our list", func(t *testing.T) { wantInCatalog(t, sample.Path(t, "cd3/types.txt")) })
	t.Run("real", func(t *testing.T) { wantInCatalog(t, sample.Real(t, "reference/cd3-types.txt")) })
}

func wantInCatalog(t *testing.T, path string) {
	list, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	cat := catalog.New()
	for name := range strings.FieldsSeq(string(list)) {
		if entry := cat.Type(name); entry == nil || entry.LongTail || entry.List == nil && entry.Unsupported == "" {
			t.Errorf("%s needs a catalog entry with a list of its own, or with the reason why it has none", name)
		}
	}
}
