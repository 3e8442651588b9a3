package bind

import (
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/explain"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/exec"
	"github.com/tfsync/tfsync/internal/tf/plan"
)

// Trial is a plan of a folder as a change set would leave it.
type Trial struct {
	// Plan is never nil. With a Failure it holds as much as Terraform had worked out.
	Plan    *tfjson.Plan
	Failure *exec.Error
	// State is what was planned against, or nil for the folder's own.
	State []byte
	// Scope is nil for a plain plan, which refreshes and plans everything.
	Scope *PlanScope
}

// Risk is what a trial plan holds against a binding.
type Risk int

// The risks.
const (
	// Replaced covers a server's boot volume too.
	Replaced Risk = iota + 1
	// NotInCode means that an apply would destroy or forget the object.
	NotInCode
	// NotFound means that Terraform does not see the object, and plans a duplicate.
	NotFound
	// NotReached means that the plan failed on the way, or has a -target.
	NotReached
)

// Objection is a risk, and the cause in words.
type Objection struct {
	Risk Risk
	Why  string
}

const (
	noteUnseen = "it exists, but Terraform does not find it: " +
		"check the credentials and region in the code's provider block"
	noteNotInCode = "the code has no such address, so an apply would destroy the object: " +
		"add it to the code, or drop the import"
)

// Objections returns what a trial holds against the bindings at some addresses.
func (t Trial) Objections(bound []model.Address) map[model.Address]Objection {
	changes := plan.ByAddress(t.Plan)
	guarded := t.guarded()
	objections := map[model.Address]Objection{}
	for _, addr := range bound {
		switch change := changes[addr]; {
		case guarded[addr]:
			objections[addr] = Objection{Replaced, "the code would replace it, which its prevent_destroy forbids"}
		case change != nil:
			if objection := objectionTo(change); objection.Risk != 0 {
				objections[addr] = objection
			}
		case t.Failure != nil || t.Plan.FormatVersion != "":
			// Only a plan that was not worth reading, since it has no changes, says nothing of a safe binding.
			objections[addr] = Objection{NotReached, "the plan does not reach it, so it cannot show that this is safe"}
		}
	}
	return objections
}

// guarded finds the replacements that prevent_destroy turned into errors. They may be missing from the plan.
func (t Trial) guarded() map[model.Address]bool {
	guarded := map[model.Address]bool{}
	if t.Failure == nil {
		return guarded
	}
	for _, address := range plan.Prevented(t.Failure.Diagnostics) {
		if addr, err := model.ParseAddress(address); err == nil {
			guarded[addr] = true
		}
	}
	return guarded
}

func objectionTo(change *tfjson.ResourceChange) Objection {
	action := plan.ActionOf(change)
	switch action {
	case plan.Delete, plan.Forget:
		return Objection{NotInCode, noteNotInCode}
	case plan.Create:
		return Objection{NotFound, noteUnseen}
	}
	paths, destroys := explain.Destroys(change)
	if !destroys {
		return Objection{}
	}
	why := "Terraform would then replace the live object"
	if action != plan.Replace {
		why = "Terraform would then wipe its boot volume"
	}
	var names []string
	for _, at := range paths {
		names = append(names, at.String())
	}
	if len(names) > 0 {
		slices.Sort(names)
		why += ", over " + strings.Join(slices.Compact(names), ", ")
	}
	return Objection{Replaced, why}
}
