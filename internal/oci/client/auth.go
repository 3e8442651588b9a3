package client

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/common"
)

// SignIn is what the user says about credentials. Empty fields take defaults.
type SignIn struct {
	// Auth is one of AuthModes, or the provider's name for one.
	Auth       string
	Profile    string
	ConfigFile string
	// Folder is how the folder signed in, and is empty without a lock file. The folder's provider
	// blocks name that profile, so the provider gets the chosen credentials under that name too.
	Folder Remembered
}

// The ways to sign in. All but the last are spelled as the OCI CLI spells them.
const (
	apiKey              = "api_key"
	securityToken       = "security_token"
	instancePrincipal   = "instance_principal"
	resourcePrincipal   = "resource_principal"
	okeWorkloadIdentity = "oke_workload_identity"
	cloudShell          = "cloud_shell"
)

// AuthModes lists the values of SignIn.Auth.
func AuthModes() []string {
	return []string{apiKey, securityToken, instancePrincipal, resourcePrincipal, okeWorkloadIdentity, cloudShell}
}

// parseMode ignores case and separators, so it also takes the provider's names.
func parseMode(name string) (mode string, ok bool) {
	bare := strings.NewReplacer("_", "", "-", "", " ", "").Replace
	name = bare(strings.ToLower(name))
	for _, mode := range AuthModes() {
		if name == bare(mode) {
			return mode, true
		}
	}
	aliases := map[string]string{"": "", "sessiontoken": securityToken, "instanceobouser": cloudShell}
	mode, ok = aliases[name]
	return mode, ok
}

// Credentials sign tfsync's own calls, and tell the provider how to sign as the
// same identity. Close them when done.
type Credentials struct {
	// SignIn has its defaults filled in. A principal has no Profile.
	SignIn  SignIn
	Tenancy string
	// Region is that of a provider block which names none.
	Region string
	// StartRegion takes the first calls, and is the default of --region. It differs
	// from Region under OCI_CLI_REGION, which the user's own Terraform does not read.
	StartRegion string

	source  common.ConfigurationProvider
	profile profile
	// profiles are all those in the config file.
	profiles map[string]profile
	// home is the provider's home folder.
	home string
	// variables are the OCI CLI's variables that replace settings of the profile.
	variables []string

	acceptance
}

// Load finds the credentials. It cannot tell whether OCI accepts them: only a
// principal makes calls here, to get its token.
func Load(in SignIn) (*Credentials, error) {
	c := &Credentials{SignIn: in}
	config, err := c.findProfile()
	if err != nil {
		return nil, err
	}
	if c.usesKeyFile() {
		c.source, err = c.keySource()
	} else {
		c.source, err = c.principalSource()
	}
	if err != nil {
		return nil, err
	}
	// keySource and principalSource have both checked that these two calls succeed.
	c.Tenancy, _ = c.source.TenancyOCID()
	region, _ := c.source.Region()
	c.Region = RegionID(cmp.Or(c.profile["region"], region))
	c.StartRegion = RegionID(cmp.Or(os.Getenv("OCI_CLI_REGION"), c.Region))
	if !c.usesKeyFile() {
		c.SignIn.Profile = ""
	}
	if err := c.checkEnvironment(); err != nil {
		return nil, err
	}
	if err := c.writeHome(config); err != nil {
		c.Close()
		return nil, fmt.Errorf("passing the credentials to the provider: %w", err)
	}
	return c, nil
}

// String says who signs in, and where.
func (c *Credentials) String() string {
	how := "--auth " + c.SignIn.Auth
	if c.usesKeyFile() {
		how = c.where()
	}
	return fmt.Sprintf("tenancy %s, region %s, with %s", c.Tenancy, c.StartRegion, how)
}

func (c *Credentials) usesKeyFile() bool {
	return c.SignIn.Auth == apiKey || c.SignIn.Auth == securityToken
}

// signInError is a failure that already says what to do.
type signInError struct{ error }

func (e signInError) Unwrap() error { return e.error }

// Rejected reports whether OCI refused the credentials themselves, in a call of
// tfsync's or of the provider's. No other call can succeed after that.
func Rejected(err error) bool {
	if err == nil {
		return false
	}
	return Status(err) == http.StatusUnauthorized || providerRejection.MatchString(err.Error())
}

// providerRejection matches the provider's own wording, and the SDK's, which it passes on from a secondary call.
var providerRejection = regexp.MustCompile(`401(-|\. Error Code: )NotAuthenticated`)

// Explain adds the fix to an error that comes from signing in or connecting.
func (c *Credentials) Explain(err error) error {
	if _, explained := errors.AsType[signInError](err); explained {
		return err
	}
	if Rejected(err) {
		return signInError{rejection{c.whyRejected(), err}}
	}
	if _, ok := errors.AsType[*url.Error](err); ok {
		return signInError{fmt.Errorf("cannot reach OCI (%w): "+
			"check the region's name, the network and HTTPS_PROXY", err)}
	}
	return err
}

// rejection replaces the text of a 401, which is long and never names the cause.
type rejection struct {
	why   string
	cause error
}

func (r rejection) Error() string { return r.why }
func (r rejection) Unwrap() error { return r.cause }

func (c *Credentials) whyRejected() string {
	const alsoCheck = "that the tenancy is subscribed to the region, and this machine's clock"
	switch c.SignIn.Auth {
	case apiKey:
		return fmt.Sprintf("OCI did not accept %s (401 NotAuthenticated): check its user, fingerprint and key, %s",
			c.where(), alsoCheck)
	case securityToken:
		if err := c.checkSession(); err != nil {
			return err.Error()
		}
		return fmt.Sprintf("OCI did not accept the session token of %s (401 NotAuthenticated): "+
			"%s; if it fails again, check %s", c.where(), c.renewSession(), alsoCheck)
	case cloudShell:
		return "OCI did not accept Cloud Shell's token (401 NotAuthenticated), which may have expired: " +
			"restart Cloud Shell, then run the command again"
	}
	return fmt.Sprintf("OCI did not accept the token for --auth %s (401 NotAuthenticated), which may have expired: "+
		"run the command again; if it fails again, check %s",
		c.SignIn.Auth, alsoCheck)
}

// RegionID turns a region's short code, such as "iad", into its identifier.
func RegionID(name string) string { return string(common.StringToRegion(name)) }

// RegionIn returns the region of the first OCID in an ID. That of an object
// which belongs to no region is "".
func RegionIn(id string) (region string, hasOCID bool) {
	_, ocid, _ := strings.Cut(id, "ocid1.")
	parts := strings.SplitN(ocid, ".", 4) // type, realm, region and the unique part
	if len(parts) < 4 {
		return "", false
	}
	if parts[2] == "" {
		return "", true
	}
	return RegionID(parts[2]), true
}
