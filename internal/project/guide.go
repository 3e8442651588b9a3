package project

import (
	"bytes"
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"text/template"

	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// The files that go with the code, and that are the user's once written.
const (
	ReadmeFile     = "README.md"
	AttributesFile = ".gitattributes"
)

//go:embed readme.md.tmpl
var readmeTemplate string

// names lists what the folder holds at its top.
func (f *Folder) names() ([]string, error) {
	entries, err := os.ReadDir(f.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, nil
}

// checkNamesAreFree refuses new code that would take the place of a file of the user's.
func (c *Contents) checkNamesAreFree(code map[string][]byte) error {
	for name := range code {
		for _, present := range c.names {
			// OpenTofu would read a .tofu file in place of ours.
			if strings.EqualFold(present, name) || present == lang.TofuName(name) {
				return fmt.Errorf("%s exists and tfsync did not write it: use another folder, or move the file away",
					present)
			}
		}
	}
	return nil
}

// addReadme gives a new folder its guide, unless the user has one.
func (c *Contents) addReadme(files map[string][]byte, settings Settings) error {
	isReadme := func(name string) bool {
		stem, _, _ := strings.Cut(name, ".")
		return strings.EqualFold(stem, "readme")
	}
	if slices.ContainsFunc(c.names, isReadme) || files[ReadmeFile] != nil {
		return nil
	}
	readme, err := template.New(ReadmeFile).Parse(readmeTemplate)
	if err != nil {
		return err
	}
	var out bytes.Buffer
	err = readme.Execute(&out, map[string]any{
		"Tool":          cmp.Or(settings.Tool, "terraform"),
		"TFVars":        settings.Layout == string(hclgen.TFVars),
		"ByCompartment": settings.Files == string(hclgen.ByCompartment),
		"HasTablesFile": files[hclgen.TablesFile] != nil,
		"HasWorkbook":   !settings.NoWorkbook,
		"HasScript":     files[ScriptFile] != nil,
	})
	files[ReadmeFile] = out.Bytes()
	return err
}

// pinLineEndings keeps git from giving CRLF to code that gains a heredoc: its value
// would change with it, and the plan would replace a certificate.
func (c *Contents) pinLineEndings(files map[string][]byte) {
	opening := []byte(hclgen.HeredocOpening)
	gains := false
	for name, text := range files {
		if lang.IsInput(name) && bytes.Count(text, opening) > bytes.Count(c.Code.File(name), opening) {
			gains = true
		}
	}
	if !gains {
		return
	}
	existing := c.Files[AttributesFile]
	var missing []string
	for _, rule := range []string{"*.tf text eol=lf", "*.tofu text eol=lf", "*.tfvars text eol=lf"} {
		if !bytes.Contains(existing, []byte(rule)) {
			missing = append(missing, rule)
		}
	}
	files[AttributesFile] = withRules(existing, "A heredoc's value has the line endings of its file", missing)
}
