package adopt

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/importer"
	"github.com/tfsync/tfsync/internal/oci/stacks"
	"github.com/tfsync/tfsync/internal/project"
)

const retireHeader = `#!/bin/sh
# Written by tfsync adopt. Takes what this folder now manages out of the old
# states, and keeps a copy of each. It destroys nothing.
#
# Afterwards the old code would create all of that again: delete it, or switch
# off whatever applies it.
# shellcheck disable=SC1003,SC1112,SC2016,SC2317,SC2329
set -eu
umask 077
cd -- "$(dirname -- "$0")"
if [ -e imports.tf ]; then
  echo 'The new state is not complete: run "tfsync import" here first.' >&2
  exit 1
fi

# Runs a "state rm". What an earlier run removed is no error.
remove() {
  said=$("$@" 2>&1) && echo "$said" && return
  case $said in *'No matching objects'*) return 0 ;; esac
  echo "$said" >&2
  exit 1
}

set_aside() {
  [ -e "$1" ] || return 0
  [ -e "$1.retired" ] || { mv -- "$1" "$1.retired"; return; }
  echo "$1.retired exists already: move it away, and run this again." >&2
  exit 1
}

# A state file is edited from an empty folder, so its own need not pass init.
empty=$(mktemp -d)
trap 'rm -rf -- "$empty"' EXIT
unset TF_WORKSPACE TF_DATA_DIR
`

// mostInOneCommand keeps the addresses within the limit of a command line.
const mostInOneCommand = 200

// Retire returns the script that retires the old states, to be kept in dir.
func Retire(dir, tool string, entries []*Entry) ([]byte, error) {
	out := []byte(retireHeader)
	for len(entries) > 0 {
		s := entries[0].source
		n := slices.IndexFunc(entries, func(e *Entry) bool { return e.source != s })
		if n < 0 {
			n = len(entries)
		}
		steps, err := retireOne(dir, tool, s, entries[:n])
		if err != nil {
			return nil, err
		}
		out = append(out, steps...)
		entries = entries[n:]
	}
	return out, nil
}

// retireOne returns the script's lines for one state.
func retireOne(dir, tool string, s *Source, entries []*Entry) (string, error) {
	var leaving []string
	staying := 0
	for _, e := range entries {
		if e.Live != nil || e.Fate == Gone {
			leaving = append(leaving, importer.ShellQuote(e.Old.String()))
		} else if !isInert(e) {
			staying++
		}
	}
	if len(leaving) == 0 {
		return "", nil
	}
	if s.Stack != nil {
		return printSteps(stackSteps(s.Stack, tool, leaving, staying)), nil
	}
	way, err := project.Way(dir, cmp.Or(s.File, s.Path))
	if err != nil {
		return "", err
	}
	at := importer.ShellQuote(way)
	var b strings.Builder
	b.WriteString("\n")
	if s.Tool == nil {
		b.WriteString("# If this file is a copy from `state pull`, use `state rm` in its own folder instead.\n")
	} else {
		tool = s.Tool.Name()
	}
	var command string
	switch {
	case s.File != "" && staying == 0:
		fmt.Fprintf(&b, "set_aside %s\n", at)
		return b.String(), nil
	case s.File != "":
		fmt.Fprintf(&b, "[ -s %[1]s.retired ] || cp -- %[1]s %[1]s.retired\n", at)
		if !filepath.IsAbs(way) {
			at = `"$PWD"/` + at
		}
		command = fmt.Sprintf(`remove %s -chdir="$empty" state rm -no-color -state=%s`, tool, at)
	default:
		// Someone may select another workspace there before this runs.
		tool = fmt.Sprintf("env TF_WORKSPACE=%s %s -chdir=%s", importer.ShellQuote(s.Workspace), tool, at)
		command = "remove " + tool + " state rm -no-color"
		fmt.Fprintf(&b, "[ -s %[2]s ] || %[1]s state pull >%[2]s\n", tool, at+"/terraform.tfstate.retired")
	}
	for some := range slices.Chunk(leaving, mostInOneCommand) {
		fmt.Fprintf(&b, "%s \\\n  %s\n", command, strings.Join(some, " \\\n  "))
	}
	return b.String(), nil
}

// stackSteps says how to retire a Resource Manager stack, in which some resources may be staying.
func stackSteps(stack *stacks.Stack, tool string, leaving []string, staying int) []string {
	flags := "--region " + importer.ShellQuote(stack.Region) + " --stack-id " + stack.ID
	lines := []string{"Stack " + stack.ID + " is yours to retire. Never run a destroy job on it."}
	if staying == 0 {
		return append(lines,
			"Delete it, which leaves its resources as they are:",
			"  oci resource-manager stack delete "+flags)
	}
	lines = append(lines,
		"It keeps what was not taken. "+
			"In an empty folder, remove the adopted objects from its state, which holds secrets:",
		"  oci resource-manager stack get-stack-tf-state "+flags+" --file stack.tfstate")
	for some := range slices.Chunk(leaving, mostInOneCommand) {
		lines = append(lines, "  "+tool+" state rm -state=stack.tfstate "+strings.Join(some, " "))
	}
	return append(lines,
		"  oci resource-manager job create-import-tf-state-job "+flags+" --tf-state-file stack.tfstate")
}

// printSteps returns commands that print some steps and run none, since those change the cloud.
func printSteps(lines []string) string {
	var b strings.Builder
	b.WriteString("\n")
	for _, line := range lines {
		b.WriteString("printf '%s\\n' " + importer.ShellQuote(line) + "\n")
	}
	return b.String()
}

// isInert reports whether an entry stands for nothing outside its state.
func isInert(e *Entry) bool {
	return e.Old.Type == "null_resource" || e.Old.Type == "terraform_data" || e.Old.Type == "time_sleep"
}
