package sync

import (
	"strings"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/ocisim"
)

func TestWhatAnApplyWouldDoIsPending(t *testing.T) {
	o := exportOnce(t, withVolume)
	o.run("a taint", func(t *testing.T, f folder) {
		f.Terraform("taint", logsAt).Want(0)
		f.expect("status", 2, "pending volume.logs")
		ocisim.Edit(f.Console, "logs", func(v *core.Volume) { v.FreeformTags = map[string]string{"team": "blue"} })
		f.expect("sync --yes", 2, "changed volume.logs", "pending volume.logs")
		f.WantPlan("replace " + logsAt)
	})
	o.run("another region", func(t *testing.T, f folder) {
		f.set("terraform.tfvars", "region", `"`+ocisim.Ashburn+`"`, `"`+ocisim.Phoenix+`"`)
		f.WantUnchangedBy(func() {
			for _, command := range []string{"status", "sync --yes"} {
				all := f.run(2, strings.Fields(command)...)
				all.wantNone(t, "deleted", "new", "recreated", "changed")
				all.get(t, "pending vcn.main")
			}
		})
	})
	o.run("a moved block", func(t *testing.T, f folder) {
		id := f.stateID(logsAt)
		f.Replace("storage.tf", `"oci_core_volume" "logs"`, `"oci_core_volume" "archive"`)
		f.Write("mine.tf", movedBlock(logsAt, "oci_core_volume.archive"))
		f.wantOtherDifference("oci_core_volume.archive")
		f.run(0, "sync", "--yes")
		if f.stateID("oci_core_volume.archive") != id {
			t.Error("sync did not carry out the move")
		}
		f.settled()
	})
}

func TestOtherDifferencesAreNoAgreement(t *testing.T) {
	o := exportOnce(t, ocisim.Tiny)
	o.run("an older workbook", func(t *testing.T, f folder) {
		older := f.Read("tenancy.xlsx")
		f.renameVCN("main", "shop")
		inApp(f.Console).CreateVolume("logs", 1, 50)
		f.run(0, "sync", "--yes")
		f.Write("tenancy.xlsx", older)
		f.wantOtherDifference("tenancy.xlsx")
		f.run(0, "sync", "--yes")
		if f.cell("VCNs", "shop") == "" || f.cell("BlockVolumes", "logs") == "" {
			t.Error("sync did not bring the workbook up to date")
		}
		f.wantCode(`"shop"`, `"logs"`)
		f.expect("status", 0)
	})
	o.run("a missing workbook", func(t *testing.T, f folder) {
		f.remove("tenancy.xlsx")
		f.wantOtherDifference("tenancy.xlsx")
		f.run(0, "sync", "--yes")
		if f.cell("SubnetsVLANs", "10.0.1.0/24") == "" {
			t.Error("the new workbook lacks the subnet")
		}
		f.expect("status", 0)
	})
	o.run("an output that state lacks", func(t *testing.T, f folder) {
		f.Write("outputs.tf", "output \"network_name\" {\n  value = oci_core_vcn.main.display_name\n}\n")
		f.wantOtherDifference("network_name")
		f.Apply()
		f.expect("status", 0)
	})
	o.run("an output with another value", func(t *testing.T, f folder) {
		f.Write("outputs.tf", "output \"network_name\" {\n  value = oci_core_vcn.main.display_name\n}\n")
		f.Apply()
		f.Replace("outputs.tf", "oci_core_vcn.main", "oci_core_subnet.web")
		f.wantOtherDifference("network_name")
	})
}

// withNeighbour is Tiny with a VCN in another compartment, and a volume in its own.
func withNeighbour(s *ocisim.Sim) {
	withVolume(s)
	s.Console().Compartment("other", "Not ours").CreateVCN("outside", "10.5.0.0/16", "")
}

