package table

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/secret"
	"github.com/tfsync/tfsync/internal/workbook/cell"
)

// inputIndex finds variables.
type inputIndex struct {
	byValue map[string]string
	byTitle map[string][]string
}

// titleKey ignores punctuation, because CD3 turns it all into "-".
func titleKey(kind, title string) string { return kind + "\x00" + cmp.Or(model.Slug(title), title) }

func (g *graph) inputIndex() *inputIndex {
	if g.inputs == nil {
		g.inputs = &inputIndex{byValue: map[string]string{}, byTitle: map[string][]string{}}
		for _, name := range slices.Sorted(maps.Keys(g.variables)) {
			g.inputs.add(name, g.variables[name])
		}
	}
	return g.inputs
}

func (x *inputIndex) add(name string, v model.Variable) {
	if _, taken := x.byValue[v.Value]; !taken && v.Value != "" {
		x.byValue[v.Value] = name
	}
	key := titleKey(v.Kind, v.Title)
	x.byTitle[key] = append(x.byTitle[key], name)
}

func (c *Ctx) input(name string) model.Input {
	return model.Input{Name: name, Value: c.graph.variables[name].Value}
}

// Tenancy is the tenancy's OCID, which is also the root compartment's.
func (c *Ctx) Tenancy() model.Input { return c.input(model.TenancyInput) }

// Variable returns the declaration of a value that is an Input.
func (c *Ctx) Variable(v any) (model.Variable, bool) {
	in, _ := v.(model.Input)
	decl, ok := c.graph.variables[in.Name]
	return decl, ok
}

// titled returns the variables of a kind and title that hold in this region.
func (c *Ctx) titled(kind, title string) []string {
	var names, exact []string
	for _, name := range c.graph.inputIndex().byTitle[titleKey(kind, title)] {
		if v := c.graph.variables[name]; v.Region == "" || v.Region == c.Region {
			names = append(names, name)
			if v.Title == title {
				exact = append(exact, name)
			}
		}
	}
	if len(exact) > 0 {
		return exact
	}
	return names
}

// Title returns the escaped title of an Input of the given kind, if it is the
// only one with that title.
func (c *Ctx) Title(kind string, v any) (string, bool) {
	decl, ok := c.Variable(v)
	if !ok || decl.Title == "" || decl.Kind != kind || len(c.titled(kind, decl.Title)) != 1 {
		return "", false
	}
	return c.Show(decl.Title), true
}

// Input returns the variable of a kind and title, and declares it if there is none.
// What is a phrase for its description, such as `the image "Linux"`.
func (c *Ctx) Input(kind, title, what string) model.Input {
	if names := c.titled(kind, title); len(names) > 0 {
		return c.input(names[0])
	}
	g := c.graph
	v := model.Variable{Kind: kind, Title: title, Description: "OCID of " + what}
	wish := model.IDWish(model.TitleForVariable(title, kind), kind)
	switch kind {
	case model.KindAD, model.KindNamespace, model.KindServiceLabel, model.KindSSHKey:
		v.Description = strings.ToUpper(what[:1]) + what[1:]
		wish.Name = title
		if kind == model.KindSSHKey && !strings.Contains(strings.ToLower(title), "key") {
			wish.Name += " ssh key"
		}
	case model.KindDomainURL:
		v.Description = "URL of " + what
		wish.Name = model.Phrase(title, "domain", "url")
	}
	if g.isRegionalKind(kind) {
		v.Region = c.Region
		v.Description += " in " + c.Region
		wish.Context = []string{regionName(c.Region)}
	}
	if kind == "image" && c.Name() != "" {
		// Two versions of one image are told apart by who uses them.
		wish.Context = slices.Insert(wish.Context, 0, secret.Redact(c.Name()))
	}
	name := model.Labels([]model.Wish{wish}, func(label string) bool {
		_, taken := g.variables[label]
		return taken
	})[0]
	g.variables[name] = v
	g.inputIndex().add(name, v)
	return c.input(name)
}

// isRegionalKind reports whether a variable of a kind holds in one region only.
func (g *graph) isRegionalKind(kind string) bool {
	switch kind {
	case "compartment", model.KindNamespace, model.KindSSHKey, model.KindDomainURL:
		return false
	}
	return !g.homeRegionTypes["oci_identity_"+kind]
}

// HasInput reports whether there is a variable of a kind and title.
func (c *Ctx) HasInput(kind, title string) bool { return len(c.titled(kind, title)) > 0 }

