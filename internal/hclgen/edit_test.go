package hclgen

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tfsync/tfsync/internal/model"
)

func find(e *model.Estate, short string) *model.Resource {
	isIt := func(r *model.Resource) bool { return shortName(r.Address) == short }
	return e.Resources[slices.IndexFunc(e.Resources, isIt)]
}

func link(e *model.Estate, short string) model.Ref {
	return model.Ref{To: find(e, short).Address, Attr: "id"}
}

func set(e *model.Estate, short, path string, v any) {
	r := find(e, short)
	r.Config = model.P(path).Set(r.Config, v)
}

func remove(e *model.Estate, shorts ...string) {
	e.Resources = slices.DeleteFunc(e.Resources, func(r *model.Resource) bool {
		return slices.Contains(shorts, shortName(r.Address))
	})
}

// byHand applies a user's edits: pairs of old and new text. Empty old text adds
// to own.tf, and "tfvars" to terraform.tfvars.
func byHand(t *testing.T, files map[string][]byte, edits ...string) {
	t.Helper()
	for pair := range slices.Chunk(edits, 2) {
		if name, ok := map[string]string{"": "own.tf", "tfvars": InputsFile}[pair[0]]; ok {
			files[name] = append(slices.Clone(files[name]), pair[1]+"\n"...)
			continue
		}
		names := slices.DeleteFunc(sortedKeys(files), func(name string) bool {
			return !bytes.Contains(files[name], []byte(pair[0]))
		})
		if len(names) == 0 {
			t.Fatalf("no file holds %q", pair[0])
		}
		files[names[0]] = bytes.Replace(files[names[0]], []byte(pair[0]), []byte(pair[1]), 1)
	}
}

type editCase struct {
	name   string
	only   Layout
	hand   []string
	change func(e *model.Estate)
}

func changes(short, path string, v any) func(*model.Estate) {
	return func(e *model.Estate) { set(e, short, path, v) }
}

