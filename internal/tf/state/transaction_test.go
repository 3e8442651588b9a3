package state

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/model"
)

// memoryStore is a backend that holds one state.
type memoryStore struct {
	data []byte
	// refusal is the error of every push, and losesPushes has each succeed without effect.
	refusal     error
	losesPushes bool
}

func (m *memoryStore) Backend() (Backend, error) {
	return Backend{Type: "http", Workspace: "default"}, nil
}

func (m *memoryStore) Pull(context.Context) ([]byte, error) { return m.data, nil }

func (m *memoryStore) Push(_ context.Context, data []byte) error {
	if m.refusal == nil && !m.losesPushes {
		m.data = data
	}
	return m.refusal
}

// commitServer binds a second server in a transaction. meanwhile runs between the pull and the commit.
func commitServer(t *testing.T, store *memoryStore, id string, meanwhile func()) (Receipt, error) {
	t.Helper()
	store.data = []byte(document)
	tx, err := Begin(t.Context(), store)
	if err != nil {
		t.Fatal(err)
	}
	edited := tx.State.Clone()
	second := model.Address{Type: server.Type, Name: "second"}
	if err := edited.Put(Entry{Address: second, Provider: "p", Attributes: model.Object{"id": id}}); err != nil {
		t.Fatal(err)
	}
	meanwhile()
	return tx.Commit(t.Context(), edited, func(old []byte) (string, error) {
		if string(old) != document {
			t.Error("the backup is not the state as it was pulled")
		}
		return "backup.tfstate", nil
	})
}

func TestCommitPushesTheNextSerial(t *testing.T) {
	store := &memoryStore{}
	receipt, err := commitServer(t, store, "ocid1.instance.2", func() {})
	if err != nil || receipt.Changed != 1 || receipt.Backup != "backup.tfstate" {
		t.Fatalf("the receipt is %+v, with %v", receipt, err)
	}
	if pushed := parse(t, string(store.data)); pushed.Serial != 8 || pushed.Lineage != "abc" {
		t.Errorf("serial %d of %s was pushed", pushed.Serial, pushed.Lineage)
	}
}

func TestCommitNoticesAnotherWriter(t *testing.T) {
	store := &memoryStore{}
	theirs := strings.Replace(document, `"serial": 7`, `"serial": 8`, 1)
	_, err := commitServer(t, store, "ocid1.instance.2", func() { store.data = []byte(theirs) })
	if !errors.Is(err, ErrRaced) || string(store.data) != theirs {
		t.Errorf("the error is %v, and the other's state must stay", err)
	}
}

func TestCommitThatFails(t *testing.T) {
	for _, c := range []struct {
		store memoryStore
		id    string
		want  string
	}{
		{memoryStore{}, "ocid1.instance.1", "would both hold ocid1.instance.1"},
		{memoryStore{refusal: errors.New("Error acquiring the state lock")}, "ocid1.instance.2", "is locked"},
		{memoryStore{refusal: errors.New("disk full")}, "ocid1.instance.2", "the state is as it was: disk full"},
		{memoryStore{losesPushes: true}, "ocid1.instance.2", "The state from before is in backup.tfstate"},
	} {
		_, err := commitServer(t, &c.store, c.id, func() {})
		if err == nil || !strings.Contains(err.Error(), c.want) || string(c.store.data) != document {
			t.Errorf("got %v, want %q and the old state", err, c.want)
		}
	}
}

func TestRefreshGivesOnlyItsObjects(t *testing.T) {
	stored := parse(t, document)
	refreshed := parse(t, strings.NewReplacer("9007199254740993", "1", `"outputs"`, `"dropped"`).Replace(document))
	merged := stored.WithObjectsOf(refreshed)
	entry, _ := merged.Get(server)
	if entry.Attributes["size"] != model.Number("1") || len(merged.Outputs()) != 1 {
		t.Errorf("the size is %v and the outputs %v, want the new size and the old outputs",
			entry.Attributes["size"], merged.Outputs())
	}
	if moved := parse(t, strings.Replace(document, `"this"`, `"that"`, 1)); stored.WithObjectsOf(moved) != nil {
		t.Error("a move was taken over, so a plan would not show it")
	}
	if elsewhere := parse(t, strings.Replace(document, "].home", "].standby", 1)); stored.HasProvidersOf(elsewhere) {
		t.Error("another provider configuration went unnoticed")
	}
}
