package secret

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
)

// place is what the surroundings of a value say about it.
type place struct {
	// names are those that people chose: a map's key, a header, a flag.
	names []string
	// freeForm is set where people put whatever a program needs.
	freeForm bool
	// credential is set for an argument that exists to hold one.
	credential bool
	// published is set for DNS records and policy statements, which mention secrets and tokens but hold none.
	published bool
}

var (
	// Every other map holds free-form settings.
	labelMap = regexp.MustCompile(`(_tags|_tags_filter|security_attributes|dimensions)$`)
	// A text or a list of texts that is handed to a program.
	freeFormArgument = regexp.MustCompile(`(^|_)(args|arguments|command|parameters|script|user_data)$|` +
		`^(metadata|configuration)$|` +
		`(post|function|configuration)_body|^(agent|consumer|producer)_properties$|` +
		`^(header|param|parameter|property)_value$`)
	// A block whose name and value make one free-form setting.
	freeFormBlock = regexp.MustCompile(`header|param|argument|variable|propert|metadata|environment|^options$|` +
		`configurations?$|^config_items$`)
	// The provider's schema marks only some of these as sensitive.
	credentialArgument = regexp.MustCompile(`(^|_)(password|passphrase|secret|token|salt|wallet|keytab|` +
		`user_data|connection_string|` +
		`key_store_content|(private|secret|access|account|api|license|master|md5auth)_key(_[ab])?|edge_token_key)$`)
)

func placeOf(resource model.Object, at model.Path) place {
	last := lastName(at)
	if last < 0 {
		return place{}
	}
	name, _ := at[last].(string)
	// A block is always in a list, so only a map has a name right after a name.
	if holder, inMap := stepName(at, last-1); inMap {
		return mapPlace(holder, name)
	}
	siblings, _ := at[:last].Get(resource).(model.Object)
	p := place{
		freeForm:   isFreeFormArgument(at.Pattern(), name),
		credential: isCredentialArgument(name, siblings),
		published:  name == "rdata" || name == "statements",
	}
	if holdsValue(name) {
		blocks := strings.Split(at[:last].Pattern(), ".")
		nearest := blocks[max(0, len(blocks)-2):]
		p.names = namesAmong(siblings)
		p.freeForm = p.freeForm || !model.IsEmpty(siblings["header"]) ||
			slices.ContainsFunc(nearest, freeFormBlock.MatchString)
		p.credential = p.credential || credentialArgument.MatchString(blocks[len(blocks)-1])
	}
	if p.freeForm && !holdsValue(name) {
		p.names = flagBefore(resource, at)
	}
	return p
}

func mapPlace(holder, key string) place {
	if !labelMap.MatchString(holder) {
		return place{names: []string{key}, freeForm: true}
	}
	if strings.Contains(holder, "defined_tags") {
		// The namespace groups tags, and says nothing of this one.
		key = key[strings.Index(key, ".")+1:]
	}
	return place{names: []string{key}}
}

func lastName(at model.Path) int {
	for i := len(at) - 1; i >= 0; i-- {
		if _, ok := at[i].(string); ok {
			return i
		}
	}
	return -1
}

func stepName(at model.Path, i int) (name string, ok bool) {
	if i >= 0 {
		name, ok = at[i].(string)
	}
	return name, ok
}

func isFreeFormArgument(pattern, name string) bool {
	// Most arguments are turned away before the slower match.
	return strings.HasSuffix(pattern, "redirect_uri.query") ||
		containsAny(name, "arg", "command", "param", "script", "data", "config", "body", "propert", "header") &&
			freeFormArgument.MatchString(name)
}

func isCredentialArgument(name string, siblings model.Object) bool {
	switch {
	case name == "secret" && siblings["network_firewall_policy_id"] != nil:
		// A decryption rule only names a mapped secret.
		return false
	case name == "endpoint" && siblings["topic_id"] != nil:
		// The URL of a webhook is all that it takes to post to it.
		protocol := strings.ToUpper(model.Text(siblings, "protocol"))
		return !slices.Contains([]string{"EMAIL", "SMS", "ORACLE_FUNCTIONS"}, protocol)
	}
	return containsAny(name, "pass", "secret", "token", "salt", "wallet", "key", "data", "string") &&
		credentialArgument.MatchString(name)
}

