// Package refresh_test holds the plans that skip most of the refresh against plain ones.
package refresh_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/cli"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m, cli.Main) }

// groups is enough for tfsync to find it worth skipping their refresh.
const groups = 160

// tenancy has few objects of interest, and many that never change.
func tenancy(sim *ocisim.Sim) {
	c := sim.Console().Compartment("shop", "The shop")
	vcn := c.CreateVCN("hub", "10.0.0.0/16", "hub")
	subnet := c.CreateSubnet(vcn, &core.Subnet{DisplayName: new("front"), CidrBlock: new("10.0.1.0/24")})
	c.Launch(ocisim.Server{Name: "web", Subnet: subnet, PublicIP: true})
	c.Launch(ocisim.Server{Name: "batch", Subnet: subnet})
	// The schema calls its password sensitive, and the state does not mark it.
	c.LaunchDBSystem(subnet, "orders", "VM.Standard.E4.Flex", "ORDERS")
	for i := range groups {
		group := c.CreateNSG(vcn, fmt.Sprint("group", i))
		group.FreeformTags = map[string]string{"by": "code"}
		c.Save(group)
	}
}

type scope struct {
	Planned   string
	Refreshed []string
	Checked   int `json:"checked_by_tfsync"`
}

type verdict struct {
	Empty   bool
	Changes []struct{ Address, Action string }
	Outputs []string
	Scope   *scope
}

func (v verdict) pending() (lines []string) {
	for _, change := range v.Changes {
		lines = append(lines, change.Action+" "+change.Address)
	}
	for _, name := range v.Outputs {
		lines = append(lines, "change output."+name)
	}
	return lines
}

// verdictOf runs a command that ends with a plan.
func verdictOf(bed *testbed.Bed, code int, args ...string) verdict {
	bed.T.Helper()
	var result struct{ Plan verdict }
	bed.Sim.ResetCalls()
	bed.Tfsync(append(args, "--json")...).Want(code).JSON(&result)
	return result.Plan
}

// wantScope also checks, by the calls to the API, that Terraform has not read the groups.
func wantScope(bed *testbed.Bed, got *scope, planned string, refreshed ...string) {
	bed.T.Helper()
	if got == nil || got.Planned != planned || got.Checked < groups-10 {
		bed.T.Fatalf("the plan's scope is %+v, want %q with most groups left to tfsync", got, planned)
	}
	for _, address := range refreshed {
		if !slices.Contains(got.Refreshed, address) {
			bed.T.Errorf("%s is not among the refreshed: %v", address, got.Refreshed)
		}
	}
	if reads := bed.Sim.Calls()["GetNetworkSecurityGroup"]; reads > 10 {
		bed.T.Errorf("%d groups were read", reads)
	}
}

func tagGroup(bed *testbed.Bed, name string) {
	ocisim.Edit(bed.Console, name, func(group *core.NetworkSecurityGroup) {
		group.FreeformTags = map[string]string{"by": "console"}
	})
}

// The steps share one export, and each starts from what the one before has left.
func TestPlanAfterScan(t *testing.T) {
	bed := testbed.New(t, tenancy)
	bed.Tfsync("export", "--no-verify", "--no-workbook").Want(0)
	steps := []struct {
		name string
		run  func(*testbed.Bed)
	}{
		{"sync plans what it touched", syncPlansWhatItTouched},
		{"what the scan cannot vouch for is refreshed", unvouchedEntriesAreRefreshed},
		{"explain sees drift", explainSeesDrift},
		{"a provider that does not find the objects leads to a plain plan", otherRegionIsNoticed},
	}
	for _, step := range steps {
		if !t.Run(step.name, func(t *testing.T) { step.run(bed.For(t)) }) {
			return
		}
	}
}

func syncPlansWhatItTouched(bed *testbed.Bed) {
	tagGroup(bed, "group1")
	bed.Console.Recreate(ocisim.Find[core.Instance](bed.Console, "batch"), nil)
	got := verdictOf(bed, 0, "sync", "--yes")
	wantScope(bed, got.Scope, "refreshed", "oci_core_network_security_group.group1", "oci_core_instance.batch")
	if !got.Empty {
		bed.T.Errorf("the plan has %v", got.pending())
	}
}

