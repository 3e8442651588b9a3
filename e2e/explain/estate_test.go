package explain_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/loadbalancer"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

// estate is testdata/handwritten/estate, imported, with the tenancy that it describes.
type estate struct {
	*testbed.Bed
	app ocisim.Console
	ids map[string]string
	// imports holds the ID for each address.
	imports map[string]string
}

func newEstate(t *testing.T, tool string) *estate {
	t.Helper()
	e := &estate{ids: map[string]string{}, imports: map[string]string{}}
	e.Bed = testbed.New(t, func(s *ocisim.Sim) {
		e.app = s.Console().Compartment("app", "The application")
		e.addServers(e.addNetwork())
	}, testbed.WithTool(tool))
	e.CopySample("handwritten/estate")

	vars, err := json.Marshal(map[string]any{"ids": e.ids, "ad": e.app.AD(1), "boot_script": ocisim.UserData()})
	if err != nil {
		t.Fatal(err)
	}
	e.Write("terraform.tfvars.json", string(vars))
	var blocks strings.Builder
	for address, id := range e.imports {
		fmt.Fprintf(&blocks, "import {\n  to = %s\n  id = %q\n}\n", address, id)
	}
	e.Write("imports.tf", blocks.String())
	e.Init()
	e.Terraform("apply", "-auto-approve", "-no-color").Want(0)
	if err := os.Remove(e.Path("imports.tf")); err != nil {
		t.Fatal(err)
	}
	return e
}

func (e *estate) addNetwork() *core.Subnet {
	c := e.app
	vcn := c.CreateVCN("main", "10.0.0.0/16", "main")
	vcn.DefinedTags = ocisim.Tags("Ops", "Team", "net")
	vcn.FreeformTags = map[string]string{"owner": "net"}
	c.Save(vcn)
	web := c.CreateSubnet(vcn, &core.Subnet{DisplayName: new("web"), CidrBlock: new("10.0.1.0/24")})
	e.ids["app"] = c.CompartmentID()
	e.ids["web"] = *web.Id

	e.imports["oci_core_vcn.main"] = *vcn.Id
	e.imports["oci_core_security_list.web"] = *c.CreateSecurityList(vcn, "web",
		ocisim.IngressTCP("10.0.0.0/16", 22),
		ocisim.IngressTCP("10.0.0.0/16", 443)).Id
	e.imports["oci_core_security_list.cluster"] = *c.CreateSecurityList(vcn, "cluster").Id
	e.imports["oci_core_security_list.tidy"] = *c.CreateSecurityList(vcn, "tidy").Id
	e.imports["oci_core_subnet.spare"] = *e.addSpareSubnet().Id
	e.imports["oci_core_internet_gateway.internet"] = *ocisim.Add(c, &core.InternetGateway{
		VcnId: vcn.Id, DisplayName: new("internet"), IsEnabled: new(true),
		FreeformTags: map[string]string{"role": "exit"},
	}).Id
	e.addRuleSets(web)
	return web
}

func (e *estate) addRuleSets(subnet *core.Subnet) {
	balancer := e.app.CreateLoadBalancer("front", subnet, loadbalancer.BackendSet{
		Name: new("web"), Policy: new("ROUND_ROBIN"), HealthChecker: &loadbalancer.HealthChecker{Protocol: new("TCP")},
	})
	e.ids["balancer"] = *balancer.Id
	balancer.RuleSets = map[string]loadbalancer.RuleSet{}
	for _, name := range []string{"old", "steady"} {
		redirect := loadbalancer.RedirectRule{
			ResponseCode: new(301),
			Conditions: []loadbalancer.RuleCondition{
				loadbalancer.PathMatchCondition{AttributeValue: new("/old"), Operator: "EXACT_MATCH"},
			},
			RedirectUri: &loadbalancer.RedirectUri{
				Protocol: new("https"), Host: new("example.com"), Port: new(443), Path: new("/new"),
				Query: new("?moved=1"),
			},
		}
		balancer.RuleSets[name] = loadbalancer.RuleSet{Name: &name, Items: []loadbalancer.Rule{redirect}}
		address := fmt.Sprintf("oci_load_balancer_rule_set.redirects[%q]", name)
		e.imports[address] = "loadBalancers/" + *balancer.Id + "/ruleSets/" + name
	}
	e.app.Save(balancer)
}

func (e *estate) addSpareSubnet() *core.Subnet {
	return e.app.CreateSubnet(ocisim.Find[core.Vcn](e.app, "main"),
		&core.Subnet{DisplayName: new("spare"), CidrBlock: new("10.0.2.0/24")})
}

func (e *estate) addImage(name string) *string {
	image := ocisim.Add(e.app, &core.Image{
		DisplayName: &name, OperatingSystem: new("Linux"), OperatingSystemVersion: new("9"),
		CreateImageAllowed: new(true),
	})
	e.ids[name] = *image.Id
	return image.Id
}

func (e *estate) addServers(subnet *core.Subnet) {
	image := e.addImage("golden-1")
	for address, server := range map[string]ocisim.Server{
		`module.held["held-1"].oci_core_instance.this`: {Name: "held-1"},
		`module.held["held-2"].oci_core_instance.this`: {Name: "held-2"},
		"module.free.oci_core_instance.this":           {Name: "free"},
		"module.operator.oci_core_instance.this":       {Name: "operator"},
		"oci_core_instance.lookup":                     {Name: "lookup"},
		"oci_core_instance.bastion":                    {Name: "bastion", Instance: core.Instance{ImageId: image}},
		"oci_core_instance.pinned":                     {Name: "pinned", Instance: core.Instance{ImageId: image}},
		"oci_core_instance.booted": {Name: "booted", Instance: core.Instance{
			Metadata: map[string]string{"user_data": ocisim.UserData(), "motd": "hello"},
		}},
		"oci_core_instance.tuned": {
			Name: "tuned", Instance: core.Instance{AgentConfig: ocisim.Plugins("Bastion", "DISABLED")},
			VNIC: core.Vnic{FreeformTags: map[string]string{"zone": "front"}},
		},
	} {
		server.Subnet = subnet
		e.imports[address] = *e.app.Launch(server).Id
	}
	volume := e.app.CreateVolume("data", 1, 50)
	e.app.AttachVolume(ocisim.Find[core.Instance](e.app, "held-1"), volume)
	e.ids["data"] = *volume.Id
	e.imports["oci_core_volume_attachment.data"] = *ocisim.Where[core.ParavirtualizedVolumeAttachment](e.app)[0].Id
}
