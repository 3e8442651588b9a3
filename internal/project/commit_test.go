package project

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// store keeps a state in memory, and notes what the folder held during the push.
type store struct {
	dir           string
	data          []byte
	refusal       error
	code, imports string
}

func (s *store) Backend() (state.Backend, error)      { return state.Backend{Type: "local"}, nil }
func (s *store) Pull(context.Context) ([]byte, error) { return s.data, nil }

func (s *store) Push(_ context.Context, data []byte) error {
	s.code = s.read("main.tf")
	s.imports = s.read(ImportsFile)
	if s.refusal == nil {
		s.data = data
	}
	return s.refusal
}

func (s *store) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(s.dir, name)) // one that is missing reads as ""
	return string(content)
}

func TestOrderOfWrites(t *testing.T) {
	type folder struct{ code, imports string }
	for name, c := range map[string]struct {
		stateFirst       bool
		refusal          error
		duringPush, last folder
		unfinished       bool
	}{
		"a binding": {duringPush: folder{"new", "import"}, last: folder{"new", ""}},
		"a refused binding": {
			refusal: errors.New("403"), duringPush: folder{"new", "import"}, last: folder{"new", "import"},
			unfinished: true,
		},
		"a release":         {stateFirst: true, last: folder{"new", ""}},
		"a refused release": {stateFirst: true, refusal: errors.New("403")},
	} {
		s := &store{dir: t.TempDir(), refusal: c.refusal}
		f, err := Acquire(s.dir)
		must(t, err)
		tx, err := state.Begin(t.Context(), s)
		must(t, err)
		update := &Update{Files: map[string][]byte{"main.tf": []byte("new")}, State: tx.State.Clone(), Pushes: true}
		update.stateFirst = c.stateFirst
		update.importsUntilPush = []byte("import")
		must(t, update.State.Put(state.Entry{Address: subnet, Provider: "p", Attributes: model.Object{"id": "s"}}))

		_, err = f.Commit(t.Context(), update, tx)
		_, unfinished := errors.AsType[*Unfinished](err)
		if !errors.Is(err, c.refusal) || unfinished != c.unfinished {
			t.Errorf("%s: got %v", name, err)
		}
		if got := (folder{s.code, s.imports}); got != c.duringPush {
			t.Errorf("%s: during the push the folder had %+v", name, got)
		}
		if got := (folder{s.read("main.tf"), s.read(ImportsFile)}); got != c.last {
			t.Errorf("%s: in the end the folder had %+v", name, got)
		}
		must(t, f.Close())
	}
}
