package explain

import (
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/state"
)

func explainImported(t *testing.T, main string, p planBuilder) *Report {
	t.Helper()
	code := load(t, map[string]string{"main.tf": main})
	bound := map[string]bool{p.last().Address: true}
	return analyze(t, Input{Plan: p.Plan, Code: code, Schema: schema.Embedded(), Bound: bound})
}

func rule(source, description string) object {
	return object{"protocol": "all", "source": source, "description": description}
}

func ingress(rules ...any) object { return object{"ingress_security_rules": rules} }

const twoLists = `resource "oci_core_security_list" "a" { count = 2 }`

func TestRuleThatGainsADescriptionIsNotLost(t *testing.T) {
	bare := ingress(rule("10.0.0.0/8", ""))
	described := ingress(rule("10.0.0.0/8", "office"))
	report := explainImported(t, twoLists, newPlan().update("oci_core_security_list.a[0]", bare, described))
	none(t, report)
	wantIn(t, text(report), `description: "" -> "office"`)

	t.Log("in the console: the description is lost, and the fix has the rule once")
	p := newPlan().update("oci_core_security_list.a[0]", described, bare).was(bare)
	f := only(t, explainMain(t, twoLists, p), LostSetting)
	wantIn(t, f.Fix, `"office"`)
	if strings.Count(f.Fix, "10.0.0.0/8") != 1 {
		t.Error(f.Fix)
	}
}

func TestRouteWithAnotherTargetIsOneRoute(t *testing.T) {
	routes := func(target string) object {
		return object{"route_rules": []any{object{"destination": "0.0.0.0/0", "network_entity_id": target}}}
	}
	p := newPlan().update("oci_core_route_table.a[0]", routes("nat"), routes("igw"))
	f := only(t, explainImported(t, `resource "oci_core_route_table" "a" { count = 2 }`, p), LostSetting)
	wantIn(t, f.Fix, `"nat"`)
	if strings.Contains(f.Fix, "igw") {
		t.Error(f.Fix)
	}
}

func TestFixShowsTheWholeValueAndKeepsOwnEdits(t *testing.T) {
	policy := func(tags object, statements ...any) object {
		return object{"statements": statements, "freeform_tags": tags}
	}
	p := newPlan().update("oci_identity_policy.a[0]",
		policy(object{"a": "1", "console": "2"}, "old", "console", "dropped"),
		policy(object{"a": "1", "mine": "3", "deleted": "4"}, "mine", "old", "deleted"),
	).was(policy(object{"a": "1", "deleted": "4"}, "old", "dropped", "deleted"))
	report := explainMain(t, `resource "oci_identity_policy" "a" { count = 2 }`, p)
	findings, own, _ := strings.Cut(text(report), "Your own edits")
	wantIn(t, findings, `statements = ["mine", "old", "console"]`, `and gets ["deleted"]`,
		`freeform_tags = { a = "1", console = "2", mine = "3" }`)
	wantIn(t, own, `adds "mine"`, `removes "dropped"`, `freeform_tags.mine: adds "3"`)
	if strings.Contains(own, "console") || strings.Contains(own, "deleted") {
		t.Error(own)
	}
}

func TestUpdateThatTakesOwnTagsIsNotHarmless(t *testing.T) {
	tags := func(tags object) object { return object{"defined_tags": tags} }
	const main = "provider \"oci\" {\n}\nresource \"oci_core_vcn\" \"a\" { count = 2 }"
	live := tags(object{"Oracle-Tags.CreatedBy": "ana", "Ops.Team": "web"})
	report := explainMain(t, main, newPlan().update("oci_core_vcn.a[0]", live, tags(object{})))
	wantIn(t, only(t, report, LostSetting).Diff, `"Oracle-Tags.CreatedBy"`)
	wantIn(t, text(report), "Ops.Team")
	if strings.Contains(text(report), "harm") {
		t.Error(text(report))
	}
	only(t, explainMain(t, main, newPlan().update("oci_core_vcn.a[0]", live, tags(object{"Ops.Team": "web"}))), Noise)
}

func TestVNICTagsAreLostBesideIgnoredOnes(t *testing.T) {
	server := func(vnic object) object {
		return object{
			"defined_tags":        object{"Ops.Team": "web", "Oracle-Tags.CreatedOn": "noon"},
			"create_vnic_details": []any{object{"defined_tags": vnic}},
		}
	}
	p := newPlan().update("oci_core_instance.a",
		server(object{"Ops.Zone": "front", "Oracle-Tags.CreatedOn": "later"}),
		server(object{"Ops.Team": "web", "Oracle-Tags.CreatedOn": "later"}))
	wantIn(t, only(t, explainMain(t, "", p), LostSetting).Fix, "Ops.Zone")
}

