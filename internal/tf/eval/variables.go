package eval

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsync/tfsync/internal/tf/datafile"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// Assignment gives a root variable its value: in a file, or else in the environment or a flag.
type Assignment struct {
	lang.VarFlag
	// Expr is nil outside a file.
	Expr hclsyntax.Expression
}

// Document is a parsed file of values. In HCL it has a Body, and in JSON or YAML a Value.
type Document struct {
	Body  *hclsyntax.Body
	Value hclsyntax.Expression
}

// Document parses a file of values.
func (c *Code) Document(name string, format datafile.Format) (*Document, error) {
	if doc := c.parsed[name]; doc != nil {
		return doc, nil
	}
	source, err := c.Source(name)
	if err != nil {
		return nil, err
	}
	if source == nil {
		return nil, fmt.Errorf("there is no file %s: name a -var-file by its path from the folder", c.disk.locate(name))
	}
	doc, err := parseDocument(name, source, format)
	if err != nil {
		return nil, err
	}
	c.parsed[name] = doc
	return doc, nil
}

func parseDocument(name string, source []byte, format datafile.Format) (*Document, error) {
	if format != datafile.HCL {
		value, err := datafile.Parse(name, source, format)
		return &Document{Value: value}, err
	}
	file, err := lang.ParseFile(name, source)
	if err != nil {
		return nil, err
	}
	return &Document{Body: file.Body}, nil
}

// VarFileFormat is the format in which Terraform reads a file of variables.
func VarFileFormat(name string) datafile.Format {
	if path.Ext(name) == ".json" {
		return datafile.JSON
	}
	return datafile.HCL
}

func (c *Code) loadAssignments() error {
	names, err := c.names(".")
	if err != nil {
		return err
	}
	files := map[string][]byte{}
	for _, name := range names {
		files[name] = nil
	}
	c.Assignments = map[string]Assignment{}
	for _, source := range lang.VarSources(c.options.Environment, lang.VarFiles(files), c.options.Flags) {
		if source.File == "" {
			c.Assignments[source.Name] = Assignment{VarFlag: source}
			continue
		}
		source.File = c.disk.nameOf(source.File)
		if err := c.loadVarFile(source); err != nil {
			return err
		}
	}
	return nil
}

func (c *Code) loadVarFile(source lang.VarFlag) error {
	doc, err := c.Document(source.File, VarFileFormat(source.File))
	if err != nil {
		return err
	}
	c.VarFiles = append(c.VarFiles, source.File)
	if doc.Body != nil {
		for name, attr := range doc.Body.Attributes {
			c.Assignments[name] = Assignment{source, attr.Expr}
		}
		return nil
	}
	object, isObject := doc.Value.(*hclsyntax.ObjectConsExpr)
	if !isObject {
		return fmt.Errorf("%s must hold one JSON object, with a key for each variable", source.File)
	}
	for _, item := range object.Items {
		name, _ := lang.LiteralText(item.KeyExpr)
		c.Assignments[name] = Assignment{source, item.ValueExpr}
	}
	return nil
}

// NamesVarFiles reports whether flags choose the values, as they do where one folder serves several environments.
func (c *Code) NamesVarFiles() bool { return len(c.options.Flags.VarFiles()) > 0 }

// Unset lists the root variables that have neither a value nor a default, so that Terraform would not plan.
func (c *Code) Unset() (names []string) {
	for _, name := range slices.Sorted(maps.Keys(c.Root.Variables)) {
		_, assigned := c.Assignments[name]
		if !assigned && c.Root.Variables[name].Body.Attributes["default"] == nil {
			names = append(names, name)
		}
	}
	return names
}

// rootVariable is the key under which a root variable's value is cached: all that the value depends on.
type rootVariable struct {
	block *hclsyntax.Block
	given Assignment
}

func (c *Code) variable(name string) cty.Value {
	key := rootVariable{c.Root.Variables[name], c.Assignments[name]}
	if v, known := c.values[key]; known {
		return v
	}
	var given cty.Value
	switch {
	case key.given.Expr != nil:
		given = lang.Constant(&hclsyntax.Attribute{Expr: key.given.Expr})
	case key.given.Name != "":
		given = key.given.ValueFor(key.block)
	}
	maps.DeleteFunc(c.values, func(old rootVariable, _ cty.Value) bool { return old.block.Labels[0] == name })
	c.values[key] = lang.VariableValue(key.block, given)
	return c.values[key]
}
