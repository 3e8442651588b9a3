package app

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/importer"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/tf/exec"
	"github.com/tfsync/tfsync/internal/tf/plan"
)

// Verdict is what the closing plan said.
type Verdict struct {
	Tool string `json:"tool"`
	// Empty means that nothing is pending but the imports that tfsync left in imports.tf.
	Empty bool `json:"empty"`
	// Imports counts the import blocks that the plan would carry out.
	Imports int           `json:"imports,omitempty"`
	Changes []plan.Change `json:"changes"`
	Moves   []plan.Move   `json:"moves,omitempty"`
	Outputs []string      `json:"outputs,omitempty"`
	// Pending says in words all that keeps the plan from being empty.
	Pending []string `json:"-"`
	// Explanation is nil unless there are changes.
	*Explanation
}

// Outcome is Differences unless the plan was empty or skipped.
func (v *Verdict) Outcome() Outcome {
	if v != nil && !v.Empty {
		return Differences
	}
	return Done
}

// verify runs the closing plan. Bound are the addresses that the command put
// into state. It returns nil under --no-verify.
func (s *session) verify(ctx context.Context, bound ...model.Address) (*Verdict, error) {
	if s.NoVerify {
		return nil, nil
	}
	planned, err := during(s.Progress, "Proving it with "+s.tool.Name()+" plan", func() (*tfjson.Plan, error) {
		return s.tool.Plan(ctx, exec.PlanOptions{Args: s.planArgs(), OnlyChanges: true})
	})
	if err != nil {
		return nil, fmt.Errorf("everything was written, but the closing plan failed: %w", s.credentials.Explain(err))
	}
	v := s.verdictOf(planned)
	if len(v.Changes) > 0 {
		v.Explanation, err = s.explain(planned, bound)
	}
	return v, err
}

func (s *session) verdictOf(planned *tfjson.Plan) *Verdict {
	// Without the file, no import is one of tfsync's.
	blocks, _ := os.ReadFile(filepath.Join(s.Dir, project.ImportsFile))
	return newVerdict(s.tool.Name(), plan.Summarize(planned), importer.Waiting(blocks))
}

// newVerdict does not hold against a plan the imports that wait on purpose.
func newVerdict(tool string, summary plan.Summary, waiting map[model.Address]bool) *Verdict {
	imports := len(summary.Imports)
	summary.Imports = slices.DeleteFunc(slices.Clone(summary.Imports), func(text string) bool {
		addr, err := model.ParseAddress(text)
		return err == nil && waiting[addr]
	})
	return &Verdict{
		Tool:    tool,
		Empty:   summary.Empty(),
		Imports: imports,
		Changes: append([]plan.Change{}, summary.Changes...),
		Moves:   summary.Moves,
		Outputs: summary.Outputs,
		Pending: summary.Lines(),
	}
}
