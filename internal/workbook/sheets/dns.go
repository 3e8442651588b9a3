package sheets

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/workbook/cell"
	t "github.com/tfsync/tfsync/internal/workbook/table"
)

const (
	viewType     = "oci_dns_view"
	resolverKind = "dnsresolver"
)

func dnsSheets() []*t.Sheet { return []*t.Sheet{zonesSheet(), resolversSheet()} }

func zonesSheet() *t.Sheet {
	return &t.Sheet{
		Name: "DNS-Views-Zones-Records",
		Help: "Private DNS views, their zones and their record sets, one set a row. RDATA has one record a line. " +
			"Blank record cells declare only the view or zone.",
		Parts: []*t.Part{{
			Noun:    "view",
			Type:    viewType,
			Key:     []string{"Compartment Name", "View Name"},
			Outside: byOCID("View Name"),
			Columns: t.Tagged("",
				t.CompartmentName(),
				displayName("View Name"),
			),
			Parts: []*t.Part{{
				Noun:    "zone",
				Type:    "oci_dns_zone",
				Link:    "view_id",
				Key:     []string{"Zone"},
				Unique:  true,
				Fixed:   map[string]any{"zone_type": "PRIMARY", "scope": "PRIVATE"},
				Columns: t.Tagged("Zone", t.Col("Zone", "name", t.Text())),
				Parts: []*t.Part{{
					Noun:    "record set",
					Type:    "oci_dns_rrset",
					Link:    "zone_name_or_id",
					Key:     []string{"RType", "Domain"},
					Unique:  true,
					Finish:  func(c *t.Ctx) { c.LabelFrom(c.Text("domain"), c.Text("rtype")) },
					Columns: recordColumns(),
				}},
			}},
		}},
	}
}

// recordColumns fill each record of a set, since the provider repeats the domain, type and TTL in all of them.
func recordColumns() []t.Column {
	types := t.Enum("A", "AAAA", "CAA", "CNAME", "DNAME", "MX", "NS", "PTR", "SRV", "TXT").Open()
	records := t.List("\n", t.Record("\n", t.F("rdata", t.Text())))
	records.Syntax = "text; one record a line"
	repeat := func(col t.Column) t.Column {
		set := col.Set
		col.Set = func(c *t.Ctx, text string) error {
			err := set(c, text)
			ttl, _ := t.Number().Value(c, c.Cell("TTL"), nil)
			var items []any
			for _, item := range objects(c.Node, "items") {
				item = model.Path{"domain"}.Set(item, c.Get("domain"))
				item = model.Path{"rtype"}.Set(item, c.Get("rtype"))
				if item["ttl"] == nil || col.Header == "TTL" {
					item = model.Path{"ttl"}.Set(item, ttl)
				}
				items = append(items, item)
			}
			c.Set("items", items)
			return err
		}
		return col
	}
	ttl := t.Col("TTL", "items.0.ttl", t.Number())
	ttl.Mandatory = true
	ttl.Set = func(c *t.Ctx, text string) error {
		_, err := t.Number().Value(c, text, nil)
		return err
	}
	return []t.Column{
		repeat(t.Col("Domain", "domain", t.Text()).Note("Fully qualified.")),
		repeat(t.Col("RType", "rtype", types).Must()),
		repeat(t.Col("RDATA", "items", records).Must()),
		repeat(ttl),
	}
}

// resolvedVCN returns the VCN of a resolver, or nil.
func resolvedVCN(c *t.Ctx, resolver *t.Node) any {
	if vcn := resolver.Follow("resolver_id"); vcn != nil {
		return vcn.Ref("id")
	}
	const endpointType, link = "oci_dns_resolver_endpoint", "resolver_id"
	for _, endpoint := range append(resolver.Linked(endpointType, link), resolver.Sharing(endpointType, link)...) {
		if vcn := vcnOf(endpoint.Follow("subnet_id")); vcn != nil {
			return vcn
		}
	}
	// OCI names a resolver after its VCN.
	decl, _ := c.Variable(resolver.Get("resolver_id"))
	if vcns := vcnTarget().Candidates(c, cmp.Or(decl.Title, resolver.Name())); len(vcns) == 1 {
		return vcns[0].Ref("id")
	}
	return nil
}

