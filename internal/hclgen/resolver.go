package hclgen

import (
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/splice"
)

// mixedResolver resolves a string that may be a link or a secret, or else is last.
// No try encloses the links: in Terraform 1.5 its result is unknown as soon as
// any link is, so that adding a subnet would replace every server.
func (t *table) mixedResolver(f *schema.Field, spelled spelling, value, last string) string {
	switch {
	case spelled&spellSecrets == 0:
	case spelled&spellTemplates == 0:
		last = "try(" + secretText(f, secretNameIn(value)) + ", " + last + ")"
	default:
		last = "can(" + secretNameIn(value) + ") ? " + secretText(f, secretNameIn(value)) + " : " + last
	}
	if spelled&spellLinks == 0 {
		return last
	}
	return "can(local." + t.linkNames() + "[" + value + "]) ? local." + t.links + "[" + value + "] : " + last
}

func (t *table) earlierResolver(f *schema.Field, spelled spelling, value, last string) string {
	var tries []string
	if spelled&spellLinks != 0 {
		tries = append(tries, "local."+t.links+"["+value+"]")
	}
	if spelled&spellSecrets != 0 {
		tries = append(tries, secretText(f, secretNameIn(value)))
	}
	if len(tries) == 0 {
		return last
	}
	return "try(" + strings.Join(append(tries, last), ", ") + ")"
}

func secretNameIn(value string) string { return `regex("^secret\\.(.+)", ` + value + ")[0]" }

// linkNames is the local that has the keys of the links and no unknown value.
func (t *table) linkNames() string { return t.variable + "_link_names" }

func (t *table) linkNamesValue() string {
	return "{ for name, _ in local." + t.links + " : name => true }"
}

func (s *shape) usesLinkNames() bool {
	for _, field := range s.fields {
		if field.usesLinkNames() {
			return true
		}
	}
	return s.spelled&spellLinks != 0 && s.spelled != spellLinks && s.spelled&spellEarlier == 0 && !s.custom
}

// addLinkNames declares that local beside a table's links, once the block needs it.
func (ed *editor) addLinkNames(t *table) {
	if ed.module.Locals[t.linkNames()] != nil || !t.shape.usesLinkNames() {
		return
	}
	var local lines
	local.attr(t.linkNames(), t.linkNamesValue())
	at := ed.module.Variables[t.variable]
	block := splice.Item{Text: "locals " + local.braces(), Paragraph: true}
	ed.file(at.TypeRange.Filename).InsertAfter(at.Range(), block)
}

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
	if spelled&spellEarlier != 0 {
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
		spellText:    "can(local." + t.linkNames() + "[",
		spellSecrets: "var." + secretsVariable + ",regex(",

		spellText | spellEarlier:      "try(local." + t.links + "[",
		spellTemplates | spellEarlier: "templatestring(",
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
	if s.spelled&spellEarlier != 0 {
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
