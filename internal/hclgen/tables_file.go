package hclgen

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// The locals that all tables share.
const (
	// allValues lists the variables that hold entries.
	allValues = "all_values"
	// allEntries exists where a table's entries come from several files.
	allEntries = "all_entries"
	// literalLinks is a part of every table's links.
	literalLinks = "literal_links"
)

const valuesHeader = `# A value such as "vcn.main" is the ID of that resource, "var.name" is a variable
# from ` + InputsFile + `, and "secret.name" is an entry of ` + SecretsFile + `.`

const entriesText = `flatten([
  for file in local.` + allValues + ` : [
    for table, entries in file : [
      for key, entry in entries : { table = table, key = key, entry = entry }
    ]
  ]
])`

// valuesVariableText declares a variable that holds entries. It has no default,
// so that a tfvars file which is missing stops the plan, and destroys nothing.
func valuesVariableText(name string) string {
	return "variable " + model.Quote(name) + " { type = any }"
}

// gatherText collects a table's entries from all files. Unlike merge, it fails where two have the same key.
func gatherText(table string) string {
	return "{ for e in local." + allEntries + " : e.key => e.entry if e.table == " + model.Quote(table) + " }"
}

// tablesFile declares the variables that hold entries, and the locals that the tables share.
func tablesFile(variables []string, files Files) []byte {
	gathered := files == ByCompartment
	var out, locals lines
	if gathered {
		out.add("# Each variable is set in the .auto.tfvars file of its name, and holds entries by table and key.")
	} else {
		out.add("# Each variable is set in a service's .auto.tfvars file, and holds one table's entries by key.")
	}
	out.add("# A table's resource block shows the arguments that an entry takes, and the provider checks their types.")
	references := make([]string, len(variables))
	for i, name := range variables {
		out.add(valuesVariableText(name))
		references[i] = "var." + name
	}
	locals.attr(allValues, onePerLine("[", references, "]"))
	if gathered {
		locals.gap()
		locals.add("# Each table picks its own from these. A key that two files give it fails the plan.")
		locals.attr(allEntries, entriesText)
	}
	ocids := "toset(regexall(" + model.Quote(literalPattern) + ", jsonencode(local." + allValues + ")))"
	locals.gap()
	locals.add("# In place of a link, an entry may have an OCID, which stands for itself.")
	locals.attr(literalLinks, "{ for id in "+ocids+" : id => id }")
	out.paragraph("locals " + locals.braces())
	return out.file()
}

// valueList returns the list of the variables that hold entries, or nil.
func (c *Code) valueList() *hclsyntax.TupleConsExpr {
	list, _ := exprOf(c.module.Locals[allValues]).(*hclsyntax.TupleConsExpr)
	return list
}

// valueVariables returns the names in that list.
func (c *Code) valueVariables() []string {
	if list := c.valueList(); list != nil && c.valueNames == nil {
		for _, expr := range list.Exprs {
			if path := pathOf(expr); len(path) == 2 && path[0] == "var" {
				c.valueNames = append(c.valueNames, fmt.Sprint(path[1]))
			}
		}
	}
	return c.valueNames
}

// entriesNotGiven returns the variables of entries that have no value, which Terraform refuses.
func (c *Code) entriesNotGiven() []string {
	return slices.DeleteFunc(slices.Clone(c.valueVariables()), func(name string) bool {
		block := c.module.Variables[name]
		return block == nil || c.values[name] != nil || block.Body.Attributes["default"] != nil
	})
}

// checkGathered finds a key that two files give one table, and warns of entries that no table takes.
func (c *Code) checkGathered() error {
	if c.module.Locals[allEntries] == nil {
		return nil
	}
	type entryKey struct{ table, key string }
	first := map[entryKey]string{}
	for _, variable := range c.valueVariables() {
		tables := c.items(c.givenObject(variable), nil)
		for _, table := range sortedKeys(tables) {
			if c.module.Locals[table] == nil {
				at := lang.Location(tables[table].KeyExpr.Range())
				warning := fmt.Sprintf("%s: Terraform drops %s, which is no table: correct the name", at, table)
				c.Warnings = append(c.Warnings, warning)
			}
			object, _ := tables[table].ValueExpr.(*hclsyntax.ObjectConsExpr)
			entries := c.items(object, nil)
			for _, key := range sortedKeys(entries) {
				here := lang.Location(entries[key].KeyExpr.Range())
				if there := first[entryKey{table, key}]; there != "" {
					return fmt.Errorf("%s: %s has the key %q at %s too: give one of them another",
						here, table, key, there)
				}
				first[entryKey{table, key}] = here
			}
		}
	}
	return nil
}
