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

const ruleCondition = "condition.0."

func firewallRuleSheets() []*t.Sheet {
	ref := func(noun, suffix string) t.Codec { return t.Ref(firewallPolicy().childTarget(noun, suffix)) }
	decryption := ruleSheet("DecryptRule", "decryption rule", "decryption_rule",
		t.Col("Action", "action", t.Enum("DECRYPT", "NO_DECRYPT")).Must(),
		t.Col("Secret Name", "secret", ref("mapped secret", "mapped_secret")),
		t.Col("Decryption Profile", "decryption_profile", ref("decryption profile", "decryption_profile")),
	)
	action := t.Record("::",
		t.F("action", t.Enum("ALLOW", "DROP", "REJECT", "INSPECT")),
		t.Opt("inspection", t.Enum("INTRUSION_DETECTION", "INTRUSION_PREVENTION")))
	security := ruleSheet("SecRule", "security rule", "security_rule",
		matchColumn("Service List", "service", "service list", "service_list"),
		matchColumn("Application List", "application", "application list", "application_group"),
		matchColumn("Url List", "url", "URL list", "url_list"),
		recordColumn("Action", action).Must(),
	)
	nat := ruleSheet("NatRules", "NAT rule", "nat_rule",
		t.Col("Service", ruleCondition+"service", ref("service", "service")),
		t.Col("Action", "action", t.Enum("DIPP_SRC_NAT").Open()).Must().Or("DIPP_SRC_NAT"),
		t.Col("Type", "type", t.Enum("NATV4").Open()).Must().Or("NATV4"),
	)
	tunnel := ruleSheet("TunnelInspect", "tunnel inspection rule", "tunnel_inspection_rule",
		t.Col("Action", "action", t.Enum("INSPECT", "INSPECT_AND_CAPTURE_LOG")),
	)
	tunnel.Parts[0].Fixed = map[string]any{"protocol": "VXLAN", "profile.0.must_return_traffic_to_source": false}
	return []*t.Sheet{decryption, security, nat, tunnel}
}

// matchColumn is a condition of a rule that names some of the policy's lists.
func matchColumn(header, attr, noun, suffix string) t.Column {
	lists := t.List(",", t.Ref(firewallPolicy().childTarget(noun, suffix)))
	return t.Col(header, ruleCondition+attr, lists).Note("Blank matches all.")
}

// ruleSheet puts the columns of one kind of rule between those that all kinds have.
func ruleSheet(name, noun, suffix string, own ...t.Column) *t.Sheet {
	addresses := []t.Column{
		matchColumn("Source Address", "source_address", "address list", "address_list"),
		matchColumn("Destination Address", "destination_address", "address list", "address_list"),
	}
	columns := slices.Concat(addresses, own, []t.Column{positionColumn()})
	rule := firewallPolicy().childPart(noun, suffix, ruleHeader, columns...)
	for i, col := range rule.Columns {
		rule.Columns[i] = keepingCondition(col)
	}
	rule.Arrange = inRuleOrder
	rule.Finish = placeRule
	help := "The " + noun + "s of firewall policies, one a row, in order. " +
		"A new row with a blank Position follows the row above."
	sheet := policySheet(name, help, rule)
	sheet.Prepare = followRowAbove
	return sheet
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
		Header: "Position",
		Path:   "position",
		Format: t.Format{Syntax: "`after_rule::<rule>` or `before_rule::<rule>`"},
		Doc:    "Where both are given, `after_rule` counts. The first rule's is blank.",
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
	samePolicy := same(firewallPolicy().header) && same(t.RegionHeader)
	if samePolicy && row.Cell("Position") == "" && above.Cell(ruleHeader) != "" {
		previous := strings.ReplaceAll(above.Cell(ruleHeader), ",", cell.Escape(",", ","))
		row.SetCell("Position", "after_rule::"+previous)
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
			i = len(groups)
			index[policy] = i
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], rule)
	}
	return groups
}

// inRuleOrder puts each rule after the one that it names. Those that cannot be reached come last.
func inRuleOrder(rules []*t.Node) []*t.Node {
	var ordered []*t.Node
	for _, group := range byPolicy(rules) {
		followers := map[string][]*t.Node{}
		placed := map[*t.Node]bool{}
		for _, rule := range group {
			followers[rule.Text(afterRule)] = append(followers[rule.Text(afterRule)], rule)
		}
		var place func(rules []*t.Node)
		place = func(rules []*t.Node) {
			for _, rule := range rules {
				if !placed[rule] {
					placed[rule] = true
					ordered = append(ordered, rule)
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
	after := c.Text(afterRule)
	before := c.Text(beforeRule)
	if c.StartsFolder() && before == "" {
		return
	}
	link := firewallPolicy().link
	siblings := slices.DeleteFunc(c.Follow(link).Linked(c.Address.Type, link), func(n *t.Node) bool {
		return n == c.Node
	})
	old := slices.DeleteFunc(slices.Clone(siblings), (*t.Node).IsNew)
	switch next := firstNamed(siblings, before); {
	case next != nil:
		previous := next.Text(afterRule)
		if previous != "" || next.IsNew() {
			c.Set("position", nil)
		}
		if previous != "" && previous != c.Name() {
			c.Set(afterRule, previous)
		}
		placeAfter(next, c.Node)
	case after != "":
		for _, rule := range old {
			if rule.Text(afterRule) == after {
				placeAfter(rule, c.Node)
			}
		}
	case before == "" && len(old) > 0:
		last := inRuleOrder(old)[len(old)-1]
		placeAfter(c.Node, last)
		c.At("Position").Warn("this rule goes last, after "+last.Name(),
			"for another place, write before_rule::<rule> or after_rule::<rule>")
	}
}

func placeAfter(rule, previous *t.Node) {
	rule.Set("position", []any{model.Object{"after_rule": previous.Name()}})
}

func checkRuleOrder(c *t.Ctx) {
	for _, suffix := range []string{"decryption_rule", "security_rule", "nat_rule", "tunnel_inspection_rule"} {
		for _, rules := range byPolicy(c.All(firewallPolicy().prefix + suffix)) {
			checkPositions(rules)
		}
	}
}

// checkPositions reports the positions of one policy's rules that do not add up to one order.
func checkPositions(rules []*t.Node) {
	// The name "" stands for the start of the list.
	known := map[string]bool{"": true}
	seen := map[string]bool{"": true}
	follower := map[string]*t.Node{}
	for _, rule := range rules {
		known[rule.Name()] = true
	}
	for _, rule := range inRuleOrder(rules) {
		after := rule.Text(afterRule)
		before := rule.Text(beforeRule)
		edited := rule.Differs("position")
		switch other := follower[after]; {
		case !known[after] || !known[before]:
			severity := t.Error
			if !edited {
				// The neighbour may only have been left out by a filter of the export.
				severity = t.Warning
			}
			rule.Report("position", severity, "this policy has no rule "+after+before+" on this sheet",
				"name the rule that "+rule.Name()+" follows")
		case other != nil && (edited || other.Differs("position")):
			rule.Report("position", t.Error, rule.Name()+" and "+other.Name()+" have the same position",
				"let one of them follow the other")
		case !seen[after] && edited:
			rule.Report("position", t.Error, "the positions from "+rule.Name()+" back do not lead to a first rule",
				"let each rule follow the one before it")
		}
		follower[after] = rule
		seen[rule.Name()] = true
	}
}
