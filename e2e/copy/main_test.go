// Package copy_test applies what copy and generate write, and holds the result against the estate that was meant.
package copy_test

import (
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/e2e/roundtrip"
	"github.com/tfsync/tfsync/internal/cli"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m, cli.Main) }

// shop builds an estate that uses a domain, an image, a service and its label, a backup policy and the namespace.
func shop(c ocisim.Console) {
	vcn := c.CreateVCN("main", "10.0.0.0/16", "main")
	_, route := c.CreateServiceGateway(vcn, "services")
	table := c.CreateRouteTable(vcn, "private", route)
	subnet := c.CreateSubnet(vcn,
		&core.Subnet{DisplayName: new("web"), CidrBlock: new("10.0.1.0/24"), RouteTableId: table.Id})
	server := c.Launch(ocisim.Server{
		Name: "web-1", Subnet: subnet,
		Instance: core.Instance{Metadata: map[string]string{"user_data": ocisim.UserData()}},
	})
	volume := c.CreateVolume("data", 1, 100)
	c.AttachVolume(server, volume)
	c.AssignBackupPolicy(volume, c.OracleBackupPolicy("bronze"))
	c.CreateBucket("assets")
}

// shopIn is a tenancy with the compartment "app", and the shop in each of some regions.
func shopIn(regions ...string) ocisim.Fixture {
	return func(s *ocisim.Sim) {
		app := s.Console().Compartment("app", "The application")
		for _, region := range regions {
			shop(app.InRegion(region))
		}
	}
}

func wantSameEstate(t *testing.T, want, got *testbed.Bed) {
	t.Helper()
	for _, difference := range roundtrip.Compare(want.Sim, got.Sim) {
		t.Error(difference)
	}
}

// report is what copy prints with --json.
type report struct {
	Tasks []struct{ Kind, Name string }
	Steps []string
}

func (r report) tasks() (tasks []string) {
	for _, task := range r.Tasks {
		tasks = append(tasks, task.Kind+" "+task.Name)
	}
	return tasks
}
