package catalog

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
)

// Supply writes an argument that the provider requires and does not read, unless Terraform itself stored one.
func (d *Draft) Supply(dotted string, v any) {
	if model.IsEmpty(model.Get(d.State, dotted)) {
		d.Seed(dotted, v)
	}
	d.IgnoreChanges(model.P(dotted)[:1], NotReadBack)
}

// SupplyRequired writes what it can of the required arguments that the provider did not read for a long-tail type:
// those that name the object or its parent, and those that the table says OCI never returns.
func (d *Draft) SupplyRequired(missing []string) {
	t := d.Object.Type
	parts := t.partsOf(d.Object.ID)
	for _, name := range missing {
		value := parts[FieldName(name)]
		// A resource that only configures what OCI made names that object in an argument.
		if noun, isID := strings.CutSuffix(name, "_id"); isID && value == "" && strings.HasSuffix(t.Name, "_"+noun) {
			value = parts["id"]
		}
		if value != "" {
			d.Supply(name, value)
		}
	}
	for _, entry := range t.Unreturned {
		dotted, attribute, isElsewhere := strings.Cut(entry, "=")
		if block, _, isNested := strings.Cut(dotted, "."); isNested {
			d.IgnoreUnreturned(block)
		}
		if isElsewhere {
			d.Supply(dotted, model.Get(d.State, attribute))
		} else if model.IsEmpty(model.Get(d.Config, dotted)) {
			d.AskForSecret(dotted)
		}
	}
}

// partsOf is the reverse of ExpandID. It returns the fields of which an import ID was made.
func (t *Type) partsOf(importID string) map[string]string {
	literals := placeholder.Split(t.ImportID, -1)
	for i, literal := range literals {
		literals[i] = regexp.QuoteMeta(literal)
	}
	values := regexp.MustCompile("^" + strings.Join(literals, "(.+)") + "$").FindStringSubmatch(importID)
	if values == nil {
		return nil
	}
	parts := map[string]string{}
	for i, name := range placeholder.FindAllString(t.ImportID, -1) {
		parts[strings.Trim(name, "{}")], _ = url.PathUnescape(values[i+1])
	}
	return parts
}
