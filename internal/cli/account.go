package cli

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/oci/catalog"
)

// printAccount shows the counts by service, then what was left out and why.
func printAccount(w io.Writer, a app.Account) {
	printCounts(w, a)
	printList(w, "Left out:", leftOut(a, nameWhereUseful))
	printList(w, "Cannot be made again from the code, so prevent_destroy is set:", irreplaceable(a))
	printList(w, "Could not be read:", unreadable(a))
	printList(w, "Set in OCI, but not in the code, since the provider cannot hold it:", lostSettings(a))
	printNotListed(w, a)
}

func printCounts(w io.Writer, a app.Account) {
	fates := []catalog.Fate{catalog.Wanted}
	for _, fate := range []catalog.Fate{
		catalog.Owned, catalog.Terminated, catalog.Filtered, catalog.Unsupported, catalog.Unreadable,
	} {
		if a.Counts[fate] > 0 {
			fates = append(fates, fate)
		}
	}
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
}

func lostSettings(a app.Account) (lines []string) {
	for _, seen := range a.Resources {
		if seen.Address != "" && len(seen.Lost) > 0 {
			lines = append(lines, seen.Address+": "+strings.Join(seen.Lost, ", "))
		}
	}
	return lines
}

// printNotListed names the services and regions that the account does not cover.
func printNotListed(w io.Writer, a app.Account) { printList(w, "Not listed:", notListed(a)) }

func notListed(a app.Account) (lines []string) {
	for _, absent := range a.Absent {
		lines = append(lines, fmt.Sprintf("%s in %s: %s", typeList(absent.Types), absent.Region, absent.Reason))
	}
	if a.NotLookedFor > 0 {
		lines = append(lines, fmt.Sprintf("%d types that Search does not index were not looked for; "+
			"export with --deep, or name them with --service or --type", a.NotLookedFor))
	}
	if len(a.OtherRegions) > 0 {
		lines = append(lines, "other subscribed regions: "+strings.Join(a.OtherRegions, ", ")+
			"; export with --region all to add them")
	}
	return lines
}

// naming says for which reasons leftOut gives examples beside the count.
type naming int

const (
	// nameWhereUseful names only objects that the user may want to act on.
	nameWhereUseful naming = iota
	nameAlways
)

// leftOut returns a line for each reason that objects were not exported, with their number.
func leftOut(a app.Account, examples naming) []string {
	counts := map[string]int{}
	names := map[string][]string{}
	for _, seen := range a.Resources {
		reason, worthNaming := reasonLeftOut(seen)
		if reason != "" {
			counts[reason]++
		}
		if worthNaming || examples == nameAlways {
			names[reason] = append(names[reason], strconv.Quote(cmp.Or(seen.Name, seen.ID)))
		}
	}
	// A long list is cut short, so what is named comes first.
	var first, rest []string
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		line := fmt.Sprintf("%4d %s", counts[reason], reason)
		if len(names[reason]) > 0 {
			first = append(first, line+" ("+someOf(names[reason])+")")
		} else {
			rest = append(rest, line)
		}
	}
	return append(first, rest...)
}

func reasonLeftOut(seen app.Seen) (reason string, worthNaming bool) {
	switch seen.Fate {
	case catalog.Owned:
		return "owned by " + seen.Reason, false
	case catalog.Terminated:
		// A reason in upper case is only the lifecycle state, such as DELETED, which adds nothing.
		if seen.Reason == strings.ToUpper(seen.Reason) {
			return "terminated", false
		}
		return "terminated: " + seen.Reason, true
	case catalog.Filtered:
		return "filtered: " + seen.Reason, false
	case catalog.Unsupported:
		return "unsupported: " + seen.Reason, true
	}
	return "", false
}

// mostNamed is how many names fit in one line.
const mostNamed = 3

func someOf(names []string) string {
	if len(names) > mostNamed {
		names = append(names[:mostNamed:mostNamed], "...")
	}
	return strings.Join(names, ", ")
}

func typeList(types []string) string {
	if len(types) > mostNamed {
		return fmt.Sprintf("%d types", len(types))
	}
	return strings.Join(types, ", ")
}

func irreplaceable(a app.Account) (lines []string) {
	for _, seen := range a.Resources {
		if seen.Irreplaceable != "" {
			lines = append(lines, seen.Address+": "+seen.Irreplaceable)
		}
	}
	return lines
}

func unreadable(a app.Account) []string {
	lines := unlistedLines(a.Unlisted)
	for _, seen := range a.Resources {
		if seen.Fate == catalog.Unreadable {
			object := fmt.Sprintf("%s %q in %s (%s)", seen.Type, seen.Name, seen.Compartment, seen.ID)
			lines = append(lines, object+": "+seen.Reason)
		}
	}
	return lines
}

func unlistedLines(all []app.Unlisted) (lines []string) {
	for _, u := range all {
		lines = append(lines, fmt.Sprintf("%s in compartment %s (%s): %s",
			typeList(u.Types), u.Compartment, u.Region, u.Cause))
	}
	return lines
}
