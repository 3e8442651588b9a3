package hclgen

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/datafile"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// Variables says where the variables get their values, besides the files that Terraform loads by itself.
type Variables struct {
	// Environment holds NAME=value pairs, of which Terraform takes those that start with TF_VAR_.
	Environment []string
	// Flags name each -var-file as the folder's files do, and the files must include it.
	Flags lang.Flags
	// ForElsewhere says that the code is to run in another environment. What TF_VAR_ sets is then unknown.
	ForElsewhere bool
	// NotLoaded, which may be nil, returns the files that set a variable but that no flag names.
	NotLoaded func(variable string) []string
}

func (v Variables) notLoaded(variable string) []string {
	if v.NotLoaded == nil {
		return nil
	}
	return v.NotLoaded(variable)
}

// autoLoaded picks the files that Terraform loads by itself. It looks in no other folder.
func autoLoaded(files map[string][]byte) []string {
	return slices.DeleteFunc(lang.VarFiles(files), func(name string) bool { return path.Base(name) != name })
}

// varFileNames lists the loaded files of values. A later one wins.
func (c *Code) varFileNames() []string {
	return append(autoLoaded(c.files), c.opts.Variables.Flags.VarFiles()...)
}

// parseVarFiles puts each JSON file into native syntax, in which it is read and edited.
func (c *Code) parseVarFiles(files map[string][]byte) error {
	c.varFiles = map[string]*lang.File{}
	c.jsonFiles = map[string][]byte{}
	for _, name := range c.varFileNames() {
		if path.Ext(name) == ".json" {
			native, err := datafile.NativeVars(name, files[name])
			if err != nil {
				return err
			}
			c.jsonFiles[name] = files[name]
			c.files[name] = native
		}
	}
	parsed, err := lang.ParseFiles(c.varFileNames(), c.files)
	if err != nil {
		return err
	}
	for _, file := range parsed {
		if _, diags := file.Body.JustAttributes(); diags.HasErrors() {
			return lang.Error(diags)
		}
		c.varFiles[file.Name] = file
	}
	return nil
}

// assign gives each variable the value that wins, by Terraform's precedence.
func (c *Code) assign() error {
	c.values = hcl.Attributes{}
	c.setBy = map[string]lang.VarFlag{}
	given := c.opts.Variables
	for _, source := range lang.VarSources(given.Environment, autoLoaded(c.files), given.Flags) {
		declared := c.module.Variables[source.Name]
		switch {
		case source.File != "":
			for name, attr := range c.varFiles[source.File].Body.Attributes {
				c.values[name] = attr.AsHCLAttribute()
				delete(c.setBy, name)
			}
		case declared == nil && !source.FromEnvironment && len(c.module.Unread) == 0:
			return fmt.Errorf("%s: the code declares no such variable: correct the name", source.Source())
		case declared == nil:
			continue
		case !given.ForElsewhere:
			c.assignOutsideFiles(source, source.ValueFor(declared))
		case !c.isInput(source.Name) && source.Name != secretsVariable:
			c.assignOutsideFiles(source, cty.DynamicVal)
		}
	}
	return nil
}

func (c *Code) assignOutsideFiles(source lang.VarFlag, value cty.Value) {
	c.values[source.Name] = &hcl.Attribute{Name: source.Name, Expr: hcl.StaticExpr(value, hcl.Range{})}
	c.setBy[source.Name] = source
}

// IsSetOutsideFiles reports whether a variable has its value from -var or TF_VAR_.
func (c *Code) IsSetOutsideFiles(variable string) bool {
	_, found := c.setBy[variable]
	return found
}

// placeOf names where a variable that has a value gets it: a file and line, a flag, or TF_VAR_.
func (c *Code) placeOf(variable string) string {
	if source, outsideFiles := c.setBy[variable]; outsideFiles {
		return source.Source()
	}
	return lang.Location(c.values[variable].Range)
}

