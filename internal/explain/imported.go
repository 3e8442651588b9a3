package explain

import (
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/eval"
	"github.com/tfsync/tfsync/internal/tf/plan"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// NeverApplied returns the addresses whose objects were imported, and which no apply has met since.
//
// An apply that finds nothing to change keeps the provider's mark, but records the entry's dependencies.
func NeverApplied(entries []state.Entry, planned *tfjson.Plan) map[string]bool {
	hasDependencies := map[string]bool{}
	for _, r := range plan.PriorResources(planned) {
		hasDependencies[r.Address] = len(r.DependsOn) > 0
	}
	imported := map[string]bool{}
	anyApplied := false
	anyWaiting := false
	for _, e := range entries {
		address := e.Address.String()
		switch {
		case len(e.Dependencies) > 0:
			anyApplied = true
		case e.HasImportMark() && (e.SchemaVersion == 0 || hasDependencies[address]):
			imported[address] = true
			anyWaiting = anyWaiting || hasDependencies[address]
		}
	}
	// What depends on nothing looks the same after an apply, so the other entries decide.
	if anyApplied && !anyWaiting {
		clear(imported)
	}
	return imported
}

// isImported reports whether the code's value at a path has never been applied to an object.
func (a *analysis) isImported(r *resource, at model.Path) bool {
	return a.Bound[r.address] || r.change.Change.Importing != nil ||
		slices.Contains(a.Unapplied[r.address], eval.TextOf(at, 0))
}
