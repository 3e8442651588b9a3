package risk

import (
	"slices"
	"strings"
	"testing"
)

// FuzzStatements checks that a policy is not called wider for a change of spacing or order,
// and that a statement which is added to an empty policy never goes unreported.
func FuzzStatements(f *testing.F) {
	f.Add("Allow group a, 'Default'/'b' to read buckets in compartment x", "allow any-user to use keys in tenancy")
	f.Add("Allow group a to manage all-resources in tenancy where x = 'to y in z'", "Deny group a to use x in tenancy")
	f.Add("Endorse group a to read objects in tenancy other", "allow  to   in ")
	f.Fuzz(func(t *testing.T, first, second string) {
		respaced := " " + strings.ReplaceAll(first, " ", " \t")
		same := edit{before: []any{first, second}, after: []any{second, respaced}}
		if found := slices.Concat(grantsMore(same), deniesLess(same)); len(found) > 0 {
			t.Fatalf("the same statements give %q", found)
		}
		granted := grantsMore(edit{after: []any{first}})
		lifted := deniesLess(edit{before: []any{first}})
		if len(granted)+len(lifted) != 1 {
			t.Fatalf("%q grants %q and denies %q, want one of the two", first, granted, lifted)
		}
		if _, isGrant := parseGrant(first); isGrant && !isCovered(first, []string{second, first}) {
			t.Fatalf("%q does not cover itself", first)
		}
	})
}
