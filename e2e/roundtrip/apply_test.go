package roundtrip_test

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

// TestUpdateAndMove changes each resource of acme that has tags or a description, and moves each that can move.
func TestUpdateAndMove(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, acme)
	bed.Tfsync("export", "--region=all", "--no-verify").Want(0)
	elsewhere := bed.Console.Compartment("elsewhere", "Where all goes").CompartmentID()
	attributes := map[string]map[string]any{}
	for _, entry := range readState(bed) {
		attributes[entry.Block] = entry.Attributes
	}
	editResources(bed, func(kind, name string, body *hclwrite.Body) {
		has := func(attribute string) bool {
			_, ok := attributes[kind+"."+name][attribute]
			return ok
		}
		if has("freeform_tags") && !otherTags.MatchString(kind) {
			setRaw(body, "freeform_tags", `{ changed = "yes" }`)
		} else if has("description") && kind != "oci_identity_domains_app_role" {
			// An app role is left out, since any change replaces it.
			setRaw(body, "description", `"changed"`)
		}
		if body.GetAttribute("compartment_id") != nil && !staysPut.MatchString(kind) {
			setRaw(body, "compartment_id", strconv.Quote(elsewhere))
		}
	})
	for _, edit := range furtherEdits() {
		setArgument(bed, "oci_"+edit.resourceType, edit.path, edit.value)
	}
	bed.Replace("dns.tf", `"10.1.1.3"`, `"10.1.1.4"`)
	bed.Replace("network.tf", `["10.2.0.0/16"]`, `["10.2.0.0/16", "10.3.0.0/16"]`)
	run := bed.TryApply("-refresh=false")
	if len(run.Refusals) > 0 || !strings.Contains(run.Stdout, " 0 to add, ") {
		t.Errorf("want only updates, and none refused:\n%s", run.Stderr)
	}
	if n := len(ocisim.Where[core.Instance](bed.Console, "compartmentId", elsewhere)); n != 6 {
		t.Errorf("%d servers have moved", n)
	}
	bed.WantPlan(updatesThatFail()...)
}

// argumentEdit gives an argument a value, in HCL, in the resources of a type.
type argumentEdit struct{ resourceType, path, value string }

// furtherEdits reach the types that have neither tags nor a description, and the updates with side effects.
func furtherEdits() []argumentEdit {
	return []argumentEdit{
		{"containerengine_addon", "version", `"v1.18.0"`},
		{"containerengine_node_pool", "node_config_details.size", "3"},
		{"core_drg_route_table_route_rule", "destination", `"192.168.0.0/17"`},
		{"core_instance", "shape_config.ocpus", "8"},
		{"core_instance", "source_details.boot_volume_size_in_gbs", `"80"`},
		{"core_instance", "state", `"STOPPED"`},
		{"core_instance_pool", "load_balancers.port", "9001"},
		{"file_storage_export", "export_options.access", `"READ_ONLY"`},
		{"identity_domains_user", "active", "false"},
		{"identity_user_capabilities_management", "can_use_api_keys", "false"},
		{"load_balancer_backend", "weight", "3"},
		{"load_balancer_backend_set", "policy", `"IP_HASH"`},
		{"load_balancer_listener", "connection_configuration.idle_timeout_in_seconds", `"90"`},
		{"load_balancer_load_balancer", "shape_details.maximum_bandwidth_in_mbps", "200"},
		{"load_balancer_path_route_set", "path_routes.path", `"/v2"`},
		{"network_load_balancer_backend", "weight", "3"},
		{"network_load_balancer_backend_set", "policy", `"TWO_TUPLE"`},
		{"network_load_balancer_listener", "is_ppv2enabled", "true"},
		{"objectstorage_object_lifecycle_policy", "rules.time_amount", `"60"`},
	}
}

var (
	// otherTags matches the types whose freeform_tags are not a map that code can set.
	otherTags = regexp.MustCompile(`^oci_(identity_domains_.*|database_database)$`)
	// staysPut matches the types that cannot move by that argument alone, and
	// the DRG, after whose move the provider sleeps.
	staysPut = regexp.MustCompile(`^oci_(identity_.*|budget_budget|limits_quota|mysql_.*|containerengine_.*|` +
		`cloud_guard_(target|responder_recipe)|core_(volume_backup_policy|drg_attachment_management|drg))$`)
)

func TestApplyChangesAnExportedTenancy(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Small)
	bed.Tfsync("export", "--no-verify").Want(0)
	bed.Replace("compute.tf", `"web-1"`, `"shop-1"`)
	bed.Replace("compute.tf", `"front"`, `"back"`)
	bed.Replace("storage.tf", `"100"`, `"200"`)
	bed.Replace("storage.tf", "oci_identity_compartment.app.id", "var.tenancy_ocid")
	bed.Replace("network.tf", `"HTTPS"`, `"TLS"`)
	bed.Apply()

	c := bed.Console
	if zone := c.PrimaryVNIC(ocisim.Find[core.Instance](c, "shop-1")).FreeformTags["zone"]; zone != "back" {
		t.Errorf("the VNIC's zone is %q", zone)
	}
	if v := ocisim.Find[core.Volume](c, "data"); *v.SizeInGBs != 200 || *v.CompartmentId != bed.Sim.TenancyID() {
		t.Errorf("the volume was not resized and moved: %v", v)
	}
	if rules := ocisim.Where[core.SecurityRule](c, "description", "TLS"); len(rules) != 1 {
		t.Errorf("%d rules have the new description", len(rules))
	}

	bed.Destroy("-refresh=false")
	if vcns := ocisim.Where[core.Vcn](c); len(vcns) > 0 {
		t.Errorf("left after the destroy: %v", vcns)
	}
	bed.Apply()
	ocisim.Find[core.Instance](c, "shop-1")
	bed.WantEmptyPlan()
}
