package report

import (
	"testing"

	"github.com/tfsync/tfsync/internal/model"
)

func TestRouteWithoutATargetIsNoSecurityRule(t *testing.T) {
	for want, rule := range map[string]model.Object{
		"route 0.0.0.0/0 via (known after apply)": {"destination": "0.0.0.0/0"},
		"egress all to 0.0.0.0/0":                 {"destination": "0.0.0.0/0", "protocol": "all"},
	} {
		if got := ruleText(rule); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
