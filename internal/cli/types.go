package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/oci/catalog"
)

type typeRow struct {
	Type    string `json:"type"`
	Service string `json:"service"`
	FoundBy string `json:"found_by,omitempty"`
	// OnRequest means that only --deep, --service or --type has the type looked for.
	OnRequest   bool            `json:"on_request,omitempty"`
	Tested      bool            `json:"tested"`
	ProvenBy    []catalog.Proof `json:"proven_by,omitempty"`
	Unsupported string          `json:"unsupported,omitempty"`
}

func (c *command) typesCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "types",
		Short:   "List the resource types, and how each is found and was proven",
		Example: "  tfsync types | grep network",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			var rows []typeRow
			for _, t := range app.Types() {
				rows = append(rows, rowOf(t))
			}
			slices.SortFunc(rows, func(a, b typeRow) int {
				return cmp.Or(cmp.Compare(a.Service, b.Service), cmp.Compare(a.Type, b.Type))
			})
			return c.finish(map[string]any{"types": rows}, app.Done, func(w io.Writer) { printTypes(w, rows) })
		},
	}
}

func rowOf(t *catalog.Type) typeRow {
	proofs := t.Proofs()
	return typeRow{
		Type:        t.Name,
		Service:     t.Service,
		FoundBy:     t.FoundBy(),
		OnRequest:   len(proofs) > 0 && !t.List.FoundUnasked(),
		Tested:      len(proofs) > 0,
		ProvenBy:    proofs,
		Unsupported: t.Unsupported,
	}
}

func printTypes(w io.Writer, rows []typeRow) {
	table := newTable(w)
	fmt.Fprintln(table, "Service\tType\tProven by\tFound by")
	for _, row := range rows {
		if len(row.ProvenBy) == 0 {
			fmt.Fprintf(table, "%s\t%s\t-\tnot exported: %s\n", row.Service, row.Type, row.Unsupported)
			continue
		}
		foundBy := row.FoundBy
		if row.OnRequest {
			foundBy += ", with --deep, --service or --type"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", row.Service, row.Type, row.ProvenBy[0], foundBy)
	}
	_ = table.Flush()
}
