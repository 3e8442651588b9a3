package exec

import (
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/secret"
)

// withoutSecrets masks what a diagnostic quotes. The provider does not know
// which values are sensitive, and repeats those that it refuses.
func withoutSecrets(d tfjson.Diagnostic) tfjson.Diagnostic {
	redact := secret.Redact
	inSecretsFile := d.Range != nil && d.Range.Filename == project.SecretsFile
	if inSecretsFile || d.Snippet != nil && strings.Contains(d.Snippet.Code, "var.secrets") {
		redact = secret.RedactQuoted
	}
	d.Summary = redact(d.Summary)
	d.Detail = redact(d.Detail)
	return d
}
