package project

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/tfsync/tfsync/internal/model"
)

const lockVersion = 1

// ErrNoLock means that a directory is not a tfsync folder.
var ErrNoLock = errors.New("there is no " + LockFile)

type storedLock struct {
	Version int `json:"version"`
	Lock
	Resources      map[string]storedEntry `json:"resources"`
	OtherResources map[string]storedEntry `json:"other_resources,omitempty"`
}

type storedEntry struct {
	Entry
	Ignore []storedIgnore `json:"ignore,omitempty"`
	// MadePublic says that whatever looks secret here is a literal of the user's.
	MadePublic bool `json:"made_public,omitempty"`
}

type storedIgnore struct {
	Path   model.Path `json:"path"`
	Reason string     `json:"reason,omitempty"`
}

// Lock reads the lock file of a folder that tfsync wrote. For any other, the error is ErrNoLock.
func (f *Folder) Lock() (*Lock, error) {
	l, err := f.AnyLock()
	if err == nil && l.Settings.Layout == Handwritten {
		return nil, fmt.Errorf("%w of an export in %s: name a folder that tfsync made", ErrNoLock, f.Dir)
	}
	return l, err
}

// AnyLock also reads the lock file that a sync has left in a hand-written folder.
func (f *Folder) AnyLock() (*Lock, error) {
	data, err := f.Read(LockFile)
	if err != nil {
		return nil, err
	}
	if data == nil {
		return nil, fmt.Errorf("%w in %s: name a folder that tfsync made, or make one with `tfsync export`",
			ErrNoLock, f.Dir)
	}
	l, err := ParseLock(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.path(LockFile), err)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.ours = slices.Clone(l.Files)
	return l, nil
}

// Bytes encodes the lock: sorted, with one value a line, so that git can merge it.
func (l *Lock) Bytes() ([]byte, error) {
	stored := storedLock{Version: lockVersion, Lock: *l}
	stored.Files = slices.Compact(slices.Sorted(slices.Values(l.Files)))
	stored.Unmanaged = slices.Compact(slices.SortedFunc(slices.Values(l.Unmanaged), func(a, b Unmanaged) int {
		return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(a.ID, b.ID), cmp.Compare(a.Region, b.Region),
			cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Stack, b.Stack))
	}))
	c := codec{variables: l.Variables}
	stored.Resources = c.encodeEntries(l.Entries)
	stored.OtherResources = c.encodeEntries(l.Others)
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	err := enc.Encode(stored)
	return out.Bytes(), err
}

func (c *codec) encodeEntries(entries map[model.Address]*Entry) map[string]storedEntry {
	stored := make(map[string]storedEntry, len(entries))
	for addr, e := range entries {
		s := storedEntry{Entry: *e, MadePublic: !e.Exposed && e.hasSecretsInClear()}
		s.Cloud = c.encodeObject(e.Cloud)
		s.Workbook = c.encodeObject(e.Workbook)
		if s.StateID == s.ID {
			s.StateID = ""
		}
		for _, ignore := range e.Ignore {
			s.Ignore = append(s.Ignore, storedIgnore(ignore))
		}
		stored[addr.String()] = s
	}
	return stored
}

// ParseLock is the inverse of Bytes.
func ParseLock(data []byte) (*Lock, error) {
	data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff")))
	if at := bytes.Index(data, []byte("\n<<<<<<<")); at >= 0 {
		return nil, fmt.Errorf("line %d has a git conflict marker: run `tfsync resolve`, "+
			"which keeps the changes of both sides", lineAt(data, int64(at+1)))
	}
	var stored storedLock
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	dec.DisallowUnknownFields()
	err := dec.Decode(&stored)
	var syntax *json.SyntaxError
	switch {
	case stored.Version > lockVersion:
		return nil, fmt.Errorf("it has format version %d, and this tfsync knows only version %d: upgrade tfsync",
			stored.Version, lockVersion)
	case errors.As(err, &syntax):
		err = fmt.Errorf("line %d: %w", lineAt(data, syntax.Offset), err)
	case err != nil:
	case dec.InputOffset() != int64(len(data)):
		err = fmt.Errorf("text follows line %d", lineAt(data, dec.InputOffset()))
	case stored.Version != lockVersion:
		err = errors.New("it has no version")
	default:
		err = stored.decodeEntries()
	}
	if err != nil {
		return nil, fmt.Errorf("it is damaged (%w): restore it from git or from %s/%s", err, PrivateDir, backupsDir)
	}
	return &stored.Lock, nil
}

func lineAt(data []byte, offset int64) int {
	return 1 + bytes.Count(data[:min(offset, int64(len(data)))], []byte("\n"))
}

func (s *storedLock) decodeEntries() (err error) {
	c := codec{variables: s.Variables, addresses: make(map[string]model.Address, len(s.Resources))}
	if s.Entries, err = c.decodeEntries(s.Resources); err != nil {
		return err
	}
	s.Others, err = c.decodeEntries(s.OtherResources)
	return err
}

func (c *codec) decodeEntries(all map[string]storedEntry) (map[model.Address]*Entry, error) {
	entries := make(map[model.Address]*Entry, len(all))
	for text, stored := range all {
		e := stored.Entry
		c.decode(e.Cloud)
		c.decode(e.Workbook)
		e.Exposed = !stored.MadePublic && e.hasSecretsInClear()
		for _, ignore := range stored.Ignore {
			e.Ignore = append(e.Ignore, model.Ignore{Path: c.path(ignore.Path), Reason: ignore.Reason})
		}
		entries[c.address(text)] = &e
		if c.err != nil {
			return nil, fmt.Errorf("%s: %w", text, c.err)
		}
	}
	return entries, nil
}
