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
)

// look returns the sign and the colour of a kind.
func look(kind merge.Kind) (sign, style string) {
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

// Diff writes the changes grouped by compartment, in the order given within each.
func Diff(w io.Writer, changes []merge.Change, colour bool) error {
	var b strings.Builder
	line := func(indent int, style, text string) {
		if text = printable(text); colour && style != "" {
			text = "\x1b[" + style + "m" + text + "\x1b[0m"
		}
		b.WriteString(strings.Repeat(" ", indent) + text + "\n")
	}
	for _, g := range byCompartment(changes) {
		if g.Compartment != "" {
			line(0, bold, "Compartment "+g.Compartment)
		}
		for _, c := range g.Changes {
			sign, style := look(c.Kind)
			line(2, style, fmt.Sprintf("%s %-9s %s", sign, c.Kind, c.Address))
			for _, text := range remarks(c) {
				line(6, dim, text)
			}
			for _, a := range c.Attributes {
				style, text := attribute(a)
				line(6, style, text)
			}
		}
		b.WriteString("\n")
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// Summary counts the changes by kind: "1 recreated, 2 changed".
func Summary(changes []merge.Change) string {
	var parts []string
	for _, t := range tally(changes) {
		parts = append(parts, fmt.Sprintf("%d %s", t.Count, t.Kind))
	}
	return cmp.Or(strings.Join(parts, ", "), "no differences")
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

type group struct {
	Compartment string
	Changes     []merge.Change
}

func byCompartment(changes []merge.Change) (groups []group) {
	in := map[string][]merge.Change{}
	for _, c := range changes {
		in[c.Compartment] = append(in[c.Compartment], c)
	}
	for _, path := range slices.Sorted(maps.Keys(in)) {
		groups = append(groups, group{path, in[path]})
	}
	return groups
}

// remarks returns what is said of a change besides its attributes.
func remarks(c merge.Change) (out []string) {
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

func attribute(a merge.Attribute) (style, text string) {
	path := a.Path.String()
	switch {
	case a.Conflict:
		return red, fmt.Sprintf("! %s: %s -> %s, but here %s", path, Value(a.Old), Value(a.New), Value(a.Ours))
	case a.Old == nil:
		return green, fmt.Sprintf("+ %s: %s", path, Value(a.New))
	case a.New == nil:
		return red, fmt.Sprintf("- %s: %s", path, Value(a.Old))
	}
	return "", fmt.Sprintf("~ %s: %s -> %s", path, Value(a.Old), Value(a.New))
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
