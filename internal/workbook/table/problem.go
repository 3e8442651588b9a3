package table

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tfsync/tfsync/internal/workbook/cell"
)

// Problem is one finding in a workbook.
type Problem struct {
	// Warning is false for a problem that stops code from being written.
	Warning bool   `json:"warning"`
	Sheet   string `json:"sheet,omitempty"`
	Cell    string `json:"cell,omitempty"`
	Cause   string `json:"cause"`
	Fix     string `json:"fix"`

	row, column int
}

// Where is the place as a spreadsheet names it: VCNs!D3.
func (p Problem) Where() string {
	switch {
	case p.Sheet == "":
		return "workbook"
	case p.Cell == "":
		return p.Sheet
	}
	return p.Sheet + "!" + p.Cell
}

func (p Problem) String() string { return p.Where() + ": " + p.Cause + "; " + p.Fix }

// Severity says whether a problem stops code from being written.
type Severity int

// An Error does, and a Warning does not.
const (
	Error Severity = iota
	Warning
)

// Bad is the error of a cell that cannot be read: what is wrong, and what to do.
func Bad(cause, fix string) error { return &cellError{cause: cause, fix: fix} }

// BadAt is Bad for another cell of the same row.
func BadAt(header, cause, fix string) error { return &cellError{header, cause, fix} }

type cellError struct{ header, cause, fix string }

func (f *cellError) Error() string { return f.cause + "; " + f.fix }

// quote shows a user's text in a message.
func quote(text string) string {
	if runes := []rune(text); len(runes) > 80 {
		text = string(runes[:77]) + "..."
	}
	return fmt.Sprintf("%q", text)
}

// place is a cell, or with column -1 the start of a row, or with row -1 a sheet.
type place struct {
	sheet       string
	row, column int
}

func (at place) cellName() string { return cell.Name(max(at.row, 0), max(at.column, 0)) }

// report records a problem once, however many columns run into it.
func (g *graph) report(at place, severity Severity, cause, fix string) {
	p := Problem{
		Warning: severity == Warning,
		Sheet:   at.sheet,
		Cause:   cause,
		Fix:     fix,
		row:     at.row,
		column:  max(at.column, 0),
	}
	if at.sheet != "" && at.row >= 0 {
		p.Cell = cell.Name(p.row, p.column)
	}
	if !g.reported[p] {
		g.reported[p] = true
		g.problems = append(g.problems, p)
	}
}

// Fail reports an error at the current cell. A nil error is no problem.
func (c *Ctx) Fail(err error) {
	if err == nil {
		return
	}
	f := &cellError{cause: err.Error(), fix: "correct the cell"}
	errors.As(err, &f)
	c.failed = true
	c.graph.report(c.line.place(cmp.Or(f.header, c.header)), Error, f.cause, f.fix)
}

// Warn reports something at the current cell that does not stop the reading.
func (c *Ctx) Warn(cause, fix string) { c.graph.report(c.line.place(c.header), Warning, cause, fix) }

// At returns a context whose problems are reported at another cell of the row.
func (c *Ctx) At(header string) *Ctx {
	at := *c
	at.header = header
	return &at
}

// sortProblems orders problems as the workbook's sheets, rows and columns are.
func sortProblems(problems []Problem, grids []*cell.Grid) {
	order := map[string]int{}
	for i, g := range grids {
		order[g.Name] = i + 1
	}
	slices.SortStableFunc(problems, func(a, b Problem) int {
		return cmp.Or(order[a.Sheet]-order[b.Sheet], a.row-b.row, a.column-b.column)
	})
}
