package hclgen

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/model"
)

func readByHand(t *testing.T, layout Layout, edits ...string) (*Code, error) {
	t.Helper()
	known := placed(layout, sample())
	files := mustRender(t, known, layout)
	byHand(t, files, edits...)
	return Read(files, known, options(layout))
}

func TestReadEvaluatesExpressions(t *testing.T) {
	const declarations = `
variable "env" { default = "prod" }
variable "unset" {}
variable "password" {
  default   = "hunter2"
  sensitive = true
}
variable "sizes" {
  type    = map(object({ gb = optional(number, 50), tags = optional(set(string), []) }))
  default = { a = {}, b = { gb = "70" } }
}
resource "oci_core_drg" "n" { count = 2 }
locals { loop = local.loop }`
	for expr, want := range map[string]string{
		`"${var.env}-${1 + 1}"`:                               `"prod-2"`,
		`var.sizes.a.gb + var.sizes["b"].gb`:                  `"120"`,
		`join(",", [for k, v in var.sizes : k if v.gb > 60])`: `"b"`,
		`"%{for s in ["a", "b"]}${s};%{endfor}"`:              `"a;b;"`,
		`var.ad1 == "Uocm:US-ASHBURN-AD-1" ? "yes" : "no"`:    `"yes"`,
		`lower(var.ad1)`:                                      `"uocm:us-ashburn-ad-1"`,
		`lookup({ (var.ad1) = "hit" }, var.ad1, "miss")`:      `"hit"`,
		`upper(oci_core_vcn.hub.display_name)`:                `"HUB"`,
		`oci_core_vcn.hub.cidr_blocks[0]`:                     `oci_core_vcn.hub.cidr_blocks[0]`,
		`one(slice(oci_core_drg.n[*].id, 1, 2))`:              `oci_core_drg.n[1].id`,
		`length(oci_core_drg.n)`:                              `"2"`,
		`format("%s/%s", var.ad1, oci_core_vcn.hub.id)`:       `"${var.ad1}/${oci_core_vcn.hub.id}"`,
		`coalesce(null, var.ad1)`:                             `var.ad1`,
		`try(var.sizes.c.gb, "none")`:                         `"none"`,
		`merge([{ a = "1" }, { a = "2" }]...).a`:              `"2"`,
		`var.password`:                                        `lookup(var.secrets, "(set by the code)", null)`,
		`"x${var.password}"`:                                  "",
		`upper(oci_core_vcn.hub.id)`:                          "",
		`length(oci_core_vcn.hub.id)`:                         "",
		`try(file("x"), "none")`:                              "",
		`var.unset`:                                           "",
		`module.a.name`:                                       "",
		`local.loop`:                                          "",
		`upper(oci_core_instance.firewall.shape)`:             "",
	} {
		code, err := readByHand(t, HCL, `"VM.Standard.E4.Flex"`, expr, "", declarations)
		if err != nil {
			t.Fatalf("%s: %v", expr, err)
		}
		got := find(code.Estate, "instance.firewall").Config["shape"]
		if want == "" && got != any(model.Opaque{Source: expr}) || want != "" && valueText(nil, got) != want {
			t.Errorf("%s gave %#v, want %s", expr, got, want)
		}
	}
}

func TestReadReportsWhatUsersDid(t *testing.T) {
	code, err := readByHand(t, HCL,
		`"oci_identity_policy" "ops" {`, `"oci_identity_policy" "operators" {`+
			"\nlifecycle { ignore_changes = [description, \"statements\"] }",
		`lookup(var.secrets, "instance.firewall.metadata.user_data", null)`, `base64encode("hunter2")`,
		"", `
moved {
  from = oci_identity_policy.ops
  to   = oci_identity_policy.staff
}
moved {
  from = oci_identity_policy.staff
  to   = oci_identity_policy.operators
}
resource "oci_core_route_table" "mine" {
  dynamic "route_rules" {
    for_each = toset(["b", "a"])
    iterator = r
    content { destination = r.key }
  }
}`)
	if err != nil {
		t.Fatal(err)
	}
	policy := find(code.Estate, "policy.operators")
	got := fmt.Sprintln(code.Moves, code.Handwritten, policy.ID, policy.Ignore,
		find(code.Estate, "route_table.mine").Config,
		secretsIn(find(code.Estate, "instance.firewall").Config)[0].Name)
	want := "map[oci_identity_policy.ops:oci_identity_policy.operators] [oci_core_route_table.mine] " +
		"ocid1.policy.ops [{description } {statements }] " +
		"map[route_rules:[map[destination:a] map[destination:b]]] " + ownSecret + "\n"
	if got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}

