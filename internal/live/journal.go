package live

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"sync"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/provider"
)

// Journal keeps each read on disk, so that a run which is stopped can go on from
// there. It only saves time: whatever cannot be stored or loaded is read again.
type Journal struct {
	path    string
	earlier map[string]journalEntry

	mu   sync.Mutex
	file *os.File
}

type journalEntry struct {
	Key     string       `json:"key"`
	State   model.Object `json:"state"`
	Private []byte       `json:"private"`
}

// Resume makes the reader use a journal, which holds secrets as state does. Call
// it before the first read.
func (r *Reader) Resume(path string) *Journal {
	j := &Journal{path: path, earlier: map[string]journalEntry{}}
	data, _ := os.ReadFile(path)
	for line := range bytes.Lines(data) {
		var entry journalEntry
		decoder := json.NewDecoder(bytes.NewReader(line))
		decoder.UseNumber()
		// A run that was killed may have left half a line.
		if decoder.Decode(&entry) == nil {
			j.earlier[entry.Key] = entry
		}
	}
	r.journal = j
	return j
}

// journalKey holds all that a read depends on. The binary's name has its version.
func journalKey(binary string, o *catalog.Object) string {
	return filepath.Base(binary) + " " + o.Type.Name + " " + o.Region + " " + o.ID + " " + o.Fingerprint
}

func (j *Journal) load(binary string, o *catalog.Object) (provider.Instance, bool) {
	if j == nil {
		return provider.Instance{}, false
	}
	entry, ok := j.earlier[journalKey(binary, o)]
	return provider.Instance{Type: o.Type.Name, State: entry.State, Private: entry.Private}, ok
}

func (j *Journal) store(binary string, o *catalog.Object, in provider.Instance) {
	if j == nil || o.Fingerprint == "" {
		return
	}
	line, _ := json.Marshal(journalEntry{journalKey(binary, o), in.State, in.Private})
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.file == nil {
		j.file, _ = os.OpenFile(j.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	}
	// The line break comes first, to end a half line that an earlier run left.
	_, _ = j.file.Write(append([]byte("\n"), line...))
}

// Close leaves the journal for the next run.
func (j *Journal) Close() {
	j.mu.Lock()
	defer j.mu.Unlock()
	_ = j.file.Close()
}

// Discard removes the journal, once what it held is safely written.
func (j *Journal) Discard() {
	j.Close()
	_ = os.Remove(j.path)
}
