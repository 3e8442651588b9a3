package secret

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// shape is a form that only a credential has. Its first group, if it has one, is the credential.
type shape struct {
	// hints are texts of which each match has one. Looking for them first saves running the pattern on most values.
	hints   []string
	pattern *regexp.Regexp
	// confirm may be nil.
	confirm func(credential string) bool
}

var shapes = []shape{
	{[]string{"PRIVATE KEY"}, regexp.MustCompile(`(?s)-----BEGIN [\w ]*PRIVATE KEY.*?(?:-----END [\w ]*-----|$)`), nil},
	{[]string{"PuTTY-User-Key-File"}, regexp.MustCompile(`(?s)PuTTY-User-Key-File.*`), nil},
	// A URL with a password, and one with a token for a user.
	{[]string{"@"}, regexp.MustCompile(`://[^\s/:@]*:([^\s/]+)@`), func(s string) bool { return !isPlaceholder(s) }},
	{[]string{"@"}, regexp.MustCompile(`://([^\s/:@]{12,})@`), LooksRandom},
	// The connection strings of Oracle's and MySQL's drivers.
	{[]string{"@"}, regexp.MustCompile(`(?:jdbc:oracle:\w+:|sqlplus\s+(?:-\w+\s+)*)\w+/(\S+)@`), nil},
	{[]string{"@"}, regexp.MustCompile(`\b\w+[:/]([^\s/@]+)@(?:tcp\(|//|[\w.-]+:\d+/)`), nil},
	// A pre-authenticated request of Object Storage.
	{[]string{"/p/"}, regexp.MustCompile(`/p/([^\s/]+)/n/`), nil},
	{[]string{"/p/"}, regexp.MustCompile(`/p/([^\s/]{20,})/`), LooksRandom},
	// A webhook, at a service that has nothing else, and anywhere.
	{
		[]string{"hook", "pagerduty", "telegram"},
		regexp.MustCompile(`://(?:hooks\.[\w.-]+|[\w.-]*(?:webhook\.office\.com|discord\w*\.com/api/webhooks|` +
			`pagerduty\.com/integration|api\.telegram\.org))/([^\s"']+)`),
		func(path string) bool { return strings.Contains(path, "/") || !isWords(path) },
	},
	{[]string{"hook"}, regexp.MustCompile(`://\S+?/(?:web)?hooks?/([^\s"']+)`), LooksRandom},
	{
		[]string{"earer "},
		regexp.MustCompile(`\b[Bb]earer +([\w.~+/=-]*[\w=])`),
		func(s string) bool { return !isProse(s) },
	},
	{[]string{"Basic "}, regexp.MustCompile(`\bBasic +([A-Za-z0-9+/]{6,}=*)`), isUserAndPassword},
	{[]string{"eyJ"}, regexp.MustCompile(`\beyJ[\w-]{6,}\.[\w-]{6,}\.[\w-]*`), nil},
	// The prefixes that services give their tokens so that scanners can find them.
	{[]string{"AKIA", "ASIA"}, regexp.MustCompile(`\bA[KS]IA[A-Z0-9]{16}\b`), nil},
	{[]string{"AIza"}, regexp.MustCompile(`\bAIza[\w-]{30,}`), nil},
	{
		[]string{"gh", "github_pat_", "glpat-", "xox", "k_live_", "k_test_",
			"sk-", "whsec_", "npm_", "hvs.", "SG.", "hf_", "pypi-"},
		regexp.MustCompile(`\b(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|[sr]k_(?:live|test)_|sk-|whsec_|npm_|` +
			`hvs\.|SG\.|hf_|pypi-)[\w.-]{16,}`),
		LooksRandom,
	},
	// The hash of a password, as crypt writes it.
	{[]string{"$"}, regexp.MustCompile(`\$(?:[156y]|2[aby]|apr1|argon2id?)\$[\w./$=,+]{16,}`), nil},
}

func isUserAndPassword(encoded string) bool { return strings.Contains(decoded(encoded), ":") }

// span is where a credential lies in a text.
type span struct{ from, to int }

