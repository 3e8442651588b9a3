package ocisim

import (
	"cmp"
	"crypto/sha256"
	"encoding/base32"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// Object is a stored model with its encoded replies.
type Object struct {
	Kind *Kind
	// Model points to the SDK struct, or to the Entry of a recorded object.
	Model any
	// Region is empty for a global object.
	Region string
	// Fields holds the model's top-level strings by JSON name, and those of its
	// "...Details" objects as "networkDetails.type". Every object has a compartmentId.
	Fields map[string]string

	parent        *Object
	host          string
	seq           uint64 // the order of creation
	body, summary []byte
}

// Gone reports whether the object is in its terminal state.
func (o *Object) Gone() bool { return o.Fields[stateField] == o.Kind.Gone }

// Name returns the object's display name or name.
func (o *Object) Name() string { return cmp.Or(o.Fields["displayName"], o.Fields["name"]) }

// ID returns the object's ID, which is empty for some children.
func (o *Object) ID() string { return cmp.Or(o.Fields["id"], o.Fields[o.Kind.Key]) }

// Parent returns the object whose path this one's continues, or nil.
func (o *Object) Parent() *Object { return o.parent }

// Live reports whether neither the object nor one above it has been deleted.
func (o *Object) Live() bool { return !o.Gone() && (o.parent == nil || o.parent.Live()) }

// indexKey names the objects of a kind that have one value in one field, or
// one parent. With neither it names them all.
type indexKey struct {
	kind         *Kind
	parent       *Object
	field, value string
}

type store struct {
	kinds     map[reflect.Type]*Kind
	kindOrder []*Kind
	byModel   map[any]*Object
	byID      map[string]*Object
	index     map[indexKey]map[*Object]struct{}
	// lists keeps sorted results until the next change, so that later pages cost no search.
	lists *sync.Map

	seq         uint64
	counters    map[string]int
	defaultTags map[string]map[string]any
}

func newStore() store {
	return store{
		kinds:    map[reflect.Type]*Kind{},
		byModel:  map[any]*Object{},
		byID:     map[string]*Object{},
		index:    map[indexKey]map[*Object]struct{}{},
		lists:    &sync.Map{},
		counters: map[string]int{},
	}
}

func kindFor[T any](s *Sim) *Kind {
	t := reflect.TypeFor[T]()
	k := s.kinds[t]
	if k == nil {
		panic(fmt.Sprintf("ocisim: no kind has the model %s", t))
	}
	return k
}

func (s *store) object(model any) *Object {
	o := s.byModel[model]
	if o == nil {
		panic(fmt.Sprintf("ocisim: this %T is not in the tenancy", model))
	}
	return o
}

func (k *Kind) indexes(field string) bool {
	switch field {
	case k.Key, k.AltKey, "id", "name", "displayName", "domain", "ipAddress":
		return true
	}
	return strings.HasSuffix(field, "Id")
}

func (o *Object) indexKeys() []indexKey {
	keys := []indexKey{{kind: o.Kind}, {kind: o.Kind, parent: o.parent}}
	for field, value := range o.Fields {
		if o.Kind.indexes(field) {
			keys = append(keys, indexKey{kind: o.Kind, field: field, value: value})
		}
	}
	return keys
}

// put encodes an object's model and indexes it afresh.
func (s *store) put(o *Object) {
	s.drop(o)
	if err := o.encode(); err != nil {
		panic(fmt.Sprintf("ocisim: %T: %v", o.Model, err))
	}
	for _, key := range o.indexKeys() {
		if s.index[key] == nil {
			s.index[key] = map[*Object]struct{}{}
		}
		s.index[key][o] = struct{}{}
	}
	s.byModel[o.Model] = o
	if id := o.Fields["id"]; id != "" && o.parent == nil {
		s.byID[id] = o
	}
}

func (s *store) drop(o *Object) {
	for _, key := range o.indexKeys() {
		delete(s.index[key], o)
	}
	delete(s.byModel, o.Model)
	if s.byID[o.Fields["id"]] == o {
		delete(s.byID, o.Fields["id"])
	}
	s.lists.Clear()
}

// where returns, oldest first, the objects of a kind whose fields have the given values.
func (s *store) where(k *Kind, parent *Object, fields map[string]string) []*Object {
	smallest := s.index[indexKey{kind: k, parent: parent}]
	for field, value := range fields {
		set := s.index[indexKey{kind: k, field: field, value: value}]
		if k.indexes(field) && len(set) < len(smallest) {
			smallest = set
		}
	}
	var found []*Object
	for o := range smallest {
		if (parent == nil || o.parent == parent) && o.has(fields) {
			found = append(found, o)
		}
	}
	slices.SortFunc(found, func(a, b *Object) int { return cmp.Compare(a.seq, b.seq) })
	return found
}

func (o *Object) has(fields map[string]string) bool {
	for field, value := range fields {
		if o.Fields[field] != value {
			return false
		}
	}
	return true
}

// encode sets the body, summary and Fields from the model.
func (o *Object) encode() (err error) {
	if model, ok := o.Model.(interface{ ValidateEnumValue() (bool, error) }); ok {
		if _, err := model.ValidateEnumValue(); err != nil {
			return err
		}
	}
	o.body, err = json.Marshal(o.Model)
	if err != nil {
		return err
	}
	var members map[string]json.RawMessage
	if err := json.Unmarshal(o.body, &members); err != nil {
		return err
	}
	fields := map[string]string{compartmentField: o.Fields[compartmentField]}
	maps.Copy(fields, o.Kind.Implied)
	collectStrings(fields, "", members)
	entry, recorded := o.Model.(*Entry)
	if recorded {
		// A recorded reply may name a compartment of another tenancy, so the loader has chosen one.
		fields[compartmentField] = o.Fields[compartmentField]
	}
	o.Fields = fields

	switch {
	case recorded && entry.Summary != nil:
		o.summary, err = json.Marshal(entry.Summary)
	case !recorded && o.Kind.Summarize != nil:
		o.summary, err = json.Marshal(o.Kind.Summarize(o.Model))
	case o.Kind.Summary != nil:
		for _, field := range o.Kind.unlisted {
			delete(members, field)
		}
		o.summary, err = json.Marshal(members)
	default:
		o.summary = o.body
	}
	return err
}

func collectStrings(into map[string]string, prefix string, members map[string]json.RawMessage) {
	for name, raw := range members {
		var text string
		var nested map[string]json.RawMessage
		switch {
		case raw[0] == '"' && json.Unmarshal(raw, &text) == nil:
			into[prefix+name] = text
		case strings.HasSuffix(name, "Details") && json.Unmarshal(raw, &nested) == nil:
			collectStrings(into, prefix+name+".", nested)
		}
	}
}

// next counts from 1 for each topic.
func (s *store) next(topic string) int {
	s.counters[topic]++
	return s.counters[topic]
}

// unique derives an opaque string from a name, so that an object keeps its ID
// when a fixture gains other objects.
func (s *Sim) unique(topic string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s/%s/%d", s.name, topic, s.next(topic)))
	return strings.ToLower(base32.StdEncoding.WithPadding(base32.NoPadding).EncodeToString(sum[:]))
}

func (s *Sim) ocid(kind, region, name string) string {
	if key := regionKey(region); region == Ashburn || region == Phoenix {
		region = strings.ToLower(key)
	}
	return fmt.Sprintf("ocid1.%s.%s.%s.aaaaaaaa%s", kind, s.realm, region, s.unique(kind+"/"+region+"/"+name))
}

// regionKey returns the region's airport code, or for other regions a stand-in.
func regionKey(region string) string {
	switch region {
	case Ashburn:
		return "IAD"
	case Phoenix:
		return "PHX"
	case "":
		return ""
	}
	parts := strings.Split(region, "-")
	return strings.ToUpper(parts[len(parts)-2][:3])
}
