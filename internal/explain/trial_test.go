package explain

import (
	"bytes"
	"errors"
	"strings"
	"testing"
	"time"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/schema"
)

// cd3 has two servers in one module, each with its entry in a file of variables.
func cd3() map[string]string {
	return map[string]string{
		"main.tf": `variable "servers" {}
module "servers" {
  source   = "./server"
  for_each = var.servers
  ip       = each.value.ip
  tags     = lookup(each.value, "tags", {})
}
`,
		"server/main.tf": `variable "ip" {}
variable "tags" {}
resource "oci_core_instance" "this" {
  shape         = "small"
  freeform_tags = var.tags
  create_vnic_details { private_ip = var.ip }
}
`,
		"servers.auto.tfvars": `servers = {
  a = {
    ip = "10.0.0.1"
  }
  b = {
    ip = "10.0.0.2"
  }
}
`,
	}
}

const (
	serverA = `module.servers["a"].oci_core_instance.this`
	serverB = `module.servers["b"].oci_core_instance.this`
)

func server(ip string, tags object) object {
	return object{"shape": "small", "freeform_tags": tags, "create_vnic_details": []any{object{"private_ip": ip}}}
}

func cd3Input(t *testing.T, files map[string]string, p planBuilder) Input {
	p.Variables = map[string]*tfjson.PlanVariable{"servers": {Value: object{
		"a": object{"ip": "10.0.0.1"}, "b": object{"ip": "10.0.0.2"},
	}}}
	bound := map[string]bool{serverA: true, serverB: true}
	return Input{Plan: p.Plan, Code: load(t, files), Schema: schema.Embedded(), Bound: bound}
}

func patchOf(report *Report) string {
	patch, _ := Patch("/code", report)
	return string(patch)
}

func TestFindingsPointAtTheUsersInput(t *testing.T) {
	big := server("10.0.0.1", object{"team": "web"})
	big["shape"] = "big"
	p := newPlan().update(serverA, big, server("10.0.0.1", object{})).
		replace(serverB, server("10.0.0.9", nil), server("10.0.0.2", nil), "create_vnic_details.0.private_ip")
	report := analyze(t, cd3Input(t, cd3(), p))
	wantIn(t, text(report), "replaced at servers.auto.tfvars:6", `+    ip = "10.0.0.9"`,
		"lost-setting at servers.auto.tfvars:4", `tags = { team = "web" }`, "untried",
		"lost-setting at main.tf:2", "several objects share the module", `shape = "big"`)
	if patch := patchOf(report); strings.Contains(patch, ".tf\n") || !strings.Contains(patch, "10.0.0.9") {
		t.Error(patch)
	}
}

func TestOnlyWhatATrialConfirmsIsOffered(t *testing.T) {
	losesTag := func(p planBuilder, address, ip, tag string) planBuilder {
		return p.update(address, server(ip, object{tag: "1"}), object{"freeform_tags": object{}})
	}
	first := losesTag(losesTag(newPlan(), serverA, "10.0.0.1", "good"), serverB, "10.0.0.2", "doubtful")
	for name, c := range map[string]struct {
		// with is the plan of code that has the doubtful edit.
		with   Trial
		says   string
		trials int
	}{
		"works":  {Trial{Plan: newPlan().Plan}, `+    tags = { doubtful`, 1},
		"no use": {Trial{Plan: losesTag(newPlan(), serverB, "10.0.0.2", "doubtful").Plan}, "does not fix", 2},
		"adds":   {Trial{Plan: newPlan().create("oci_core_vcn.new", object{}).Plan}, "oci_core_vcn.new is created", 2},
		"spreads": {
			Trial{Plan: newPlan().update(serverB, server("10.0.0.2", nil), object{"shape": "big"}).Plan},
			"shape of " + serverB + " changes", 2,
		},
		"fails": {
			Trial{Plan: newPlan().Plan, Failed: true, Errors: []tfjson.Diagnostic{{Summary: "Invalid value"}}},
			"fails (Invalid value)", 2,
		},
	} {
		in := cd3Input(t, cd3(), first)
		trials := 0
		in.Try = func(files map[string][]byte) (Trial, error) {
			trials++
			if bytes.Contains(files["servers.auto.tfvars"], []byte("doubtful")) {
				return c.with, nil
			}
			return Trial{Plan: losesTag(newPlan(), serverB, "10.0.0.2", "doubtful").Plan}, nil
		}
		report := analyze(t, in)
		wantIn(t, text(report), c.says)
		patch := patchOf(report)
		hasDoubtful := strings.Contains(patch, "doubtful")
		if !strings.Contains(patch, "good") || hasDoubtful != (name == "works") || trials != c.trials {
			t.Errorf("%s, after %d trials:\n%s", name, trials, patch)
		}
	}
}

