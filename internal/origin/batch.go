package origin

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/datafile"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// To try an edit means to parse and evaluate its file again, so one at a time, the edits of a file take
// quadratic time. Most changes need a single edit, in a place of their object's own. Those are tried
// together, one for each object in a round. Whatever is less plain is left to the search for one change.

const (
	// defaultMinBatch leaves a few changes to that search, which also sees what one edit does for another.
	defaultMinBatch = 8
	// maxBatchTries is how many of a change's candidates are tried in batches.
	maxBatchTries = 8
)

// attempt is one change on its way through the batches.
type attempt struct {
	change
	aim aim
	// tried counts the candidates that have had no effect.
	tried int
	// written and givenUp end its part in the batches.
	written, givenUp bool

	// gaps are all of the object's before this round, and edits what the round tries.
	gaps  []gap
	edits []datafile.Edit
}

// pursueInBatches returns the version with the changes that batches can make, and the other changes in their order.
func (s *search) pursueInBatches(v *version, changes []change) (end *version, left []change) {
	attempts := make([]*attempt, len(changes))
	for i, c := range changes {
		attempts[i] = &attempt{change: c, givenUp: c.Action != Update}
	}
	for len(changes) >= s.minBatch {
		round := s.nextRound(v, attempts)
		if len(round) < s.minBatch {
			break
		}
		v = s.runRound(v, round)
	}
	for _, a := range attempts {
		if !a.written {
			left = append(left, a.change)
		}
	}
	return v, left
}

// nextRound gives the first open attempt of each object its next edits.
func (s *search) nextRound(v *version, attempts []*attempt) (round []*attempt) {
	busy := map[model.Address]bool{}
	for _, a := range attempts {
		if a.written || a.givenUp || busy[a.Address] {
			continue
		}
		a.edits = s.nextEdits(v, a)
		if len(a.edits) == 0 {
			a.givenUp = true
			continue
		}
		busy[a.Address] = true
		round = append(round, a)
	}
	giveUpOverlapping(round)
	if kept := slices.DeleteFunc(slices.Clone(round), (*attempt).isGivenUp); len(kept) > 0 || len(round) == 0 {
		return kept
	}
	// All of them overlap, but the same objects may have further changes.
	return s.nextRound(v, attempts)
}

func (a *attempt) isGivenUp() bool { return a.givenUp }

// nextEdits returns the likeliest candidate that an attempt has not tried, or nil if a batch cannot make the change.
func (s *search) nextEdits(v *version, a *attempt) []datafile.Edit {
	a.aim = s.aimOf(a.change)
	a.gaps, _ = a.aim.gapsIn(v)
	own := a.aim.own(a.gaps)
	if len(own) == 0 || a.tried == maxBatchTries {
		return nil
	}
	g := slices.MinFunc(own, func(x, y gap) int { return int(x.kind - y.kind) })
	if model.Holds(g.want, nil, model.IsSecret) || model.Holds(g.want, nil, model.IsOpaque) {
		return nil
	}
	// The search for one change finds the obstacles again.
	s.obstacles = nil
	if candidates := s.candidatesToClose(v, a.aim, g); a.tried < len(candidates) {
		return candidates[a.tried].edits
	}
	return nil
}

// giveUpOverlapping drops the attempts that edit the same place, which is then not one object's own.
func giveUpOverlapping(round []*attempt) {
	type place struct {
		datafile.Edit
		owner *attempt
	}
	var places []place
	for _, a := range round {
		for _, edit := range a.edits {
			places = append(places, place{edit, a})
		}
	}
	slices.SortFunc(places, func(x, y place) int {
		return cmp.Or(cmp.Compare(x.File.Name, y.File.Name), x.At.Start.Byte-y.At.Start.Byte)
	})
	// furthest is the place so far that reaches furthest into the file.
	var furthest place
	for _, p := range places {
		sameFile := p.File.Name == furthest.File.Name
		if sameFile && p.owner != furthest.owner && p.At.Start.Byte <= furthest.At.End.Byte {
			p.owner.givenUp = true
			furthest.owner.givenUp = true
		}
		if !sameFile || p.At.End.Byte > furthest.At.End.Byte {
			furthest = p
		}
	}
}

