package sync

import (
	"strings"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/ocisim"
)

func TestRecreatedServer(t *testing.T) {
	for layout, c := range map[string]struct{ tool, file string }{
		"hcl": {"terraform", "compute.tf"}, "tfvars": {"tofu", "compute.auto.tfvars"},
	} {
		t.Run(layout, func(t *testing.T) {
			f := exported(t, ocisim.Small, c.tool, "--layout", layout)
			f.WantUnchangedBy(func() { f.expect("export", 0) })
			f.Replace(c.file, `"VM.Standard.E4.Flex"`, `"VM.Standard.E4.Flex" # sized for the launch`)
			old := ocisim.Find[core.Instance](f.Console, "web-1")
			server := f.Console.Beside(old).Recreate(old, func(s *ocisim.Server) { s.Shape = "VM.Standard.E5.Flex" })

			want := []string{"recreated instance.web_1", "recreated volume_attachment.web_1_data"}
			var found change
			f.WantUnchangedBy(func() {
				found = f.expect("status --html "+f.Home+"/report.html", 2, want...).get(t, want[0])
				f.Tfsync("sync").Want(2).
					WantOutput(`~ shape: "VM.Standard.E4.Flex" -> "VM.Standard.E5.Flex"`, "Nothing was written")
			})
			if found.ID != *server.Id || found.OldID != *old.Id || len(found.Evidence) == 0 {
				t.Errorf("status says %+v", found)
			}
			if page := f.Read(f.Home + "/report.html"); !strings.Contains(page, "box server marked recreated") {
				t.Error("the report's picture does not mark the server")
			}

			f.Tfsync("sync", "--yes").Want(0).WantOutput(`"No changes"`)
			if got := f.stateID(found.Address); got != *server.Id {
				t.Errorf("%s holds %s", found.Address, got)
			}
			f.wantCode(`"VM.Standard.E5.Flex" # sized for the launch`, "!E4.Flex", "!import {")
			script := f.Read("import.sh")
			if !strings.Contains(script, *server.Id) || strings.Contains(script, *old.Id) {
				t.Error("import.sh does not name the new server")
			}
			if f.cell("Instances", "E5.Flex") == "" {
				t.Error("the workbook lacks the new shape")
			}
			f.settled()

			// In the tfvars layout, a server without user data belongs in another table.
			boot := f.Console.BootVolumeOf(server)
			f.Console.Beside(server).Recreate(server, func(s *ocisim.Server) {
				s.Name = "web-one"
				s.BootVolume = boot
				s.Instance.Metadata = map[string]string{"ssh_authorized_keys": ocisim.SSHKey}
			})
			// The volume has outlived its server, and so becomes a resource of its own.
			want = append(want, "new boot_volume.web_1")
			found = f.expect("sync --yes", 0, want...).get(t, want[0])
			if !strings.Contains(found.Evidence[0], "boot volume") {
				t.Errorf("the evidence is %q", found.Evidence)
			}
			f.wantCode(`"web-one"`, "!ocid1.image.")
			f.settled()
		})
	}
}

func TestRecreatedVCNAndAmbiguity(t *testing.T) {
	network := func(c ocisim.Console, cidr string) *core.Vcn {
		vcn := c.CreateVCN("main", "10.0.0.0/16", "main")
		c.CreateSubnet(vcn, &core.Subnet{DisplayName: new("web"), CidrBlock: &cidr})
		web, db := c.CreateNSG(vcn, "web"), c.CreateNSG(vcn, "db")
		c.AllowTCP(web, ocisim.Anywhere, 443, "HTTPS")
		c.AllowTCP(db, *web.Id, 1521, "SQL")
		return vcn
	}
	f := exported(t, func(s *ocisim.Sim) { network(s.Console(), "10.0.1.0/24") }, "terraform")
	f.Console.DeleteVCN(ocisim.Find[core.Vcn](f.Console, "main"))
	vcn := network(f.Console, "10.0.2.0/24")
	namesake := f.Console.CreateVCN("main", "10.9.0.0/16", "namesake")

	f.WantUnchangedBy(func() {
		all := f.run(2, "sync", "--yes")
		if c := all.get(t, "ambiguous vcn.main"); len(c.Candidates) != 2 {
			t.Errorf("the candidates are %q", c.Candidates)
		}
		for _, c := range all {
			if c.Kind != "ambiguous" {
				t.Errorf("before the VCN is settled: %s", c.short())
			}
		}
		f.Tfsync("sync", "--yes", "--bind", "oci_core_vcn.main=ocid1.vcn.oc1..typo").Want(1).WantOutput("check the ID")
	}, "import.sh")

	counts := map[string]int{}
	for _, c := range f.run(0, "sync", "--yes", "--bind", "oci_core_vcn.main="+*vcn.Id) {
		counts[c.Kind]++
	}
	// The VCN, its three defaults, the subnet, and two NSGs with a rule each; the namesake and its defaults are new.
	if counts["recreated"] != 9 || counts["new"] != 4 || len(counts) != 2 {
		t.Errorf("the kinds are %v", counts)
	}
	if f.stateID("oci_core_vcn.main") != *vcn.Id || !strings.Contains(f.Read("import.sh"), *namesake.Id) {
		t.Error("the VCNs are not bound as asked")
	}
	f.settled()
}

func TestBindingThatWouldReplaceIsWithheld(t *testing.T) {
	f := exported(t, ocisim.Tiny, "terraform")
	f.Replace("network.tf", `"10.0.1.0/24"`, `"10.0.1.0/24" # kept`)
	f.set("network.tf", "dns_label", `"web"`, `"front"`)
	old := ocisim.Find[core.Subnet](f.Console, "web")
	c := f.Console.Beside(old)
	c.Delete(old)
	subnet := c.CreateSubnet(ocisim.Find[core.Vcn](c, "main"),
		&core.Subnet{DisplayName: new("web"), CidrBlock: old.CidrBlock, DnsLabel: new("back")})

	f.WantUnchangedBy(func() {
		for _, command := range []string{"sync --yes", "sync --yes --prefer local"} {
			c := f.expect(command, 2, "conflict subnet.web")[0]
			if !strings.Contains(c.Note, "dns_label would replace") || c.ID != *subnet.Id {
				t.Errorf("%s says %+v", command, c)
			}
		}
	}, "import.sh", "tenancy.xlsx", "tfsync.lock.json")
	f.expect("sync --yes --prefer cloud", 0, "recreated subnet.web")
	f.wantCode(`dns_label = "back"`, "# kept")
	f.settled()
}
