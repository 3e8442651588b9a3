package booktest

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/testbed/sample"
	"github.com/tfsync/tfsync/internal/workbook/cell"
)

// CD3 returns a workbook in CD3's form. A name that ends in .txt is one of ours, built from
// testdata/cd3/workbooks. Any other is one of Oracle's, for the extra run on real files.
func CD3(t testing.TB, name string) []byte {
	t.Helper()
	if !strings.HasSuffix(name, ".txt") {
		return readFile(t, sample.Real(t, "cd3/"+name))
	}
	text := readFile(t, sample.Path(t, "cd3/workbooks/"+name))
	return Edit(t, nil, func(b *Book) { b.fillFromText(string(text)) })
}

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// fillFromText reads the format that testdata/README.md describes.
func (b *Book) fillFromText(text string) {
	b.t.Helper()
	titles := regexp.MustCompile(`(?m)^\[(.+)\]( hidden)?\n`)
	bodies := titles.Split(text, -1)[1:]
	for i, title := range titles.FindAllStringSubmatch(text, -1) {
		sheet := title[1]
		b.Fill(sheet)
		b.Must(b.SetCellStr(sheet, "A1", "# Help for the sheet "+sheet))
		for row, line := range strings.Split(bodies[i], "\n") {
			for column, content := range strings.Split(line, " |") {
				b.enter(sheet, cell.Name(row+1, column), strings.TrimSpace(content))
			}
		}
		if title[2] != "" {
			b.Must(b.SetSheetVisible(sheet, false))
		}
	}
	b.Must(b.DeleteSheet("Sheet1"))
}

// enter fills a cell as Excel does when someone types into it.
func (b *Book) enter(sheet, name, content string) {
	b.t.Helper()
	number, err := strconv.Atoi(content)
	switch {
	case content == "":
	case err == nil:
		b.Must(b.SetCellValue(sheet, name, number))
	case content == "TRUE" || content == "FALSE":
		b.Must(b.SetCellBool(sheet, name, content == "TRUE"))
	case content[0] == '=':
		b.Must(b.SetCellFormula(sheet, name, content[1:]))
	default:
		b.Must(b.SetCellStr(sheet, name, strings.ReplaceAll(content, `\n`, "\n")))
	}
}
