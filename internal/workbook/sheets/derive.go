package sheets

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/workbook/cell"
	t "github.com/tfsync/tfsync/internal/workbook/table"
)

// This file holds what CD3 derives from a network's rows: default resources,
// route rules from flags, and peering. A table or list that has rows of its own
// gets nothing derived, as in CD3, where the rule sheets replace derived rules.

const (
	anywhere      = "0.0.0.0/0"
	peeringHeader = "Hub/Spoke/Peer/None"
)

// deriveVCN gives a new VCN the default route table, DHCP options and security list that no row describes.
func deriveVCN(c *t.Ctx) {
	oracleIPv6 := c.Get("is_oracle_gua_allocation_enabled") == true
	if oracleIPv6 || c.Get("ipv6private_cidr_blocks") != nil || c.Cell("BYOIP IPv6 Details") != "" {
		c.Set("is_ipv6enabled", true)
		c.Set("is_oracle_gua_allocation_enabled", oracleIPv6)
	}
	const tcp, icmp = "6", "1"
	ssh := ingressRule(tcp, anywhere)
	ssh["tcp_options"] = []any{model.Object{"min": model.Number("22"), "max": model.Number("22")}}
	ingress := []any{ssh, ingressRule(icmp, anywhere)}
	for _, cidr := range model.List(c.Config, "cidr_blocks") {
		ingress = append(ingress, ingressRule(icmp, cidr))
	}
	dns := model.Object{"type": "DomainNameServer", "server_type": "VcnLocalPlusInternet"}
	routeTables().ensureDefault(c, model.Object{})
	dhcpOptions().ensureDefault(c, model.Object{"options": []any{dns}})
	securityLists().ensureDefault(c, model.Object{
		"ingress_security_rules": ingress,
		"egress_security_rules":  []any{egressRule()},
	})
}

func (k vcnDefaultKind) ensureDefault(vcn *t.Ctx, config model.Object) {
	if len(vcn.Linked(k.defaultType(), defaultLink)) > 0 {
		return
	}
	config[defaultLink] = vcn.Ref(k.defaultAttr())
	config["compartment_id"] = vcn.Get("compartment_id")
	config["display_name"] = k.prefix + " " + vcn.Name()
	vcn.Add(k.defaultType(), config)
}

func ingressRule(protocol string, source any) model.Object {
	return model.Object{"protocol": protocol, "source": source, "source_type": "CIDR_BLOCK", "stateless": false}
}

func egressRule() model.Object {
	return model.Object{
		"protocol":         "all",
		"destination":      anywhere,
		"destination_type": "CIDR_BLOCK",
		"stateless":        false,
	}
}

// deriveSubnet creates the route table and the security lists that a new subnet names.
func deriveSubnet(c *t.Ctx) {
	routeTables().ensure(c.At("Route Table Name"), cmp.Or(c.Cell("Route Table Name"), c.Cell("Display Name")))
	for _, list := range cell.Split(cmp.Or(c.Cell("Seclist Names"), c.Cell("Display Name")), ",") {
		securityLists().ensure(c.At("Seclist Names"), list)
	}
	// OCI refuses a subnet's label in a VCN that has none.
	if vcn := c.Follow("vcn_id"); vcn != nil && vcn.Get("dns_label") == nil && c.Cell("DNS Label") == "" {
		c.Set("dns_label", nil)
	}
}

// finishSubnet lets a subnet's own traffic through its first security list, if the row has just created that.
func finishSubnet(c *t.Ctx) {
	_, custom := splitSeclists(c)
	if len(custom) == 0 {
		return
	}
	list := c.Resolve(custom[0])
	if list == nil || !list.IsNew() || list.OnSheet() || c.Get("cidr_block") == nil {
		return
	}
	appendTo(list, "ingress_security_rules", ingressRule("all", c.Get("cidr_block")))
	list.Set("egress_security_rules", []any{egressRule()})
}

// route is a destination and the gateway that leads there.
type route struct{ destination, via any }

