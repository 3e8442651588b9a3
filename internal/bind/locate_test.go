package bind

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/importer"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/testbed/sample"
	"github.com/tfsync/tfsync/internal/tf/state"
)

func TestBlockOfDropsEveryKey(t *testing.T) {
	addr, err := model.ParseAddress(`module.a["x\"].y[0]\\"].module.b[2].oci_core_vcn.this["k"]`)
	if got := blockOf(addr); err != nil || got != "module.a.module.b.oci_core_vcn.this" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestLocatorAgreesWithCD3Scripts(t *testing.T) {
	t.Run("made up", func(t *testing.T) { wantIDsOfScripts(t, sample.Path(t, "cd3/export"), "ap-sydney-1", 12) })
	t.Run("real", func(t *testing.T) { wantIDsOfScripts(t, sample.Real(t, "cd3/export"), "uk-london-1", 40) })
}

// wantIDsOfScripts holds the locator to the import IDs in the scripts that made a folder's state.
func wantIDsOfScripts(t *testing.T, dir, region string, atLeast int) {
	data, err := os.ReadFile(filepath.Join(dir, "terraform.tfstate"))
	if err != nil {
		t.Fatal(err)
	}
	s, err := state.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	locator := NewLocator(catalog.New(), s, nil, "home", "fallback")
	compared := 0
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
			wantID, _, _ := strings.Cut(line.ID, "/scope/")
			wantRegion := region
			if strings.HasPrefix(line.Address.Type, "oci_identity_") {
				wantRegion = "home"
			}
			if o := locator.Object(entry); o.ID != wantID || o.Region != wantRegion {
				t.Errorf("%s: got %s in %s, want %s in %s", line.Address, o.ID, o.Region, wantID, wantRegion)
			}
		}
	}
	if compared < atLeast {
		t.Errorf("compared only %d entries", compared)
	}
}
