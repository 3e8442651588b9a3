package cli

import (
	"fmt"
	"io"
	"text/tabwriter"
)

// mostListed is how many lines a list gets in the terminal; --json has them all.
const mostListed = 20

func newTable(w io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(w, 0, 0, 2, ' ', 0) }

// printList prints the start of a long list.
func printList(w io.Writer, title string, lines []string) {
	if more := len(lines) - mostListed; more > 0 {
		lines = append(lines[:mostListed:mostListed], fmt.Sprintf("and %d more; --json lists them all", more))
	}
	printWholeList(w, title, lines)
}

// printWholeList prints nothing for an empty list.
func printWholeList(w io.Writer, title string, lines []string) {
	if len(lines) > 0 {
		fmt.Fprintf(w, "\n%s\n", title)
	}
	for _, line := range lines {
		fmt.Fprintf(w, "  %s\n", line)
	}
}

func resourceCount(n int) string {
	if n == 1 {
		return "1 resource"
	}
	return fmt.Sprintf("%d resources", n)
}
