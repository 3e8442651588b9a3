package export

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/database"

	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

func find(e *model.Estate, resourceType, label string) *model.Resource {
	return e.Resources[slices.IndexFunc(e.Resources, func(r *model.Resource) bool {
		return r.Address.Type == resourceType && r.Address.Label() == label
	})]
}

const (
	ruleBlock = `
ingress_security_rules {
  protocol = 17
  source   = "10.0.0.0/8"
  udp_options {
    min = 5353
    max = 5353
  }
}
`
	subnetBlock = `resource "oci_core_subnet" "extra" {
  compartment_id = oci_identity_compartment.dev.id
  vcn_id         = oci_core_vcn.dev.id
  cidr_block     = "10.2.9.0/24"
}
`
	ruleEntry   = `{ protocol = 17, source = "10.0.0.0/8", udp_options = { min = 5353, max = 5353 } },`
	subnetEntry = `extra = { compartment_id = "compartment.dev", vcn_id = %q, cidr_block = "10.2.9.0/24" }`
)

// addRuleAndSubnetByHand adds a rule of a kind that no list has yet, and a subnet,
// which makes one link unknown in the tables of all servers.
func addRuleAndSubnetByHand(bed *testbed.Bed, layout string) {
	if layout == "hcl" {
		const list = `resource "oci_core_default_security_list" "hub" {`
		bed.Replace("network.tf", list, list+ruleBlock)
		bed.Write("own.tf", subnetBlock)
		return
	}
	const file = "network.auto.tfvars"
	upToRules := regexp.MustCompile(`(?s)\ndefault_security_lists = .*?\n  hub = .*?ingress_security_rules = \[`)
	rules := upToRules.FindString(bed.Read(file))
	bed.Replace(file, rules, rules+ruleEntry)
	vcn := ocisim.Find[core.Vcn](bed.Console, "dev")
	bed.Replace(file, "\nsubnets = {", "\nsubnets = {\n"+fmt.Sprintf(subnetEntry, *vcn.Id))
}

// One plan judges all the edits, since each is to another resource.
func TestEachEditPlansOneChange(t *testing.T) {
	each(t, otherHalf, ocisim.Acme, nil, func(bed *testbed.Bed, s setting) {
		c := bed.Console
		vnic := c.PrimaryVNIC(ocisim.Find[core.Instance](c, "web-1"))
		vnic.FreeformTags["zone"] = "back"
		c.Save(vnic)
		ocisim.Edit(c, "app-1", func(i *core.Instance) {
			i.AgentConfig = ocisim.Plugins("Compute Instance Monitoring", "ENABLED", "Bastion", "ENABLED")
		})
		db := ocisim.Where[database.Database](c, "dbName", "ORDERS")[0]
		db.FreeformTags["data"] = "public"
		c.Save(db)
		ocisim.Edit(c, "prod-internal", func(l *core.SecurityList) {
			l.IngressSecurityRules[0].Source = new(ocisim.Anywhere)
		})

		addRuleAndSubnetByHand(bed, s.layout)
		// By tfsync: an argument that no resource of the type has yet.
		edit(bed, func(e *model.Estate) {
			r := find(e, "oci_core_subnet", "prod_db")
			r.Config = model.P("freeform_tags.vcn").Set(r.Config,
				model.Template{"in $", model.Ref{To: find(e, "oci_core_vcn", "prod").Address, Attr: "display_name"}})
		})

		plan := bed.WantPlan(
			"update "+s.at("oci_core_instance", "web_1"), "update "+s.at("oci_core_instance", "app_1"),
			"update "+s.at("oci_database_db_system", "orders"),
			"update "+s.at("oci_core_security_list", "prod_internal"),
			"update "+s.at("oci_core_default_security_list", "hub"), "create "+s.at("oci_core_subnet", "extra"),
			"update "+s.at("oci_core_subnet", "prod_db"),
		)
		for _, want := range []string{`"max":5353`, `"vcn":"in $prod"`} {
			if !strings.Contains(string(must(json.Marshal(plan.ResourceChanges))), want) {
				bed.T.Errorf("the plan lacks %s", want)
			}
		}
	})
}

