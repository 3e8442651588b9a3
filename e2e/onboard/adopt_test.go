package onboard

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/xuri/excelize/v2"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// everything is all that lies in a folder, hidden files too.
func everything(bed *testbed.Bed, dir string) map[string]string {
	files := map[string]string{}
	must(bed.T, fs.WalkDir(os.DirFS(bed.Dir), dir, func(path string, entry fs.DirEntry, err error) error {
		files[path] = ""
		if err == nil && entry.Type().IsRegular() {
			files[path] = bed.Read(path)
		}
		return err
	}))
	return files
}

// writeState makes the state of a folder that cannot be initialised any more.
func writeState(bed *testbed.Bed, name string, entries map[string]model.Object) {
	s, err := state.Parse(nil)
	must(bed.T, err)
	for address, attributes := range entries {
		addr, err := model.ParseAddress(address)
		must(bed.T, err)
		must(bed.T, s.Put(state.Entry{
			Address: addr, Provider: state.ProviderConfig("example.com/oracle/oci", ""), Attributes: attributes,
		}))
	}
	data, err := s.Bytes()
	must(bed.T, err)
	bed.Write(name, string(data))
}

func TestAdoptASingleOutdir(t *testing.T) {
	t.Parallel()
	o := newOutdir(t)
	o.root.Tfsync("import", "--script", ".", "--allow-replace", "--no-verify").Want(2)
	o.root.Replace("acme.auto.tfvars", `display_name = "web" } }`, `display_name = "renamed" } }`)
	book := excelize.NewFile()
	must(t, book.SetCellValue("Sheet1", "A1", "ask Ana first"))
	must(t, book.SaveAs(o.top.Path("old/acme.xlsx")))
	server := o.app.Recreate(o.server(), func(s *ocisim.Server) { s.OCPUs = 2 })
	before := everything(o.top, "old")

	o.top.Tfsync("adopt", "old/new", "--from", "old").Want(1).WantOutput("never changes")
	o.top.Tfsync("adopt", "new", "--from", "old", "--layout", "tfvars").Want(0).WantOutput(
		serverAt+` is now oci_core_instance.this["web-1"]`, "update "+groupAt,
		"update "+subnetAt, `"No changes"`, "sh new/retire.sh")
	if diff := cmp.Diff(before, everything(o.top, "old")); diff != "" {
		t.Errorf("the old folder changed: %s", diff)
	}
	adopted := o.top.In("new")
	got := bindings(adopted)
	if len(got) != len(o.ids) || got[`oci_core_instance.this["web-1"]`] != *server.Id ||
		got[`oci_core_subnet.this["main_web"]`] != o.ids[subnetAt] {
		t.Errorf("the new state holds %v", got)
	}
	if files := adopted.Files(); !strings.Contains(files["network.auto.tfvars"], "front") ||
		strings.Contains(files["network.auto.tfvars"], "renamed") ||
		!strings.Contains(files["adopted.json"], `"new": "oci_core_vcn.this[\"main\"]"`) {
		t.Errorf("the values are not the cloud's, or the map lacks an address:\n%s%s",
			files["network.auto.tfvars"], files["adopted.json"])
	}
	book, err := excelize.OpenFile(adopted.Path("tenancy.xlsx"))
	must(t, err)
	if note, _ := book.GetCellValue("Sheet1", "A1"); note != "ask Ana first" {
		t.Errorf("the user's sheet says %q", note)
	}
	adopted.Tfsync("generate").Want(0)
	adopted.WantEmptyPlan()

	o.top.Sh("new/retire.sh").Want(0)
	left := o.root.Files()
	if left["terraform.tfstate"] != "" || left["terraform.tfstate.retired"] != before["old/ashburn/terraform.tfstate"] {
		t.Error("the old state was not set aside")
	}
}

func TestAdoptSeveralStatesThatFailInit(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Small, testbed.WithTool("tofu"))
	vcn := ocisim.Find[core.Vcn](bed.Console, "main")
	server := ocisim.Find[core.Instance](bed.Console, "web-1")
	c := bed.Console.Beside(vcn)
	west := c.InRegion(ocisim.Phoenix).CreateVCN("main", "10.1.0.0/16", "")
	gone := c.CreateVolume("gone", 1, 50)
	c.DeleteVolume(gone)
	in := func(id *string, name string) model.Object {
		return model.Object{"id": *id, "compartment_id": c.CompartmentID(), "display_name": name}
	}
	writeState(bed, "old/ashburn/network/terraform.tfstate", map[string]model.Object{
		vcnAt: in(vcn.Id, "main"),
		`module.route-tables["main_renamed"].oci_core_route_table.route_table[0]`: in(vcn.DefaultRouteTableId, ""),
	})
	writeState(bed, "old/phoenix/network/terraform.tfstate", map[string]model.Object{vcnAt: in(west.Id, "main")})
	writeState(bed, "old/ashburn/network/backup_vcns/terraform.tfstate",
		map[string]model.Object{"oci_core_vcn.x": in(new("ocid1.vcn.oc1.iad.x"), "")})
	writeState(bed, "apps/states/apps.tfstate", map[string]model.Object{
		"module.shop.oci_core_instance.this": in(server.Id, "web-1"), "oci_core_volume.scratch": in(gone.Id, "gone"),
		"oci_core_vcn.again":  in(vcn.Id, "main"),
		"null_resource.setup": {"id": "1"},
	})
	bed.Write("apps/main.tf", `terraform {
  backend "local" {
    path = "states/apps.tfstate"
  }
}
module "shop" { source = "./lost" }
`)
	server = c.Recreate(server, nil)
	before := everything(bed, ".")

	bed.Tfsync("adopt", "new", "--from", "old", "--from", "apps").Want(0).WantOutput(
		"null_resource.setup in apps (other provider)", "oci_core_volume.scratch in apps (gone)",
		"the folder is not initialised", `"No changes"`)
	after := everything(bed, ".")
	maps.DeleteFunc(after, func(path, _ string) bool { return strings.HasPrefix(path, "new") })
	if diff := cmp.Diff(before, after); diff != "" {
		t.Errorf("the old folders changed: %s", diff)
	}
	if diff := cmp.Diff(map[string]string{
		"oci_core_vcn.ashburn_main": *vcn.Id, "oci_core_vcn.phoenix_main": *west.Id,
		"oci_core_default_route_table.main_renamed": *vcn.DefaultRouteTableId, "oci_core_instance.shop": *server.Id,
	}, bindings(bed.In("new"))); diff != "" {
		t.Error(diff)
	}
	bed.Run(bed.Command("shellcheck", "new/retire.sh")).Want(0)
}

