package sheets

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tfsync/tfsync/internal/workbook/cell"
	t "github.com/tfsync/tfsync/internal/workbook/table"
)

const (
	igwType = "oci_core_internet_gateway"
	ngwType = "oci_core_nat_gateway"
	sgwType = "oci_core_service_gateway"
	lpgType = "oci_core_local_peering_gateway"
)

func networkSheets() []*t.Sheet {
	return []*t.Sheet{
		vcnsSheet(),
		drgsSheet(),
		vcnInfoSheet(),
		dhcpSheet(),
		subnetsSheet(),
		drgRulesSheet(),
		routeRulesSheet(),
		securityRulesSheet(),
		nsgsSheet(),
	}
}

func vcnsSheet() *t.Sheet {
	lpg := gateway("LPG", lpgType, nil)
	lpg.One = false
	lpg.Packed = ","
	lpg.Columns[0] = lpg.Columns[0].
		Note("Several are separated by `,`, and the other LPG columns have one line for each.")
	peers := t.Target{Noun: "LPG", Types: []string{lpgType}, Kind: "localpeeringgateway"}
	lpg.Columns = append(lpg.Columns, t.Col("LPG Peer", "peer_id", t.Ref(peers)))
	sgw := gateway("SGW", sgwType, nil)
	sgw.Derive = func(c *t.Ctx) {
		gatewayTable(c, "SGW Required")
		c.Set("services.0.service_id", c.Undefined("service", allServices, "Oracle service"))
	}
	return &t.Sheet{
		Name: "VCNs",
		Help: "VCNs and their gateways, one VCN a row. " +
			"A gateway's cell is n, y or its name, then optionally ::routeTable for ingress routing.",
		Parts: []*t.Part{{
			Noun:   "VCN",
			Type:   vcnType,
			Key:    []string{"Compartment Name", "VCN Name"},
			Derive: deriveVCN,
			Columns: t.Tagged("",
				t.CompartmentName(),
				displayName("VCN Name"),
				t.Col("CIDR Blocks", "cidr_blocks", t.List(",", t.CIDR())).Must().Formerly("CIDR Block"),
				t.Col("Is Oracle GUA Allocation Enabled", "is_oracle_gua_allocation_enabled", t.Bool()),
				t.Col("ULA IPv6 CIDR", "ipv6private_cidr_blocks", t.List(",", t.CIDR())),
				t.Col("BYOIP IPv6 Details", "byoipv6cidr_details", t.List(",", byoip())),
				drgRequiredColumn(),
				peeringColumn(),
				dnsLabel(func(name string) string { return strings.ToLower(dnsLabelOf(name)) }),
			),
			Parts: []*t.Part{
				gateway("IGW", igwType, map[string]any{"enabled": true}),
				gateway("NGW", ngwType, nil),
				sgw,
				lpg,
			},
		}},
	}
}

func byoip() t.Codec {
	ranges := t.Target{Noun: "BYOIP range", Kind: "byoiprange", Outside: true}
	codec := t.Record("@", t.F("byoipv6range_id", t.Ref(ranges)), t.F("ipv6cidr_block", t.CIDR()))
	parse := codec.Parse
	codec.Syntax = "`[compartment@]range@cidr`"
	codec.Parse = func(c *t.Ctx, text string, old any) (any, error) {
		if strings.Count(text, "@") > 1 {
			_, text, _ = strings.Cut(text, "@")
		}
		return parse(c, text, old)
	}
	return codec
}

