package exec

import (
	"bytes"
	"os"
	"regexp"
	"strings"
)

// The GitHub actions setup-terraform and setup-opentofu put a wrapper in the
// binary's place, which hides exit code 2. Older ones also print the command
// first, send standard error to standard output, and end with workflow commands
// such as "::debug::stdout: ...", which repeat each stream on one line.

// wrapperEnv keeps a wrapper from storing all that Terraform prints, state
// included, as an output of the job's step.
const wrapperEnv = "GITHUB_OUTPUT=" + os.DevNull

// workflowCommand finds where a wrapper's own lines begin. The first follows
// Terraform's last byte, which need not be a line's end.
var workflowCommand = regexp.MustCompile(
	`(?m)::debug::\w+ exited with code \d+\.\r?$|^::(debug|error|warning|set-output)[: ]`)

// unwrap returns a command's two streams as Terraform wrote them.
func unwrap(stdout []byte, stderr string) ([]byte, string) {
	if bytes.HasPrefix(stdout, []byte("[command]")) {
		_, stdout, _ = bytes.Cut(stdout, []byte("\n"))
	}
	// The search is slow, and a large plan is a hundred megabytes.
	marked := bytes.HasPrefix(stdout, []byte("::")) || bytes.Contains(stdout, []byte("\n::"))
	if !marked {
		return stdout, stderr
	}
	at := workflowCommand.FindIndex(stdout)
	if at == nil {
		return stdout, stderr
	}
	own, added := stdout[:at[0]], stdout[at[0]:]
	_, repeated, found := bytes.Cut(added, []byte("\n::debug::stderr: "))
	if !found || stderr != "" {
		return own, stderr
	}
	repeated, _, _ = bytes.Cut(repeated, []byte("\n"))
	unescape := strings.NewReplacer("%0A", "\n", "%0D", "\r", "%25", "%", "\r", "")
	stderr = unescape.Replace(string(repeated))
	return bytes.Replace(own, []byte(stderr), nil, 1), stderr
}
