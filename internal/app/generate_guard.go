package app

import (
	"context"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/generate"
	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/tf/exec"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// replacements returns what the edits would replace, leaving out resources that were never applied.
func (g *generation) replacements(lock *project.Lock, code *hclgen.Code, plan *generate.Plan) []generate.Replacement {
	cloud := lock.Cloud().Renamed(code.Moves).Renamed(plan.Moves)
	found := plan.Replacements(g.schemas, generate.WithValues(cloud, code.Estate.Variables))
	if len(found) == 0 {
		return found
	}
	// The lock file lags behind an apply, so only a state that is at hand can show that there was none.
	stored := g.localState()
	if stored == nil {
		return found
	}
	bound := cloud.ByAddress()
	return slices.DeleteFunc(found, func(r generate.Replacement) bool {
		inLock := bound[r.Address] != nil && bound[r.Address].ID != ""
		return !inLock && !slices.ContainsFunc(stored.Addresses(), func(addr model.Address) bool {
			return addr.Type == r.Address.Type && (addr.Label() == r.Address.Label() || len(code.Moves) > 0)
		})
	})
}

// localState is nil if it would take Terraform to read the state.
func (g *generation) localState() *state.State {
	tool, err := exec.Find(g.folder.Dir, exec.Options{NoInit: true, MayBeMissing: true})
	if err != nil {
		return nil
	}
	if backend, err := tool.Backend(); err != nil || backend.File == "" {
		return nil
	}
	tx, err := state.Begin(context.Background(), tool)
	if err != nil {
		return nil
	}
	return tx.State
}

// whyNotAllowed is "" unless the edits destroy something that no flag allows.
func (g *generation) whyNotAllowed() string {
	var reasons []string
	if len(g.Removed) > 0 && !g.AllowRemove {
		reasons = append(reasons, "rows are gone, and the next apply would destroy what they stood for; "+
			"put them back, or run generate with --allow-remove "+
			"(to keep a resource in the tenancy, use `tfsync forget`)")
	}
	if len(g.Replaced) > 0 && !g.AllowReplace {
		reasons = append(reasons, "the next apply would destroy a resource and create it again, without its data; "+
			"undo those edits, or run generate with --allow-replace")
	}
	return strings.Join(reasons, "\nAlso, ")
}
