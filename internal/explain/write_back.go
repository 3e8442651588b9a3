package explain

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/origin"
	"github.com/tfsync/tfsync/internal/tf/eval"
)

// writeBack is a live value that is to be written into the code, at the place that the code's own value comes from.
type writeBack struct {
	r *resource
	loss
}

// paths are those that the write-back is about.
func (w *writeBack) paths() []model.Path {
	if w.keys == nil {
		return []model.Path{w.at}
	}
	paths := make([]model.Path, len(w.keys))
	for i, key := range w.keys {
		paths[i] = w.at.With(key)
	}
	return paths
}

// valueAt is the value to write at one of those paths.
func (w *writeBack) valueAt(at model.Path) any { return at[len(w.at):].Get(w.kept) }

func (w *writeBack) address() model.Address {
	name := strings.TrimPrefix(w.r.name, w.r.typ+".")
	return model.Address{Module: w.r.module, Type: w.r.typ, Name: name, Key: w.r.key}
}

// liveWorld has the objects as OCI has them, so that edited code shows in all that refers to them.
type liveWorld struct {
	*planIndex
	objects map[model.Address]eval.Object
}

func (w liveWorld) Object(s eval.Site) eval.Object {
	if object, exists := w.objects[s.Address()]; exists {
		return object
	}
	if s.Block.Type == "data" {
		return w.planIndex.Object(s)
	}
	return eval.Object{}
}

func (a *analysis) liveWorld() liveWorld {
	world := liveWorld{a.planIndex, map[model.Address]eval.Object{}}
	for _, r := range a.byAddress {
		if addr, err := model.ParseAddress(r.address); err == nil && !r.isData() && r.before != nil {
			world.objects[addr] = eval.Object{Attributes: r.before, Schema: a.schemaOf(r)}
		}
	}
	return world
}

// previewBytes bounds the code that is parsed again for edits that are only shown. That takes a second or two.
const previewBytes = 4 << 20

// follow has package origin write some live values into the code.
func (a *analysis) follow(code *eval.Code, writeBacks []*writeBack) *origin.Result {
	world := a.liveWorld()
	run := eval.NewRun(code, world)
	goals := map[model.Address]origin.Goal{}
	for _, w := range writeBacks {
		goal, begun := goals[w.address()]
		if site, declared := run.Site(w.address()); !begun && declared {
			goal = origin.Goal{Address: w.address(), Want: site.Config()}
		}
		for _, at := range w.paths() {
			goal.Want = at.Set(goal.Want, withoutUnknowns(w.valueAt(at)))
			goal.Paths = append(goal.Paths, at)
		}
		goals[w.address()] = goal
	}
	task := origin.Task{
		Code:       code,
		Objects:    world.objects,
		World:      world,
		Schemas:    a.Schema,
		Goals:      slices.Collect(maps.Values(goals)),
		SharedRoot: a.SharedRoot,
		MayExtend:  true,
	}
	if !a.EveryEdit {
		task.Budget = &origin.Budget{Bytes: previewBytes, Why: "with this many, only --patch looks for them all"}
	}
	return origin.Follow(task)
}

// withoutUnknowns drops what the provider will fill into a block that the code adds.
func withoutUnknowns(v any) any {
	return model.Map(v, func(_ model.Path, leaf any) any {
		if model.IsOpaque(leaf) {
			return nil
		}
		return leaf
	})
}

// whyNotFollowed says why no edit can be looked for, or is "".
func (a *analysis) whyNotFollowed(w *writeBack) string {
	_, declared := a.siteOf(w.r)
	switch {
	case a.Code.outline || !declared:
		return "its code is not at hand"
	case isMasked(a.masked(w.r, w.at, w.lost)):
		return "the value is a secret"
	case a.lacksValues():
		return "the plan was made with other values of the variables: repeat its -var-file and -var flags after --"
	}
	return ""
}

// compareValues reports whether the folder and the flags give a variable another value than a saved plan has.
func (a *analysis) compareValues() (differ bool) {
	if a.Saved.IsZero() {
		return false
	}
	own := eval.NewRun(a.Code.Code, a.planIndex).Root.Top()
	return slices.ContainsFunc(sortedKeys(a.run.Variables), func(name string) bool {
		steps := hcl.Traversal{hcl.TraverseRoot{Name: "var"}, hcl.TraverseAttr{Name: name}}
		ref := &hclsyntax.ScopeTraversalExpr{Traversal: steps}
		return !untyped.Equal(eval.Plain(own.Value(ref)), eval.Plain(a.run.Root.Top().Value(ref)))
	})
}

// outcomeIn returns the edits that were made for a write-back, and what stood in the way of the rest.
func (w *writeBack) outcomeIn(result *origin.Result) (steps []origin.Step, obstacles []origin.Obstacle) {
	outcome := result.Outcomes[w.address()]
	isOwn := func(at model.Path) bool {
		return slices.ContainsFunc(w.paths(), func(own model.Path) bool { return own.Overlaps(at) })
	}
	for _, step := range outcome.Steps {
		last := len(steps) - 1
		switch {
		case !isOwn(step.Path):
		case last >= 0 && steps[last].File == step.File && bytes.Equal(steps[last].After, step.Before):
			steps[last].After = step.After
		default:
			steps = append(steps, step)
		}
	}
	for _, obstacle := range outcome.Obstacles {
		if isOwn(obstacle.Path) {
			obstacles = append(obstacles, obstacle)
		}
	}
	return steps, obstacles
}

func countLines(h *udiff.Hunk, kind udiff.OpKind) (n int) {
	for _, l := range h.Lines {
		if l.Kind == kind {
			n++
		}
	}
	return n
}
