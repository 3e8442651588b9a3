package sheets

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/workbook/cell"
	t "github.com/tfsync/tfsync/internal/workbook/table"
)

func pathRoutesSheet() *t.Sheet {
	const header = "Path Route Set Name"
	lb := loadBalancer()
	set := lb.childPart("path route set", "path_route_set", header)
	set.Parts = []*t.Part{{
		Noun:    "path route",
		Block:   "path_routes",
		Ordered: true,
		Columns: []t.Column{
			t.Col("Backend Set Name", "backend_set_name", lb.backendSet()).Must(),
			t.Col("Path", "path", t.Text()).Must(),
			t.Col("Match Type", "path_match_type.0.match_type", pathMatch()).Must(),
		},
	}}
	return &t.Sheet{
		Name:     "LB-PathRouteSet",
		Aliases:  []string{"PathRouteSet"},
		FillDown: []string{t.RegionHeader, lb.header, header},
		Parts:    []*t.Part{set},
		Help:     "Path route sets of load balancers, one path a row, in order.",
	}
}

func pathMatch() t.Codec {
	return t.Enum("EXACT_MATCH", "FORCE_LONGEST_PREFIX_MATCH", "PREFIX_MATCH", "SUFFIX_MATCH")
}

func routingPoliciesSheet() *t.Sheet {
	lb := loadBalancer()
	rule := t.Record("::", t.F("name", t.Text()), t.F("condition", t.Text()),
		t.F("actions.0.backend_set_name", lb.backendSet()), t.Const("actions.0.name", "FORWARD_TO_BACKENDSET"))
	policy := lb.childPart("routing policy", "load_balancer_routing_policy", "Routing Policy Name",
		t.Col("Rules", "rules", t.List("\n", rule)).Must())
	policy.Fixed = map[string]any{"condition_language_version": "V1"}
	return &t.Sheet{
		Name:     "LB-RoutingPolicy",
		FillDown: []string{t.RegionHeader, lb.header},
		Parts:    []*t.Part{policy},
		Help:     "Routing policies of load balancers, one a row. Each line of Rules is name::condition::backend set.",
	}
}

const (
	methodsAction = "CONTROL_ACCESS_USING_HTTP_METHODS"
	methodsHeader = "Allowed Methods"
	ruleSetHeader = "Rule Set Name"
)

func ruleSetsSheet() *t.Sheet {
	const condition, uri = "conditions.0.", "redirect_uri.0."
	lb := loadBalancer()
	actions := t.Enum("ADD_HTTP_REQUEST_HEADER", "ADD_HTTP_RESPONSE_HEADER", "ALLOW", methodsAction,
		"EXTEND_HTTP_REQUEST_HEADER_VALUE", "EXTEND_HTTP_RESPONSE_HEADER_VALUE", "HTTP_HEADER",
		"IP_BASED_MAX_CONNECTIONS", "REDIRECT", "REMOVE_HTTP_REQUEST_HEADER", "REMOVE_HTTP_RESPONSE_HEADER")
	// CD3 may put quotes around each method.
	methods := t.Enum("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")
	anyMethod := methods.Open().Parse
	methods.Parse = func(c *t.Ctx, text string, old any) (any, error) {
		return anyMethod(c, strings.Trim(text, `"`), old)
	}
	limit := t.Record("::", t.F("max_connections", t.Number()), t.F("ip_addresses", t.List(",", t.Text())))
	set := lb.childPart("rule set", "rule_set", ruleSetHeader)
	set.Parts = []*t.Part{{
		Noun:  "rule",
		Block: "items",
		// A row with only one of a rule's conditions would misstate who is let in.
		Shows: func(c *t.Ctx) bool { return len(objects(c.Node, "conditions")) < 2 },
		Columns: []t.Column{
			t.Col("Action", "action", actions).Must(),
			t.Col(methodsHeader, "allowed_methods", t.List(",", methods)),
			t.Col("Allow Invalid Characters (TRUE|FALSE)", "are_invalid_characters_allowed", t.Bool()),
			t.Col("HTTP Header Size(in kB)", "http_large_header_size_in_kb", t.Number()),
			t.Col("Attribute Name", condition+"attribute_name",
				t.Enum("PATH", "SOURCE_IP_ADDRESS", "SOURCE_VCN_ID", "SOURCE_VCN_IP_ADDRESS")),
			t.Col("Attribute Value", condition+"attribute_value", t.Text()),
			t.Col("Description of Access Control Rule", "description", t.Text()),
			t.Col("Operator", condition+"operator", pathMatch()),
			t.Col("Header", "header", t.Text()),
			recordColumn("Redirect URI Host:Port",
				t.Record(":", t.Opt(uri+"host", t.Text()), t.Opt(uri+"port", redirectPort()))),
			recordColumn("Redirect URI Protocol:Path",
				t.Record(":", t.Opt(uri+"protocol", t.Text()), t.Opt(uri+"path", t.Text()))),
			t.Col("Redirect URI Query", uri+"query", t.Text()),
			t.Col("Response Code", "response_code", t.Between("a status code", 300, 399)),
			affixColumn(),
			t.Col("Status Code", "status_code", t.Between("a status code", 100, 599)),
			t.Col("Value", "value", t.Text()),
			t.Col("Default Max Connections", "default_max_connections", t.Number()),
			t.Col("IP Max Connections", "ip_max_connections", t.List("\n", limit)),
		},
	}}
	return &t.Sheet{
		Name:     "LB-RuleSet",
		Aliases:  []string{"RuleSet"},
		FillDown: []string{t.RegionHeader, lb.header, ruleSetHeader},
		Parts:    []*t.Part{set},
		Prepare:  continueRule,
		Help:     "Rule sets of load balancers, one rule a row. Fill only the cells of the row's action.",
	}
}

