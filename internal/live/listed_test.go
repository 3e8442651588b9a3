package live

import (
	"maps"
	"testing"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/schema"
)

func TestAFingerprintVouchesOnlyForWhatWasListed(t *testing.T) {
	block := schema.Embedded()("oci_core_security_list")
	listedRule := func(port model.Number) any {
		ports := model.Object{"destinationPortRange": model.Object{"min": port, "max": port}}
		return model.Object{"protocol": "6", "source": "0.0.0.0/0", "isStateless": false, "tcpOptions": ports}
	}
	readRule := func(port model.Number) any {
		ports := []any{model.Object{"min": port, "max": port}}
		return model.Object{"protocol": "6", "source": "0.0.0.0/0", "stateless": false, "tcp_options": ports}
	}
	withRules := func(ports ...model.Number) model.Object {
		var rules []any
		for _, port := range ports {
			rules = append(rules, readRule(port))
		}
		return model.Object{"ingress_security_rules": rules}
	}
	listed := &catalog.Object{Item: &catalog.Item{}, Type: &catalog.Type{}, Fingerprint: "listed"}
	listed.Replies = []any{model.Object{
		"displayName":          "web",
		"definedTags":          model.Object{"Ops": model.Object{"Team": "a"}},
		"ingressSecurityRules": []any{listedRule("80"), listedRule("443")},
	}}
	for name, c := range map[string]struct {
		read model.Object
		want string
	}{
		"the same":          {nil, "listed"},
		"in another order":  {withRules("443", "80"), "listed"},
		"a further rule":    {withRules("22", "80", "443"), changedSinceListed},
		"a rule less":       {withRules("80"), changedSinceListed},
		"another port":      {withRules("22", "443"), changedSinceListed},
		"another name":      {model.Object{"display_name": "www"}, changedSinceListed},
		"another tag value": {model.Object{"defined_tags": model.Object{"Ops.Team": "b"}}, changedSinceListed},
		"a first tag":       {model.Object{"freeform_tags": model.Object{"a": "b"}}, changedSinceListed},
	} {
		read := model.Object{
			"display_name":           "web",
			"defined_tags":           model.Object{"Ops.Team": "a"},
			"ingress_security_rules": []any{readRule("80"), readRule("443")},
		}
		maps.Copy(read, c.read)
		if got := fingerprintFor(export.Stored(listed, block, read)); got != c.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
