// Package modules tests status and sync in code that tfsync did not write.
package modules

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/identity"

	"github.com/tfsync/tfsync/internal/cli"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m, cli.Main) }

// estate is a folder that a real apply has built. Its bed is in the root module.
type estate struct {
	*testbed.Bed
	top  *testbed.Bed
	shop ocisim.Console
	// planFlags are those that its users plan with.
	planFlags []string
}

// newEstate has an empty compartment, and no code yet.
func newEstate(t testing.TB, options ...testbed.Option) *estate {
	top := testbed.New(t, nil, append(options, testbed.WithProviderServices("objectstorage"))...)
	shop := top.Console.Compartment("shop", "The shop")
	namespace := ocisim.Add(top.Console, &identity.TagNamespace{Name: new("Ops"), Description: new("Operations")})
	shop.CreateTag(namespace, "Team", "Who runs it")
	top.Setenv("TF_VAR_compartment_id", shop.CompartmentID())
	top.Setenv("TF_VAR_availability_domain", shop.AD(1))
	top.Setenv("TF_VAR_image_id", *shop.PlatformImage().Id)
	return &estate{Bed: top.In("root"), top: top, shop: shop}
}

// built applies one of the folders in testdata/modules. All three make the same objects.
func built(t testing.TB, style string, options ...testbed.Option) *estate {
	e := newEstate(t, options...)
	e.top.CopySample("modules/" + style)
	if style == "company" {
		e.planFlags = []string{"-var-file=envs/prod.tfvars"}
	}
	e.Init()
	e.Apply(e.planFlags...)
	return e
}

// run runs tfsync with the estate's flags for the plan.
func (e *estate) run(args ...string) testbed.Result {
	e.T.Helper()
	if e.planFlags != nil {
		args = slices.Concat(args, []string{"--"}, e.planFlags)
	}
	return e.Tfsync(args...)
}

// wantUnchanged fails the test if a step changes a file under some folder.
func (e *estate) wantUnchanged(folder string, step func()) {
	e.T.Helper()
	before := e.top.In(folder).Files()
	step()
	if after := e.top.In(folder).Files(); !maps.Equal(before, after) {
		e.T.Errorf("%s has changed: %s", folder, cmp.Diff(before, after))
	}
}

// inputs is the text of the root module's code and values, with single spaces.
func (e *estate) inputs() string {
	var texts []string
	files := e.Files()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if !strings.Contains(name, "tfstate") && !strings.Contains(name, "lock") && !strings.HasSuffix(name, ".xlsx") {
			texts = append(texts, strings.Fields(files[name])...)
		}
	}
	return strings.Join(texts, " ")
}

// wantInputs checks that the inputs hold each text, or lack it if it starts with "!".
func (e *estate) wantInputs(texts ...string) {
	e.T.Helper()
	inputs := e.inputs()
	for _, text := range texts {
		if wanted, lacks := strings.CutPrefix(text, "!"); strings.Contains(inputs, wanted) == lacks {
			e.T.Errorf("want %s in the inputs:\n%s", text, inputs)
		}
	}
}

func (e *estate) server(name string) *core.Instance { return ocisim.Find[core.Instance](e.shop, name) }

func (e *estate) group() *core.NetworkSecurityGroup {
	return ocisim.Find[core.NetworkSecurityGroup](e.shop, "web")
}

func (e *estate) rule(description string) *core.SecurityRule {
	return ocisim.Under[core.SecurityRule](e.shop, e.group(), "description", description)[0]
}

// changeInConsole makes one change of each kind that is common.
func (e *estate) changeInConsole() {
	c := e.shop
	web := ocisim.Edit(c, "web-1", func(server *core.Instance) {
		server.Shape = new("VM.Standard.E5.Flex")
		server.ShapeConfig.Ocpus = new(float32(4))
		server.FreeformTags["owner"] = "ana"
		server.DefinedTags = ocisim.Tags("Ops", "Team", "shop")
		server.AgentConfig.PluginsConfig = ocisim.Plugins("Bastion", "ENABLED").PluginsConfig
	})
	vnic := c.PrimaryVNIC(web)
	vnic.FreeformTags = map[string]string{"side": "front"}
	c.Save(vnic)
	ocisim.Edit(c, "data", func(volume *core.Volume) { volume.SizeInGBs = new(int64(200)) })
	ocisim.Edit(c, "shop", func(vcn *core.Vcn) { vcn.DisplayName = new("store") })

	c.AllowTCP(e.group(), "10.0.0.0/16", 9090, "metrics")
	changed := e.rule("http")
	changed.Source = new("10.0.8.0/24")
	c.Save(changed)
	c.Delete(e.rule("console"))
	ocisim.Edit(c, "admin", func(list *core.SecurityList) {
		list.IngressSecurityRules = append(list.IngressSecurityRules, ocisim.IngressTCP("10.0.9.0/24", 5432))
	})
	ocisim.Edit(c, "operators", func(policy *identity.Policy) {
		policy.Statements = append(policy.Statements, "Allow group Operators to use instances in compartment shop")
	})
	c.Recreate(e.server("web-2"), func(server *ocisim.Server) { server.VNIC.PrivateIp = new("10.0.1.99") })
	c.Terminate(e.server("batch"))
}

type finding struct{ Kind, Address, Risk, Note string }

type report struct {
	Changes     []finding
	NotCompared []string `json:"not_compared"`
}

// status returns what status finds, which must be something.
func (e *estate) status() (r report) {
	e.T.Helper()
	e.run("status", "--json").Want(2).JSON(&r)
	return r
}

// kinds counts the findings of each kind.
func (r report) kinds() map[string]int {
	counts := map[string]int{}
	for _, f := range r.Changes {
		counts[f.Kind]++
	}
	return counts
}
