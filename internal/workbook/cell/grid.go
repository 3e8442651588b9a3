package cell

import (
	"slices"
	"strconv"
)

// Position is the place of a cell. Both numbers count from 0.
type Position struct{ Row, Column int }

// Grid is the text of one sheet, cleaned, with merged cells filled in.
type Grid struct {
	Name string
	Rows [][]string
	// EmptyFormulas lists the formulas that give nothing, and UnknownFormulas
	// those among them that could not be calculated.
	EmptyFormulas, UnknownFormulas map[Position]bool
	// Shown returns a cell as a spreadsheet program displays it. Rows holds
	// TRUE as 1, and a date as a number of days.
	Shown func(row, column int) string
}

// Name returns a cell's name, such as "B3", from its row and column from 0.
func Name(row, column int) string {
	letters := ""
	for column++; column > 0; column = (column - 1) / 26 {
		letters = string(rune('A'+(column-1)%26)) + letters
	}
	return letters + strconv.Itoa(row+1)
}

// Blank reports whether no cell has text.
func Blank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(text string) bool { return text != "" })
}
