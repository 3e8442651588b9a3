// Command genlongtail writes the table of the resource types that have no entry of their own in the catalog:
//
//	go run ./internal/oci/catalog/genlongtail PROVIDER_BINARY PROVIDER_SOURCE internal/oci/catalog/longtail.tsv
//
// The binary gives the schema. The source gives each type's documented import ID, the call that reads it, and the data
// source and parent by which the provider's own exporter finds it. The text files in this folder add the rest.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/provider"
)

func main() {
	if len(os.Args) != 4 {
		log.Fatal("usage: genlongtail PROVIDER_BINARY PROVIDER_SOURCE OUTPUT")
	}
	if err := run(context.Background(), os.Args[1], os.Args[2], os.Args[3]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, binary, sourceDir, output string) error {
	client := provider.New(provider.Config{Binary: binary, Env: os.Environ()})
	defer client.Close()
	schemas, err := client.Schemas(ctx)
	if err != nil {
		return err
	}
	source, err := readSource(sourceDir)
	if err != nil {
		return err
	}
	facts := facts{schemas: schemas, source: source, notes: readNotes()}
	if err := facts.notes.check(schemas.Types()); err != nil {
		return err
	}

	known := catalog.New()
	var badSigns []error
	var table strings.Builder
	table.WriteString("# Written by genlongtail. Edit the text files in that folder, and run it again.\n")
	fmt.Fprintf(&table, "# %s\n", strings.Join(catalog.Columns(), "\t"))
	for _, name := range schemas.Types() {
		if t := known.Type(name); t != nil && (!t.LongTail || t.Name != name) {
			continue
		}
		row, err := facts.row(name)
		if errors.Is(err, errBadSign) {
			badSigns = append(badSigns, fmt.Errorf("%s: %w", name, err))
			continue
		}
		if err != nil {
			fmt.Fprintf(os.Stderr, "%s: %v\n", name, err)
			row = catalog.Row{Type: name, Service: row.Service, Unsupported: err.Error()}
		}
		table.WriteString(row.String() + "\n")
	}
	if len(badSigns) > 0 {
		return errors.Join(badSigns...)
	}
	return os.WriteFile(output, []byte(table.String()), 0o644)
}
