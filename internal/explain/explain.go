// Package explain finds the root causes of what a Terraform plan does: why it
// replaces, repeats, hides a change or fails. Apart from Load, it does no I/O.
package explain

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/hcl/v2"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/eval"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// Input is what is known about a plan. Only Plan, Code and Schema are required.
type Input struct {
	Plan   *tfjson.Plan
	Code   *Code
	Schema schema.Source

	// Failed is set for the partial plan of a failed run, and Errors holds
	// that run's errors where they are known.
	Failed bool
	Errors []tfjson.Diagnostic
	// Saved is when the plan was written, or zero if it was made just now.
	Saved time.Time
	lang.Flags
	// Namesakes holds, by address, the IDs of the live objects that match a
	// resource which the plan creates.
	Namesakes map[string][]string
	// Scheduled says, by address, that the object which such a resource had waits to be deleted.
	Scheduled map[string]string
	// Bound holds the addresses that were imported or rebound. Their code was
	// never applied, so whatever the plan takes from them was set elsewhere.
	Bound map[string]bool
	// Unapplied holds, by address, the arguments for which that is still so.
	Unapplied map[string][]string
	// Only, if not nil, limits the report to what affects these addresses.
	Only map[string]bool

	// Try plans the code with other content in some files. Without it, edits are offered untried.
	Try func(files map[string][]byte) (Trial, error)
	// EveryEdit has all edits worked out, however long that takes.
	EveryEdit bool
	// SharedRoot says that other workspaces have the root module's code too.
	SharedRoot bool
	// Tool is the binary to name in commands. The default is terraform.
	Tool string
}

// Kind is a kind of root cause.
type Kind string

// The kinds of finding. Replaced and Destroyed hold what fits no other kind.
const (
	DeferredRead     Kind = "deferred-read"
	UnknownForEach   Kind = "unknown-for-each"
	HiddenChange     Kind = "hidden-change"
	Recreated        Kind = "recreated"
	NameTaken        Kind = "name-taken"
	StaleProvisioner Kind = "stale-provisioner"
	MovingInput      Kind = "moving-input"
	Forced           Kind = "forced"
	LostSetting      Kind = "lost-setting"
	Refused          Kind = "refused"
	TagVariable      Kind = "tag-variable"
	Noise            Kind = "noise"
	EmptyTarget      Kind = "empty-target"
	Replaced         Kind = "replaced"
	Destroyed        Kind = "destroyed"
)

// Finding is one root cause, with everything that follows from it.
type Finding struct {
	Kind     Kind     `json:"kind"`
	Cause    string   `json:"cause"`
	Affected []string `json:"affected"`
	// Location is the "file:line" to look at, or "" where there is none.
	Location string `json:"location"`
	Fix      string `json:"fix"`

	// Destroys holds those of Affected that an apply would destroy or replace.
	Destroys []string `json:"destroys,omitempty"`
	// Attributes holds, by address, the paths that an update changes for this cause.
	Attributes map[string][]string `json:"attributes,omitempty"`
	// Chain leads from the cause to one of its effects.
	Chain []Step `json:"chain,omitempty"`
	// Diff shows the fix, where that is an edit. It is for reading: Patch makes
	// the one to apply.
	Diff string `json:"diff,omitempty"`
	// Untried says that no plan has judged that edit.
	Untried bool `json:"untried,omitempty"`

	fix        codeFix
	writeBacks []*writeBack
	// pointed is set once Location is that of the user's own input.
	pointed bool
	// diffs are joined into Diff, and lastHeader names the file of the last.
	diffs      []string
	lastHeader string
	// details are appended to Fix: one for each instance that needs its own.
	details []string
}

// Step is one link in a chain.
type Step struct {
	What     string `json:"what"`
	Location string `json:"location,omitempty"`
}

// Report is the explanation of a plan.
type Report struct {
	// Findings are sorted worst first.
	Findings []*Finding `json:"findings"`
	// OwnEdits are all the other changes in the plan.
	OwnEdits []OwnEdit `json:"own_edits,omitempty"`
	// Skipped says which checks could not be made, and why.
	Skipped []string `json:"skipped,omitempty"`
	// Notes say what else to know before following a fix.
	Notes []string `json:"notes,omitempty"`

	// code has the edits that are offered.
	code *eval.Code
}

// analysis is the working state of one call of Analyze.
type analysis struct {
	Input
	*planIndex
	run        *eval.Run
	traces     map[traceKey][]source
	waits      map[wait][]*resource
	reasons    map[reasonKey][]reason
	pendings   map[node][]*resource
	findings   map[findingKey]*Finding
	fixedLines map[fixedLine]bool
	newLocals  map[string]localUse

	// codeIsNewer is set where the code was edited after the plan was saved.
	codeIsNewer bool
	// lacksValues reports whether the variables have other values here than in a saved plan.
	lacksValues func() bool

	removesOracleTags map[*resource]bool
}

