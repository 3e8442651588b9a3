package client_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/tfsync/tfsync/internal/oci/client"
	"github.com/tfsync/tfsync/internal/ocisim"
)

// home gives a test its own home folder, with a key, and none of the machine's variables.
func home(t *testing.T) (sim *ocisim.Sim, write func(name, content string) string, profile string) {
	t.Helper()
	sim, err := ocisim.New(ocisim.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(sim.Close)
	dir := t.TempDir()
	if _, err := sim.WriteCredentials(dir); err != nil {
		t.Fatal(err)
	}
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); len(ocisim.Isolate([]string{entry})) == 0 {
			t.Setenv(name, "")
			_ = os.Unsetenv(name)
		}
	}
	t.Setenv("HOME", dir)
	t.Setenv("USERPROFILE", dir)
	write = func(name, content string) string {
		path := filepath.Join(dir, ".oci", name)
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	profile = fmt.Sprintf("[DEFAULT]\nuser=%s\nfingerprint=%s\ntenancy=%s\nregion=%s\nkey_file=~/.oci/key.pem\n",
		sim.UserID(), ocisim.Fingerprint, sim.TenancyID(), ocisim.Ashburn)
	return sim, write, profile
}

func load(t *testing.T, in client.SignIn) *client.Credentials {
	t.Helper()
	c, err := client.Load(in)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

func TestConfigFileAsPeopleSaveIt(t *testing.T) {
	sim, write, clean := home(t)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"clean":        clean,
		"Windows":      "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":       utf16,
		"spaces":       strings.NewReplacer("=", " = ", "\n", " \n\n  ").Replace(clean),
		"colons, case": strings.NewReplacer("=", ": ", "region", "Region", "us-ashburn-1", "IAD").Replace(clean),
		"quotes":       strings.NewReplacer("=", `="`, "]\n", "]\n", "\n", "\"\n").Replace(clean),
		"comments":     "# mine\n" + strings.TrimSpace(clean) + " # the key\n;region=us-phoenix-1",
	} {
		write("config", text)
		c := load(t, client.SignIn{})
		if c.Tenancy != sim.TenancyID() || c.Region != ocisim.Ashburn || c.SignIn.Auth != "api_key" {
			t.Errorf("%s: got %s in %s with %s", name, c.Tenancy, c.Region, c.SignIn.Auth)
		}
	}
}

func TestProfilesInheritAndChooseTheirMode(t *testing.T) {
	sim, write, clean := home(t)
	token := write("token", sim.Token("user", time.Hour))
	write("config", clean+"[west]\nregion=us-phoenix-1\n[browser]\nsecurity_token_file="+token+"\n")
	if c := load(t, client.SignIn{Profile: "west"}); c.Region != ocisim.Phoenix || c.SignIn.Auth != "api_key" {
		t.Errorf("west: got %s with %s", c.Region, c.SignIn.Auth)
	}
	if c := load(t, client.SignIn{Profile: "browser"}); c.SignIn.Auth != "security_token" {
		t.Errorf("browser: got %s", c.SignIn.Auth)
	}
}

func TestProviderVariablesStandInForAMissingFile(t *testing.T) {
	sim, write, _ := home(t)
	if err := os.Remove(write("config", "")); err != nil {
		t.Fatal(err)
	}
	if _, err := client.Load(client.SignIn{}); err == nil || !strings.Contains(err.Error(), "oci setup config") {
		t.Errorf("with nothing set: %v", err)
	}
	for name, value := range map[string]string{
		"TF_VAR_tenancy_ocid": sim.TenancyID(), "TF_VAR_user_ocid": sim.UserID(), "OCI_FINGERPRINT": ocisim.Fingerprint,
		"TF_VAR_private_key_path": "~/.oci/key.pem", "TF_VAR_region": ocisim.Phoenix,
	} {
		t.Setenv(name, value)
	}
	if c := load(t, client.SignIn{}); c.Tenancy != sim.TenancyID() || c.Region != ocisim.Phoenix {
		t.Errorf("got %s in %s", c.Tenancy, c.Region)
	}
}

