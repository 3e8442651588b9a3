package export

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/testbed"
)

func TestImportBlocksPlanEmpty(t *testing.T) {
	each(t, oneHalf, ocisim.Awkward, []string{"--no-import"}, func(bed *testbed.Bed, _ setting) {
		// The bed fails the test if this tries to change the tenancy.
		bed.Terraform("apply", "-auto-approve").Want(0).WantOutput("0 added, 0 changed, 0 destroyed")
		bed.WantEmptyPlan()
	})
}

// An import block cannot put into state what the provider does not read, so the
// few types that need that plan a change until tfsync imports them.
func TestImportBlocksOfEveryType(t *testing.T) {
	seeded := regexp.MustCompile(`^(update oci_(file_storage_mount_target|load_balancer_listener|` +
		`identity_domains_group|identity_domains_dynamic_resource_group)|` +
		`create oci_core_drg_attachment_management)\.`)
	each(t, otherHalf, ocisim.Acme, []string{"--no-import"}, func(bed *testbed.Bed, s setting) {
		plan := bed.Plan()
		if actions := slices.DeleteFunc(testbed.Actions(plan), seeded.MatchString); len(actions) > 0 {
			bed.T.Errorf("the import blocks plan %q", actions)
		}
		if s.layout == "tfvars" {
			bed.Tfsync("import", "--no-verify").Want(0)
			bed.WantEmptyPlan()
		}
	})
}

// routedThroughServer is as small as it can be, since the script starts
// Terraform once a resource. The route leads to the second of two servers, so
// that its lookup meets a table that is partly imported.
func routedThroughServer(s *ocisim.Sim) {
	c := s.Console()
	vcn := c.CreateVCN(`it's "${main}"`, "10.0.0.0/16", "main")
	subnet := c.CreateSubnet(vcn, &core.Subnet{DisplayName: new("app"), CidrBlock: new("10.0.1.0/24")})
	c.Launch(ocisim.Server{
		Name: "app", Subnet: subnet,
		Instance: core.Instance{Metadata: map[string]string{"user_data": ocisim.UserData()}},
	})
	firewall := c.PrimaryVNIC(c.Launch(ocisim.Server{Name: "firewall", Subnet: subnet}))
	c.CreateRouteTable(vcn, "inspected", ocisim.RouteTo(ocisim.Anywhere, c.PrimaryIP(firewall).Id))
}

func TestImportScript(t *testing.T) {
	flags := []string{
		"--no-import", "--type", "oci_core_instance", "--type", "oci_core_subnet", "--type", "oci_core_route_table",
	}
	each(t, all, routedThroughServer, flags, func(bed *testbed.Bed, s setting) {
		if !strings.Contains(bed.Read("compute.tf"), `data "oci_core_private_ips" "firewall"`) {
			bed.T.Fatal("the route does not look the server's IP up")
		}
		bed.Run(bed.Command("shellcheck", project.ScriptFile)).Want(0)
		// The code must also bear imports that come before what they refer to.
		server := ocisim.Find[core.Instance](bed.Console, "app")
		table := ocisim.Find[core.RouteTable](bed.Console, "inspected")
		bed.Terraform("import", s.at("oci_core_instance", "app"), *server.Id).Want(0)
		bed.Terraform("import", s.at("oci_core_route_table", "inspected"), *table.Id).Want(0)
		bed.Sh(project.ScriptFile).Want(0).WantOutput("2 imported")
		state := bed.Read("terraform.tfstate")
		bed.Sh(project.ScriptFile).Want(0).WantOutput("0 imported")
		if bed.Read("terraform.tfstate") != state {
			bed.T.Error("the second run changed the state")
		}
		if s.tool == "tofu" {
			if err := os.Remove(bed.Path(hclgen.SecretsFile)); err != nil {
				bed.T.Fatal(err)
			}
		}
		bed.WantEmptyPlan()
	})
}
