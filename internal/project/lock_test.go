package project

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
)

var (
	vcn    = model.Address{Type: "oci_core_vcn", Name: "this", Key: `a of "b" ${c}`}
	subnet = model.Address{Type: "oci_core_subnet", Name: "app"}
)

func estate(name string) *model.Estate {
	image := func(value string) model.Input { return model.Input{Name: "image", Value: value} }
	config := model.Object{
		"display_name": name,
		"vcn_id":       model.Ref{To: vcn, Attr: "db_home[0].id"},
		"size":         model.Number("9007199254740993"),
		"on":           false,
		"none":         []any{},
		"password":     model.Secret{Name: "pw"},
		"inputs":       []any{image("ocid1.image"), image("a=b"), image("")},
		"text":         model.Template{"$template", model.Ref{To: vcn, Attr: "id"}},
		"expr":         model.Opaque{Source: "f(\n1)"},
		"tags":         model.Object{"$ref": "$ref id of a.b", "": "$", "x": "\n<<<<<<< HEAD"},
		"list":         []any{"$template", "$$"},
	}
	ignore := []model.Ignore{{Path: model.Path{"a", 0, "0"}, Reason: "why"}}
	return &model.Estate{
		Regions: []string{"r1"}, HomeRegion: "r1",
		Variables: map[string]model.Variable{"image": {Value: "ocid1.image", Kind: "image"}},
		Resources: []*model.Resource{
			{Address: subnet, Region: "r1", ID: "s", Ignore: ignore, Config: config},
			{Address: vcn, Region: "r1", ID: "v", Config: model.Object{}},
		},
	}
}

// agreedOn returns a lock in which cloud and workbook both say what an estate does.
func agreedOn(e *model.Estate) *Lock {
	l := NewLock(Settings{Tenancy: "t"})
	l.Remember(e)
	for _, r := range e.Resources {
		l.edit(r.Address, To(BaseOf(r)), To(r))
	}
	return l
}

func reload(t *testing.T, l *Lock) (*Lock, string) {
	t.Helper()
	data, err := l.Bytes()
	must(t, err)
	l, err = ParseLock(append([]byte("\ufeff"), bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))...))
	must(t, err)
	if again, _ := l.Bytes(); !bytes.Equal(data, again) {
		t.Errorf("the bytes changed: %s", cmp.Diff(string(data), string(again)))
	}
	return l, string(data)
}

func TestLockKeepsEveryValueButSecrets(t *testing.T) {
	e := estate("app")
	e.Resources[0].Config["password"] = model.Secret{Name: "pw", Value: "hunter2"}
	l, text := reload(t, agreedOn(e))
	if diff := cmp.Diff(estate("app"), l.Cloud()) + cmp.Diff(estate("app"), l.Workbook()); diff != "" {
		t.Error(diff)
	}
	if strings.Contains(text, "hunter2") || strings.Contains(text, `"workbook"`) {
		t.Errorf("the lock holds a secret, or values twice:\n%s", text)
	}
}

func TestCloudAndWorkbookAreAgreedSeparately(t *testing.T) {
	l := agreedOn(estate("old"))
	l.edit(subnet, To(BaseOf(estate("new").Resources[0])), Edit[model.Resource]{})
	l, _ = reload(t, l)
	if diff := cmp.Diff(estate("new"), l.Cloud()) + cmp.Diff(estate("old"), l.Workbook()); diff != "" {
		t.Error(diff)
	}

	moves := map[model.Address]model.Address{vcn: {Type: vcn.Type, Name: "hub"}}
	l = l.Renamed(moves)
	if diff := cmp.Diff(estate("new").Renamed(moves), l.Cloud()); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(estate("old").Renamed(moves), l.Workbook()); diff != "" {
		t.Error(diff)
	}

	for addr := range l.Entries {
		l.edit(addr, Edit[Entry]{}, To[model.Resource](nil))
	}
	l, _ = reload(t, l)
	if len(l.Workbook().Resources) != 0 || len(l.Cloud().Resources) != 2 {
		t.Errorf("after the rows went: %v", l.Entries)
	}
	for addr := range l.Entries {
		l.edit(addr, To[Entry](nil), Edit[model.Resource]{})
	}
	if len(l.Entries) != 0 {
		t.Errorf("entries are left: %v", l.Entries)
	}
}

func TestUnreadableLocks(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"version\": 1,\n<<<<<<< HEAD\n}":        "line 3 has a git conflict marker",
		`{"settings": [], "later": 1, "version": 2}`: "upgrade tfsync",
		"{\n\"version\": 1,\n oops":                  "line 3",
		`{"version": 1}{}`:                           "text follows",
		`{}`:                                         "no version",
		``:                                           "damaged",
		`{"version": 1, "resources": {"nothing": {}}}`:                         "not a resource address",
		`{"version": 1, "resources": {"a.b": {"cloud": {"x": "$what"}}}}`:      "a.b: unknown kind",
		`{"version": 1, "resources": {"a.b": {"ignore": [{"path": [[-1]]}]}}}`: "no step",
	} {
		_, err := ParseLock([]byte(text))
		wantError(t, err, want)
	}
}

// A lock file is refused with advice, or else it keeps all its values through a write and a merge.
func FuzzParseLock(f *testing.F) {
	lock := agreedOn(estate("old"))
	lock.edit(subnet, To(BaseOf(estate("new").Resources[0])), Edit[model.Resource]{})
	whole, err := lock.Bytes()
	must(f, err)
	f.Add(whole)
	for _, entry := range []string{
		`"a.b": {"id": "i", "state_id": "s", "no_row": true, "cloud": {"password": "hunter2"}}`,
		`"a.b[0]": {"ignore": [{"path": ["x", 1]}], "workbook": {"x": ["$template", "$$", "$var v=1"]}}`,
		`"a.b": {"cloud": {"x": ["$template", ["$secret s"]]}}`,
		`"a.b": {"cloud": {"x": "$what"}}`,
		`"a.b": null`,
	} {
		f.Add([]byte(`{"version": 1, "resources": {` + entry + `}}`))
	}
	advice := regexp.MustCompile("restore it from git|upgrade tfsync|run `tfsync resolve`")

	f.Fuzz(func(t *testing.T, data []byte) {
		read, err := ParseLock(data)
		if err != nil {
			if !advice.MatchString(err.Error()) {
				t.Errorf("the error does not say what to do: %v", err)
			}
			return
		}
		reread, _ := reload(t, read)
		merged, clashes, err := MergeLocks(NewLock(Settings{}), read, reread, merge.Neither)
		must(t, err)
		if len(clashes) > 0 {
			t.Errorf("a lock clashes with itself: %q", clashes)
		}
		for _, other := range []*Lock{reread, merged} {
			if diff := cmp.Diff(read.Known().Resources, other.Known().Resources); diff != "" {
				t.Error(diff)
			}
		}
	})
}

func BenchmarkLockOf10000(b *testing.B) {
	e := estate("app")
	for i := range 10_000 {
		r := *e.Resources[0]
		r.Address.Name = fmt.Sprint("s", i)
		e.Resources = append(e.Resources, &r)
	}
	l := agreedOn(e)
	for b.Loop() {
		data, _ := l.Bytes()
		_, err := ParseLock(data)
		must(b, err)
	}
}
