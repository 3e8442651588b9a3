package longtail_test

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/oracle/oci-go-sdk/v65/nosql"
	"github.com/oracle/oci-go-sdk/v65/sch"
	"github.com/oracle/oci-go-sdk/v65/streaming"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

func TestDefaultExportHasLandingZoneAndWorkloads(t *testing.T) {
	t.Parallel()
	for _, layout := range []string{"hcl", "tfvars"} {
		t.Run(layout, func(t *testing.T) {
			t.Parallel()
			bed := newBed(t, everything)
			account := export(bed, "--layout", layout)
			if diff := cmp.Diff(expectedFates(), longTailFates(account)); diff != "" {
				t.Errorf("fates (-want +got):\n%s", diff)
			}
			if unknown := bed.Sim.Unknown(); len(unknown) > 0 {
				t.Errorf("nothing served %q", unknown)
			}
			if layout == "hcl" {
				checkCode(t, bed)
			}
			for name, content := range bed.Files() {
				mayHoldSecrets := name == "terraform.tfstate" || name == "secrets.auto.tfvars"
				if strings.Contains(content, ocisim.SecretMarker) && !mayHoldSecrets {
					t.Errorf("%s holds a secret", name)
				}
			}
			bed.WantEmptyPlan()
			wantSyncChangesNoFile(t, bed)
		})
	}
}

// longTailFates returns, by type without "oci_", the names of its objects. One that is not exported has its fate.
func longTailFates(account app.Account) map[string]string {
	cat := catalog.New()
	names := map[string][]string{}
	for _, seen := range account.Resources {
		if t := cat.Type(seen.Type); t == nil || !t.LongTail {
			continue
		}
		name := seen.Name
		if seen.Fate != catalog.Wanted {
			name += ":" + string(seen.Fate)
		}
		names[seen.Type] = append(names[seen.Type], name)
	}
	fates := map[string]string{}
	for resourceType, ofType := range names {
		slices.Sort(ofType)
		fates[strings.TrimPrefix(resourceType, "oci_")] = strings.Join(ofType, " ")
	}
	return fates
}

func expectedFates() map[string]string {
	return map[string]string{
		"apigateway_deployment":                           "shop",
		"apigateway_gateway":                              "edge",
		"artifacts_container_repository":                  "shop/web",
		"artifacts_repository":                            "releases",
		"container_instances_container_instance":          "workers",
		"core_image":                                      "Oracle-Linux-9.5-2025.02.28-0:owned golden",
		"core_virtual_circuit":                            "datacenter",
		"core_volume_group":                               "shop",
		"functions_application":                           "hooks",
		"functions_function":                              "checkout unzip",
		"log_analytics_log_analytics_log_group":           "audit",
		"log_analytics_namespace":                         "onboarding",
		"nosql_index":                                     "by_owner",
		"nosql_table":                                     "carts",
		"psql_configuration":                              "tuned",
		"psql_db_system":                                  "orders",
		"security_attribute_security_attribute":           "network sensitivity:owned tier",
		"security_attribute_security_attribute_namespace": "oracle-zpr:owned shop",
		"streaming_stream":                                "clicks siem",
		"streaming_stream_pool":                           "DefaultPool:owned private",
		"vault_secret":                                    "copied:owned deploy-key oauth-client",
		"waf_network_address_list":                        "inside offices",
		"waf_web_app_firewall":                            "front",
		"waf_web_app_firewall_policy":                     "shield",
		"zpr_configuration":                               "ZPR",
		"zpr_zpr_policy":                                  "tiers",
	}
}

// expectedCode is what an empty plan cannot show. Each text must be in the resource, or with "!" must not.
func expectedCode() map[string][]string {
	const linkedImage = "/${oci_artifacts_container_repository.shop_web.display_name}:1.4"
	const tier = "oci_security_attribute_security_attribute.tier"
	return map[string][]string{
		"apigateway_deployment.shop": {
			"oci_apigateway_gateway.edge.id", "oci_functions_function.checkout.id", "oci_vault_secret.oauth_client.id",
			"read_timeout_in_seconds = 10", "!= 0",
		},
		"container_instances_container_instance.workers": {
			linkedImage, "password = lookup(", "username = lookup(", "data = lookup(", `MODE = "batch"`, "!= 0",
		},
		"core_virtual_circuit.datacenter": {"oci_core_drg.hub.id", "!vlan", "!customer_bgp_asn"},
		"core_volume_group.shop":          {"volume_ids = [oci_core_volume.data.id]"},
		"core_image.golden":               {"prevent_destroy = true"},
		"functions_application.hooks":     {`"shop.tier.value" = "web"`, "depends_on = [" + tier, `LEVEL = "info"`},
		"functions_function.checkout":     {"oci_functions_application.hooks.id", linkedImage, "!count"},

		"log_analytics_log_analytics_log_group.audit": {"oci_log_analytics_namespace.onboarding.namespace"},
		"security_attribute_security_attribute.tier":  {"oci_security_attribute_security_attribute_namespace.shop.id"},

		"nosql_index.by_owner":               {"oci_nosql_table.carts.id", "!compartment_id"},
		"psql_configuration.tuned":           {"max_connections", "!work_mem", "!PostgreSQL.X86"},
		"psql_db_system.orders":              {"oci_psql_configuration.tuned.id", "password = lookup(", "!= 0"},
		"sch_service_connector.to_analytics": {"oci_log_analytics_log_analytics_log_group.audit.id"},
		"sch_service_connector.to_siem":      {"oci_streaming_stream.siem.id"},
		"streaming_stream.clicks":            {"compartment_id", "!stream_pool_id"},
		"streaming_stream.siem":              {"oci_streaming_stream_pool.private.id", "!compartment_id"},
		"streaming_stream_pool.private":      {"oci_kms_key.data.id", "oci_core_subnet.web.id"},
		"vault_secret.deploy_key":            {"enable_auto_generation = true", "!secret_content", "!= 0"},
		"vault_secret.oauth_client":          {"oci_kms_vault.shop.id", "content = lookup(", "!= false"},
		"waf_web_app_firewall.front":         {"oci_load_balancer_load_balancer.front.id", "_policy.shield.id"},
		"waf_web_app_firewall_policy.shield": {"${oci_waf_network_address_list.offices.id}", "!system_tags", "!= 0"},
		"zpr_zpr_policy.tiers":               {tier, "oci_security_attribute_security_attribute.network"},
	}
}

