package project

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func TestWidened(t *testing.T) {
	// A scope is written as compartments/services/tags.
	scope := func(text string) Scope {
		parts := strings.Split(text, "/")
		return Scope{Compartments: strings.Fields(parts[0]), Services: strings.Fields(parts[1]), Tags: strings.Fields(parts[2])}
	}
	for _, c := range [][3]string{
		{"a//", "b//", "a b//"},
		{"a/network/", "a/compute/", "a/network compute/"},
		{"a/network/t", "//", "a/network/t"},
		{"a//", "root//", "a root//"},
		{"//", "a/network/t", "//"},
		// Joined, these would let through what neither asks for.
		{"/network/", "b//", "b//"},
		{"//t", "//u", "//u"},
	} {
		if diff := cmp.Diff(scope(c[2]), Widened(scope(c[0]), scope(c[1])), cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s, then %s:\n%s", c[0], c[1], diff)
		}
	}
}
