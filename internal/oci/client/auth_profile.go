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

// keyContent is the setting for a key's own text, which only a variable can give.
const keyContent = "key_content"

// profile holds the settings of one section of an OCI config file.
type profile map[string]string

// parseProfiles reads a config file as the OCI CLI does. The SDK's own reader
// inherits nothing from DEFAULT, and cuts a passphrase at an equals sign.
func parseProfiles(text string) map[string]profile {
	profiles := map[string]profile{}
	current := profile{}
	for _, line := range strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = strings.TrimSpace(line)
		split := strings.IndexAny(line, "=:")
		switch {
		case strings.HasPrefix(line, "#") || strings.HasPrefix(line, ";"):
			// A comment.
		case strings.HasPrefix(line, "["):
			name, _, _ := strings.Cut(line[1:], "]")
			current = profile{}
			profiles[strings.TrimSpace(name)] = current
		case split > 0:
			key := strings.ToLower(strings.TrimSpace(line[:split]))
			key = strings.Replace(key, "passphrase", "pass_phrase", 1)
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

// findProfile chooses the config file, the mode and the profile. It returns the file's text.
func (c *Credentials) findProfile() (string, error) {
	in := &c.SignIn
	namedFile := cmp.Or(in.ConfigFile, os.Getenv("OCI_CLI_CONFIG_FILE"), os.Getenv("OCI_CONFIG_FILE"))
	in.ConfigFile = absolute(cmp.Or(namedFile, "~/.oci/config"))
	text, readErr := readConfig(in.ConfigFile)
	profiles := parseProfiles(text)
	choice := choose(Choice{in.Auth, in.Profile}, in.Folder, shellChoice(), profiles)
	mode, known := parseMode(choice.Auth)
	if !known {
		return "", fmt.Errorf("%q is not a way to sign in: give --auth or OCI_CLI_AUTH one of %s",
			choice.Auth, strings.Join(AuthModes(), ", "))
	}
	in.Auth = mode
	in.Profile = choice.Profile
	if !usesProfile(mode) {
		return "", nil
	}

	settings, variables := shellSettings()
	own, found := profiles[in.Profile]
	noFile := errors.Is(readErr, fs.ErrNotExist) && namedFile == ""
	switch {
	case found:
		c.profiles = profiles
	case noFile && settings["tenancy"] != "":
		// The OCI CLI's variables are the whole profile.
		in.ConfigFile = ""
	case noFile && in.Profile == defaultProfile && providerSetting("user_ocid") != "":
		// The provider's variables are the whole profile.
		in.ConfigFile = ""
		own = profileFromEnvironment()
	case readErr != nil:
		return "", fmt.Errorf("no OCI credentials: %w; run `oci setup config`, "+
			"name the file with --config-file, or choose another way with --auth", readErr)
	default:
		return "", fmt.Errorf("%s has no profile %s (it has: %s); choose one with --profile or OCI_CLI_PROFILE",
			in.ConfigFile, in.Profile, cmp.Or(strings.Join(slices.Sorted(maps.Keys(profiles)), ", "), "none"))
	}
	c.profile = inherit(settings, inherit(own, profiles[defaultProfile]))
	c.variables = variables
	in.Auth = cmp.Or(in.Auth, c.profile.mode())
	return text, nil
}

// readConfig reads a file that Windows may have saved as UTF-16.
func readConfig(path string) (string, error) {
	raw, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	return string(text), err
}

// RegionOf returns the region that a profile names, or "".
func (c *Credentials) RegionOf(profile string) string { return c.profiles[profile]["region"] }

// inherit fills a profile from DEFAULT, and makes its paths absolute.
func inherit(own, defaults profile) profile {
	p := profile{}
	maps.Copy(p, defaults)
	if own["key_file"] != "" || own[keyContent] != "" {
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

// absolute resolves ~ and relative paths. If that fails, so will opening the path, with a better error.
func absolute(path string) string {
	inHome := len(path) > 1 && path[0] == '~' && os.IsPathSeparator(path[1])
	if home, err := os.UserHomeDir(); err == nil && inHome {
		return filepath.Join(home, path[2:])
	}
	resolved, _ := filepath.Abs(path)
	return cmp.Or(resolved, path)
}

// where names the profile in a message.
func (c *Credentials) where() string {
	variables := strings.Join(c.variables, ", ")
	switch {
	case c.SignIn.ConfigFile == "":
		return "the API key in " + cmp.Or(variables, "the provider's environment variables")
	case variables != "":
		return fmt.Sprintf("profile %s of %s (changed by %s)", c.SignIn.Profile, c.SignIn.ConfigFile, variables)
	}
	return fmt.Sprintf("profile %s of %s", c.SignIn.Profile, c.SignIn.ConfigFile)
}
