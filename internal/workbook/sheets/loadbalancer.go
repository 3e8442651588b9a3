package sheets

import (
	"cmp"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/workbook/cell"
	t "github.com/tfsync/tfsync/internal/workbook/table"
)

func loadBalancerSheets() []*t.Sheet {
	return []*t.Sheet{
		balancersSheet(),
		backendSetsSheet(),
		pathRoutesSheet(),
		routingPoliciesSheet(),
		ruleSetsSheet(),
		listenersSheet(),
		networkBalancersSheet(),
		networkBackendSetsSheet(),
	}
}

// container describes a load balancer or a firewall policy. The children of one, such as
// listeners and backend sets, are resources that refer to each other by name.
type container struct {
	t.Target
	// header names it on its children's sheets, and link is their attribute for it.
	header, link string
	// prefix starts the types of its children.
	prefix string
}

func loadBalancer() container {
	return container{
		Target: t.Target{
			Noun:  "load balancer",
			Types: []string{"oci_load_balancer_load_balancer"},
			Kind:  "loadbalancer",
		},
		header: "LBR Name",
		link:   "load_balancer_id",
		prefix: "oci_load_balancer_",
	}
}

// childTarget finds a child of the row's container.
func (parent container) childTarget(noun, suffix string) t.Target {
	target := t.Target{Noun: noun, Types: []string{parent.prefix + suffix}, Attr: "name"}
	return target.Within(parent.link, func(c *t.Ctx) any { return c.Inherited(parent.link) })
}

func (parent container) backendSet() t.Codec {
	return t.Ref(parent.childTarget("backend set", "backend_set"))
}

// column names the container. A compartment in the row tells namesakes apart.
func (parent container) column() t.Column {
	codec := t.Ref(parent.Target)
	codec.Parse = func(c *t.Ctx, text string, _ any) (any, error) {
		return parent.FindIn(c, c.Cell("Compartment Name"), text)
	}
	return t.Col(parent.header, parent.link, codec).Must()
}

// childPart declares the rows of a sheet of children, under the header that names one.
func (parent container) childPart(noun, suffix, header string, columns ...t.Column) *t.Part {
	return &t.Part{
		Noun:   noun,
		Type:   parent.prefix + suffix,
		Key:    []string{parent.header, header},
		Unique: true,
		Columns: append([]t.Column{
			parent.column(),
			nameColumn(header),
		}, columns...),
	}
}

func (parent container) compartment() t.Column {
	return compartmentOf("Compartment Name", "The "+parent.Noun+"'s. It only tells apart two of one name.", parent.link)
}

// sameAsAbove is a Prepare hook for rows that repeat a name and not its compartment.
func sameAsAbove(header string) func(above, row t.Cells) {
	return func(above, row t.Cells) {
		if row.Cell("Compartment Name") == "" && row.Cell(header) != "" && row.Cell(header) == above.Cell(header) {
			row.SetCell("Compartment Name", above.Cell("Compartment Name"))
		}
	}
}

func balancersSheet() *t.Sheet {
	lb := loadBalancer()
	bandwidth := func(end string) t.Column {
		path := "shape_details.0." + strings.ToLower(end) + "_bandwidth_in_mbps"
		return t.Col(end+" Bandwidth In Mbps (Flexible shapes only)", path, t.Between("a bandwidth", 10, 8000))
	}
	return &t.Sheet{
		Name:     "LB-Hostname-Certs",
		FillDown: []string{t.RegionHeader},
		Prepare:  sameAsAbove(lb.header),
		Help: "Load balancers with their host names. Each further row adds a certificate or a cipher suite. " +
			"A key that is typed here moves to the secrets file.",
		Parts: []*t.Part{{
			Noun: lb.Noun,
			Type: lb.Types[0],
			Key:  []string{"Compartment Name", lb.header},
			Columns: t.Tagged("",
				t.CompartmentName(),
				displayName(lb.header),
				t.Col("Shape(10Mbps|100Mbps|400Mbps|8000Mbps|flexible)", "shape",
					t.Enum("flexible", "10Mbps", "100Mbps", "400Mbps", "8000Mbps").Open()).Must(),
				bandwidth("Minimum"),
				bandwidth("Maximum"),
				t.Col("Network Details", "subnet_ids", t.List(",", subnetRef())).Must().Formerly("LBR Subnets"),
				t.Col("Is Private(True|False)", "is_private", t.Bool()),
				t.Col("NSGs", "network_security_group_ids", nsgs("subnet_ids.0")),
				reservedIP("Reserved IP (Y|N|OCID)"),
			),
			Parts: []*t.Part{{
				Noun:   "host name",
				Type:   lb.prefix + "hostname",
				Link:   lb.link,
				Packed: ",",
				Columns: []t.Column{
					recordColumn("LBR Hostname(Name:Hostname)",
						t.Record(":", t.F("name", t.Text()), t.F("hostname", t.Text()))),
				},
			}, certificatePart(lb), {
				Noun:   "cipher suite",
				Type:   lb.prefix + "ssl_cipher_suite",
				Link:   lb.link,
				Key:    []string{"Cipher Suite Name"},
				Unique: true,
				Columns: []t.Column{
					nameColumn("Cipher Suite Name"),
					t.Col("Ciphers", "ciphers", t.List(",", t.Text())).Must(),
				},
			}},
		}},
	}
}

