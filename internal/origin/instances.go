package origin

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/datafile"
	"github.com/tfsync/tfsync/internal/tf/eval"
	"github.com/tfsync/tfsync/internal/tf/splice"
)

// level is a block that an instance comes from: its resource block, or a module's call.
type level struct {
	// in is where the block is written, and instance has its each or count.
	in       *eval.Scope
	block    *hclsyntax.Block
	instance eval.Env
	key      any
}

// levelsOf lists them from the innermost.
func levelsOf(site eval.Site) []level {
	levels := []level{{site.Scope, site.Block, site.Env, site.Key}}
	for in := site.Scope; in.Parent != nil; in = in.Caller.Scope {
		levels = append(levels, level{in.Caller.Scope, in.Call(), in.Caller, in.Key()})
	}
	return levels
}

// generators returns the elements for which the level has its instance.
func (l level) generators() (positions []position) {
	if from, isRepeated := generator(l.instance, nil); isRepeated {
		return []position{from}
	}
	if count := l.block.Body.Attributes["count"]; count != nil {
		for _, collection := range lengths(count.Expr) {
			positions = append(positions, start(l.in.Top(), collection, model.Path{l.key}))
		}
	}
	return positions
}

// remove returns the version without an object's instance, or nil. It takes out the outermost
// entry that can go, so that no empty one stays behind.
func (s *search) remove(v *version, object model.Address) *version {
	site, found := v.siteOf(object)
	if !found {
		return v.placing(object, nowhere)
	}
	for _, l := range slices.Backward(levelsOf(site)) {
		// An entry that describes others too is not the cause to report, if an inner one has its own.
		s.obstacles = nil
		for _, w := range s.candidatesToRemove(v, l) {
			next := s.try(v, w, nil)
			if next == nil {
				continue
			}
			next = s.regrouped(next.placing(object, nowhere))
			harm := s.harm(next)
			if harm == "" {
				return next
			}
			s.refuse(v, next, harm)
		}
	}
	return nil
}

func (s *search) candidatesToRemove(v *version, l level) []candidate {
	candidates := s.candidates(v, request{op: opRemove}, l.generators()...)
	x := l.in.Expand(l.block)
	if x.By != nil && x.By.Name == "count" && l.key == len(x.Keys)-1 {
		fewer := request{op: opSet, value: model.Number(model.Sprint(l.key))}
		candidates = append(candidates, s.candidates(v, fewer, start(l.in.Top(), x.By.Expr, nil))...)
	}
	if x.By != nil {
		return candidates
	}
	w := s.newWalker(v)
	at := blockPosition(eval.Site{Env: l.in.Top(), Block: l.block})
	file, editable := w.editable(at, request{})
	if !editable {
		s.obstacles = append(s.obstacles, w.obstacles...)
		return nil
	}
	body := l.in.Files[file.Name].Body
	whole := l.block.Range()
	return w.one(at, file.InHCL(whole, func(set *splice.Set) { set.File(file.Name, body).Remove(whole) }))
}

// add returns the version with an instance for a new object, or nil.
func (s *search) add(v *version, goal Goal) *version {
	if v.placeOf(goal.Address) != goal.Address {
		return v
	}
	obstacle := Obstacle{Why: "no input of the code can describe it"}
	for _, like := range s.mostSimilar(v, goal) {
		site, _ := v.siteOf(like)
		t := s.targetLike(goal, like)
		for _, l := range levelsOf(site) {
			originals := s.entries(v, l.generators()...)
			if len(originals) == 0 && obstacle.Location == "" {
				obstacle = s.whyNoEntry(v, l, obstacle)
			}
			for _, original := range originals {
				if next := s.addCopy(v, goal, aim{object: like, target: t}, l, original); next != nil {
					return next
				}
			}
		}
	}
	if !slices.ContainsFunc(s.obstacles, func(o Obstacle) bool { return o.Path != nil }) {
		s.obstacles = []Obstacle{obstacle}
	}
	return nil
}

// whyNoEntry adds to an obstacle what keeps a sibling's entry from being edited, if anything does.
func (s *search) whyNoEntry(v *version, l level, plain Obstacle) Obstacle {
	w := s.newWalker(v)
	for _, from := range l.generators() {
		w.walk(from, request{op: opLocate})
	}
	if len(w.obstacles) == 0 {
		return plain
	}
	return Obstacle{Location: w.obstacles[0].Location, Why: plain.Why + ", since " + w.obstacles[0].Why}
}

// mostSimilar returns the objects of the same type that are nearest to a new one. One with the same parent comes first.
func (s *search) mostSimilar(v *version, goal Goal) []model.Address {
	distances := map[model.Address]int{}
	for _, object := range s.expected(v) {
		if object.Type != goal.Address.Type || s.MayCopy != nil && !s.MayCopy(v.placeOf(object)) {
			continue
		}
		site, found := v.siteOf(object)
		if !found {
			continue
		}
		config := site.Config()
		distances[object] = shapeDistance(goal.Want, config)
		for name, id := range goal.Want {
			if s.Schemas(object.Type).Fields[name].ForceNew && isOCID(id) && !same(id, config[name]) {
				distances[object] += 100
			}
		}
	}
	objects := model.SortedAddresses(distances)
	slices.SortStableFunc(objects, func(a, b model.Address) int { return distances[a] - distances[b] })
	return objects[:min(len(objects), mostSiblings)]
}

