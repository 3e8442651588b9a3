package audit

import (
	"slices"
	"testing"
	"time"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
)

const (
	list = "ocid1.securitylist.oc1.iad.aaa"
	nsg  = "ocid1.networksecuritygroup.oc1.iad.bbb"
	lb   = "ocid1.loadbalancer.oc1.iad.ccc"
)

// at counts minutes from the last sync.
func at(minute int) time.Time { return time.Date(2027, 1, 2, 3, minute, 0, 0, time.UTC) }

func event(who string, minute int, name, path string) Event {
	return Event{Actor: merge.Actor{Who: who, When: at(minute), How: "console"}, Name: name, path: path}
}

func update(who string, minute int, previous, current any) Event {
	e := event(who, minute, "UpdateSecurityList", "/securityLists/"+list)
	e.previous = model.Object{"displayName": previous}
	e.current = model.Object{"displayName": current}
	return e
}

func TestWhoRenamedIt(t *testing.T) {
	silent := func(who string, minute int) Event { return event(who, minute, "UpdateSecurityList", "/x/"+list) }
	for name, c := range map[string]struct {
		events []Event
		want   string
	}{
		"a later edit of something else": {[]Event{update("tagger", 2, "b", "b"), update("ana", 1, "a", "b")}, "ana"},
		"a change that a sync skipped":   {[]Event{update("ana", -5, "a", "b")}, "ana"},
		"a log that lags":                {[]Event{update("tagger", 1, "a", "a"), update("old", -9, "a", "b")}, ""},
		"an event without values":        {[]Event{silent("ana", 1), silent("old", -1)}, "ana"},
		"two such events":                {[]Event{silent("ben", 2), silent("ana", 1)}, "ben or ana"},
		"only old ones":                  {[]Event{silent("old", -1)}, ""},
		"another object":                 {[]Event{event("ana", 1, "UpdateVcn", "/vcns/other")}, ""},
	} {
		change := merge.Change{
			Kind:       merge.Changed,
			Attributes: []merge.Attribute{{Path: model.P("display_name"), Old: "a", New: "b"}},
		}
		if got := whoOf(Actor(change, Subject{ID: list}, c.events, at(0))); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func whoOf(a *merge.Actor) string {
	if a == nil {
		return ""
	}
	return a.Who
}

func TestChildrenGoByTheirParent(t *testing.T) {
	events := []Event{
		event("renamer", 9, "UpdateNetworkSecurityGroup", "/networkSecurityGroups/"+nsg),
		event("remover", 8, "RemoveNetworkSecurityGroupSecurityRules", nsg+"/actions/removeSecurityRules"),
		event("ben", 7, "AddNetworkSecurityGroupSecurityRules", nsg+"/actions/addSecurityRules"),
		event("ana", 6, "AddNetworkSecurityGroupSecurityRules", nsg+"/actions/addSecurityRules"),
		event("other", 5, "UpdateListener", lb+"/listeners/https"),
		event("cy", 4, "UpdateListener", lb+"/listeners/http"),
	}
	rule := Subject{
		Type: "oci_core_network_security_group_security_rule",
		ID:   "networkSecurityGroups/" + nsg + "/securityRules/A1",
	}
	dated := rule
	dated.Created = at(6).Add(time.Second)
	listener := Subject{Type: "oci_load_balancer_listener", ID: "loadBalancers/" + lb + "/listeners/http"}
	for _, c := range []struct {
		kind    merge.Kind
		subject Subject
		want    string
	}{
		{merge.New, rule, "ben or ana"},
		{merge.New, dated, "ana"},
		{merge.Deleted, rule, "remover"},
		{merge.Changed, listener, "cy"},
		{merge.Deleted, Subject{ID: nsg}, ""},
		{merge.Changed, Subject{ID: nsg}, "renamer"},
	} {
		if got := whoOf(Actor(merge.Change{Kind: c.kind}, c.subject, events, at(0))); got != c.want {
			t.Errorf("%s %s: got %q, want %q", c.kind, c.subject.ID, got, c.want)
		}
	}
}

func TestParse(t *testing.T) {
	for _, c := range []struct {
		identity     model.Object
		name, status string
		want         string
	}{
		{model.Object{"principalName": "a", "userAgent": "Mozilla/5.0"}, "UpdateVcn", "200", "a console"},
		{
			model.Object{
				"principalName":    "a",
				"userAgent":        "Oracle-PythonSDK/2 Oracle-PythonCLI/3",
				"consoleSessionId": "s",
			},
			"UpdateVcn",
			"200",
			"a CLI",
		},
		{model.Object{"principalId": "i", "userAgent": "Oracle-GoSDK/65 Oracle-TerraformProvider/8"}, "DeleteVcn",
			"204", "i Terraform"},
		{model.Object{"principalId": "f", "authType": "resource", "userAgent": "Oracle-GoSDK/65"}, "UpdateVnic", "200",
			"f service"},
		{model.Object{"principalName": "a", "userAgent": "Oracle-JavaSDK/3"}, "UpdateVcn", "200", "a API"},
		{model.Object{"principalName": "a"}, "UpdateVcn", "404", ""},
		{model.Object{"principalName": "a"}, "GenerateAutonomousDatabaseWallet", "200", ""},
		{nil, "UpdateVcn", "200", ""},
	} {
		data := model.Object{"eventName": c.name, "identity": c.identity, "response": model.Object{"status": c.status}}
		got := ""
		if e, ok := Parse(model.Object{"time": "2027-01-02T03:04:05.678Z", "data": data}); ok {
			got = e.Actor.Who + " " + e.Actor.How
		}
		if got != c.want {
			t.Errorf("%s by %v: got %q, want %q", c.name, c.identity, got, c.want)
		}
	}
}

func TestKeysCannotSteerAQuery(t *testing.T) {
	for id, want := range map[string][]Key{
		"n/space/b/my.logs/l":                            {{ID: "my.logs", Bucket: true}},
		"n/space/b/x' or 'a'='":                          nil,
		"zoneNameOrId/" + lb + "/domain/*' or '/rtype/A": {{ID: lb}},
	} {
		if got := (Subject{ID: id}).Keys(); !slices.Equal(got, want) {
			t.Errorf("%s: got %v", id, got)
		}
	}
}
