package table

import (
	"cmp"
	"fmt"
	"net/netip"
	"regexp"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/workbook/cell"
)

// Codec converts between one value and its text. Call it through Text and
// Value, which deal with blanks.
type Codec struct {
	// Show returns the escaped text of a value that is not empty.
	Show func(c *Ctx, v any) string
	// Parse reads text that is not blank. Old is the value that it replaces,
	// from which it keeps what the text does not cover.
	Parse func(c *Ctx, text string, old any) (any, error)
	Stage Stage
	Format
	// trailing puts the columns of this codec at the end of their sheet.
	trailing bool
}

// Text returns a value's text, or "" for an empty value.
func (k Codec) Text(c *Ctx, v any) string {
	if model.IsEmpty(v) {
		return ""
	}
	return k.Show(c, v)
}

// Value returns the value of some text, or nil for a blank.
func (k Codec) Value(c *Ctx, text string, old any) (any, error) {
	if text == "" {
		return nil, nil
	}
	return k.Parse(c, text, old)
}

// Where adds a check of the text, made when it is read.
func (k Codec) Where(syntax string, check func(text string) error) Codec {
	parse := k.Parse
	k.Syntax = syntax
	k.Parse = func(c *Ctx, text string, old any) (any, error) {
		v, err := parse(c, text, old)
		switch v.(type) {
		case string, model.Number:
			if err == nil {
				err = check(fmt.Sprint(v))
			}
		}
		return v, err
	}
	return k
}

// Text is free text. A reference inside it reads ${oci_core_vcn.hub.id}.
func Text() Codec {
	return Codec{Show: (*Ctx).Show, Parse: parseText, Format: Format{Syntax: "text", Free: true}}
}

// Show returns the escaped text of any single value.
func (c *Ctx) Show(v any) string {
	switch v := v.(type) {
	case nil:
		return ""
	case string:
		return cell.Escape(v, c.separators...)
	case bool, model.Number:
		return fmt.Sprint(v)
	case model.Input:
		if value := cmp.Or(c.graph.variables[v.Name].Value, v.Value); value != "" {
			return c.Show(value)
		}
		return "${var." + v.Name + "}"
	case model.Ref:
		return "${" + v.To.Type + "." + v.To.Label() + "." + v.Attr + "}"
	case model.Template:
		return c.showTemplate(v)
	}
	return c.InCode()
}

func (c *Ctx) showTemplate(t model.Template) string {
	var b strings.Builder
	for i, part := range t {
		text, ok := part.(string)
		if !ok {
			b.WriteString(c.Show(part))
			continue
		}
		// Show escapes a space at either end, which is needless beside a reference. The x's hide those ends.
		left := min(i, 1)
		right := min(len(t)-1-i, 1)
		text = c.Show(strings.Repeat("x", left) + text + strings.Repeat("x", right))
		b.WriteString(text[left : len(text)-right])
	}
	return b.String()
}

var symbolPattern = regexp.MustCompile(`\$\{(var\.|oci_)[^}]*\}`)

func parseText(c *Ctx, text string, old any) (any, error) {
	// A variable shows as its value, which must not turn it into a literal.
	if t, ok := old.(model.Template); ok {
		for _, part := range t {
			if in, ok := part.(model.Input); ok {
				text = strings.Replace(text, c.Show(in), "${var."+in.Name+"}", 1)
			}
		}
	}
	if in, ok := old.(model.Input); ok && c.Show(in) == text {
		return in, nil
	}
	if !strings.Contains(text, "${") {
		return cell.Unescape(text), nil
	}
	var parts []any
	done := 0
	for _, span := range symbolPattern.FindAllStringIndex(text, -1) {
		symbol, err := c.symbol(text[span[0]+2 : span[1]-1])
		if err != nil {
			return nil, err
		}
		parts = append(parts, cell.Unescape(text[done:span[0]]), symbol)
		done = span[1]
	}
	return model.Join(append(parts, cell.Unescape(text[done:]))...), nil
}

// symbol reads what stands between "${" and "}".
func (c *Ctx) symbol(source string) (any, error) {
	_, diags := hclsyntax.ParseTraversalAbs([]byte(source), "", hcl.InitialPos)
	switch steps := strings.SplitN(source, ".", 3); {
	case diags.HasErrors():
	case len(steps) == 2 && steps[0] == "var":
		return c.namedInput(steps[1]), nil
	case len(steps) == 3:
		if v := c.attributeOf(steps[0], steps[1], steps[2]); v != nil {
			return v, nil
		}
	}
	return nil, Bad("${"+source+"} refers to nothing in this workbook",
		`write ${type.label.attribute} or ${var.name}, or \u{24}{ for a literal ${`)
}

// attributeOf returns what stands for an attribute of the resource with a label, or nil.
func (c *Ctx) attributeOf(resourceType, label, attr string) any {
	g := c.graph
	// A resource that has the label wins over new ones whose names would give it.
	found := g.nameIndex(resourceType).byLabel[label]
	if len(found) == 1 || len(found) > 1 && !found[0].isNew {
		return found[0].Ref(attr)
	}
	// A new folder cannot get the types that have no sheet, so it refers to them from outside.
	if g.startsFolder && attr == "id" && len(g.byType[resourceType]) == 0 && g.schemas(resourceType) != nil {
		noun := nounOf(resourceType)
		return c.Undefined(strings.ReplaceAll(noun, " ", ""), label, noun)
	}
	return nil
}