// gateway is a gateway on its VCN's row.
func gateway(short, resourceType string, fixed map[string]any) *t.Part {
	header := short + " Required"
	column := t.Column{
		Header: header,
		Path:   "display_name",
		Stage:  t.Plain,
		Format: t.Format{Syntax: "`n`, `y` or a name, then optionally `::routeTable`"},
		Doc:    "`y` names it after the VCN.",
		Get: func(c *t.Ctx) string {
			c = c.Inside("::")
			text := cmp.Or(escapeYesNo(c.Show(c.Get("display_name"))), "y")
			if table := c.Get("route_table_id"); table != nil {
				text += "::" + routeTables().ref().Text(c, table)
			}
			return text
		},
		Set: func(c *t.Ctx, text string) error {
			fields := cell.Fields(text, "::", 2)
			if strings.EqualFold(fields[0], "y") || strings.EqualFold(fields[0], "yes") {
				fields[0] = c.Show(c.Parent.Name()) + "_" + strings.ToLower(short)
				if resourceType == lpgType {
					fields[0] += strconv.Itoa(c.Item)
				}
			}
			if old := c.Get("route_table_id"); fields[1] != routeTables().ref().Text(c, old) {
				c.Later(func() error { return c.Read("route_table_id", routeTables().ref(), fields[1]) })
			}
			return c.Read("display_name", t.Text(), fields[0])
		},
	}
	return &t.Part{
		Noun:  short,
		Type:  resourceType,
		Link:  "vcn_id",
		One:   true,
		None:  "n",
		Key:   []string{header},
		Fixed: fixed,
		Present: func(row t.Cells) bool {
			text := row.Cell(header)
			return text != "" && !isNo(text) && !strings.EqualFold(text, "no")
		},
		Columns: t.Tagged(short, column),
		Derive:  func(c *t.Ctx) { gatewayTable(c, header) },
	}
}

// gatewayTable creates the route table that a new gateway names.
func gatewayTable(c *t.Ctx, header string) {
	routeTables().ensure(c, cell.Fields(c.Cell(header), "::", 2)[1])
}

// dnsLabel is the column for a DNS label, which fromName makes where a new row leaves it blank.
func dnsLabel(fromName func(name string) string) t.Column {
	label := t.Text().Where("up to 15 letters and digits, or `n` for none", func(text string) error {
		if dnsLabelOf(text) != text {
			return t.Bad(strconv.Quote(text)+" is not a DNS label",
				"write up to 15 letters and digits, starting with a letter, or n for none")
		}
		return nil
	})
	col := t.Col("DNS Label", "dns_label", label).Note("Blank in a new row makes one from the name.")
	col.Get = func(c *t.Ctx) string { return cmp.Or(escapeYesNo(c.Show(c.Get("dns_label"))), "n") }
	col.Set = func(c *t.Ctx, text string) error {
		switch {
		case isNo(text):
			text = ""
		case text == "" && c.IsNew():
			text = fromName(c.Name())
		}
		return c.Read("dns_label", label, text)
	}
	return col
}

func dnsLabelOf(name string) string {
	label := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' {
			return r
		}
		return -1
	}, name)
	label = strings.TrimLeft(label, "0123456789")
	return label[:min(len(label), 15)]
}

func vcnInfoSheet() *t.Sheet {
	return &t.Sheet{
		Name: "VCN Info",
		Help: "The destinations of the route rules that the Configure columns of SubnetsVLANs add. " +
			"Each is a list of CIDRs, separated by commas.",
		Settings: []t.Setting{
			{Name: "onprem_destinations"},
			{Name: "ngw_destination", Default: anywhere},
			{Name: "igw_destination", Default: anywhere},
		},
	}
}

func dhcpSheet() *t.Sheet {
	const server, search = "DomainNameServer", "SearchDomain"
	options := dhcpOptions().part("DHCP Option Name", []t.Column{
		elementColumn("Server Type(VcnLocalPlusInternet|CustomDnsServer)", "options", "type", server, "server_type",
			t.Enum("VcnLocalPlusInternet", "CustomDnsServer", "VcnLocal")).Must().Or("VcnLocalPlusInternet"),
		elementColumn("Search Domain", "options", "type", search, "search_domain_names", t.List(",", t.Text())),
		elementColumn("Custom DNS Server", "options", "type", server, "custom_dns_servers", t.List(",", t.IP())),
	})
	return &t.Sheet{Name: "DHCP", Help: "Sets of DHCP options, one a row.", Parts: []*t.Part{options}}
}
