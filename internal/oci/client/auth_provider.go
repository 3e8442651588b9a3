package client

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// ProviderAuth returns a mode as the provider's auth argument spells it.
func ProviderAuth(name string) string {
	mode, _ := parseMode(name)
	return map[string]string{
		apiKey:              "ApiKey",
		securityToken:       "SecurityToken",
		instancePrincipal:   "InstancePrincipal",
		cloudShell:          "InstancePrincipal",
		resourcePrincipal:   "ResourcePrincipal",
		okeWorkloadIdentity: "OKEWorkloadIdentity",
	}[mode]
}

// settingNames are the variables that the provider reads an argument from, in order.
func settingNames(argument string) []string {
	return []string{"TF_VAR_" + argument, "OCI_" + strings.ToUpper(argument)}
}

func providerSetting(argument string) string {
	names := settingNames(argument)
	return cmp.Or(os.Getenv(names[0]), os.Getenv(names[1]))
}

// identityArguments maps the provider's arguments to the profile's settings.
func identityArguments() map[string]string {
	return map[string]string{
		"tenancy_ocid": "tenancy", "user_ocid": "user", "fingerprint": "fingerprint",
		"private_key_path": "key_file", "private_key_password": "pass_phrase", "private_key": keyContent,
	}
}

// profileFromEnvironment serves users who configure the provider by variables alone.
func profileFromEnvironment() profile {
	p := profile{}
	for argument, setting := range identityArguments() {
		if setting != keyContent {
			p[setting] = providerSetting(argument)
		}
	}
	return inherit(p, nil)
}

// checkEnvironment refuses variables that would send the user's own terraform to
// another tenancy, where it would find nothing and plan to create everything.
func (c *Credentials) checkEnvironment() error {
	for _, name := range settingNames("tenancy_ocid") {
		if other := os.Getenv(name); other != "" && other != c.Tenancy {
			return fmt.Errorf("%s names the tenancy %s, but the credentials are for %s; "+
				"unset it, or choose other credentials with --profile", name, other, c.Tenancy)
		}
	}
	return nil
}

func (c *Credentials) providerProfile() string { return cmp.Or(c.SignIn.Profile, defaultProfile) }

// writeHome gives the provider a config file, which it reads only from
// .oci/config in its home folder. The chosen profile comes first, resolved; the
// user's own text follows, for provider blocks that name other profiles. A
// principal gets an empty profile, so that it cannot fall back on the user's key.
func (c *Credentials) writeHome(config string) (err error) {
	c.home, err = os.MkdirTemp("", "tfsync-home-")
	if err != nil {
		return err
	}
	var text []byte
	chosen := c.providerProfile()
	names := []string{chosen, cmp.Or(c.SignIn.Folder.Profile, chosen)}
	for _, name := range slices.Compact(names) {
		text = fmt.Appendf(text, "[%s]\n", name)
		for _, key := range slices.Sorted(maps.Keys(c.profile)) {
			if c.usesKeyFile() && c.profile[key] != "" && key != keyContent {
				text = fmt.Appendf(text, "%s=%s\n", key, c.profile[key])
			}
		}
	}
	if err := os.Mkdir(filepath.Join(c.home, ".oci"), 0o700); err != nil {
		return err
	}
	// The empty section ends ours, whatever the user's text begins with.
	return os.WriteFile(filepath.Join(c.home, ".oci", "config"), append(text, "[]\n"+config...), 0o600)
}

// Env is what a provider needs in its environment to sign in the same way,
// whether tfsync or Terraform starts it.
func (c *Credentials) Env() map[string]string {
	env := map[string]string{"TF_HOME_OVERRIDE": c.home}
	// The provider takes each field from the first place that has it, so a stray
	// variable would mix two identities. It is corrected rather than emptied,
	// since hand-written code may read it as an input.
	correct := func(value string, names ...string) {
		for _, name := range names {
			if os.Getenv(name) != "" {
				env[name] = value
			}
		}
	}
	set := func(argument, value string) {
		correct(value, "TF_VAR_"+argument)
		env[settingNames(argument)[1]] = value
	}
	set("auth", ProviderAuth(c.SignIn.Auth))
	set("config_file_profile", c.providerProfile())
	if c.SignIn.Auth != apiKey {
		env["OCI_REGION"] = c.Region
	}
	if c.usesKeyFile() {
		for argument, setting := range identityArguments() {
			correct(c.profile[setting], settingNames(argument)...)
		}
		// A key that came in a variable is passed on in one, and so never reaches the disk.
		if c.profile[keyContent] != "" {
			set("private_key", c.profile[keyContent])
			set("private_key_password", c.profile["pass_phrase"])
		}
		// The provider would cut such a passphrase when it reads the profile.
		if passphrase := c.profile["pass_phrase"]; strings.Contains(passphrase, "=") {
			set("private_key_password", passphrase)
			set("private_key_path", c.profile["key_file"])
		}
	}
	for name, value := range map[string]string{
		"use_obo_token":  strconv.FormatBool(c.SignIn.Auth == cloudShell),
		"obo_token_path": c.profile["delegation_token_file"],
	} {
		correct(value, "TF_VAR_"+name)
		env["OCI_"+name] = value
	}
	return env
}

// Close removes what Env points to.
func (c *Credentials) Close() { _ = os.RemoveAll(c.home) }
