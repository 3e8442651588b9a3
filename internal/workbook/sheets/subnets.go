package sheets

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/workbook/cell"
	t "github.com/tfsync/tfsync/internal/workbook/table"
)

func subnetsSheet() *t.Sheet {
	const kind = "Subnet or VLAN"
	isVLAN := func(row t.Cells) bool { return strings.HasPrefix(strings.ToLower(row.Cell(kind)), "vlan") }
	key := []string{"VCN Name", "Display Name"}
	ad := t.Col("Availability Domain(AD1|AD2|AD3|Regional)", "availability_domain", t.AD())
	ad.Choices = append(ad.Choices, "Regional")
	ad.Get = func(c *t.Ctx) string { return cmp.Or(t.AD().Text(c, c.Get("availability_domain")), "Regional") }
	routeTable := t.Col("Route Table Name", "route_table_id", routeTables().ref()).OrCell("Display Name").
		Note("A new row creates the table if no row of RouteRulesinOCI does.")
	common := func(columns ...t.Column) []t.Column {
		first := []t.Column{
			t.CompartmentName(),
			vcnName(),
			displayName("Display Name").Formerly("Subnet Name"),
		}
		return t.Tagged("", slices.Concat(first, columns, routeFlagColumns())...)
	}
	return &t.Sheet{
		Name:    "SubnetsVLANs",
		Aliases: []string{"Subnets"},
		Help: "Subnets and VLANs, one a row. " +
			"The Configure columns add rules to the row's route table, and go back to - once they have.",
		Parts: []*t.Part{{
			Noun:    "subnet",
			Type:    subnetType,
			Key:     key,
			Derive:  deriveSubnet,
			Finish:  finishSubnet,
			Present: func(row t.Cells) bool { return row.Cell("Display Name") != "" && !isVLAN(row) },
			Columns: common(
				subnetKind(kind),
				oneOrMany("CIDR Block", "cidr_block", "ipv4cidr_blocks").Must(),
				oneOrMany("IPv6CIDR Block", "ipv6cidr_block", "ipv6cidr_blocks"),
				ad,
				subnetAccess(),
				t.Col("DHCP Option Name", "dhcp_options_id", dhcpOptions().ref()).Or("n"),
				routeTable,
				seclistNames(),
				addDefaultSeclist(),
				dnsLabel(dnsLabelOf),
			),
		}, {
			Noun:    "VLAN",
			Type:    "oci_core_vlan",
			Key:     key,
			Present: func(row t.Cells) bool { return row.Cell("Display Name") != "" && isVLAN(row) },
			Derive: func(c *t.Ctx) {
				routeTables().ensure(c, cmp.Or(c.Cell("Route Table Name"), c.Cell("Display Name")))
			},
			Columns: common(
				vlanKind(kind),
				t.Col("CIDR Block", "cidr_block", t.CIDR()).Must(),
				ad,
				routeTable,
				t.Col("NSGs", "nsg_ids", nsgs("subnet_id")).Note("For VLANs."),
			),
		}},
	}
}

func subnetKind(header string) t.Column {
	return t.Column{
		Header: header,
		Format: t.Format{Syntax: "`Subnet`, or `VLAN[::tag]`", Choices: []string{"Subnet", "VLAN"}},
		Get:    func(*t.Ctx) string { return "Subnet" },
		Set: func(c *t.Ctx, text string) error {
			_, err := t.Enum("Subnet", "VLAN").Value(c, text, nil)
			return err
		},
	}
}

func vlanKind(header string) t.Column {
	return t.Column{
		Header: header,
		Get:    func(c *t.Ctx) string { return strings.TrimSuffix("VLAN::"+c.Show(c.Get("vlan_tag")), "::") },
		Set: func(c *t.Ctx, text string) error {
			return c.Read("vlan_tag", t.Between("a VLAN tag", 1, 4094), cell.Fields(text, "::", 2)[1])
		},
	}
}

// oneOrMany is a column of CIDRs for a pair of attributes, of which the code has one.
func oneOrMany(header, one, many string) t.Column {
	list := t.List(",", t.CIDR())
	return t.Column{
		Header: header,
		Path:   one,
		Format: list.Format,
		Get:    func(c *t.Ctx) string { return cmp.Or(list.Text(c, c.Get(many)), c.Show(c.Get(one))) },
		Set: func(c *t.Ctx, text string) error {
			if c.Get(many) == nil && len(cell.Split(text, ",")) < 2 {
				return c.Read(one, t.CIDR(), strings.Trim(text, ", "))
			}
			c.Set(one, nil)
			return c.Read(many, list, text)
		},
	}
}

func subnetAccess() t.Column {
	const path, ingressPath = "prohibit_public_ip_on_vnic", "prohibit_internet_ingress"
	words := t.Enum("private", "public")
	return t.Column{
		Header:    "Type(private|public)",
		Path:      path,
		Format:    words.Format,
		Mandatory: true,
		Default:   "private",
		Get: func(c *t.Ctx) string {
			if c.Get(path) == true {
				return "private"
			}
			return "public"
		},
		Set: func(c *t.Ctx, text string) error {
			word, err := words.Value(c, text, nil)
			c.Set(path, word != "public")
			if c.Get(ingressPath) != nil {
				c.Set(ingressPath, word != "public")
			}
			return err
		},
	}
}

// splitSeclists returns a subnet's default security list and its others.
func splitSeclists(c *t.Ctx) (defaults, custom []any) {
	list, _ := c.Get("security_list_ids").([]any)
	for _, v := range list {
		if securityLists().isDefault(v) {
			defaults = append(defaults, v)
		} else {
			custom = append(custom, v)
		}
	}
	return defaults, custom
}

func seclistNames() t.Column {
	list := t.List(",", securityLists().ref())
	return t.Column{
		Header: "Seclist Names",
		Path:   "security_list_ids",
		Stage:  t.Linking,
		Format: t.Format{Syntax: "names of security lists separated by `,`, or `n` for none", List: list.List},
		Doc: "A new row creates those that SecRulesinOCI lacks, and lets the subnet's own traffic " +
			"through the first.",
		Get: func(c *t.Ctx) string {
			_, custom := splitSeclists(c)
			return cmp.Or(list.Text(c, custom), "n")
		},
		Set: func(c *t.Ctx, text string) error {
			if isNo(text) {
				text = ""
			}
			defaults, custom := splitSeclists(c)
			v, err := list.Value(c, text, custom)
			custom, _ = v.([]any)
			custom = slices.DeleteFunc(custom, func(v any) bool {
				return v == nil || len(defaults) > 0 && securityLists().isDefault(v)
			})
			c.Set("security_list_ids", slices.Concat(defaults, custom))
			return err
		},
	}.OrCell("Display Name")
}

func addDefaultSeclist() t.Column {
	flag := t.Flag("y", "n")
	return t.Column{
		Header: "Add Default Seclist",
		Stage:  t.Linking,
		Format: flag.Format,
		Get: func(c *t.Ctx) string {
			defaults, _ := splitSeclists(c)
			return flag.Text(c, len(defaults) > 0)
		},
		Set: func(c *t.Ctx, text string) error {
			on, err := flag.Value(c, text, nil)
			switch defaults, custom := splitSeclists(c); {
			case on == true && len(defaults) == 0 && securityLists().defaultOf(c) != nil:
				appendTo(c.Node, "security_list_ids", securityLists().defaultOf(c))
			case on != true && err == nil && !c.IsNew():
				c.Set("security_list_ids", custom)
			}
			return err
		},
	}
}
