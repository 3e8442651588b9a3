package hclgen

import (
	"strings"

	"github.com/tfsync/tfsync/internal/model"
)

// A tfvars file writes text with links in it as `text ${link["vcn.hub"]}`.
// Terraform 1.5 has no templatestring, so the table's block cuts the text into
// links and runs of other text, and joins them again. ${""} stands for nothing,
// and keeps plain text from being taken for a link.
const (
	templatePattern = `[$]{link\["(.+?)"]}|(?:[$]{""})?([^$]+|[$])`
	emptySequence   = `${""}`
)

// templateResolver is the expression that fills in the links of a text.
func (t *table) templateResolver(spelled spelling, value string) string {
	if spelled&spellTemplateString != 0 {
		return "templatestring(" + value + ", { link = local." + t.links + " })"
	}
	parts := "regexall(" + model.Quote(templatePattern) + ", " + value + ")"
	return `join("", [for part in ` + parts + " : part[0] == null ? part[1] : " + t.templateLookup() + "])"
}

func (t *table) templateLookup() string { return "local." + t.links + "[part[0]]" }

// spelledBy reads from a resolver, without its spaces, what the strings may stand for.
func (t *table) spelledBy(resolver string) (spelled spelling) {
	if strings.Contains(resolver, t.templateLookup()) {
		spelled = spellTemplates
		resolver = strings.ReplaceAll(resolver, t.templateLookup(), "")
	}
	signs := map[spelling]string{
		spellLinks:   "local." + t.links + "[",
		spellText:    "try(local." + t.links + "[",
		spellSecrets: "var." + secretsVariable + ",regex(",

		spellTemplates | spellTemplateString: "templatestring(",
	}
	for meaning, sign := range signs {
		if strings.Contains(resolver, sign) {
			spelled |= meaning
		}
	}
	return spelled
}

// spellTemplate writes a template for the resolver that the argument has.
func (s *shape) spellTemplate(t model.Template) string {
	if s.spelled&spellTemplateString != 0 {
		return spellForTemplateString(t)
	}
	escapes := strings.NewReplacer(`${link[`, `$`+emptySequence+`{link[`, emptySequence, `$`+emptySequence+`{""}`)
	var b strings.Builder
	for _, part := range t {
		if text, ok := part.(string); ok {
			b.WriteString(escapes.Replace(text))
		} else {
			b.WriteString(`${link["` + linkKey(part) + `"]}`)
		}
	}
	return b.String()
}

func spellForTemplateString(t model.Template) string {
	escapes := strings.NewReplacer("${", "$${", "%{", "%%{")
	var b strings.Builder
	for i, part := range t {
		text, ok := part.(string)
		if !ok {
			b.WriteString("${link[" + model.Quote(linkKey(part)) + "]}")
			continue
		}
		// A template cannot hold a carriage return on its own.
		rows := strings.Split(escapes.Replace(text), "\r")
		for n := range rows {
			rows[n] = beforeSequence(rows[n], n < len(rows)-1 || i < len(t)-1)
		}
		b.WriteString(strings.Join(rows, `${"\r"}`))
	}
	return b.String()
}
