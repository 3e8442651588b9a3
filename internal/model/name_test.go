package model_test

import (
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/model"
)

func TestPhraseSaysNothingTwice(t *testing.T) {
	for names, want := range map[string]string{
		"app0-vm0|app0-vm0-data":          "app0_vm0_data",
		"app0-vm0|data-app0-vm0":          "app0_vm0_data",
		"portal-1|portal-data":            "portal_1_data",
		"db|db":                           "db",
		"shop-web|web-pool":               "shop_web_pool",
		"app-data|app":                    "app_data",
		"web|egress|all|all services":     "web_egress_all_services",
		"app0-db|ingress|1521|app0-web":   "app0_db_ingress_1521_web",
		"web-lb|ingress|80|web":           "web_lb_ingress_80_web",
		"web-1|web-2-data":                "web_1_web_2_data",
		"dns|10.0.0.53|53":                "dns_10_0_0_53_53",
		"web|ingress|tcp|10|10.10.0.0/16": "web_ingress_tcp_10_10_10_0_0_16",
		"bora-bora":                       "bora_bora",
		"|!!|web":                         "web",
	} {
		if got := model.Phrase(strings.Split(names, "|")...); got != want {
			t.Errorf("%s: got %s, want %s", names, got, want)
		}
	}
}

func TestLabelsRepeatNeitherContextNorNoun(t *testing.T) {
	got := model.Labels([]model.Wish{
		{Name: "hub-app", Context: []string{"hub"}},
		{Name: "hub-app", Context: []string{"dev"}},
		{Name: "prod-web", Context: []string{"prod-east"}},
		{Name: "prod-web", Context: []string{"prod-west"}},
		{Name: "1st subnet", Noun: "subnet"},
		{Name: "443", Noun: model.NounOf("oci_network_load_balancer_listener")},
		{Noun: model.NounOf("oci_load_balancer_load_balancer")},
	}, func(string) bool { return false })
	want := "hub_app dev_hub_app prod_east_web prod_west_web subnet_1st listener_443 load_balancer"
	if strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestNamesOfVariables(t *testing.T) {
	for _, c := range []struct{ title, kind, want string }{
		{"OCI Configuration Detector Recipe", "cloudguarddetectorrecipe", "oci_configuration_detector_recipe_id"},
		{"bronze", "volumebackuppolicy", "bronze_volume_backup_policy_id"},
		{"MySQL.2.Standalone", "mysqlconfiguration", "mysql_2_standalone_configuration_id"},
		{"all services", "service", "all_services_id"},
		{"vcn-hub", "vcn", "vcn_hub_id"},
		{"FileSystem-7", "filesystem", "filesystem_7_id"},
		{"tenant id", "vaultsecret", "tenant_vault_secret_id"},
		{"web", "unheardof", "web_unheardof_id"},
		{"a very long name that someone once gave to it", "subnet", "a_very_long_name_that_someone_once_subnet_id"},
		{"Oracle-Linux-9.5-2025.02.28-0", "image", "oracle_linux_image_id"},
		{"Oracle-Linux-8.10-aarch64-2025.01.31-0-OKE-1.31.1-760", "image", "oracle_linux_aarch64_oke_image_id"},
		{"Windows-Server-2022-Standard-Edition-VM-2025.02.11-0", "image",
			"windows_server_standard_edition_vm_image_id"},
		{"golden-image-v12", "image", "golden_image_id"},
		{"rhel9.4_build_417_a1b2c3d", "image", "rhel_image_id"},
		{"web20250228T1200Z", "image", "web_image_id"},
	} {
		if got := model.IDWish(model.TitleForVariable(c.title, c.kind), c.kind).Name; got != c.want {
			t.Errorf("%s: got %s, want %s", c.title, got, c.want)
		}
	}
}

func TestNameTemplates(t *testing.T) {
	fields := model.NameFields{
		Name: "prod_web", Parent: "Hub", Compartment: "Apps::Prod", Region: "us-ashburn-1", Type: "oci_core_subnet",
		Tag: func(key string) string { return map[string]string{"Ops.Team": "Data Lake"}[key] },
	}
	for template, want := range map[model.NameTemplate]string{
		"":                              "prod_web",
		"{compartment}_{name}":          "prod_web",
		"{compartment_path}-{name}":     "apps_prod_web",
		"{region}_{parent}_{type}":      "ashburn_hub_subnet",
		"x_{tag:Ops.Team}_{name}":       "x_data_lake_prod_web",
		"{tag:missing}_{parent}_{name}": "hub_prod_web",
		"x_{tag:missing}":               "x_prod_web",
	} {
		if got := template.Expand(fields); got != want || template.Check() != nil {
			t.Errorf("%s: got %s and %v, want %s", template, got, template.Check(), want)
		}
	}
	for template, want := range map[model.NameTemplate]string{
		"{compartmnt}_{name}": `did you mean "{compartment}"`,
		"{name":               "without its partner",
		"{{.Name}}":           "without its partner",
		"{tag:}":              "names no tag",
		"{parent}.{name}":     "cannot be in an address",
		"web":                 "every resource one name",
	} {
		if err := template.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", template, err, want)
		}
	}
}