var editCases = []editCase{
	{"one tag changes, one comes and one goes", "", []string{`"net"`, `"net" # ask Ann`, `"core"`, `"core" # or edge`},
		changes("vcn.hub", "freeform_tags", object{"owner": "ops", "cost centre": ""})},
	{"the last tag goes", "", nil, changes("vcn.hub", "freeform_tags", object{})},
	{"rules are shuffled, and one changes, comes and goes", "", []string{`"https"`, `"https" # for the shop`},
		changes("security_list.web", "ingress_security_rules",
			[]any{rule("8443", "https"), object{"protocol": "1", "source": "10.0.0.0/8"}, rule("22", "ssh")})},
	{"a statement comes first", "", nil, func(e *model.Estate) {
		statements := model.List(find(e, "policy.ops").Config, "statements")
		set(e, "policy.ops", "statements", append([]any{"Allow ${x}"}, statements...))
	}},
	{"new arguments and a new kind of link", "", nil, func(e *model.Estate) {
		set(e, "subnet.web", "availability_domain", model.Input{Name: "ad2", Value: "Uocm:US-ASHBURN-AD-2"})
		set(e, "subnet.web", "freeform_tags", object{"a": "b"})
		set(e, "instance.firewall", "shape_config", []any{object{"ocpus": model.Number("2")}})
	}},
	{"a server comes in a new region", "", nil, func(e *model.Estate) {
		r := resource("instance.far", object{
			"display_name": "far", "compartment_id": link(e, "compartment.app"), "availability_domain": "x",
			"shape":    "y",
			"metadata": object{"user_data": model.Secret{Value: "hunter3"}},
		})
		r.Region = "eu-frankfurt-1"
		e.Regions = append(e.Regions, r.Region)
		e.Resources = append(e.Resources, r)
		e.Variables["linux"] = model.Variable{Value: "ocid1.image.oc1..i"}
	}},
	{"a server goes, with its secret, lookup and image", "", nil, func(e *model.Estate) {
		remove(e, "instance.firewall")
		set(e, "route_table.inspected", "route_rules", []any{})
		delete(e.Variables, "linux")
	}},
	{"a region goes", "", nil, func(e *model.Estate) {
		remove(e, "vcn.standby")
		e.Regions = e.Regions[:1]
	}},
	{"an autoscaler takes over", "",
		[]string{"ignore_changes = [", "prevent_destroy = true\n    ignore_changes = [\n      display_name,"},
		func(e *model.Estate) {
			r := find(e, "instance.firewall")
			r.Ignore = []model.Ignore{{Path: model.P("shape"), Reason: "An autoscaler sets it."}}
		}},
	{"an output keeps a resource, and so what that refers to", HCL,
		[]string{"", `output "x" { value = oci_core_subnet.web.id }`},
		func(e *model.Estate) {
			remove(e, "instance.firewall", "route_table.inspected", "subnet.web", "security_list.web")
		}},
	{"an output keeps an entry", TFVars,
		[]string{"", `output "x" { value = oci_core_route_table.this["inspected"].id }`},
		func(e *model.Estate) { remove(e, "route_table.inspected") }},
	{"a hand-written resource stays", "",
		[]string{"", "resource \"oci_core_vcn\" \"mine\" {\n  compartment_id = var.tenancy_ocid\n}"},
		func(e *model.Estate) { remove(e, "vcn.mine") }},
	{"a compartment moves, with its comment", TFVars,
		[]string{`"Production"`, `"Production" # keep`, "",
			`output "x" { value = oci_identity_compartment.this["prod"].id }`},
		func(e *model.Estate) {
			e.Resources = append(e.Resources, resource("compartment.top", object{"name": "top", "description": "Top"}))
			set(e, "compartment.prod", "compartment_id", id("compartment.top"))
			set(e, "compartment.prod", "description", "Moved")
		}},
	{"a table merges in common tags", TFVars,
		[]string{`= lookup(each.value, "freeform_tags", null)`,
			`= merge({ team = "a" }, lookup(each.value, "freeform_tags", null))`},
		changes("vcn.hub", "freeform_tags", object{"owner": "ops", "tier": "core"})},
	{"a table adds a prefix", TFVars,
		[]string{`= lookup(each.value, "cidr_block", null)`, `= "1${each.value.cidr_block}"`},
		func(e *model.Estate) {
			set(e, "subnet.web", "cidr_block", "192.168.0.0/24")
			set(e, "subnet.web", "display_name", "other")
		}},
	{"variables and locals with one use", HCL, []string{
		`"VM.Standard.E4.Flex"`, "var.shape", `"50"`, "local.sizes.boot", `"10.0.1.0/24"`, "var.cidr",
		"", "variable \"shape\" {}\nvariable \"cidr\" { default = \"10.0.1.0/24\" }\n" +
			"locals {\n  sizes = { boot = 50, data = 100 }\n}\noutput \"x\" { value = local.sizes.data }",
		"tfvars", `shape = "VM.Standard.E4.Flex" # cheap`,
	}, func(e *model.Estate) {
		set(e, "instance.firewall", "shape", "VM.Standard.E5.Flex")
		set(e, "instance.firewall", "source_details.0.boot_volume_size_in_gbs", "80")
		set(e, "subnet.web", "cidr_block", "10.0.2.0/24")
	}},
	{"expressions and shared values are refused", HCL, []string{
		`display_name   = "web"`, "display_name   = local.name", `display_name      = "web"`,
		"display_name      = local.name",
		`"firewall"` + "\n  comp", `lower("FIREWALL")` + "\n  comp", "", `locals { name = "web" }`,
	}, func(e *model.Estate) {
		set(e, "subnet.web", "display_name", "front")
		set(e, "instance.firewall", "display_name", "wall")
		set(e, "instance.firewall", "shape", "VM.Standard.E5.Flex")
	}},
	{"a value that others are computed from", HCL,
		[]string{`"10.0.1.0/24"`, "cidrsubnet(oci_core_vcn.hub.cidr_blocks[0], 8, 1)"},
		changes("vcn.hub", "cidr_blocks", []any{"10.9.0.0/16"})},
	{"merged tags", HCL,
		[]string{"{\n    owner = \"net\"\n    tier  = \"core\"\n  }", `merge(local.common, { owner = "net" })`, "",
			`locals { common = { tier = "core", site = "a" } }`},
		changes("vcn.hub", "freeform_tags", object{"owner": "ops", "tier": "edge"})},
	{"sloppy one-line code", HCL,
		[]string{"{\n      min = 22\n      max = 22\n    }", "{ min=22 }", `["10.0.0.0/16"]`,
			`[ "10.0.0.0/16" /* first */ ]`},
		func(e *model.Estate) {
			set(e, "security_list.web", "ingress_security_rules.0", rule("22", "ssh"))
			set(e, "vcn.hub", "cidr_blocks", []any{"10.0.0.0/16", "10.2.0.0/16"})
		}},
	{"heredocs", HCL,
		[]string{`"ssh-ed25519 AAAA"`, "<<-EOT\n      key\n    EOT", `"Operators"`, "<<EOT\nOperators\nEOT"},
		func(e *model.Estate) {
			set(e, "instance.firewall", "metadata.ssh_authorized_keys", nil)
			set(e, "policy.ops", "description", "Admins")
		}},
	{"a hand-written for_each", HCL, []string{"", `resource "oci_core_vcn" "many" {
  for_each = { a = { cidr = "10.5.0.0/16" }, b = { cidr = "10.6.0.0/16" } }

  compartment_id = var.tenancy_ocid
  cidr_blocks    = [each.value.cidr]
  dns_label      = "same"
}`}, func(e *model.Estate) {
		set(e, "vcn.a", "cidr_blocks", []any{"10.7.0.0/16"})
		set(e, "vcn.b", "dns_label", "other")
	}},
}

