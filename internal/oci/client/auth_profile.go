package client

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const defaultProfile = "DEFAULT"

// profile holds the settings of one section of an OCI config file.
type profile map[string]string

// parseProfiles reads a config file as the OCI CLI does. The SDK's own reader
// inherits nothing from DEFAULT, and cuts a passphrase at an equals sign.
func parseProfiles(text string) map[string]profile {
	profiles, current := map[string]profile{}, profile{}
	for _, line := range strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = strings.TrimSpace(line)
		switch split := strings.IndexAny(line, "=:"); {
		case strings.HasPrefix(line, "#") || strings.HasPrefix(line, ";"):
		case strings.HasPrefix(line, "["):
			name, _, _ := strings.Cut(line[1:], "]")
			current = profile{}
			profiles[strings.TrimSpace(name)] = current
		case split > 0:
			key := strings.Replace(strings.ToLower(strings.TrimSpace(line[:split])), "passphrase", "pass_phrase", 1)
			value := line[split+1:]
			// The console's template for this file ends key_file with a comment.
			if key != "pass_phrase" {
				value, _, _ = strings.Cut(value, " #")
				value = strings.Trim(strings.TrimSpace(value), `"'`)
			}
			current[key] = strings.TrimSpace(value)
		}
	}
	return profiles
}

// findProfile settles the config file, the profile and, if none was asked for,
// the mode. It returns the file's text.
func (c *Credentials) findProfile() (string, error) {
	in := &c.SignIn
	switch in.Auth {
	case instancePrincipal, resourcePrincipal, okeWorkloadIdentity:
		return "", nil
	case cloudShell:
		in.ConfigFile, in.Profile = cmp.Or(in.ConfigFile, os.Getenv("OCI_CLI_CONFIG_FILE")), cmp.Or(in.Profile, os.Getenv("OCI_CLI_PROFILE"))
	}
	in.ConfigFile, in.Profile = cmp.Or(in.ConfigFile, os.Getenv("OCI_CONFIG_FILE")), cmp.Or(in.Profile, defaultProfile)
	named := in.ConfigFile != "" || in.Profile != defaultProfile
	in.ConfigFile = absolute(cmp.Or(in.ConfigFile, "~/.oci/config"))
	raw, err := os.ReadFile(in.ConfigFile)
	if errors.Is(err, fs.ErrNotExist) && !named && providerSetting("user_ocid") != "" {
		in.ConfigFile, in.Auth, c.profile = "", cmp.Or(in.Auth, apiKey), profileFromEnvironment()
		return "", nil
	}
	if err == nil {
		raw, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	}
	if err != nil {
		return "", fmt.Errorf("no OCI credentials: %w; run `oci setup config`, name the file with --config-file, or choose another way with --auth", err)
	}
	profiles := parseProfiles(string(raw))
	own, found := profiles[in.Profile]
	if !found {
		return "", fmt.Errorf("%s has no profile %s (it has: %s); choose one with --profile",
			in.ConfigFile, in.Profile, cmp.Or(strings.Join(slices.Sorted(maps.Keys(profiles)), ", "), "none"))
	}
	c.profile, c.profiles = inherit(own, profiles[defaultProfile]), profiles
	in.Auth = cmp.Or(in.Auth, c.profile.mode())
	return string(raw), nil
}

// RegionOf returns the region that a profile names, or "".
func (c *Credentials) RegionOf(profile string) string { return c.profiles[profile]["region"] }

// inherit fills a profile from DEFAULT, and makes its paths hold in any folder.
func inherit(own, defaults profile) profile {
	p := profile{}
	maps.Copy(p, defaults)
	if own["key_file"] != "" {
		// These belong to DEFAULT's key, not to this one.
		delete(p, "security_token_file")
		delete(p, "authentication_type")
	}
	maps.Copy(p, own)
	for key, value := range p {
		if strings.HasSuffix(key, "_file") && value != "" {
			p[key] = absolute(value)
		}
	}
	return p
}

// mode is the way to sign in that a profile is written for.
func (p profile) mode() string {
	switch {
	case p["delegation_token_file"] != "":
		return cloudShell
	case p["authentication_type"] == instancePrincipal:
		return instancePrincipal
	case p["security_token_file"] != "":
		return securityToken
	}
	return apiKey
}

// absolute resolves ~ and relative paths. Where it cannot, opening the path says so.
func absolute(path string) string {
	if home, err := os.UserHomeDir(); err == nil && len(path) > 1 && path[0] == '~' && os.IsPathSeparator(path[1]) {
		return filepath.Join(home, path[2:])
	}
	resolved, _ := filepath.Abs(path)
	return cmp.Or(resolved, path)
}

// where names the profile in a message.
func (c *Credentials) where() string {
	if c.SignIn.ConfigFile == "" {
		return "the API key in the provider's environment variables"
	}
	return fmt.Sprintf("profile %s of %s", c.SignIn.Profile, c.SignIn.ConfigFile)
}
