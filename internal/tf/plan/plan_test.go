package plan_test

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfsync/tfsync/internal/tf/plan"
)

func TestSummaryNamesAllThatIsPending(t *testing.T) {
	parsed, err := plan.Parse([]byte(`{"format_version": "1.2",
	"resource_changes": [
		{"address": "a.same", "change": {"actions": ["no-op"]}},
		{"address": "data.a.read", "change": {"actions": ["read"]}},
		{"address": "a.new", "change": {"actions": ["create"]}},
		{"address": "a.marked", "change": {"actions": ["update"], "before": {"a": 1}, "after": {"a": 1}}},
		{"address": "a.unknown", "change": {"actions": ["update"], "before": {}, "after": {},
			"after_unknown": {"a": true}}},
		{"address": "a.swapped", "change": {"actions": ["create", "delete"]}},
		{"address": "a.released", "change": {"actions": ["forget"]}},
		{"address": "a.imported", "change": {"actions": ["no-op"], "importing": {"id": "1"}}},
		{"address": "a.to", "previous_address": "a.from", "change": {"actions": ["no-op"]}}
	],
	"output_changes": {"same": {"actions": ["no-op"]}, "ip": {"actions": ["update"]}}}`))
	if err != nil {
		t.Fatal(err)
	}
	want := []string{
		"create a.new", "update a.marked (only its sensitive marks in the state; no value changes)", "update a.unknown",
		"replace a.swapped", "forget a.released",
		"import a.imported", "move a.from to a.to", "change output.ip",
	}
	if diff := cmp.Diff(want, plan.Summarize(parsed).Lines()); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyNothingIsEmpty(t *testing.T) {
	if !(plan.Summary{}).Empty() {
		t.Error("an empty summary is not empty")
	}
	for _, s := range []plan.Summary{
		{Changes: []plan.Change{{}}}, {Imports: []string{"a.b"}}, {Moves: []plan.Move{{}}}, {Outputs: []string{"ip"}},
	} {
		if s.Empty() {
			t.Errorf("%+v is empty", s)
		}
	}
}

func TestParseTellsAFailedRun(t *testing.T) {
	parsed, err := plan.Parse([]byte(`{"format_version": "1.2", "errored": true}`))
	if parsed == nil || !errors.Is(err, plan.ErrPartial) {
		t.Errorf("got %v, %v", parsed, err)
	}
	if _, err := plan.Parse([]byte(`{}`)); err == nil {
		t.Error("a document without a version was taken for a plan")
	}
}

func TestLogIsEmptyOnlyOnEvidence(t *testing.T) {
	const nothing = `{"type": "change_summary", "changes": {"add": 0, "remove": 0, "operation": "plan"}}` + "\n"
	for name, c := range map[string]struct {
		log   string
		empty bool
	}{
		"no changes":       {nothing, true},
		"other lines":      {"Acquiring state lock\n" + nothing, true},
		"a settled output": {nothing + `{"type": "outputs", "outputs": {"ip": {"action": "noop"}}}`, true},
		"drift alone":      {`{"type": "resource_drift", "change": {"action": "update"}}` + "\n" + nothing, true},
		"no summary":       {`{"type": "version"}`, false},
		"a count":          {`{"type": "change_summary", "changes": {"add": 0, "import": 1}}`, false},
		"a move":           {`{"type": "planned_change", "change": {"action": "move"}}` + "\n" + nothing, false},
		"an output":        {nothing + `{"type": "outputs", "outputs": {"ip": {"action": "create"}}}`, false},
		"an error":         {nothing + `{"type": "diagnostic", "diagnostic": {"severity": "error"}}`, false},
	} {
		if got := plan.ReadLog([]byte(c.log)).Empty; got != c.empty {
			t.Errorf("%s: empty is %v", name, got)
		}
	}
}
