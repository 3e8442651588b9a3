package client

import (
	"bytes"
	"cmp"
	"crypto/rsa"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/oracle/oci-go-sdk/v65/common"
)

// keySource signs with a profile's key: an API key, or a session's.
func (c *Credentials) keySource() (common.ConfigurationProvider, error) {
	p := c.profile
	p["region"] = cmp.Or(p["region"], providerSetting("region"), os.Getenv("OCI_CLI_REGION"))
	p["pass_phrase"] = cmp.Or(p["pass_phrase"], providerSetting("private_key_password"))
	needed := []string{"tenancy", "fingerprint", "region"}
	switch {
	case c.SignIn.Auth == securityToken:
		needed = append(needed, "security_token_file", "key_file")
		// The provider takes a session's key only from its file.
		delete(p, keyContent)
	case p[keyContent] != "":
		needed = append(needed, "user")
	default:
		needed = append(needed, "user", "key_file")
	}
	for _, setting := range needed {
		if p[setting] == "" {
			return nil, fmt.Errorf("%s has no %s, which --auth %s needs; "+
				"add it, or choose another profile with --profile", c.where(), setting, c.SignIn.Auth)
		}
	}
	key, err := p.key()
	if err != nil {
		return nil, fmt.Errorf("%s cannot be used: %w", c.where(), err)
	}
	identity := common.NewRawConfigurationProvider(p["tenancy"], p["user"], p["region"], p["fingerprint"], "", nil)
	source := parsedKey{identity, key}
	if c.SignIn.Auth == apiKey {
		return source, nil
	}
	return session{source, p["security_token_file"]}, c.checkSession()
}

func (p profile) key() (*rsa.PrivateKey, error) {
	if p[keyContent] != "" {
		return parseKey([]byte(p[keyContent]), p["pass_phrase"], "OCI_CLI_KEY_CONTENT")
	}
	text, err := os.ReadFile(p["key_file"])
	if err != nil {
		return nil, fmt.Errorf("%w; correct its key_file", err)
	}
	return parseKey(text, p["pass_phrase"], p["key_file"])
}

// parseKey names the key's source, a path or a variable, in its errors.
func parseKey(text []byte, passphrase, source string) (*rsa.PrivateKey, error) {
	key, err := common.PrivateKeyFromBytes(text, &passphrase)
	encrypted := bytes.Contains(text, []byte("ENCRYPTED"))
	switch {
	case err == nil:
		return key, nil
	case encrypted && passphrase == "":
		return nil, fmt.Errorf("the key %s is encrypted; "+
			"add its pass_phrase to the profile, or set OCI_PRIVATE_KEY_PASSWORD", source)
	case encrypted:
		return nil, fmt.Errorf("the passphrase does not open the key %s; correct it", source)
	}
	return nil, fmt.Errorf("%s is not a private RSA key in PEM format; "+
		"give the private key, not the public one", source)
}

// parsedKey saves the SDK from parsing the key again for every request.
type parsedKey struct {
	common.ConfigurationProvider
	key *rsa.PrivateKey
}

func (p parsedKey) PrivateRSAKey() (*rsa.PrivateKey, error) { return p.key, nil }

// session reads its token for every request, as the provider does, so that
// `oci session refresh` carries a long run past the token's hour.
type session struct {
	parsedKey
	tokenFile string
}

func (session) UserOCID() (string, error) { return "", nil }

func (s session) KeyID() (string, error) {
	token, err := readToken(s.tokenFile)
	return "ST$" + token, err
}

func readToken(path string) (string, error) {
	raw, err := os.ReadFile(path)
	token := string(raw)
	if err == nil && (token == "" || token != strings.TrimSpace(token)) {
		// The provider puts the file in a header as it is.
		err = fmt.Errorf("%s must hold a token and nothing else, not even a line break", path)
	}
	return token, err
}

// checkSession says why a session token cannot work, if that shows in the token.
func (c *Credentials) checkSession() error {
	token, err := readToken(c.profile["security_token_file"])
	if err != nil {
		return fmt.Errorf("%s has no session token: %w; %s", c.where(), err, c.renewSession())
	}
	if hasExpired(token) {
		when := expiry(token).Format("2006-01-02 15:04 MST")
		return fmt.Errorf("the session token of %s expired at %s; %s", c.where(), when, c.renewSession())
	}
	return nil
}

func (c *Credentials) renewSession() string {
	return fmt.Sprintf("sign in with `oci session authenticate --profile-name %s`, then run the command again",
		c.SignIn.Profile)
}

func hasExpired(token string) bool {
	end := expiry(token)
	return !end.IsZero() && end.Before(time.Now())
}

// expiry returns when a token ends, or the zero time if it does not say.
func expiry(token string) time.Time {
	_, rest, _ := strings.Cut(token, ".")
	payload, _, _ := strings.Cut(rest, ".")
	var claims struct{ Exp int64 }
	decoded := base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(payload))
	if err := json.NewDecoder(decoded).Decode(&claims); err != nil || claims.Exp == 0 {
		return time.Time{}
	}
	return time.Unix(claims.Exp, 0)
}