// continueRule repeats the action above. CD3 lists one allowed method a row and
// OCI takes one such rule a set, so the methods gather on the last of those rows.
func continueRule(above, row t.Cells) {
	for _, header := range []string{ruleSetHeader, "LBR Name", t.RegionHeader} {
		if above.Cell(header) != row.Cell(header) {
			return
		}
	}
	if row.Cell(methodsHeader)+row.Cell("Header")+row.Cell("Attribute Value") != "" {
		row.SetCell("Action", cmp.Or(row.Cell("Action"), above.Cell("Action")))
	}
	if strings.EqualFold(row.Cell("Action"), methodsAction) && strings.EqualFold(above.Cell("Action"), methodsAction) {
		row.SetCell(methodsHeader, above.Cell(methodsHeader)+","+row.Cell(methodsHeader))
		row.SetCell("Status Code", cmp.Or(row.Cell("Status Code"), above.Cell("Status Code")))
		for _, header := range []string{"Action", methodsHeader, "Status Code"} {
			above.SetCell(header, "")
		}
	}
}

// redirectPort is blank, or one of CD3's words, to keep the port of the request.
func redirectPort() t.Codec {
	codec := t.Port()
	codec.Parse = func(c *t.Ctx, text string, old any) (any, error) {
		if strings.EqualFold(text, "{port}") || strings.EqualFold(text, "None") {
			return nil, nil
		}
		return t.Port().Parse(c, text, old)
	}
	return codec
}

func affixColumn() t.Column {
	affixes := []string{"suffix", "prefix"}
	return t.Column{
		Header: "Suffix or Prefix (suffix:<value>|prefix:<value>)",
		Format: t.Format{Syntax: "`suffix:<value>`, `prefix:<value>`, or both separated by `,`"},
		Get: func(c *t.Ctx) string {
			var items []string
			for _, affix := range affixes {
				if text := t.Text().Text(c.Inside(","), c.Get(affix)); text != "" {
					items = append(items, affix+":"+text)
				}
			}
			return strings.Join(items, ",")
		},
		Set: func(c *t.Ctx, text string) error {
			for _, affix := range affixes {
				c.Set(affix, nil)
			}
			for _, item := range cell.Split(text, ",") {
				fields := cell.Fields(item, ":", 2)
				affix := strings.ToLower(fields[0])
				if !slices.Contains(affixes, affix) {
					return t.Bad(item+" is neither a suffix nor a prefix", "write suffix:<value> or prefix:<value>")
				}
				c.Fail(c.Read(affix, t.Text(), fields[1]))
			}
			return nil
		},
	}
}
