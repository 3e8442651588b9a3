package client

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
)

const testRegion = "us-ashburn-1"

// network is what stands between a test and OCI. Every name but that of the identity service is unknown.
type network struct {
	// refusal is the proxy's answer for an unknown name, or "" for no proxy.
	refusal string
	// cutOff makes the identity service unknown too.
	cutOff bool
	// noOwnDNS is a machine whose own DNS knows no outside name.
	noOwnDNS bool
}

func (n network) knows(host string) bool { return strings.HasPrefix(host, "identity.") && !n.cutOff }

func notFound(host string) error {
	return &net.DNSError{Err: "no such host", Name: host, IsNotFound: true}
}

// hosts makes a client that reaches only the test's own servers.
func (n network) hosts(t *testing.T) *hosts {
	oci := httptest.NewTLSServer(http.NotFoundHandler())
	t.Cleanup(oci.Close)
	transport := oci.Client().Transport.(*http.Transport).Clone()
	transport.TLSClientConfig.ServerName = "example.com"
	if n.refusal == "" {
		transport.DialContext = func(_ context.Context, _, address string) (net.Conn, error) {
			if !n.knows(address) {
				return nil, notFound(address)
			}
			return net.Dial("tcp", oci.Listener.Addr().String())
		}
	} else {
		proxy := httptest.NewServer(n.proxy(oci.Listener.Addr().String()))
		t.Cleanup(proxy.Close)
		transport.Proxy = http.ProxyURL(&url.URL{Scheme: "http", Host: proxy.Listener.Addr().String()})
	}
	h := watchHosts(transport)
	h.lookup = func(_ context.Context, host string) ([]string, error) {
		if n.noOwnDNS || !n.knows(host) {
			return nil, notFound(host)
		}
		return []string{"127.0.0.1"}, nil
	}
	return h
}

func (n network) proxy(oci string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		conn, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			return
		}
		defer conn.Close()
		if !n.knows(r.Host) {
			_, _ = io.WriteString(conn, "HTTP/1.1 "+n.refusal)
			return
		}
		upstream, err := net.Dial("tcp", oci)
		if err != nil {
			return
		}
		defer upstream.Close()
		_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(conn, upstream) }()
		_, _ = io.Copy(upstream, conn)
	}
}

func absent(t *testing.T, n network, service string, args Args) bool {
	h := n.hosts(t)
	err := h.reach(t.Context(), "https://ocvps."+testRegion+".oci.oraclecloud.com/sddcs")
	if err == nil {
		t.Fatal("the call succeeded")
	}
	return errors.Is(h.explain(t.Context(), testRegion, &Op{Service: service}, args, err), ErrNoHost)
}

func TestMissingHostIsToldFromBrokenNetwork(t *testing.T) {
	const (
		squid   = "503 Service Unavailable\r\nX-Squid-Error: ERR_DNS_FAIL 0\r\n\r\n"
		rfc9209 = "502 Bad Gateway\r\nProxy-Status: p; error=dns_error; rcode=\"NXDOMAIN\"\r\n\r\n"
		bare    = "502 Bad Gateway\r\n\r\n"
	)
	for name, c := range map[string]struct {
		network
		want bool
	}{
		"no proxy":                       {network{}, true},
		"no proxy, and DNS is cut off":   {network{cutOff: true}, false},
		"Squid":                          {network{refusal: squid + "Name Error", noOwnDNS: true}, true},
		"Squid, whose DNS timed out":     {network{refusal: squid + "Timeout", noOwnDNS: true}, false},
		"Squid, whose DNS is cut off":    {network{refusal: squid + "Name Error", cutOff: true}, false},
		"a standard proxy":               {network{refusal: rfc9209, noOwnDNS: true}, true},
		"a proxy that quotes its error":  {network{refusal: bare + "lookup ocvps: no such host", noOwnDNS: true}, true},
		"a silent proxy, and local DNS":  {network{refusal: bare}, true},
		"a silent proxy, and none":       {network{refusal: bare, noOwnDNS: true}, false},
		"a proxy that forbids this host": {network{refusal: "403 Forbidden\r\n\r\n"}, false},
	} {
		if got := absent(t, c.network, "ocvp", nil); got != c.want {
			t.Errorf("%s: absent is %v", name, got)
		}
	}
}

func TestSomeHostsMustExist(t *testing.T) {
	if absent(t, network{}, "resourcesearch", nil) {
		t.Error("a service that every region has was taken for absent")
	}
	if absent(t, network{}, "keymanagement", Args{"Host": "https://vault"}) {
		t.Error("a vault's own host was taken for an absent service")
	}
}