// CheckValues fails if the code was read without values that the known estate has.
// All that depends on them would seem to have been edited or removed.
func (c *Code) CheckValues() error {
	var lacking []string
	for _, name := range inputNames(c.Estate.Variables) {
		hadValue := c.known.Variables[name].Value != "" || name == model.TenancyInput && c.known.hasObjects()
		if hadValue && c.values[name] == nil && c.module.Variables[name].Body.Attributes["default"] == nil {
			lacking = append(lacking, name)
		}
	}
	for _, name := range c.tablesWithoutValues() {
		// With no file that sets it, the user has removed its resources, and a plan says so too.
		if len(c.opts.Variables.notLoaded(name)) > 0 {
			lacking = append(lacking, name)
		}
	}
	lacking = append(lacking, c.entriesNotGiven()...)
	if len(lacking) == 0 {
		return nil
	}
	what := "var." + lacking[0] + " has"
	if len(lacking) > 1 {
		what = fmt.Sprintf("var.%s and %d more have", lacking[0], len(lacking)-1)
	}
	if flags := c.opts.Variables.FlagsThatSet(lacking...); flags != "" {
		return fmt.Errorf("%s no value: end the command with the files that you plan with, such as `%s`", what, flags)
	}
	if !c.isInput(lacking[0]) {
		return fmt.Errorf("%s no value: restore its %s file, or set it to {} to remove its resources",
			what, valuesExtension)
	}
	return fmt.Errorf("%s no value: restore %s, set TF_VAR_%s, or end the command with `-- -var-file=FILE`",
		what, InputsFile, lacking[0])
}

func (k *knownEstate) hasObjects() bool {
	return slices.ContainsFunc(k.Resources, func(r *model.Resource) bool { return r.ID != "" })
}

// tablesWithoutValues returns the variables that nothing sets, of the tables with known resources.
func (c *Code) tablesWithoutValues() (variables []string) {
	for addr, d := range c.blocks {
		isEmpty := d.table != nil && d.table.typed && len(d.instances) == 0
		if isEmpty && c.values[d.table.variable] == nil && len(c.known.blocks[addr]) > 0 {
			variables = append(variables, d.table.variable)
		}
	}
	slices.Sort(variables)
	return variables
}

// FlagsThatSet suggests, from the files that were not loaded, flags that set some variables. It is "" for none.
func (v Variables) FlagsThatSet(variables ...string) string {
	var chosen, others []string
	for _, variable := range variables {
		files := v.notLoaded(variable)
		isChosen := func(name string) bool { return slices.Contains(chosen, name) }
		if len(files) > 0 && !slices.ContainsFunc(files, isChosen) {
			chosen = append(chosen, files[0])
			others = append(others, files[1:]...)
		}
	}
	if len(chosen) == 0 {
		return ""
	}
	flags := "-- -var-file=" + strings.Join(chosen, " -var-file=")
	if len(chosen) == 1 && len(others) > 0 {
		flags += "` or `-- -var-file=" + strings.Join(others, "` or `-- -var-file=")
	}
	return flags
}

// Folded returns the folder's own files, with what the flags set moved into terraform.tfvars.
// Of what TF_VAR_ sets it takes only tfsync's variables, since the user's may be secret.
func (c *Code) Folded() map[string][]byte {
	ed := newEditor(c, nil, newProtections())
	for _, name := range sortedKeys(c.values) {
		text := c.textToFold(name)
		if text == "" {
			continue
		}
		ed.unassign(name)
		ed.appendTo(InputsFile, name+" = "+text)
	}
	files := c.storedFiles()
	maps.Copy(files, ed.out.Apply())
	maps.DeleteFunc(files, func(name string, _ []byte) bool {
		return c.varFiles[name] != nil && !slices.Contains(autoLoaded(files), name)
	})
	return files
}

func (c *Code) textToFold(variable string) string {
	given := c.values[variable]
	source, outsideFiles := c.setBy[variable]
	switch {
	case variable == secretsVariable, source.FromEnvironment && !c.isInput(variable):
		return ""
	case outsideFiles:
		value, _ := given.Expr.Value(nil) // it is a constant
		return lang.Style{}.Literal(lang.Plain(value, nil))
	case slices.Contains(autoLoaded(c.files), given.Range.Filename):
		return ""
	}
	return c.varFiles[given.Range.Filename].Text(given.Expr.Range())
}

// storedFiles returns the files as they are on disk.
func (c *Code) storedFiles() map[string][]byte {
	files := maps.Clone(c.files)
	maps.Copy(files, c.jsonFiles)
	return files
}

// fileWithMost returns the file that sets the most of some variables, or "" if none sets any.
func (c *Code) fileWithMost(variables []string) string {
	counts := map[string]int{}
	for _, name := range variables {
		if given := c.values[name]; given != nil && given.Range.Filename != "" && given.Range.Filename != SecretsFile {
			counts[given.Range.Filename]++
		}
	}
	if len(counts) == 0 {
		return ""
	}
	return slices.MaxFunc(sortedKeys(counts), func(a, b string) int { return cmp.Compare(counts[a], counts[b]) })
}