const usersCode = `
resource "terraform_data" "note" {
  triggers_replace = oci_core_instance.web.id
}

data "oci_core_subnets" "all" {
  compartment_id = oci_identity_compartment.shop.id
}

output "subnets" { value = length(data.oci_core_subnets.all.subnets) }

output "address" { value = oci_core_instance.web.public_ip }
`

// unvouchedEntriesAreRefreshed sets up each way in which a plan without refresh would miss a change.
func unvouchedEntriesAreRefreshed(bed *testbed.Bed) {
	bed.Write("own.tf", usersCode)
	bed.Apply("-target=terraform_data.note")
	web := ocisim.Find[core.Instance](bed.Console, "web")
	// The state is older than the cloud in a computed attribute alone, so the lock file matches both.
	var stored map[string]any
	older := strings.ReplaceAll(bed.Read("terraform.tfstate"), *bed.Console.PrimaryVNIC(web).PublicIp, "192.0.2.1")
	if err := json.Unmarshal([]byte(older), &stored); err != nil {
		bed.T.Fatal(err)
	}
	stored["outputs"] = map[string]any{
		"address": map[string]any{"value": "192.0.2.1", "type": "string"},
		"subnets": map[string]any{"value": 5, "type": "number"},
	}
	text, _ := json.Marshal(stored) // what was decoded can be encoded
	bed.Write("terraform.tfstate", string(text))
	// One change is skipped, and another is in an object that has no fingerprint.
	tagGroup(bed, "group2")
	tagGroup(bed, "group3")
	fingerprint := regexp.MustCompile(`(?s)("oci_core_network_security_group.group3".*?"fingerprint": ")[^"]*`)
	bed.Write("tfsync.lock.json", fingerprint.ReplaceAllString(bed.Read("tfsync.lock.json"), "$1"))

	got := verdictOf(bed, 2, "sync", "--yes", "--skip", "*.group2", "--skip", "*.group3")
	wantScope(bed, got.Scope, "all", "terraform_data.note", "oci_core_instance.web", "oci_database_db_system.orders")
	want := []string{
		"update oci_core_network_security_group.group2", "update oci_core_network_security_group.group3",
		"change output.address", "change output.subnets",
	}
	if !slices.Equal(got.pending(), want) {
		bed.T.Errorf("the verdict has %v, want %v", got.pending(), want)
	}
	bed.WantPlan(want...)
}

func explainSeesDrift(bed *testbed.Bed) {
	bed.Console.Recreate(ocisim.Find[core.Instance](bed.Console, "web"), nil)
	var fast, plain struct {
		Findings []any
		Scope    *scope `json:"plan_scope"`
	}
	bed.Sim.ResetCalls()
	bed.Tfsync("explain", "--json").Want(2).JSON(&fast)
	wantScope(bed, fast.Scope, "all", "oci_core_instance.web")
	bed.Tfsync("explain", "--json", "--", "-refresh=true").Want(2).JSON(&plain)
	if plain.Scope != nil || fmt.Sprint(fast.Findings) != fmt.Sprint(plain.Findings) {
		bed.T.Errorf("after a scan, explain has\n%+v\nand with a whole refresh\n%+v", fast, plain)
	}

	repaired := verdictOf(bed, 2, "repair", "--yes")
	wantScope(bed, repaired.Scope, "all", "oci_core_instance.web")
	pending := repaired.pending()
	createsServer := slices.Contains(pending, "create oci_core_instance.web")
	if createsServer || !slices.Contains(pending, "replace terraform_data.note") {
		bed.T.Errorf("after repair the plan has %v, want no new server, and its dependent replaced", pending)
	}
}

func otherRegionIsNoticed(bed *testbed.Bed) {
	bed.Write("own.tf", "")
	bed.Replace("providers.tf", "= var.region", `= "us-phoenix-1"`)
	bed.Setenv("TF_VAR_disable_auto_retries", "true")
	result := bed.Tfsync("explain").Want(2)
	if strings.Contains(result.Stdout, "tfsync had just checked") {
		bed.T.Errorf("the scan stood in for a refresh that finds nothing:\n%s", result)
	}
}
