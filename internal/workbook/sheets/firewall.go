package sheets

import (
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/workbook/cell"
	t "github.com/tfsync/tfsync/internal/workbook/table"
)

const firewallPolicyType = "oci_network_firewall_network_firewall_policy"

func firewallPolicy() container {
	return container{
		Target: t.Target{Noun: "firewall policy", Types: []string{firewallPolicyType}, Kind: "networkfirewallpolicy"},
		header: "Firewall Policy",
		link:   "network_firewall_policy_id",
		prefix: firewallPolicyType + "_",
	}
}

func firewallSheets() []*t.Sheet {
	return append([]*t.Sheet{
		firewallsSheet(),
		firewallPoliciesSheet(),
		applications().sheet(),
		services().sheet(),
		urlListsSheet(),
		addressListsSheet(),
		mappedSecretsSheet(),
		decryptionProfilesSheet(),
	}, firewallRuleSheets()...)
}

func firewallPoliciesSheet() *t.Sheet {
	return &t.Sheet{
		Name: "Firewall-Policy",
		Help: "Network firewall policies, one a row. Their parts are on the sheets that follow.",
		Parts: []*t.Part{{
			Noun: firewallPolicy().Noun,
			Type: firewallPolicyType,
			Key:  []string{"Compartment Name", "Policy Name"},
			Columns: t.Tagged("",
				t.CompartmentName(),
				displayName("Policy Name"),
				description(),
			),
		}},
	}
}

func urlListsSheet() *t.Sheet {
	pattern := t.Record("\n", t.F("pattern", t.Text()), t.Const("type", "SIMPLE"))
	list := firewallPolicy().childPart("URL list", "url_list", "List Name",
		t.Col("URL List", "urls", t.List("\n", pattern)).Must(),
	)
	return policySheet("UrlList", "URL lists of firewall policies, one a row, with one pattern a line.", list)
}

func addressListsSheet() *t.Sheet {
	list := firewallPolicy().childPart("address list", "address_list", "List Name",
		t.Col("Address Type", "type", t.Enum("IP", "FQDN")).Must().Or("IP"),
		t.Col("Address List", "addresses", t.List(",", t.Text())),
	)
	return policySheet("AddressList", "Address lists of firewall policies, one a row.", mayBeEmpty("addresses", list))
}

func policySheet(suffix, help string, parts ...*t.Part) *t.Sheet {
	for _, part := range parts {
		part.Columns = append(part.Columns, description())
	}
	return &t.Sheet{Name: "Firewall-Policy-" + suffix, Help: help, Parts: parts}
}

// mayBeEmpty gives a new resource a list that is required and may have no members.
func mayBeEmpty(attr string, part *t.Part) *t.Part {
	part.Finish = func(c *t.Ctx) {
		if c.Get(attr) == nil {
			c.Config = model.Path{attr}.Set(c.Config, []any{})
		}
	}
	return part
}

func firewallsSheet() *t.Sheet {
	const network = "Network Compartment Name"
	subnet := subnetRef()
	subnet.Syntax = "`vcn::subnet`, or an OCID"
	subnet.Show = func(c *t.Ctx, v any) string {
		_, text := cell.CutLast(subnetRef().Show(c, v), "@")
		return text
	}
	subnet.Parse = func(c *t.Ctx, text string, old any) (any, error) {
		if strings.Contains(text, "::") && !strings.Contains(text, "@") {
			text = c.Cell(network) + "@" + text
		}
		return subnetRef().Parse(c, text, old)
	}
	return &t.Sheet{
		Name: "Firewall",
		Help: "Network firewalls, one a row.",
		Parts: []*t.Part{{
			Noun: "firewall",
			Type: "oci_network_firewall_network_firewall",
			Key:  []string{"Compartment Name", "Firewall Name"},
			Columns: t.Tagged("",
				t.CompartmentName(),
				displayName("Firewall Name"),
				compartmentOf(network, "The VCN's. It only tells apart two of one name.", "subnet_id", "vcn_id"),
				t.Col("Subnet Name", "subnet_id", subnet).Must(),
				t.Col("IPv4 Address", "ipv4address", t.IP()),
				t.Col("NSGs", "network_security_group_ids", nsgs("subnet_id")),
				firewallPolicy().column(),
				t.Col("Availability Domain(AD1|AD2|AD3|Regional)", "availability_domain", t.AD()),
				t.Col("Enable Private NAT(True/False)", "nat_configuration.0.must_enable_private_nat", t.Bool()),
			),
		}},
	}
}

