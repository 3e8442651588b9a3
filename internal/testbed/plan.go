package testbed

import (
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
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

func (b *Bed) savePlan(args []string) (file string, empty bool) {
	b.T.Helper()
	b.Init()
	file = filepath.Join(b.T.TempDir(), "plan")
	result := b.Terraform(append([]string{"plan", "-no-color", "-detailed-exitcode", "-parallelism=32", "-out=" + file}, args...)...)
	if result.Code != 0 && result.Code != 2 {
		b.T.Fatalf("the plan failed:\n%s", result)
	}
	return file, result.Code == 0
}

func (b *Bed) show(file string) *tfjson.Plan {
	b.T.Helper()
	var plan tfjson.Plan
	b.Terraform("show", "-json", file).Want(0).JSON(&plan)
	return &plan
}

// WantEmptyPlan fails the test unless a real plan says "No changes". A pending
// import or move is a change.
func (b *Bed) WantEmptyPlan(args ...string) {
	b.T.Helper()
	if file, empty := b.savePlan(args); !empty {
		b.T.Fatalf("want an empty plan, got:\n%s", describe(b.show(file)))
	}
}

// WantPlan fails the test unless a real plan holds exactly these actions, in
// any order and in the form that Actions gives. It returns the plan.
func (b *Bed) WantPlan(actions ...string) *tfjson.Plan {
	b.T.Helper()
	plan := b.Plan()
	if want := slices.Sorted(slices.Values(actions)); !slices.Equal(Actions(plan), want) {
		b.T.Fatalf("want the plan:\n%s\ngot:\n%s", strings.Join(want, "\n"), describe(plan))
	}
	return plan
}

// Actions lists what a plan does to the cloud, sorted, as "update oci_core_vcn.hub".
// The verbs are create, update, replace, delete and forget. An import or a move
// that changes nothing is left out.
func Actions(plan *tfjson.Plan) []string {
	var actions []string
	for _, change := range plan.ResourceChanges {
		if verb := verb(change); verb != "" {
			actions = append(actions, verb+" "+change.Address)
		}
	}
	slices.Sort(actions)
	return actions
}

func verb(change *tfjson.ResourceChange) string {
	switch actions := change.Change.Actions; {
	case actions.NoOp() || actions.Read():
		return ""
	case actions.Replace():
		return "replace"
	default:
		return string(actions[0])
	}
}

// describe says what a plan does and, for updates, to which attributes.
func describe(plan *tfjson.Plan) string {
	var out strings.Builder
	for _, change := range plan.ResourceChanges {
		switch verb := verb(change); {
		case verb != "":
			fmt.Fprintln(&out, verb, change.Address)
		case change.Change.Importing != nil:
			fmt.Fprintln(&out, "(import)", change.Address)
		case change.PreviousAddress != "":
			fmt.Fprintln(&out, "(move)", change.PreviousAddress, "to", change.Address)
		}
		before, _ := change.Change.Before.(map[string]any)
		after, _ := change.Change.After.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(before)) {
			if after != nil && !reflect.DeepEqual(before[name], after[name]) {
				fmt.Fprintf(&out, "    %s: %v -> %v\n", name, before[name], after[name])
			}
		}
	}
	return out.String()
}
