package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tfsync/tfsync/internal/app"
)

type typeRow struct {
	Type        string `json:"type"`
	Service     string `json:"service"`
	FoundBy     string `json:"found_by,omitempty"`
	Tested      bool   `json:"tested"`
	Unsupported string `json:"unsupported,omitempty"`
}

func (c *command) typesCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "types",
		Short:   "List the resource types, and how each is found",
		Example: "  tfsync types | grep network",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			var rows []typeRow
			for _, t := range app.Types() {
				rows = append(rows, typeRow{t.Name, t.Service, t.FoundBy(), t.List != nil && !t.Untested, t.Unsupported})
			}
			slices.SortStableFunc(rows, func(a, b typeRow) int { return cmp.Compare(a.Service, b.Service) })
			return c.finish(map[string]any{"types": rows}, app.Done, func(w io.Writer) {
				table := newTable(w)
				fmt.Fprintln(table, "Service\tType\tTested end to end\tFound by")
				for _, row := range rows {
					foundBy := row.FoundBy
					if row.Unsupported != "" {
						foundBy = "not exported: " + row.Unsupported
					}
					tested := map[bool]string{true: "yes", false: "no"}[row.Tested]
					fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", row.Service, row.Type, tested, foundBy)
				}
				_ = table.Flush()
			})
		},
	}
}
