package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/netrule"
	"github.com/tfsync/tfsync/internal/secret"
)

// detail is one line about a change: an attribute that differs, a rule, or a setting of a new resource.
type detail struct {
	// Sign is "+", "-", "~", or "!" for a conflict.
	Sign           string
	Name           string
	Old, New, Ours string
	Risky          bool
	// isRule says that Old and New are whole rules in words, which need no name in front.
	isRule bool
}

func (d detail) String() string {
	label := d.Sign + " " + d.Name + ": "
	if d.isRule {
		label = d.Sign + " "
	}
	switch d.Sign {
	case "+":
		return label + d.New
	case "-":
		return label + d.Old
	case "!":
		return fmt.Sprintf("%s%s -> %s, but here %s", label, d.Old, d.New, d.Ours)
	}
	return label + d.Old + " -> " + d.New
}

func details(c merge.Change) (all []detail) {
	switch {
	case c.Kind == merge.New && len(c.Attributes) == 0:
		return settings(c)
	case c.Kind == merge.Deleted && c.Type == netrule.NSGRuleType && c.Before != nil:
		return []detail{{Sign: "-", Name: "rule", Old: ruleText(c.Before), isRule: true}}
	}
	for _, a := range c.Attributes {
		for _, d := range detailsOf(c, a) {
			d.Risky = a.Risky
			// Several attributes of one rule make one line.
			i := slices.IndexFunc(all, func(other detail) bool { return other.isRule && other.String() == d.String() })
			if i < 0 {
				all = append(all, d)
			} else if d.Risky {
				all[i].Risky = true
			}
		}
	}
	return all
}

func detailsOf(c merge.Change, a merge.Attribute) []detail {
	if d, ok := editedRule(c, a); ok {
		return []detail{d}
	}
	if rules := addedOrRemovedRules(a); len(rules) > 0 {
		return rules
	}
	d := detail{Sign: "~", Name: a.Path.String(), Old: Value(a.Old), New: Value(a.New)}
	switch {
	case a.Conflict:
		d.Sign = "!"
		d.Ours = Value(a.Ours)
	case a.Old == nil:
		d.Sign = "+"
		d.Old = ""
	case a.New == nil:
		d.Sign = "-"
		d.New = ""
	}
	return []detail{d}
}

func holdsRules(argument any) bool {
	return argument == "ingress_security_rules" || argument == "egress_security_rules" || argument == "route_rules"
}

func addedOrRemovedRules(a merge.Attribute) (rules []detail) {
	if a.Conflict || len(a.Path) == 0 || len(a.Path) > 2 || !holdsRules(a.Path[0]) {
		return nil
	}
	name := a.Path.Pattern()
	for _, rule := range objectsIn(a.Old) {
		rules = append(rules, detail{Sign: "-", Name: name, Old: ruleText(rule), isRule: true})
	}
	for _, rule := range objectsIn(a.New) {
		rules = append(rules, detail{Sign: "+", Name: name, New: ruleText(rule), isRule: true})
	}
	return rules
}

// objectsIn takes an object, or a list of them.
func objectsIn(v any) (objects []model.Object) {
	list, ok := v.([]any)
	if !ok {
		list = []any{v}
	}
	for _, element := range list {
		if object, ok := element.(model.Object); ok {
			objects = append(objects, object)
		}
	}
	return objects
}

