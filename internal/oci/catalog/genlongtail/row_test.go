package main

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/schema"
)

// shopSchemas are the data sources of a made-up service. Each type's list has its name in the plural.
type shopSchemas map[string]*schema.Block

func (s shopSchemas) Types() (names []string) {
	for _, name := range slices.Sorted(maps.Keys(s)) {
		names = append(names, strings.TrimSuffix(name, "s"))
	}
	return names
}

func (s shopSchemas) DataSource(name string) *schema.Block { return s[name] }

func listField(fields map[string]*schema.Field) *schema.Field {
	return &schema.Field{Kind: schema.List, Computed: true, Elem: (&schema.Block{Fields: fields}).AsField()}
}

// listing is a data source with one required argument, and a collection of items that have some attributes.
func listing(argument string, attributes ...string) *schema.Block {
	item := map[string]*schema.Field{}
	for _, name := range attributes {
		item[name] = &schema.Field{Kind: schema.String, Computed: true}
	}
	return &schema.Block{Fields: map[string]*schema.Field{
		argument:     {Kind: schema.String, Required: true},
		"state":      {Kind: schema.String, Optional: true},
		"collection": listField(map[string]*schema.Field{"items": listField(item)}),
	}}
}

func shopFacts() facts {
	return facts{
		schemas: shopSchemas{
			"oci_shop_stores":      listing("compartment_id", "id", "is_seeded"),
			"oci_shop_store_tills": listing("store_id", "key"),
			"oci_shop_sales":       listing("compartment_id", "id"),
			"oci_shop_receipts":    listing("compartment_id", "id"),
		},
		source: source{importIDs: map[string]string{
			"oci_shop_store": "id", "oci_shop_sale": "id", "oci_shop_store_till": "stores/{storeId}/tills/{tillKey}",
		}},
		notes: notes{
			services:    []group{{"shop", []string{"shop_*"}}},
			leftOut:     []group{{"it ends", []string{"*_sale"}}},
			owned:       []group{{"isSeeded=true id=a*", []string{"shop_store"}}},
			corrections: map[string]map[string]string{"oci_shop_store": {"search": "store"}},
		},
	}
}

func TestRowsAreDerived(t *testing.T) {
	for name, want := range map[string]string{
		"oci_shop_store": "oci_shop_stores collection.0.items compartment compartment_id={compartmentId} {id} " +
			"store - isSeeded=true,id=a* - -",
		"oci_shop_store_till": "oci_shop_store_tills collection.0.items oci_shop_store store_id={id} " +
			"stores/{storeId}/tills/{key} - - - - -",
		"oci_shop_sale":    "- - - - - - - - - it ends",
		"oci_shop_receipt": "- - - - - - - - - the provider cannot import it",
	} {
		row, err := shopFacts().row(name)
		want = name + " shop " + want + " - - -"
		if got := strings.ReplaceAll(row.String(), "\t", " "); err != nil || got != want {
			t.Errorf("got  %s\nwant %s\n%v", got, want, err)
		}
	}
}

func TestASignThatCannotMatchIsAnError(t *testing.T) {
	for _, sign := range []string{"is_seeded=true", "id=a&owner!=ORACLE", "id.0.type=App", "untagged", "id=[a"} {
		f := shopFacts()
		f.notes.owned[0].heading = sign
		if _, err := f.row("oci_shop_store"); !errors.Is(err, errBadSign) {
			t.Errorf("%s gives %v", sign, err)
		}
	}
}

func TestTheLongestPatternWins(t *testing.T) {
	groups := []group{{"setting", []string{"shop_*_setting"}}, {"any", []string{"shop_*"}}}
	for name, want := range map[string]string{"oci_shop_till_setting": "setting", "oci_shop_till": "any", "oci_a": ""} {
		if got := headingOf(groups, name); got != want {
			t.Errorf("%s is under %q, want %q", name, got, want)
		}
	}
}

func TestNotesOnUnknownTypesAreRefused(t *testing.T) {
	f := shopFacts()
	if err := f.notes.check(f.schemas.Types()); err != nil {
		t.Error(err)
	}
	err := f.notes.check([]string{"oci_shop_till"})
	for _, want := range []string{"no type oci_shop_store", "*_sale matches no type", "shop_store matches no type"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q in it", err, want)
		}
	}
}

func TestTheExportersGraphIsRead(t *testing.T) {
	s := source{dataSources: map[string]string{}, parents: map[string][]association{}}
	s.addExporter(`var tillHints = &tf_export.TerraformResourceHints{
	ResourceClass:   "oci_shop_till",
	DatasourceClass: "oci_shop_registers",
}
var shopResourceGraph = tf_export.TerraformResourceGraph{
	"oci_shop_store": {
		{TerraformResourceHints: tillHints, DatasourceQueryParams: map[string]string{"store_key": "key"}},
	},
}`)
	parents := s.parents["oci_shop_till"]
	if len(parents) != 1 || parents[0].parent != "oci_shop_store" || parents[0].arguments["store_key"] != "key" {
		t.Errorf("the parents are %v", parents)
	}
	if got := s.dataSources["oci_shop_till"]; got != "oci_shop_registers" {
		t.Errorf("the data source is %q", got)
	}
}
