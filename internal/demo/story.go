package demo

import (
	"path/filepath"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/ocisim"
)

// differences is the exit code of a status that finds some.
const differences = 2

func (s *demo) story() error {
	s.say("A simulated tenancy is listening on loopback. The provider and Terraform are the real ones.")
	if err := s.tfsync(0, "export", s.Dir); err != nil {
		return err
	}
	s.useConsole()
	report := filepath.Join(s.Dir, reportFile)
	if err := s.tfsync(differences, "status", s.Dir, "--html", report); err != nil {
		return err
	}
	s.say("Terraform alone would now create a second server. Sync takes the changes in instead, all but the open " +
		"RDP port. On a terminal it would ask about each.")
	const opened = "oci_core_security_list.prod_internal"
	if err := s.tfsync(differences, "sync", s.Dir, "--yes", "--reject", opened); err != nil {
		return err
	}
	s.say("tfsync never writes to a cloud. The next apply closes the port.")
	if err := s.apply(s.Dir); err != nil {
		return err
	}
	if err := s.tfsync(0, "status", s.Dir); err != nil {
		return err
	}
	if err := s.copyPortal(); err != nil {
		return err
	}
	s.say("The code, the workbook and the state are in %s, and %s shows the drift. The simulated tenancy ends "+
		"with this demo.", s.Dir, report)
	return nil
}

const reportFile = "drift.html"

// useConsole makes the kinds of change that a plan handles badly or cannot see.
func (s *demo) useConsole() {
	c := s.sim.Console().As("dana@example.com")
	s.say("In the console, Dana makes server web-1 again with a new shape, opens HTTP, and terminates the sandbox. " +
		"A contractor opens RDP to the world.")
	server := ocisim.Find[core.Instance](c, "web-1")
	c.Beside(server).Recreate(server, func(form *ocisim.Server) { form.Shape = "VM.Standard.E5.Flex" })
	ocisim.Edit(c.As("contractor@example.com"), "prod-internal", func(list *core.SecurityList) {
		list.IngressSecurityRules = append(list.IngressSecurityRules, ocisim.IngressTCP(ocisim.Anywhere, 3389))
	})
	c.AllowTCP(ocisim.Find[core.NetworkSecurityGroup](c, "web"), ocisim.Anywhere, 80, "HTTP")
	c.Terminate(ocisim.Find[core.Instance](c, "sandbox"))
}

// copyPortal exports one application, and makes it again in another region.
func (s *demo) copyPortal() error {
	s.say("In the console, a team builds a portal in Ashburn: a network, a server and a volume. It needs a " +
		"standby in Phoenix.")
	c := s.sim.Console().Compartment("portal", "The customer portal")
	vcn := c.CreateVCN("portal", "10.9.0.0/16", "portal")
	_, toServices := c.CreateServiceGateway(vcn, "portal-services")
	table := c.CreateRouteTable(vcn, "portal-private", toServices)
	subnet := c.CreateSubnet(vcn,
		&core.Subnet{DisplayName: new("portal"), CidrBlock: new("10.9.1.0/24"), RouteTableId: table.Id})
	volume := c.CreateVolume("portal-data", 1, 100)
	c.AttachVolume(c.Launch(ocisim.Server{Name: "portal-1", Subnet: subnet}), volume)
	c.AssignBackupPolicy(volume, c.OracleBackupPolicy("bronze"))

	portal := filepath.Join(s.Dir, "portal")
	standby := filepath.Join(s.Dir, "standby")
	if err := s.tfsync(0, "export", portal, "--compartment", "portal", "--no-verify"); err != nil {
		return err
	}
	if err := s.tfsync(0, "copy", standby, "--from", portal, "--region", ocisim.Phoenix); err != nil {
		return err
	}
	if err := s.init(standby); err != nil {
		return err
	}
	if err := s.apply(standby); err != nil {
		return err
	}
	return s.tfsync(0, "status", standby)
}
