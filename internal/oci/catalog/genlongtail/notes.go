package main

import (
	"embed"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
)

//go:embed *.txt
var files embed.FS

// notes hold the text files, which say what cannot be worked out.
type notes struct {
	services, leftOut, owned []group
	// corrections hold, by type, the columns that are given and not derived.
	corrections map[string]map[string]string
}

// group is a heading, and the patterns of the types that it holds for.
type group struct {
	heading  string
	patterns []string
}

func readNotes() notes {
	n := notes{
		services:    readGroups("services.txt"),
		leftOut:     readGroups("left_out.txt"),
		owned:       readGroups("owned.txt"),
		corrections: map[string]map[string]string{},
	}
	for _, name := range []string{"search.txt", "corrections.txt"} {
		for _, line := range linesOf(name) {
			n.addCorrection(strings.Fields(line))
		}
	}
	return n
}

// addCorrection reads a type, followed by columns as name:value.
func (n notes) addCorrection(words []string) {
	name := "oci_" + words[0]
	if n.corrections[name] == nil {
		n.corrections[name] = map[string]string{}
	}
	for _, word := range words[1:] {
		column, value, _ := strings.Cut(word, ":")
		n.corrections[name][column] = value
	}
}

func linesOf(name string) (lines []string) {
	text, _ := files.ReadFile(name)
	for line := range strings.Lines(string(text)) {
		if strings.TrimSpace(line) != "" && !strings.HasPrefix(line, "#") {
			lines = append(lines, line)
		}
	}
	return lines
}

// readGroups reads headings, each followed by indented patterns.
func readGroups(name string) (groups []group) {
	for _, line := range linesOf(name) {
		if !strings.HasPrefix(line, " ") {
			groups = append(groups, group{heading: strings.TrimSpace(line)})
			continue
		}
		last := &groups[len(groups)-1]
		last.patterns = append(last.patterns, strings.Fields(line)...)
	}
	return groups
}

// headingOf returns the heading of the longest pattern that matches a type, or "".
func headingOf(groups []group, resourceType string) (heading string) {
	longest := 0
	for _, g := range groups {
		for _, pattern := range g.patterns {
			if matches(pattern, resourceType) && len(pattern) > longest {
				heading = g.heading
				longest = len(pattern)
			}
		}
	}
	return heading
}

func matches(pattern, resourceType string) bool {
	matched, _ := path.Match("oci_"+pattern, resourceType)
	return matched
}

// check refuses notes on types that the provider does not have.
func (n notes) check(types []string) error {
	var errs []error
	for name := range n.corrections {
		if !slices.Contains(types, name) {
			errs = append(errs, fmt.Errorf("the provider has no type %s", name))
		}
	}
	for _, g := range slices.Concat(n.services, n.leftOut, n.owned) {
		for _, pattern := range g.patterns {
			if !slices.ContainsFunc(types, func(name string) bool { return matches(pattern, name) }) {
				errs = append(errs, fmt.Errorf("%s matches no type", pattern))
			}
		}
	}
	return errors.Join(errs...)
}