func TestLostLockFileIsRebuilt(t *testing.T) {
	for layout, file := range map[string]string{"hcl": "network.tf", "tfvars": "network.auto.tfvars"} {
		t.Run(layout, func(t *testing.T) {
			o := exportOnce(t, withNeighbour, "--layout", layout, "--compartment", "app")
			o.run("export names sync", func(t *testing.T, f folder) {
				f.remove(lockFile)
				f.WantUnchangedBy(func() { f.Tfsync("export", "--no-verify").Want(1).WantOutput("tfsync sync") })
			})
			o.run("sync rebuilds it", func(t *testing.T, f folder) {
				f.set(file, "display_name", `"main"`, `"shop" # from the spring`)
				f.remove(lockFile)
				f.WantUnchangedBy(func() { f.wantOtherDifference(lockFile) })
				code := f.code()
				f.expect("sync --yes", 2, "pending vcn.main")
				if f.code() != code || strings.Contains(f.Read(lockFile)+f.Read(stateFile), `"outside"`) {
					t.Errorf("sync changed the code, or took another compartment:\n%s", f.code())
				}
				f.Apply()
				inApp(f.Console).CreateVolume("later", 1, 50)
				f.expect("sync --yes", 0, "new volume.later")
				f.expect("status", 0)
				f.settled()
			})
		})
	}
}

func TestExportWithNoFiltersKeepsTheFoldersOwn(t *testing.T) {
	t.Run("a compartment", func(t *testing.T) {
		f := exported(t, withNeighbour, "terraform", "--compartment", "app")
		inApp(f.Console).CreateVolume("later", 1, 50)
		f.expect("export", 0, "new volume.later")
		f.expect("status", 0)
		f.run(0, "export", "--compartment", "root").get(t, "new vcn.outside")
	})
	t.Run("a service", func(t *testing.T) {
		f := exported(t, withVolume, "terraform", "--service", "network")
		f.WantUnchangedBy(func() { f.expect("export", 0) })
	})
}

func TestJSONValueLosesAndGainsAPassword(t *testing.T) {
	settings := func(withPassword bool) map[string]any {
		database := map[string]any{"port": 5432}
		if withPassword {
			database["password"] = ocisim.SecretMarker
		}
		return map[string]any{"database": database}
	}
	fixture := func(s *ocisim.Sim) {
		ocisim.Tiny(s)
		c := inApp(s.Console())
		instance := core.Instance{ExtendedMetadata: settings(true)}
		c.Launch(ocisim.Server{Name: "web-1", Subnet: ocisim.Find[core.Subnet](c, "web"), Instance: instance})
	}
	for _, layout := range []string{"hcl", "tfvars"} {
		t.Run(layout, func(t *testing.T) {
			f := exported(t, fixture, "terraform", "--layout", layout)
			for _, withPassword := range []bool{false, true} {
				t.Logf("with a password: %v", withPassword)
				ocisim.Edit(f.Console, "web-1", func(i *core.Instance) { i.ExtendedMetadata = settings(withPassword) })
				f.run(0, "sync", "--yes")
				f.wantCode("!" + ocisim.SecretMarker)
				f.WantEmptyPlan()
			}
		})
	}
}

func TestAPlanJudgesWhatStatusCannotSeeInto(t *testing.T) {
	o := exportOnce(t, withVolume)
	o.run("a module, which needs none", func(t *testing.T, f folder) {
		address := f.moveIntoModule(logsAt, "disk")
		f.appendTo("mine.tf", movedBlock(logsAt, address))
		f.run(0, "sync", "--yes")
		f.WantUnchangedBy(func() { f.Tfsync("status").Want(0).WantOutput("state agree") })
		ocisim.Edit(f.Console, "logs", func(v *core.Volume) { v.DisplayName = new("archive") })
		f.Tfsync("status", "--no-verify").Want(2).WantOutput("changed   "+address, "goes to disk/main.tf")
		f.run(0, "sync", "--yes")
	})
	o.run("another provider's resource, in JSON syntax", func(t *testing.T, f folder) {
		f.Write("mine.tf.json", `{"resource": {"terraform_data": {"mine": {}}}}`)
		f.wantOtherDifference("create terraform_data.mine")
		wantNoOutput(t, f.Tfsync("status", "--no-verify").Want(0).WantOutput("mine.tf.json"), "agree")
	})
	o.run("a plan that fails", func(t *testing.T, f folder) {
		f.Write("mine.tf", "variable \"unset\" {}\nresource \"terraform_data\" \"mine\" {\n  input = var.unset\n}\n")
		f.Tfsync("status").Want(3).WantOutput("No value for required variable", "terraform_data.mine")
	})
}
