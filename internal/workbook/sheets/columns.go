package sheets

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	t "github.com/tfsync/tfsync/internal/workbook/table"
)

// This file holds the kinds of column that several services use.

// recordColumn is a column for a Record whose fields are attributes of the resource itself.
func recordColumn(header string, record t.Codec) t.Column {
	return t.Column{
		Header: header,
		Stage:  record.Stage,
		Format: record.Format,
		Get:    func(c *t.Ctx) string { return record.Text(c, c.Config) },
		Set: func(c *t.Ctx, text string) error {
			v, err := record.Parse(c, text, c.Config)
			if err != nil && text == "" {
				return t.Bad(header+" is blank", "write "+strings.Trim(record.Syntax, "`"))
			} else if err != nil {
				return err
			}
			c.Config, _ = v.(model.Object)
			for attr, value := range c.Config {
				// Set gives each value the type that the schema has for it.
				c.Set(attr, value)
			}
			return nil
		},
	}
}

// password is a column that is always blank. A password typed into it moves to
// the secrets file, and a blank changes nothing.
func password(header, path string) t.Column {
	col := t.Col(header, path, t.Password())
	col.Set = func(c *t.Ctx, text string) error {
		if text == "" {
			return nil
		}
		return c.Read(path, t.Password(), text)
	}
	return col
}

// compartmentOf shows the compartment of the resource that some links lead to, one after another. It sets nothing.
func compartmentOf(header, doc string, links ...string) t.Column {
	return t.Column{
		Header: header,
		Doc:    doc,
		Format: t.Format{List: t.CompartmentList},
		Get: func(c *t.Ctx) string {
			n := c.Node
			for _, link := range links {
				n = n.Follow(link)
			}
			return t.Compartment().Text(c, n.Get("compartment_id"))
		},
		Set: setNothing,
	}
}

func setNothing(*t.Ctx, string) error { return nil }

// elementColumn is a column for one attribute of the element of a list whose key
// attribute has a given value. An element that is left with only its key goes.
func elementColumn(header, list, key, value, attr string, codec t.Codec) t.Column {
	find := func(c *t.Ctx) (string, bool) {
		all := objects(c.Node, list)
		i := slices.IndexFunc(all, func(o model.Object) bool { return o[key] == value })
		if i < 0 {
			return list + "." + strconv.Itoa(len(all)), false
		}
		return list + "." + strconv.Itoa(i), true
	}
	return t.Column{
		Header: header,
		Stage:  codec.Stage,
		Format: codec.Format,
		Get: func(c *t.Ctx) string {
			at, _ := find(c)
			return codec.Text(c, c.Get(at+"."+attr))
		},
		Set: func(c *t.Ctx, text string) error {
			at, found := find(c)
			v, err := codec.Value(c, text, c.Get(at+"."+attr))
			if err != nil || v == nil && !found {
				return err
			}
			old, _ := c.Get(at).(model.Object)
			next := model.Path{attr}.Set(model.Path{key}.Set(old, value), v)
			if len(next) == 1 {
				next = nil
			}
			c.Set(at, next)
			return nil
		},
	}
}