func isOCID(v any) bool {
	text, _ := v.(string)
	return model.OCIDPattern.MatchString(text)
}

// targetLike asks for all that a new object has, but what OCI gives a sibling without its code saying so.
func (s *search) targetLike(goal Goal, like model.Address) target {
	t := s.targetOf(goal.Address)
	for name, v := range goal.Want {
		if s.configs[like][name] != nil || !same(v, s.Objects[like].Attributes[name]) {
			t.must = append(t.must, model.Path{name})
		}
	}
	return t
}

func (s *search) addCopy(v *version, goal Goal, draft aim, l level, original entry) *version {
	reshaped, found := s.reshaped(v, original, draft)
	if !found {
		return nil
	}
	last := len(datafile.Items(original.collection))
	beside := candidate{
		edits: []datafile.Edit{original.insertCopy(v.run.Root.Top(), reshaped, last, keyName(goal.Want))},
	}
	// Under another parent, the copy belongs in that one's collection.
	elsewhere := copyOf(v, reshaped, goal.Want)
	elsewhere.hints = s.parentKeys(v, goal)
	candidates := []candidate{beside}
	for _, from := range l.generators() {
		candidates = append(candidates, s.candidates(v, elsewhere, from.on(from.expr, nil))...)
	}
	for _, w := range slices.Concat(candidates, s.candidatesUnderOtherCalls(v, l, elsewhere)) {
		edited := s.try(v, w, nil)
		if edited == nil {
			continue
		}
		if next := s.adopt(v, edited, goal.Address, draft.target); next != nil {
			return next
		}
	}
	return nil
}

// parentKeys returns the keys in the addresses of the objects that a new one refers to.
func (s *search) parentKeys(v *version, goal Goal) (keys []any) {
	ids := slices.DeleteFunc(slices.Collect(maps.Values(goal.Want)), func(value any) bool { return !isOCID(value) })
	for _, object := range model.SortedAddresses(s.Objects) {
		if id := model.Text(s.Objects[object].Attributes, "id"); slices.Contains(ids, any(id)) {
			at := v.placeOf(object)
			keys = append(keys, at.Key)
			for _, call := range at.Calls() {
				keys = append(keys, call.Key, call.Name)
			}
		}
	}
	return slices.DeleteFunc(keys, func(key any) bool { return key == nil })
}

// candidatesUnderOtherCalls grows the same collection in the other instances of a module, where the parent may be.
func (s *search) candidatesUnderOtherCalls(v *version, l level, req request) (candidates []candidate) {
	v.run.Root.Walk(func(in *eval.Scope) {
		isParents := in.Parent != nil &&
			(slices.Contains(req.hints, in.Key()) || slices.Contains(req.hints, any(in.Name)))
		if in.Folder != l.in.Folder || in == l.in || !isParents {
			return
		}
		for _, from := range l.generators() {
			candidates = append(candidates, s.candidates(v, req, start(in.Top(), from.expr, nil))...)
		}
	})
	return candidates
}

// adopt gives a new object the instance that an edit has made, and goes on until that describes it.
func (s *search) adopt(before, after *version, object model.Address, t target) *version {
	fresh := freshInstances(before, after, object.Type)
	if len(fresh) != 1 {
		return nil
	}
	if _, held := s.Objects[fresh[0]]; held && s.configs[fresh[0]] == nil {
		why := "its place would be " + fresh[0].String() + ", which state still has for another object: apply first"
		s.obstacles = append(s.obstacles, Obstacle{Path: model.Path{}, Why: why})
		return nil
	}
	next := s.regrouped(after.placing(object, fresh[0]))
	if site, found := next.siteOf(object); !found || !s.fits(object, site) {
		next = s.regrouped(s.closeGaps(next, aim{object: object, target: t}))
	}
	next = s.withoutCopiedParts(next)
	if site, found := next.siteOf(object); !found || !s.fits(object, site) {
		return nil
	}
	if harm := s.harm(next); harm != "" {
		s.refuse(before, next, harm)
		return nil
	}
	return next
}

// withoutCopiedParts takes out of a copied entry what it says of its original's parts, such as the rules of an NSG.
func (s *search) withoutCopiedParts(v *version) *version {
	for {
		strays := v.instances()
		for _, object := range s.expected(v) {
			delete(strays, v.placeOf(object))
		}
		if len(strays) == 0 {
			return v
		}
		stray := model.SortedAddresses(strays)[len(strays)-1]
		next := s.withoutInstance(v, strays[stray])
		if next == nil {
			return v
		}
		v = next
	}
}

func (s *search) withoutInstance(v *version, site eval.Site) *version {
	for _, w := range s.candidatesToRemove(v, levelsOf(site)[0]) {
		if next := s.try(v, w, nil); next != nil && len(next.instances()) == len(v.instances())-1 {
			return next
		}
	}
	return nil
}
