package ocisim

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"runtime"
	"strings"
	"sync"
	"time"
)

// proxy accepts CONNECT requests and ends each tunnel in its own TLS server.
// It has no code that dials.
type proxy struct {
	address string
	ca      *x509.Certificate
	key     *ecdsa.PrivateKey
	certs   sync.Map
	// unresolved holds the first labels of the host names that DNS does not know.
	unresolved sync.Map

	// outer takes the CONNECT requests, and hands each tunnel to inner, which serves the API.
	outer, inner *http.Server
	tunnels      chan net.Conn
	done         chan struct{}
	closing      sync.Once
}

func startProxy(api http.Handler) (*proxy, error) {
	p := &proxy{tunnels: make(chan net.Conn), done: make(chan struct{})}
	var err error
	p.key, err = ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	root := &x509.Certificate{
		Subject: pkix.Name{CommonName: "tfsync simulator"}, IsCA: true, BasicConstraintsValid: true,
		KeyUsage: x509.KeyUsageCertSign,
	}
	p.ca, err = p.sign(root, root)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	p.address = listener.Addr().String()
	quiet := log.New(io.Discard, "", 0)
	p.outer = &http.Server{Handler: p.connect(api), ErrorLog: quiet}
	p.inner = &http.Server{Handler: api, ErrorLog: quiet}
	// Serve only returns because of close.
	go func() { _ = p.outer.Serve(listener) }()
	go func() { _ = p.inner.Serve(tunnelListener{p, listener.Addr()}) }()
	return p, nil
}

func (p *proxy) close() {
	p.closing.Do(func() {
		close(p.done)
		_ = p.outer.Close()
		_ = p.inner.Close()
	})
}

// httpClient reaches the proxy from this process.
func (p *proxy) httpClient() *http.Client {
	roots := x509.NewCertPool()
	roots.AddCert(p.ca)
	return &http.Client{Transport: &http.Transport{
		Proxy:               http.ProxyURL(&url.URL{Scheme: "http", Host: p.address}),
		TLSClientConfig:     &tls.Config{RootCAs: roots},
		MaxIdleConnsPerHost: 64,
	}}
}

// env writes the proxy's CA to a file, and returns the variables that make a child process use and trust the proxy.
func (p *proxy) env(caFile string) ([]string, error) {
	ca := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: p.ca.Raw})
	if err := writePrivateFile(caFile, ca); err != nil {
		return nil, err
	}
	env := []string{"HTTPS_PROXY=http://" + p.address, "HTTP_PROXY=http://" + p.address, "SSL_CERT_FILE=" + caFile}
	if runtime.GOOS != "linux" {
		// There Go asks the system for its roots, and ignores SSL_CERT_FILE.
		env = append(env, "OCI_DEFAULT_CERTS_PATH="+caFile, "custom_cert_location="+caFile)
	}
	return env, nil
}

func (p *proxy) sign(template, issuer *x509.Certificate) (*x509.Certificate, error) {
	template.NotBefore = time.Now().Add(-time.Hour)
	template.NotAfter = time.Now().AddDate(0, 0, 30)
	der, err := x509.CreateCertificate(rand.Reader, template, issuer, &p.key.PublicKey, p.key)
	if err != nil {
		return nil, err
	}
	return x509.ParseCertificate(der)
}

func (p *proxy) certificate(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
	if cert, ok := p.certs.Load(hello.ServerName); ok {
		return cert.(*tls.Certificate), nil
	}
	leaf, err := p.sign(&x509.Certificate{
		DNSNames:    []string{hello.ServerName},
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}, p.ca)
	if err != nil {
		return nil, err
	}
	cert := &tls.Certificate{Certificate: [][]byte{leaf.Raw}, PrivateKey: p.key, Leaf: leaf}
	p.certs.Store(hello.ServerName, cert)
	return cert, nil
}

func (p *proxy) connect(api http.Handler) http.HandlerFunc {
	// The provider keeps few idle connections, so handshakes must be cheap.
	config := &tls.Config{
		GetCertificate:         p.certificate,
		CurvePreferences:       []tls.CurveID{tls.X25519},
		SessionTicketsDisabled: true,
	}
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect {
			api.ServeHTTP(w, r)
			return
		}
		label, _, _ := strings.Cut(r.Host, ".")
		if _, unknown := p.unresolved.Load(label); unknown {
			w.Header().Set("Proxy-Status", `simulator; error=dns_error; rcode="NXDOMAIN"`)
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		conn, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			return
		}
		// A failed write shows again in the handshake, which closes the connection.
		_, _ = io.WriteString(conn, "HTTP/1.1 200 Connection established\r\n\r\n")
		select {
		case p.tunnels <- tls.Server(conn, config):
		case <-p.done:
			_ = conn.Close()
		}
	}
}

// RemoveHost takes a service, such as "ocvps", out of DNS. The proxy says so in the way of RFC 9209.
func (s *Sim) RemoveHost(service string) { s.proxy.unresolved.Store(service, true) }

type tunnelListener struct {
	proxy *proxy
	addr  net.Addr
}

func (l tunnelListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.proxy.tunnels:
		return conn, nil
	case <-l.proxy.done:
		return nil, net.ErrClosed
	}
}

func (l tunnelListener) Close() error   { return nil }
func (l tunnelListener) Addr() net.Addr { return l.addr }

// resetConnection drops the connection with a TCP reset and no reply.
func resetConnection(w http.ResponseWriter) {
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	if tcp, ok := conn.(*net.TCPConn); ok {
		_ = tcp.SetLinger(0)
	}
	_ = conn.Close()
}