// Undefined is Input for a name that the workbook uses and does not define. It
// warns when that makes a new variable.
func (c *Ctx) Undefined(kind, title, noun string) model.Input {
	known := c.HasInput(kind, title)
	in := c.Input(kind, title, "the "+noun+" "+strconv.Quote(title))
	if !known {
		c.Warn("the "+noun+" "+quote(title)+" is not defined in this workbook, so it becomes the variable "+in.Name,
			"set "+in.Name+" in terraform.tfvars")
	}
	return in
}

// namedInput reads ${var.name}.
func (c *Ctx) namedInput(name string) model.Input {
	g := c.graph
	if _, ok := g.variables[name]; !ok {
		g.variables[name] = model.Variable{Kind: "text", Description: "Named in the workbook"}
		c.Warn("the variable "+name+" is new", "set it in terraform.tfvars")
	}
	return c.input(name)
}

var ocidPattern = regexp.MustCompile(`^ocid1\.[\w.-]+$`)

// IsOCID reports whether text is an OCID.
func IsOCID(text string) bool { return ocidPattern.MatchString(text) }

// Direct reads the two forms that any reference may take in place of a name: an
// OCID, and ${...}. An OCID that the folder knows becomes a reference to it.
func (c *Ctx) Direct(text string) (v any, ok bool, err error) {
	if isSymbol(text) {
		v, err = parseText(c, text, nil)
		return v, true, err
	}
	if !IsOCID(text) {
		return nil, false, nil
	}
	g := c.graph
	id := cell.Unescape(text)
	if g.byID == nil {
		g.byID = map[string]*Node{}
		for _, n := range g.nodes {
			if n.base != nil {
				g.byID[n.base.ID] = n
			}
		}
	}
	if n := g.byID[id]; n != nil {
		return n.Ref("id"), true, nil
	}
	return c.VariableOrValue(id), true, nil
}

// VariableOrValue returns the variable that has a value, or else the value itself.
func (c *Ctx) VariableOrValue(value string) any {
	if name, ok := c.graph.inputIndex().byValue[value]; ok {
		return c.input(name)
	}
	return value
}

// AD is an availability domain, written AD1. "Regional" reads as none.
func AD() Codec {
	return Codec{
		Stage:  Placing,
		Format: Format{Syntax: "`AD1`, `AD2` or `AD3`", Choices: []string{"AD1", "AD2", "AD3"}},
		Show: func(c *Ctx, v any) string {
			if title, ok := c.Title(model.KindAD, v); ok {
				return title
			}
			return c.Show(v)
		},
		Parse: func(c *Ctx, text string, old any) (any, error) {
			switch title := strings.ToUpper(cell.Fold(text)); {
			case title == "REGIONAL":
				return nil, nil
			case title == "AD1" || title == "AD2" || title == "AD3":
				return c.Input(model.KindAD, title, "name of availability domain "+title[2:]), nil
			case isSymbol(text):
				return parseText(c, text, old)
			case strings.Contains(cell.Unescape(text), ":"):
				return c.VariableOrValue(cell.Unescape(text)), nil
			}
			return nil, Bad(quote(text)+" is not an availability domain", "write AD1, AD2 or AD3")
		},
	}
}

// Namespace is the tenancy's Object Storage namespace.
func (c *Ctx) Namespace() model.Input {
	for _, name := range slices.Sorted(maps.Keys(c.graph.variables)) {
		if c.graph.variables[name].Kind == model.KindNamespace {
			return c.input(name)
		}
	}
	return c.Input(model.KindNamespace, "namespace", "the tenancy's Object Storage namespace")
}

// SSHKey is a public key, or the name of a variable that holds one.
func SSHKey() Codec {
	return Codec{
		Format: Format{Syntax: "a public key, or the name of a variable that holds one"},
		Show: func(c *Ctx, v any) string {
			if title, ok := c.Title(model.KindSSHKey, v); ok {
				return title
			}
			return c.Show(v)
		},
		Parse: func(c *Ctx, text string, old any) (any, error) {
			if isSymbol(text) || strings.Contains(text, " AAAA") {
				// CD3 joins several keys with a backslash and an n.
				return parseText(c, strings.ReplaceAll(text, `\n`, "\n"), old)
			}
			return c.Undefined(model.KindSSHKey, cell.Unescape(text), "SSH public key"), nil
		},
	}
}
