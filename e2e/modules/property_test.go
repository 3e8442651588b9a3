package modules

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/tf/plan"
)

var seeds = flag.Int("seeds", 2, "how many folders of generated module trees to try")

// Many trees share a folder, since a plan of all costs little more than a plan of one.
const treesInFolder = 10

func TestNoSyncAddsAChangeToThePlan(t *testing.T) {
	t.Parallel()
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			r := rand.New(rand.NewPCG(uint64(seed), 14))
			e := newEstate(t)
			e.Write("main.tf", providerBlock+shopNetwork)
			var files []string
			for tree := range treesInFolder {
				files = append(files, e.writeTree(r, fmt.Sprint("t", tree)))
			}
			e.Init()
			e.Apply()
			// One edit of the user's is not applied yet.
			e.Replace(pick(r, files), `"team": "a"`, `"team": "mine"`)
			e.changeAtRandom(r)

			before := plannedChanges(e.Plan())
			e.wantUnchanged("modules", func() { e.run("sync", "--yes").Want(2) })
			after := plannedChanges(e.Plan())
			for change, n := range after {
				if n > before[change] {
					t.Errorf("the sync has added to the plan: %s\n%s", change, e.inputs())
				}
			}
			t.Logf("the plan had %d changes, and has %d", len(before), len(after))
			if len(after) >= len(before) {
				t.Error("the sync took nothing")
			}
		})
	}
}

const shopNetwork = `
provider "oci" { region = "us-ashburn-1" }
variable "compartment_id" {}

resource "oci_core_vcn" "shop" {
  compartment_id = var.compartment_id
  display_name   = "shop"
  cidr_blocks    = ["10.0.0.0/16"]
}
`

func (e *estate) changeAtRandom(r *rand.Rand) {
	c := e.shop
	for i, group := range ocisim.Where[core.NetworkSecurityGroup](c) {
		rules := ocisim.Under[core.SecurityRule](c, group)
		switch r.IntN(7) {
		case 0:
			group.DisplayName = new(*group.DisplayName + "-NEW")
		case 1:
			group.DisplayName = new(fmt.Sprint("Other ", i))
		case 2:
			group.FreeformTags = map[string]string{"owner": "ana", "team": "b"}
		case 3:
			group.FreeformTags = map[string]string{}
		case 4:
			c.AllowTCP(group, "10.0.0.0/16", pick(r, []int{23, 9090}), "")
		case 5:
			if len(rules) > 0 {
				c.Delete(pick(r, rules))
			}
		}
		c.Save(group)
	}
	for _, list := range ocisim.Where[core.SecurityList](c, "displayName", "ports") {
		switch r.IntN(6) {
		case 0:
			list.IngressSecurityRules = append(list.IngressSecurityRules, ocisim.IngressTCP("10.0.0.0/16", 5432))
		case 1:
			list.IngressSecurityRules = list.IngressSecurityRules[1:]
		case 2:
			list.DisplayName = new("mine")
		case 3:
			c.Delete(list)
			continue
		}
		c.Save(list)
	}
}

// plannedChanges counts what a plan does to each argument of each object. It goes by IDs, since a
// sync may move addresses.
func plannedChanges(planned *tfjson.Plan) map[string]int {
	changes := map[string]int{}
	for _, change := range planned.ResourceChanges {
		before, _ := change.Change.Before.(map[string]any)
		after, _ := change.Change.After.(map[string]any)
		switch action := plan.ActionOf(change); action {
		case plan.NoOp, plan.Read:
		case plan.Update:
			for name := range after {
				if !reflect.DeepEqual(before[name], after[name]) {
					changes[fmt.Sprintf("update %s of %v", name, before["id"])]++
				}
			}
		default:
			changes[fmt.Sprintf("%s %s %v %v", action, change.Type, before["id"], after["network_security_group_id"])]++
		}
	}
	return changes
}
