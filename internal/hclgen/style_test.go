package hclgen

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

var everyForm = textStyle{functions: true, heredocs: true}

// HCL itself is the judge here, at the depth of an argument in a block.
func TestHostileTextKeepsItsBytesOverLines(t *testing.T) {
	ctx := &hcl.EvalContext{
		Variables: map[string]cty.Value{"var": cty.ObjectVal(map[string]cty.Value{"x": cty.StringVal("X")})},
		Functions: lang.Functions(),
	}
	x := model.Input{Name: "x", Value: "X"}
	forms := map[string]int{}
	for _, a := range hostile {
		for _, b := range slices.Concat(hostile[:22], []string{"EOT", "  EOT"}) {
			for _, parts := range [][]any{
				{a + "\n" + b}, {a + "\n" + b + "\n"}, {a, x, b + "\n", x, "\n"}, {x, "\n" + a + b},
				{`{"` + b + `":["` + a + `"]}`}, {`{"k":"` + a, x, b + `"}`},
			} {
				var body lines
				text := valueText(nil, everyForm.apply(nil, model.Join(parts...)))
				body.attr("v", text)
				forms[text[:2]]++
				file, diags := hclsyntax.ParseConfig([]byte("b "+body.braces()+"\n"), "", hcl.InitialPos)
				if diags.HasErrors() {
					t.Fatalf("%s: %v", text, diags)
				}
				got, _ := file.Body.(*hclsyntax.Body).Blocks[0].Body.Attributes["v"].Expr.Value(ctx)
				want := strings.Join(textsOf(parts), "")
				if !got.RawEquals(cty.StringVal(want)) {
					t.Fatalf("%s gives %#v, want %q", text, got, want)
				}
			}
		}
	}
	for _, start := range []string{"<<", "ch", "js"} {
		if forms[start] < 100 {
			t.Errorf("only %d texts start with %s", forms[start], start)
		}
	}
}

func textsOf(parts []any) (texts []string) {
	for _, part := range parts {
		if input, ok := part.(model.Input); ok {
			part = input.Value
		}
		texts = append(texts, part.(string))
	}
	return texts
}

func TestTextForms(t *testing.T) {
	bytewise := &schema.Field{Kind: schema.String}
	asJSON := &schema.Field{Kind: schema.String, Spelling: schema.AnyJSON}
	for _, c := range []struct {
		f     *schema.Field
		text  any
		start string
	}{
		{bytewise, `{"a":1,"b":[null]}`, "jsonencode({"},
		{bytewise, `{"b":1,"a":2}`, "chomp(<<-EOT"},
		{bytewise, `{"a":"<"}`, "chomp(<<-EOT"},
		{bytewise, "{\n  \"a\": 1\n}\n", "<<-EOT"},
		{asJSON, "{\n  \"b\": 1.50, \"a\": \"<\"\n}\n", "jsonencode({"},
		{asJSON, model.Template{`{"b":1, "a":"`, id("vcn.hub"), `"}`}, "jsonencode({"},
		{asJSON, model.Template{`{"a":"`, model.Ref{To: address("vcn.hub"), Attr: "display_name"}, `"}`},
			"chomp(<<-EOT"},
		{asJSON, `{"a":1e999999999}`, "chomp(<<-EOT"},
		{asJSON, `{}`, `"`},
		{bytewise, "{host}", `"`},
		{bytewise, "one line\n", `"`},
		{bytewise, "a\r\nb\r\n", `"`},
		{bytewise, "a \nb\n", `"`},
		{bytewise, "  all\n  indented\n", `"`},
		{bytewise, "a\nEOT\n", "<<-EOT_2"},
	} {
		if got := valueText(c.f, everyForm.apply(c.f, c.text)); !strings.HasPrefix(got, c.start) {
			t.Errorf("%q is written as %s, want %s", c.text, got, c.start)
		}
	}
}

const certificate = "-----BEGIN CERTIFICATE-----\nAAAA\nBBBB\n-----END CERTIFICATE-----\n"

// withTexts is the sample with JSON and text of several lines.
func withTexts() *model.Estate {
	e := sample()
	set(e, "instance.firewall", "metadata.ssh_authorized_keys", "ssh-ed25519 AAAA ann\nssh-ed25519 BBBB bo")
	e.Resources = append(e.Resources,
		resource("load_balancer_certificate.shop", object{
			"certificate_name": "shop", "load_balancer_id": "ocid1.loadbalancer.oc1..l",
			"public_certificate": certificate,
		}),
		resource("events_rule.deleted", object{
			"display_name": "deleted", "compartment_id": id("compartment.app"), "is_enabled": true,
			"condition": `{"data":{"note":"${kept}","size":5},"eventType":["deletevcn"]}`,
		}))
	e.Sort()
	return e
}

func TestEditsOfJSONAndHeredocs(t *testing.T) {
	const rule, cert = "events_rule.deleted", "load_balancer_certificate.shop"
	remark := []string{`"deletevcn"]`, `"deletevcn"] # ask Ann`}
	for _, layout := range layouts {
		var report strings.Builder
		for _, c := range []editCase{
			{"one value of a document changes", "", remark,
				changes(rule, "condition", `{"data":{"note":"${kept}","size":"5"},"eventType":["deletevcn"]}`)},
			{"a document gains a key and an element", "", remark,
				changes(rule, "condition",
					`{"data":{"none":null,"note":"${kept}","size":5},"eventType":["deletevcn","x"]}`)},
			{"a document must keep another order", "", nil, changes(rule, "condition", `{"eventType":[],"data":{}}`)},
			{"a document gains a link", "", nil, func(e *model.Estate) {
				set(e, rule, "condition", model.Template{`{"data":{"id":"`, link(e, "vcn.hub"), `"}}`})
			}},
			{"one line of a heredoc changes", "", nil,
				changes(cert, "public_certificate", strings.Replace(certificate, "BBBB", "%{CC}", 1))},
			{"a heredoc comes", "", nil, changes(cert, "ca_certificate", certificate)},
			{"a comment leaves no room for one", "", []string{`"Operators"`, `"Operators" # all of them`},
				changes("policy.ops", "description", "Day\nNight\n")},
		} {
			before, after, refused := c.runOn(t, withTexts(), form{layout: layout}.render, layout, slices.Clone[[]byte])
			report.WriteString(reportOf(c, before, after, refused))
		}
		wantGolden(t, string(layout)+"_texts.txt", report.String())
	}
}

func TestAFileWithCRLFGetsNoHeredoc(t *testing.T) {
	for _, layout := range layouts {
		e := placed(layout, sample())
		files := mustRender(t, e, layout)
		for name, text := range files {
			files[name] = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
		}
		code := mustRead(t, files, e, layout)
		set(e, "policy.ops", "description", "Day\nNight\n")
		e.Resources = append(e.Resources, resource("policy.new", object{"description": "Day\nNight\n"}))
		if layout == TFVars {
			maps.Copy(find(e, "policy.new").Config, find(e, "policy.ops").Config)
		}
		if text := dump(mustEdit(t, code, e)); strings.Count(text, `"Day\nNight\n"`) != 2 {
			t.Error(text)
		}
	}
}
