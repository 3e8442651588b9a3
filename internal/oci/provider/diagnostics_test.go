package provider

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/encoding/prototext"

	"github.com/tfsync/tfsync/internal/model"
)

func replyFromText(t *testing.T, text string) message {
	t.Helper()
	reply := newMessage("ReadResource.Response", nil)
	if err := prototext.Unmarshal([]byte(text), reply.Interface()); err != nil {
		t.Fatal(err)
	}
	return reply
}

func TestOnlyErrorsAreDiagnostics(t *testing.T) {
	const warning = `diagnostics { severity: WARNING summary: "deprecated" }`
	if err := diagnosticsOf(replyFromText(t, warning)); err != nil {
		t.Errorf("a warning gives %v", err)
	}
	got := diagnosticsOf(replyFromText(t, warning+`
		diagnostics {
			severity: ERROR summary: "conflict" detail: "with another"
			attribute {
				steps { attribute_name: "rules" } steps { element_key_int: 2 } steps { element_key_string: "k" }
			}
		}
		diagnostics { severity: ERROR summary: "no path" }`))
	want := Diagnostics{
		{Summary: "conflict", Detail: "with another", Path: model.Path{"rules", 2, "k"}},
		{Summary: "no path"},
	}
	if diff := cmp.Diff(error(want), got); diff != "" {
		t.Error(diff)
	}
}

func TestAnAPIErrorIsOneLine(t *testing.T) {
	err := Diagnostics{
		{Summary: "403-NotAllowed, no access \n\nSuggestion: retry\nDocumentation: https://example.com"},
		{Summary: "a second error"},
	}
	if got := err.Error(); got != "403-NotAllowed, no access" {
		t.Errorf("got %q", got)
	}
}

func TestAnErrorQuotesNoCredential(t *testing.T) {
	err := Diagnostics{{Summary: "invalid", Detail: "got https://admin:Tr0ub4dor@example.com/hook"}}
	if got := err.Error(); strings.Contains(got, "Tr0ub4dor") || !strings.HasPrefix(got, "invalid: got") {
		t.Errorf("got %q", got)
	}
}