// runRound returns the version with those of a round's edits that make their changes.
func (s *search) runRound(v *version, round []*attempt) *version {
	all := v.editedByAll(round)
	var promising []*attempt
	for _, a := range round {
		if all != nil && a.hasNoEffectIn(all) {
			a.tried++
			continue
		}
		// Unless it is written now, it takes more than one edit, or does harm.
		a.givenUp = true
		if all == nil || a.isMadeIn(all) {
			promising = append(promising, a)
		}
	}

	// An edit may have seemed to work because of one that is now left out.
	if len(promising) < len(round) {
		all = v.editedByAll(promising)
	}
	if all != nil && s.areAllMadeIn(all, promising) {
		s.record(promising)
		return all
	}
	return s.siftRound(v, promising)
}

// siftRound halves some attempts that fail together until the culprits are out. Where many
// are culprits that gains nothing, so it stops before it costs more than single edits would.
func (s *search) siftRound(v *version, attempts []*attempt) *version {
	end := v
	trials := 0
	kept, _ := Sift(attempts, func(some []*attempt) (bool, error) {
		if len(some) == len(attempts) || trials == len(attempts) || s.isOverBudget() {
			return false, nil
		}
		trials++
		s.parsed += v.parseCost(some[0].edits)
		next := v.editedByAll(some)
		if next == nil || !s.areAllMadeIn(next, some) {
			return false, nil
		}
		end = next
		return true, nil
	})
	s.record(kept)
	return end
}

func (v *version) editedByAll(attempts []*attempt) *version {
	var edits []datafile.Edit
	for _, a := range attempts {
		edits = append(edits, a.edits...)
	}
	return v.edited(edits)
}

func (s *search) areAllMadeIn(v *version, attempts []*attempt) bool {
	fails := func(a *attempt) bool { return !a.isMadeIn(v) }
	return !slices.ContainsFunc(attempts, fails) && (!s.careful || s.harm(v) == "")
}

// isMadeIn reports whether a version has the whole change, and leaves the rest of the object as it was.
func (a *attempt) isMadeIn(v *version) bool {
	gaps, found := a.aim.gapsIn(v)
	return found && !slices.ContainsFunc(gaps, func(g gap) bool {
		return g.path.Overlaps(a.unit) || !g.soft && isNew(g, a.gaps)
	})
}

func (a *attempt) hasNoEffectIn(v *version) bool {
	gaps, found := a.aim.gapsIn(v)
	return found && weigh(a.aim.own(gaps)) >= weigh(a.aim.own(a.gaps))
}

// record adds the edits of a round to the outcomes.
func (s *search) record(written []*attempt) {
	lineStarts := map[string][]int{}
	for _, a := range written {
		a.written = true
		outcome := s.outcomes[a.Address]
		for _, edit := range a.edits {
			outcome.Locations = append(outcome.Locations, lang.Location(edit.At))
			file := edit.File
			if lineStarts[file.Name] == nil {
				lineStarts[file.Name] = lineOffsets(file.Source)
			}
			start, end, after := edit.Span()
			above, _ := slices.BinarySearch(lineStarts[file.Name], start)
			outcome.Steps = append(outcome.Steps, Step{
				Path:       a.unit,
				File:       file.Name,
				Source:     file.Source,
				Before:     file.Source[start:end],
				After:      after,
				LinesAbove: above,
			})
		}
	}
}

func lineOffsets(source []byte) []int {
	offsets := []int{0}
	for line := range bytes.Lines(source) {
		offsets = append(offsets, offsets[len(offsets)-1]+len(line))
	}
	return offsets
}
