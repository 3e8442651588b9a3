// Package importer writes and reads what imports objects without tfsync: import.sh,
// imports.tf and the scripts of CD3.
package importer

import (
	"bytes"
	"cmp"
	_ "embed"
	"strconv"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
)

//go:embed script.sh
var scriptFrame string

// Step is one binding in a script.
type Step struct {
	Address model.Address
	// ID is the import ID, and StateID the id in state where that is another.
	ID, StateID string
	// OldID is the id of a stale entry that the binding replaces.
	OldID string
}

// Script returns import.sh for the estate's resources that have an ID, parents
// first. stateIDs holds the id in state where that is not the import ID. tool
// is "terraform" or "tofu", whichever the script should try first.
func Script(e *model.Estate, stateIDs map[model.Address]string, tool string) []byte {
	var steps []Step
	for _, r := range e.InOrder() {
		if importable(r) {
			steps = append(steps, Step{Address: r.Address, ID: r.ID, StateID: stateIDs[r.Address]})
		}
	}
	const before = "#\n# It finds the code"
	return bytes.Replace(ScriptOf(steps, Setting{Tool: tool}), []byte(before), []byte(caveats(e)+before), 1)
}

// IsScript reports whether a file is one that ScriptOf wrote.
func IsScript(data []byte) bool {
	_, afterShebang, _ := bytes.Cut(data, []byte("\n"))
	return bytes.HasPrefix(afterShebang, []byte("# Written by tfsync."))
}

// Setting is where and how a script runs Terraform. Only Tool is required.
type Setting struct {
	Tool string
	// Dir leads from the script to the folder with the code.
	Dir string
	// Workspace holds the script to the state for which its steps were decided.
	Workspace string
	VarFiles  []string
}

// ScriptOf returns a script that takes the given steps.
func ScriptOf(steps []Step, in Setting) []byte {
	var lines strings.Builder
	for _, s := range steps {
		lines.WriteString(s.command() + "\n")
	}
	// A checkout on Windows may have given the frame CRLF line ends.
	script := strings.ReplaceAll(scriptFrame, "\r\n", "\n")
	if in.Workspace != "" {
		export := "export TF_WORKSPACE=" + ShellQuote(in.Workspace) + "\n"
		script = strings.Replace(script, "\nset -u\n", "\nset -u\n"+export, 1)
	}
	flags := ""
	for _, file := range in.VarFiles {
		flags += ShellQuote("-var-file="+file) + " "
	}
	script = strings.Replace(script, `"$1" "$2";`, flags+`"$1" "$2";`, 1)
	if cmp.Or(in.Dir, ".") != "." {
		script = strings.Replace(script, `"$0")" ||`, `"$0")" && cd -- `+ShellQuote(in.Dir)+" ||", 1)
	}
	if in.Tool == "tofu" {
		const terraformFirst = "command -v terraform || command -v tofu"
		script = strings.Replace(script, terraformFirst, "command -v tofu || command -v terraform", 1)
	}
	return []byte(strings.Replace(script, "\n# STEPS\n", "\n"+lines.String(), 1))
}

// command is the call of the script's adopt function, which takes ADDRESS ID [STATE_ID [OLD_ID]].
func (s Step) command() string {
	args := []string{s.Address.String(), s.ID}
	stateID := asShown(cmp.Or(s.StateID, s.ID))
	if s.OldID != "" {
		args = append(args, stateID, asShown(s.OldID))
	} else if stateID != s.ID {
		args = append(args, stateID)
	}
	command := "adopt"
	for _, arg := range args {
		command += " " + ShellQuote(arg)
	}
	return command
}

// asShown escapes an ID as `terraform show` does.
func asShown(id string) string {
	quoted := strconv.Quote(id)
	return quoted[1 : len(quoted)-1]
}

// ShellQuote makes one word of any text, for a POSIX shell.
func ShellQuote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }
