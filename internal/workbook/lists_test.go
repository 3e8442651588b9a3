package workbook

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/workbook/booktest"
	"github.com/tfsync/tfsync/internal/workbook/sheets"
	"github.com/tfsync/tfsync/internal/workbook/table"
)

// offered follows a column's drop-down, through its defined name, to the cells that it offers.
func offered(b *book, sheet, header string) (choices []string) {
	letters, _, _ := excelize.SplitCellName(b.Name(sheet, 3, header))
	validations, err := b.GetDataValidations(sheet)
	b.Must(err)
	for _, v := range validations {
		for _, name := range b.GetDefinedName() {
			if !regexp.MustCompile(`^`+letters+`\d`).MatchString(v.Sqref) || name.Name != v.Formula1 {
				continue
			}
			corners := strings.Split(
				strings.ReplaceAll(strings.TrimPrefix(name.RefersTo, "'"+listsSheet+"'!"), "$", ""), ":")
			column, first, _ := excelize.CellNameToCoordinates(corners[0])
			_, last, _ := excelize.CellNameToCoordinates(corners[1])
			for _, row := range b.Table(listsSheet)[first-1 : last] {
				choices = append(choices, row[column-1])
			}
		}
	}
	return choices
}

func TestDropDownsOfferTheNamesThatThereAre(t *testing.T) {
	skipUnderShort(t)
	first := write(t, sample(1, nil), nil)
	// Rows come and go above the old ones, which shifts every drop-down.
	grown := write(t, sample(2, nil), write(t, sample(3, nil), first))
	for _, data := range [][]byte{write(t, sample(2, nil), nil), grown} {
		booktest.Edit(t, data, func(b *book) {
			type place struct{ sheet, header string }
			for column, want := range map[place]string{
				{"Instances", "Compartment Name"}:    "root apps apps::app0 apps::app1",
				{"SubnetsVLANs", "VCN Name"}:         "app0 app1",
				{"Instances", "Network Details"}:     "apps::app0@app0::web apps::app1@app1::web",
				{"Instances", "NSGs"}:                "web",
				{"NSGs", "NSG Name"}:                 "web",
				{"SubnetsVLANs", "Seclist Names"}:    "ssh web",
				{"SecRulesinOCI", "SecList Name"}:    "ssh web",
				{"SubnetsVLANs", "Route Table Name"}: "public",
				{"OKE", "API Endpoint NSGs"}:         "web",
			} {
				if got := strings.Join(offered(b, column.sheet, column.header), " "); got != want {
					t.Errorf("%v offers %q, want %q", column, got, want)
				}
			}
		})
	}
}

func TestEachColumnThatNamesAPlaceHasADropDown(t *testing.T) {
	names := regexp.MustCompile(`Compartment( Name)?$|NSGs|Network Details|(VCN|Subnet|Sec[Ll]ist|Route Table) Name`)
	for _, rendered := range table.Render(sheets.All(), &model.Estate{}, schemas, nil) {
		for _, col := range rendered.Columns {
			// One defines the name, and the other is text in the syntax of a policy.
			exempt := rendered.Sheet.Name == "VCNs" && col.Header == "VCN Name" ||
				col.Header == "Policy Statement Compartment"
			known := slices.ContainsFunc(sheets.NameLists(), func(list table.NameList) bool {
				return list.Name == col.List
			})
			if names.MatchString(col.Header) && !known && !exempt && !col.Optional {
				t.Errorf("%s: %s has none", rendered.Sheet.Name, col.Header)
			}
		}
	}
}

func visible(b *book, sheets ...string) (shown []string) {
	for _, sheet := range sheets {
		isVisible, err := b.GetSheetVisible(sheet)
		b.Must(err)
		if isVisible {
			shown = append(shown, sheet)
		}
	}
	return shown
}

func TestEmptySheetsAreHiddenUntilTheyHaveRows(t *testing.T) {
	skipUnderShort(t)
	watched := []string{"Summary", "Groups", "Users", "VCNs", "Instances", "OKE", "KMS", "Mine", "tfsync", listsSheet}
	chosen := booktest.Edit(t, write(t, sample(0, nil), nil), func(b *book) {
		if diff := cmp.Diff([]string{"Summary", "Groups", "Users"}, visible(b, watched...)); diff != "" {
			t.Error(diff)
		}
		for _, sheet := range b.GetSheetList() {
			if len(visible(b, sheet)) == 0 && !strings.HasPrefix(sheet, "tfsync") {
				row := b.Row("Summary", sheet, "0")
				if linked, _, _ := b.GetCellHyperLink("Summary", b.Name("Summary", row, "Sheet")); linked {
					t.Errorf("the summary links to the hidden %s", sheet)
				}
			}
		}
		b.Fill("Mine", "notes")
		b.Must(b.SetSheetVisible("Mine", false))
		b.Must(b.SetSheetVisible("Users", false))
		b.Must(b.SetSheetVisible("OKE", true))
		b.Must(b.SetSheetVisible("tfsync", true))
	})
	grown := write(t, sample(1, nil), chosen)
	// Nor does a sheet vanish with its last row.
	for _, data := range [][]byte{grown, write(t, sample(0, nil), grown)} {
		booktest.Edit(t, data, func(b *book) {
			want := []string{"Summary", "Groups", "VCNs", "Instances", "OKE", "tfsync"}
			if diff := cmp.Diff(want, visible(b, watched...)); diff != "" || b.Table("Mine")[1][0] != "notes" {
				t.Error(diff)
			}
		})
	}
}

func TestReleasedWorkbookGainsDropDownsAndKeepsItsLook(t *testing.T) {
	released, err := os.ReadFile("../../testdata/released/hcl/tenancy.xlsx")
	if err != nil {
		t.Fatal(err)
	}
	own := booktest.Edit(t, released, func(b *book) {
		mine := excelize.NewDataValidation(true)
		mine.Sqref = b.Name("NSGs", 3, "VCN Name") + ":" + b.Name("NSGs", 9, "VCN Name")
		b.Must(mine.SetDropList([]string{"mine"}))
		b.Must(b.AddDataValidation("NSGs", mine))
		b.Must(b.SetSheetVisible("DNS-Views-Zones-Records", false))
	})
	estate := sample(1, nil)
	updated := write(t, estate, own)
	booktest.Edit(t, updated, func(b *book) {
		if got := offered(b, "SubnetsVLANs", "VCN Name"); !slices.Equal(got, []string{"app0"}) {
			t.Errorf("the VCNs on offer are %v", got)
		}
		if got := offered(b, "NSGs", "VCN Name"); got != nil {
			t.Errorf("the user's own drop-down has a rival, with %v", got)
		}
		if got := visible(b, "OKE", "DNS-Views-Zones-Records", listsSheet); !slices.Equal(got, []string{"OKE"}) {
			t.Errorf("%v are visible", got)
		}
	})
	wantSame(t, estate, wantNoErrors(t, read(t, updated, estate)))
}
