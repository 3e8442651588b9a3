// Command genschema writes the copy of the provider's schema that offline
// commands use:
//
//	go run ./internal/oci/provider/genschema PROVIDER_BINARY internal/schema/embedded.zip
package main

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"reflect"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/provider"
	"github.com/tfsync/tfsync/internal/schema"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: genschema PROVIDER_BINARY OUTPUT")
	}
	if err := run(context.Background(), os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, binary, output string) error {
	client := provider.New(provider.Config{Binary: binary, Env: os.Environ()})
	defer client.Close()
	schemas, err := client.Schemas(ctx)
	if err != nil {
		return err
	}
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range schemas.Types() {
		block, err := client.Schema(ctx, name)
		if err != nil {
			return err
		}
		if err := markForceNew(ctx, client, name, block); err != nil {
			fmt.Fprintf(os.Stderr, "%s has no ForceNew flags: %v\n", name, err)
		}
		if err := markOmissions(ctx, client, name, block); err != nil {
			fmt.Fprintf(os.Stderr, "%s has no defaults: %v\n", name, err)
		}
		if err := markSpellings(ctx, client, name, block); err != nil {
			fmt.Fprintf(os.Stderr, "%s has no spellings: %v\n", name, err)
		}
		entry, err := archive.Create(name)
		if err != nil {
			return err
		}
		if err := json.NewEncoder(entry).Encode(block); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), os.WriteFile(output, out.Bytes(), 0o644))
}

// markForceNew learns what the protocol leaves out, by planning a change to
// every argument at once.
func markForceNew(ctx context.Context, client *provider.Client, name string, block *schema.Block) error {
	prior, _ := sample(block.AsField(), "1").(model.Object)
	config, _ := sample(block.AsField(), "2").(model.Object)
	prior["id"] = "1"
	plan, err := client.Plan(ctx, provider.Instance{Type: name, Schema: block, State: prior}, config, nil)
	for _, path := range plan.Replace {
		// An element of a list or map carries the flag of the attribute that holds it.
		for len(path) > 1 && !block.At(path).Settable() {
			path = path[:len(path)-1]
		}
		if path[0] != "id" {
			block.At(path).ForceNew = true
		}
	}
	return err
}

// sample makes a value in which every argument is set. Two digits give values that differ everywhere.
func sample(f *schema.Field, digit string) any {
	switch f.Kind {
	case schema.Object:
		out := model.Object{}
		for name, field := range f.Block.Fields {
			if (field.Settable() || !field.Computed) && name != "id" && name != "timeouts" {
				out[name] = sample(field, digit)
			}
		}
		return out
	case schema.Map:
		return model.Object{"a.b": sample(f.Elem, digit)}
	case schema.List, schema.Set:
		return []any{sample(f.Elem, digit)}
	case schema.Number:
		return model.Number(digit)
	case schema.Bool:
		return digit == "2"
	}
	// Some attributes are split as versions before they are compared.
	return digit + "." + digit
}

// markOmissions learns what leaving a field out means, by planning to create
// the resource with its optional blocks filled in to one depth after another.
func markOmissions(ctx context.Context, client *provider.Client, name string, block *schema.Block) error {
	var last model.Object
	for depth := 0; ; depth++ {
		config := minimal(block, depth)
		if reflect.DeepEqual(config, last) {
			return nil
		}
		plan, err := client.Plan(ctx, provider.Instance{Type: name, Schema: block}, config, nil)
		if err != nil {
			return err
		}
		model.Walk(plan.Planned, func(at model.Path, planned any) {
			f := block.At(at)
			switch _, unknown := planned.(provider.Unknown); {
			case f == nil || !f.Optional || at.Get(config) != nil:
			case unknown && f.IsBlock:
				f.Computed = true
			case !unknown && !model.IsEmpty(planned):
				f.Default = fmt.Sprint(planned)
			}
		})
		last = config
	}
}

// minimal makes a configuration of the required arguments, with optional blocks down to a depth.
func minimal(block *schema.Block, depth int) model.Object {
	out := model.Object{}
	for name, f := range block.Fields {
		switch {
		case f.IsBlock && f.Elem != nil && (f.Required || depth > 0):
			out[name] = []any{minimal(f.Elem.Block, depth-1)}
		case f.Required:
			out[name] = sample(f, "1")
		}
	}
	return out
}
