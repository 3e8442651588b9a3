package sync

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/identity"
	"github.com/oracle/oci-go-sdk/v65/objectstorage"

	"github.com/tfsync/tfsync/internal/ocisim"
)

// office is Small with a bucket, a policy, a security list and a spare volume.
func office(sim *ocisim.Sim) {
	ocisim.Small(sim)
	c := sim.Console().Beside(ocisim.Find[core.Subnet](sim.Console(), "web"))
	c.CreateBucket("invoices")
	c.CreateVolume("spare", 1, 50)
	c.CreateSecurityList(ocisim.Find[core.Vcn](c, "main"), "admin", ocisim.IngressTCP("10.0.0.0/16", 22))
	ocisim.Add(sim.Console(), &identity.Policy{
		Name: new("auditors"), Description: new("Look only"),
		Statements: []string{"Allow group Auditors to inspect all-resources in tenancy"},
	})
}

func (f folder) inApp() ocisim.Console {
	return f.Console.Beside(ocisim.Find[core.Subnet](f.Console, "web"))
}

// makeRiskyChanges makes four changes that open the tenancy up.
func makeRiskyChanges(c ocisim.Console) {
	c.AllowTCP(ocisim.Find[core.NetworkSecurityGroup](c, "web"), ocisim.Anywhere, 3389, "just for a minute")
	ocisim.Edit(c, "admin", func(l *core.SecurityList) {
		l.IngressSecurityRules = append(l.IngressSecurityRules, ocisim.IngressTCP(ocisim.Anywhere, 22))
	})
	ocisim.Edit(c, "auditors", func(p *identity.Policy) {
		p.Statements = append(p.Statements, "Allow any-user to manage all-resources in tenancy")
	})
	ocisim.Edit(c, "invoices", func(b *objectstorage.Bucket) {
		b.PublicAccessType = objectstorage.BucketPublicAccessTypeObjectread
		b.FreeformTags = map[string]string{"shared": "yes"}
	})
}

// makeTwelveChanges makes the others.
func makeTwelveChanges(c ocisim.Console) {
	vcn := ocisim.Find[core.Vcn](c, "main")
	nsg := ocisim.Find[core.NetworkSecurityGroup](c, "web")
	ocisim.Edit(c, "main", func(v *core.Vcn) { v.FreeformTags = map[string]string{"team": "shop"} })
	ocisim.Edit(c, "internet", func(g *core.InternetGateway) { g.DisplayName = new("outside") })
	ocisim.Edit(c, "data", func(v *core.Volume) { v.SizeInGBs = new(int64(200)) })
	ocisim.Edit(c, "web-1", func(i *core.Instance) { i.FreeformTags = map[string]string{"patched": "june"} })
	c.DeleteVolume(ocisim.Find[core.Volume](c, "spare"))
	c.AllowTCP(nsg, "10.0.0.0/16", 9090, "metrics")
	nat := c.CreateNATGateway(vcn, "nat")
	routes := c.CreateRouteTable(vcn, "private", ocisim.RouteTo(ocisim.Anywhere, nat.Id))
	batch := c.CreateSubnet(vcn, &core.Subnet{
		DisplayName: new("batch"), CidrBlock: new("10.0.2.0/24"), RouteTableId: routes.Id,
		ProhibitPublicIpOnVnic: new(true),
	})
	gpu := c.Launch(ocisim.Server{Name: "gpu-1", Subnet: batch})
	c.AttachVolume(gpu, c.CreateVolume("models", 1, 500))
}

type chosen struct {
	Changes changes
	Staged  []string
}

func TestThatNight(t *testing.T) {
	t.Parallel()
	f := exported(t, office, "terraform")
	c := f.inApp()
	makeRiskyChanges(c)
	makeTwelveChanges(c)

	var found chosen
	f.Tfsync("status", "--json").Want(2).JSON(&found)
	args := []string{"sync", "--yes"}
	for _, change := range found.Changes {
		if change.Risk != "" {
			args = append(args, "--reject", change.Address)
		}
	}
	if len(found.Changes) != 16 || len(args) != 2+2*4 {
		t.Fatalf("want 16 changes, 4 of them risky: %+v", found.Changes)
	}
	f.Tfsync(args...).Want(2).WantOutput("Choices: 12 taken, 0 skipped, 4 rejected.", "the next apply destroys these")
	f.wantCode("!3389", "!any-user", "!ObjectRead", "gpu-1", `!"spare"`)
	f.expect("status", 2, "pending network_security_group_security_rule.web_ingress_tcp_3389_any",
		"pending security_list.admin", "pending identity_policy.auditors", "pending objectstorage_bucket.invoices")

	f.Apply().WantOutput("0 added, 3 changed, 1 destroyed")
	bucket := ocisim.Find[objectstorage.Bucket](c, "invoices")
	got := fmt.Sprint(
		len(ocisim.Under[core.SecurityRule](c, ocisim.Find[core.NetworkSecurityGroup](c, "web"))),
		len(ocisim.Find[core.SecurityList](c, "admin").IngressSecurityRules),
		ocisim.Find[identity.Policy](c, "auditors").Statements, bucket.PublicAccessType, bucket.FreeformTags)
	if want := "2 1 [Allow group Auditors to inspect all-resources in tenancy]NoPublicAccessmap[]"; got != want {
		t.Errorf("after the apply, the tenancy has %s", got)
	}
	f.expect("status", 0)
}