func TestReadKeepsResourcesWhoseKeysAreUnknown(t *testing.T) {
	code, err := readByHand(t, TFVars, "for_each = var.policies", `for_each = jsondecode(file("policies.json"))`)
	if err != nil {
		t.Fatal(err)
	}
	if _, ok := find(code.Estate, "policy.ops").Config["name"].(model.Opaque); !ok {
		t.Error("the policy's name is not opaque")
	}
}

func TestLocate(t *testing.T) {
	for _, layout := range layouts {
		code, _ := readByHand(t, layout)
		at := model.P("ingress_security_rules.1.tcp_options.0.max")
		place := code.Locate(find(code.Estate, "security_list.web").Address, at)
		name, number, _ := strings.Cut(place, ":")
		line, _ := strconv.Atoi(number)
		if row := strings.Split(string(code.files[name]), "\n")[line-1]; strings.TrimSpace(row) != "max = 80" {
			t.Errorf("%s is %q", place, row)
		}
	}
}

func TestReadErrors(t *testing.T) {
	for _, c := range []struct {
		layout                 Layout
		old, replacement, want string
	}{
		{HCL, `"10.0.1.0/24"`, `"10.0.1.0/24`, "network.tf:"},
		{HCL, "", "<<<<<<< HEAD\nlocals {}\n=======\n>>>>>>> main", "own.tf:1: git left a merge conflict"},
		{HCL, "", "# Mine\rlocals {}\r", "own.tf ends its lines with CR alone"},
		{HCL, "oci_core_subnet.web.id", "oci_core_subnet.wbe.id", "oci_core_subnet.wbe is not declared"},
		{HCL, `"hunter2"`, `hunter2`, "secrets.auto.tfvars:3: this is not valid HCL"},
		{HCL, `"hunter2"`, `"${hunter2"`, "secrets.auto.tfvars:3: this is not valid HCL"},
		{HCL, "", "moved {\nfrom = oci_core_vcn.hub\nto = oci_core_vcn.a\n}\n" +
			"moved {\nfrom = oci_core_vcn.a\nto = oci_core_vcn.hub\n}", "in a circle"},
		{TFVars, `"subnet.web"`, `"subnet.wbe"`, "names nothing in this folder"},
		{TFVars, `"subnet.web"`, `"vcn.hub"`, "local.instances_links must hold local.vcn_ids"},
		{TFVars, `"subnet.web"`, `"policy.ops"`,
			`must hold { for k, r in oci_identity_policy.this : "policy.${k}" => r.id }`},
		{TFVars, `["security_list.web"]`, `["ocid1.a", "security_list.wbe"]`, `"security_list.wbe" names nothing`},
		{TFVars, `"var.ad1"`, `"var.ad9"`, `"var.ad9" names nothing`},
		{TFVars, `"subnet.web"`, `subnet.web`, `needs "quotes"`},
	} {
		_, err := readByHand(t, c.layout, c.old, c.replacement)
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q", c.replacement, err, c.want)
		}
	}
}

func TestReadWarnsOfWhatTerraformDrops(t *testing.T) {
	code, err := readByHand(t, TFVars,
		`"10.0.1.0/24"`, `"10.0.1.0/24"`+"\ndns_label = \"web\"",
		`"ssh"`, `"ssh"`+"\nudp_options = { min = 1, max = 2 }")
	if err != nil || len(code.Warnings) != 1 || !strings.Contains(code.Warnings[0], "drops dns_label") {
		t.Errorf("got %v, %v", code.Warnings, err)
	}
}
