package project

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
)

const templateMark = "$template"

// codec stores symbolic values as strings that start with "$". Text that starts
// with one gets a second.
//
//	"$ref id of oci_core_vcn.hub"
//	"$var image"       (with "=value" where that is not the variable's own)
//	"$secret name"
//	"$expr source"
//	["$template", parts...]
type codec struct {
	variables map[string]model.Variable
	addresses map[string]model.Address // parsed so far
	err       error
}

func (c *codec) encodeObject(config model.Object) model.Object {
	if config == nil {
		return nil
	}
	out, _ := model.Map(config, c.encode).(model.Object)
	return out
}

func (c *codec) encode(_ model.Path, leaf any) any {
	switch v := leaf.(type) {
	case string:
		if strings.HasPrefix(v, "$") {
			return "$" + v
		}
	case model.Ref:
		return "$ref " + v.Attr + " of " + v.To.String()
	case model.Input:
		if v.Value == c.variables[v.Name].Value {
			return "$var " + v.Name
		}
		return "$var " + v.Name + "=" + v.Value
	case model.Secret:
		return "$secret " + v.Name
	case model.Opaque:
		return "$expr " + v.Source
	case model.Template:
		parts := []any{templateMark}
		for _, part := range v {
			parts = append(parts, c.encode(nil, part))
		}
		return parts
	}
	return leaf
}

// decode works in place, on values that were just parsed.
func (c *codec) decode(stored any) any {
	switch v := stored.(type) {
	case model.Object:
		for key, e := range v {
			v[key] = c.decode(e)
		}
	case []any:
		if len(v) > 0 && v[0] == templateMark {
			return c.template(v[1:])
		}
		for i, e := range v {
			v[i] = c.decode(e)
		}
	case string:
		if strings.HasPrefix(v, "$") {
			return c.symbol(v)
		}
	}
	return stored
}

func (c *codec) template(parts []any) model.Template {
	for i, part := range parts {
		parts[i] = c.decode(part)
		switch parts[i].(type) {
		case []any, model.Object:
			c.err = errors.New("a template holds a list or an object")
		}
	}
	return parts
}

func (c *codec) symbol(text string) any {
	if strings.HasPrefix(text, "$$") {
		return text[1:]
	}
	switch kind, rest, _ := strings.Cut(text, " "); kind {
	case "$ref":
		attr, to, _ := strings.Cut(rest, " of ")
		return model.Ref{To: c.address(to), Attr: attr}
	case "$var":
		name, value, hasValue := strings.Cut(rest, "=")
		if !hasValue {
			value = c.variables[name].Value
		}
		return model.Input{Name: name, Value: value}
	case "$secret":
		return model.Secret{Name: rest}
	case "$expr":
		return model.Opaque{Source: rest}
	}
	c.err = fmt.Errorf("unknown kind of value %.20q", text)
	return nil
}

func (c *codec) address(text string) model.Address {
	if addr, parsed := c.addresses[text]; parsed {
		return addr
	}
	addr, err := model.ParseAddress(text)
	if err != nil {
		c.err = err
	}
	c.addresses[text] = addr
	return addr
}

// path turns the JSON numbers of a stored path back into indexes, in place.
func (c *codec) path(stored model.Path) model.Path {
	for i, step := range stored {
		if _, ok := step.(string); ok {
			continue
		}
		index, err := strconv.Atoi(fmt.Sprint(step))
		if err != nil || index < 0 {
			c.err = fmt.Errorf("%v is no step of a path", step)
		}
		stored[i] = index
	}
	return stored
}
