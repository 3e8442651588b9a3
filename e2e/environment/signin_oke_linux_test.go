package environment

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

// inPod prepares a command for which the test's token lies at Kubernetes' fixed
// path. It runs in a mount namespace of its own with an empty /var/run, so it
// neither sees nor changes what the machine has there.
func inPod(bed *testbed.Bed, tokenFile string, command ...string) *exec.Cmd {
	const script = `account=/var/run/secrets/kubernetes.io/serviceaccount
mount -t tmpfs tmpfs /var/run && mkdir -p $account && cp "$0" $account/token && exec "$@"`
	return bed.Command("unshare",
		append([]string{"--map-root-user", "--mount", "sh", "-c", script, tokenFile}, command...)...)
}

// serveCluster trades the pod's token for OCI's. The SDK fixes the port, so the
// server takes a loopback address of its own.
func serveCluster(bed *testbed.Bed, podToken string) {
	address := net.IPv4(127, 77, byte(rand.N(256)), byte(1+rand.N(254)))
	listener, err := net.Listen("tcp", net.JoinHostPort(address.String(), "12250"))
	must(bed.T, err)
	certificate := selfSigned(bed.T, privateKey(bed), &x509.Certificate{IPAddresses: []net.IP{address}})
	pair, err := tls.X509KeyPair([]byte(certificate), []byte(bed.Read(keyFile(bed))))
	must(bed.T, err)

	server := &httptest.Server{Listener: listener, TLS: &tls.Config{Certificates: []tls.Certificate{pair}}}
	server.Config = &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+podToken {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		// The reply is JSON, in base64, in a JSON string.
		inner, _ := json.Marshal(map[string]string{"token": "ST$" + bed.Sim.Token("workload", time.Hour)})
		outer, _ := json.Marshal(inner)
		_, _ = w.Write(outer)
	})}
	server.StartTLS()
	bed.T.Cleanup(server.Close)
	bed.Setenv("KUBERNETES_SERVICE_HOST", address.String())
	bed.Setenv("OCI_KUBERNETES_SERVICE_ACCOUNT_CERT_PATH", secret(bed, "cluster.pem", certificate))
}

func TestOKEWorkloadIdentity(t *testing.T) {
	bed := newBed(t)
	podToken := bed.Sim.Token("service account", time.Hour)
	tokenFile := secret(bed, "pod-token", podToken)
	if probe := bed.Run(inPod(bed, tokenFile, "true")); probe.Code != 0 {
		testbed.Missing(t, "the right to make a mount namespace ("+strings.TrimSpace(probe.Stderr)+")")
	}
	serveCluster(bed, podToken)
	bed.Setenv("OCI_RESOURCE_PRINCIPAL_VERSION", "2.2")
	bed.Setenv("OCI_RESOURCE_PRINCIPAL_REGION", ocisim.Ashburn)
	wantExport(bed, "workload", func() testbed.Result {
		cmd := inPod(bed, tokenFile, "tfsync", "export", "--json", "--auth", "oke_workload_identity")
		cmd.Env = bed.Env
		return bed.Run(cmd)
	})
	wantInProviders(bed, `auth = "OKEWorkloadIdentity"`)
}