func TestImportedChildDoesNotGetItsParentsTags(t *testing.T) {
	tags := object{"owner": "net"}
	p := newPlan().keep("oci_core_vcn.a", object{"id": "vcn", "freeform_tags": tags}).
		update("oci_core_nat_gateway.a", object{"vcn_id": "vcn"}, object{"freeform_tags": tags})
	const main = `resource "oci_core_nat_gateway" "a" { freeform_tags = { owner = "net" } }`
	wantIn(t, only(t, explainImported(t, main, p), LostSetting).Diff, "freeform_tags = {}")
	none(t, explainMain(t, main, p))
}

func TestWhatOCIRefusesIsNoCaseForAnApply(t *testing.T) {
	boot := func(size string) object {
		return object{"source_details": []any{object{"boot_volume_size_in_gbs": size}}}
	}
	for typ, c := range map[string]struct{ live, planned object }{
		"oci_core_volume":   {object{"size_in_gbs": "100"}, object{"size_in_gbs": "50"}},
		"oci_core_instance": {boot("100"), boot("50")},
		"oci_mysql_mysql_db_system": {
			object{"data_storage_size_in_gb": 100.0}, object{"data_storage_size_in_gb": 50.0},
		},
		"oci_containerengine_cluster": {
			object{"kubernetes_version": "v1.31.10"}, object{"kubernetes_version": "v1.31.1"},
		},
		"oci_objectstorage_bucket": {object{"versioning": "Enabled"}, object{"versioning": "Disabled"}},
	} {
		edited := only(t, explainMain(t, "", newPlan().update(typ+".a", c.live, c.planned)), Refused)
		grown := only(t, explainMain(t, "", newPlan().update(typ+".a", c.live, c.planned).was(c.planned)), LostSetting)
		wantIn(t, grown.Cause, "OCI refuses")
		if strings.Contains(grown.Fix+edited.Fix, "apply") {
			t.Error(typ, grown.Fix)
		}
		none(t, explainMain(t, "", newPlan().update(typ+".a", c.planned, c.live)))
	}
}

func TestTagVariableRepeats(t *testing.T) {
	const tagged = `defined_tags = { "Ops.Owner" = "by $${iam.principal.name}" }`
	explain := func(files map[string]string, address string) string {
		p := newPlan().update(address, object{"defined_tags": object{"Ops.Owner": "by ana"}},
			object{"defined_tags": object{"Ops.Owner": "by ${iam.principal.name}"}})
		in := Input{Plan: p.Plan, Code: load(t, files), Schema: schema.Embedded()}
		return only(t, analyze(t, in), TagVariable).Diff
	}
	own := map[string]string{"main.tf": `resource "oci_core_vcn" "a" { ` + tagged + ` }`}
	wantIn(t, explain(own, "oci_core_vcn.a"), `ignore_changes = [defined_tags["Ops.Owner"]]`)

	shared := explain(map[string]string{
		"main.tf": "provider \"oci\" {}\nmodule \"m\" {\nsource = \"./m\"\ncount = 1\n" + tagged + "\n}",
		"m/main.tf": "variable \"defined_tags\" {}\n" +
			`resource "oci_core_vcn" "a" { defined_tags = var.defined_tags }`,
	}, "module.m[0].oci_core_vcn.a")
	wantIn(t, shared, "ignore_defined_tags", `"Ops.Owner"`)
	if strings.Contains(shared, "m/main.tf") {
		t.Error(shared)
	}
}

func TestStateTellsAnImportFromAnApply(t *testing.T) {
	entry := func(name, private string, dependencies ...string) state.Entry {
		address := model.Address{Type: "oci_core_vcn", Name: name}
		return state.Entry{Address: address, Private: []byte(private), Dependencies: dependencies}
	}
	const mark = `{"schema_version":"0"}`
	planned := &tfjson.Plan{PriorState: &tfjson.State{Values: &tfjson.StateValues{RootModule: &tfjson.StateModule{
		Resources: []*tfjson.StateResource{{Address: "oci_core_vcn.child", DependsOn: []string{"oci_core_vcn.top"}}},
	}}}}
	for want, entries := range map[string][]state.Entry{
		"oci_core_vcn.top":                    {entry("top", mark), entry("made", "{}")},
		"oci_core_vcn.child oci_core_vcn.top": {entry("top", mark), entry("child", mark), entry("old", "{}", "x")},
		"":                                    {entry("top", mark), entry("child", mark, "oci_core_vcn.top")},
	} {
		if got := strings.Join(sortedKeys(NeverApplied(entries, planned)), " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
