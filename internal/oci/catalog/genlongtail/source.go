package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// source is what the provider's repository says of its types.
type source struct {
	// importIDs are as the documentation gives them.
	importIDs map[string]string
	// dataSources are those with which the provider's exporter lists each type.
	dataSources map[string]string
	// parents are where it looks for each.
	parents map[string][]association
	// reads are the calls that the provider reads each with, where that is one plain get.
	reads map[string]read
}

// association is one place in which the exporter looks for a type.
type association struct {
	parent string
	// arguments map the data source's arguments to the parent's attributes, or to a 'literal'.
	arguments map[string]string
}

var (
	importCommand = regexp.MustCompile(`terraform import \S+\s+"?([^"\n]*)`)
	comment       = regexp.MustCompile(`(?s)/\*.*?\*/|(?m)^\s*//[^\n]*`)
	hints         = regexp.MustCompile(`(?s)var (\w+) = &tf_export.TerraformResourceHints\{(.*?)\n\}`)
	graph         = regexp.MustCompile(`(?s)var \w+ResourceGraph = tf_export.TerraformResourceGraph\{.*?\n\}`)
	graphToken    = regexp.MustCompile(`"(oci_\w+)":\s*\{|TerraformResourceHints:\s+(\w+)|"(\w+)":\s+"([^"]*)"`)
	resourceClass = regexp.MustCompile(`ResourceClass:\s+"(\w+)"`)
	sourceClass   = regexp.MustCompile(`DatasourceClass:\s+"(\w+)"`)
)

func readSource(dir string) (source, error) {
	s := source{importIDs: map[string]string{}, dataSources: map[string]string{}, parents: map[string][]association{}}
	err := eachFile(filepath.Join(dir, "website/docs/r/*"), func(name, text string) {
		page, _, _ := strings.Cut(filepath.Base(name), ".")
		s.importIDs["oci_"+page] = firstGroup(importCommand, text)
	})
	if err != nil {
		return s, err
	}
	s.reads, err = readsOfTypes(dir)
	if err != nil {
		return s, err
	}
	return s, eachFile(filepath.Join(dir, "internal/service/*/*_export.go"), func(_, text string) {
		s.addExporter(comment.ReplaceAllString(text, ""))
	})
}

func eachFile(pattern string, read func(name, text string)) error {
	names, _ := filepath.Glob(pattern)
	if len(names) == 0 {
		return fmt.Errorf("nothing matches %s: give the root of the provider's repository", pattern)
	}
	for _, name := range names {
		text, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		read(name, string(text))
	}
	return nil
}

// addExporter reads one service's file, in which a variable describes each type and a graph gives their parents.
func (s source) addExporter(text string) {
	typeOf := map[string]string{}
	for _, match := range hints.FindAllStringSubmatch(text, -1) {
		name := firstGroup(resourceClass, match[2])
		typeOf[match[1]] = name
		s.dataSources[name] = firstGroup(sourceClass, match[2])
	}
	var current association
	for _, token := range graphToken.FindAllStringSubmatch(strings.Join(graph.FindAllString(text, -1), ""), -1) {
		switch parent, variable := token[1], token[2]; {
		case parent != "":
			current.parent = parent
		case variable != "":
			current.arguments = map[string]string{}
			s.parents[typeOf[variable]] = append(s.parents[typeOf[variable]], current)
		default:
			current.arguments[token[3]] = token[4]
		}
	}
}

func firstGroup(pattern *regexp.Regexp, text string) string {
	if match := pattern.FindStringSubmatch(text); match != nil {
		return strings.TrimSpace(match[1])
	}
	return ""
}
