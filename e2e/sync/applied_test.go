package sync

import (
	"strings"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/ocisim"
)

const vcnAt = "oci_core_vcn.main"

// applyAndTakeOutRule adds a rule for port 8080, applies it, and takes it out of the code again.
func (f folder) applyAndTakeOutRule() {
	f.T.Helper()
	before := f.Read("network.tf")
	f.Replace("network.tf", "  ingress_security_rules {", `  ingress_security_rules {
    protocol    = "6"
    source      = "0.0.0.0/0"
    source_type = "CIDR_BLOCK"
    stateless   = false
    tcp_options {
      min = 8080
      max = 8080
    }
  }

  ingress_security_rules {`)
	f.Apply()
	f.Write("network.tf", before)
}

// applyRename renames the VCN in the code, and applies that.
func (f folder) applyRename(from, to string) {
	f.T.Helper()
	f.set("network.tf", "display_name", `"`+from+`"`, `"`+to+`"`)
	f.Apply()
}

func TestAppliedEditThatIsTakenOutIsAConflict(t *testing.T) {
	const list = "default_security_list.main"
	o := exportOnce(t, ocisim.Tiny)
	o.run("a rule, settled for the code", func(t *testing.T, f folder) {
		f.applyAndTakeOutRule()
		f.expect("sync --yes", 2, "conflict "+list)
		f.WantUnchangedBy(func() { f.expect("sync --yes", 2, "conflict "+list) })
		f.expect("sync --yes --prefer local", 2, "pending "+list)
		f.expect("sync --yes", 2, "pending "+list)
		f.wantCode("!8080")
		f.WantPlan("update oci_core_" + list)
	})
	o.run("a rule, settled for the cloud", func(t *testing.T, f folder) {
		f.applyAndTakeOutRule()
		f.expect("status", 2, "conflict "+list)
		f.run(0, "sync", "--yes", "--prefer", "cloud")
		f.wantCode("min = 8080")
		f.settled()
	})
	o.run("a name", func(t *testing.T, f folder) {
		f.applyRename("main", "shop")
		f.set("network.tf", "display_name", `"shop"`, `"main"`)
		f.expect("sync --yes", 2, "conflict vcn.main")
		f.wantCode(`!"shop"`)
	})
}

func TestStateTellsAppliedEditsFromConsoleChanges(t *testing.T) {
	o := exportOnce(t, ocisim.Tiny)
	o.run("edit, apply and edit again is pending", func(t *testing.T, f folder) {
		f.applyRename("main", "shop")
		f.set("network.tf", "display_name", `"shop"`, `"store"`)
		f.expect("sync --yes", 2, "pending vcn.main")
		f.WantUnchangedBy(func() { f.expect("sync --yes", 2, "pending vcn.main") })
		f.wantCode(`"store"`)
		f.WantPlan("update " + vcnAt)
	})
	o.run("a refreshed change to what the code omits is changed", func(t *testing.T, f folder) {
		ocisim.Edit(f.Console, "main", func(v *core.Vcn) { v.FreeformTags = map[string]string{"team": "blue"} })
		f.refresh()
		f.expect("sync --yes", 0, "changed vcn.main")
		f.wantCode(`team = "blue"`)
	})
	o.run("a reported conflict outlasts a sync and a refresh", func(t *testing.T, f folder) {
		f.set("network.tf", "display_name", `"main"`, `"ours"`)
		f.renameVCN("main", "theirs")
		f.expect("sync --yes", 2, "conflict vcn.main")
		f.expect("sync --yes", 2, "conflict vcn.main")
		f.refresh()
		f.expect("sync --yes", 2, "conflict vcn.main")
		f.wantCode(`"ours"`, `!"theirs"`)
	})
	o.run("an applied rename is reverted in the console", func(t *testing.T, f folder) {
		f.applyRename("main", "shop")
		f.renameVCN("shop", "main")
		f.expect("sync --yes", 0, "changed vcn.main")
		if strings.Contains(f.Read(stateFile), `"shop"`) {
			t.Error("the state still has the name that was reverted")
		}
		f.set("network.tf", "display_name", `"main"`, `"shop"`)
		f.expect("sync --yes", 2, "pending vcn.main")
		f.wantCode(`"shop"`)
	})
	o.run("a refreshed change is reverted in the console", func(t *testing.T, f folder) {
		f.renameVCN("main", "shop")
		f.refresh()
		f.renameVCN("shop", "main")
		f.run(0, "sync", "--yes")
		f.set("network.tf", "display_name", `"main"`, `"shop"`)
		f.expect("sync --yes", 2, "pending vcn.main")
		f.wantCode(`"shop"`)
	})
}

func TestSyncAfterRepairTakesTheNewShape(t *testing.T) {
	f := exported(t, withServer, "terraform")
	c := inApp(f.Console)
	c.Recreate(ocisim.Find[core.Instance](c, "web-1"), func(s *ocisim.Server) { s.Shape = "VM.Standard.E5.Flex" })
	f.expect("repair --yes", 0, "recreated instance.web_1")
	f.run(0, "sync", "--yes").wantNone(t, "conflict", "pending")
	f.wantCode("E5.Flex", "!E4.Flex")
	f.settled()
}
