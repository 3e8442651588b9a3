package model

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/didyoumean"
)

// NameTemplate is a convention for labels, such as "{compartment}_{name}". The empty one gives the default name.
type NameTemplate string

// NameFields are what a template can say of a resource. Any of them may be empty.
type NameFields struct {
	// Name is the resource's default name.
	Name   string
	Parent string
	// Compartment is a path, such as "Apps::Prod".
	Compartment string
	// Region is an identifier, such as "us-ashburn-1".
	Region string
	// Type is the Terraform type.
	Type string
	// Tag returns the value of "Key" or "Namespace.Key".
	Tag func(key string) string
}

var (
	// templatePiece matches a field, the text between fields, or a brace that is alone.
	templatePiece = regexp.MustCompile(`\{[^{}]*\}|[^{}]+|[{}]`)
	templateText  = regexp.MustCompile(`^[\pL\d_ -]+$`)
)

const tagField = "{tag:"

func (f NameFields) byField() map[string]string {
	path := strings.Split(f.Compartment, "::")
	return map[string]string{
		"{name}":             f.Name,
		"{parent}":           f.Parent,
		"{compartment}":      path[len(path)-1],
		"{compartment_path}": f.Compartment,
		"{region}":           City(f.Region),
		"{type}":             NounOf(f.Type),
	}
}

// City is the middle of a region's identifier: "ashburn".
func City(region string) string {
	_, city, _ := strings.Cut(strings.TrimSuffix(region, "-1"), "-")
	return city
}

// Check says what is wrong with a template, if anything.
func (t NameTemplate) Check() error {
	fields := append(slices.Sorted(maps.Keys(NameFields{}.byField())), tagField+"KEY}")
	choices := "the fields are " + strings.Join(fields, ", ")
	for _, piece := range templatePiece.FindAllString(string(t), -1) {
		key, isTag := tagKey(piece)
		switch {
		case piece == "{" || piece == "}":
			return fmt.Errorf("%q has a %s without its partner: write a field as {name}", t, piece)
		case isTag && key == "":
			return fmt.Errorf("%q names no tag: write {tag:Key} or {tag:Namespace.Key}", t)
		case isTag || slices.Contains(fields, piece):
			continue
		case strings.HasPrefix(piece, "{"):
			return fmt.Errorf("%q has no field %s%s: %s", t, piece, didyoumean.Hint(piece, fields), choices)
		case !templateText.MatchString(piece):
			const advice = "between fields, use letters, digits and _"
			return fmt.Errorf("%q has %q, which cannot be in an address: %s", t, piece, advice)
		}
	}
	if t != "" && !strings.Contains(string(t), "{") {
		return fmt.Errorf("%q has no field, and so would give every resource one name: %s", t, choices)
	}
	return nil
}

func tagKey(piece string) (key string, isTag bool) {
	key, isTag = strings.CutPrefix(piece, tagField)
	return strings.TrimSpace(strings.TrimSuffix(key, "}")), isTag
}

// TagKeys returns the tags that a template uses.
func (t NameTemplate) TagKeys() (keys []string) {
	for _, piece := range templatePiece.FindAllString(string(t), -1) {
		if key, isTag := tagKey(piece); isTag {
			keys = append(keys, key)
		}
	}
	return keys
}

// Expand returns the name that a template gives. A field with no value is left out, and the
// default name stands in where none has one.
func (t NameTemplate) Expand(f NameFields) string {
	values := f.byField()
	var parts []string
	filled := false
	for _, piece := range templatePiece.FindAllString(string(t), -1) {
		if !strings.HasPrefix(piece, "{") {
			parts = append(parts, piece)
			continue
		}
		value := values[piece]
		if key, isTag := tagKey(piece); isTag {
			value = f.Tag(key)
		}
		filled = filled || Slug(value) != ""
		// A field that only repeats earlier words is left out, except the name, which tells resources apart.
		if piece == "{name}" || indexOfWords(wordsOf(Phrase(parts...)), wordsOf(value)) < 0 {
			parts = append(parts, value)
		}
	}
	if !filled {
		parts = append(parts, f.Name)
	}
	return Phrase(parts...)
}
