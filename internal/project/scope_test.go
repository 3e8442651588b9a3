package project

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/tfsync/tfsync/internal/model"
)

func TestWidened(t *testing.T) {
	// A scope is written as compartments/services/tags, and may go on with /resources.
	scope := func(text string) Scope {
		parts := strings.Split(text+"/", "/")
		s := Scope{
			Compartments: strings.Fields(parts[0]), Services: strings.Fields(parts[1]), Tags: strings.Fields(parts[2]),
		}
		for name := range strings.FieldsSeq(parts[3]) {
			s.Resources = append(s.Resources, model.Choice{Name: name})
		}
		return s
	}
	for _, c := range []struct{ old, asked, want string }{
		{"a//", "b//", "a b//"},
		{"a/network/", "a/compute/", "a/network compute/"},
		{"a/network/t", "//", "a/network/t"},
		{"a//", "root//", "a root//"},
		{"//", "a/network/t", "//"},
		{"///x", "//", "///x"},
		{"///x", "a/compute//y", "///x y"},
		{"//t", "///x", "//t/x"},
		{"//", "///x", "//"},
		// Joined, these would let through what neither asks for.
		{"/network/", "b//", "b//"},
		{"//t", "//u", "//u"},
		{"a//", "///x", "///x"},
	} {
		if diff := cmp.Diff(scope(c.want), Widened(scope(c.old), scope(c.asked)), cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s, then %s:\n%s", c.old, c.asked, diff)
		}
	}
}
