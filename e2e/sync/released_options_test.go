package sync

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/testbed"
)

// The folders options and unimported hold the lock file's fields that a plain export leaves out.

// optionsTenancy adds a volume for a module of the user's, one for another state,
// and a boot volume that no code could make again.
func optionsTenancy(s *ocisim.Sim) {
	releasedTenancy(s)
	c := inApp(s.Console())
	c.TerminateKeepingBootVolume(c.Launch(ocisim.Server{Name: "old", Subnet: ocisim.Find[core.Subnet](c, "web")}))
	c.CreateVolume("in-module", 1, 50)
	c.CreateVolume("elsewhere", 1, 50)
	ocisim.Edit(c, "elsewhere", func(v *core.Volume) { v.FreeformTags = map[string]string{"team": "other"} })
}

func TestReleasedOptionsStillHold(t *testing.T) {
	t.Parallel()
	if *recordWith != "" {
		recordOptions(t)
	}
	f := released(t, optionsTenancy, "options")
	f.wantLockReadWhole()
	f.WantUnchangedBy(func() { f.expect("status", 0) })

	t.Log("the name template and the files apply to a new object, and the module is still followed")
	inApp(f.Console).CreateVolume("logs", 1, 50)
	ocisim.Edit(f.Console, "in-module", func(v *core.Volume) { v.DisplayName = new("renamed") })
	f.expect("sync --yes", 0, "new volume.app_logs", "changed volume.own")
	f.wantCode(`"renamed"`, "prevent_destroy = true")
	f.settled()
}

func TestReleasedFolderFinishesItsImport(t *testing.T) {
	t.Parallel()
	if *recordWith != "" {
		recordUnimported(t)
	}
	f := released(t, optionsTenancy, "unimported")
	f.wantLockReadWhole()
	f.Tfsync("import", "--no-verify").Want(0)
	// The stored fingerprints are of the replies of that day, so a sync finds no change but may renew them.
	f.WantUnchangedBy(func() { f.expect("sync --yes", 0) }, project.LockFile)
	f.settled()
	if f.Files()[project.WorkbookFile] != "" {
		t.Error("a workbook was written")
	}
}

// wantLockReadWhole fails the test if reading and writing the lock file loses or changes a field.
func (f folder) wantLockReadWhole() {
	f.T.Helper()
	opened, err := project.Open(f.Dir)
	must(f.T, err)
	lock, err := opened.Lock()
	must(f.T, err)
	written, err := lock.Bytes()
	must(f.T, err)
	var want, got any
	must(f.T, json.Unmarshal([]byte(f.Read(project.LockFile)), &want))
	must(f.T, json.Unmarshal(written, &got))
	if diff := cmp.Diff(want, got); diff != "" {
		f.T.Errorf("the lock file (-stored +written):\n%s", diff)
	}
}

const volumeModule = `terraform {
  required_providers {
    oci = { source = "oracle/oci" }
  }
}

variable "compartment_id" {}
variable "availability_domain" {}

resource "oci_core_volume" "own" {
  compartment_id      = var.compartment_id
  availability_domain = var.availability_domain
  display_name        = "earlier name"
}
`

const volumeModuleCall = `module "own" {
  source              = "./own"
  compartment_id      = oci_core_volume.app_data.compartment_id
  availability_domain = oci_core_volume.app_data.availability_domain
}
`

func recordOptions(t *testing.T) {
	f := folder{testbed.New(t, optionsTenancy)}
	other := folder{f.In(t.TempDir())}
	other.runReleased("export", "--resource", "elsewhere").Want(0)
	f.Write("other/state.json", other.Read(stateFile))
	f.runReleased("export", "--name-template", "{compartment}_{name}", "--files", "compartment",
		"--compartment", "app", "--exclude", "in-module", "--exclude", "oci_objectstorage_*",
		"--skip-state", "other/state.json").Want(0)
	f.runReleased("forget", "--address", "oci_core_volume_backup_policy_assignment.app_data").Want(0)

	f.Write("own/main.tf", volumeModule)
	f.Write("own.tf", volumeModuleCall)
	volume := ocisim.Find[core.Volume](f.Console, "in-module")
	ocisim.Edit(f.Console, "in-module", func(v *core.Volume) { v.DisplayName = new("earlier name") })
	f.Terraform("init").Want(0)
	f.Terraform("import", "module.own.oci_core_volume.own", *volume.Id).Want(0)
	ocisim.Edit(f.Console, "earlier name", func(v *core.Volume) { v.DisplayName = new("in-module") })
	f.runReleased("sync", "--yes").Want(0)
	f.store("options", nil)
}

func recordUnimported(t *testing.T) {
	f := folder{testbed.New(t, optionsTenancy)}
	f.runReleased("export", "--no-import", "--no-workbook",
		"--resource", "web-1", "--resource", "main", "--tag", "team=other",
		"--service", "compute", "--service", "network", "--type", "oci_core_volume*").Want(0)
	f.store("unimported", nil)
}
