package secret

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tfsync/tfsync/internal/model"
)

// How much text can still be called plainly harmless.
const (
	longestWord  = 20 // letters
	longestName  = 40 // bytes, as in "orders-queue-2"
	mostWords    = 3  // in a name or a phrase, since more could be a passphrase
	longestValue = 400
)

var (
	sshKey    = regexp.MustCompile(`^(\S+=\S.* )?(ssh-|ecdsa-sha2-|sk-(ssh|ecdsa)-)\S+ +[A-Za-z0-9+/=.]+( .*)?$`)
	publicPEM = regexp.MustCompile(`-----BEGIN [A-Z ]*(PUBLIC KEY|` +
		`CERTIFICATE( REQUEST)?)-----[A-Za-z0-9+/=\s]*-----END [A-Z ]*-----`)
	hostName  = regexp.MustCompile(`^(\*\.)?([a-z0-9-]+\.)+[a-z]{2,12}$`)
	url       = regexp.MustCompile(`^[a-z][a-z0-9+:]*://(?:[a-z]+@)?([\w.@*:\[\]-]*)([^?#]*)[?#]?(.*)$`)
	email     = regexp.MustCompile(`^([\w.+-]+)@([a-z0-9-]+\.)+[a-z]{2,12}$`)
	timestamp = regexp.MustCompile(`^\d{4}-\d\d-\d\d([T ][\d:.]+(Z|[+-][\d:]+)?)?$`)
	adName    = regexp.MustCompile(`^\w+:[\w-]+-AD-\d$`)
	// After a colon, anything but a port, a version or an image's tag could be a password.
	suffix = regexp.MustCompile(`:(v?\d[\d.]{0,9}(-[a-z]+)?|latest|stable|id)\b`)
	// One word: "info", "DEBUG", "includeSubDomains", "web01", "sha256", "512m", "k8s".
	word = regexp.MustCompile(`^(\p{Lu}+|\p{Lu}{0,4}\p{Ll}+(\p{Lu}\p{Ll}{2,})*|\p{Lo}+|([a-z]+|[A-Z]+)\d{1,2}|` +
		`[A-Za-z]{1,3}\d{1,4}|` +
		`\d{1,10}[A-Za-z]{0,3}|[a-z]\d{1,2}[a-z]|X[a-z]{2}\d+[kmgKMG])$`)
	consonants = regexp.MustCompile(`(?i)[b-df-hj-np-tv-xz]{7}`)
	prose      = regexp.MustCompile(`^\p{L}\p{Ll}{0,15}(-\p{Ll}{1,15})?[.)]?$`)
	schedule   = regexp.MustCompile(`^[\d*/,?-]{1,8}( [\d*/,?-]{1,8}){4,5}$`)
)

