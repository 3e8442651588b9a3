// Package origin writes a change of an object back to where its value comes from: a file of
// variables, a local, the argument of a module's call, or a file that the code decodes.
//
// It walks from the resource's argument back through the modules, and that gives a few edits
// which might do. It then evaluates the code under each, and keeps the first that brings the
// instance nearer to its goal. An edit stays only if, in the end, every other instance is as it
// was. That is this package's own opinion: callers have a real plan judge the result, with Sift.
package origin

import (
	"slices"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/eval"
)

// Task is some code, and the goals that it is to be edited towards.
type Task struct {
	Code *eval.Code
	// Objects are what the instances of managed resources stand for, as OCI has them now.
	Objects map[model.Address]eval.Object
	// World answers for the rest, such as data sources.
	World eval.World
	// Schemas know defaults, and which blocks are computed, as the embedded ones do.
	Schemas schema.Source
	Goals   []Goal
	// Names has, by OCID, the names under which data sources find objects. Those of Objects are known.
	Names map[string]string
	// SharedRoot keeps the root module's code as it is, since other workspaces have it too.
	SharedRoot bool
	// MayMove allows edits that give an object another address, as when it moves up in a list.
	MayMove bool
	// MayExtend allows, as a last resort, a merge or concat around an argument in an object's own block.
	MayExtend bool
	// FlagsThatSet, if not nil, returns the flags that would load the
	// var files which set some root variables, or "" if all are loaded.
	FlagsThatSet func(variables ...string) string
	// MayCopy, if not nil, picks the instances whose entries may be the model for a new object's.
	MayCopy func(model.Address) bool
	// Budget is nil to pursue every goal, however long that takes.
	Budget *Budget
}

// Budget bounds the work on the edits that cannot be tried all together.
type Budget struct {
	// Bytes is how much edited code may be parsed for them.
	Bytes int
	// Why is the obstacle of each change whose turn comes too late.
	Why string
}

// Action is what a goal asks for.
type Action int

// The actions.
const (
	// Update makes an instance say Want at Paths. It may be one of a data source.
	Update Action = iota
	// Remove takes an instance out.
	Remove
	// Add makes a new instance that says Want. Its Address is a placeholder, under which Objects has it.
	Add
)

// Goal is what is to become of one instance. Each address has at most one.
type Goal struct {
	Action  Action
	Address model.Address
	// Want is the whole configuration. A model.Secret in it is never written.
	Want model.Object
	// Paths are where Want differs from the code. They may end anywhere inside the value that does.
	Paths []model.Path
}

// Result is the edited code, and what became of each goal.
type Result struct {
	Code *eval.Code
	// Run evaluates that code, with each object at its new address.
	Run      *eval.Run
	Outcomes map[model.Address]*Outcome
	// Moves has the new address of each object that got another, or its first.
	Moves map[model.Address]model.Address
}

// Outcome is what became of a goal.
type Outcome struct {
	// Locations are the "file:line" of its edits.
	Locations []string
	// Steps are those edits, in the order in which they were made.
	Steps []Step
	// Obstacles name what was not written.
	Obstacles []Obstacle
}

// Step is what was done to one file for one part of a goal.
type Step struct {
	// Path is nil for a goal that adds or removes.
	Path model.Path
	File string
	// Source is the whole file as the step found it, which may be after other steps.
	Source []byte
	// Before is the lines of Source that hold the edit, and After what became of them.
	Before, After []byte
	// LinesAbove counts the lines of Source that precede Before.
	LinesAbove int
}

// Obstacle is why something was not written.
type Obstacle struct {
	// Path is nil for a goal that adds or removes.
	Path model.Path
	// Location is a line in the user's own files.
	Location string
	Why      string
	// Harmless means that the code leaves the value to OCI, so that no apply would undo it.
	Harmless bool
}

func (o Obstacle) String() string {
	if o.Location == "" {
		return o.Why
	}
	return o.Location + ": " + o.Why
}

// Blocks reports whether the obstacle is about a path.
func (o Obstacle) Blocks(at model.Path) bool { return o.Path.Overlaps(at) }

// Follow edits the code towards the goals. It writes no file.
func Follow(task Task) *Result { return newSearch(&task).follow() }

func (s *search) follow() *Result {
	// Most edits touch no other instance, so all are checked together first.
	end := s.pursueAll()
	if s.harm(end) != "" {
		s.careful = true
		end = s.pursueAll()
	}
	result := &Result{Code: end.code, Run: end.run, Outcomes: s.outcomes, Moves: map[model.Address]model.Address{}}
	for from, to := range end.places {
		if to != from && to != nowhere {
			result.Moves[from] = to
		}
	}
	return result
}

// Sift returns as many of some items as pass a test together. It tests them all
// at once, and splits a set only where that fails.
func Sift[T any](items []T, passes func([]T) (bool, error)) (kept []T, err error) {
	var try func(part []T) error
	try = func(part []T) error {
		ok, err := passes(slices.Concat(kept, part))
		if ok {
			kept = append(kept, part...)
		}
		if ok || err != nil || len(part) == 1 {
			return err
		}
		if err := try(part[:len(part)/2]); err != nil {
			return err
		}
		return try(part[len(part)/2:])
	}
	if len(items) > 0 {
		err = try(items)
	}
	return kept, err
}

func (t *Task) nameOf(id string) string {
	for _, object := range t.Objects {
		if object.Attributes["id"] == id {
			return titleOf(object.Attributes)
		}
	}
	return t.Names[id]
}

func titleOf(object any) string {
	for _, attribute := range []string{"display_name", "name", "description"} {
		if title := model.Text(object, attribute); title != "" {
			return title
		}
	}
	return ""
}
