package merge

import (
	"slices"
	"testing"

	"github.com/tfsync/tfsync/internal/model"
)

func TestStateTellsAnApplyFromAConsoleChange(t *testing.T) {
	for name, c := range map[string]struct {
		base, state, cloud, code  string
		prefer                    Side
		disputed                  bool
		taken, pending, conflicts string
	}{
		"a console change that state lacks": {
			base: "'name':'a'", state: "'name':'a'", cloud: "'name':'b'", code: "'name':'a'", taken: "name",
		},
		"edit, apply and take it back": {
			base: "'name':'a'", state: "'name':'b'", cloud: "'name':'b'", code: "'name':'a'", conflicts: "name",
		},
		"the same, settled for the cloud": {
			base: "'name':'a'", state: "'name':'b'", cloud: "'name':'b'", code: "'name':'a'",
			prefer: Theirs, taken: "name",
		},
		"the same, settled for the code": {
			base: "'name':'a'", state: "'name':'b'", cloud: "'name':'b'", code: "'name':'a'",
			prefer: Ours, pending: "name",
		},
		"edit, apply and edit again": {
			base: "'name':'a'", state: "'name':'b'", cloud: "'name':'b'", code: "'name':'c'", pending: "name",
		},
		"edit, apply and edit again is nothing for --prefer to settle": {
			base: "'name':'a'", state: "'name':'b'", cloud: "'name':'b'", code: "'name':'c'",
			prefer: Theirs, pending: "name",
		},
		"a conflict that was reported, and then refreshed": {
			base: "'name':'a'", state: "'name':'b'", cloud: "'name':'b'", code: "'name':'c'",
			disputed: true, conflicts: "name",
		},
		"a console change on top of the applied edit": {
			base: "'name':'a'", state: "'name':'b'", cloud: "'name':'d'", code: "'name':'c'", conflicts: "name",
		},
		"a refreshed value that the code leaves to OCI": {
			state: "'name':'b'", cloud: "'name':'b'", taken: "name",
		},
		"an argument that is empty unless the code sets it": {
			state: "'note':'b'", cloud: "'note':'b'", conflicts: "note",
		},
		"a tag that was applied and taken out": {
			base: "'tags':{'a':'1'}", state: "'tags':{'a':'1','b':'2'}", cloud: "'tags':{'a':'1','b':'2','c':'3'}",
			code: "'tags':{'a':'1'}", taken: "tags.c", conflicts: "tags.b",
		},
		"a rule that was applied and taken out": {
			base: rules(ssh), state: rules(dns, ssh), cloud: rules(ssh, dns), code: rules(ssh), conflicts: "rules",
		},
		"the only rule, applied and taken out": {
			state: rules(dns), cloud: rules(dns), conflicts: "rules",
		},
		"a rule that was removed, applied and put back": {
			base: rules(ssh, dns), state: rules(ssh), cloud: rules(ssh), code: rules(ssh, dns), conflicts: "rules",
		},
		"a rule that was edited, applied and edited again": {
			base: rules(ssh), state: rules(ssh2), cloud: rules(ssh2), code: rules(ssh3), pending: "rules",
		},
	} {
		t.Run(name, func(t *testing.T) {
			resource := func(text string) *model.Resource { return &model.Resource{Config: object(t, text)} }
			opts := Options{
				Prefer: c.prefer,
				Stored: map[model.Address]Stored{{}: {Config: object(t, c.state), Disputed: c.disputed}},
			}
			m := Merge(testSchema(), resource(c.base), resource(c.cloud), resource(c.code), opts)
			got := []string{paths(m.Taken), paths(m.Pending), paths(m.Conflicts)}
			if want := []string{c.taken, c.pending, c.conflicts}; !slices.Equal(got, want) {
				t.Errorf("taken, pending and conflicts are %q, want %q", got, want)
			}
		})
	}
}
