package merge

import (
	"testing"

	"github.com/tfsync/tfsync/internal/model"
)

func TestOnlyTheUsersIgnoreHidesAChange(t *testing.T) {
	for reason, shown := range map[string]int{
		"": 0, "autoscaling owns it": 0, "the provider cannot read it back": 1, "a secret": 1,
	} {
		resource := func(note string) *model.Resource {
			return &model.Resource{
				Config: model.Object{"note": note}, Ignore: []model.Ignore{{Path: model.P("note"), Reason: reason}},
			}
		}
		if m := Merge(testSchema(), resource("a"), resource("b"), resource("a"), Options{}); len(m.Taken) != shown {
			t.Errorf("%q: their change gives %v", reason, m.Taken)
		}
		if m := Merge(testSchema(), resource("a"), resource("a"), resource("b"), Options{}); len(m.Pending) != shown {
			t.Errorf("%q: our edit gives %v", reason, m.Pending)
		}
	}
}

func TestDiffMasksAValueThatItsNeighbourNames(t *testing.T) {
	diffs := Diff(nil, object(t, `'args': ['--password', 'old', '--port', '1']`),
		object(t, `'args': ['--password', 'new', '--port', '2']`))
	if len(diffs) != 2 || !model.IsSecret(diffs[0].Old) || !model.IsSecret(diffs[0].New) || diffs[1].New != "2" {
		t.Errorf("got %#v", diffs)
	}
}