func resolversSheet() *t.Sheet {
	views := t.RefIn(t.Target{Noun: "view", Types: []string{viewType}, Kind: "dnsview", Outside: true})
	rowVCN := func(c *t.Ctx) any {
		if c.Cell("VCN Name") == "" {
			return resolvedVCN(c, c.Parent)
		}
		vcn, _ := vcnTarget().Lookup(c, c.Cell("VCN Name"))
		if vcn == nil {
			return nil
		}
		return vcn.Ref("id")
	}
	subnets := t.Ref(inVCN("subnet", "subnet", rowVCN, subnetType))
	return &t.Sheet{
		Name: "DNS-Resolvers",
		Help: "The resolvers of VCNs, one endpoint a row. Rules belong to the row's forwarding endpoint, one a line.",
		Parts: []*t.Part{{
			Noun: "resolver",
			Type: "oci_dns_resolver",
			Key:  []string{"VCN Name"},
			Columns: t.Tagged("",
				t.CompartmentName(),
				resolverVCN(),
				t.Col("Display Name", "display_name", t.Text()),
				t.Col("Associated Private Views", "attached_views",
					t.List("\n", t.Record("\n", t.F("view_id", views)))).Note("`compartment@view`, in order."),
			),
			Parts: []*t.Part{{
				Noun:     "endpoint",
				Type:     "oci_dns_resolver_endpoint",
				Link:     "resolver_id",
				LinkAttr: "id",
				Key:      []string{"Endpoint Display Name"},
				Unique:   true,
				// The resolver's rules need the endpoint, which therefore cannot wait for the resolver.
				SharesLink: true,
				Finish:     func(c *t.Ctx) { c.Set("resolver_id", c.Parent.Get("resolver_id")) },
				Columns: []t.Column{
					endpointName(),
					t.Col("Endpoint Subnet Name", "subnet_id", subnets).Must().From(bareSubnetList),
					endpointType(),
					t.Col("Endpoint NSGs", "nsg_ids", nsgs("subnet_id")),
					resolverRules(),
				},
			}},
		}},
	}
}

func resolverVCN() t.Column {
	return t.Column{
		Header:    "VCN Name",
		Path:      "resolver_id",
		Stage:     t.Linking,
		Mandatory: true,
		Format:    vcnRef().Format,
		Doc: "The code looks up the resolver that OCI creates with the VCN. " +
			"For a VCN outside the folder, a new row makes a variable.",
		Get: func(c *t.Ctx) string {
			decl, _ := c.Variable(c.Get("resolver_id"))
			return cmp.Or(vcnRef().Text(c, resolvedVCN(c, c.Node)), c.Show(decl.Title), c.Show(c.Get("resolver_id")))
		},
		Set: func(c *t.Ctx, text string) error {
			vcn, err := vcnRef().Value(c, text, nil)
			switch own := c.Resolve(vcn); {
			case err != nil:
				return err
			case c.IsNew() && own != nil:
				c.Set("resolver_id", own.Ref(model.Resolver))
			case c.IsNew():
				c.Set("resolver_id", c.Undefined(resolverKind, cell.Unescape(text), "resolver of the VCN"))
			case vcn != resolvedVCN(c, c.Node):
				return t.Bad("a resolver cannot move to another VCN", "undo the edit")
			}
			return nil
		},
	}
}

// endpointName renames the endpoint in its resolver's rules too.
func endpointName() t.Column {
	col := t.Col("Endpoint Display Name", "name", t.Text())
	col.Set = func(c *t.Ctx, text string) error {
		before := c.Get("name")
		err := c.Read("name", t.Text(), text)
		var rules []any
		for _, rule := range objects(c.Parent, "rules") {
			if rule["source_endpoint_name"] == before {
				rule = model.Path{"source_endpoint_name"}.Set(rule, c.Get("name"))
			}
			rules = append(rules, rule)
		}
		c.Parent.Set("rules", rules)
		return err
	}
	return col
}

