package demo

import (
	"path/filepath"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/ocisim"
)

// differences is the exit code of a status that finds some.
const differences = 2

func (s *stage) story() error {
	s.say("A simulated tenancy is listening on loopback. The provider and Terraform are the real ones.")
	if err := s.tfsync(0, "export"); err != nil {
		return err
	}
	s.useConsole()
	report := filepath.Join(s.Dir, reportFile)
	if err := s.tfsync(differences, "status", "--html", report); err != nil {
		return err
	}
	s.say("Terraform alone would now create a second server. Sync takes the changes in instead.")
	if err := s.tfsync(0, "sync", "--yes"); err != nil {
		return err
	}
	if err := s.tfsync(0, "status"); err != nil {
		return err
	}
	s.say("The code, the workbook and the state are in %s, and %s shows the drift. The simulated tenancy ends with this demo.", s.Dir, report)
	return nil
}

const reportFile = "drift.html"

// useConsole makes the kinds of change that a plan handles badly or cannot see.
func (s *stage) useConsole() {
	c := s.sim.Console()
	s.say("In the console, someone makes server web-1 again with a new shape, opens two ports, and terminates the sandbox.")
	server := ocisim.Find[core.Instance](c, "web-1")
	c.Beside(server).Recreate(server, func(form *ocisim.Server) { form.Shape = "VM.Standard.E5.Flex" })
	ocisim.Edit(c, "prod-internal", func(list *core.SecurityList) {
		list.IngressSecurityRules = append(list.IngressSecurityRules, ocisim.IngressTCP("10.2.0.0/16", 9090))
	})
	c.AllowTCP(ocisim.Find[core.NetworkSecurityGroup](c, "web"), ocisim.Anywhere, 80, "HTTP")
	c.Terminate(ocisim.Find[core.Instance](c, "sandbox"))
}
