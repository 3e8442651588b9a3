package project

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
)

func securityList(name, fingerprint string, sources ...string) *Entry {
	var rules []any
	for _, source := range sources {
		rules = append(rules, model.Object{"protocol": "6", "source": source})
	}
	return &Entry{
		ID: "list", Fingerprint: fingerprint,
		Cloud: model.Object{"display_name": name, "ingress_security_rules": rules},
	}
}

func TestMergeLocks(t *testing.T) {
	list := model.Address{Type: "oci_core_security_list", Name: "admin"}
	lockWith := func(entries map[model.Address]*Entry, forgotten string, scope ...string) *Lock {
		l := NewLock(Settings{Tenancy: "t", Scope: Scope{Services: scope}})
		l.Entries = entries
		l.Unmanaged = []Unmanaged{{ID: forgotten}}
		return l
	}
	empty := func(id string) *Entry { return &Entry{ID: id, Cloud: model.Object{}} }
	type entries = map[model.Address]*Entry
	base := lockWith(entries{list: securityList("old", "0", "a", "b"), vcn: empty("v")}, "x", "network")
	ours := lockWith(entries{list: securityList("ours", "1", "a", "b", "c"), subnet: empty("s1")}, "y")
	theirs := lockWith(entries{list: securityList("theirs", "2", "b", "d"), vcn: empty("v"), subnet: empty("s2")},
		"z", "network", "compute")
	inModule := model.Address{Module: "module.net", Type: "oci_core_vcn", Name: "this"}
	theirs.Others[inModule] = empty("m")

	got, clashes, err := MergeLocks(base, ours, theirs, merge.Theirs)
	must(t, err)
	want := lockWith(map[model.Address]*Entry{list: securityList("old", "", "d", "b", "c"), subnet: empty("s2")}, "y")
	want.Others[inModule] = empty("m")
	want.Unmanaged = append(want.Unmanaged, Unmanaged{ID: "z"})
	if diff := cmp.Diff(want, got); diff != "" || len(clashes) != 1 {
		t.Errorf("clashes: %q\n%s", clashes, diff)
	}

	theirs.Settings.Tenancy = "another"
	if _, _, err := MergeLocks(base, ours, theirs, merge.Neither); err == nil {
		t.Error("two tenancies were merged")
	}
}

func TestGitAttributesKeepTheUsersOwn(t *testing.T) {
	own := "* text=auto\r\n/tfsync.lock.json -linguist-generated"
	got := gitAttributes([]byte(own))
	text := string(got)
	if !strings.HasPrefix(text, own+"\r\n") || strings.Count(text, LockFile) != 1 ||
		!strings.Contains(text, ScriptFile) {
		t.Errorf("got %q", got)
	}
	if again := gitAttributes(got); string(again) != string(got) {
		t.Errorf("a second run gave %q", again)
	}
}
