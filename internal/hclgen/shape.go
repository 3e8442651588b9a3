package hclgen

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// encoding is a set of the things that the strings of an argument may stand for. A tfvars file holds
// only literals, so references and secrets are encoded as strings, which the table's block resolves.
type encoding uint8

const (
	// "vcn.hub" or "var.ad1", a key of the table's links.
	encodesLinks encoding = 1 << iota
	// "secret.NAME", a key of the secrets variable.
	encodesSecrets
	// "text ${link["vcn.hub"]}".
	encodesTemplates
	// Any text beside links. Without this, what is no OCID must be a link, so
	// that a slip fails the plan and does not replace the resource.
	allowsText
	// The resolver is as earlier releases wrote it for Terraform 1.9, with try and
	// templatestring. It keeps that form, since its texts may use any expression.
	legacyResolver
	// A JSON document, written as the object or list that it stands for. It goes with no other encoding.
	encodesJSON
)

const ocidPrefix = "ocid"

// literalPattern matches the OCIDs that stand for themselves among links.
const literalPattern = `ocid[0-9]+[.][0-9A-Za-z._-]+`

var literalOCID = regexp.MustCompile("^" + literalPattern + "$")

const secretPrefix = "secret."

// shape is the part of a schema that a table uses.
type shape struct {
	// encoded is what the strings of an attribute may stand for.
	encoded encoding
	// fields are the arguments of a block.
	fields map[string]*shape
	// custom is set where a user rewrote the expression, which then stays.
	custom bool
	// detached is set where the expression no longer uses the entry's value.
	detached bool
	// written is set for an argument that the block has already.
	written bool
}

func (s *shape) clone() *shape {
	out := *s
	out.fields = make(map[string]*shape, len(s.fields))
	for name, field := range s.fields {
		out.fields[name] = field.clone()
	}
	return &out
}

// completeRules adds every argument of a security rule. Terraform drops what a
// variable's type lacks, and a rule that loses its ports opens them all.
func (s *shape) completeRules(b *schema.Block) {
	if isRule := b.Fields["protocol"] != nil && b.Fields["tcp_options"] != nil; isRule {
		s.addAll(b)
		return
	}
	for name, field := range s.fields {
		if f := b.Fields[name]; f.IsBlock && !field.custom {
			field.completeRules(f.Elem.Block)
		}
	}
}

// addAll adds every argument of a block, to its full depth.
func (s *shape) addAll(b *schema.Block) {
	for name, f := range b.Fields {
		if s.fields[name] == nil && f.Settable() && !f.Deprecated && name != "id" && !lang.IsMeta(name) {
			s.fields[name] = newShape()
		}
		if field := s.fields[name]; field != nil && f.IsBlock && !field.custom {
			field.addAll(f.Elem.Block)
		}
	}
}

func newShape() *shape { return &shape{fields: map[string]*shape{}} }