// addRoutes gives a table the routes to destinations that it lacks.
func addRoutes(c *t.Ctx, table *t.Node, routes []route) {
	if table == nil || table.IsNew() && table.OnSheet() {
		return
	}
	for _, r := range routes {
		same := func(rule model.Object) bool { return c.Show(rule["destination"]) == c.Show(r.destination) }
		rules := objects(table, "route_rules")
		if i := slices.IndexFunc(rules, same); i < 0 {
			appendTo(table, "route_rules", model.Object{
				"destination":       r.destination,
				"destination_type":  addressType(c, r.destination),
				"network_entity_id": r.via,
			})
		} else if c.Show(rules[i]["network_entity_id"]) != c.Show(r.via) {
			c.Warn("the route table "+table.Name()+" already sends "+c.Show(r.destination)+
				" elsewhere, so no rule is added", "give the row a table of its own")
		}
	}
}

// routesTo returns a route to each CIDR of a setting.
func routesTo(c *t.Ctx, setting string, via any) []route {
	var routes []route
	for _, text := range cell.Split(c.Setting(setting), ",") {
		cidr, err := t.CIDR().Parse(c, text, nil)
		if err != nil {
			c.Fail(t.Bad(setting+" on VCN Info holds "+text+", which is not a CIDR block", "write it like 10.0.0.0/16"))
			continue
		}
		routes = append(routes, route{cidr, via})
	}
	return routes
}

func routesToVCN(vcn *t.Node, via any) []route {
	var routes []route
	for _, cidr := range model.List(vcn.Config, "cidr_blocks") {
		routes = append(routes, route{cidr, via})
	}
	return routes
}

// gatewayOf returns a VCN's gateway of a type, or nil.
func gatewayOf(vcn *t.Node, resourceType string) any {
	if resourceType == drgType {
		return attachmentOf(vcn).Get("drg_id")
	}
	if gateways := vcn.Linked(resourceType, "vcn_id"); len(gateways) > 0 {
		return gateways[0].Ref("id")
	}
	return nil
}

func routeFlagColumns() []t.Column {
	toSetting := func(setting string) func(*t.Ctx, string, any) []route {
		return func(c *t.Ctx, _ string, via any) []route { return routesTo(c, setting, via) }
	}
	yesNo := t.Enum("-", "y", "n", "yes=y", "no=n", "true=y", "false=n")
	return []t.Column{
		routeFlag("Configure SGW Route(n|object_storage|all_services)",
			t.Enum("-", "n", "object_storage", "all_services"), sgwType,
			func(c *t.Ctx, word string, via any) []route {
				return []route{{serviceLabel(c, strings.ReplaceAll(word, "_", " ")), via}}
			}),
		routeFlag("Configure NGW Route(y|n)", yesNo, ngwType, toSetting("ngw_destination")),
		routeFlag("Configure IGW Route(y|n)", yesNo, igwType, toSetting("igw_destination")),
		routeFlag("Configure OnPrem Route(y|n)", yesNo, drgType, toSetting("onprem_destinations")),
		routeFlag("Configure VCNPeering Route(y|n)", yesNo, lpgType, func(c *t.Ctx, _ string, _ any) (routes []route) {
			for _, lpg := range c.Follow("vcn_id").Linked(lpgType, "vcn_id") {
				if vcn := peerOf(lpg).Follow("vcn_id"); vcn != nil {
					routes = append(routes, routesToVCN(vcn, lpg.Ref("id"))...)
				}
			}
			return routes
		}),
	}
}

// routeFlag is a column that adds rules to the row's route table, if the VCN has the gateway.
func routeFlag(
	header string, words t.Codec, gatewayType string, routes func(c *t.Ctx, word string, via any) []route,
) t.Column {
	return t.Column{
		Header: header,
		Stage:  t.Last,
		Format: words.Format,
		Doc:    "Adds rules to the row's route table, once.",
		Get:    func(*t.Ctx) string { return "-" },
		Set: func(c *t.Ctx, text string) error {
			v, err := words.Value(c, text, nil)
			word, _ := v.(string)
			if word == "" || word == "-" || word == "n" {
				return err
			}
			if via := gatewayOf(c.Follow("vcn_id"), gatewayType); via != nil {
				addRoutes(c, routeTables().resource(c, c.Get("route_table_id")), routes(c, word, via))
			} else {
				c.Warn("the VCN has no such gateway, so no rule is added", "give it one on the VCNs sheet, or write n")
			}
			return nil
		},
	}
}
