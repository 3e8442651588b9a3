package merge

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func describeMatches(m Matches) string {
	var out []string
	for key, pair := range m.Pairs {
		out = append(out, key+"="+pair.Key)
	}
	for key, doubt := range m.Doubts {
		out = append(out, key+"?"+strings.Join(doubt.Candidates, ","))
	}
	slices.Sort(out)
	return strings.Join(out, " ") + " | " + strings.Join(slices.Sorted(maps.Keys(m.Contested)), " ")
}

func TestMatch(t *testing.T) {
	boot := map[string]string{"boot volume": "B"}
	// Children come first, to show that order does not count.
	wanted := []Item{
		{Key: "attachment", Type: "attachment", Links: []string{"old-server", "volume"}},
		{Key: "rule", Type: "rule", Parent: "nsg", Links: []string{"443"}},
		{Key: "nsg", Type: "nsg", Parent: "old-vcn", Name: "web"},
		{Key: "server", Aliases: []string{"old-server"}, Type: "server", Parent: "C", Name: "web", Marks: boot},
		{Key: "vcn", Aliases: []string{"old-vcn"}, Type: "vcn", Parent: "C", Name: "hub"},
		{Key: "gone", Type: "vcn", Parent: "C", Name: "spoke"},
	}
	live := []Item{
		{Key: "V", Type: "vcn", Parent: "C", Name: "hub"},
		{Key: "elsewhere", Type: "vcn", Parent: "D", Name: "spoke"},
		{Key: "abroad", Type: "vcn", Region: "far", Parent: "C", Name: "spoke"},
		{Key: "N", Type: "nsg", Parent: "V", Name: "web"},
		{Key: "R80", Type: "rule", Parent: "N", Links: []string{"80"}},
		{Key: "R443", Type: "rule", Parent: "N", Links: []string{"443"}},
		{Key: "namesake", Type: "server", Parent: "C", Name: "web"},
		{Key: "S", Type: "server", Parent: "D", Name: "renamed", Marks: boot},
		{Key: "A", Type: "attachment", Links: []string{"S", "volume"}},
	}
	twin := append(slices.Clone(live), Item{Key: "V2", Type: "vcn", Parent: "C", Name: "hub"})
	for _, c := range []struct {
		name         string
		wanted, live []Item
		binds        map[string]string
		want         string
	}{
		{"dependants follow", wanted, live, nil, "attachment=A nsg=N rule=R443 server=S vcn=V | "},
		{"two candidates", wanted, twin, nil, "attachment=A nsg? rule? server=S vcn?V,V2 | N R443 R80 V V2"},
		{"bind settles it", wanted, twin, map[string]string{"vcn": "V"}, "attachment=A nsg=N rule=R443 server=S vcn=V | "},
		{"two rivals", []Item{wanted[4], {Key: "rival", Type: "vcn", Parent: "C", Name: "hub"}}, live[:1], nil, "rival?V vcn?V | V"},
		{"unknown address", wanted, live, map[string]string{"typo": "V"}, "check the address"},
		{"unknown ID", wanted, live, map[string]string{"vcn": "typo"}, "check the ID"},
		{"wrong type", wanted, live, map[string]string{"vcn": "N"}, "of type nsg, not vcn"},
		{"one object twice", wanted, live, map[string]string{"vcn": "V", "gone": "V"}, "only one address"},
	} {
		m, err := Match(c.wanted, c.live, c.binds)
		if err != nil {
			if !strings.HasSuffix(err.Error(), c.want) {
				t.Errorf("%s: %v", c.name, err)
			}
		} else if got := describeMatches(m); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
