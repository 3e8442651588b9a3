package sync

import (
	"strings"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/xuri/excelize/v2"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

func (f folder) git(args ...string) testbed.Result {
	f.T.Helper()
	return f.Run(f.Command("git",
		append([]string{"-c", "user.name=Ann", "-c", "user.email=ann@example.com"}, args...)...))
}

func (f folder) commit(message string) {
	f.T.Helper()
	f.git("add", "--all").Want(0)
	f.git("commit", "--quiet", "--message", message).Want(0)
}

func (f folder) setCell(sheet, old, text string) {
	f.T.Helper()
	name := f.cell(sheet, old)
	f.editWorkbook(func(book *excelize.File) error { return book.SetCellStr(sheet, name, text) })
}

func TestResolveKeepsBothSides(t *testing.T) {
	t.Parallel()
	repo := exported(t, office, "terraform", "infra")
	f := folder{repo.In(repo.Path("infra"))}
	repo.Tfsync("resolve").Want(1).WantOutput("git checkout")
	repo.git("init", "--quiet", "--initial-branch", "main").Want(0)
	repo.commit("Export")
	repo.git("check-attr", "linguist-generated", "infra/tfsync.lock.json").WantOutput("linguist-generated: set")
	c := f.inApp()

	// Both branches sync a change of the VCN, add a resource and edit the workbook.
	repo.git("switch", "--quiet", "--create", "theirs").Want(0)
	ocisim.Edit(c, "main", func(v *core.Vcn) { v.FreeformTags = map[string]string{"team": "shop"} })
	c.AllowTCP(ocisim.Find[core.NetworkSecurityGroup](c, "web"), "10.0.0.0/16", 9090, "metrics")
	c.DeleteVolume(ocisim.Find[core.Volume](c, "spare"))
	f.run(0, "sync", "--yes", "--code-only")
	f.setCell("Compartments", "The application", "Their words")
	f.setCell("Policies", "Look only", "Their policy")
	f.editWorkbook(func(book *excelize.File) error {
		_, err := book.NewSheet("Contacts")
		must(t, err)
		return book.SetCellStr("Contacts", "A3", "Call Bo")
	})
	repo.commit("Theirs")

	repo.git("switch", "--quiet", "main").Want(0)
	ocisim.Edit(c, "main", func(v *core.Vcn) { v.DisplayName = new("shop") })
	c.CreateBucket("logs")
	f.run(2, "sync", "--yes", "--code-only", "--only", "oci_core_vcn", "--only", "oci_objectstorage_bucket")
	f.setCell("NSGs", "HTTPS", "Our words")
	f.setCell("Policies", "Look only", "Our policy")
	repo.commit("Ours")

	repo.git("merge", "theirs").Want(1).WantOutput("tfsync.lock.json", "tenancy.xlsx", "imports.tf")
	f.Tfsync("status").Want(1).WantOutput("tfsync resolve")
	f.WantUnchangedBy(func() {
		repo.Tfsync("resolve").Want(1).WantOutput(`"Our policy" in ours, and "Their policy" in theirs`)
	})
	repo.Tfsync("resolve", "--prefer", "theirs").Want(0).WantOutput("infra/tfsync.lock.json", "infra/tenancy.xlsx")
	repo.git("commit", "--quiet", "--no-edit").Want(0)
	if dirty := repo.git("status", "--short").Stdout; dirty != "" {
		t.Errorf("not staged:\n%s", dirty)
	}

	if f.cell("Contacts", "Call Bo") != "A3" || f.cell("NSGs", "metrics") == "" ||
		f.cell("BlockVolumes", "spare") != "" {
		t.Error("the workbook lacks a change of theirs")
	}
	f.Tfsync("import").Want(0)
	f.expect("status", 2, "pending identity_compartment.app", "pending identity_policy.auditors",
		"pending network_security_group_security_rule.web_ingress_tcp_443_any")
	f.Tfsync("generate").Want(0)
	f.wantCode("Their words", "Their policy", "Our words", `"shop"`, "9090", `"logs"`, `!"spare"`)
}

func TestAFolderWithoutAWorkbook(t *testing.T) {
	t.Parallel()
	f := exported(t, ocisim.Tiny, "terraform", "--no-workbook")
	f.set("network.tf", "display_name", `"web"`, `"front"`)
	f.inApp().CreateVolume("spare", 1, 50)
	f.inApp().CreateVolume("scratch", 1, 50)
	f.expect("sync --yes --reject oci_core_volume.scratch", 2, "new volume.spare",
		"new volume.scratch", "pending subnet.web")
	f.Tfsync("forget", "--no-verify", "--address", "oci_core_volume.scratch").Want(0)
	f.expect("status", 2, "pending subnet.web")
	lock := f.Read("tfsync.lock.json")
	if f.Files()["tenancy.xlsx"] != "" || strings.Contains(lock, `"workbook"`) || strings.Contains(lock, "no_row") {
		t.Errorf("there are traces of a workbook:\n%s", lock)
	}

	f.run(2, "export", "--no-workbook=false")
	if f.cell("BlockVolumes", "spare") == "" {
		t.Error("the workbook did not come back")
	}
	f.WantUnchangedBy(func() { f.Tfsync("export", "--no-workbook").Want(1).WantOutput("delete it") })
}
