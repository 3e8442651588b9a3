package catalog

import (
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/secret"
)

// Draft is a resource between the provider's read and its check. Its values
// are plain, apart from secrets.
type Draft struct {
	// Object has no Doc if the resource was not listed.
	Object        *Object
	State, Config model.Object
	Ignore        []model.Ignore
	Guards        model.Guards
	// ownSeeds holds, by dotted path, what the provider read where SeedForOwnCode wrote.
	ownSeeds map[string]any
}

// NotReadBack is the usual reason to ignore an attribute.
const NotReadBack = "the provider cannot read it back"

// Set writes an argument; nil leaves it out.
func (d *Draft) Set(dotted string, v any) { d.Config = model.P(dotted).Set(d.Config, v) }

// Seed puts a value that the provider never reads into both code and state.
// If a change to it forces replacement, use SeedAndIgnore: the import script and
// import blocks cannot seed.
func (d *Draft) Seed(dotted string, v any) {
	d.Set(dotted, v)
	d.State = model.P(dotted).Set(d.State, v)
}

// SeedAndIgnore is Seed with an entry in ignore_changes.
func (d *Draft) SeedAndIgnore(dotted string, v any) {
	d.Seed(dotted, v)
	d.IgnoreChanges(model.P(dotted), NotReadBack)
}

// IgnoreChanges adds an attribute to ignore_changes.
func (d *Draft) IgnoreChanges(path model.Path, reason string) {
	if !slices.ContainsFunc(d.Ignore, func(i model.Ignore) bool { return path.HasPrefix(i.Path) }) {
		d.Ignore = append(d.Ignore, model.Ignore{Path: path, Reason: reason})
	}
}

// AskForSecret gives a place in the secrets file to a value that creating the resource needs,
// and that OCI never returns.
func (d *Draft) AskForSecret(dotted string) { d.AskForSecretAt(model.P(dotted)) }

// AskForSecretAt is AskForSecret for a path.
func (d *Draft) AskForSecretAt(at model.Path) {
	// State has the value if Terraform created the resource.
	known, _ := at.Get(d.State).(string)
	d.Config = at.Set(d.Config, model.Secret{Value: known})
	d.IgnoreChanges(at, secret.ReasonNeverReturned)
}

// IgnoreUnreturned ignores the whole of a block that is only there for such a value.
func (d *Draft) IgnoreUnreturned(block string) {
	d.IgnoreChanges(model.P(block), secret.ReasonNeverReturned)
}

// Omit leaves out the arguments that match a pattern and hold a value which
// only means "not set".
func (d *Draft) Omit(pattern string, unset any) {
	model.Walk(d.Config, func(at model.Path, leaf any) {
		if leaf == unset && at.Pattern() == pattern {
			d.Config = at.Set(d.Config, nil)
		}
	})
}

// OmitZeros is Omit for numbers in nested blocks, where state has no null.
func (d *Draft) OmitZeros(patterns ...string) {
	for _, pattern := range patterns {
		d.Omit(pattern, model.Number("0"))
	}
}

// OmitUnreadableTags leaves out the defined tags that the provider cannot read.
func (d *Draft) OmitUnreadableTags() {
	if d.Object.HasUnreadableTags() {
		d.Set("defined_tags", nil)
	}
}

// HasUnreadableTags reports whether one of the defined tags is no string. The
// provider then reads a part of them, and another part each time.
func (i *Item) HasUnreadableTags() (found bool) {
	model.Walk(i.Doc["definedTags"], func(at model.Path, leaf any) {
		if _, isText := leaf.(string); !isText && len(at) == 2 && leaf != nil {
			found = true
		}
	})
	return found
}

// AutomaticTags are the defined tags that OCI adds to each new resource. The
// code leaves them out, and the provider is told to ignore them.
func AutomaticTags() []string { return []string{"Oracle-Tags.CreatedBy", "Oracle-Tags.CreatedOn"} }

// IsAutomaticTag reports whether a "Namespace.Key" is one of AutomaticTags. OCI ignores the case of both parts.
func IsAutomaticTag(key string) bool {
	return slices.ContainsFunc(AutomaticTags(), func(tag string) bool { return strings.EqualFold(tag, key) })
}

// IgnoredTags is the provider's ignore_defined_tags. The provider matches a
// tag's path minus its first step, so nested maps need entries of their own.
func IgnoredTags() []string {
	var tags []string
	for _, prefix := range []string{"", "0.defined_tags.", "0.database.0.defined_tags."} {
		for _, tag := range AutomaticTags() {
			tags = append(tags, prefix+tag)
		}
	}
	return tags
}