// listMemberKind describes the applications or the services of a policy, and the lists of
// them. One line of text defines a member. A list's cell repeats the lines of its members,
// and each member also has a row with no list name, since it may be in several lists or in none.
type listMemberKind struct {
	noun, suffix, header             string
	listSuffix, listHeader, listAttr string
	definition                       t.Codec
}

func applications() listMemberKind {
	return listMemberKind{
		noun:       "application",
		suffix:     "application",
		header:     "Applications",
		listSuffix: "application_group",
		listHeader: "Application List",
		listAttr:   "apps",
		definition: t.Record("::", t.F("name", t.Text()), t.F("type", t.Enum("ICMP", "ICMP_V6")),
			t.F("icmp_type", t.Between("an ICMP type", 0, 255)), t.Opt("icmp_code", t.Between("an ICMP code", 0, 255))),
	}
}

func services() listMemberKind {
	ports := t.Record("-", t.F("minimum_port", t.Port()), t.Opt("maximum_port", t.Port()))
	return listMemberKind{
		noun:       "service",
		suffix:     "service",
		header:     "Services",
		listSuffix: "service_list",
		listHeader: "Service List",
		listAttr:   "services",
		definition: t.Record("::", t.F("name", t.Text()),
			t.F("type", t.Enum("TCP_SERVICE", "UDP_SERVICE", "TCP=TCP_SERVICE", "UDP=UDP_SERVICE")),
			t.F("port_ranges", t.List(",", ports))),
	}
}

func (g listMemberKind) sheet() *t.Sheet {
	fw := firewallPolicy()
	members := t.Col(g.header, g.listAttr, t.List("\n", g.member())).
		Note("A line that is only a name refers to a " + g.noun + " that is defined elsewhere on the sheet.")
	list := fw.childPart(g.noun+" list", g.listSuffix, g.listHeader, members)
	line := recordColumn(g.header, g.definition)
	show := line.Get
	define := line.Set
	line.Get = func(c *t.Ctx) string { return show(c.Inside("\n")) }
	line.Set = func(c *t.Ctx, text string) error {
		first, rest, _ := strings.Cut(text, "\n")
		c.Later(func() error {
			_, err := t.List("\n", g.member()).Value(c, rest, nil)
			return err
		})
		return define(c.Inside("\n"), first)
	}
	member := &t.Part{
		Noun:   g.noun,
		Type:   fw.prefix + g.suffix,
		Key:    []string{fw.header, g.header},
		Unique: true,
		Columns: []t.Column{
			fw.column(),
			line,
		},
		Present: func(row t.Cells) bool { return row.Cell(g.listHeader) == "" && row.Cell(g.header) != "" },
	}
	help := "The " + g.noun + " lists of firewall policies, one a row. " +
		"A row with no list name only defines its " + g.noun + "s."
	return policySheet(strings.ReplaceAll(g.listHeader, " ", ""), help, mayBeEmpty(g.listAttr, list), member)
}

