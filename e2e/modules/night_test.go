package modules

import (
	"fmt"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/identity"
	"github.com/oracle/oci-go-sdk/v65/objectstorage"

	"github.com/tfsync/tfsync/internal/ocisim"
)

func (e *estate) makeRiskyChanges() {
	c := e.shop
	c.AllowTCP(e.group(), ocisim.Anywhere, 3389, "just for a minute")
	ocisim.Edit(c, "admin", func(l *core.SecurityList) {
		l.IngressSecurityRules = append(l.IngressSecurityRules, ocisim.IngressTCP(ocisim.Anywhere, 22))
	})
	ocisim.Edit(c, "operators", func(p *identity.Policy) {
		p.Statements = append(p.Statements, "Allow any-user to manage all-resources in compartment shop")
	})
	ocisim.Edit(c, "invoices", func(b *objectstorage.Bucket) {
		b.PublicAccessType = objectstorage.BucketPublicAccessTypeObjectread
	})
}

func (e *estate) makeTwelveChanges() {
	c := e.shop
	vcn := ocisim.Edit(c, "shop", func(vcn *core.Vcn) { vcn.DisplayName = new("store") })
	ocisim.Edit(c, "web-1", func(server *core.Instance) { server.FreeformTags["patched"] = "june" })
	ocisim.Edit(c, "data", func(volume *core.Volume) { volume.SizeInGBs = new(int64(200)) })
	c.Recreate(e.server("web-2"), func(server *ocisim.Server) { server.VNIC.PrivateIp = new("10.0.1.99") })
	c.Terminate(e.server("batch"))
	c.Delete(e.rule("console"))
	for description, source := range map[string]string{"http": "10.0.8.0/24", "https": "10.0.7.0/24"} {
		rule := e.rule(description)
		rule.Source = &source
		c.Save(rule)
	}
	c.AllowTCP(e.group(), "10.0.0.0/16", 9090, "metrics")
	c.AllowTCP(e.group(), "10.0.2.0/24", 5432, "reports")
	c.CreateSubnet(vcn, &core.Subnet{DisplayName: new("jobs"), CidrBlock: new("10.0.2.0/24")})
	c.CreateSubnet(vcn, &core.Subnet{DisplayName: new("tests"), CidrBlock: new("10.0.3.0/24")})
}

func TestThatNightInModules(t *testing.T) {
	t.Parallel()
	e := built(t, "company")
	e.makeRiskyChanges()
	e.makeTwelveChanges()

	found := e.status()
	args := []string{"sync", "--yes"}
	for _, change := range found.Changes {
		if change.Risk != "" {
			args = append(args, "--reject", change.Address)
		}
	}
	if len(found.Changes) != 16 || len(args) != 2+2*4 {
		t.Fatalf("want 16 changes, 4 of them risky: %s", e.run("status"))
	}
	e.wantUnchanged("modules", func() {
		e.run(args...).Want(2).WantOutput("Choices: 12 taken, 0 skipped, 4 rejected.")
	})
	e.wantInputs("!3389", "!any-user", "!ObjectRead", "!0.0.0.0/0", "!batch", `jobs = "10.0.2.0/24"`, "reports", "june")
	if kinds := e.status().kinds(); kinds["pending"] != 4 || len(kinds) != 1 {
		t.Errorf("want the 4 rejections pending: %s", e.run("status"))
	}

	e.Apply(e.planFlags...).WantOutput("0 added, 3 changed, 1 destroyed")
	got := fmt.Sprint(
		len(ocisim.Under[core.SecurityRule](e.shop, e.group())),
		len(ocisim.Find[core.SecurityList](e.shop, "admin").IngressSecurityRules),
		len(ocisim.Find[identity.Policy](e.shop, "operators").Statements),
		" ", ocisim.Find[objectstorage.Bucket](e.shop, "invoices").PublicAccessType)
	if want := "4 1 1 NoPublicAccess"; got != want {
		t.Errorf("after the apply, the tenancy has %s", got)
	}
	e.run("status").Want(0)
}
