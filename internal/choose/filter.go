package choose

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/didyoumean"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
)

// Filters are the verdicts that the command line gives.
type Filters struct {
	// Only and Skip are patterns.
	Only, Skip []string
	Reject     []model.Address
	SkipRisky  bool
}

// Filter gives the verdicts of some filters, and leaves open what they would take.
// Managed are the folder's addresses. A pattern may name one that has no change
// today, but one that names nothing at all is a mistake.
func (r *Review) Filter(f Filters, managed []model.Address) error {
	known := slices.Clone(managed)
	for _, c := range r.findings {
		known = append(known, c.Address)
	}
	if err := r.checkRejected(f.Reject); err != nil {
		return err
	}
	skipped, err := matching("--skip", f.Skip, known)
	if err != nil {
		return err
	}
	wanted, err := matching("--only", f.Only, known)
	if err != nil {
		return err
	}
	for _, addr := range r.order {
		if f.SkipRisky && r.isRisky(addr) {
			skipped = append(skipped, addr)
		}
	}

	// A named address keeps its own verdict. One that depends on both a skipped and a rejected
	// address is only skipped, so the rejections are propagated last.
	rejected := r.record(Reject, f.Reject)
	r.Answer(Skip, skipped...)
	r.propagate(rejected)
	if len(f.Only) > 0 {
		r.keepTo(wanted)
	}
	return nil
}

// keepTo skips all but some addresses and what they need.
func (r *Review) keepTo(wanted []model.Address) {
	r.wanted = r.undecided(wanted)
	kept := map[model.Address]bool{}
	for _, addr := range r.wanted {
		kept[addr] = true
		for _, needed := range r.needs.reach(addr) {
			kept[needed] = true
		}
	}
	r.record(Skip, slices.DeleteFunc(slices.Clone(r.order), func(addr model.Address) bool { return kept[addr] }))
}

// checkRejected lets a command be repeated: what it rejected the first time is pending now.
func (r *Review) checkRejected(addresses []model.Address) error {
	for _, addr := range addresses {
		i := slices.IndexFunc(r.findings, func(c merge.Change) bool { return c.Address == addr })
		switch {
		case i < 0:
			return fmt.Errorf("--reject %s: nothing has changed at that address%s", addr, hint(addr.String(), r.order))
		case r.offered[addr] == nil && r.findings[i].Kind != merge.Pending:
			return fmt.Errorf("--reject %s: it is reported as %s, and sync would not take that: "+
				"`tfsync status` says what to do about it", addr, r.findings[i].Kind)
		}
	}
	return nil
}

func matching(flag string, patterns []string, known []model.Address) (matched []model.Address, err error) {
	for _, pattern := range patterns {
		matches := matcher(pattern)
		before := len(matched)
		for _, addr := range known {
			if matches(addr) {
				matched = append(matched, addr)
			}
		}
		if len(matched) == before {
			return nil, fmt.Errorf("%s %s: it matches no change and no resource of the folder%s",
				flag, pattern, hint(pattern, known))
		}
	}
	return matched, nil
}

// matcher takes all of a pattern as text, but for "*". A pattern also matches what
// lies inside that which it names, and may leave out the modules in front.
func matcher(pattern string) func(model.Address) bool {
	text := strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "?")), `\*`, ".*")
	expression := regexp.MustCompile(`^` + text + `($|[.\[])`)
	return func(addr model.Address) bool {
		inModule := addr
		inModule.Module = ""
		return expression.MatchString(addr.String()) || expression.MatchString(inModule.String())
	}
}

func hint(typed string, addresses []model.Address) string {
	var names []string
	for _, addr := range addresses {
		names = append(names, addr.String())
	}
	return didyoumean.Hint(typed, names)
}