func reservedIP(header string) t.Column {
	const publicIP = "oci_core_public_ip"
	target := t.Target{Noun: "reserved IP", Types: []string{publicIP}, Kind: "publicip"}
	return t.Column{
		Header:  header,
		Path:    "reserved_ips",
		Stage:   t.Linking,
		Default: "N",
		Format:  t.Format{Syntax: "`N`, `Y` to create one, or a reserved IP's name or OCID"},
		Get: func(c *t.Ctx) string {
			return cmp.Or(escapeYesNo(t.Ref(target).Text(c, c.Get("reserved_ips.0.id"))), "N")
		},
		Set: func(c *t.Ctx, text string) error {
			switch wanted, isFlag := cell.Bool(text); {
			case text == "" || isFlag && !wanted:
				c.Set("reserved_ips", nil)
			case !isFlag:
				return c.Read("reserved_ips.0.id", t.Ref(target), text)
			case c.Get("reserved_ips.0.id") == nil:
				ip := c.Add(publicIP, model.Object{
					"display_name":   c.Name() + "-reserved-ip",
					"compartment_id": c.Get("compartment_id"),
					"lifetime":       "RESERVED",
				})
				c.Of(ip).Ignore("private_ip_id", "the load balancer assigns it")
				c.Set("reserved_ips.0.id", ip.Ref("id"))
			}
			return nil
		},
	}
}

func certificatePart(lb container) *t.Part {
	return &t.Part{
		Noun:   "certificate",
		Type:   lb.prefix + "certificate",
		Link:   lb.link,
		Key:    []string{"Certificate Name"},
		Unique: true,
		Columns: []t.Column{
			t.Col("Certificate Name", "certificate_name", t.Text()).Must(),
			t.Col("CA Cert", "ca_certificate", pem("ca")),
			t.Col("Passphrase", "passphrase", t.Password()),
			t.Col("Private Key", "private_key", privateKey()),
			t.Col("Public Cert", "public_certificate", pem("certificate")),
		},
		Finish: func(c *t.Ctx) {
			if c.Get("public_certificate") != nil && c.Get("private_key") == nil {
				c.Set("private_key", model.Secret{})
			}
		},
	}
}

func isPEM(text string) bool { return strings.Contains(text, "-----BEGIN") }

// pem is a certificate. CD3 holds the path of a file, which becomes a variable for its content.
func pem(what string) t.Codec {
	codec := t.Text()
	codec.Syntax = "a certificate in PEM form; anything else makes a variable for it"
	codec.Parse = func(c *t.Ctx, text string, old any) (any, error) {
		switch {
		case strings.Contains(text, "PRIVATE KEY-----"):
			return nil, t.Bad("this is a private key, which must stay out of the code", "move it to Private Key")
		case !isPEM(text) && !strings.HasPrefix(text, "${"):
			text = variableFor(c.Name() + " " + what + " pem")
		}
		return t.Text().Parse(c, text, old)
	}
	return codec
}

// variableFor returns the text of a variable that is named after some words.
func variableFor(words string) string {
	labels := model.Labels([]model.Wish{{Name: words, Noun: "input"}}, func(string) bool { return false })
	return "${var." + labels[0] + "}"
}

func privateKey() t.Codec {
	codec := t.Password()
	codec.Syntax = "a key in PEM form; `generate` moves it to the secrets file and clears the cell"
	codec.Parse = func(c *t.Ctx, text string, old any) (any, error) {
		if isPEM(text) {
			return t.Password().Parse(c, text, old)
		}
		c.Warn("this is no key in PEM form, and tfsync opens no file that a cell names",
			"put the key itself here, or into the secrets file")
		secret, _ := old.(model.Secret)
		return secret, nil
	}
	return codec
}