// grow makes room for a configuration.
func (s *shape) grow(b *schema.Block, config model.Object) error {
	for name, v := range config {
		f := b.Fields[name]
		if v == nil || f == nil || f.IsBlock && len(elements(v)) == 0 {
			continue
		}
		if s.fields[name] == nil {
			s.fields[name] = newShape()
		}
		if err := s.fields[name].growArgument(f, v); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func (s *shape) growArgument(f *schema.Field, v any) error {
	if s.custom {
		return nil
	}
	if !f.IsBlock {
		return s.growValue(f, v)
	}
	for _, element := range elements(v) {
		if err := s.grow(f.Elem.Block, fields(element)); err != nil {
			return err
		}
	}
	return nil
}

func (s *shape) growValue(f *schema.Field, v any) error {
	switch v := v.(type) {
	case []any:
		for i, e := range v {
			if err := s.growValue(f.Step(i), e); err != nil {
				return err
			}
		}
		return nil
	case model.Object:
		for key, e := range v {
			if err := s.growValue(f.Step(key), e); err != nil {
				return err
			}
		}
		return nil
	case model.Ref, model.Input:
		s.encoded |= encodesLinks
	case model.Secret:
		s.encoded |= encodesSecrets
	case model.Template:
		s.encoded |= encodesTemplates
	case model.Opaque:
		return fmt.Errorf("a tfvars file cannot hold the expression %s", v.Source)
	default:
		return nil
	}
	if f == nil || f.Elem != nil || f.Block != nil {
		return fmt.Errorf("a tfvars file cannot hold a reference to a whole collection")
	}
	return nil
}

// findJSON lets the new arguments that hold a JSON document take it as an object.
func (s *shape) findJSON(b *schema.Block, config model.Object) {
	for name, field := range s.fields {
		f := b.Fields[name]
		switch {
		case field.custom:
			continue
		case f.IsBlock:
			for _, element := range elements(config[name]) {
				field.findJSON(f.Elem.Block, fields(element))
			}
		case !field.written && field.encoded == 0 && documentOf(f, config[name]) != nil:
			field.encoded = encodesJSON
		}
	}
}

// escape makes room for a configuration's plain text among links and secrets.
// Where it would be taken for one, only a template can say otherwise.
func (s *shape) escape(config model.Object, schemas schema.Source) {
	for name, field := range s.fields {
		switch {
		case len(field.fields) > 0:
			for _, element := range elements(config[name]) {
				field.escape(fields(element), schemas)
			}
		case field.encoded != 0 && !field.custom:
			field.escapeArgument(name, config[name], schemas)
		}
	}
}

func (s *shape) escapeArgument(name string, v any, schemas schema.Source) {
	if s.encoded != encodesJSON {
		s.encoded &^= encodesJSON
	}
	onlyIDs := isID(name)
	model.Walk(v, func(_ model.Path, leaf any) {
		switch leaf := leaf.(type) {
		case string:
			onlyIDs = onlyIDs && literalOCID.MatchString(leaf)
			if s.misreads(leaf, schemas) {
				s.encoded |= encodesTemplates
			}
		case bool, model.Number:
			onlyIDs = false
		}
	})
	if s.encoded&encodesLinks != 0 && (!onlyIDs || s.encoded != encodesLinks) {
		s.encoded |= allowsText
	}
}

func isID(name string) bool { return strings.HasSuffix(name, "_id") || strings.HasSuffix(name, "_ids") }

// misreads reports whether the resolver would take plain text for a link or a secret.
func (s *shape) misreads(text string, schemas schema.Source) bool {
	return s.encoded&encodesSecrets != 0 && strings.HasPrefix(text, secretPrefix) ||
		s.encoded&encodesLinks != 0 && looksLikeLink(text, schemas)
}

func looksLikeLink(text string, schemas schema.Source) bool {
	kind, _, dotted := strings.Cut(text, ".")
	if !dotted || !isBareKey(kind) || strings.HasPrefix(kind, ocidPrefix) {
		return false
	}
	for _, prefix := range typePrefixes {
		if schemas(prefix+kind) != nil {
			return true
		}
	}
	return kind == "var"
}

// encode returns a configuration as a tfvars file holds it.
func (s *shape) encode(b *schema.Block, config model.Object, schemas schema.Source) model.Object {
	out := make(model.Object, len(config))
	for name, v := range config {
		f, field := b.Fields[name], s.fields[name]
		if field == nil {
			field = newShape()
		}
		switch {
		case v == nil || f == nil || field.detached:
			continue
		case !f.IsBlock && field.encoded == 0:
			out[name] = v
		case field.encoded == encodesJSON:
			out[name] = v
			if document := documentOf(f, v); document != nil {
				out[name] = document
			}
		case !f.IsBlock:
			out[name] = model.Map(v, func(_ model.Path, leaf any) any { return field.encodeLeaf(leaf, schemas) })
		case len(elements(v)) > 0:
			blocks := make([]any, len(elements(v)))
			for i, element := range elements(v) {
				blocks[i] = field.encode(f.Elem.Block, fields(element), schemas)
			}
			out[name] = blocks
			if f.MaxItems == 1 {
				out[name] = blocks[0]
			}
		}
	}
	return out
}

func (s *shape) encodeLeaf(leaf any, schemas schema.Source) any {
	switch v := leaf.(type) {
	case model.Ref, model.Input:
		if s.encoded&encodesLinks == 0 {
			return s.encodeTemplate(model.Template{v})
		}
		return linkKey(v)
	case model.Secret:
		return secretPrefix + v.Name
	case model.Template:
		return s.escapeStart(s.encodeTemplate(v), schemas)
	case string:
		if s.encoded&encodesTemplates != 0 {
			return s.escapeStart(s.encodeTemplate(model.Template{v}), schemas)
		}
	}
	return leaf
}

// escapeStart starts a template with an empty sequence if it looks like a key, or
// starts with a byte-order mark, which the parser would drop.
func (s *shape) escapeStart(template string, schemas schema.Source) string {
	if s.misreads(template, schemas) || strings.HasPrefix(template, "\ufeff") {
		return emptySequence + template
	}
	return template
}

// encodedText writes a value that encode returned, or a part of one.
func encodedText(f *schema.Field, v any) string {
	if f == nil || !f.IsBlock && f.Kind != schema.Object {
		return valueText(f, v)
	}
	if blocks, ok := v.([]any); ok {
		items := make([]string, len(blocks))
		for i, element := range blocks {
			items[i] = encodedText(f.Elem, element)
		}
		return list(items)
	}
	if f.IsBlock {
		f = f.Elem
	}
	var out lines
	for _, name := range ordered(f.Block, fields(v)) {
		out.attr(name, encodedText(f.Step(name), fields(v)[name]))
	}
	return out.braces()
}
