package eval

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// unapplied is a world in which nothing exists yet.
type unapplied struct{}

func (unapplied) Object(Site) Object { return Object{} }
func (unapplied) Keys(string) []any  { return nil }

func load(t *testing.T, files map[string]string, opts Options) (*Code, error) {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return Load(dir, opts)
}

// names returns "address=name" for each instance, and then what could not be expanded.
func names(t *testing.T, files map[string]string, opts Options) (all []string) {
	t.Helper()
	code, err := load(t, files, opts)
	if err != nil {
		t.Fatal(err)
	}
	sites, unknown := NewRun(code, unapplied{}).Instances()
	for _, site := range sites {
		name := site.Argument("name")
		if model.IsOpaque(name) {
			name = "unknown"
		}
		all = append(all, fmt.Sprintf("%s=%v", site.Address(), name))
	}
	slices.Sort(all)
	return append(all, unknown...)
}

func TestValuesPassThroughModules(t *testing.T) {
	got := names(t, map[string]string{
		"main.tf": `
locals { config = yamldecode(file("${path.module}/config.yaml")) }
module "apps" {
  source   = "./app"
  for_each = local.config
  settings = merge(each.value, { name = each.key })
}
resource "thing" "summary" { name = join("+", [for app in module.apps : app.first]) }
resource "thing" "later" { name = thing.summary.id }
resource "thing" "many" { for_each = toset([thing.summary.id]) }`,
		"config.yaml": "db: {}\nweb: {size: 2}\n",
		"app/main.tf": `
variable "settings" { type = object({ name = string, size = optional(number, 1) }) }
resource "thing" "this" {
  count = var.settings.size
  name  = format("%s-%d", var.settings.name, count.index)
}
output "first" { value = upper(var.settings.name) }`,
	}, Options{})
	want := []string{
		`module.apps["db"].thing.this[0]=db-0`, `module.apps["web"].thing.this[0]=web-0`,
		`module.apps["web"].thing.this[1]=web-1`,
		"thing.later=unknown", "thing.summary=DB+WEB", "thing.many",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestVariablesWinInTerraformsOrder(t *testing.T) {
	files := map[string]string{
		"main.tf":     "variable \"v\" { default = \"default\" }\nresource \"thing\" \"it\" { name = var.v }",
		"prod.tfvars": `v = "flag"`,
	}
	var opts Options
	for _, step := range []struct {
		want string
		add  func()
	}{
		{"default", func() {}},
		{"environment", func() { opts.Environment = []string{"TF_VAR_v=environment"} }},
		{"tfvars", func() { files["terraform.tfvars"] = `v = "tfvars"` }},
		{"auto", func() { files["a.auto.tfvars.json"] = `{"v": "auto"}` }},
		{"flag", func() { opts.Flags, _ = lang.ParseFlags([]string{"-var", "v=earlier", "-var-file=prod.tfvars"}) }},
	} {
		step.add()
		if got := names(t, files, opts); got[0] != "thing.it="+step.want {
			t.Errorf("want %s, got %s", step.want, got)
		}
	}
}

func TestCyclesEnd(t *testing.T) {
	const cycle = "locals {\n  a = local.b\n  b = local.a\n}\nresource \"thing\" \"it\" { name = local.a }"
	got := names(t, map[string]string{"main.tf": cycle}, Options{})
	if got[0] != "thing.it=unknown" {
		t.Errorf("got %s", got)
	}
	_, err := load(t, map[string]string{"main.tf": `module "self" { source = "./" }`}, Options{})
	if err == nil || !strings.Contains(err.Error(), fmt.Sprint(MaxDepth)) {
		t.Errorf("a module that calls itself gives %v", err)
	}
}
