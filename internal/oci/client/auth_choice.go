package client

import (
	"cmp"
	"maps"
	"os"
	"slices"
)

// Choice is a mode and a profile that belong together. Either may be empty.
type Choice struct{ Auth, Profile string }

// Remembered is how a folder signed in when it was made.
type Remembered struct {
	Choice
	Tenancy string
}

// choose picks the mode and the profile. In order of precedence they come from:
//
//  1. the flags;
//  2. the folder, if it was made with anything but the default API key;
//  3. the OCI CLI's variables;
//  4. the folder, if it was made with the default API key.
//
// A choice that this machine does not have for the folder's tenancy is passed over,
// so a variable that is set for other work does no harm.
func choose(flags Choice, folder Remembered, shell Choice, profiles map[string]profile) Choice {
	if flags.Profile != "" && flags.Profile != folder.Profile {
		// Another profile says for itself how it signs in.
		folder = Remembered{}
	}
	var candidates []Choice
	switch {
	case folder.Choice == Choice{}:
		candidates = []Choice{shell}
	case shell == Choice{}:
		candidates = []Choice{folder.Choice}
	case folder.Choice == Choice{apiKey, defaultProfile}:
		candidates = []Choice{shell, folder.Choice}
	default:
		candidates = []Choice{folder.Choice, shell}
	}
	for i, candidate := range candidates {
		candidates[i] = Choice{
			Auth:    cmp.Or(flags.Auth, candidate.Auth, shell.Auth),
			Profile: cmp.Or(flags.Profile, candidate.Profile, shell.Profile, defaultProfile),
		}
	}
	for _, candidate := range candidates {
		if candidate.reaches(folder.Tenancy, profiles) {
			return candidate
		}
	}
	return candidates[0]
}

// reaches reports whether a choice can be for a tenancy, as far as the config
// file shows. Any tenancy will do for a folder that has none yet.
func (c Choice) reaches(tenancy string, profiles map[string]profile) bool {
	if mode, _ := parseMode(c.Auth); !usesProfile(mode) {
		return true
	}
	own, found := profiles[c.Profile]
	named := cmp.Or(own["tenancy"], profiles[defaultProfile]["tenancy"])
	return found && (tenancy == "" || named == "" || named == tenancy)
}

func usesProfile(mode string) bool {
	return mode != instancePrincipal && mode != resourcePrincipal && mode != okeWorkloadIdentity
}

// shellChoice is what the OCI CLI would use in this shell, without flags.
func shellChoice() Choice {
	// The error is ignored, since most people have no such file.
	rc, _ := readConfig(absolute(cmp.Or(os.Getenv("OCI_CLI_RC_FILE"), "~/.oci/oci_cli_rc")))
	preferred := parseProfiles(rc)["OCI_CLI_SETTINGS"]["default_profile"]
	return Choice{Auth: os.Getenv("OCI_CLI_AUTH"), Profile: cmp.Or(os.Getenv("OCI_CLI_PROFILE"), preferred)}
}

// Named is the choice to write in a new folder's code, for a command that does not sign in.
func (in SignIn) Named() Choice {
	shell := shellChoice()
	named := Choice{Auth: cmp.Or(in.Auth, shell.Auth), Profile: cmp.Or(in.Profile, shell.Profile)}
	named.Auth, _ = parseMode(named.Auth)
	if !usesProfile(named.Auth) || named.Auth == cloudShell {
		named.Profile = ""
	}
	return named
}

// cliVariables maps the OCI CLI's variables to the profile settings that they replace.
func cliVariables() map[string]string {
	return map[string]string{
		"OCI_CLI_TENANCY":               "tenancy",
		"OCI_CLI_USER":                  "user",
		"OCI_CLI_FINGERPRINT":           "fingerprint",
		"OCI_CLI_KEY_FILE":              "key_file",
		"OCI_CLI_KEY_CONTENT":           keyContent,
		"OCI_CLI_PASSPHRASE":            "pass_phrase",
		"OCI_CLI_SECURITY_TOKEN_FILE":   "security_token_file",
		"OCI_CLI_DELEGATION_TOKEN_FILE": "delegation_token_file",
	}
}

// shellSettings returns the settings that those variables give, and their names.
func shellSettings() (settings profile, names []string) {
	settings = profile{}
	variables := cliVariables()
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if value := os.Getenv(name); value != "" {
			settings[variables[name]] = value
			names = append(names, name)
		}
	}
	return settings, names
}