func TestRetireKeepsWhatWasNotTaken(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Tiny)
	old := bed.In("old")
	old.Write("main.tf", "terraform {\n  required_providers {\n    oci = { source = \"oracle/oci\" }\n  }\n}\n"+
		"resource \"time_static\" \"t\" {}\nresource \"oci_core_vcn\" \"hub\" {\n  compartment_id = \"unused\"\n}\n")
	old.Init()
	old.Terraform("import", "oci_core_vcn.hub", *ocisim.Find[core.Vcn](bed.Console, "main").Id).Want(0)
	old.Terraform("import", "time_static.t", "2026-01-01T00:00:00Z").Want(0)
	bed.Tfsync("adopt", "new", "--from", "old", "--no-verify").Want(0)
	old.Write("lost.tf", `module "lost" { source = "./lost" }`)
	must(t, os.RemoveAll(old.Path(".terraform")))
	bed.Sh("-c", "sh new/retire.sh && sh new/retire.sh").Want(0)
	left := slices.Collect(maps.Keys(bindings(old)))
	if !slices.Equal(left, []string{"time_static.t"}) ||
		!strings.Contains(old.Read("terraform.tfstate.retired"), "hub") {
		t.Errorf("the old state holds %v", left)
	}
}

func TestSkipState(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Small)
	vcn := ocisim.Find[core.Vcn](bed.Console, "main")
	group := ocisim.Find[core.NetworkSecurityGroup](bed.Console, "web")
	theirs := map[string]model.Object{
		"oci_core_vcn.v": {"id": *vcn.Id}, "oci_core_route_table.t": {"id": *vcn.DefaultRouteTableId},
		ruleAt: {
			"id": *ocisim.Under[core.SecurityRule](bed.Console, group)[0].Id, "network_security_group_id": *group.Id,
		},
	}
	writeState(bed, "theirs.tfstate", theirs)
	wantApart := func(count int) {
		t.Helper()
		ours := slices.Collect(maps.Values(bindings(bed.In("out"))))
		for address, attributes := range theirs {
			if slices.Contains(ours, fmt.Sprint(attributes["id"])) || len(ours) != count {
				t.Fatalf("%s is in both states, or ours does not hold %d: %v", address, count, ours)
			}
		}
	}
	bed.Tfsync("export", "out", "--skip-state", "theirs.tfstate").Want(0).
		WantOutput("3 filtered: managed by a state", `"No changes"`)
	wantApart(10)

	t.Log("the other state gains an object, and then is no longer at hand")
	c := bed.Console.Beside(vcn)
	theirs["oci_core_volume.later"] = model.Object{"id": *c.CreateVolume("theirs", 1, 50).Id}
	writeState(bed, "theirs.tfstate", theirs)
	c.CreateVolume("ours", 1, 50)
	bed.Tfsync("sync", "out", "--yes", "--no-verify").Want(0)
	wantApart(11)
	must(t, os.Remove(bed.Path("theirs.tfstate")))
	bed.Tfsync("status", "out").Want(0)
	bed.Tfsync("export", "out", "--skip-state", "out/terraform.tfstate").Want(1).WantOutput("own state")
}

func TestRetireHoldsToTheAdoptedWorkspace(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Tiny)
	old := bed.In("old")
	old.Write("main.tf",
		"terraform {\n  backend \"local\" {}\n  required_providers {\n    oci = { source = \"oracle/oci\" }\n  }\n}\n"+
			"resource \"oci_core_vcn\" \"hub\" {\n  compartment_id = \"unused\"\n}\n")
	old.Init()
	old.Terraform("import", "oci_core_vcn.hub", *ocisim.Find[core.Vcn](bed.Console, "main").Id).Want(0)
	bed.Tfsync("adopt", "new", "--from", "old", "--no-verify").Want(0)
	old.Terraform("workspace", "new", "-state=terraform.tfstate", "other").Want(0)
	bed.Sh("new/retire.sh").Want(0)
	if len(bindings(old)) != 0 || len(bindings(old.In("terraform.tfstate.d/other"))) != 1 {
		t.Error("the wrong workspace was retired")
	}
}
