package sheets

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/workbook/cell"
	t "github.com/tfsync/tfsync/internal/workbook/table"
)

func ruleDescription() t.Column { return t.Col("Rule Description", "description", t.Text()) }

func routeRulesSheet() *t.Sheet {
	return &t.Sheet{
		Name: "RouteRulesinOCI",
		Help: "Route tables, one rule a row. A row with no rule is an empty table. " +
			"The target is igw:, ngw:, sgw:, lpg: or drg: and a name, or an OCID.",
		Parts: []*t.Part{routeTables().part("Route Table Name", nil, &t.Part{
			Noun:  "route rule",
			Block: "route_rules",
			Shows: func(c *t.Ctx) bool { return c.Get("route_type") != "LOCAL" },
			Columns: []t.Column{
				typedAddress("Destination CIDR", "destination"),
				t.Col("Route Destination Object", "network_entity_id", routeTarget()).Must(),
				derivedType("Destination Type", "destination", t.Enum("CIDR_BLOCK", "SERVICE_CIDR_BLOCK")),
				ruleDescription(),
			},
		})},
	}
}

// typedAddress is a rule's source or destination. Its type follows it.
func typedAddress(header, path string) t.Column {
	col := t.Col(header, path, address()).Must()
	col.Set = func(c *t.Ctx, text string) error {
		err := c.Read(path, address(), text)
		c.Set(path+"_type", addressType(c, c.Get(path)))
		return err
	}
	return col
}

// derivedType shows the type that typedAddress sets.
func derivedType(header, path string, words t.Codec) t.Column {
	col := t.Col(header, path+"_type", words).Note("Blank follows the " + path + ".")
	col.Set = func(c *t.Ctx, text string) error {
		v, err := words.Value(c, text, nil)
		if _, literal := c.Get(path).(string); v != nil && literal && v != addressType(c, c.Get(path)) {
			return t.Bad(text+" does not fit the "+path+" "+c.Text(path), "write "+addressType(c, c.Get(path)))
		}
		if v != nil {
			c.Set(path+"_type", v)
		}
		return err
	}
	return col
}

func routeTarget() t.Codec {
	prefixes := []string{"igw", "ngw", "sgw", "lpg", "drg"}
	targets := []t.Target{
		inVCN("internet gateway", "internetgateway", ownVCN, igwType),
		inVCN("NAT gateway", "natgateway", ownVCN, ngwType),
		inVCN("service gateway", "servicegateway", ownVCN, sgwType),
		inVCN("LPG", "localpeeringgateway", ownVCN, lpgType),
		drgTarget(),
	}
	return t.Codec{
		Stage:  t.Linking,
		Format: t.Format{Syntax: "`igw:`, `ngw:`, `sgw:`, `lpg:` or `drg:` and a name; or an OCID"},
		Show: func(c *t.Ctx, v any) string {
			decl, _ := c.Variable(v)
			for i, target := range targets {
				if target.Named(c, v) != nil || decl.Kind == target.Kind {
					return prefixes[i] + ":" + target.Show(c, v)
				}
			}
			return c.Show(v)
		},
		Parse: func(c *t.Ctx, text string, _ any) (any, error) {
			if v, ok, err := c.Direct(text); ok {
				return v, err
			}
			fields := cell.Fields(text, ":", 2)
			if i := slices.Index(prefixes, strings.ToLower(fields[0])); i >= 0 && fields[1] != "" {
				return targets[i].Find(c, fields[1])
			}
			return nil, t.Bad(text+" is not a route's target",
				"write igw:, ngw:, sgw:, lpg: or drg: and a name, or a private IP's OCID")
		},
	}
}

func securityRulesSheet() *t.Sheet {
	ingress := securityRulePart("ingress", "Source", "source")
	egress := securityRulePart("egress", "Destination", "destination")
	return &t.Sheet{
		Name: "SecRulesinOCI",
		Help: "Security lists, one rule a row. An ingress rule has a Source, and an egress rule a Destination. " +
			"Blank ports mean all ports.",
		Order: []string{"Source", "Destination"},
		Parts: []*t.Part{securityLists().part("SecList Name", nil, ingress, egress)},
	}
}

