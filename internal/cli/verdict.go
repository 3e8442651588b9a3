package cli

import (
	"fmt"
	"io"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/tf/state"
)

func printReceipt(w io.Writer, r *state.Receipt) {
	switch {
	case r == nil || r.Changed == 0:
		fmt.Fprintln(w, "State: unchanged.")
	case r.Backup == "":
		fmt.Fprintf(w, "State: %d written to %s.\n", r.Changed, r.Backend)
	default:
		fmt.Fprintf(w, "State: %d written to %s; the old state is in %s.\n", r.Changed, r.Backend, r.Backup)
	}
}

func printClosingPlan(w io.Writer, r app.Written) {
	if r.Error != "" {
		fmt.Fprintln(w, "Error:", r.Error)
		return
	}
	printVerdict(w, r.Plan)
}

func printVerdict(w io.Writer, v *app.Verdict) {
	switch {
	case v == nil:
		fmt.Fprintln(w, "Plan: not run (--no-verify).")
	case v.Empty && v.Imports > 0:
		fmt.Fprintf(w, "Plan: %s plan says %d to import, and no changes.\n", v.Tool, v.Imports)
	case v.Empty:
		fmt.Fprintf(w, "Plan: %s plan says \"No changes\".\n", v.Tool)
	default:
		printList(w, fmt.Sprintf("Plan: %s plan is not empty:", v.Tool), v.Pending)
		if len(v.Changes) == 0 {
			fmt.Fprintf(w, "`%s apply` records this in the state, and changes nothing in the tenancy.\n", v.Tool)
		}
		printFindings(w, v.Explanation)
	}
	if v != nil {
		printPlanScope(w, v.Scope)
	}
}

// printPlanScope says what a plan covered, unless that was everything.
func printPlanScope(w io.Writer, scope *bind.PlanScope) {
	switch {
	case scope == nil:
	case scope.Planned == bind.AllResources:
		fmt.Fprintf(w, "The plan covers all resources. It refreshed %d, with their dependencies; "+
			"tfsync had just checked the other %d against the tenancy.\n", len(scope.Refreshed), scope.Unchanged)
	default:
		fmt.Fprintf(w, "The plan covers %d of the resources, with their dependencies; "+
			"tfsync found the other %d to agree with code and tenancy.\n", len(scope.Refreshed), scope.Unchanged)
	}
}
