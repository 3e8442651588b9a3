package secret

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tfsync/tfsync/internal/model"
)

// These match a name's words, in lower case and joined by spaces.
var (
	credentialName = regexp.MustCompile(`passw|pass ?phrase|pwd|secret|token|credential|authorization|webhook|keytab|` +
		`(api|private|access|account|license|licence|signing|encryption|master|shared|` +
		`auth|client|app|subscription) ?key|` +
		`user ?data|conn(ection)? ?str|pass\b|\b(pw|psk|creds?|passcode|bearer|dsn|sig|signature)\b`)
	// Among free-form settings these suggest a credential too. In a tag they are everyday words.
	suggestiveName = regexp.MustCompile(`keys?\b|auth\b|cloud ?init|wallet|hook\b|` +
		`\b(pin|salt|pepper|seed|cookie|session|jwt|sas|otp|totp|hmac|pat|community|license|licence)\b`)
	lookalikes = regexp.MustCompile(`secretar\w*|tokeni[sz]\w*|passwordless|\b(by|com|over|sur|multi|proxy ?)pass\b|` +
		`\bpass ?(through|thru)\b|\b(mon|tur|hoc|don)keys?\b|` +
		`\b(public|pub|partition|sort|foreign|routing|cache) ?keys?\b`)
	// A name that ends in one of these is about a credential, and does not hold it.
	settingName = regexp.MustCompile(`\b(name|id|ocid|ids|type|kind|mode|method|scheme|provider|backend|store|` +
		`source|format|algorithm|alg|version|url|uri|endpoint|host|port|domain|region|path|file|dir|location|` +
		`header|prefix|issuer|audience|scopes?|user|username|owner|team|manager|management|policy|rotation|` +
		`rotated|expires|expiry|date|level|status|vault|bucket)$`)
	// With one of these, a number is a quantity.
	quantityName = regexp.MustCompile(`\b(ttl|timeout|lifetime|expiry|expires|expiration|validity|age|interval|` +
		`duration|period|length|len|size|bits|count|limit|min|max|retries|attempts|rounds|` +
		`seconds|secs?|minutes|mins|hours|days|ms)\b`)
	quantity = regexp.MustCompile(`^-?\d{1,10}(\.\d+)? ?[A-Za-z%]{0,7}$`)
	toggle   = regexp.MustCompile(`(?i)^(true|false|yes|no|on|off|none|null|enabled|disabled|required|optional|0|1)$`)
	flag     = regexp.MustCompile(`^--?[A-Za-z][\w.-]*$`)
	// What a gateway or a shell fills in later: ${request.headers[x]}, $TOKEN, {host}.
	placeholder = regexp.MustCompile(`\$\{[\w.\[\]-]+\}|\$\([A-Z_]+\)|\B\$[A-Z][A-Z_]+\b|\{[a-z_]{1,20}\}`)
)

// namesCredential reports whether the name of a tag, or a name within text, says that its value is a credential.
func namesCredential(name, value string) bool {
	words := tellingWords(name)
	if !credentialName.MatchString(words) || isPlainSetting(words, value) {
		return false
	}
	return !isAboutCredential(words, value) || LooksRandom(value)
}

// settingNamesCredential is namesCredential for a free-form setting. It is stricter: more
// names count, and a setting that is only about a credential must have a plainly harmless value.
func settingNamesCredential(name, value string) bool {
	if isShortCredentialFlag(name, value) {
		return true
	}
	words := tellingWords(name)
	mentionsOne := credentialName.MatchString(words) || suggestiveName.MatchString(words)
	if !mentionsOne || isPlainSetting(words, value) {
		return false
	}
	return !isAboutCredential(words, value) || judgeFreeText(value) != Public
}

// tellingWords are the words of a name, less those that only look like a credential's, such as "secretary".
func tellingWords(name string) string { return lookalikes.ReplaceAllString(wordsOf(name), "") }

// callsItselfSecret reports whether a value is a weak password such as "supersecret", and not the name of a secret.
func callsItselfSecret(value string, names []string) bool {
	isName := func(name string) bool { return settingName.MatchString(wordsOf(name)) }
	return containsAny(strings.ToLower(value), "secret", "passw") && !strings.ContainsAny(value, "/$ ") &&
		!model.OCIDPattern.MatchString(value) && !strings.HasPrefix(value, "-") && !slices.ContainsFunc(names, isName)
}

// isShortCredentialFlag knows the habits of database clients and curl: -p PASSWORD, -u USER:PASSWORD.
func isShortCredentialFlag(name, value string) bool {
	switch name {
	case "-p", "-P", "-a", "-w":
		isFlagOrPath := flag.MatchString(value) || strings.HasPrefix(value, "/")
		return !isFlagOrPath && strings.ContainsFunc(value, unicode.IsLetter)
	case "-u", "--user":
		return strings.Contains(value, ":") && strings.ContainsFunc(value, unicode.IsLetter)
	}
	return false
}

// isPlainSetting reports whether a value is harmless although its name mentions a credential.
func isPlainSetting(words, value string) bool {
	switch {
	case isOCID(value) || toggle.MatchString(value) || isPlaceholder(value):
		return true
	case strings.HasPrefix(value, "--") && flag.MatchString(value):
		// The flag before it took no value.
		return true
	}
	return quantityName.MatchString(words) && quantity.MatchString(value)
}

// isAboutCredential reports whether a name describes a credential and does not hold it,
// as TOKEN_URL does. The URL of a webhook is itself the credential.
func isAboutCredential(words, value string) bool {
	isWebhook := strings.Contains(words, "hook") && strings.Contains(value, "/")
	return !isWebhook && settingName.MatchString(words)
}

func isPlaceholder(value string) bool {
	value = strings.TrimPrefix(value, "Bearer ")
	return strings.HasPrefix(value, "$") && placeholder.ReplaceAllString(value, "") == ""
}

// isFlagOrWord reports whether one word of a command may name the next.
func isFlagOrWord(word string) bool {
	return flag.MatchString(word) || word != "" && !strings.ContainsFunc(word, func(r rune) bool {
		return !unicode.IsLetter(r)
	})
}

// wordsOf turns "dbPassword2" and "DB_PASSWORD" into "db password".
func wordsOf(name string) string {
	var b strings.Builder
	runes := []rune(name)
	for i, r := range runes {
		if !unicode.IsLetter(r) {
			b.WriteByte(' ')
			continue
		}
		if i > 0 && unicode.IsUpper(r) && unicode.IsLower(runes[i-1]) {
			b.WriteByte(' ')
		}
		b.WriteRune(unicode.ToLower(r))
	}
	words := strings.Fields(b.String())
	// "passWord" is one word after all.
	if i := slices.Index(words, "word"); i > 0 && words[i-1] == "pass" {
		words = slices.Replace(words, i-1, i+1, "password")
	}
	return strings.Join(words, " ")
}
