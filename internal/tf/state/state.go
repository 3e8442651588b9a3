// Package state reads and edits a Terraform state document. What it does not
// change, it keeps: other providers' entries, data sources, deposed objects,
// outputs, and fields that it has never heard of.
package state

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/go-uuid"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tfsync/tfsync/internal/model"
)

const formatVersion = 4

// oldestWriter stands in a new state for the release that wrote it. Without
// one, OpenTofu refuses to encrypt the file.
const oldestWriter = "1.5.7"

// ErrEncrypted is OpenTofu's encrypted state.
var ErrEncrypted = errors.New("the state is encrypted by OpenTofu, and tfsync cannot read that: " +
	"decrypt it with an `unencrypted` method for this run, or use import.sh or imports.tf")

// fields is a JSON object whose values are decoded only on demand.
type fields map[string]json.RawMessage

// State is one state document. Reading is safe from many goroutines.
type State struct {
	Serial  uint64
	Lineage string

	rest   fields
	data   []block // data sources, which are never edited
	blocks map[model.Address]fields
	// Instances are replaced and never changed, so clones can share them.
	current map[model.Address]fields
	deposed map[model.Address][]fields
}

// block is the state of one resource block.
type block struct {
	fields    fields
	instances []fields
}

// Parse reads a state. No data at all is an empty state with a new lineage.
func Parse(data []byte) (*State, error) {
	s := &State{
		rest:    fields{},
		blocks:  map[model.Address]fields{},
		current: map[model.Address]fields{},
		deposed: map[model.Address][]fields{},
	}
	// PowerShell's > writes UTF-16.
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	data = bytes.TrimSpace(data)
	if len(data) > 0 {
		if err := s.decode(data); err != nil {
			return nil, err
		}
	}
	if s.Lineage == "" {
		s.Lineage, err = uuid.GenerateUUID()
	}
	return s, err
}

func (s *State) decode(data []byte) error {
	var blocks []block
	dec := json.NewDecoder(bytes.NewReader(data))
	err := decodeObject(dec, s.rest, "resources", func() error {
		return decodeList(dec, func() error {
			b := block{fields: fields{}}
			err := decodeObject(dec, b.fields, "instances", func() error { return dec.Decode(&b.instances) })
			blocks = append(blocks, b)
			return err
		})
	})
	version, hasVersion := s.rest["version"]
	switch {
	case s.rest["encrypted_data"] != nil:
		return ErrEncrypted
	case hasVersion && get[int](s.rest, "version") != formatVersion:
		return fmt.Errorf("the state has format version %.20s, and tfsync knows only version %d: "+
			"upgrade tfsync if it is newer, or let a current Terraform rewrite it if it is older",
			version, formatVersion)
	case err != nil || dec.InputOffset() != int64(len(data)):
		// The decoder's own message can quote the text, which may be a secret.
		return fmt.Errorf("the state is not valid JSON after byte %d: restore it from a backup", dec.InputOffset())
	case !hasVersion:
		return errors.New("this is not a Terraform state, since it has no version: " +
			"use the output of `terraform state pull`")
	}
	s.Serial = get[uint64](s.rest, "serial")
	s.Lineage = get[string](s.rest, "lineage")
	for _, b := range blocks {
		if err := s.index(b); err != nil {
			return err
		}
	}
	return nil
}

// decodeObject reads an object into raw fields, but for one that it leaves to
// nested. Decoding each level by itself would scan a large state many times.
func decodeObject(dec *json.Decoder, into fields, name string, nested func() error) error {
	return decodeMembers(dec, '{', func() error {
		token, err := dec.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string)
		if key == name {
			return nested()
		}
		var raw json.RawMessage
		err = dec.Decode(&raw)
		into[key] = raw
		return err
	})
}

func decodeList(dec *json.Decoder, element func() error) error {
	return decodeMembers(dec, '[', element)
}

func decodeMembers(dec *json.Decoder, open json.Delim, member func() error) error {
	token, err := dec.Token()
	if err != nil || token == nil {
		return err
	}
	if token != open {
		return fmt.Errorf("expected %v", open)
	}
	for dec.More() {
		if err := member(); err != nil {
			return err
		}
	}
	_, err = dec.Token()
	return err
}

func (s *State) index(b block) error {
	if mode := get[string](b.fields, "mode"); mode == "data" {
		s.data = append(s.data, b)
		return nil
	} else if mode != "managed" {
		return fmt.Errorf("the state is damaged: a resource has the unknown mode %.20q; restore it from a backup", mode)
	}
	addr := model.Address{
		Module: get[string](b.fields, "module"),
		Type:   get[string](b.fields, "type"),
		Name:   get[string](b.fields, "name"),
	}
	if addr.Module != "" {
		// Keys in a module path can be escaped in more than one way.
		parsed, err := model.ParseAddress(addr.String())
		if err != nil {
			return fmt.Errorf("the state is damaged: %w", err)
		}
		addr = parsed
	}
	s.blocks[addr] = b.fields
	for _, instance := range b.instances {
		switch key := get[any](instance, "index_key").(type) {
		case model.Number:
			addr.Key = get[int](instance, "index_key")
		case string, nil:
			addr.Key = key
		default:
			return fmt.Errorf("the state is damaged: %s has a key that is neither a string nor a number", addr.Block())
		}
		switch {
		case get[string](instance, "deposed") != "":
			s.deposed[addr] = append(s.deposed[addr], instance)
		case s.current[addr] != nil:
			return fmt.Errorf("the state is damaged: it holds %s twice; restore it from a backup", addr)
		default:
			s.current[addr] = instance
		}
	}
	return nil
}