// securityRulePart is a security list's rules of one direction. Header and path are those of a rule's other end.
func securityRulePart(direction, header, path string) *t.Part {
	words := t.Enum("ingress", "egress")
	ruleType := t.Column{
		Header: "Rule Type",
		Format: words.Format,
		Doc:    "Blank for a list with no rules.",
		Get:    func(*t.Ctx) string { return direction },
		Set: func(c *t.Ctx, text string) error {
			_, err := words.Value(c, text, nil)
			return err
		},
	}
	peer := typedAddress(header, path)
	// The other direction's rows leave this column blank.
	peer.Mandatory = false
	return &t.Part{
		Noun:  direction + " rule",
		Block: direction + "_security_rules",
		Present: func(row t.Cells) bool {
			// Any other word counts as ingress, whose column then reports it.
			isEgress := cell.Fold(row.Cell("Rule Type")) == "egress"
			return row.Cell("Rule Type") != "" && isEgress == (direction == "egress")
		},
		Columns: slices.Concat(
			[]t.Column{
				ruleType,
				protocolColumn(""),
				t.Col("isStateless", "stateless", t.Bool()).Must().Or("false"),
				peer,
			},
			portColumns(""),
			[]t.Column{ruleDescription()},
		),
	}
}

func nsgsSheet() *t.Sheet {
	const nested = "destination_port_range.0."
	return &t.Sheet{
		Name: "NSGs",
		Help: "Network security groups, one rule a row. A source or destination is a CIDR, a service's label, or an " +
			"NSG of the same VCN. Blank ports mean all ports.",
		Parts: []*t.Part{{
			Noun: "NSG",
			Type: "oci_core_network_security_group",
			Key:  []string{"VCN Name", "NSG Name"},
			Columns: t.Tagged("",
				t.CompartmentName(),
				vcnName(),
				displayName("NSG Name").From(nsgList),
			),
			Parts: []*t.Part{{
				Noun:   "NSG rule",
				Type:   "oci_core_network_security_group_security_rule",
				Link:   "network_security_group_id",
				Finish: finishNSGRule,
				Columns: slices.Concat(
					[]t.Column{
						t.Col("Direction", "direction", t.Enum("INGRESS", "EGRESS")).Must(),
						protocolColumn(nested),
						t.Col("isStateless", "stateless", t.Bool()).Must().Or("false"),
					},
					nsgPeer("Source", "source"),
					nsgPeer("Destination", "destination"),
					portColumns(nested),
					[]t.Column{ruleDescription()},
				),
			}},
		}},
	}
}

func finishNSGRule(c *t.Ctx) {
	header := "Source"
	if c.Get("direction") == "EGRESS" {
		header = "Destination"
	}
	if c.Cell(header) == "" && c.Get("direction") != nil {
		c.Fail(t.BadAt(header, header+" is blank", "fill it in"))
	}
	port := cmp.Or(c.Cell("DPortMin"), c.Cell("ICMPType"))
	peer := strings.Replace(c.Cell(header), anywhere, "any", 1)
	if c.Follow(strings.ToLower(header)) == c.Parent {
		peer = "self"
	}
	c.LabelFrom(c.Parent.Name(), c.Text("direction"), protocols().Text(c, c.Get("protocol")), port, peer)
}

// nsgPeer returns the columns for the type and the value of a rule's source or destination.
func nsgPeer(header, path string) []t.Column {
	const group = "NETWORK_SECURITY_GROUP"
	types := t.Enum("cidr=CIDR_BLOCK", "service=SERVICE_CIDR_BLOCK", "nsg="+group)
	groups := t.Ref(nsgTarget(ownVCN))
	set := func(c *t.Ctx, _ string) error {
		kind, err := types.Value(c, c.Cell(header+" Type"), nil)
		if err != nil {
			c.At(header + " Type").Fail(err)
			return nil
		}
		text := c.Cell(header)
		codec := address()
		if kind == group {
			codec = groups
		}
		if text == "" && c.IsNew() {
			return nil
		}
		c.At(header).Fail(c.Read(path, codec, text))
		if kind != group && text != "" {
			kind = addressType(c, c.Get(path))
		}
		c.Set(path+"_type", kind)
		return nil
	}
	kind := t.Col(header+" Type", path+"_type", types)
	value := t.Column{
		Header: header,
		Path:   path,
		Stage:  t.Linking,
		Set:    set,
		Format: t.Format{Syntax: "CIDR, a service's label, or an NSG's name or OCID"},
		Get: func(c *t.Ctx) string {
			if c.Get(path+"_type") == group {
				return groups.Text(c, c.Get(path))
			}
			return c.Show(c.Get(path))
		},
	}
	kind.Stage = t.Linking
	kind.Set = set
	return []t.Column{
		kind,
		value,
	}
}
