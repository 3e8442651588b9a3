package cli

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/report"
)

// printPreview prints its lists whole, since a dry run is for seeing everything.
func printPreview(w io.Writer, r *app.Exported) {
	exported, _ := previewLines(r.Account)
	regions := map[string]bool{}
	for _, line := range exported {
		regions[line.Region] = true
	}
	if len(exported) > 0 {
		table := newTable(w)
		label := quotedName
		if len(regions) > 1 {
			label = quotedNameAndRegion
		}
		printBranch(table, report.Tree(exported), "", label)
		_ = table.Flush()
		fmt.Fprintln(w)
	}
	printCounts(w, r.Account)
	printWholeList(w, "Left out:", leftOut(r.Account, nameAlways))
	printWholeList(w, "Could not be read:", unreadable(r.Account))
	printNotListed(w, r.Account)
	printStacks(w, r.Stacks)
	for _, t := range previewTables(r) {
		printTable(w, t)
	}
	printWholeList(w, "Warnings:", r.Warnings)
}

func quotedName(line report.Line) string { return strconv.Quote(line.Name) }

func quotedNameAndRegion(line report.Line) string { return quotedName(line) + " in " + line.Region }

func printBranch(w io.Writer, b *report.Branch, indent string, label func(report.Line) string) {
	fmt.Fprintf(w, "%s%s (%d)\n", indent, b.Name, b.Count)
	indent += "  "
	for _, line := range b.Lines {
		fmt.Fprintf(w, "%s%s\t%s\n", indent, line.Address, label(line))
	}
	for _, inner := range b.Branches {
		printBranch(w, inner, indent, label)
	}
}

// printTable prints nothing for a table that has only its heading row.
func printTable(w io.Writer, t report.Table) {
	if len(t.Rows) < 2 {
		return
	}
	fmt.Fprintf(w, "\n%s:\n", t.Title)
	table := newTable(w)
	for _, row := range t.Rows {
		fmt.Fprintf(table, "  %s\n", strings.Join(row, "\t"))
	}
	_ = table.Flush()
}

// previewLines divides the objects into those that would be exported and those left out, each with its reason.
func previewLines(a app.Account) (exported, left []report.Line) {
	for _, seen := range a.Resources {
		line := report.Line{Compartment: seen.Compartment, Type: seen.Type, Name: seen.Name, Region: seen.Region}
		if seen.Fate == catalog.Wanted && seen.Address != "" {
			line.Address = seen.Address
			exported = append(exported, line)
			continue
		}
		reason, _ := reasonLeftOut(seen)
		line.Why = cmp.Or(reason, string(seen.Fate)+": "+seen.Reason)
		left = append(left, line)
	}
	return exported, left
}

// previewTables are the parts of a split export, and the coverage.
func previewTables(r *app.Exported) []report.Table {
	parts := report.Table{Title: "Parts", Rows: [][]string{{"Folder", "resources"}}}
	for _, part := range r.Parts {
		parts.Rows = append(parts.Rows, []string{part.Dir, strconv.Itoa(part.Size())})
	}
	c := r.Coverage
	if c == nil {
		return []report.Table{parts}
	}
	services := report.Table{Title: "Coverage", Rows: [][]string{{"Service", "managed", "not managed", "share"}}}
	add := func(name string, s app.Share) {
		row := []string{name, strconv.Itoa(s.Managed), strconv.Itoa(s.Unmanaged), fmt.Sprintf("%d%%", s.Percent())}
		services.Rows = append(services.Rows, row)
	}
	for _, name := range slices.Sorted(maps.Keys(c.Services)) {
		add(name, *c.Services[name])
	}
	add("Total", c.Share)
	states := report.Table{Title: "Managed by", Rows: [][]string{{"State", "resources"}}}
	for _, s := range c.States {
		states.Rows = append(states.Rows, []string{s.State, strconv.Itoa(s.Managed)})
	}
	twice := holdersTable("Held by more than one state, so that an apply of one can undo the other", c.HeldTwice)
	return []report.Table{parts, services, states, twice}
}

func holdersTable(title string, all []app.Managed) report.Table {
	t := report.Table{Title: title, Rows: [][]string{{"Name", "compartment", "state", "address"}}}
	for _, m := range all {
		for _, h := range m.Holders {
			t.Rows = append(t.Rows, []string{strconv.Quote(m.Name), m.Compartment, h.State, h.Address})
		}
	}
	return t
}

func previewHeadline(r *app.Exported) string {
	text := fmt.Sprintf("Nothing was written. %d of %d objects would be exported.",
		r.Counts[catalog.Wanted], len(r.Resources))
	if r.ListsOnly {
		text += "\nThis is from the lists alone: the provider may yet refuse an object, or need another table for it."
	}
	if c := r.Coverage; c != nil {
		text = fmt.Sprintf("%d of %d resources (%d%%) are managed, %d of them twice.\n",
			c.Managed, c.Total, c.Percent(), len(c.HeldTwice)) + text
	}
	return text
}

func writePreviewPage(reports app.Reports, r *app.Exported) error {
	dir, err := filepath.Abs(r.Dir)
	if err != nil {
		return err
	}
	exported, left := previewLines(r.Account)
	unread := report.Table{Title: "Could not be listed", Rows: [][]string{{"What, where and why"}}}
	for _, line := range slices.Concat(unlistedLines(r.Unlisted), notListed(r.Account)) {
		unread.Rows = append(unread.Rows, []string{line})
	}
	page := report.Preview{
		Title:    filepath.Base(dir),
		Time:     time.Now(),
		Headline: previewHeadline(r),
		Tables:   append(previewTables(r), unread),
		Exported: report.Tree(exported),
		LeftOut:  report.Tree(left),
	}
	if r.Coverage != nil {
		page.Tables = append(page.Tables, holdersTable("Managed", r.Coverage.Resources))
	}
	return reports.WritePreview(page)
}