// get decodes a field, or returns the zero value if it is absent or of another type.
func get[T any](f fields, name string) (v T) {
	if raw, ok := f[name]; ok {
		dec := json.NewDecoder(bytes.NewReader(raw))
		dec.UseNumber()
		_ = dec.Decode(&v)
	}
	return v
}

// with returns the fields, and further values, ready to be encoded.
func (f fields) with(more map[string]any) map[string]any {
	for name, raw := range f {
		if _, ok := more[name]; !ok {
			more[name] = raw
		}
	}
	return more
}

// Bytes encodes the state.
func (s *State) Bytes() ([]byte, error) {
	resources := []any{}
	for _, b := range s.data {
		resources = append(resources, b.fields.with(map[string]any{"instances": b.instances}))
	}
	addrs := slices.AppendSeq(slices.Collect(maps.Keys(s.current)), maps.Keys(s.deposed))
	slices.SortFunc(addrs, model.Address.Compare)
	instances := map[model.Address][]fields{}
	for _, addr := range slices.Compact(addrs) {
		at := addr.Block()
		if instance, ok := s.current[addr]; ok {
			instances[at] = append(instances[at], instance)
		}
		instances[at] = append(instances[at], s.deposed[addr]...)
	}
	for _, at := range slices.SortedFunc(maps.Keys(instances), model.Address.Compare) {
		resources = append(resources, s.blocks[at].with(map[string]any{"instances": instances[at]}))
	}
	header := map[string]any{"version": formatVersion, "serial": s.Serial, "lineage": s.Lineage, "resources": resources}
	if s.rest["terraform_version"] == nil {
		header["terraform_version"] = oldestWriter
	}
	return json.Marshal(s.rest.with(header))
}

// Clone returns a copy that can be edited by itself.
func (s *State) Clone() *State {
	c := *s
	c.blocks = maps.Clone(s.blocks)
	c.current = maps.Clone(s.current)
	c.deposed = maps.Clone(s.deposed)
	return &c
}

// Changes returns the addresses that were put, removed or moved since before,
// sorted. An entry that was put back as it was is no change.
func (s *State) Changes(before *State) []model.Address {
	var changed []model.Address
	sameText := func(a, b json.RawMessage) bool { return bytes.Equal(a, b) }
	for addr, now := range s.current {
		was, ok := before.current[addr]
		if !ok || s.Provider(addr) != before.Provider(addr) || !maps.EqualFunc(now, was, sameText) {
			changed = append(changed, addr)
		}
	}
	for addr := range before.current {
		if !s.Has(addr) {
			changed = append(changed, addr)
		}
	}
	slices.SortFunc(changed, model.Address.Compare)
	return changed
}

// DataSources returns what each data source last gave. The type in its address starts with "data.".
func (s *State) DataSources() map[model.Address]Entry {
	entries := map[model.Address]Entry{}
	for _, b := range s.data {
		addr := model.Address{
			Module: get[string](b.fields, "module"),
			Type:   "data." + get[string](b.fields, "type"),
			Name:   get[string](b.fields, "name"),
		}
		for _, instance := range b.instances {
			addr.Key = get[any](instance, "index_key")
			if _, isIndex := addr.Key.(model.Number); isIndex {
				addr.Key = get[int](instance, "index_key")
			}
			attributes := get[model.Object](instance, "attributes")
			entries[addr] = Entry{Address: addr, Provider: get[string](b.fields, "provider"), Attributes: attributes}
		}
	}
	return entries
}

// Output is the value of a root module's output, with its type as Terraform encodes that.
type Output struct {
	Value     any             `json:"value"`
	Type      json.RawMessage `json:"type"`
	Sensitive bool            `json:"sensitive,omitempty"`
}

// SetOutputs gives some outputs new values.
func (s *State) SetOutputs(outputs map[string]Output) error {
	all := get[fields](s.rest, "outputs")
	if all == nil {
		all = fields{}
	}
	for name, output := range outputs {
		var err error
		if all[name], err = json.Marshal(output); err != nil {
			return fmt.Errorf("cannot encode the output %q: %w", name, err)
		}
	}
	s.rest = maps.Clone(s.rest)
	s.rest["outputs"] = encode(all)
	return nil
}

// Outputs returns the values of the root module's outputs.
func (s *State) Outputs() map[string]any {
	values := map[string]any{}
	for name, output := range get[map[string]struct{ Value any }](s.rest, "outputs") {
		values[name] = output.Value
	}
	return values
}
