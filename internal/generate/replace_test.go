package generate

import (
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

func TestReplacements(t *testing.T) {
	schemas := schema.Embedded()
	addr := model.Address{Type: "oci_core_instance", Name: "web"}
	server := func(name, domain string, metadata model.Object) model.Object {
		return model.Object{"display_name": name, "availability_domain": domain, "metadata": metadata}
	}
	estate := func(config model.Object, ignore ...model.Ignore) *model.Estate {
		return &model.Estate{Resources: []*model.Resource{{Address: addr, Config: config, Ignore: ignore}}}
	}
	live := server("web", "AD-1", nil)
	for name, test := range map[string]struct {
		before, after model.Object
		ignore        []model.Ignore
		want          string
	}{
		"an update":            {before: live, after: server("shop", "AD-1", nil)},
		"a fixed argument":     {before: live, after: server("shop", "AD-2", nil), want: "availability_domain"},
		"an edit taken back":   {before: server("web", "AD-2", nil), after: live},
		"one that was allowed": {before: server("web", "AD-2", nil), after: server("shop", "AD-2", nil)},
		"another key of a map": {before: live, after: server("web", "AD-1", model.Object{"role": "web"})},
		"a map that comes as one": {
			before: live, after: server("web", "AD-1", model.Object{"user_data": "aGk="}), want: "metadata",
		},
		"an ignored argument": {
			before: live, after: server("web", "AD-2", nil),
			ignore: []model.Ignore{{Path: model.P("availability_domain")}},
		},
	} {
		plan := &Plan{
			Code: &hclgen.Edited{Code: &hclgen.Code{Estate: estate(test.after, test.ignore...)}},
			Changes: []merge.Change{{
				Kind: merge.Changed, Address: addr, Attributes: merge.Diff(schemas(addr.Type), test.before, test.after),
			}},
		}
		got := ""
		for _, r := range plan.Replacements(schemas, estate(live)) {
			got, _, _ = strings.Cut(strings.Join(r.Arguments, " "), ".")
		}
		if got != test.want {
			t.Errorf("%s: replaced for %q, want %q", name, got, test.want)
		}
	}
}
