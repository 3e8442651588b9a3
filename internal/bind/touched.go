package bind

import (
	"slices"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/project"
)

// PlanScope says what a plan covered that was not a plain plan of everything.
type PlanScope struct {
	Planned Planned `json:"planned"`
	// Refreshed are the addresses that Terraform refreshed. It also refreshed what they depend on.
	Refreshed []model.Address `json:"refreshed"`
	// Unchanged counts the other entries of the state, which tfsync has just checked against the tenancy.
	Unchanged int `json:"checked_by_tfsync"`
}

// Planned says which resources Terraform compared with their code.
type Planned string

// The two extents of a plan.
const (
	AllResources       Planned = "all"
	RefreshedResources Planned = "refreshed"
)

// Touched returns the addresses whose plan a change set could alter: those whose code or state it
// edits, and those that take a value from one of these or from a stale entry. Code is as it was before.
func Touched(set project.ChangeSet, code *model.Estate, stale []model.Address) (touched []model.Address) {
	// mayChange has each address whose attributes may change, and newID those that get another object or lose theirs.
	mayChange := map[model.Address]bool{}
	newID := map[model.Address]bool{}
	for _, addr := range stale {
		mayChange[addr] = true
	}
	for addr, change := range set.Changes {
		action := change.State.Action
		if change.Code.Made || action != project.Keep || len(change.Findings) > 0 {
			touched = append(touched, addr)
			mayChange[addr] = true
			newID[addr] = action != project.Keep && action != project.Refresh
		}
	}
	for _, r := range code.Resources {
		model.Walk(r.Config, func(_ model.Path, leaf any) {
			switch leaf := leaf.(type) {
			case model.Ref:
				if newID[leaf.To] || mayChange[leaf.To] && leaf.Attr != "id" {
					touched = append(touched, r.Address)
				}
			case model.Input:
				if set.Inputs != nil && set.Inputs.Variables[leaf.Name].Value != code.Variables[leaf.Name].Value {
					touched = append(touched, r.Address)
				}
			}
		})
	}
	slices.SortFunc(touched, model.Address.Compare)
	return slices.Compact(touched)
}
