package environment

// These tests export in every way to sign in, on loopback alone.
//
// Resource principals of version 1.1 and 3.0 are not run: the SDK asks a fixed
// metadata address for the instance's ID, and no variable moves that.

import (
	"crypto/rsa"
	"encoding/pem"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/youmark/pkcs8"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

// newBed is without the variables that lead a provider to the default profile,
// so that only tfsync can have told it how to sign in.
func newBed(t *testing.T, options ...testbed.Option) *testbed.Bed {
	t.Parallel()
	bed := testbed.New(t, ocisim.Tiny, options...)
	bed.Unsetenv("OCI_CONFIG_FILE_PROFILE")
	bed.Unsetenv("TF_HOME_OVERRIDE")
	return bed
}

// secret writes a file beside the config, and returns its path.
func secret(bed *testbed.Bed, name, content string) string {
	path := filepath.Join(bed.Home, ".oci", name)
	bed.Write(path, content)
	return path
}

func keyFile(bed *testbed.Bed) string { return filepath.Join(bed.Home, ".oci", "key.pem") }

func privateKey(bed *testbed.Bed) *rsa.PrivateKey {
	key, err := bed.Sim.ConfigurationProvider().PrivateRSAKey()
	must(bed.T, err)
	return key
}

func addProfile(bed *testbed.Bed, text string) {
	secret(bed, "config", bed.Read(filepath.Join(bed.Home, ".oci", "config"))+text)
}

func apiKeyID(bed *testbed.Bed) string {
	return bed.Sim.TenancyID() + "/" + bed.Sim.UserID() + "/" + ocisim.Fingerprint
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantExport runs an export to an empty plan, and checks that tfsync and the
// provider made every call as one subject and that the code holds no path.
func wantExport(bed *testbed.Bed, subject string, export func() testbed.Result) {
	bed.T.Helper()
	var mu sync.Mutex
	seen := map[string]bool{}
	bed.Sim.Intercept(func(call ocisim.Call) ocisim.Fault {
		mu.Lock()
		defer mu.Unlock()
		if call.Service != "auth" {
			seen[fmt.Sprint(call.Subject(), " provider=", fromProvider(call))] = true
		}
		return ocisim.Pass
	})
	var result struct {
		Plan struct{ Empty bool }
	}
	export().Want(0).JSON(&result)
	if !result.Plan.Empty || !strings.Contains(bed.Read("terraform.tfstate"), "oci_core_subnet") {
		bed.T.Error("want a filled state and an empty plan")
	}
	mu.Lock()
	defer mu.Unlock()
	got := slices.Sorted(maps.Keys(seen))
	want := []string{subject + " provider=false", subject + " provider=true"}
	if !slices.Equal(got, want) {
		bed.T.Errorf("calls were signed by %q, want %q", got, want)
	}
	for name, content := range bed.Files() {
		if strings.Contains(content, bed.Home) || strings.Contains(content, "tfsync-home") ||
			strings.Contains(content, ocisim.SecretMarker) {
			bed.T.Errorf("%s holds a path or a secret of this machine", name)
		}
	}
}

func exporting(bed *testbed.Bed, args ...string) func() testbed.Result {
	return func() testbed.Result { return bed.Tfsync(append([]string{"export", "--json"}, args...)...) }
}

func wantInProviders(bed *testbed.Bed, texts ...string) {
	bed.T.Helper()
	code := strings.Join(strings.Fields(bed.Read("providers.tf")), " ")
	for _, text := range texts {
		if !strings.Contains(code, text) {
			bed.T.Errorf("want %s in: %s", text, code)
		}
	}
}

func TestEncryptedKeyInAnInheritingProfile(t *testing.T) {
	bed := newBed(t)
	passphrase := "a=b #" + ocisim.SecretMarker
	der, err := pkcs8.MarshalPrivateKey(privateKey(bed), []byte(passphrase), nil)
	must(t, err)
	key := secret(bed, "key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "ENCRYPTED PRIVATE KEY", Bytes: der})))
	addProfile(bed, "[wrong]\npass_phrase=guess\n[locked]\npass_phrase="+passphrase+"\n")

	bed.Tfsync("export").Want(1).WantOutput(key + " is encrypted")
	bed.Tfsync("export", "--profile", "wrong").Want(1).WantOutput("the passphrase does not open")

	// Leftovers from another identity must not mix into this one.
	bed.Setenv("TF_VAR_tenancy_ocid", bed.Sim.TenancyID())
	bed.Setenv("TF_VAR_user_ocid", "ocid1.user.oc1..other")
	bed.Setenv("OCI_FINGERPRINT", "00:11")
	bed.Setenv("TF_VAR_config_file_profile", "wrong")
	wantExport(bed, apiKeyID(bed), exporting(bed, "--profile", "locked"))
	wantInProviders(bed, `config_file_profile = "locked"`)

	// A colleague's profile has another name than the one in the code.
	bed.Replace(filepath.Join(bed.Home, ".oci", "config"), "[locked]", "[mine]")
	bed.Tfsync("explain", "--profile", "mine").Want(0)
}

func TestAnotherRealmWithOpenTofu(t *testing.T) {
	bed := newBed(t, testbed.WithTool("tofu"), testbed.WithSim(ocisim.Options{Regions: []string{"uk-gov-london-1"}}))
	bed.Sim.Intercept(func(call ocisim.Call) ocisim.Fault {
		if !strings.HasSuffix(call.Host, ".oraclegovcloud.uk") {
			t.Errorf("a call left the realm, for %s", call.Host)
		}
		return ocisim.Pass
	})
	wantExport(bed, apiKeyID(bed), exporting(bed))
}

func TestSessionToken(t *testing.T) {
	bed := newBed(t)
	session := func(lifetime time.Duration) string { return secret(bed, "token", bed.Sim.Token("browser", lifetime)) }
	addProfile(bed, "[session]\nsecurity_token_file="+session(-time.Minute)+"\n")
	wantExpiry := func() {
		t.Helper()
		bed.Tfsync("export", "--profile", "session").Want(1).
			WantOutput("expired at", "oci session authenticate --profile-name session")
		if files := bed.Files(); len(files) > 0 {
			t.Errorf("a failed export left %q", slices.Sorted(maps.Keys(files)))
		}
	}
	wantExpiry()

	// The session ends while tfsync lists, and then while the provider reads.
	for _, provider := range []bool{false, true} {
		session(time.Hour)
		expire := sync.OnceValue(func() string { return session(-time.Minute) })
		remove := bed.Sim.Intercept(func(call ocisim.Call) ocisim.Fault {
			if fromProvider(call) != provider || call.Service != "iaas" {
				return ocisim.Pass
			}
			expire()
			return 401
		})
		wantExpiry()
		remove()
	}

	session(time.Hour)
	wantExport(bed, "browser", exporting(bed, "--profile", "session"))
	wantInProviders(bed, `auth = "SecurityToken"`, `config_file_profile = "session"`)
}

func TestResourcePrincipal(t *testing.T) {
	bed := newBed(t)
	bed.Setenv("OCI_RESOURCE_PRINCIPAL_VERSION", "2.2")
	bed.Setenv("OCI_RESOURCE_PRINCIPAL_REGION", ocisim.Ashburn)
	bed.Setenv("OCI_RESOURCE_PRINCIPAL_RPST", secret(bed, "rpst", bed.Sim.Token("function", time.Hour)))
	bed.Setenv("OCI_RESOURCE_PRINCIPAL_PRIVATE_PEM", keyFile(bed))
	wantExport(bed, "function", exporting(bed, "--auth", "resource_principal"))
	wantInProviders(bed, `auth = "ResourcePrincipal"`)
}
