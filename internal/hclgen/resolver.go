package hclgen

import (
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

// operand is an argument of an entry, or of a block in one. Without a name, it is the object itself.
type operand struct {
	object, name string
	// optional is set where the object may lack the name.
	optional bool
}

func (o operand) String() string {
	if o.name == "" {
		return o.object
	}
	return o.object + "." + o.name
}

// or reads the operand, with a value for where it is left out. Unlike try, lookup
// fails on what is no object, so that a slip in a rule's ports does not open them all.
func (o operand) or(missing string) string {
	if !o.optional {
		return o.String()
	}
	return "lookup(" + o.object + ", " + model.Quote(o.name) + ", " + missing + ")"
}

// ifSet guards an expression that needs the operand.
func (o operand) ifSet(expression string) string {
	if !o.optional {
		return expression
	}
	return "can(" + o.String() + ") ? " + expression + " : null"
}

// resolver is the expression that gives the meaning of an object's argument.
func (t *table) resolver(f *schema.Field, encoded encoding, object, name string) string {
	if t.typed {
		return t.typedResolver(f, encoded, object+"."+name)
	}
	return t.resolve(f, encoded, operand{object: object, name: name, optional: !f.Required})
}

func (t *table) resolve(f *schema.Field, encoded encoding, o operand) string {
	value, element := o.String(), operand{object: "v"}
	switch {
	case encoded == 0 && !holdsObjects(f):
		return o.or("null")
	case f.Kind == schema.List || f.Kind == schema.Set:
		return o.ifSet("[for v in " + value + " : " + t.resolve(stepInto(f, 0), encoded, element) + "]")
	case f.Kind == schema.Map:
		return o.ifSet("{ for k, v in " + value + " : k => " + t.resolve(f.Elem, encoded, element) + " }")
	case f.Kind == schema.Object:
		// Unlike a block, an attribute of object type must name every field.
		var items []string
		for _, name := range ordered(f.Block, f.Block.Fields) {
			field := operand{object: value, name: name, optional: true}
			items = append(items, name+" = "+t.resolve(f.Step(name), encoded, field))
		}
		return o.ifSet("{ " + strings.Join(items, ", ") + " }")
	case encoded == encodesLinks:
		// lookup() would do in place of the index, but its result is unknown as soon
		// as any link is, so that adding a subnet would replace every server.
		return o.ifSet("local." + t.links + "[" + value + "]")
	case encoded == encodesJSON && o.optional:
		return "try(tostring(" + value + "), jsonencode(" + value + "), null)"
	case encoded == encodesJSON:
		return "try(tostring(" + value + "), jsonencode(" + value + "))"
	case encoded&encodesTemplates != 0:
		return t.mixedResolver(f, encoded, value, o.ifSet(t.templateResolver(encoded, value)))
	}
	return t.mixedResolver(f, encoded, value, o.or("null"))
}

func holdsObjects(f *schema.Field) bool {
	return f != nil && (f.Kind == schema.Object || holdsObjects(f.Elem))
}

// mixedResolver resolves a string that may be a link or a secret. For any other it gives the expression last.
// No try encloses the links: in Terraform 1.5 its result is unknown as soon as
// any link is, so that adding a subnet would replace every server.
func (t *table) mixedResolver(f *schema.Field, encoded encoding, value, last string) string {
	if encoded&encodesSecrets != 0 {
		secret := secretText(f, secretNameIn(value))
		if encoded&encodesTemplates == 0 {
			last = "try(" + secret + ", " + last + ")"
		} else {
			last = "can(" + secretNameIn(value) + ") ? " + secret + " : " + last
		}
	}
	if encoded&encodesLinks == 0 {
		return last
	}
	return "can(local." + t.linkNames() + "[" + value + "]) ? local." + t.links + "[" + value + "] : " + last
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
	return s.encoded&encodesLinks != 0 && s.encoded != encodesLinks && s.encoded&legacyResolver == 0 && !s.custom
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
func (t *table) templateResolver(encoded encoding, value string) string {
	if encoded&legacyResolver != 0 {
		return "templatestring(" + value + ", { link = local." + t.links + " })"
	}
	parts := "regexall(" + model.Quote(templatePattern) + ", " + value + ")"
	return `join("", [for part in ` + parts + " : part[0] == null ? part[1] : " + t.templateLookup() + "])"
}

func (t *table) templateLookup() string { return "local." + t.links + "[part[0]]" }

// encodingOf reads from a resolver, without its spaces, what the strings may stand for.
func (t *table) encodingOf(resolver string) (encoded encoding) {
	if !t.typed && strings.HasPrefix(resolver, "try(tostring(") && strings.Contains(resolver, "),jsonencode(") {
		return encodesJSON
	}
	if strings.Contains(resolver, t.templateLookup()) {
		encoded = encodesTemplates
		resolver = strings.ReplaceAll(resolver, t.templateLookup(), "")
	}
	signs := map[encoding]string{
		encodesLinks:   "local." + t.links + "[",
		allowsText:     "can(local." + t.linkNames() + "[",
		encodesSecrets: "var." + secretsVariable + ",regex(",

		allowsText | legacyResolver:       "try(local." + t.links + "[",
		encodesTemplates | legacyResolver: "templatestring(",
	}
	for meaning, sign := range signs {
		if strings.Contains(resolver, sign) {
			encoded |= meaning
		}
	}
	return encoded
}

// encodeTemplate writes a template for the resolver that the argument has.
func (s *shape) encodeTemplate(t model.Template) string {
	if s.encoded&legacyResolver != 0 {
		return encodeForTemplateString(t)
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

func encodeForTemplateString(t model.Template) string {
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
			if n < len(rows)-1 || i < len(t)-1 {
				rows[n] = beforeSequence(rows[n])
			}
		}
		b.WriteString(strings.Join(rows, `${"\r"}`))
	}
	return b.String()
}