func isSymbol(text string) bool {
	return strings.HasPrefix(text, "${") && symbolPattern.FindString(text) == text
}

// Number is a number.
func Number() Codec {
	return Codec{
		Show: (*Ctx).Show,
		Parse: func(c *Ctx, text string, old any) (any, error) {
			if digits, ok := cell.Number(text); ok {
				return model.Number(digits), nil
			}
			if isSymbol(text) {
				return parseText(c, text, old)
			}
			return nil, Bad(quote(text)+" is not a number", "write digits only, with a point before any decimals")
		},
		Format: Format{Syntax: "number", Number: true},
	}
}

// Between is a whole number in a range. What names it in a message: "a port".
func Between(what string, low, high int) Codec {
	limits := fmt.Sprintf("%d to %d", low, high)
	k := Number()
	k.Syntax = "number, " + limits
	k.Parse = func(c *Ctx, text string, old any) (any, error) {
		digits, _ := cell.Number(text)
		if n, err := strconv.Atoi(digits); !isSymbol(text) && (err != nil || n < low || n > high) {
			return nil, Bad(text+" is not "+what, "write a whole number from "+limits)
		}
		return Number().Parse(c, text, old)
	}
	return k
}

// Port is a TCP or UDP port.
func Port() Codec { return Between("a port", 1, 65535) }

// Bool is a boolean that is written true or false.
func Bool() Codec { return Flag("true", "false") }

// Flag is a boolean that is written with the given words. Any usual spelling is read.
func Flag(yes, no string) Codec {
	return Codec{
		Show: func(c *Ctx, v any) string {
			switch v {
			case true, "true":
				return yes
			case false, "false":
				return no
			}
			return c.Show(v)
		},
		Parse: func(_ *Ctx, text string, _ any) (any, error) {
			if strings.EqualFold(text, yes) || strings.EqualFold(text, no) {
				return strings.EqualFold(text, yes), nil
			}
			if value, ok := cell.Bool(text); ok {
				return value, nil
			}
			return nil, Bad(quote(text)+" is neither "+yes+" nor "+no, "write "+yes+" or "+no)
		},
		Format: Format{Syntax: "`" + yes + "` or `" + no + "`", Choices: []string{yes, no}},
	}
}

// Enum is one of some words, read in any case. A word that differs from the
// provider's value is given as "word=VALUE", and the value is then read too.
// Where several words have one value, the first is written.
func Enum(words ...string) Codec {
	var choices []string
	shown := map[string]string{}
	values := map[string]string{}
	for _, entry := range words {
		word, value, ok := strings.Cut(entry, "=")
		if !ok {
			value = word
		}
		if _, seen := shown[value]; !seen {
			shown[value] = word
			choices = append(choices, word)
		}
		values[foldWord(word)] = value
		values[foldWord(value)] = value
	}
	return Codec{
		Show: func(c *Ctx, v any) string {
			text := c.Show(v)
			return cmp.Or(shown[text], text)
		},
		Parse: func(c *Ctx, text string, old any) (any, error) {
			if value, ok := values[foldWord(text)]; ok {
				return value, nil
			}
			if text == c.Show(old) {
				return old, nil
			}
			return nil, Bad(quote(text)+" is not a value of this column", "write one of "+strings.Join(choices, ", "))
		},
		Format: Format{Syntax: "`" + strings.Join(choices, "`, `") + "`", Choices: choices},
	}
}

func foldWord(word string) string { return cmp.Or(cell.Fold(word), word) }

// Open lets an Enum take other words too, where OCI keeps adding values.
func (k Codec) Open() Codec {
	parse := k.Parse
	k.Syntax += ", or another value"
	k.Parse = func(c *Ctx, text string, old any) (any, error) {
		if v, err := parse(c, text, old); err == nil {
			return v, nil
		}
		nearest, isTypo := cell.Nearest(text, k.Choices)
		if isTypo && cell.IsTypo(text, nearest) && text != c.Show(old) {
			c.Warn(quote(text)+" is not a value that tfsync knows",
				"the nearest is "+quote(nearest)+"; leave it if it is a new one")
		}
		return parseText(c, text, old)
	}
	return k
}

// CIDR is an IPv4 or IPv6 network.
func CIDR() Codec {
	return Text().Where("CIDR", func(text string) error {
		prefix, err := netip.ParsePrefix(text)
		if err != nil {
			return Bad(quote(text)+" is not a CIDR block", "write it like 10.0.0.0/16")
		}
		if prefix != prefix.Masked() {
			return Bad(text+" has host bits set", "write "+prefix.Masked().String())
		}
		return nil
	})
}

// IP is an IPv4 or IPv6 address.
func IP() Codec {
	return Text().Where("IP address", func(text string) error {
		if _, err := netip.ParseAddr(text); err != nil {
			return Bad(quote(text)+" is not an IP address", "write it like 10.0.0.5")
		}
		return nil
	})
}

// NoPassword is what CD3 exports for a password that it does not know.
const NoPassword = "nullval"

// Password is never written. One that is typed moves to the secrets file.
func Password() Codec {
	return Codec{
		Show: func(*Ctx, any) string { return "" },
		Parse: func(_ *Ctx, text string, old any) (any, error) {
			secret, _ := old.(model.Secret)
			if text != NoPassword {
				secret.Value = cell.Unescape(text)
			}
			return secret, nil
		},
		Format: Format{
			Syntax: "password; `generate` moves it to the secrets file and clears the cell",
			Secret: true,
			Free:   true,
		},
	}
}
