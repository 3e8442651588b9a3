// Package report presents differences: as a diff for the terminal, and as one
// self-contained HTML page.
package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// ANSI styles.
const (
	bold    = "1"
	dim     = "2"
	red     = "31"
	green   = "32"
	yellow  = "33"
	magenta = "35"
	cyan    = "36"
	// warning is bold orange, which no kind of change has.
	warning = "1;38;5;202"
)

// signAndStyle returns the sign and the colour of a kind.
func signAndStyle(kind merge.Kind) (sign, style string) {
	switch kind {
	case merge.Recreated:
		return "*", magenta
	case merge.Deleted:
		return "-", red
	case merge.Changed:
		return "~", yellow
	case merge.New:
		return "+", green
	case merge.Pending:
		return ">", cyan
	case merge.Conflict:
		return "!", red
	}
	return "?", yellow
}

// Diff writes the risky changes, and then the others by compartment, in the order given within each.
func Diff(w io.Writer, changes []merge.Change, colour bool) error {
	t := terminal{colour: colour}
	for _, g := range groups(changes) {
		if g.Risky {
			t.line(0, warning, g.Title)
		} else if g.Title != "" {
			t.line(0, bold, "Compartment "+g.Title)
		}
		for _, c := range g.Changes {
			t.change(c)
		}
		t.WriteString("\n")
	}
	_, err := io.WriteString(w, t.String())
	return err
}

// Risks writes a heading and a line for each risky change, or nothing if there is none.
func Risks(w io.Writer, heading string, changes []merge.Change, colour bool) error {
	t := terminal{colour: colour}
	for i, c := range risky(changes) {
		if i == 0 {
			t.line(0, warning, heading)
		}
		text := c.Address.String() + " " + c.Risk
		if c.By != nil {
			text += " (" + actor(c.By) + ")"
		}
		t.line(2, warning, text)
	}
	_, err := io.WriteString(w, t.String())
	return err
}

type terminal struct {
	strings.Builder
	colour bool
}

func (t *terminal) line(indent int, style, text string) {
	text = printable(text)
	if t.colour && style != "" {
		text = "\x1b[" + style + "m" + text + "\x1b[0m"
	}
	t.WriteString(strings.Repeat(" ", indent) + text + "\n")
}

func (t *terminal) change(c merge.Change) {
	sign, style := signAndStyle(c.Kind)
	if c.Risk != "" {
		style = warning
	}
	t.line(2, style, fmt.Sprintf("%s %-9s %s", sign, c.Kind, c.Address))
	if c.Risk != "" {
		t.line(6, warning, "RISK: "+c.Risk)
	}
	if c.By != nil {
		t.line(6, "", actor(c.By))
	}
	for _, text := range remarks(c) {
		t.line(6, dim, text)
	}
	for _, d := range details(c) {
		style := map[string]string{"+": green, "-": red, "!": red}[d.Sign]
		if d.Risky {
			style = warning
		}
		t.line(6, style, d.String())
	}
}

// Summary counts the changes by kind: "1 recreated, 2 changed; 1 is risky".
func Summary(changes []merge.Change) string {
	var parts []string
	for _, t := range tally(changes) {
		parts = append(parts, fmt.Sprintf("%d %s", t.Count, t.Kind))
	}
	summary := cmp.Or(strings.Join(parts, ", "), "no differences")
	switch n := len(risky(changes)); n {
	case 0:
		return summary
	case 1:
		return summary + "; 1 is risky"
	default:
		return fmt.Sprintf("%s; %d are risky", summary, n)
	}
}

type count struct {
	Kind  merge.Kind
	Count int
}

func tally(changes []merge.Change) (out []count) {
	counts := map[merge.Kind]int{}
	for _, c := range changes {
		counts[c.Kind]++
	}
	for _, kind := range merge.Kinds() {
		if counts[kind] > 0 {
			out = append(out, count{kind, counts[kind]})
		}
	}
	return out
}

func risky(changes []merge.Change) []merge.Change {
	return slices.DeleteFunc(slices.Clone(changes), func(c merge.Change) bool { return c.Risk == "" })
}

// group is the risky changes, or the others of one compartment.
type group struct {
	Title   string
	Risky   bool
	Changes []merge.Change
}

func groups(changes []merge.Change) (all []group) {
	if first := risky(changes); len(first) > 0 {
		all = append(all, group{Title: "Risky changes", Risky: true, Changes: first})
	}
	in := map[string][]merge.Change{}
	for _, c := range changes {
		if c.Risk == "" {
			in[c.Compartment] = append(in[c.Compartment], c)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(in)) {
		all = append(all, group{Title: path, Changes: in[path]})
	}
	return all
}

// actor reads "by dana@example.com, console, 2027-01-02 03:04 UTC".
func actor(by *merge.Actor) string {
	parts := []string{"by " + by.Who, cmp.Or(by.How, "says its CreatedBy tag")}
	if !by.When.IsZero() {
		parts = append(parts, by.When.UTC().Format("2006-01-02 15:04 MST"))
	}
	return strings.Join(parts, ", ")
}

// remarks returns what is said of a change besides its attributes.
func remarks(c merge.Change) (out []string) {
	// A risky change is not under its compartment's heading.
	if c.Risk != "" && c.Compartment != "" {
		out = append(out, "in compartment "+c.Compartment)
	}
	switch {
	case c.OldID != "" && c.ID != "" && c.OldID != c.ID:
		out = append(out, "was "+c.OldID, "now "+c.ID)
	case c.Kind == merge.Recreated && c.OldID == "" && c.ID != "":
		out = append(out, "now "+c.ID)
	case c.Kind == merge.New || c.Kind == merge.Deleted || c.Kind == merge.Unknown:
		out = append(out, cmp.Or(c.ID, c.OldID))
	}
	if len(c.Evidence) > 0 {
		out = append(out, "evidence: "+strings.Join(c.Evidence, "; "))
	}
	out = append(out, c.Note)
	for _, id := range c.Candidates {
		out = append(out, "--bind '"+c.Address.String()+"="+id+"'")
	}
	return slices.DeleteFunc(out, func(text string) bool { return text == "" })
}

// Value writes a value on one line, much as HCL would.
func Value(v any) string { return lang.Style{Tight: true, Special: readable}.Literal(v) }

// readable writes text without HCL's escapes for templates, and an Input as its value.
func readable(v any) (text string, ok bool) {
	switch v := v.(type) {
	case string, model.Template:
		return fmt.Sprintf("%q", merge.Plain(v)), true
	case model.Input:
		if v.Value != "" {
			return strconv.Quote(v.Value), true
		}
		return "var." + v.Name, true
	case model.Ref, model.Opaque:
		return fmt.Sprint(merge.Plain(v)), true
	}
	return "", false
}

// printable keeps names from the tenancy from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, text)
}