func endpointType() t.Column {
	return t.Column{
		Header:    "Endpoint Type:IP Address",
		Mandatory: true,
		Format:    t.Format{Syntax: "`Forwarding[:ip]` or `Listening[:ip]`"},
		Get: func(c *t.Ctx) string {
			if c.Get("is_forwarding") == true {
				return strings.TrimSuffix("Forwarding:"+c.Text("forwarding_address"), ":")
			}
			return strings.TrimSuffix("Listening:"+c.Text("listening_address"), ":")
		},
		Set: func(c *t.Ctx, text string) error {
			fields := cell.Fields(text, ":", 2)
			role, err := t.Enum("Forwarding", "Listening").Parse(c, fields[0], nil)
			if err != nil {
				return err
			}
			for _, each := range []string{"Forwarding", "Listening"} {
				c.Set("is_"+strings.ToLower(each), role == each)
				if role == each {
					err = c.Read(strings.ToLower(each)+"_address", t.IP(), fields[1])
				} else {
					c.Set(strings.ToLower(each)+"_address", nil)
				}
			}
			return err
		},
	}
}

// resolverRules shows, on an endpoint's row, the resolver's rules that use it.
func resolverRules() t.Column {
	list := t.List("\n", resolverRule())
	// first is where the endpoint's own rules belong among the others.
	own := func(c *t.Ctx) (rules, others []any, first int) {
		for _, rule := range objects(c.Parent, "rules") {
			if rule["source_endpoint_name"] == c.Get("name") {
				rules = append(rules, rule)
				continue
			}
			others = append(others, rule)
			if len(rules) == 0 {
				first++
			}
		}
		return rules, others, first
	}
	return t.Column{
		Header: "Rules",
		Stage:  t.Linking,
		Format: list.Format,
		Get: func(c *t.Ctx) string {
			rules, _, _ := own(c)
			return list.Text(c, rules)
		},
		Set: func(c *t.Ctx, text string) error {
			rules, others, first := own(c)
			v, err := list.Value(c, text, rules)
			rules, _ = v.([]any)
			c.Parent.Set("rules", slices.Insert(others, first, rules...))
			return err
		},
	}
}

func resolverRule() t.Codec {
	const domains, clients = "qname_cover_conditions", "client_address_conditions"
	names := t.List(",", t.Text())
	cidrs := t.List(",", t.CIDR())
	servers := t.List(",", t.IP())
	return t.Codec{
		Format: t.Format{Syntax: "`Domains::a.com,b.com::<ip>`, `CIDRs::<cidrs>::<ip>` or `None::Match all::<ip>`"},
		Show: func(c *t.Ctx, v any) string {
			condition := "None::Match all"
			inner := c.Inside("::")
			if !model.IsEmpty(model.Get(v, domains)) {
				condition = "Domains::" + names.Text(inner, model.Get(v, domains))
			} else if !model.IsEmpty(model.Get(v, clients)) {
				condition = "CIDRs::" + cidrs.Text(inner, model.Get(v, clients))
			}
			return condition + "::" + servers.Text(c, model.Get(v, "destination_addresses"))
		},
		Parse: func(c *t.Ctx, text string, _ any) (any, error) {
			fields := cell.Fields(text, "::", 3)
			kind, err := t.Enum("Domains", "CIDRs", "None").Value(c, fields[0], nil)
			if err != nil || fields[2] == "" {
				return nil, t.Bad(text+" is not a rule",
					"write Domains::a.com::<ip>, CIDRs::<cidrs>::<ip> or None::Match all::<ip>")
			}
			rule := model.Object{"action": "FORWARD", "source_endpoint_name": c.Get("name")}
			rule["destination_addresses"], _ = servers.Value(c, fields[2], nil)
			switch kind {
			case "Domains":
				rule[domains], _ = names.Value(c, fields[1], nil)
			case "CIDRs":
				rule[clients], _ = cidrs.Value(c, fields[1], nil)
			}
			return rule, nil
		},
	}
}