func (c editCase) run(
	t *testing.T, layout Layout, save func([]byte) []byte,
) (before, after map[string][]byte, refused []Refusal) {
	t.Helper()
	return c.runOn(t, sample(), form{layout: layout}.render, layout, save)
}

func (c editCase) runOn(
	t *testing.T, known *model.Estate, render func(*testing.T, *model.Estate) map[string][]byte,
	layout Layout, save func([]byte) []byte,
) (before, after map[string][]byte, refused []Refusal) {
	t.Helper()
	known = placed(layout, known)
	before = render(t, known)
	byHand(t, before, c.hand...)
	for name := range before {
		before[name] = save(before[name])
	}
	code := mustRead(t, before, known, layout)
	e := code.Estate.Renamed(nil)
	e.Variables = maps.Clone(e.Variables)
	c.change(e)
	moves := code.Place(e)
	e = e.Renamed(moves)
	edited, err := code.Edit(e, moves)
	if err != nil {
		t.Fatalf("%s: %v", c.name, err)
	}
	after = maps.Clone(before)
	maps.Copy(after, edited.Files)
	again, err := mustRead(t, after, known.Renamed(moves), layout).Edit(e, nil)
	if err != nil || len(again.Files) > 0 {
		t.Errorf("%s: a second edit changes more: %v\n%s", c.name, err, dump(again.Files))
	}
	return before, after, edited.Refused
}

// reportOf shows what an edit did, for a golden file.
func reportOf(c editCase, before, after map[string][]byte, refused []Refusal) string {
	var report strings.Builder
	fmt.Fprintf(&report, "== %s\n", c.name)
	for _, name := range sortedKeys(after) {
		old := string(before[name])
		diff, _ := udiff.ToUnified(name, name, old, udiff.Lines(old, string(after[name])), 1)
		report.WriteString(strings.TrimPrefix(diff, "--- "+name+"\n"))
	}
	for _, r := range refused {
		fmt.Fprintln(&report, "refused:", r)
	}
	return report.String()
}

func TestEdit(t *testing.T) {
	windows := func(text []byte) []byte {
		return append([]byte("\ufeff"), bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))...)
	}
	for _, layout := range layouts {
		var report strings.Builder
		for _, c := range editCases {
			if c.only != "" && c.only != layout {
				continue
			}
			before, after, refused := c.run(t, layout, slices.Clone[[]byte])
			_, saved, _ := c.run(t, layout, windows)
			report.WriteString(reportOf(c, before, after, refused))
			for _, name := range sortedKeys(after) {
				if before[name] != nil && !bytes.Equal(saved[name], windows(after[name])) {
					t.Errorf("%s: %s differs with CRLF and a byte-order mark:\n%q", c.name, name, saved[name])
				}
			}
		}
		wantGolden(t, string(layout)+"_edits.txt", report.String())
	}
}

func TestEditFollowsABlockToAnotherFile(t *testing.T) {
	for _, layout := range layouts {
		e := placed(layout, sample())
		files := mustRender(t, e, layout)
		renamed := map[string][]byte{}
		for name, text := range files {
			renamed[strings.Replace(name, "network", "mine", 1)] = text
		}
		code := mustRead(t, renamed, e, layout)
		set(e, "subnet.web", "dns_label", "web")
		edited, err := code.Edit(e, nil)
		isAnother := func(name string) bool { return !strings.HasPrefix(name, "mine.") }
		if err != nil || len(edited.Files) == 0 || slices.ContainsFunc(sortedKeys(edited.Files), isAnother) {
			t.Errorf("%v\n%s", err, dump(edited.Files))
		}
	}
}

func TestEditRenamesABlock(t *testing.T) {
	e := sample()
	moves := map[model.Address]model.Address{address("vcn.hub"): address("vcn.core")}
	edited, err := mustRead(t, mustRender(t, e, HCL), e, HCL).Edit(e.Renamed(moves), moves)
	if err != nil {
		t.Fatal(err)
	}
	wantCode(t, edited.Code.files, e.Renamed(moves), HCL)
	if got := mustRead(t, edited.Code.files, e, HCL).Moves; !maps.Equal(got, moves) {
		t.Errorf("the moved blocks say %v", got)
	}
}