type findingKey struct {
	kind  Kind
	cause string
}

func newAnalysis(in Input) *analysis {
	in.Tool = cmp.Or(in.Tool, "terraform")
	a := &analysis{
		Input:      in,
		planIndex:  indexPlan(in.Plan),
		traces:     map[traceKey][]source{},
		waits:      map[wait][]*resource{},
		reasons:    map[reasonKey][]reason{},
		pendings:   map[node][]*resource{},
		findings:   map[findingKey]*Finding{},
		fixedLines: map[fixedLine]bool{},
		newLocals:  map[string]localUse{},

		removesOracleTags: map[*resource]bool{},
	}
	a.run = a.evaluate(in.Code.Code)
	a.lacksValues = sync.OnceValue(a.compareValues)
	// Files that were copied together may be a moment apart, in any order.
	a.codeIsNewer = !in.Saved.IsZero() && in.Code.Modified().Sub(in.Saved) > time.Second
	return a
}

// Analyze explains a plan.
func Analyze(in Input) *Report {
	a := newAnalysis(in)
	if in.Failed {
		a.findUnknownKeys()
	} else {
		a.findEmptyTargets()
	}
	for _, r := range a.changes {
		a.findRecreated(r)
		a.findDestroy(r)
		a.findNeedlessUpdate(r)
		a.findTagVariables(r)
		a.findLostSettings(r)
		a.findHiddenChanges(r)
		a.findStaleProvisioner(r)
	}
	for _, r := range a.changes {
		a.findFollowingUpdate(r)
	}
	a.findDriftNoise()
	return a.report()
}

// finding returns the one finding for a cause. If there is none yet, describe fills in a new one.
func (a *analysis) finding(kind Kind, cause string, describe func(*Finding)) *Finding {
	key := findingKey{kind, cause}
	if a.findings[key] == nil {
		a.findings[key] = &Finding{Kind: kind}
		describe(a.findings[key])
	}
	return a.findings[key]
}

// affect records an effect. Of the chains, the shortest to a destroy is kept.
func (f *Finding) affect(r *resource, chain []Step) {
	destroys := r.destructive()
	hadDestroy := len(f.Destroys) > 0
	if f.Chain == nil || destroys && !hadDestroy || destroys == hadDestroy && len(chain) < len(f.Chain) {
		f.Chain = chain
	}
	f.Affected = append(f.Affected, r.address)
	if destroys {
		f.Destroys = append(f.Destroys, r.address)
	}
}

// rank puts destroys first, then lost settings, and what is harmless last.
func (f *Finding) rank() int {
	switch {
	case len(f.Destroys) > 0:
		return 0
	case f.Kind == LostSetting || f.Kind == Refused:
		return 1
	case f.Kind == Noise:
		return 3
	}
	return 2
}

func (a *analysis) report() *Report {
	report := &Report{Findings: []*Finding{}, Skipped: slices.Clone(a.Code.skipped)}
	if a.codeIsNewer {
		report.Skipped = append(report.Skipped,
			"Hidden changes: the code is newer than the plan, so any later edit would look like one. Plan again.")
	}
	for _, key := range slices.SortedFunc(maps.Keys(a.findings), func(x, y findingKey) int {
		return cmp.Or(cmp.Compare(x.kind, y.kind), cmp.Compare(x.cause, y.cause))
	}) {
		f := a.findings[key]
		if len(f.Affected) == 0 && f.Kind != EmptyTarget && f.Kind != UnknownForEach {
			continue
		}
		if a.Only != nil && !slices.ContainsFunc(f.Affected, func(address string) bool { return a.Only[address] }) {
			continue
		}
		f.Affected = sortedSet(f.Affected)
		f.Destroys = sortedSet(f.Destroys)
		f.Fix += strings.Join(sortedSet(f.details), "")
		if f.fix.inInstalledModule != "" && !a.Code.outline {
			f.Fix += "\n" + f.fix.inInstalledModule + " belongs to an installed module, " +
				"so the patch leaves it alone: change the module at its source, or use a copy of it."
		}
		report.Findings = append(report.Findings, f)
	}
	if a.HasVars() && len(report.Findings) > 0 {
		report.Notes = []string{
			"Add your -var flags to any command above. They are left out, since they may be secret.",
		}
	}
	report.OwnEdits = a.ownEdits(report.Findings)
	slices.SortStableFunc(report.Findings, func(x, y *Finding) int {
		return cmp.Or(x.rank()-y.rank(), len(y.Destroys)-len(x.Destroys), len(y.Affected)-len(x.Affected))
	})
	a.propose(report)
	return report
}

func sortedSet(items []string) []string {
	slices.Sort(items)
	return append([]string{}, slices.Compact(items)...)
}

func stepAt(r hcl.Range, what string) Step { return Step{What: what, Location: location(r)} }

func location(r hcl.Range) string {
	if r.Filename == "" || r.Filename == outlineFile {
		return ""
	}
	return lang.Location(r)
}
