package provider

import (
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/secret"
)

// Diagnostic is one error that the provider reported.
type Diagnostic struct {
	Summary, Detail string
	// Path is the attribute at fault, as far as the provider names one.
	Path model.Path
}

// Diagnostics is the error of a call that the provider answered and refused.
type Diagnostics []Diagnostic

// Error gives the first error on one line. The provider's API errors run to a
// dozen lines, of which the code and the message say what went wrong.
func (d Diagnostics) Error() string {
	var kept []string
	for line := range strings.Lines(d[0].Summary + "\n" + d[0].Detail) {
		if strings.HasPrefix(line, "Suggestion:") {
			break
		}
		if text := strings.TrimSpace(line); text != "" {
			kept = append(kept, text)
		}
	}
	return secret.Redact(strings.Join(kept, ": "))
}

// diagnosticsOf returns the errors in a reply, or nil. Warnings are dropped.
func diagnosticsOf(reply message) error {
	const severityError = 1
	var all Diagnostics
	for _, d := range reply.list("diagnostics") {
		if d.get("severity").Enum() == severityError {
			all = append(all, Diagnostic{
				Summary: d.get("summary").String(),
				Detail:  d.get("detail").String(),
				Path:    pathOf(d.child("attribute")),
			})
		}
	}
	if all == nil {
		return nil
	}
	return all
}

// pathOf converts an AttributePath message.
func pathOf(m message) model.Path {
	var path model.Path
	for _, step := range m.list("steps") {
		// A step is one of an attribute's name, a map's key and a list's index.
		selector := step.WhichOneof(step.Descriptor().Oneofs().ByName("selector"))
		switch v := step.Get(selector).Interface().(type) {
		case int64:
			path = append(path, int(v))
		default:
			path = append(path, v)
		}
	}
	return path
}
