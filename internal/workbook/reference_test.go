package workbook

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/workbook/sheets"
	"github.com/tfsync/tfsync/internal/workbook/table"
)

var updateReference = flag.Bool("update", false, "rewrite the column reference")

const referenceFile = "../../docs/workbook-columns.md"

func TestColumnReferenceIsCurrent(t *testing.T) {
	var b strings.Builder
	b.WriteString("# Workbook columns\n\n" +
		"Each sheet's columns, and the argument that each sets. Bold columns are mandatory. " +
		"The [workbook page](workbook.md) has the rules that all sheets share.\n\n" +
		"`go test ./internal/workbook -run Reference -update` writes this page from the tables in " +
		"`internal/workbook/sheets`.\n")
	for _, sheet := range table.Render(sheets.All(), &model.Estate{}, schemas, nil) {
		fmt.Fprintf(&b, "\n## %s\n\n%s\n\n| Column | Sets | Holds |\n|---|---|---|\n", sheet.Sheet.Name,
			strings.ReplaceAll(sheet.Sheet.Help, "<", `\<`))
		for i, col := range sheet.Columns {
			if col.Header != table.RegionHeader {
				b.WriteString(referenceRow(col, sheet.Layout, i))
			}
		}
	}
	if *updateReference {
		if err := os.WriteFile(referenceFile, []byte(b.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if stored, _ := os.ReadFile(referenceFile); strings.ReplaceAll(string(stored), "\r\n", "\n") != b.String() {
		t.Error("the column reference is out of date: run go test ./internal/workbook -run Reference -update")
	}
}

func referenceRow(col table.Column, layout *table.Layout, i int) string {
	header := "`" + col.Header + "`"
	if col.Mandatory && col.Default == "" {
		header = "**" + header + "**"
	}
	sets := layout.Owner(i)
	if col.Path != "" && col.Path != "value" {
		sets += ": `" + model.P(col.Path).Pattern() + "`"
	}
	var holds []string
	if col.Syntax != "" {
		holds = append(holds, strings.ToUpper(col.Syntax[:1])+col.Syntax[1:]+".")
	}
	if col.Default != "" {
		holds = append(holds, "Blank means `"+col.Default+"`.")
	}
	if col.Doc != "" {
		holds = append(holds, col.Doc)
	}
	if len(col.Aliases) > 0 {
		holds = append(holds, "Also read as `"+strings.Join(col.Aliases, "` or `")+"`.")
	}
	if col.Optional {
		holds = append(holds, "Used if you add it.")
	}
	escape := strings.NewReplacer("|", `\|`, "\n", " ").Replace
	return "| " + escape(header) + " | " + sets + " | " + escape(strings.Join(holds, " ")) + " |\n"
}

func TestColumnsNameRealArguments(t *testing.T) {
	var check func(sheet string, parts []*table.Part, parent *schema.Field)
	check = func(sheet string, parts []*table.Part, parent *schema.Field) {
		for _, p := range parts {
			var f *schema.Field
			switch {
			case p.Block != "":
				// Some parts make their own elements from a value that is no list.
				f = parent.Block.At(model.P(p.Block))
				if f != nil && f.Elem == nil {
					continue
				}
				f = f.Step(0)
			case p.Type == "":
				continue
			case schemas(p.Type) != nil:
				f = schemas(p.Type).AsField()
			}
			if f == nil {
				t.Errorf("%s: the provider has no %s%s", sheet, p.Type, p.Block)
				continue
			}
			paths := []string{p.Link}
			for _, col := range p.Columns {
				paths = append(paths, col.Path)
			}
			for path := range p.Fixed {
				paths = append(paths, path)
			}
			for _, path := range slices.DeleteFunc(paths, func(path string) bool {
				return path == "" || f.Block == nil
			}) {
				if f.Block.At(model.P(path)) == nil || !f.Block.At(model.P(path)[:1]).Settable() {
					t.Errorf("%s: a %s has no argument %s", sheet, p.Noun, path)
				}
			}
			check(sheet, p.Parts, f)
		}
	}
	for _, sheet := range sheets.All() {
		check(sheet.Name, sheet.Parts, nil)
	}
}