// member refers to a resource by its definition, and creates or changes it to suit.
func (g listMemberKind) member() t.Codec {
	fw := firewallPolicy()
	target := fw.childTarget(g.noun, g.suffix)
	return t.Codec{
		Stage:  t.Linking,
		Format: g.definition.Format,
		Show: func(c *t.Ctx, v any) string {
			if n := target.Named(c, v); n != nil {
				return g.definition.Show(c, n.Config)
			}
			return c.Inside("::").Show(v)
		},
		Parse: func(c *t.Ctx, text string, _ any) (any, error) {
			fields := cell.Fields(text, "::", 2)
			if fields[1] == "" {
				return target.Find(c, text)
			}
			name := cell.Unescape(fields[0])
			n := firstNamed(target.Candidates(c, name), name)
			if n == nil {
				n = c.AddNamed(target.Types[0], model.Object{"name": name, fw.link: c.Get(fw.link)})
			}
			v, err := g.definition.Parse(c, text, n.Config)
			if err != nil {
				return nil, err
			}
			if n.IsNew() && n.Get("type") != nil && g.definition.Show(c, v) != g.definition.Show(c, n.Config) {
				return nil, t.Bad("another line defines the "+g.noun+" "+name+" differently",
					"make the lines agree, or write only its name here")
			}
			n.Config, _ = v.(model.Object)
			return n.Ref("name"), nil
		},
	}
}

// firstNamed returns the first resource of exactly this name, or nil.
func firstNamed(nodes []*t.Node, name string) *t.Node {
	if i := slices.IndexFunc(nodes, func(n *t.Node) bool { return n.Name() == name }); i >= 0 {
		return nodes[i]
	}
	return nil
}

func decryptionMode() t.Codec { return t.Enum("SSL_FORWARD_PROXY", "SSL_INBOUND_INSPECTION") }

func mappedSecretsSheet() *t.Sheet {
	secrets := t.Target{Noun: "vault secret", Types: []string{"oci_vault_secret"}, Kind: "vaultsecret", Outside: true}
	secret := t.Ref(secrets)
	secret.Syntax = "`[vault::]secret`, or an OCID"
	secret.Show = func(c *t.Ctx, v any) string {
		c = c.Inside("::")
		if vault := secrets.Named(c, v).Follow("vault_id"); vault != nil {
			return c.Show(vault.Name()) + "::" + secrets.Show(c, v)
		}
		return secrets.Show(c, v)
	}
	secret.Parse = func(c *t.Ctx, text string, _ any) (any, error) {
		_, name := cell.CutLast(text, "::")
		return secrets.FindIn(c, c.Cell("Vault Compartment Name"), name)
	}
	mapped := firewallPolicy().childPart("mapped secret", "mapped_secret", "Secret Name",
		t.Col("Secret Source", "source", t.Enum("OCI_VAULT")).Must().Or("OCI_VAULT"),
		t.Col("Secret Type", "type", decryptionMode()).Must(),
		compartmentOf("Vault Compartment Name", "It only tells secrets of one name apart.", "vault_secret_id"),
		t.Col("Vault Secret Id", "vault_secret_id", secret).Must(),
		t.Col("Version Number", "version_number", t.Number()).Must(),
	)
	const help = "Vault secrets that firewall policies decrypt with, one a row. The workbook holds only their names."
	return policySheet("Secret", help, mapped)
}

func decryptionProfilesSheet() *t.Sheet {
	columns := []t.Column{t.Col("Decryption Profile Type", "type", decryptionMode()).Must()}
	for _, header := range []string{
		"are certificate extensions restricted", "is auto include alt name", "is expired certificate blocked",
		"is out of capacity blocked", "is revocation status timeout blocked", "is unknown revocation status blocked",
		"is unsupported cipher blocked", "is unsupported version blocked", "is untrusted issuer blocked",
	} {
		columns = append(columns, t.Col(header, strings.ReplaceAll(header, " ", "_"), t.Bool()))
	}
	return policySheet("DecryptProfile", "Decryption profiles of firewall policies, one a row.",
		firewallPolicy().childPart("decryption profile", "decryption_profile", "Decryption Profile Name", columns...))
}
