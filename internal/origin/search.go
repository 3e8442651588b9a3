package origin

import (
	"maps"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/eval"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// maxTries bounds the versions of the code that are evaluated for one change. Most need one.
const maxTries = 150

// search is the state of one call of Follow.
type search struct {
	*Task
	start *version
	// configs has what each instance said at the start.
	configs  map[model.Address]model.Object
	goals    map[model.Address]Goal
	outcomes map[model.Address]*Outcome

	// careful checks each edit against all instances before the next.
	careful bool
	// minBatch is the least number of changes that are tried together.
	minBatch int
	// parsed counts the bytes that the Budget is charged with.
	parsed int
	// tries and obstacles are those of the change in hand.
	tries     int
	obstacles []Obstacle
}

func newSearch(task *Task) *search {
	s := &search{
		Task:     task,
		configs:  map[model.Address]model.Object{},
		goals:    map[model.Address]Goal{},
		minBatch: defaultMinBatch,
	}
	s.start = version{task: task}.with(task.Code, map[model.Address]model.Address{})
	for _, goal := range task.Goals {
		s.goals[goal.Address] = goal
	}
	if len(task.Goals) == 0 {
		return s
	}
	for addr, site := range s.start.instances() {
		s.configs[addr] = site.Config()
	}
	return s
}

func (s *search) targetOf(object model.Address) target {
	t := target{schema: s.Schemas(object.Type), want: s.configs[object]}
	if t.schema == nil {
		return t
	}
	switch goal, hasGoal := s.goals[object]; {
	case hasGoal && goal.Action == Add:
		t.want = goal.Want
	case hasGoal && goal.Action == Update:
		t.want = goal.Want
		for _, at := range goal.Paths {
			t.must = append(t.must, unitOf(t.schema, at))
		}
	}
	t.want = completed(t.schema, t.want, s.Objects[object].Attributes)
	return t
}

// change is a part of a goal that is written whole or not at all.
type change struct {
	Goal
	unit model.Path
}

func (s *search) changes() (all []change) {
	for _, addr := range model.SortedAddresses(s.goals) {
		goal := s.goals[addr]
		if goal.Action != Update {
			all = append(all, change{Goal: goal})
			continue
		}
		first := len(all)
		for _, unit := range s.targetOf(addr).must {
			// Half a map would plan the removal of the rest.
			if len(unit) > 1 && isName(unit[len(unit)-2]) && unit[:len(unit)-1].Get(s.configs[addr]) == nil {
				unit = unit[:len(unit)-1]
			}
			if !slices.ContainsFunc(all[first:], func(c change) bool { return slices.Equal(c.unit, unit) }) {
				all = append(all, change{goal, unit})
			}
		}
	}
	// What is removed may still be the model for what is added, which then gets a key of its own.
	order := map[Action]int{Update: 0, Add: 1, Remove: 2}
	rank := func(c change) int {
		// All else may depend on what a data source finds.
		if isData(c.Address) {
			return -1
		}
		return order[c.Action]
	}
	slices.SortStableFunc(all, func(a, b change) int { return rank(a) - rank(b) })
	return all
}

func isData(addr model.Address) bool { return strings.HasPrefix(addr.Type, "data.") }

// pursueAll goes round until nothing more can be written, since one edit can clear the way for another.
func (s *search) pursueAll() *version {
	s.parsed = 0
	s.outcomes = map[model.Address]*Outcome{}
	for addr := range s.goals {
		s.outcomes[addr] = &Outcome{}
	}
	// All else may depend on what a data source finds, so those changes come before any batch.
	changes := s.changes()
	lookups := 0
	for lookups < len(changes) && isData(changes[lookups].Address) {
		lookups++
	}
	v, unwritten := s.pursueEach(s.start, changes[:lookups])
	v, left := s.pursueInBatches(v, changes[lookups:])
	unwritten = slices.Concat(unwritten, left)

	for before := (*version)(nil); v != before && len(unwritten) > 0; {
		before = v
		for _, outcome := range s.outcomes {
			outcome.Obstacles = nil
		}
		v, unwritten = s.pursueEach(v, unwritten)
	}
	for _, outcome := range s.outcomes {
		slices.Sort(outcome.Locations)
		outcome.Locations = slices.Compact(outcome.Locations)
	}
	return v
}

// pursueEach makes one change after another, and returns those that it could not make.
func (s *search) pursueEach(v *version, changes []change) (end *version, unwritten []change) {
	for _, c := range changes {
		next, obstacle := s.pursue(v, c)
		outcome := s.outcomes[c.Address]
		if obstacle != nil {
			outcome.Obstacles = append(outcome.Obstacles, *obstacle)
			unwritten = append(unwritten, c)
			continue
		}
		outcome.Locations = append(outcome.Locations, next.locations[len(v.locations):]...)
		outcome.Steps = append(outcome.Steps, v.stepsTo(next, c.unit)...)
		v = next
	}
	return v, unwritten
}

func (s *search) isOverBudget() bool { return s.Budget != nil && s.parsed >= s.Budget.Bytes }

// pursue returns the version that has a change, or else the same one and why.
func (s *search) pursue(v *version, c change) (*version, *Obstacle) {
	if s.isOverBudget() {
		return v, &Obstacle{Path: c.unit, Why: s.Budget.Why}
	}
	s.tries = 0
	s.obstacles = nil
	var next *version
	harmless := false
	switch c.Action {
	case Remove:
		next = s.remove(v, c.Address)
	case Add:
		next = s.add(v, c.Goal)
	case Update:
		next, harmless = s.update(v, c)
	}
	if next != nil {
		return next, nil
	}
	obstacle := Obstacle{Location: ownLine(s.start, c.Address), Why: "no input of the code sets it"}
	if len(s.obstacles) > 0 {
		obstacle = s.obstacles[0]
	}
	obstacle.Path = c.unit
	obstacle.Harmless = harmless
	return v, &obstacle
}

// ownLine is the block in the root module that an object comes from, or "".
func ownLine(v *version, object model.Address) string {
	site, declared := v.run.Site(object)
	switch {
	case !declared:
		return ""
	case site.Parent != nil:
		return lang.Location(rootCall(site.Scope))
	}
	return lang.Location(site.Block.TypeRange)
}

func (s *search) aimOf(c change) aim {
	return aim{object: c.Address, target: s.targetOf(c.Address), unit: c.unit, guarded: true}
}

// update returns the version that has a change, or else nil and whether the code leaves that value to OCI.
func (s *search) update(v *version, c change) (next *version, harmless bool) {
	aim := s.aimOf(c)
	before, found := aim.gapsIn(v)
	if !found {
		return nil, false
	}
	before = aim.own(before)
	if len(before) == 0 {
		return v, false
	}
	isHard := func(g gap) bool { return !g.soft }
	next = s.closeGaps(v, aim)
	after, _ := aim.gapsIn(next)
	after = aim.own(after)
	// A rule may do without a description for which the module has no input, if the plan agrees.
	if len(after) == 0 || slices.ContainsFunc(before, isHard) && !slices.ContainsFunc(after, isHard) {
		return next, false
	}
	return nil, !slices.ContainsFunc(before, isHard)
}

// aim says which gaps of which object a series of edits is to close.
type aim struct {
	object model.Address
	target target
	// unit limits the gaps to close. Others must stay as they are.
	unit model.Path
	// within, if not nil, is the only entry that may be edited.
	within *bookmark
	// guarded is set where the edits are to stay, so that they must leave other objects alone.
	guarded bool
}

func (a aim) gapsIn(v *version) ([]gap, bool) {
	site, found := v.siteOf(a.object)
	if !found {
		return nil, false
	}
	return a.target.gapsOf(site), true
}

func (a aim) own(gaps []gap) []gap {
	return slices.DeleteFunc(slices.Clone(gaps), func(g gap) bool { return !g.path.Overlaps(a.unit) })
}

// closeGaps makes edits for as long as each leaves the gaps smaller.
func (s *search) closeGaps(v *version, a aim) *version {
	for {
		next := s.step(v, a)
		if next == nil {
			return v
		}
		v = next
	}
}

func (s *search) step(v *version, a aim) *version {
	all, _ := a.gapsIn(v)
	own := a.own(all)
	slices.SortStableFunc(own, func(x, y gap) int { return int(x.kind - y.kind) })
	for _, g := range own {
		for next := range s.nextVersions(v, a, g) {
			if s.improves(v, next, a, all) {
				return next
			}
		}
	}
	return nil
}

func (s *search) improves(v, next *version, a aim, before []gap) bool {
	after, found := a.gapsIn(next)
	if !found || weigh(a.own(after)) >= weigh(a.own(before)) {
		return false
	}
	if !a.guarded {
		return true
	}
	harm := ""
	for _, g := range after {
		if !g.soft && !g.path.Overlaps(a.unit) && isNew(g, before) {
			harm = "it also feeds " + g.path.String() + ", which did not change that way"
		}
	}
	switch {
	case harm != "":
	case !s.MayMove && next.placeOf(a.object) != v.placeOf(a.object):
		harm = "that would change the resource's address, which other checkouts of this state would not follow"
	case s.careful:
		harm = s.harmBeside(next, a.object)
	}
	if harm != "" {
		s.refuse(v, next, harm)
	}
	return harm == ""
}

// harmBeside is harm that overlooks one object, whose edits are not finished.
func (s *search) harmBeside(v *version, object model.Address) string {
	if isData(object) {
		return s.harm(v)
	}
	site, _ := v.siteOf(object)
	others := *s
	others.configs = maps.Clone(s.configs)
	others.configs[object] = site.Config()
	return others.harm(v)
}

// refuse notes why an edit that would do was not kept. That says more than where no edit was possible.
func (s *search) refuse(before, after *version, harm string) {
	obstacle := Obstacle{Location: after.locations[len(before.locations)], Why: "an edit there would do, but " + harm}
	if !slices.ContainsFunc(s.obstacles, func(o Obstacle) bool { return o.Path != nil }) {
		obstacle.Path = model.Path{}
		s.obstacles = slices.Insert(s.obstacles, 0, obstacle)
	}
}

// try returns the version that a candidate leads to, or nil.
func (s *search) try(v *version, w candidate, within *bookmark) *version {
	if within != nil {
		if e, found := within.in(v.code); !found || !e.holds(w) {
			return nil
		}
	}
	s.tries++
	if s.tries > maxTries || len(w.edits) == 0 {
		return nil
	}
	s.parsed += v.parseCost(w.edits)
	return v.edited(w.edits)
}

// candidates walks from some positions, and keeps what stood in the way.
func (s *search) candidates(v *version, req request, positions ...position) []candidate {
	return s.walkAll(s.newWalker(v), req, positions)
}

func (s *search) walkAll(w *walker, req request, positions []position) (candidates []candidate) {
	for _, from := range positions {
		candidates = append(candidates, w.walk(from, req)...)
	}
	if req.op != opLocate {
		s.obstacles = append(s.obstacles, w.obstacles...)
	}
	return sortByCost(candidates)
}

func (s *search) newWalker(v *version) *walker {
	return &walker{Task: s.Task, code: v.code, keyIndexes: v.keyIndexes}
}

// generator is the element of a collection for which a block is repeated, if it is.
func generator(e eval.Env, outer *eval.Binding) (position, bool) {
	b := e.Bound
	if b == nil || b == outer || b.From == nil {
		return position{}, false
	}
	return start(b.FromEnv, b.From, model.Path{stepTo(b.Element)}), true
}
