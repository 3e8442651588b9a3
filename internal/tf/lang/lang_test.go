package lang

import (
	_ "embed"
	"encoding/json"
	"log"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsync/tfsync/internal/model"
)

func asJSON(t *testing.T, v cty.Value) string {
	t.Helper()
	out, err := json.Marshal(Plain(v, func(v cty.Value) (any, bool) { return "?", !v.IsKnown() }))
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}

func TestFunctions(t *testing.T) {
	for source, want := range map[string]string{
		`lookup({a = 1}, "b", null)`:                            `null`,
		`lookup({a = 1, b = timestamp()}, "a")`:                 `1`,
		`lookup({a = 1, b = sensitive(2)}, "a", 0)`:             `1`,
		`lookup(tomap({a = "x"}), "b", 5)`:                      `"5"`,
		`try(lookup({}, "a"), "absent")`:                        `"absent"`,
		`try(file("x"), "fallback")`:                            `"?"`,
		`can(provider::x::y(1))`:                                `"?"`,
		`coalesce(null, "", "b")`:                               `"b"`,
		`[length("né"), length({a = 1}), length([1, 2])]`:       `[2,1,2]`,
		`templatestring("$${upper(a)}!", {a = "x"})`:            `"X!"`,
		`[one([]), one(toset(["a"])), sum([1, "2.5"])]`:         `[null,"a",3.5]`,
		`[alltrue([]), anytrue([false, "true"])]`:               `[true,true]`,
		`[replace("a.b", ".", "-"), replace("ab", "/./", "-")]`: `["a-b","--"]`,
		`index(["a", "b"], "b")`:                                `1`,
		`"x${sensitive("y")}"`:                                  `"(sensitive)"`,
		`nonsensitive(sensitive("y"))`:                          `"y"`,
	} {
		checkValue(t, source, want)
	}
}

func checkValue(t *testing.T, source, want string) {
	t.Helper()
	expr, diags := hclsyntax.ParseExpression([]byte(source), "test", hcl.InitialPos)
	v, more := expr.Value(&hcl.EvalContext{Functions: Functions(expr)})
	if err := Error(append(diags, more...)); err != nil {
		t.Errorf("%s: %v", source, err)
	} else if got := asJSON(t, v); got != want {
		t.Errorf("%s = %s, want %s", source, got, want)
	}
}

//go:embed console_test.txt
var consoleAnswers string

func TestLibraryFunctionsAgreeWithTerraformConsole(t *testing.T) {
	_, answers, _ := strings.Cut(consoleAnswers, "\n")
	for line := range strings.Lines(answers) {
		source, want, _ := strings.Cut(strings.TrimSpace(line), " => ")
		checkValue(t, "try("+source+`, "error")`, want)
	}
}

func TestBase64DecodeLogsNothing(t *testing.T) {
	var logged strings.Builder
	defer log.SetOutput(log.Writer())
	log.SetOutput(&logged)
	checkValue(t, `can(base64decode("cHf/"))`, "false")
	if logged.Len() > 0 {
		t.Errorf("the log has %q", logged.String())
	}
}

func TestValuesRoundTrip(t *testing.T) {
	want := model.Object{
		"n":     model.Number("12345678901234567890.5"),
		"list":  []any{true, nil, "x"},
		"empty": model.Object{},
	}
	if diff := cmp.Diff(want, Plain(Value(want), nil)); diff != "" {
		t.Error(diff)
	}
}

func TestParseModule(t *testing.T) {
	m, err := ParseModule(map[string][]byte{
		"main.tf":       []byte("\ufeffresource \"a\" \"b\" {\r\n  x = 1\r\n  y = 2\r\n}\r\ndata \"a\" \"b\" {}\r\n"),
		"x_override.tf": []byte(`resource "a" "b" { y = 3 }`),
		"more.tf.json":  []byte(`{}`),
		".#main.tf":     []byte(`{{{`),
		"README.md":     []byte(`{{{`),
	})
	if err != nil {
		t.Fatal(err)
	}
	attrs := m.Resources["a.b"].Body.Attributes
	if got := m.Text(attrs["x"].SrcRange) + ", " + m.Text(attrs["y"].SrcRange); got != "x = 1, y = 3" {
		t.Errorf("got %q", got)
	}
	if m.Resources["data.a.b"] == nil || len(m.Unread) != 1 {
		t.Errorf("resources %v, unread %v", m.Resources, m.Unread)
	}
}

func TestParseModuleSaysWhere(t *testing.T) {
	for source, want := range map[string]string{
		"\nresource \"a\" \"b\" {":              "main.tf:2: Unclosed configuration block",
		"output \"a\" {}\noutput \"a\" {}":      "main.tf:2: output a is already declared at main.tf:1",
		`resource "a" {}`:                       "main.tf:1: a resource block takes 2",
		"a = " + strings.Repeat("[", 1_000_000): "main.tf opens more than",
	} {
		_, err := ParseModule(map[string][]byte{"main.tf": []byte(source)})
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestVariables(t *testing.T) {
	sources := map[string][]byte{
		"main.tf": []byte(`
			variable "a" { type = string }
			variable "b" { type = object({ x = optional(number, 7) }) }
			variable "c" { default = "d" }
			variable "d" { sensitive = true }
			variable "e" {}`),
		"terraform.tfvars":   []byte("a = 1\nb = {}\nd = \"secret\""),
		"a.auto.tfvars":      []byte(`a = 2`),
		"b.auto.tfvars.json": []byte(`{"a": 3}`),
		"prod.tfvars":        []byte(`a = 4`),
	}
	m, err := ParseModule(sources)
	if err != nil {
		t.Fatal(err)
	}
	vars, err := ParseVars(VarFiles(sources), sources)
	if err != nil {
		t.Fatal(err)
	}
	values := map[string]cty.Value{}
	for name, block := range m.Variables {
		var given cty.Value
		if attr := vars[name]; attr != nil {
			given, _ = attr.Expr.Value(nil)
		}
		values[name] = VariableValue(block, given)
	}
	const want = `{"a":"3","b":{"x":7},"c":"d","d":"(sensitive)","e":"?"}`
	if got := asJSON(t, cty.ObjectVal(values)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
