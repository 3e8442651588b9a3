package sheets

import (
	"cmp"
	"strings"

	"github.com/tfsync/tfsync/internal/workbook/cell"
	t "github.com/tfsync/tfsync/internal/workbook/table"
)

func listenersSheet() *t.Sheet {
	lb := loadBalancer()
	columns := []t.Column{
		t.Col("Backend Set Name", "default_backend_set_name", lb.backendSet()).Must(),
		t.Col("Listener Protocol (HTTP|TCP)", "protocol", t.Enum("HTTP", "TCP", "HTTP2", "GRPC").Open()).
			Must().Or("HTTP").Note("HTTPS is `HTTP` with SSL."),
		t.Col("Listener Port", "port", t.Port()).Must(),
		t.Col("LBR Hostnames (Name)", "hostname_names", t.List(",", t.Ref(lb.childTarget("host name", "hostname")))),
		t.Col("Routing Policy Name", "routing_policy_name",
			t.Ref(lb.childTarget("routing policy", "load_balancer_routing_policy"))),
		t.Col("Path Route Set Name", "path_route_set_name", t.Ref(lb.childTarget("path route set", "path_route_set"))),
		t.Col("Rule Set Names", "rule_set_names", t.List(",", t.Ref(lb.childTarget("rule set", "rule_set")))),
		t.Col("Idle Time Out (in Seconds)", "connection_configuration.0.idle_timeout_in_seconds", t.Number()),
	}
	columns = append(columns, tlsColumns("UseSSL (y|n)")...)
	listener := lb.childPart("listener", "listener", "Listener Name", columns...)
	listener.Finish = func(c *t.Ctx) {
		if c.Get(tlsBlock) != nil && c.Cell(certificateHeader) == "" {
			c.Fail(t.BadAt(certificateHeader, "a listener with SSL needs a certificate", "name one, or turn SSL off"))
		}
	}
	return &t.Sheet{
		Name:     "LB-Listener",
		FillDown: []string{t.RegionHeader, lb.header},
		Parts:    []*t.Part{listener},
		Help:     "Listeners of load balancers, one a row. The names are those on the other LB sheets.",
	}
}

const (
	tlsBlock          = "ssl_configuration.0"
	certificateHeader = "Certificate Name or OCID"
)

// tlsColumns are a switch, and the settings that count while it is on.
func tlsColumns(header string) []t.Column {
	const verify = tlsBlock + ".verify_peer_certificate"
	onOff := t.Flag("y", "n")
	authority := t.Ref(t.Target{Noun: "certificate authority", Kind: "certificateauthority", Outside: true})
	columns := []t.Column{{
		Header: header,
		Format: onOff.Format,
		Doc:    "Blank means `y` if the row names a certificate.",
		Get:    func(c *t.Ctx) string { return onOff.Text(c, c.Get(tlsBlock) != nil) },
		Set: func(c *t.Ctx, text string) error {
			on, err := onOff.Value(c, text, nil)
			if on == false || on == nil && c.Cell(certificateHeader) == "" {
				c.Set(tlsBlock, nil)
			} else if c.Get(tlsBlock) == nil {
				// The provider's default is to verify, which needs an authority.
				c.Set(verify, false)
			}
			return err
		},
	}}
	for _, col := range []t.Column{
		certificateColumn(),
		t.Col("Trusted Certificate Authority IDs", tlsBlock+".trusted_certificate_authority_ids",
			t.List(",", authority)),
		t.Col("Cipher Suite Name", tlsBlock+".cipher_suite_name", cipherSuite()),
		t.Col("SSL Protocols", tlsBlock+".protocols", t.List(",", t.Enum("TLSv1.2", "TLSv1.3").Open())),
		t.Col("Verify Depth", tlsBlock+".verify_depth", t.Number()),
		t.Col("Verify Peer Certificate", verify, t.Bool()).Or("false"),
	} {
		set := col.Set
		col.Stage = t.Linking
		col.Set = func(c *t.Ctx, text string) error {
			if c.Get(tlsBlock) != nil {
				return set(c, cmp.Or(text, col.Default))
			}
			if isSet(text) {
				c.Warn("this cell is not read, because SSL is off", "write y under "+header+", or clear the cell")
			}
			return nil
		}
		columns = append(columns, col)
	}
	return columns
}

// certificateColumn holds one of the balancer's own bundles, or certificates of the Certificates service.
func certificateColumn() t.Column {
	const bundlePath, idsPath = tlsBlock + ".certificate_name", tlsBlock + ".certificate_ids"
	bundles := loadBalancer().childTarget("certificate", "certificate")
	bundles.Attr = "certificate_name"
	bundle := t.Ref(bundles)
	ids := t.List(",", t.Ref(t.Target{Noun: "certificate", Kind: "certificate", Outside: true}))
	return t.Column{
		Header: certificateHeader,
		Format: bundle.Format,
		Get: func(c *t.Ctx) string {
			return cmp.Or(bundle.Text(c, c.Get(bundlePath)), t.List(",", t.Text()).Text(c, c.Get(idsPath)))
		},
		Set: func(c *t.Ctx, text string) error {
			if t.IsOCID(text) || strings.HasPrefix(text, "${") {
				c.Set(bundlePath, nil)
				return c.Read(idsPath, ids, text)
			}
			c.Set(idsPath, nil)
			return c.Read(bundlePath, bundle, text)
		},
	}
}

func cipherSuite() t.Codec {
	suites := loadBalancer().childTarget("cipher suite", "ssl_cipher_suite")
	codec := t.Ref(suites)
	codec.Syntax = "name of a cipher suite: the load balancer's own, or one of Oracle's"
	codec.Parse = func(c *t.Ctx, text string, _ any) (any, error) {
		if strings.HasPrefix(text, "oci-") && len(suites.Candidates(c, text)) == 0 {
			return cell.Unescape(text), nil
		}
		return suites.Find(c, text)
	}
	return codec
}
