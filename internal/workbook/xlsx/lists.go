package xlsx

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/tfsync/tfsync/internal/workbook/cell"
)

// listPrefix keeps the defined names of the lists apart from the user's.
const listPrefix = "tfsync_"

// List is the choices of some drop-downs. Those refer to it by a defined name, and so need
// no change when it grows.
type List struct {
	Name    string
	Choices []string
}

// ListsPage returns a hidden sheet with a column for each list, and defines their names.
func (b *Book) ListsPage(sheet string, lists []List) (Page, error) {
	p := Page{Name: sheet, Plain: true, Hidden: true}
	var errs []error
	for c, list := range lists {
		for r, text := range slices.Concat([]string{list.Name}, list.Choices) {
			if r == len(p.Rows) {
				p.Rows = append(p.Rows, make([]string, len(lists)))
			}
			p.Rows[r][c] = text
		}
		column, _ := excelize.ColumnNumberToName(c + 1)
		name := &excelize.DefinedName{
			Name:     listPrefix + list.Name,
			RefersTo: fmt.Sprintf("'%s'!$%s$2:$%[2]s$%d", sheet, column, max(len(list.Choices), 1)+1),
		}
		// The only error is that there is no such name yet.
		_ = b.file.DeleteDefinedName(name)
		errs = append(errs, b.file.SetDefinedName(name))
	}
	return p, errors.Join(errs...)
}

func (b *Book) dropDown(sheet string, col Column, column, from, to int) error {
	// The list is a help, not a rule: a cell may hold several names, a new one or an OCID.
	list := excelize.NewDataValidation(true)
	list.Sqref = cell.Name(from, column) + ":" + cell.Name(to, column)
	if col.List != "" {
		list.SetSqrefDropList(listPrefix + col.List)
		// When rows shift, excelize takes a name that is not defined for a cell, and fails. So the name
		// gets a value until ListsPage gives it its own. The only error is that it has one already.
		_ = b.file.SetDefinedName(&excelize.DefinedName{Name: listPrefix + col.List, RefersTo: "0"})
	} else if len(col.Choices) == 0 || list.SetDropList(col.Choices) != nil {
		return nil
	}
	return b.file.AddDataValidation(sheet, list)
}

// AddDropDowns gives a sheet's columns, by number, their drop-downs from a row down. One that has any
// validation there keeps that instead.
func (b *Book) AddDropDowns(sheet string, columns map[int]Column, first, rows int) error {
	existing, err := b.file.GetDataValidations(sheet)
	errs := []error{err}
	for _, c := range slices.Sorted(maps.Keys(columns)) {
		taken := slices.ContainsFunc(existing, func(v *excelize.DataValidation) bool { return hasColumn(v.Sqref, c) })
		if !taken {
			errs = append(errs, b.dropDown(sheet, columns[c], c, first, first+rows+spareRows))
		}
	}
	return errors.Join(errs...)
}

// hasColumn reports whether ranges such as "A3:B9 D:D" have a cell in a column, which counts from 0.
func hasColumn(ranges string, column int) bool {
	number := func(corner string) int {
		n, _ := excelize.ColumnNameToNumber(strings.Trim(corner, "$0123456789"))
		return n - 1
	}
	for area := range strings.FieldsSeq(ranges) {
		corners := strings.Split(area, ":")
		if number(corners[0]) <= column && column <= number(corners[len(corners)-1]) {
			return true
		}
	}
	return false
}

// Show makes a hidden sheet visible.
func (b *Book) Show(sheet string) error { return b.file.SetSheetVisible(sheet, true) }