// editedRule shows the whole rule that an attribute is part of, before and after.
func editedRule(c merge.Change, a merge.Attribute) (detail, bool) {
	d := detail{Sign: "~", Name: "rule", isRule: true}
	var at model.Path
	switch {
	case c.Kind != merge.Changed && c.Kind != merge.Recreated || model.IsSecret(a.Old) || model.IsSecret(a.New):
		return d, false
	case len(a.Path) > 2 && holdsRules(a.Path[0]):
		at = a.Path[:2]
		d.Name = at.Pattern()
	case c.Type != netrule.NSGRuleType:
		return d, false
	}
	after, _ := at.Get(c.After).(model.Object)
	// The path counts in some version of the list, which need not be this one.
	if after == nil || Value(a.Path[len(at):].Get(after)) != Value(a.New) {
		return d, false
	}
	before := after
	for _, other := range c.Attributes {
		if other.Path.HasPrefix(at) && len(other.Path) > len(at) {
			before = other.Path[len(at):].Set(before, other.Old)
		}
	}
	d.Old = ruleText(before)
	d.New = ruleText(after)
	return d, d.Old != d.New
}

// ruleText writes a security rule or a route.
func ruleText(rule model.Object) string {
	rule = withoutSecrets(rule)
	target := rule["network_entity_id"]
	if model.IsEmpty(target) {
		if !model.IsEmpty(rule["protocol"]) || !model.IsEmpty(rule["direction"]) {
			return netrule.Read(rule).String()
		}
		// The route leads to something that the same apply creates.
		target = "(known after apply)"
	}
	if ref, ok := target.(model.Ref); ok && ref.Attr == "id" {
		target = ref.To.String()
	}
	text := fmt.Sprintf("route %v via %v", merge.Plain(rule["destination"]), merge.Plain(target))
	if description := rule["description"]; !model.IsEmpty(description) {
		text += " " + Value(description)
	}
	return text
}

// withoutSecrets is for values that may come straight from state.
func withoutSecrets(values model.Object) model.Object {
	for _, at := range secret.InClear(nil, values) {
		values = at.Set(values, model.Secret{})
	}
	return values
}

// mainSettings say what a new resource is, how large, and where. Any type may have any of them.
const mainSettings = `display_name name db_name domain rtype shape shape_name node_shape shape_config.ocpus
	shape_config.memory_in_gbs size node_config_details.size cpu_core_count compute_count db_workload db_version
	kubernetes_version size_in_gbs vpus_per_gb data_storage_size_in_gb data_storage_size_in_tbs storage_tier
	access_type versioning is_private cidr_block cidr_blocks prohibit_public_ip_on_vnic availability_domain vcn_id
	subnet_id subnet_ids create_vnic_details.subnet_id create_vnic_details.assign_public_ip
	network_security_group_id instance_id volume_id asset_id policy_id user_id group_id ip_address port protocol
	matching_rule statements ingress_security_rules egress_security_rules route_rules`

// mostElements keeps a new policy or security list from filling the screen.
const mostElements = 10

func settings(c merge.Change) (all []detail) {
	if c.After == nil {
		return nil
	}
	values := withoutSecrets(c.After)
	names := strings.Fields(mainSettings)
	if c.Type == netrule.NSGRuleType {
		all = append(all, detail{Sign: "+", Name: "rule", New: ruleText(values), isRule: true})
		names = []string{"network_security_group_id"}
	}
	for _, name := range names {
		v := model.Get(values, strings.ReplaceAll(name, ".", ".0."))
		list, _ := v.([]any)
		switch {
		case model.IsEmpty(v) || v == model.Number("0"):
		case name == "statements" || holdsRules(name):
			all = append(all, elements(name, list)...)
		default:
			all = append(all, detail{Sign: "+", Name: name, New: Value(v)})
		}
	}
	for i := range all {
		// Nothing that a risky resource brings is shown as good news.
		all[i].Risky = c.Risk != ""
	}
	return all
}

func elements(name string, list []any) (all []detail) {
	for _, element := range list[:min(len(list), mostElements)] {
		d := detail{Sign: "+", Name: name, New: Value(element)}
		if rule, ok := element.(model.Object); ok {
			d.New = ruleText(rule)
			d.isRule = true
		}
		all = append(all, d)
	}
	if more := len(list) - mostElements; more > 0 {
		all = append(all, detail{Sign: "+", Name: name, New: fmt.Sprintf("and %d more", more)})
	}
	return all
}
