package workbook

import (
	"archive/zip"
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/report"
	"github.com/tfsync/tfsync/internal/workbook/booktest"
	"github.com/tfsync/tfsync/internal/workbook/cell"
	"github.com/tfsync/tfsync/internal/workbook/sheets"
	"github.com/tfsync/tfsync/internal/workbook/table"
)

// design fills a workbook as a CD3 user would: a hub and a spoke, and a server.
func design(b *book) {
	b.Fill("Compartments", "Region|Name|Description|Parent Compartment", "Ashburn|Prod||Apps", "Ashburn|Apps|2024|root")
	b.Fill("VCNs",
		"Region|Compartment Name|VCN Name|CIDR Blocks|DRG Required|IGW Required|NGW Required|SGW Required|"+
			"LPG Required|Hub/Spoke/Peer/None",
		"Ashburn|Apps|hub|10.0.0.0/16|y::from-drg|y|n|n|y|hub",
		"Ashburn|Prod|shop|10.1.0.0/16, 10.2.0.0/16|n|n|nat|n|y|spoke:hub")
	b.Fill("VCN Info", "Property|Value", "onprem_destinations|192.168.0.0/16")
	b.Fill("SubnetsVLANs",
		"Region|Compartment Name|VCN Name|Display Name|CIDR Block|Type|Seclist Names|Configure NGW Route|"+
			"Configure IGW Route|Configure VCNPeering Route",
		"Ashburn|Apps|hub|dmz|10.0.1.0/24|public|edge,common|n|y|y", "Ashburn|Prod|shop|app|10.1.1.0/24|private||y|n|n")
	b.Fill("NSGs",
		"Region|Compartment Name|VCN Name|NSG Name|Direction|Protocol|isStateless|Source|DPortMin|DPortMax|"+
			"Rule Description",
		"Ashburn|Prod|shop|web|INGRESS|tcp|false|0.0.0.0/0|80|80|Plain HTTP",
		"Ashburn|Prod|shop|web|INGRESS|tcp|false|0.0.0.0/0|443|443|Secure")
	b.Fill("Instances",
		"Region|Compartment Name|Availability Domain|Display Name|Network Details|Pub Address|Source Details|Shape|"+
			"Memory In GBs|NSGs|Defined Tags",
		"Ashburn|Apps::Prod|AD1|web 1|Prod@shop::app|false|image::Linux|VM.Standard.E4.Flex::2|16|web|"+
			"Ops.A=1;\nOps.B=2")
}

func TestCD3Derivations(t *testing.T) {
	result := read(t, booktest.Edit(t, nil, design), nil)
	wantLines(t, problems(result), `warning Instances!G3: the image "Linux" is not defined...linux_image_id`)
	resources := result.Estate.ByAddress()
	for _, c := range []struct{ resourceType, label, argument, want string }{
		{"identity_compartment", "prod", "compartment_id", "oci_identity_compartment.apps.id"},
		{"identity_compartment", "prod", "description", `"Prod"`},
		{"core_vcn", "hub", "dns_label", `"hub"`},
		{"core_drg_attachment", "ashburn_drg_hub_attach", "network_details",
			"oci_core_vcn.hub.id...oci_core_route_table.from_drg.id"},
		{"core_local_peering_gateway", "hub_lpg0", "peer_id", "shop_lpg0.id"},
		{"core_route_table", "from_drg", "route_rules", "10.1.0.0/16...hub_lpg0...10.2.0.0/16...hub_lpg0"},
		{"core_route_table", "route_table_associated_with_lpg_hub_lpg0", "route_rules",
			"192.168.0.0/16...oci_core_drg.ashburn_drg"},
		{"core_route_table", "dmz", "route_rules", "0.0.0.0/0...hub_igw...10.1.0.0/16...hub_lpg0"},
		{"core_route_table", "app", "route_rules", "0.0.0.0/0...nat_gateway.nat"},
		{"core_security_list", "edge", "ingress_security_rules", `"all"...10.0.1.0/24`},
		{"core_security_list", "common", "ingress_security_rules", "null"},
		{"core_subnet", "app", "security_list_ids", "oci_core_security_list.app.id"},
		{"core_default_security_list", "shop", "ingress_security_rules", "22...10.1.0.0/16...10.2.0.0/16"},
	} {
		r := resources[address(c.resourceType, c.label)]
		if r == nil {
			t.Fatalf("there is no %s.%s among %v", c.resourceType, c.label, edits(&model.Estate{}, result.Estate))
		}
		wantLines(t, []string{report.Value(r.Config[c.argument])}, c.want)
	}
}

