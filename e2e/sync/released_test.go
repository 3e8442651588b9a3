package sync

import (
	"flag"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/identity"
	"github.com/oracle/oci-go-sdk/v65/loadbalancer"
	"github.com/xuri/excelize/v2"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
	"github.com/tfsync/tfsync/internal/testbed/sample"
)

var recordWith = flag.String("record-with", "", "`path` of a released tfsync, with which to write testdata/released")

const providerHost = "PROVIDER_HOST"

// releasedTenancy is the tenancy that the folders in testdata/released were exported from.
func releasedTenancy(s *ocisim.Sim) {
	ocisim.Small(s)
	c := inApp(s.Console())
	addBucket(c)
	c.CreateLoadBalancer("shop", ocisim.Find[core.Subnet](c, "web"), ocisim.BackendSet("web", 8080, "10.0.1.2"))
	ocisim.Add(s.Console(), &identity.Policy{
		Name: new("readers"), Description: new("Look at the application"),
		Statements: []string{"Allow any-user to inspect buckets in compartment app"},
	})
}

// storedNames pairs the files that git would ignore or obey with their names in testdata.
func storedNames() map[string]string {
	return map[string]string{
		".gitignore":          "gitignore",
		".gitattributes":      "gitattributes",
		stateFile:             "state.json",
		"secrets.auto.tfvars": "secrets.txt",
	}
}

func releasedDir(t testing.TB, name string) string {
	return sample.Path(t, "released/"+name)
}

// released lays stored folders over each other, and initialises the result.
func released(t *testing.T, tenancy ocisim.Fixture, layers ...string) folder {
	f := folder{testbed.New(t, tenancy)}
	for _, layer := range layers {
		for name, content := range f.In(releasedDir(t, layer)).Files() {
			f.Write(name, content)
		}
	}
	f.Init()
	for name, content := range f.Files() {
		if strings.Contains(content, providerHost) {
			f.Write(name, strings.ReplaceAll(content, providerHost, f.registryHost()))
		}
	}
	files := f.Files()
	for name, stored := range storedNames() {
		if files[stored] != "" {
			must(t, os.Rename(f.Path(stored), f.Path(name)))
		}
	}
	return f
}

func (f folder) registryHost() string {
	return regexp.MustCompile(`provider "([^/]+)/oracle/oci"`).FindStringSubmatch(f.Read(".terraform.lock.hcl"))[1]
}

func TestReleasedFolderAgreesAndSyncs(t *testing.T) {
	for _, layout := range []string{"hcl", "tfvars"} {
		t.Run(layout, func(t *testing.T) {
			if *recordWith != "" {
				record(t, layout)
			}
			f := released(t, releasedTenancy, layout)
			f.WantUnchangedBy(func() { f.expect("status", 0) })
			f.WantEmptyPlan()

			c := inApp(f.Console)
			server := ocisim.Find[core.Instance](c, "web-1")
			c.Recreate(server, func(s *ocisim.Server) { s.Shape = "VM.Standard.E5.Flex" })
			c.CreateVolume("logs", 1, 50)
			c.Purge(ocisim.Where[core.VolumeBackupPolicyAssignment](c)[0])
			ocisim.Edit(c, "shop", func(l *loadbalancer.LoadBalancer) { l.DisplayName = new("store") })
			f.expect("sync --yes", 0,
				"recreated instance.web_1", "recreated volume_attachment.web_1_data", "new volume.logs",
				"deleted volume_backup_policy_assignment.data", "changed load_balancer_load_balancer.shop")
			f.wantCode("E5.Flex", `"store"`, `"logs"`)
			if f.cell("Instances", "E5.Flex") == "" {
				t.Error("the workbook did not follow")
			}
			if !strings.Contains(f.Read("secrets.auto.tfvars"), ocisim.UserData()) {
				t.Error("the secrets file has lost the user data")
			}
			f.settled()
		})
	}
}

func TestReleasedFolderKeepsItsConflictAndWorkbookEdit(t *testing.T) {
	f := released(t, releasedTenancy, "hcl", "unsettled")
	f.renameVCN("main", "theirs")
	for _, command := range []string{"status", "sync --yes", "status"} {
		f.expect(command, 2, "conflict vcn.main", "pending instance.web_1")
	}
	f.wantCode(`"ours"`, "E4.Flex")
	f.run(2, "sync", "--yes", "--prefer", "cloud")
	f.Tfsync("generate").Want(0)
	f.wantCode(`"theirs"`, "E5.Flex")
	f.WantPlan("update oci_core_instance.web_1")
}

func (f folder) runReleased(args ...string) testbed.Result {
	f.T.Helper()
	cmd := f.Command("tfsync", args...)
	cmd.Path = *recordWith
	return f.Run(cmd)
}

// record exports with the released program, and stores the folder.
func record(t *testing.T, layout string) {
	f := folder{testbed.New(t, releasedTenancy)}
	f.runReleased("export", "--layout", layout).Want(0)
	f.store(layout, nil)
	if layout != "hcl" {
		return
	}
	agreed := f.Files()
	f.set("network.tf", "display_name", `"main"`, `"ours"`)
	f.renameVCN("main", "theirs")
	shape := f.cell("Instances", "E4.Flex")
	f.editWorkbook(func(book *excelize.File) error {
		return book.SetCellStr("Instances", shape, "VM.Standard.E5.Flex::1")
	})
	f.runReleased("sync", "--yes", "--no-verify").Want(2).WantOutput("conflict", "pending")
	f.store("unsettled", agreed)
}

// store keeps the files that differ from those below them, less what belongs to one machine.
func (f folder) store(layer string, below map[string]string) {
	f.remove(releasedDir(f.T, layer))
	target := f.In(releasedDir(f.T, layer))
	for name, content := range f.Files() {
		if name == ".terraform.lock.hcl" || name == stateFile+".backup" || below[name] == content {
			continue
		}
		content = strings.ReplaceAll(content, f.registryHost(), providerHost)
		if stored, renamed := storedNames()[name]; renamed {
			name = stored
		}
		target.Write(name, content)
	}
}
