package cli

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/oci/catalog"
)

// mostListed is how many lines a list gets in the terminal; --json has them all.
const mostListed = 20

func newTable(w io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(w, 0, 0, 2, ' ', 0) }

// printAccount shows the counts by service, then what was left out and why.
func printAccount(w io.Writer, a app.Account) {
	fates := slices.DeleteFunc(
		[]catalog.Fate{catalog.Wanted, catalog.Owned, catalog.Terminated, catalog.Filtered, catalog.Unsupported, catalog.Unreadable},
		func(f catalog.Fate) bool { return f != catalog.Wanted && a.Counts[f] == 0 })
	byService := map[string]map[catalog.Fate]int{}
	for _, seen := range a.Resources {
		if byService[seen.Service] == nil {
			byService[seen.Service] = map[catalog.Fate]int{}
		}
		byService[seen.Service][seen.Fate]++
	}
	table := newTable(w)
	row := func(name string, cell func(catalog.Fate) any) {
		fmt.Fprint(table, name)
		for _, fate := range fates {
			fmt.Fprintf(table, "\t%*v", len(fate), cell(fate))
		}
		fmt.Fprintln(table)
	}
	row("Service", func(f catalog.Fate) any { return f })
	for _, service := range slices.Sorted(maps.Keys(byService)) {
		row(service, func(f catalog.Fate) any { return byService[service][f] })
	}
	row("Total", func(f catalog.Fate) any { return a.Counts[f] })
	_ = table.Flush()

	printList(w, "Left out:", leftOut(a))
	printList(w, "Could not be read:", unreadable(a))
}

func leftOut(a app.Account) []string {
	counts := map[string]int{}
	for _, seen := range a.Resources {
		switch seen.Fate {
		case catalog.Owned:
			counts["owned by "+seen.Reason]++
		case catalog.Terminated:
			counts["terminated"]++
		case catalog.Filtered:
			counts["filtered: "+seen.Reason]++
		case catalog.Unsupported:
			counts["unsupported: "+seen.Reason]++
		}
	}
	var lines []string
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		lines = append(lines, fmt.Sprintf("%4d %s", counts[reason], reason))
	}
	return lines
}

func unreadable(a app.Account) []string {
	lines := unlistedLines(a.Unlisted)
	for _, seen := range a.Resources {
		if seen.Fate == catalog.Unreadable {
			lines = append(lines, fmt.Sprintf("%s %q in %s (%s): %s", seen.Type, seen.Name, seen.Compartment, seen.ID, seen.Reason))
		}
	}
	return lines
}

func unlistedLines(all []app.Unlisted) (lines []string) {
	for _, u := range all {
		types := strings.Join(u.Types, ", ")
		if len(u.Types) > 3 {
			types = fmt.Sprintf("%d types", len(u.Types))
		}
		lines = append(lines, fmt.Sprintf("%s in compartment %s (%s): %s", types, u.Compartment, u.Region, u.Cause))
	}
	return lines
}

// printList prints nothing for an empty list.
func printList(w io.Writer, title string, lines []string) {
	if len(lines) > 0 {
		fmt.Fprintf(w, "\n%s\n", title)
	}
	for i, line := range lines {
		if i == mostListed {
			fmt.Fprintf(w, "  and %d more; --json lists them all\n", len(lines)-i)
			break
		}
		fmt.Fprintf(w, "  %s\n", line)
	}
}
