package app

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/oci/discover"
	"github.com/tfsync/tfsync/internal/oci/stacks"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/secret"
)

// allStacks stands for every stack in --take-stack.
const allStacks = "all"

// Stacks is what a first export did about Resource Manager.
type Stacks struct {
	// LeftOut are the stacks that manage something within the filters.
	LeftOut []LeftToStack `json:"left_out,omitempty"`
	// Unread says why a stack may manage something that was exported.
	Unread []string `json:"unread,omitempty"`
}

// LeftToStack counts the objects that an export left to one stack.
type LeftToStack struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Objects int    `json:"objects"`
}

func checkTakenStacks(taken, skipped []string) error {
	for _, id := range taken {
		if id != allStacks && !stacks.IsID(id) {
			return fmt.Errorf("--take-stack takes a stack's OCID or %s, not %q", allStacks, id)
		}
		if slices.Contains(skipped, id) {
			return fmt.Errorf("--take-stack and --skip-state both name %s: leave one out", id)
		}
	}
	return nil
}

func errAllInStacks(id string) error {
	return fmt.Errorf("stacks manage all that the filters match: "+
		"to take it from Resource Manager, add --take-stack %s", id)
}

// skipStacks leaves to the tenancy's stacks what they manage, but for the stacks that the user takes.
// What it cannot read only goes into the result.
func (n *newFolder) skipStacks(ctx context.Context, tenancy *discover.Tenancy, regions []string) error {
	s := n.session
	if slices.Contains(s.opts.TakeStacks, allStacks) {
		return nil
	}
	defer s.opts.Progress.Start("Looking for Resource Manager stacks").End()
	regions = slices.Compact(slices.Sorted(slices.Values(slices.Concat(regions, tenancy.Subscribed))))
	found := stacks.Find(ctx, s.api, regions)
	n.stacks.Unread = found.Gaps
	for _, id := range s.opts.TakeStacks {
		if !slices.Contains(found.IDs, id) && len(found.Gaps) == 0 {
			return fmt.Errorf("--take-stack %s: the tenancy has no such stack: check its OCID", id)
		}
	}
	ids := slices.DeleteFunc(found.IDs, func(id string) bool {
		return slices.Contains(s.opts.TakeStacks, id) || slices.Contains(n.lock.Settings.SkipStates, id)
	})
	for _, read := range stacks.ReadAll(ctx, s.api, ids) {
		switch {
		case errors.Is(read.Err, stacks.ErrDeleted):
		case read.Err != nil:
			n.stacks.Unread = append(n.stacks.Unread, fmt.Sprintf("stack %s: %v", read.ID, read.Err))
		default:
			n.lock.LeaveToStack(read.ID, s.heldIn(read.Stack.State, read.Stack.Region))
			n.stacks.LeftOut = append(n.stacks.LeftOut, LeftToStack{ID: read.ID, Name: secret.Redact(read.Stack.Name)})
			// A coverage report counts the stacks too, but only --skip-state asks for one.
			if len(s.skipped) > 0 && len(read.Stack.State.Addresses()) > 0 {
				named := namedState{path: read.ID, region: read.Stack.Region, state: read.Stack.State}
				s.skipped = append(s.skipped, named)
			}
		}
	}
	n.holders = n.holders.Leaving(n.lock.Unmanaged)
	return ctx.Err()
}

// countLeftToStacks keeps in the result only the stacks that made a difference.
func (n *newFolder) countLeftToStacks(inv *discover.Inventory) {
	counts := map[string]int{}
	for _, o := range inv.Objects {
		holder, _ := n.holders.Of(o)
		if holder.Holding == bind.InStack && isInScope(o) {
			counts[holder.Where]++
		}
	}
	for i, stack := range n.stacks.LeftOut {
		n.stacks.LeftOut[i].Objects = counts[stack.ID]
	}
	n.stacks.LeftOut = slices.DeleteFunc(n.stacks.LeftOut, func(stack LeftToStack) bool { return stack.Objects == 0 })
}

// rereadStacks brings a lock up to date with the skipped stacks. For one that
// cannot be read, the IDs that were recorded from it still hold.
func (s *session) rereadStacks(ctx context.Context, lock *project.Lock) (warnings []string) {
	for _, read := range stacks.ReadAll(ctx, s.api, skippedStacks(lock)) {
		switch {
		case errors.Is(read.Err, stacks.ErrDeleted):
			lock.TakeFromStack(read.ID)
		case read.Err != nil:
			warnings = append(warnings, fmt.Sprintf("stack %s could not be read, so check that nothing new here "+
				"is its own: %v. If it is gone, `tfsync export --take-stack %[1]s` takes what it left",
				read.ID, read.Err))
		default:
			lock.LeaveToStack(read.ID, s.heldIn(read.Stack.State, read.Stack.Region))
		}
	}
	return warnings
}

func skippedStacks(lock *project.Lock) []string {
	return slices.DeleteFunc(slices.Clone(lock.Settings.SkipStates), func(way string) bool { return !stacks.IsID(way) })
}

// takeStacks makes a folder stop leaving objects to some stacks. To take one again changes nothing.
func takeStacks(lock *project.Lock, taken []string) {
	for _, id := range skippedStacks(lock) {
		if slices.Contains(taken, id) || slices.Contains(taken, allStacks) {
			lock.TakeFromStack(id)
		}
	}
}
