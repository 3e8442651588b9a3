package plan

import (
	"bytes"
	"encoding/json"
	"regexp"

	tfjson "github.com/hashicorp/terraform-json"
)

// Log is what `plan -json` printed.
type Log struct {
	// Errors can hold secrets in their snippets.
	Errors []tfjson.Diagnostic
	// Empty is set only if the log ran to its summary and names nothing that is
	// pending. Otherwise the saved plan has the answer.
	Empty bool
}

// message is one line of the log.
type message struct {
	Type       string
	Diagnostic tfjson.Diagnostic
	// Changes holds the summary's counts, of which each release has added some.
	Changes map[string]any
	Outputs map[string]struct{ Action string }
}

// ReadLog passes over the lines that are not Terraform's messages.
func ReadLog(output []byte) Log {
	var log Log
	var summarized, pending bool
	for line := range bytes.Lines(output) {
		var m message
		if json.Unmarshal(line, &m) != nil {
			continue
		}
		if m.Diagnostic.Severity == tfjson.DiagnosticSeverityError {
			log.Errors = append(log.Errors, m.Diagnostic)
		}
		summarized = summarized || m.Type == "change_summary"
		pending = pending || m.isPending()
	}
	log.Empty = summarized && !pending && len(log.Errors) == 0
	return log
}

// isPending cannot go by the summary alone, which counts neither moves nor outputs.
func (m message) isPending() bool {
	for _, value := range m.Changes {
		if count, _ := value.(float64); count > 0 {
			return true
		}
	}
	for _, output := range m.Outputs {
		if output.Action != "noop" {
			return true
		}
	}
	return m.Type == "planned_change"
}

// prevented matches each release's wording. A key in the address may hold spaces.
var prevented = regexp.MustCompile(`(?s)^(?:Resource )?(?:instance )?((?:"[^"]*"|\S)+) has .*prevent_destroy`)

// Prevented returns the addresses whose destroy prevent_destroy has turned into an error.
func Prevented(errors []tfjson.Diagnostic) (addresses []string) {
	for _, d := range errors {
		if match := prevented.FindStringSubmatch(d.Detail); match != nil {
			addresses = append(addresses, match[1])
		}
	}
	return addresses
}
