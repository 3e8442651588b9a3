package explain

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/origin"
	"github.com/tfsync/tfsync/internal/tf/eval"
)

// wish is a live value that an object's code is to take over, at the place where the code's own comes from.
type wish struct {
	r *resource
	loss
}

// paths are those that the wish is about.
func (w *wish) paths() []model.Path {
	if w.keys == nil {
		return []model.Path{w.at}
	}
	paths := make([]model.Path, len(w.keys))
	for i, key := range w.keys {
		paths[i] = w.at.With(key)
	}
	return paths
}

// valueAt is what is wished at one of those paths.
func (w *wish) valueAt(at model.Path) any { return at[len(w.at):].Get(w.kept) }

func (w *wish) address() model.Address {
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

// follow edits some code towards the wishes.
func (a *analysis) follow(code *eval.Code, wishes []*wish) *origin.Result {
	world := a.liveWorld()
	run := eval.NewRun(code, world)
	goals := map[model.Address]origin.Goal{}
	for _, w := range wishes {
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
	return origin.Follow(origin.Task{
		Code:       code,
		Objects:    world.objects,
		World:      world,
		Schemas:    a.Schema,
		Goals:      slices.Collect(maps.Values(goals)),
		SharedRoot: a.SharedRoot,
		MayExtend:  true,
	})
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
func (a *analysis) whyNotFollowed(w *wish) string {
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

// outcomeIn returns the edits that were made for a wish, and what stood in the way of the rest.
func (w *wish) outcomeIn(result *origin.Result) (steps []origin.Step, obstacles []origin.Obstacle) {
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
			obstacle.Location = locationOnDisk(result.Code, obstacle.Location)
			obstacles = append(obstacles, obstacle)
		}
	}
	return steps, obstacles
}

// locationOnDisk takes a "file:line" of edited code back to the file that the user has.
func locationOnDisk(edited *eval.Code, location string) string {
	colon := strings.LastIndexByte(location, ':')
	line, err := strconv.Atoi(location[colon+1:])
	if colon < 0 || err != nil {
		return location
	}
	name := location[:colon]
	source, _ := edited.Source(name) // it has been read
	return fmt.Sprintf("%s:%d", name, lineBefore(edited.OnDisk(name), source, line))
}

// lineBefore returns the number that a line had before a file was edited. A new line has that of the next.
func lineBefore(before, after []byte, line int) int {
	shift := 0
	for _, h := range unified("", string(before), string(after), 0).Hunks {
		if h.FromLine+shift > line {
			break
		}
		removed := countLines(h, udiff.Delete)
		added := countLines(h, udiff.Insert)
		if inside := line - h.FromLine - shift; inside < added {
			return h.FromLine + min(inside, removed)
		}
		shift += added - removed
	}
	return line - shift
}

func countLines(h *udiff.Hunk, kind udiff.OpKind) (n int) {
	for _, l := range h.Lines {
		if l.Kind == kind {
			n++
		}
	}
	return n
}