// versioned returns the files that are meant for git, with the workbook as the text of its cells.
func (f folder) versioned() map[string]string {
	files := f.Files()
	for name := range files {
		if strings.Contains(name, "tfstate") || strings.HasPrefix(name, ".t") {
			delete(files, name)
		}
	}
	book := f.workbook()
	files["tenancy.xlsx"] = ""
	for _, sheet := range book.GetSheetList() {
		rows, err := book.GetRows(sheet)
		must(f.T, err)
		for _, row := range rows {
			files["tenancy.xlsx"] += sheet + ": " + strings.Join(row, "|") + "\n"
		}
	}
	return files
}

func TestTakingInStepsIsTakingAtOnce(t *testing.T) {
	t.Parallel()
	f := exported(t, office, "terraform")
	atOnce := folder{f.In(t.TempDir())}
	for name, content := range f.Files() {
		atOnce.Write(name, content)
	}
	makeRiskyChanges(f.inApp())
	makeTwelveChanges(f.inApp())
	atOnce.run(0, "sync", "--yes")

	f.WantUnchangedBy(func() {
		f.Tfsync("sync", "--yes", "--only", "oci_core_subnet.bach").Want(1).
			WantOutput("matches no change", "oci_core_subnet.batch")
		piped := f.Command("tfsync", "sync", "--no-verify")
		piped.Stdin = strings.NewReader("y\n")
		f.Run(piped).Want(2).WantOutput("Nothing was written")
	})
	f.Tfsync("sync", "--yes", "--no-verify", "--only", "oci_core_subnet").Want(2).WantOutput(
		"3 taken, 13 skipped", "oci_core_nat_gateway.nat is taken with oci_core_subnet.batch")

	var second chosen
	f.Tfsync("sync", "--yes", "--no-verify", "--json", "--skip-risky",
		"--reject", "oci_core_volume.models", "--skip", "*attachment*").Want(2).JSON(&second)
	if len(second.Staged) > 0 ||
		!strings.Contains(second.Changes.get(t, "new volume.models").Note, "delete it by hand") {
		t.Errorf("the volume must stay reported: %+v", second)
	}
	if left := f.run(0, "sync", "--yes"); len(left) != 6 {
		t.Errorf("want the four risky changes, the volume and its attachment: %+v", left)
	}
	if diff := cmp.Diff(atOnce.versioned(), f.versioned()); diff != "" {
		t.Error(diff)
	}
}

func TestRejectingDeletionsAndRecreations(t *testing.T) {
	t.Parallel()
	f := exported(t, office, "terraform", "--layout", "tfvars")
	c := f.inApp()
	c.DeleteVolume(ocisim.Find[core.Volume](c, "spare"))
	c.Recreate(ocisim.Find[core.Instance](c, "web-1"), func(s *ocisim.Server) {
		s.Instance.FreeformTags = map[string]string{"by": "hand"}
	})
	c.AllowTCP(c.CreateNSG(ocisim.Find[core.Vcn](c, "main"), "rogue"), ocisim.Anywhere, 22, "mine")

	rejecting := []string{"sync", "--yes", "--no-verify", "--reject", `oci_core_volume.this["spare"]`}
	f.Tfsync(append(rejecting, "--skip", "*web_1*", "--skip", "*rogue*")...).Want(2).WantOutput("do not apply yet")
	f.Tfsync(append(rejecting, "--reject", `oci_core_instance.this["web_1"]`,
		"--reject", `oci_core_network_security_group.this["rogue"]`)...).Want(2).WantOutput("Next: apply")
	f.Apply().WantOutput("1 added, 1 changed, 1 destroyed")
	f.expect("status", 2, "new network_security_group.rogue")
}