func TestNoTrialWithoutAnEdit(t *testing.T) {
	in := cd3Input(t, cd3(), newPlan().update(serverA, object{"shape": "big"}, object{"shape": "small"}))
	in.Try = func(map[string][]byte) (Trial, error) {
		t.Error("a plan was run")
		return Trial{}, errors.ErrUnsupported
	}
	only(t, analyze(t, in), LostSetting)
}

func TestElementThatStateLacksIsIgnoredWithItsList(t *testing.T) {
	p := newPlan().replace("oci_containerengine_cluster.a", object{"options": []any{object{"ip_families": []any{}}}},
		object{"options": []any{object{"ip_families": []any{"IPv4"}}}}, "options.0.ip_families")
	const main = "resource \"oci_containerengine_cluster\" \"a\" {\n  options { ip_families = [\"IPv4\"] }\n}\n"
	in := Input{Plan: p.Plan, Code: load(t, map[string]string{"main.tf": main}), Schema: schema.Embedded()}
	wantIn(t, only(t, analyze(t, in), Forced).Diff, "ignore_changes = [options[0].ip_families]")

	in.Try = func(map[string][]byte) (Trial, error) { return Trial{Plan: p.Plan}, nil }
	if report := analyze(t, in); only(t, report, Forced).Diff+patchOf(report) != "" {
		t.Errorf("an edit without effect is offered:\n%s", text(report))
	}
}

func TestPatchOfAFileOfVariablesQuotesNoSecret(t *testing.T) {
	p := newPlan().update(serverA, server("10.0.0.1", object{"team": "web"}), object{"freeform_tags": object{}}).
		replace(serverB, server("10.0.0.9", nil), server("10.0.0.2", nil), "create_vnic_details.0.private_ip")
	for name, values := range map[string]string{
		"servers.auto.tfvars": "servers = {\n  a = {\n    pwd = \"hush\"\n    ip  = \"10.0.0.1\"\n  }\n" +
			"  b = {\n    ip = \"10.0.0.2\"\n    password = \"hush\"\n  }\n}\n",
		"servers.auto.tfvars.json": "{\"servers\": {\n" +
			" \"a\": {\n  \"password\": \"hush\",\n  \"ip\": \"10.0.0.1\"\n },\n" +
			" \"b\": {\n  \"ip\": \"10.0.0.2\",\n  \"password\": \"hush\"\n }\n}}\n",
	} {
		files := cd3()
		delete(files, "servers.auto.tfvars")
		files[name] = values
		report := analyze(t, cd3Input(t, files, p))
		wantIn(t, text(report), "quote the secret", `private_ip = "10.0.0.9"`)
		if patch := patchOf(report); strings.Contains(text(report)+patch, "hush") || !strings.Contains(patch, "team") {
			t.Errorf("%s\n%s", text(report), patch)
		}
	}
}

func TestSavedPlanWithOtherValuesGetsNoEdit(t *testing.T) {
	files := cd3()
	files["servers.auto.tfvars"] = strings.ReplaceAll(files["servers.auto.tfvars"], "10.0.0.2", "10.0.0.3")
	in := cd3Input(t, files,
		newPlan().update(serverA, server("10.0.0.1", object{"k": "v"}), object{"freeform_tags": nil}))
	in.Saved = time.Now()
	if f := only(t, analyze(t, in), LostSetting); f.Diff != "" || !strings.Contains(f.Fix, "-var-file") {
		t.Error(f.Fix, f.Diff)
	}
}
