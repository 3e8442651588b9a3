package state

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfsync/tfsync/internal/model"
)

const document = `{
 "version": 4, "terraform_version": "1.15.5", "serial": 7, "lineage": "abc", "future": {"x": [1e400]},
 "outputs": {"n": {"value": 123456789012345678901234567890.1, "type": "number"}},
 "resources": [
  {"mode": "data", "type": "oci_core_images", "name": "all", "provider": "provider[\"host/oracle/oci\"]",
   "instances": [{"schema_version": 0, "attributes": {"id": "d"}}]},
  {"mode": "managed", "type": "null_resource", "name": "n", "provider": "provider[\"host/hashicorp/null\"]",
   "future": 1,
   "instances": [
    {"index_key": 2, "attributes": {"id": "2"}},
    {"index_key": 10, "status": "tainted", "attributes": {"id": "10"}}]},
  {"module": "module.vm[\"a b\"]", "mode": "managed", "type": "oci_core_instance", "name": "this",
   "provider": "provider[\"host/oracle/oci\"].home",
   "instances": [
    {"index_key": "x", "schema_version": 1,
     "attributes": {"id": "ocid1.instance.1", "size": 9007199254740993, "metadata": {"user_data": "<&>"}},
     "sensitive_attributes": [
       [{"type": "get_attr", "value": "metadata"},
        {"type": "index", "value": {"value": "user_data", "type": "string"}}],
       [{"type": "get_attr", "value": "a"},
        {"type": "index", "value": {"value": 0, "type": "number"}},
        {"type": "get_attr", "value": "b"}]],
     "private": "e30=", "dependencies": ["oci_core_subnet.s"], "create_before_destroy": true, "future": null},
    {"index_key": "x", "deposed": "00000001", "attributes": {"id": "ocid1.instance.0"}}]}],
 "check_results": null}`

var server = model.Address{Module: `module.vm["a b"]`, Type: "oci_core_instance", Name: "this", Key: "x"}

func parse(t testing.TB, text string) *State {
	t.Helper()
	s, err := Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func wantDocument(t *testing.T, s *State, want string) {
	t.Helper()
	got, err := s.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	var trees [2]any
	for i, data := range [][]byte{[]byte(want), got} {
		dec := json.NewDecoder(bytes.NewReader(data))
		dec.UseNumber()
		if err := dec.Decode(&trees[i]); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(trees[0], trees[1]); diff != "" {
		t.Error(diff)
	}
}

func TestNothingIsLost(t *testing.T) {
	wantDocument(t, parse(t, "\ufeff"+strings.ReplaceAll(document, "\n", "\r\n")), document)
}

func TestRebindingChangesOneValue(t *testing.T) {
	before := parse(t, document)
	s := before.Clone()
	e, _ := s.Get(server)
	if diff := cmp.Diff([]model.Path{{"metadata", "user_data"}, {"a", 0, "b"}}, e.Sensitive); diff != "" {
		t.Error(diff)
	}
	if err := s.Put(e); err != nil || len(s.Changes(before)) > 0 {
		t.Errorf("putting an entry back: %v, changes %v", err, s.Changes(before))
	}
	e.Attributes = model.P("id").Set(e.Attributes, "ocid1.instance.2")
	if err := s.Put(e); err != nil {
		t.Fatal(err)
	}
	wantDocument(t, s, strings.Replace(document, "instance.1", "instance.2", 1))
	wantDocument(t, before, document)
	if diff := cmp.Diff([]model.Address{server}, s.Changes(before)); diff != "" {
		t.Error(diff)
	}
}

func TestMoveTakesDeposedObjectsAndRemoveLeavesThem(t *testing.T) {
	s := parse(t, document)
	to := model.Address{Type: "oci_core_instance", Name: "web"}
	if err := s.Move(server, to); err != nil {
		t.Fatal(err)
	}
	moved := strings.NewReplacer(`"module": "module.vm[\"a b\"]", `, "", `"this"`, `"web"`, `"index_key": "x", `, "")
	want := moved.Replace(document)
	wantDocument(t, s, want)
	if s.Move(server, to) == nil || s.Move(s.Addresses()[0], to) == nil {
		t.Error("moved from nowhere, or over an entry")
	}
	s.Remove(to)
	data, _ := s.Bytes()
	if s.Has(to) || !bytes.Contains(data, []byte("instance.0")) || bytes.Contains(data, []byte("instance.1")) {
		t.Errorf("after Remove: %s", data)
	}
}

func TestUnreadableStates(t *testing.T) {
	for text, want := range map[string]string{
		`{"version": 5, "resources": {"new": "shape"}}`:      "format version 5",
		`{"modules": [], "version": 3}`:                      "format version 3",
		`{"format_version": "1.0"}`:                          "not a Terraform state",
		`{"version": 4, "resources": [{"mode": "Managed"}]}`: "unknown mode",
		document[:500]: "not valid JSON",
		document + "}": "not valid JSON",
		`[]`:           "not valid JSON",
		strings.Replace(document, `"deposed": "00000001",`, "", 1): "twice",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %q", text, err, want)
		}
	}
	const encrypted = `{"serial": 1, "meta": {}, "encrypted_data": "AA==", "encryption_version": "v0"}`
	if _, err := Parse([]byte(encrypted)); !errors.Is(err, ErrEncrypted) {
		t.Errorf("got %v, want ErrEncrypted", err)
	}
}

func TestObjectTellsObjectsApart(t *testing.T) {
	object := func(resourceType, alias string, attributes model.Object) string {
		addr := model.Address{Type: resourceType}
		return Entry{Address: addr, Provider: ProviderConfig("h/o/oci", alias), Attributes: attributes}.object()
	}
	table := model.Object{"id": "ocid1.routetable.1"}
	if object("oci_core_route_table", "", table) != object("oci_core_default_route_table", "home", table) {
		t.Error("one route table counts as two")
	}
	ruleOf := func(group string) string { return object("rule", "", model.Object{"id": "A1", "group_id": group}) }
	if ruleOf("ocid1.nsg.1") == ruleOf("ocid1.nsg.2") {
		t.Error("rules of two groups count as one")
	}
	policy := model.Object{"id": "n/a/b/logs/l"}
	if object("policy", "", policy) == object("policy", "home", policy) {
		t.Error("namesakes in two regions count as one")
	}
}

func BenchmarkEditOneOf10000(b *testing.B) {
	s := parse(b, "")
	attributes := model.Object{}
	for i := range 50 {
		attributes[fmt.Sprint("attribute_", i)] = strings.Repeat("v", 30)
	}
	for i := range 10_000 {
		addr := model.Address{Type: "t", Name: "n", Key: i}
		if err := s.Put(Entry{Address: addr, Provider: "p", Attributes: attributes}); err != nil {
			b.Fatal(err)
		}
	}
	data, _ := s.Bytes()
	for b.Loop() {
		s, _ := Parse(data)
		s.Remove(model.Address{Type: "t", Name: "n", Key: 5})
		_, _ = s.Bytes()
	}
}

func TestParseReadsWhatPowerShellRedirects(t *testing.T) {
	data := []byte{0xff, 0xfe}
	for _, c := range []byte(`{"version": 4, "serial": 7}` + "\r\n") {
		data = append(data, c, 0)
	}
	if s, err := Parse(data); err != nil || s.Serial != 7 {
		t.Errorf("got %v, %v", s, err)
	}
}
