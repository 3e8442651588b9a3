package environment

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

func selfSigned(t testing.TB, key *rsa.PrivateKey, template *x509.Certificate) string {
	template.NotBefore = time.Now().Add(-time.Hour)
	template.NotAfter = time.Now().Add(time.Hour)
	der, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	must(t, err)
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))
}

// onInstance serves the metadata of an instance in a tenancy. With
// OCI_METADATA_BASE_URL set, the SDK asks no other address.
func onInstance(bed *testbed.Bed, tenancy string) {
	subject := pkix.Name{OrganizationalUnit: []string{"opc-tenant:" + tenancy}}
	certificate := selfSigned(bed.T, privateKey(bed), &x509.Certificate{Subject: subject})
	mux := http.NewServeMux()
	for path, body := range map[string]string{
		"/instance/region":           "iad",
		"/identity/cert.pem":         certificate,
		"/identity/intermediate.pem": certificate,
		"/identity/key.pem":          bed.Read(keyFile(bed)),
	} {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) })
	}
	server := httptest.NewServer(mux)
	bed.T.Cleanup(server.Close)
	bed.Setenv("OCI_METADATA_BASE_URL", server.URL)
}

func TestInstancePrincipal(t *testing.T) {
	bed := newBed(t)
	onInstance(bed, bed.Sim.TenancyID())
	wantExport(bed, "instance", exporting(bed, "--auth", "instance_principal"))
	wantInProviders(bed, `auth = "InstancePrincipal"`)

	// The code needs nothing else: this Terraform was told nothing by tfsync.
	bed.WantEmptyPlan()
}

func TestCloudShell(t *testing.T) {
	bed := newBed(t)
	onInstance(bed, "ocid1.tenancy.oc1..oracle")
	token := secret(bed, "delegation_token", bed.Sim.Token("console user", time.Hour))
	bed.Unsetenv("OCI_CONFIG_FILE")
	bed.Setenv("OCI_CLI_AUTH", "instance_obo_user")
	bed.Setenv("OCI_CLI_PROFILE", ocisim.Ashburn)
	bed.Setenv("OCI_CLI_CONFIG_FILE", secret(bed, "shell", fmt.Sprintf(
		"[DEFAULT]\nauthentication_type=instance_principal\ndelegation_token_file=%s\ntenancy=%s\n"+
			"[us-ashburn-1]\nregion=us-ashburn-1\n",
		token, bed.Sim.TenancyID())))
	wantExport(bed, "console user", exporting(bed))
	if code := bed.Read("providers.tf"); strings.Contains(code, "config_file_profile") {
		t.Errorf("the code names Cloud Shell's profile:\n%s", code)
	}
}