// holdsValue reports whether a field is the value of a pair, whose name is in another field.
func holdsValue(field string) bool {
	field = strings.ToLower(field)
	return strings.HasSuffix(field, "value") || strings.HasSuffix(field, "values") || field == "prefix" ||
		field == "suffix"
}

func namesValue(field string) bool {
	field = strings.ToLower(field)
	return strings.HasSuffix(field, "name") || strings.HasSuffix(field, "key") || field == "header"
}

func namesAmong(siblings model.Object) (names []string) {
	for field, v := range siblings {
		if name, _ := v.(string); name != "" && namesValue(field) {
			names = append(names, name)
		}
	}
	return names
}

// flagBefore returns the word that comes before an element of an argument list.
func flagBefore(root any, at model.Path) []string {
	i, inList := at[len(at)-1].(int)
	if !inList || i == 0 {
		return nil
	}
	before, _ := at[:len(at)-1].With(i - 1).Get(root).(string)
	if !isFlagOrWord(before) {
		return nil
	}
	if i > 1 && !flag.MatchString(before) {
		// A word after a flag is that flag's value, and names nothing.
		if earlier, _ := at[:len(at)-1].With(i - 2).Get(root).(string); flag.MatchString(earlier) {
			return nil
		}
	}
	return []string{before}
}

func (p place) judge(text string) Verdict {
	text = strings.TrimSpace(text)
	switch {
	case text == "" || isOCID(text):
		return Public
	case hasToken(text):
		return Credential
	case p.published || isPublicKey(text):
		return Public
	case p.credential || p.isNamedAsCredential(text):
		return Credential
	}
	if document, ok := parseJSON(text); ok {
		return p.judgeJSON(document)
	}
	switch {
	case len(assignedCredentials(text)) > 0:
		return Credential
	case p.freeForm && callsItselfSecret(text, p.names):
		return Doubtful
	case p.freeForm:
		return judgeFreeText(text)
	}
	return Public
}

func (p place) isNamedAsCredential(text string) bool {
	test := namesCredential
	if p.freeForm {
		test = settingNamesCredential
	}
	return slices.ContainsFunc(p.names, func(name string) bool { return test(name, text) })
}

func parseJSON(text string) (document any, ok bool) {
	if text[0] != '{' && text[0] != '[' || !json.Valid([]byte(text)) {
		return nil, false
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	return document, decoder.Decode(&document) == nil
}

// judgeJSON gives a document the verdict of its worst value.
func (p place) judgeJSON(document any) (worst Verdict) {
	model.Walk(document, func(at model.Path, leaf any) {
		text, _ := leaf.(string)
		if number, ok := leaf.(model.Number); ok {
			text = number.String()
		}
		inner := place{freeForm: p.freeForm, names: namesInJSON(document, at)}
		worst = max(worst, inner.judge(text))
	})
	return worst
}

func namesInJSON(document any, at model.Path) []string {
	names := flagBefore(document, at)
	last := lastName(at)
	if last < 0 {
		return names
	}
	field, _ := at[last].(string)
	siblings, _ := at[:last].Get(document).(model.Object)
	if holdsValue(field) {
		names = append(names, namesAmong(siblings)...)
	}
	if strings.EqualFold(field, "key") && isPair(siblings) {
		return names
	}
	// The whole way counts, so that "password.value" is a credential and "token.ttl" is none.
	return append(names, at.Pattern())
}

// isPair reports whether an object's "key" names its value, as in a tag or a Kubernetes toleration.
func isPair(object model.Object) bool {
	for field := range object {
		if holdsValue(field) || field == "operator" {
			return true
		}
	}
	return false
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
