package sheets

import (
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/workbook/cell"
	t "github.com/tfsync/tfsync/internal/workbook/table"
)

const (
	afterRule  = "position.0.after_rule"
	beforeRule = "position.0.before_rule"
	ruleHeader = "Rule Name"
)

func firewallRuleSheets() []*t.Sheet {
	const condition = "condition.0."
	fw := firewallPolicy()
	lists := func(header, attr, noun, suffix string) t.Column {
		return t.Col(header, condition+attr, t.List(",", t.Ref(fw.named(noun, suffix)))).Note("Blank matches all.")
	}
	sheet := func(name, noun, suffix string, fixed map[string]any, columns ...t.Column) *t.Sheet {
		rule := fw.part(noun, suffix, ruleHeader, slices.Concat([]t.Column{
			lists("Source Address", "source_address", "address list", "address_list"),
			lists("Destination Address", "destination_address", "address list", "address_list"),
		}, columns, []t.Column{positionColumn()})...)
		for i, col := range rule.Columns {
			rule.Columns[i] = keepingCondition(col)
		}
		rule.Fixed, rule.Arrange, rule.Finish = fixed, inRuleOrder, placeRule
		s := policySheet(name, "The "+noun+"s of firewall policies, one a row, in order. A new row with a blank Position follows the row above.", rule)
		s.Prepare = followRowAbove
		return s
	}
	return []*t.Sheet{
		sheet("DecryptRule", "decryption rule", "decryption_rule", nil, t.Col("Action", "action", t.Enum("DECRYPT", "NO_DECRYPT")).Must(),
			t.Col("Secret Name", "secret", t.Ref(fw.named("mapped secret", "mapped_secret"))),
			t.Col("Decryption Profile", "decryption_profile", t.Ref(fw.named("decryption profile", "decryption_profile")))),
		sheet("SecRule", "security rule", "security_rule", nil, lists("Service List", "service", "service list", "service_list"),
			lists("Application List", "application", "application list", "application_group"), lists("Url List", "url", "URL list", "url_list"),
			spread("Action", t.Record("::", t.F("action", t.Enum("ALLOW", "DROP", "REJECT", "INSPECT")),
				t.Opt("inspection", t.Enum("INTRUSION_DETECTION", "INTRUSION_PREVENTION")))).Must()),
		sheet("NatRules", "NAT rule", "nat_rule", nil, t.Col("Service", condition+"service", t.Ref(fw.named("service", "service"))),
			t.Col("Action", "action", t.Enum("DIPP_SRC_NAT").Open()).Must().Or("DIPP_SRC_NAT"), t.Col("Type", "type", t.Enum("NATV4").Open()).Must().Or("NATV4")),
		sheet("TunnelInspect", "tunnel inspection rule", "tunnel_inspection_rule",
			map[string]any{"protocol": "VXLAN", "profile.0.must_return_traffic_to_source": false},
			t.Col("Action", "action", t.Enum("INSPECT", "INSPECT_AND_CAPTURE_LOG"))),
	}
}

// keepingCondition leaves a rule its required condition block when that becomes empty.
func keepingCondition(col t.Column) t.Column {
	set := col.Set
	col.Set = func(c *t.Ctx, text string) error {
		err := set(c, text)
		if c.Get("condition.0") == nil {
			c.Config = model.Path{"condition"}.Set(c.Config, []any{model.Object{}})
		}
		return err
	}
	return col
}

func positionColumn() t.Column {
	return t.Column{
		Header: "Position", Path: "position", Format: t.Format{Syntax: "`after_rule::<rule>` or `before_rule::<rule>`"},
		Doc: "Where both are given, `after_rule` counts. The first rule's is blank.",
		Get: func(c *t.Ctx) string {
			for _, side := range []string{"after_rule", "before_rule"} {
				if text := t.Text().Text(c.Inside(","), c.Get("position.0."+side)); text != "" {
					return side + "::" + text
				}
			}
			return ""
		},
		Set: func(c *t.Ctx, text string) error {
			c.Set("position", nil)
			for _, item := range cell.Split(text, ",") {
				fields := cell.Fields(item, "::", 2)
				side, err := t.Enum("after_rule", "before_rule").Value(c, fields[0], nil)
				if err != nil || side == nil {
					return t.Bad(item+" is not a position", "write after_rule::<rule> or before_rule::<rule>")
				}
				// CD3 writes None for the neighbour that the first and last rules lack.
				if fields[1] != "None" {
					c.Fail(c.Read("position.0."+c.Show(side), t.Text(), fields[1]))
				}
			}
			if c.Get(afterRule) != nil {
				c.Set(beforeRule, nil)
			}
			return nil
		},
	}
}

