package project

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

// startBeside prepares a new folder, divided by compartment, that has a file of the user's.
func startBeside(t *testing.T, name string) (*Update, error) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, name), []byte("# Mine\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	folder, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	contents, err := folder.Contents(nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	code := hclgen.Options{
		Files: hclgen.ByCompartment, Schema: schema.Embedded(), Service: func(string) string { return "network" },
	}
	set := ChangeSet{Lock: NewLock(Settings{Tool: "tofu"}), Start: &Start{Code: code}}
	drg := &model.Resource{Address: model.Address{Type: "oci_core_drg", Name: "edge"}}
	set.EditCode(nil, &model.Estate{Resources: []*model.Resource{drg}})
	return contents.Prepare(set)
}

func TestANewFolderKeepsTheUsersFiles(t *testing.T) {
	wantsReadme := map[string]bool{"notes.md": true, "README.md": false, "Readme.rst": false, "README": false}
	for name, wanted := range wantsReadme {
		u, err := startBeside(t, name)
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Contains(string(u.Files[ReadmeFile]), "`tofu plan`"); got != wanted {
			t.Errorf("beside %s, the README is %q", name, u.Files[ReadmeFile])
		}
	}
	for _, name := range []string{"root-network.tf", "root-network.tofu"} {
		if _, err := startBeside(t, name); err == nil || !strings.Contains(err.Error(), name+" exists") {
			t.Errorf("beside %s, got %v", name, err)
		}
	}
}