func isOCID(text string) bool {
	return strings.HasPrefix(text, "ocid1.") && !strings.ContainsFunc(text, func(r rune) bool {
		return r != '.' && r != '-' && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

// isPublicKey reports whether a text holds only SSH public keys, or public keys and certificates in PEM form.
func isPublicKey(text string) bool {
	if !containsAny(text, "ssh-", "ecdsa-", "-----BEGIN") {
		return false
	}
	rest := publicPEM.ReplaceAllString(text, "")
	keys := rest != text
	for line := range strings.Lines(rest) {
		switch line = strings.TrimSpace(line); {
		case sshKey.MatchString(line):
			keys = true
		case line != "" && !strings.HasPrefix(line, "#"):
			return false
		}
	}
	return keys && len(assignedCredentials(rest)) == 0
}

// judgeFreeText decides on a free-form setting whose name says nothing. It may be
// a list, a header with parameters or a command line.
func judgeFreeText(text string) (worst Verdict) {
	if timestamp.MatchString(text) || schedule.MatchString(text) {
		return Public
	}
	text = model.OCIDPattern.ReplaceAllString(text, "id")
	if len(text) > longestValue || strings.Contains(text, "\n") {
		worst = Doubtful
	}
	for _, phrase := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(",;&|\n", r) }) {
		worst = max(worst, judgePhrase(strings.Fields(phrase)))
	}
	return worst
}

func judgePhrase(terms []string) (worst Verdict) {
	plainWords := 0
	for i, term := range terms {
		term = strings.Trim(term, `"'`)
		before := ""
		if i > 0 {
			before = terms[i-1]
		}
		if isFlagOrWord(before) && settingNamesCredential(before, term) {
			// After a mere word, the next may be the rest of a sentence.
			worst = max(worst, Doubtful)
			if flag.MatchString(before) {
				return Credential
			}
		}
		if isFlagOrWord(term) && !flag.MatchString(term) && !flag.MatchString(before) {
			plainWords++
		}
		worst = max(worst, judgeTerm(term))
	}
	if plainWords > mostWords {
		return max(worst, Doubtful)
	}
	return worst
}

// judgeTerm decides on text without spaces.
func judgeTerm(term string) Verdict {
	if parts := url.FindStringSubmatch(term); parts != nil {
		if !isPath(parts[2]) || !isHost(parts[1]) {
			return Doubtful
		}
		return judgeFreeText(parts[3])
	}
	if name, value, assigns := strings.Cut(term, "="); assigns {
		switch {
		case strings.Trim(value, "=") == "" || !isPath(strings.TrimPrefix(name, "?")):
			// Base64 ends in "=".
			return Doubtful
		case settingNamesCredential(name, value):
			return Credential
		}
		return judgeTerm(strings.Trim(value, `"'`))
	}
	if isHarmless(term) {
		return Public
	}
	return Doubtful
}

// isHost allows for the random labels that OCI puts into its own endpoints.
func isHost(host string) bool {
	if containsAny(host, ".oraclecloud.com", ".oci.") {
		return true
	}
	looksRandom := func(piece string) bool { return len(piece) > longestWord && !isWord(piece) }
	return !slices.ContainsFunc(pieces(host), looksRandom)
}

func isHarmless(term string) bool {
	if _, err := netip.ParsePrefix(term); err == nil {
		return true
	}
	if _, err := netip.ParseAddr(term); err == nil || adName.MatchString(term) || timestamp.MatchString(term) {
		return true
	}
	if parts := email.FindStringSubmatch(term); parts != nil {
		return isWords(parts[1])
	}
	term = placeholder.ReplaceAllString(strings.TrimPrefix(term, "?"), "")
	term = suffix.ReplaceAllString(term, "")
	host, path, _ := strings.Cut(term, "/")
	switch {
	case hostName.MatchString(host) && strings.Count(host, ".") > 1:
		return isHost(host) && isPath(path)
	case strings.Contains(term, "/") || flag.MatchString(term) || strings.Count(term, ".") > 1:
		return isPath(term)
	}
	long := slices.DeleteFunc(pieces(term), func(piece string) bool { return len(piece) <= 3 })
	return len(term) <= longestName && len(long) <= mostWords && isWords(term)
}

func isPath(text string) bool { return isWords(placeholder.ReplaceAllString(text, "")) }

// isWords reports whether a text is made of words and small numbers, between the usual separators.
func isWords(text string) bool {
	withDigits := 0
	for _, piece := range pieces(text) {
		if !isWord(piece) {
			return false
		}
		if strings.ContainsFunc(piece, unicode.IsDigit) && len(piece) >= 4 {
			withDigits++
		}
	}
	// Several groups of digits and letters make a licence key or a card number.
	return withDigits < 3
}

func pieces(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("-_./*", r) })
}

func isWord(piece string) bool {
	return len([]rune(piece)) <= longestWord && word.MatchString(piece) && !consonants.MatchString(piece)
}

func isProse(text string) bool { return prose.MatchString(text) && !consonants.MatchString(text) }

// LooksRandom reports whether a text holds a run of letters and digits that no one would take for a word.
func LooksRandom(text string) bool {
	runs := strings.FieldsFunc(model.OCIDPattern.ReplaceAllString(text, ""), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	return slices.ContainsFunc(runs, func(run string) bool { return len(run) >= 6 && !isWord(run) })
}