func followRowAbove(above, row t.Cells) {
	same := func(header string) bool { return strings.EqualFold(above.Cell(header), row.Cell(header)) }
	if row.Cell("Position") == "" && above.Cell(ruleHeader) != "" && same(firewallPolicy().header) && same(t.RegionHeader) {
		row.SetCell("Position", "after_rule::"+strings.ReplaceAll(above.Cell(ruleHeader), ",", cell.Escape(",", ",")))
	}
}

// byPolicy groups rules, keeping the order in which their policies first appear.
func byPolicy(rules []*t.Node) [][]*t.Node {
	var groups [][]*t.Node
	index := map[string]int{}
	for _, rule := range rules {
		policy := (&t.Ctx{Node: rule}).Show(rule.Get(firewallPolicy().link))
		i, seen := index[policy]
		if !seen {
			i, index[policy], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], rule)
	}
	return groups
}

// inRuleOrder puts each rule after the one that it names. Those that cannot be reached come last.
func inRuleOrder(rules []*t.Node) []*t.Node {
	var ordered []*t.Node
	for _, group := range byPolicy(rules) {
		followers, placed := map[string][]*t.Node{}, map[*t.Node]bool{}
		for _, rule := range group {
			followers[rule.Text(afterRule)] = append(followers[rule.Text(afterRule)], rule)
		}
		var place func(rules []*t.Node)
		place = func(rules []*t.Node) {
			for _, rule := range rules {
				if !placed[rule] {
					placed[rule], ordered = true, append(ordered, rule)
					place(followers[rule.Name()])
				}
			}
		}
		place(followers[""])
		place(group)
	}
	return ordered
}

// placeRule fits a new rule into its policy, so that the rule that it displaces follows it.
func placeRule(c *t.Ctx) {
	after, before := c.Text(afterRule), c.Text(beforeRule)
	if c.Foreign() && before == "" {
		return
	}
	siblings := slices.DeleteFunc(c.Follow(firewallPolicy().link).Linked(c.Address.Type, firewallPolicy().link), func(n *t.Node) bool { return n == c.Node })
	old := slices.DeleteFunc(slices.Clone(siblings), (*t.Node).IsNew)
	switch next := named(siblings, before); {
	case next != nil:
		previous := next.Text(afterRule)
		if previous != "" || next.IsNew() {
			c.Set("position", nil)
		}
		if previous != "" && previous != c.Name() {
			c.Set(afterRule, previous)
		}
		follow(next, c.Node)
	case after != "":
		for _, rule := range old {
			if rule.Text(afterRule) == after {
				follow(rule, c.Node)
			}
		}
	case before == "" && len(old) > 0:
		last := inRuleOrder(old)[len(old)-1]
		follow(c.Node, last)
		c.At("Position").Warn("this rule goes last, after "+last.Name(), "for another place, write before_rule::<rule> or after_rule::<rule>")
	}
}

func follow(rule, previous *t.Node) {
	rule.Set("position", []any{model.Object{"after_rule": previous.Name()}})
}

// checkRuleOrder reports the positions that do not add up to one order. Those
// that the workbook did not change may only have lost a neighbour to a filter.
func checkRuleOrder(c *t.Ctx) {
	for _, suffix := range []string{"decryption_rule", "security_rule", "nat_rule", "tunnel_inspection_rule"} {
		for _, rules := range byPolicy(c.All(firewallPolicy().prefix + suffix)) {
			known, follower, seen := map[string]bool{"": true}, map[string]*t.Node{}, map[string]bool{"": true}
			for _, rule := range rules {
				known[rule.Name()] = true
			}
			for _, rule := range inRuleOrder(rules) {
				after, edited := rule.Text(afterRule), rule.Differs("position")
				switch other := follower[after]; {
				case !known[after] || !known[rule.Text(beforeRule)]:
					rule.Report("position", !edited, "this policy has no rule "+after+rule.Text(beforeRule)+" on this sheet", "name the rule that "+rule.Name()+" follows")
				case other != nil && (edited || other.Differs("position")):
					rule.Report("position", false, rule.Name()+" and "+other.Name()+" have the same position", "let one of them follow the other")
				case !seen[after] && edited:
					rule.Report("position", false, "the positions from "+rule.Name()+" back do not lead to a first rule", "let each rule follow the one before it")
				}
				follower[after], seen[rule.Name()] = rule, true
			}
		}
	}
}
