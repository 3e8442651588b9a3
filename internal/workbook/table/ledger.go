package table

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
)

// The hidden sheet that holds the ledger, and the version of its format.
const (
	LedgerSheet   = "tfsync"
	ledgerVersion = "1"
	digestLength  = 8
	blankDigest   = "."
)

// Ledger records what each row said when it was written. With it, a workbook
// that was saved from an old window gives only the cells that were edited.
type Ledger struct {
	Revision string
	sheets   map[string]*ledgerSheet
}

type ledgerSheet struct {
	headers []string
	rows    map[string]string
}

func digest(text string) string {
	if text == "" {
		return blankDigest
	}
	sum := sha256.Sum256([]byte(text))
	return base64.StdEncoding.EncodeToString(sum[:digestLength*3/4])
}

// Revision is a digest of all the cells of some tables.
func Revision(tables []*Table) string {
	h := sha256.New()
	var buf []byte
	for _, t := range tables {
		for _, row := range t.Rows {
			buf = append(buf[:0], row.ID...)
			for _, text := range row.Cells {
				if text != "" {
					buf = append(append(buf, 0), text...)
				}
			}
			h.Write(append(buf, 1))
		}
	}
	return hex.EncodeToString(h.Sum(nil)[:6])
}

// LedgerRows returns the cells of the hidden sheet.
func LedgerRows(tables []*Table) [][]string {
	rows := [][]string{{
		"tfsync keeps this sheet to tell your edits from what it wrote. Leave it as it is.",
		ledgerVersion,
		"revision " + Revision(tables),
	}}
	for _, t := range tables {
		if len(t.Rows) == 0 || t.Sheet.Settings != nil {
			continue
		}
		headers := make([]string, len(t.Columns))
		for i, col := range t.Columns {
			headers[i] = col.Header
		}
		rows = append(rows, []string{"sheet", t.Sheet.Name, strings.Join(headers, "\n")})
		for _, row := range t.Rows {
			var b strings.Builder
			for _, text := range row.Cells {
				b.WriteString(digest(text))
			}
			// The prefix keeps any program from taking the digests for a number or formula.
			rows = append(rows, []string{row.ID, "d" + b.String()})
		}
	}
	return rows
}

// ReadLedger is the inverse of LedgerRows. It returns nil for no rows.
func ReadLedger(rows [][]string) (*Ledger, error) {
	if len(rows) == 0 || len(rows[0]) < 3 {
		return nil, nil
	}
	if rows[0][1] != ledgerVersion {
		return nil, fmt.Errorf("a newer tfsync wrote this workbook (format %s): upgrade tfsync", rows[0][1])
	}
	ledger := &Ledger{Revision: strings.TrimPrefix(rows[0][2], "revision "), sheets: map[string]*ledgerSheet{}}
	var sheet *ledgerSheet
	for _, row := range rows[1:] {
		switch {
		case len(row) >= 3 && row[0] == "sheet":
			sheet = &ledgerSheet{headers: strings.Split(row[2], "\n"), rows: map[string]string{}}
			ledger.sheets[row[1]] = sheet
		case len(row) >= 2 && sheet != nil:
			sheet.rows[row[0]] = strings.TrimPrefix(row[1], "d")
		}
	}
	return ledger, nil
}

// has reports whether a row was written. Without a ledger, all are taken to have been.
func (l *Ledger) has(sheet, id string) bool {
	if l == nil {
		return true
	}
	s := l.sheets[sheet]
	return s != nil && s.rows[id] != ""
}

// written returns the digest of each cell of a row, in the layout's order, or nil.
func (l *Ledger) written(layout *Layout, id string) []string {
	if l == nil || !l.has(layout.Sheet.Name, id) {
		return nil
	}
	s := l.sheets[layout.Sheet.Name]
	digests := slices.Repeat([]string{blankDigest}, len(layout.Columns))
	rest := s.rows[id]
	for _, header := range s.headers {
		size := digestLength
		if strings.HasPrefix(rest, blankDigest) {
			size = len(blankDigest)
		}
		if len(rest) < size {
			return nil
		}
		if i, ok := layout.byHeader[header]; ok {
			digests[i] = rest[:size]
		}
		rest = rest[size:]
	}
	return digests
}
