package types_test

import (
	"encoding/base64"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/dns"
	"github.com/oracle/oci-go-sdk/v65/logging"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

func TestRareTypesCostNothingUntilThereIsASign(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Tiny)
	keys := bed.Console.Compartment("keys", "Holds no network")
	ocisim.Add(keys, &dns.TsigKey{Name: new("unused"), Algorithm: new("hmac-sha256"), Secret: new("c2VjcmV0")})
	account := export(bed, 0, "--dry-run")
	wantExported(t, account, "oci_dns_tsig_key")
	for op, want := range map[string]int{
		"ListCaptureFilters": 1, "ListComputeClusters": 1, "ListVtaps": 0, "ListTsigKeys": 0,
	} {
		if got := bed.Sim.Calls()[op]; got != want {
			t.Errorf("%s was called %d times, want %d", op, got, want)
		}
	}
	wantExported(t, export(bed, 0, "--dry-run", "--type", "oci_dns_tsig_key"), "oci_dns_tsig_key", "unused")

	addSecondaryZone(bed.Console, "c2VjcmV0")
	if now := export(bed, 0, "--dry-run").NotLookedFor; now != account.NotLookedFor-1 {
		t.Errorf("%d types were not looked for without a sign of TSIG keys, and %d with one", account.NotLookedFor, now)
	}
}

func addFilteredFlowLog(c ocisim.Console, subnet *core.Subnet) {
	filter := ocisim.Add(c, &core.CaptureFilter{
		DisplayName: new("pings"), FilterType: "FLOWLOG",
		FlowLogCaptureFilterRules: []core.FlowLogCaptureFilterRuleDetails{{
			RuleAction: "INCLUDE", FlowLogType: "ALL", Protocol: new("1"), IcmpOptions: &core.IcmpOptions{Type: new(8)},
		}},
	})
	group := ocisim.Add(c, &logging.LogGroup{DisplayName: new("flows")})
	ocisim.AddUnder(c, group, &logging.Log{
		DisplayName: new("web-flows"), LogType: "SERVICE", IsEnabled: new(true),
		Configuration: &logging.Configuration{Source: logging.OciService{
			Service: new("flowlogs"), Category: new("subnet"), Resource: subnet.Id,
			Parameters: map[string]string{"capture_filter": *filter.Id},
		}},
	})
}

func addSecondaryZone(c ocisim.Console, secret string) {
	key := ocisim.Add(c, &dns.TsigKey{Name: new("transfers"), Algorithm: new("hmac-sha256"), Secret: &secret})
	zone := c.CreateZone("example.org", nil)
	zone.ZoneType = "SECONDARY"
	zone.ExternalMasters = []dns.ExternalMaster{{Address: new("198.51.100.53"), Port: new(53), TsigKeyId: key.Id}}
	c.Save(zone)
}

// addSnapshots adds one that a user took, its copy in a clone, and one of a policy.
func addSnapshots(c ocisim.Console) {
	system := c.CreateFileSystem("data")
	golden := c.TakeSnapshot(system, "golden")
	hourly := c.TakeSnapshot(system, "hourly")
	hourly.SnapshotType = "POLICY_BASED"
	inherited := c.TakeSnapshot(c.CreateFileSystem("clone"), "golden")
	inherited.ProvenanceId = golden.Id
	c.Save(hourly, inherited)
}

// The compartment of these has no VCN, so each is found by the object that uses it.
func TestRareTypesAreFoundAndLinked(t *testing.T) {
	t.Parallel()
	secret := base64.StdEncoding.EncodeToString([]byte(ocisim.SecretMarker))
	bed := testbed.New(t, func(s *ocisim.Sim) {
		ocisim.Tiny(s)
		c := s.Console().Compartment("lab", "Holds no network")
		subnet := ocisim.Find[core.Subnet](c, "web")
		addFilteredFlowLog(c, subnet)
		addSecondaryZone(c, secret)
		addSnapshots(c)
		c.CreateMountTarget(subnet, "nfs")
		cluster := ocisim.Add(c, &core.ComputeCluster{DisplayName: new("rdma")})
		c.LaunchInCluster(cluster, ocisim.Server{Name: "node", Subnet: subnet, Shape: "BM.Optimized3.36"})
	})
	var account app.Account
	result := bed.Tfsync("export", "--json").Want(0)
	result.JSON(&account)
	wantExported(t, account, "oci_file_storage_snapshot", "golden")
	wantExported(t, account, "oci_file_storage_export_set")
	wantHidden(bed, result.String(), secret)
	wantLines(bed,
		"capture_filter = oci_core_capture_filter.pings.id",
		"compute_cluster_id = oci_core_compute_cluster.rdma.id",
		"tsig_key_id = oci_dns_tsig_key.transfers.id")
}