func TestRemovedResourcesAreDestroyedInOrder(t *testing.T) {
	fixture := func(s *ocisim.Sim) {
		ocisim.Small(s)
		vcn := ocisim.Find[core.Vcn](s.Console(), "main")
		c := s.Console().Beside(vcn)
		c.Launch(ocisim.Server{
			Name:   "old",
			Subnet: c.CreateSubnet(vcn, &core.Subnet{DisplayName: new("old"), CidrBlock: new("10.0.2.0/24")}),
		})
	}
	each(t, oneHalf, fixture, nil, func(bed *testbed.Bed, s setting) {
		if s.layout == "tfvars" {
			// A link that leads nowhere must fail the plan, and not replace the server.
			bed.Replace("compute.auto.tfvars", `"subnet.old"`, `"subnet.odl"`)
			bed.Terraform("plan", "-refresh=false").Want(1).WantOutput("Invalid index", "subnet.odl")
			bed.Replace("compute.auto.tfvars", `"subnet.odl"`, `"subnet.old"`)
		}
		edit(bed, func(e *model.Estate) {
			e.Resources = slices.DeleteFunc(e.Resources, func(r *model.Resource) bool {
				return r.Address.Label() == "old"
			})
		})
		server := s.at("oci_core_instance", "old")
		subnet := s.at("oci_core_subnet", "old")
		bed.Terraform("plan", "-out=removal").Want(0).WantOutput("0 to add, 0 to change, 2 to destroy")
		waits := fmt.Sprintf("%q -> %q", "[root] "+subnet+" (destroy)", "[root] "+server+" (destroy)")
		bed.Terraform("graph", "-type=apply", "-plan=removal").Want(0).WantOutput(waits)
	})
}

// A move between tables must plan as a move, with the state left alone.
func TestMovedEntryPlansOnlyItsUpdate(t *testing.T) {
	fixture := func(s *ocisim.Sim) {
		ocisim.Small(s)
		s.Console().Compartment("parent", "Will hold app")
	}
	each(t, []setting{{"tfvars", "terraform"}}, fixture, nil, func(bed *testbed.Bed, _ setting) {
		edit(bed, func(e *model.Estate) {
			r := find(e, "oci_identity_compartment", "app")
			r.Config = model.P("compartment_id").Set(r.Config,
				model.Ref{To: find(e, "oci_identity_compartment", "parent").Address, Attr: "id"})
		})
		const from, to = `oci_identity_compartment.this["app"]`, `oci_identity_compartment.this_2["app"]`
		bed.WantPlan("update "+to, "move "+from+" to "+to)
	})
}

func TestRebuildElsewhere(t *testing.T) {
	each(t, oneHalf, ocisim.Acme, nil, func(source *testbed.Bed, s setting) {
		target := testbed.New(source.T, nil, testbed.WithTool(s.tool),
			testbed.WithProviderServices(source.Sim.Packages()...),
			testbed.WithSim(ocisim.Options{Name: "other", Regions: []string{"eu-frankfurt-1", "uk-london-1"}}))
		for name, text := range source.Files() {
			if isCode(name) {
				target.Write(name, text)
			}
		}
		lock, code := read(source)
		var values strings.Builder
		for name, v := range code.Estate.Variables {
			fmt.Fprintf(&values, "%s = %q\n", name, elsewhere(target, name, v))
		}
		target.Write(hclgen.InputsFile, values.String())

		plan := target.Plan()
		actions := testbed.Actions(plan)
		if len(actions) != len(lock.Entries) ||
			slices.ContainsFunc(actions, func(a string) bool { return !strings.HasPrefix(a, "create ") }) {
			source.T.Errorf("want %d creates, got %q", len(lock.Entries), actions)
		}
		text := strings.ReplaceAll(string(must(json.Marshal(plan))), target.Sim.TenancyID(), "")
		ofSource := `ocid1\.\w+\.oc1\.\w*\.aaaa|ashburn|phoenix-1|\biad\b|` + source.Sim.Namespace()
		if left := regexp.MustCompile(`(?i).{0,60}(`+ofSource+`)`).FindAllString(text, 5); left != nil {
			source.T.Errorf("the plan holds values of the source: %q", left)
		}
	})
}

// elsewhere is the value that a user would give a variable in another tenancy.
func elsewhere(target *testbed.Bed, name string, v model.Variable) string {
	switch {
	case name == model.TenancyInput:
		return target.Sim.TenancyID()
	case name == "region":
		return target.Sim.Regions()[0]
	case v.Kind == model.KindRegion:
		return target.Sim.Regions()[1]
	case v.Kind == model.KindAD:
		return target.Console.AD(1)
	case v.Kind == model.KindNamespace:
		return target.Sim.Namespace()
	}
	return "ocid1." + v.Kind + ".oc1.fra.other"
}
