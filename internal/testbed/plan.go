package testbed

import (
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/tf/plan"
)

// Init runs init, unless the folder has its providers already.
func (b *Bed) Init() {
	b.T.Helper()
	if !exists(b.Path(".terraform/providers")) {
		b.Terraform("init", "-no-color").Want(0)
	}
}

// Plan runs a real plan, with further arguments, and returns its JSON form.
func (b *Bed) Plan(args ...string) *tfjson.Plan {
	b.T.Helper()
	file, _ := b.savePlan(args)
	return b.show(file)
}

// savePlan takes a plan for empty only if the exit code and the log both say so.
// A wrapper can hide the first, and the second is read as tfsync reads it.
func (b *Bed) savePlan(args []string) (file string, empty bool) {
	b.T.Helper()
	b.Init()
	file = filepath.Join(b.T.TempDir(), "plan")
	flags := []string{"plan", "-json", "-detailed-exitcode", "-parallelism=32", "-out=" + file}
	result := b.Terraform(append(flags, args...)...)
	if result.Code != 0 && result.Code != 2 {
		b.T.Fatalf("the plan failed:\n%s", result)
	}
	return file, result.Code == 0 && plan.ReadLog([]byte(result.Stdout)).Empty
}

func (b *Bed) show(file string) *tfjson.Plan {
	b.T.Helper()
	var shown tfjson.Plan
	b.Terraform("show", "-json", file).Want(0).JSON(&shown)
	return &shown
}

// WantEmptyPlan fails the test unless a real plan says "No changes". A pending
// import, move or output is a change.
func (b *Bed) WantEmptyPlan(args ...string) {
	b.T.Helper()
	if file, empty := b.savePlan(args); !empty {
		b.T.Fatalf("want an empty plan, got:\n%s", describe(b.show(file)))
	}
}

// WantPlan fails the test unless just this is pending in a real plan, in any
// order and in the words of plan.Summary: "update oci_core_vcn.hub", "import
// oci_core_vcn.hub", "move A to B", "change output.ip". It returns the plan.
func (b *Bed) WantPlan(pending ...string) *tfjson.Plan {
	b.T.Helper()
	planned := b.Plan()
	want := slices.Sorted(slices.Values(pending))
	got := slices.Sorted(slices.Values(plan.Summarize(planned).Lines()))
	if !slices.Equal(got, want) {
		b.T.Fatalf("want the plan:\n%s\ngot:\n%s", strings.Join(want, "\n"), describe(planned))
	}
	return planned
}

// Actions lists what a plan does to resources, sorted, as "update oci_core_vcn.hub".
// The verbs are create, update, replace, delete and forget. Imports, moves and
// outputs are left out.
func Actions(planned *tfjson.Plan) []string {
	changes := plan.Summary{Changes: plan.Summarize(planned).Changes}
	return slices.Sorted(slices.Values(changes.Lines()))
}

// describe says what a plan does, and then to which attributes.
func describe(planned *tfjson.Plan) string {
	var out strings.Builder
	fmt.Fprintln(&out, strings.Join(plan.Summarize(planned).Lines(), "\n"))
	for _, change := range planned.ResourceChanges {
		before, _ := change.Change.Before.(map[string]any)
		after, _ := change.Change.After.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(before)) {
			if after != nil && !reflect.DeepEqual(before[name], after[name]) {
				fmt.Fprintf(&out, "    %s.%s: %v -> %v\n", change.Address, name, before[name], after[name])
			}
		}
	}
	return out.String()
}
