package model

import (
	"slices"
	"strings"
	"unicode"
)

// Phrase joins names into one slug that says nothing twice. Each name loses the words that
// repeat the names before it, so the server "app-1" and its volume "app-1-data" give app_1_data.
// A single name stays whole, whatever it repeats.
func Phrase(names ...string) string {
	var said [][]string
	for _, name := range names {
		words := wordsOf(name)
		for _, earlier := range said {
			words = withoutRepeat(words, earlier)
		}
		if len(said) > 0 {
			words = afterPrevious(words, said[len(said)-1])
		}
		if len(words) > 0 {
			said = append(said, words)
		}
	}
	return strings.Join(slices.Concat(said...), "_")
}

// withoutRepeat takes an earlier name out of words, or else the start that the two share.
func withoutRepeat(words, earlier []string) []string {
	if at := indexOfWords(words, earlier); at >= 0 && !allNumbers(earlier) {
		return slices.Concat(words[:at], words[at+len(earlier):])
	}
	shared := 0
	for shared < min(len(words), len(earlier)) && words[shared] == earlier[shared] {
		shared++
	}
	// After "web-1", the 2 of "web-2" would mean nothing by itself.
	if shared == len(words) || allNumbers(words[:shared]) || !startsWithLetter(words[shared]) {
		return words
	}
	return words[shared:]
}

// afterPrevious takes off the start of words what the name just before them ends with.
func afterPrevious(words, previous []string) []string {
	if !allNumbers(words) && indexOfWords(previous, words) >= 0 {
		return nil
	}
	for n := min(len(words), len(previous)); n > 0; n-- {
		if slices.Equal(words[:n], previous[len(previous)-n:]) && !allNumbers(words[:n]) {
			return words[n:]
		}
	}
	return words
}

func wordsOf(name string) []string {
	return strings.FieldsFunc(Slug(name), func(r rune) bool { return r == '_' })
}

// indexOfWords returns where a run of words starts among others, or -1.
func indexOfWords(words, run []string) int {
	for at := 0; at+len(run) <= len(words); at++ {
		if slices.Equal(words[at:at+len(run)], run) {
			return at
		}
	}
	return -1
}

// allNumbers is true of an IP address or a port. A number that comes twice there must stay.
func allNumbers(words []string) bool {
	return !strings.ContainsFunc(strings.Join(words, ""), unicode.IsLetter)
}

// NounOf is the part of a resource type that says what the thing is, without its service:
// "backend_set" for oci_load_balancer_backend_set.
func NounOf(resourceType string) string {
	name := strings.TrimPrefix(resourceType, "oci_")
	longServices := []string{
		"cloud_guard_", "file_storage_", "health_checks_", "load_balancer_", "network_firewall_",
		"network_load_balancer_",
	}
	for _, service := range longServices {
		if noun, ok := strings.CutPrefix(name, service); ok {
			return noun
		}
	}
	_, noun, _ := strings.Cut(name, "_")
	return noun
}