// eachCell rewrites the cells of every sheet. Rows count from 0, and 1 holds the headers.
func eachCell(b *book, change func(row int, text string) any) {
	for _, sheet := range b.GetSheetList() {
		for r, row := range b.Table(sheet) {
			for c, text := range row {
				b.Must(b.SetCellValue(sheet, cell.Name(r, c), change(r, text)))
			}
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := booktest.Edit(t, nil, design)
	want := wantNoErrors(t, read(t, clean, nil))
	for name, change := range map[string]func(b *book){
		"names in another case and spacing": func(b *book) {
			eachCell(b, func(row int, text string) any {
				if row == 1 {
					return " " + strings.ToUpper(strings.ReplaceAll(text, " ", "_\n"))
				}
				return text
			})
			b.Must(b.SetSheetName("SubnetsVLANs", "subnets vlans "))
		},
		"a title, blank rows and no help row": func(b *book) {
			b.Must(b.InsertRows("VCNs", 4, 2))
			b.Must(b.InsertRows("VCNs", 1, 3))
			b.Must(b.SetCellStr("VCNs", "A1", "Region"))
			b.Must(b.RemoveRow("Instances", 1))
			b.Must(b.InsertCols("NSGs", "A", 1))
		},
		"columns in another order": func(b *book) {
			for r, row := range b.Table("Instances") {
				slices.Reverse(row)
				b.Must(b.SetSheetRow("Instances", cell.Name(r, 0), &row))
			}
		},
		"no-break spaces and CRLF": func(b *book) {
			eachCell(b, func(_ int, text string) any {
				return "\u00a0" + strings.NewReplacer(" ", "\u00a0", "\n", "\r\n").Replace(text) + "\u200b "
			})
		},
		"true numbers and booleans": func(b *book) {
			b.Set("Compartments", 4, "Description", 2024)
			b.Set("NSGs", 3, "isStateless", false, "DPortMin", 80.0, "DPortMax", "8E1")
			b.Set("Instances", 3, "Pub Address", "No", "Memory In GBs", 16)
		},
		"merged cells": func(b *book) {
			for _, column := range []string{"A", "B", "C", "D", "E", "H"} {
				b.Must(b.SetCellValue("NSGs", column+"4", nil))
				b.Must(b.MergeCell("NSGs", column+"3", column+"4"))
			}
		},
		"continuation rows": func(b *book) {
			b.Set("NSGs", 4, "Region", "", "Compartment Name", "", "VCN Name", "", "NSG Name", "")
		},
		"formulas without a saved value": func(b *book) {
			b.Set("SubnetsVLANs", 3, "Configure IGW Route", nil)
			b.Must(b.SetCellFormula("SubnetsVLANs", "I3", `IF(F3="public","y","n")`))
			b.Must(b.SetCellFormula("SubnetsVLANs", "I9", `IF(F9="public","y","")`))
		},
		"samples below the end": func(b *book) {
			b.Append("VCNs", "Region", "<End>")
			b.Append("VCNs", "Region", "Nowhere", "VCN Name", "sample")
		},
		"older headers and references": func(b *book) {
			b.Set("Instances", 3, "Network Details", "shop_app")
			b.Set("Instances", 2, "Network Details", "Subnet Name")
			b.Set("SubnetsVLANs", 2, "Display Name", "Subnet Name")
			b.Must(b.SetSheetName("SubnetsVLANs", "Subnets"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			sampleUnderShort(t)
			data := booktest.Edit(t, clean, change)
			wantSame(t, want, wantNoErrors(t, read(t, data, nil)))
			wantSame(t, want, wantNoErrors(t, read(t, write(t, want, data), want)))
		})
	}
}

func TestEveryProblemInOnePass(t *testing.T) {
	data := booktest.Edit(t, nil, func(b *book) {
		design(b)
		b.Append("Compartments", "Region", "Ashburn", "Name", "Prod", "Parent Compartment", "Apps")
		b.Append("VCNs", "Region", "Ashbrun", "Compartment Name", "Aps", "VCN Name", "bad",
			"CIDR Blocks", "10.5.0.1/16,10.300.0.0/16")
		b.Append("SubnetsVLANs", "Region", "Ashburn", "Compartment Name", "Apps", "VCN Name", "hub",
			"Display Name", "a", "CIDR Block", "10.0.1.128/25", "Type", "secret")
		b.Append("SubnetsVLANs", "Region", "Ashburn", "Compartment Name", "Apps", "VCN Name", "hub",
			"Display Name", "b", "CIDR Block", "10.7.0.0/24")
		b.Append("SubnetsVLANs", "Region", "Ashburn", "Compartment Name", "Apps", "VCN Name", "shopp",
			"Display Name", "c")
		b.Set("NSGs", 3, "DPortMax", 70000, "Rule Descripton", "typo")
		b.Set("NSGs", 4, "DPortMin", 444)
		b.Set("Instances", 3, "Defined Tags", "Team=web", "NSGs", "wbe", "Memory In GBs", nil)
		b.Must(b.SetCellFormula("Instances", "I3", "NOSUCHFUNCTION(1)"))
		b.Fill("Buckets", "Region|Compartment Name|Bucket Name|Visibility", "Ashburn|Apps|logs|",
			"Ashburn|Apps||Private")
		b.Fill("Streams", "Region|Name", "Ashburn|orders")
	})
	wantLines(t, problems(read(t, data, nil)),
		`error Compartments!B5: row 3 has the compartment "Prod" too`,
		`error VCNs!A5: "Ashbrun" is not a region...Ashburn`,
		`error VCNs!B5: there is no compartment "Aps"; the nearest name is "Apps"`,
		"error VCNs!D5: 10.5.0.1/16 has host bits set; write 10.5.0.0/16",
		`error VCNs!D5: "10.300.0.0/16" is not a CIDR`,
		"error SubnetsVLANs!E5: 10.0.1.128/25 overlaps 10.0.1.0/24 of dmz",
		`error SubnetsVLANs!F5: "secret"...private, public`,
		"error SubnetsVLANs!E6: 10.7.0.0/24 is outside the VCN hub",
		`error SubnetsVLANs!C7: there is no VCN "shopp"; the nearest name is "shop"`,
		"error SubnetsVLANs!E7: CIDR Block is blank", `warning NSGs!L2: nothing reads the column "Rule Descripton"`,
		"error NSGs!J3: 70000 is not a port", "error NSGs!I4: the range runs from 444 down to 443",
		"warning Instances!G3", "error Instances!I3: the formula has no saved value",
		`error Instances!J3: there is no NSG "wbe"..."web"`,
		`error Instances!K3: "Team=web" is not a tag`, "warning Buckets!D3: Visibility is blank...private",
		"error Buckets!C4: Bucket Name is blank",
		"warning Streams: tfsync does not read this sheet")
}

func TestFilesThatAreRefused(t *testing.T) {
	clean := booktest.Edit(t, nil, design)
	encrypted, err := excelize.Encrypt(clean, &excelize.Options{Password: "secret"})
	if err != nil {
		t.Fatal(err)
	}
	var swollen bytes.Buffer
	archive := zip.NewWriter(&swollen)
	_, _ = archive.CreateRaw(&zip.FileHeader{Name: "xl/sharedStrings.xml", UncompressedSize64: 1 << 30})
	_ = archive.Close()
	for want, data := range map[string][]byte{
		"encrypted":            encrypted,
		"old .xls format":      []byte("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1 Workbook"),
		"not an .xlsx":         []byte("Region,Name\n"),
		"damaged":              clean[:len(clean)/2],
		"limit of 50 MB":       make([]byte, MaxFileSize+1),
		"limit of 500 MB":      swollen.Bytes(),
		"none of CD3's sheets": booktest.Edit(t, nil, func(*book) {}),
	} {
		if _, err := Read(data, nil, schemas); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error with %q, got %v", want, err)
		}
	}
}

// Each sheet gets rows of nonsense, alone and mixed. None may get past the reader unexplained, or break it.
func TestNonsenseIsReported(t *testing.T) {
	words := []string{
		"x", "", "::", "@", "a@b::c::d", "1", "y", "ocid1.x", "${var.x}", "${oci_a}", "=;,", "a\nb", "n", ":",
		"Ashburn", "root",
	}
	if testing.Short() {
		words = words[:5]
	}
	data := booktest.Edit(t, nil, func(b *book) {
		random := rand.New(rand.NewPCG(1, 2))
		for _, sheet := range table.Render(sheets.All(), &model.Estate{}, schemas, nil) {
			lines := make([]string, 1+3*len(words))
			for c, col := range sheet.Columns {
				lines[0] += strings.ReplaceAll(col.Header, "|", "/") + "|"
				for r := range lines[1:] {
					word := words[r%len(words)]
					if r >= len(words) {
						word = words[random.IntN(len(words))]
					}
					if c == 0 && r%4 != 0 {
						word = "Ashburn"
					}
					lines[r+1] += word + "|"
				}
			}
			b.Fill(sheet.Sheet.Name, lines...)
		}
	})
	for _, base := range []*model.Estate{nil, sample(1, nil)} {
		errs := read(t, data, base).Errors()
		if len(errs) < 100 {
			t.Errorf("only %d errors", len(errs))
		}
		for _, p := range errs {
			if p.Cause == "" || p.Fix == "" {
				t.Errorf("a problem lacks its cause or fix: %v", p)
			}
		}
	}
}
