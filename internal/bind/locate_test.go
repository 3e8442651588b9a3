package bind

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/importer"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/tf/state"
)

func TestBlockOfDropsEveryKey(t *testing.T) {
	addr, err := model.ParseAddress(`module.a["x\"].y[0]\\"].module.b[2].oci_core_vcn.this["k"]`)
	if got := blockOf(addr); err != nil || got != "module.a.module.b.oci_core_vcn.this" {
		t.Errorf("got %s, %v", got, err)
	}
}

// The scripts that made a real CD3 state say what each entry's import ID is.
func TestLocatorAgreesWithRealCD3Scripts(t *testing.T) {
	const dir = "../../../shared/cd3/export"
	data, err := os.ReadFile(filepath.Join(dir, "terraform.tfstate"))
	if err != nil {
		t.Skip("no CD3 export beside the repository")
	}
	s, err := state.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	locator, compared := NewLocator(catalog.New(), s, nil, "home", "fallback"), 0
	scripts, _ := filepath.Glob(filepath.Join(dir, "*.sh"))
	for _, script := range scripts {
		src, _ := os.ReadFile(script)
		lines, _ := importer.ParseScript(script, src)
		for _, line := range lines {
			entry, held := s.Get(line.Address)
			if !held {
				continue
			}
			compared++
			id, _, _ := strings.Cut(line.ID, "/scope/")
			region := "uk-london-1"
			if strings.HasPrefix(line.Address.Type, "oci_identity_") {
				region = "home"
			}
			if o := locator.Object(entry); o.ID != id || o.Region != region {
				t.Errorf("%s: got %s in %s, want %s in %s", line.Address, o.ID, o.Region, id, region)
			}
		}
	}
	if compared < 40 {
		t.Errorf("compared only %d entries", compared)
	}
}