func TestFailuresNameTheFix(t *testing.T) {
	sim, write, clean := home(t)
	session := func(token string) string {
		return clean + "security_token_file=" + write(fmt.Sprint("token", len(token)), token) + "\n"
	}
	// A metadata service that hangs up, as good as none.
	metadata := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		panic(http.ErrAbortHandler)
	}))
	defer metadata.Close()
	t.Setenv("OCI_METADATA_BASE_URL", metadata.URL)

	for _, test := range []struct {
		in           client.SignIn
		config, want string
	}{
		{client.SignIn{Auth: "password"}, clean, "one of api_key, security_token"},
		{client.SignIn{Profile: "prod"}, clean, "has no profile prod (it has: DEFAULT)"},
		{client.SignIn{}, "", "(it has: none)"},
		{client.SignIn{}, strings.Replace(clean, "fingerprint", "#", 1), "has no fingerprint"},
		{client.SignIn{}, strings.Replace(clean, "key.pem", "config", 1), "is not a private RSA key"},
		{client.SignIn{}, strings.Replace(clean, "key.pem", "lost.pem", 1), "correct its key_file"},
		{client.SignIn{Auth: "SecurityToken"}, clean, "has no security_token_file"},
		{client.SignIn{}, session(sim.Token("user", -time.Minute)), "expired at"},
		{client.SignIn{}, session(sim.Token("user", time.Hour) + "\n"), "not even a line break"},
		{client.SignIn{Auth: "instance-principal"}, clean, "only on an OCI compute instance"},
		{client.SignIn{Auth: "resource_principal"}, clean, "OCI_RESOURCE_PRINCIPAL_VERSION"},
		{client.SignIn{Auth: "OKEWorkloadIdentity"}, clean, "only in a pod"},
		{client.SignIn{Auth: "instance_obo_user"}, clean, "delegation_token_file"},
	} {
		write("config", test.config)
		_, err := client.Load(test.in)
		if err == nil || !strings.Contains(err.Error(), test.want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("want one line with %q, got: %v", test.want, err)
		}
	}

	t.Setenv("TF_VAR_tenancy_ocid", "ocid1.tenancy.oc1..other")
	_, err := client.Load(client.SignIn{})
	if err == nil || !strings.Contains(err.Error(), "TF_VAR_tenancy_ocid names") {
		t.Errorf("with a variable for another tenancy: %v", err)
	}
}

func TestExplainSeesASessionEnd(t *testing.T) {
	sim, write, clean := home(t)
	write("config", clean+"security_token_file="+write("token", sim.Token("user", time.Hour)))
	c := load(t, client.SignIn{})
	write("token", sim.Token("user", -time.Minute))
	for _, cause := range []error{
		&client.Error{Status: 401},
		errors.New("Error: 401-NotAuthenticated, The required information"),
		errors.New("Http Status Code: 401. Error Code: NotAuthenticated. Opc request id"),
	} {
		err := c.Explain(c.Explain(cause))
		if strings.Count(err.Error(), "expired at") != 1 || !errors.Is(err, cause) {
			t.Errorf("from %v: %v", cause, err)
		}
	}
}

func TestTheVariablesOfTheCLI(t *testing.T) {
	sim, write, clean := home(t)
	t.Setenv("OCI_CONFIG_FILE", write("config", "[DEFAULT]\n"))
	t.Setenv("OCI_CLI_CONFIG_FILE", write("cli", clean+"[west]\nregion=us-phoenix-1\n[east]\n"))
	write("oci_cli_rc", "[OCI_CLI_SETTINGS]\ndefault_profile=west\n")
	if c := load(t, client.SignIn{}); c.SignIn.Profile != "west" || c.StartRegion != ocisim.Phoenix {
		t.Errorf("with a default profile in the rc file: %s", c)
	}

	t.Setenv("OCI_CLI_PROFILE", "east")
	t.Setenv("OCI_CLI_REGION", "phx")
	t.Setenv("OCI_CLI_SECURITY_TOKEN_FILE", write("token", sim.Token("user", time.Hour)))
	c := load(t, client.SignIn{})
	if c.SignIn.Profile != "east" || c.SignIn.Auth != "security_token" || c.StartRegion != ocisim.Phoenix {
		t.Errorf("got %s by %s", c, c.SignIn.Auth)
	}
	if c.Region != ocisim.Ashburn {
		t.Errorf("a provider block without a region was moved to %s", c.Region)
	}
	if named := (client.SignIn{}).Named(); named != (client.Choice{Profile: "east"}) {
		t.Errorf("new code would name %v", named)
	}

	t.Setenv("OCI_CLI_PROFILE", "eats")
	if _, err := client.Load(client.SignIn{}); err == nil || !strings.Contains(err.Error(), "has no profile eats") {
		t.Errorf("with a misspelt profile: %v", err)
	}
}

func TestTheREADMEHasThePolicy(t *testing.T) {
	readme, err := os.ReadFile("../../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	text := strings.Join(strings.Fields(string(readme)), " ")
	for _, statement := range client.Policy() {
		if !strings.Contains(text, statement) {
			t.Errorf("the README lacks: %s", statement)
		}
	}
}
