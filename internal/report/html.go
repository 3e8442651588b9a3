package report

import (
	"bytes"
	_ "embed" // for the page's template
	"html/template"
	"io"
	"time"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
)

//go:embed page.html
var pageTemplate string

// Page is what the HTML and Markdown reports show.
type Page struct {
	// Title names the tenancy.
	Title  string
	Folder string
	Time   time.Time
	// Estate holds every resource to draw, the new and the deleted too.
	Estate  *model.Estate
	Changes []merge.Change
	// Unread says what could not be read, and why.
	Unread []string
	// Other holds the differences that belong to no one resource.
	Other []string
	// Warnings are for Markdown, whose reader does not see the run's output.
	Warnings []string
	// Outcome says, in a sentence, what a sync left to do. Verdicts say what it did about each resource.
	Outcome  string
	Verdicts map[model.Address]string
}

// IsPage reports whether a file is one that HTML or PreviewHTML wrote.
func IsPage(file []byte) bool {
	return bytes.Contains(file, []byte("<title>tfsync status: ")) ||
		bytes.Contains(file, []byte("<title>tfsync preview: "))
}

// HTML writes the report as one file that loads nothing else.
func HTML(w io.Writer, page Page) error {
	funcs := template.FuncMap{"remarks": remarks, "details": details, "actor": actor}
	t, err := template.New("page").Funcs(funcs).Parse(pageTemplate)
	if err != nil {
		return err
	}
	return t.Execute(w, struct {
		Page
		Counts  []count
		Risky   int
		Groups  []group
		Picture *box
	}{page, tally(page.Changes), len(risky(page.Changes)), groups(page.Changes), draw(page.Estate, page.Changes)})
}