func tokensIn(text string) (found []span) {
	for _, s := range shapes {
		if !containsAny(text, s.hints...) {
			continue
		}
		for _, match := range s.pattern.FindAllStringSubmatchIndex(text, -1) {
			at := span{match[len(match)-2], match[len(match)-1]}
			if s.confirm == nil || s.confirm(text[at.from:at.to]) {
				found = append(found, at)
			}
		}
	}
	return found
}

// hasToken reports whether a text holds something shaped like a credential, also under base64.
func hasToken(text string) bool {
	if len(tokensIn(text)) > 0 {
		return true
	}
	plain := decoded(text)
	return plain != "" && len(tokensIn(plain))+len(assignedCredentials(plain)) > 0
}

// decoded returns the text that some base64 stands for, or "".
func decoded(text string) string {
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "="))
	if err != nil || !utf8.Valid(data) {
		return ""
	}
	return string(data)
}

const assignedValue = `("[^"]+"|'[^']+'|[^\s"'&;,]+)`

var (
	// password=x, "password": "x" and "Password: x".
	assignment = regexp.MustCompile(`([A-Za-z][\w.-]*)\\?["']?\s*(=|:)\s*\\?` + assignedValue)
	position   = regexp.MustCompile(`^\d{1,5}([:/.)].*)?$`)
	// --password x
	flagged = regexp.MustCompile(`(?:^|\s)(--[A-Za-z][\w.-]*)( +)` + assignedValue)
	// The conditions of routing and firewall rules: headers[(i 'X-Api-Key')] eq 'x'.
	comparison = regexp.MustCompile(`["']([\w-]+)["'][)\]\[0]*\s*(eq|==|,)\s*(?:\(i )?('[^']+')`)
)

// assignedCredentials finds the values that a text gives to a credential's name.
func assignedCredentials(text string) (found []span) {
	if !containsAny(text, "=", ":", "--", "'") {
		return nil
	}
	for _, pattern := range []*regexp.Regexp{assignment, flagged, comparison} {
		for from := 0; from < len(text); {
			match := pattern.FindStringSubmatchIndex(text[from:])
			if match == nil {
				break
			}
			group := func(n int) string { return text[from+match[2*n] : from+match[2*n+1]] }
			if assignsCredential(group(1), group(2), group(3)) {
				found = append(found, span{from + match[6], from + match[7]})
			}
			// The value may hold the next name, as a URL does.
			from += match[6]
		}
	}
	return found
}

func assignsCredential(name, operator, written string) bool {
	value := strings.Trim(written, `"'\`)
	switch {
	case value == "" || value == Mask || strings.HasPrefix(value, "=") || strings.HasPrefix(value, "//"):
		return false
	case operator == ":" && value == written && (isProse(value) || position.MatchString(value)):
		// "Secrets: rotated monthly" is a sentence, and "secrets.tf:3" a place.
		return false
	case operator == "," && !strings.Contains(name, "-"):
		// Only a header is compared by a function, as in contains(headers."x-api-key", 'x').
		return false
	}
	return namesCredential(name, value)
}

// Mask stands for a value that is not shown.
const Mask = "(sensitive)"

// Redact masks the credentials in a name, an ID or a message.
func Redact(text string) string {
	spans := append(tokensIn(text), assignedCredentials(text)...)
	if len(spans) == 0 {
		return text
	}
	slices.SortFunc(spans, func(a, b span) int { return a.from - b.from })
	var b strings.Builder
	done := 0
	for i, s := range spans {
		if s.from > done || i == 0 {
			b.WriteString(text[done:s.from] + Mask)
		}
		done = max(done, s.to)
	}
	return b.String() + text[done:]
}

// RedactEach is Redact for the parts of a name.
func RedactEach(texts []string) []string {
	redacted := make([]string, len(texts))
	for i, text := range texts {
		redacted[i] = Redact(text)
	}
	return redacted
}

var quotedValue = regexp.MustCompile(`(?s)"(?:[^"\\]|\\.)*"|\bgot:? .*`)

// RedactQuoted is Redact for a message about a secret, in which whatever is quoted may be that secret.
func RedactQuoted(text string) string { return quotedValue.ReplaceAllString(Redact(text), Mask) }
