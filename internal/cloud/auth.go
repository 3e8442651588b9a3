package cloud

import (
	"cmp"
	"crypto/rsa"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"

	"github.com/oracle/oci-go-sdk/v65/common"
)

// SignIn is what the user says about credentials. Empty fields take defaults.
type SignIn struct {
	Auth       string
	Profile    string
	ConfigFile string
}

// Credentials sign tfsync's own calls, and tell the provider how to sign as the
// same identity. Close them when done.
type Credentials struct {
	// SignIn has its defaults filled in.
	SignIn          SignIn
	Tenancy, Region string

	source common.ConfigurationProvider
	home   string
}

// Load reads the credentials. It makes no call, so it cannot tell whether OCI
// accepts them.
func Load(in SignIn) (*Credentials, error) {
	if in.Auth != "" && in.Auth != "api_key" {
		return nil, fmt.Errorf("--auth %s is not a way to sign in: use api_key", in.Auth)
	}
	in.Profile = cmp.Or(in.Profile, "DEFAULT")
	if in.ConfigFile = cmp.Or(in.ConfigFile, os.Getenv("OCI_CONFIG_FILE")); in.ConfigFile == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return nil, fmt.Errorf("finding ~/.oci/config: %w; name the file with --config-file", err)
		}
		in.ConfigFile = filepath.Join(home, ".oci", "config")
	}
	text, err := os.ReadFile(in.ConfigFile)
	if err != nil {
		return nil, fmt.Errorf("no OCI credentials: %w; run `oci setup config`, or name the file with --config-file", err)
	}
	source, err := common.ConfigurationProviderFromFileWithProfile(in.ConfigFile, in.Profile, "")
	if err == nil {
		_, err = common.IsConfigurationProviderValid(source)
	}
	if err != nil {
		return nil, fmt.Errorf("profile %s of %s cannot be used: %w; correct it, or choose another with --profile", in.Profile, in.ConfigFile, err)
	}
	c := &Credentials{SignIn: in}
	c.Tenancy, _ = source.TenancyOCID()
	c.Region, _ = source.Region()
	key, _ := source.PrivateRSAKey()
	c.source = parsedKey{source, key}

	// The provider reads profiles only from .oci/config in its home folder.
	if c.home, err = os.MkdirTemp("", "tfsync-home-"); err != nil {
		return nil, err
	}
	if err := os.Mkdir(filepath.Join(c.home, ".oci"), 0o700); err != nil {
		return nil, err
	}
	return c, os.WriteFile(filepath.Join(c.home, ".oci", "config"), text, 0o600)
}

// Env is what a provider needs in its environment to sign in the same way,
// whether tfsync or Terraform starts it.
func (c *Credentials) Env() map[string]string {
	return map[string]string{"TF_HOME_OVERRIDE": c.home, "OCI_CONFIG_FILE_PROFILE": c.SignIn.Profile}
}

// Close removes what Env points to.
func (c *Credentials) Close() { _ = os.RemoveAll(c.home) }

// parsedKey saves the SDK from parsing the key again for every request.
type parsedKey struct {
	common.ConfigurationProvider
	key *rsa.PrivateKey
}

func (p parsedKey) PrivateRSAKey() (*rsa.PrivateKey, error) { return p.key, nil }

// Explain adds the fix to an error that comes from signing in or connecting.
func (c *Credentials) Explain(err error) error {
	if Status(err) == http.StatusUnauthorized {
		return fmt.Errorf("OCI did not accept profile %s of %s (%w): check its user, fingerprint and key, that the tenancy is subscribed to the region, and this machine's clock",
			c.SignIn.Profile, c.SignIn.ConfigFile, err)
	}
	if _, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("cannot reach OCI (%w): check the region's name, the network and HTTPS_PROXY", err)
	}
	return err
}

// RegionID turns a region's short code, such as "iad", into its identifier.
func RegionID(name string) string { return string(common.StringToRegion(name)) }
