package bind

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func describeMatches(m *matcher) string {
	var out []string
	for key, pair := range m.pairs {
		out = append(out, key+"="+pair.Key)
	}
	for key, doubt := range m.doubts {
		out = append(out, key+"?"+strings.Join(doubt.Candidates, ","))
	}
	slices.Sort(out)
	return strings.Join(out, " ") + " | " + strings.Join(slices.Sorted(maps.Keys(m.contested)), " ")
}

func at(values ...string) links { return links{Values: values} }

func TestMatchItems(t *testing.T) {
	boot := map[string]string{"boot volume": "B"}
	// Children come first, to show that order does not count.
	wanted := []item{
		{Key: "attachment", Type: "attachment", Place: at("old-server", "volume")},
		{Key: "rule", Type: "rule", Place: at("nsg", "443")},
		{Key: "nsg", Type: "nsg", Place: at("old-vcn"), Name: "web"},
		{Key: "server", Aliases: []string{"old-server"}, Type: "server", Place: at("C"), Name: "web", Marks: boot},
		{Key: "vcn", Aliases: []string{"old-vcn"}, Type: "vcn", Place: at("C"), Name: "hub"},
		{Key: "gone", Type: "vcn", Place: at("C"), Name: "spoke"},
	}
	live := []item{
		{Key: "V", Type: "vcn", Place: at("C"), Name: "hub"},
		{Key: "elsewhere", Type: "vcn", Place: at("D"), Name: "spoke"},
		{Key: "abroad", Type: "vcn", Region: "far", Place: at("C"), Name: "spoke"},
		{Key: "N", Type: "nsg", Place: at("V"), Name: "web"},
		{Key: "R80", Type: "rule", Place: at("N", "80")},
		{Key: "R443", Type: "rule", Place: at("N", "443")},
		{Key: "namesake", Type: "server", Place: at("C"), Name: "web"},
		{Key: "S", Type: "server", Place: at("D"), Name: "renamed", Marks: boot},
		{Key: "A", Type: "attachment", Place: at("S", "volume")},
	}
	withNamesake := append(slices.Clone(live), item{Key: "V2", Type: "vcn", Place: at("C"), Name: "hub"})
	for _, c := range []struct {
		name         string
		wanted, live []item
		binds        map[string]string
		want         string
	}{
		{"dependants follow", wanted, live, nil, "attachment=A nsg=N rule=R443 server=S vcn=V | "},
		{"two candidates", wanted, withNamesake, nil, "attachment=A nsg? rule? server=S vcn?V,V2 | N R443 R80 V V2"},
		{
			"bind settles it", wanted, withNamesake, map[string]string{"vcn": "V"},
			"attachment=A nsg=N rule=R443 server=S vcn=V | ",
		},
		{
			"two rivals", []item{wanted[4], {Key: "rival", Type: "vcn", Place: at("C"), Name: "hub"}}, live[:1], nil,
			"rival?V vcn?V | V",
		},
		{"unknown address", wanted, live, map[string]string{"typo": "V"}, "check the address"},
		{"unknown ID", wanted, live, map[string]string{"vcn": "typo"}, "check the ID"},
		{"wrong type", wanted, live, map[string]string{"vcn": "N"}, "of type nsg, not vcn"},
		{"one object twice", wanted, live, map[string]string{"vcn": "V", "gone": "V"}, "only one address"},
	} {
		m, err := matchItems(c.wanted, c.live, nil, c.binds)
		if err != nil {
			if !strings.HasSuffix(err.Error(), c.want) {
				t.Errorf("%s: %v", c.name, err)
			}
		} else if got := describeMatches(m); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestAPartIsNamedByItselfOrByItsWhole(t *testing.T) {
	wanted := []item{
		{Key: "target", Type: "target", Place: at("C"), Name: "nfs"},
		{Key: "set", Type: "set", Place: at("target"), TakesOver: true},
		{Key: "by target", Type: "export", Place: at("target", "/a")},
		{Key: "by set", Type: "export", Place: at("set", "/b")},
	}
	live := []item{
		{Key: "T", Aliases: []string{"S"}, Type: "target", Place: at("C"), Name: "nfs"},
		{Key: "S", Type: "set", Place: at("T"), TakesOver: true},
		{Key: "A", Type: "export", Place: at("S", "/a")},
		{Key: "B", Type: "export", Place: at("S", "/b")},
	}
	m, err := matchItems(wanted, live, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	for key, want := range map[string]string{"set": "S", "by target": "A", "by set": "B"} {
		if got := m.pairs[key].Key; got != want {
			t.Errorf("%s is paired with %q, want %s", key, got, want)
		}
	}
}
