package ocisim

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
)

// Recording is a tenancy made of recorded replies, which are served as they
// are: no SDK struct fills in or drops a field.
type Recording struct {
	Entries []*Entry
	// Tenancy, Namespace and Domains are taken from the replies.
	Tenancy, Namespace string
	Domains            []string
}

// Entry is one recorded object.
type Entry struct {
	// Path is the URL path of its list, and its get is at Path/Key. Without a Key, Path is the get.
	Path, Key string
	Body      map[string]any
	// Summary is its item in a list, where that was recorded too. It may be older than Body.
	Summary map[string]any
	// History holds its successive bodies, if it was updated.
	History []map[string]any
}

// MarshalJSON makes an entry the model of a stored object, for Console.Save.
func (e *Entry) MarshalJSON() ([]byte, error) { return json.Marshal(e.Body) }

// Collection is the last step of the entry's path, such as "vcns".
func (e *Entry) Collection() string { return path.Base(e.Path) }

// Text returns a top-level string of the body, or else of the summary, or "".
func (e *Entry) Text(field string) string {
	if text, ok := e.Body[field].(string); ok {
		return text
	}
	text, _ := e.Summary[field].(string)
	return text
}

// FromOracle reports whether the entry is one that all tenancies share, such as a platform image.
func (e *Entry) FromOracle() bool {
	return e.Text(compartmentField) == "" && (e.Collection() == "images" || e.Collection() == "volumeBackupPolicies")
}

// ReadRecording reads the JSON files in and below a folder. Each is a list of entries.
func ReadRecording(dir string) (*Recording, error) {
	r := &Recording{}
	files := os.DirFS(dir)
	err := fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".json" {
			return err
		}
		entries, err := readEntries(files, name)
		r.Entries = append(r.Entries, entries...)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("read the recording in %s: %w", dir, err)
	}
	domains := map[string]bool{}
	for _, e := range r.Entries {
		if id := e.Text(compartmentField); strings.HasPrefix(id, "ocid1.tenancy.") {
			r.Tenancy = id
		}
		if e.Collection() == "b" {
			r.Namespace = e.Text("namespace")
		}
		if domain := e.Text("availabilityDomain"); domain != "" {
			domains[domain] = true
		}
	}
	r.Domains = slices.Sorted(maps.Keys(domains))
	r.addLaterFields()
	return r, nil
}

func readEntries(files fs.FS, name string) ([]*Entry, error) {
	text, err := fs.ReadFile(files, name)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	// A float would round the sizes of file systems.
	decoder.UseNumber()
	var entries []*Entry
	if err := decoder.Decode(&entries); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return entries, nil
}

// In returns the entries of a collection.
func (r *Recording) In(collection string) []*Entry {
	return slices.DeleteFunc(slices.Clone(r.Entries), func(e *Entry) bool { return e.Collection() != collection })
}

// Find returns the first entry with a key, or nil.
func (r *Recording) Find(key string) *Entry {
	if i := slices.IndexFunc(r.Entries, func(e *Entry) bool { return e.Key == key }); i >= 0 && key != "" {
		return r.Entries[i]
	}
	return nil
}

// addLaterFields adds the four fields that old replies lack, and that the
// provider cannot do without.
func (r *Recording) addLaterFields() {
	for i, bucket := range r.In("b") {
		setDefault(bucket.Body, "id", fmt.Sprintf("ocid1.bucket.oc1.phx.recorded%d", i+1))
	}
	for _, configuration := range r.In("autoScalingConfigurations") {
		for _, policy := range objectsIn(configuration.Body["policies"]) {
			for _, rule := range objectsIn(policy["rules"]) {
				metric, _ := rule["metric"].(map[string]any)
				setDefault(metric, "metricSource", "COMPUTE_AGENT")
			}
		}
	}
	topics := r.In("topics")
	for _, subscription := range r.In("subscriptions") {
		topic := r.Find(subscription.Text("topicId"))
		if topic == nil && len(topics) > 0 {
			topic = topics[0]
		}
		if topic != nil {
			setDefault(subscription.Body, "topicId", topic.Key)
			setDefault(subscription.Body, compartmentField, topic.Text(compartmentField))
		}
	}
}

func setDefault(object map[string]any, field string, value any) {
	if object != nil && object[field] == nil {
		object[field] = value
	}
}

func objectsIn(list any) (objects []map[string]any) {
	items, _ := list.([]any)
	for _, item := range items {
		if object, ok := item.(map[string]any); ok {
			objects = append(objects, object)
		}
	}
	return objects
}