func checkCode(t *testing.T, bed *testbed.Bed) {
	t.Helper()
	for address, texts := range expectedCode() {
		code := codeOf(bed, "oci_"+address)
		for _, text := range texts {
			text, isUnwanted := strings.CutPrefix(text, "!")
			if strings.Contains(code, text) == isUnwanted {
				t.Errorf("%s has %q: %t\n%s", address, text, isUnwanted, code)
			}
		}
	}
}

func wantSyncChangesNoFile(t *testing.T, bed *testbed.Bed) {
	t.Helper()
	before := bed.Files()
	wantChanges(t, bed.Tfsync("sync", "--yes", "--no-verify", "--json").Want(0))
	for name, content := range bed.Files() {
		if content != before[name] {
			t.Errorf("a sync without changes wrote %s", name)
		}
	}
}

func TestUnindexedTypeIsListedOnlyOnRequest(t *testing.T) {
	t.Parallel()
	const subscriptions = "oci_announcements_service_announcement_subscription"
	bed := newBed(t, ocisim.Tiny)
	c := inApp(bed.Console)
	topic := c.CreateTopic("alerts", "Alerts")
	addConnector(c, "to-topic", sch.NotificationsTargetDetailsResponse{TopicId: topic.TopicId})
	subscribe(c, "compute", topic.TopicId, "Compute")
	subscribe(c, "data", topic.TopicId, "Database", "Object Storage", "Block Volume", "File Storage")

	bed.Tfsync("export", "--no-verify").Want(0).WantOutput("types that Search does not index were not looked for")
	if codeOf(bed, subscriptions+".compute") != "" {
		t.Error("a default export has a type that Search does not index")
	}
	longTailCall := regexp.MustCompile(`Announcement|Analytics|Stream|Repositor|AddressList|Zpr|^GetConfiguration`)
	called := slices.Collect(maps.Keys(bed.Sim.Calls()))
	if slices.ContainsFunc(called, longTailCall.MatchString) || len(bed.Sim.Unknown()) > 0 {
		t.Errorf("a tenancy that Search shows no long-tail object in got the calls %q, %q", called, bed.Sim.Unknown())
	}

	var folders []*testbed.Bed
	for name, filter := range map[string]string{
		"by-type": "--type=" + subscriptions, "by-service": "--service=monitoring", "deep": "--deep",
	} {
		folder := bed.In(t.TempDir() + "/" + name)
		export(folder, filter, "--compartment=app")
		if !strings.Contains(codeOf(folder, subscriptions+".compute"), `value = "Compute"`) {
			t.Errorf("%s does not export the subscription with its filter", filter)
		}
		if !strings.Contains(codeOf(folder, subscriptions+".data"), "prevent_destroy") {
			t.Errorf("%s leaves unguarded a subscription whose filter groups no code can hold", filter)
		}
		folders = append(folders, folder)
	}

	subscribe(c, "network", topic.TopicId, "Networking")
	for _, folder := range folders {
		wantChanges(t, folder.Tfsync("sync", "--yes", "--no-verify", "--json").Want(0), "new "+subscriptions+".network")
	}
	// The provider reads filter groups in a random order.
	wantSyncChangesNoFile(t, folders[0])
}

func TestResourceBringsItsChildren(t *testing.T) {
	t.Parallel()
	bed := newBed(t, everything)
	addIndex(bed.Console, addTable(inApp(bed.Console), "orders"), "by_date")
	table := ocisim.Find[nosql.Table](bed.Console, "carts")
	account := export(bed, "--resource", *table.Id, "--resource", "hooks", "--resource", "edge")
	var got []string
	for _, seen := range account.Resources {
		if seen.Address != "" {
			got = append(got, seen.Address)
		}
	}
	slices.Sort(got)
	want := []string{
		"oci_apigateway_deployment.shop", "oci_apigateway_gateway.edge", "oci_functions_application.hooks",
		"oci_functions_function.checkout", "oci_functions_function.unzip",
		"oci_nosql_index.by_owner", "oci_nosql_table.carts",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("exported (-want +got):\n%s", diff)
	}
}

// The provider's list of stream pools fails on security attributes, and Search has no pools to stand in for it.
func TestListThatTheProviderFailsOnIsNamed(t *testing.T) {
	t.Parallel()
	bed := newBed(t, ocisim.Tiny)
	c := inApp(bed.Console)
	addStream(c, "siem", ocisim.Add(c, &streaming.StreamPool{Name: new("guarded"), SecurityAttributes: webTier()}))
	bed.Tfsync("export", "--no-verify").Want(0).WantOutput("oci_streaming_stream_pool", "its list fails on a field")
	if code := codeOf(bed, "oci_streaming_stream.siem"); !strings.Contains(code, "stream_pool_id = var.") {
		t.Errorf("the stream would be created outside its pool: %s", code)
	}
}
