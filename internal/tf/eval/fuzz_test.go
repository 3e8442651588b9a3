package eval

import (
	"regexp"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// hugeNumber matches what could ask for gigabytes, as a width, a count or an exponent.
var hugeNumber = regexp.MustCompile(`[0-9]{4}|[0-9][eE]`)

func runOf(source string) (*Run, error) {
	m, err := lang.ParseModule(map[string][]byte{"main.tf": []byte(source)})
	if err != nil {
		return nil, err
	}
	return NewRun(Of(&Module{Folder: NewFolder(m)}), unapplied{}), nil
}

// Where the evaluator and HCL's own both know an expression's value, it is the same.
func FuzzExpressionsAgreeWithHCL(f *testing.F) {
	for _, expr := range []string{
		`local.data.list[1]`, `local.data["map"].a`, `(local.data.on ? local.data : null).list[*]`,
		`{ for k, v in local.data.map : upper(k) => "${v}!" if v != "" }`,
		`try(local.data.none, length(local.data.list))`,
		`merge(local.data.map, { b = 2 })[element(["a", "b"], 1)]`, `concat([local.data.list, [3]]...)[1 + 1]`,
	} {
		f.Add(expr)
	}
	f.Fuzz(func(t *testing.T, text string) {
		const data = `data = { on = true, list = [1, "two"], map = { a = "x" } }`
		run, err := runOf("locals {\n" + data + "\nit = " + text + "\n}\n")
		if err != nil || hugeNumber.MatchString(text) {
			return
		}
		expr := run.Root.Locals["it"].Expr
		got := run.Root.Top().Value(expr)
		locals := cty.ObjectVal(map[string]cty.Value{"data": lang.Constant(run.Root.Locals["data"])})
		ctx := &hcl.EvalContext{Variables: map[string]cty.Value{"local": locals}, Functions: lang.Functions(expr)}
		want, diags := expr.Value(ctx)
		if diags.HasErrors() || !want.IsWhollyKnown() || !got.IsWhollyKnown() {
			return
		}
		// As in an argument, 5 is "5".
		var anyField *schema.Field
		if !anyField.Equal(Plain(got), Plain(want)) {
			t.Fatalf("%s is %#v, and to HCL %#v", text, got, want)
		}
	})
}

// Any module that parses can be evaluated, and each instance is found again by its address.
func FuzzInstances(f *testing.F) {
	f.Add(`variable "v" { default = { a = [1], b = [] } }
resource "thing" "each" {
for_each = var.v
dynamic "rule" {
for_each = each.value
content { port = rule.value }
}
lifecycle { ignore_changes = [rule] }
}
resource "thing" "counted" {
count = 2
name = thing.each["a"].id
}
moved {
from = thing.old
to = thing.counted
}`)
	f.Fuzz(func(t *testing.T, source string) {
		run, err := runOf(source)
		if err != nil || hugeNumber.MatchString(source) {
			return
		}
		run.FailedValidations()
		run.Moved(model.Address{Type: "thing", Name: "old", Key: 1})
		sites, _ := run.Instances()
		for _, site := range sites {
			site.Config()
			if again, found := run.Site(site.Address()); !found || again.Block != site.Block || !again.Exists() {
				t.Fatalf("%s is not found again in\n%s", site.Address(), source)
			}
		}
	})
}
