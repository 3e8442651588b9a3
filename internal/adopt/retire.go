package adopt

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/importer"
)

const retireHeader = `#!/bin/sh
# Written by tfsync adopt. Takes what this folder now manages out of the old
# states, and keeps a copy of each. It destroys nothing.
#
# Afterwards the old code would create all of that again: delete it, or switch
# off whatever applies it.
# shellcheck disable=SC1003,SC1112,SC2016
set -eu
umask 077
cd -- "$(dirname -- "$0")"
if [ -e imports.tf ]; then
  echo 'The new state is not complete: run "tfsync import" here first.' >&2
  exit 1
fi
`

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
		out, entries = append(out, steps...), entries[n:]
	}
	return out, nil
}

func retireOne(dir, tool string, s *Source, entries []*Entry) (string, error) {
	var leaving []string
	whole := true
	for _, e := range entries {
		if e.Live != nil || e.Fate == Gone {
			leaving = append(leaving, importer.ShellQuote(e.Old.String()))
		} else if !isInert(e) {
			whole = false
		}
	}
	if len(leaving) == 0 {
		return "", nil
	}
	path := s.Path
	if s.File != "" && whole {
		path = s.File
	}
	way, err := Way(dir, path)
	if err != nil {
		return "", err
	}
	at := importer.ShellQuote(way)
	var b strings.Builder
	b.WriteString("\n")
	if s.Tool == nil {
		b.WriteString("# If this file is a copy from `state pull`, use `state rm` in its own folder instead.\n")
	}
	command := tool + " state rm -state=" + at
	switch {
	case s.File != "" && whole:
		// This also works in a folder that no longer passes init.
		fmt.Fprintf(&b, "[ ! -e %[1]s ] || mv -n -- %[1]s %[2]s\n", at, importer.ShellQuote(way+".retired"))
		return b.String(), nil
	case s.Tool != nil:
		tool = s.Tool.Name() + " -chdir=" + at
		command = tool + " state rm"
		fmt.Fprintf(&b, "[ -s %[2]s/terraform.tfstate.retired ] || %[1]s state pull >%[2]s/terraform.tfstate.retired\n", tool, at)
	}
	// A command line has a limit.
	for some := range slices.Chunk(leaving, 200) {
		fmt.Fprintf(&b, "%s \\\n  %s\n", command, strings.Join(some, " \\\n  "))
	}
	return b.String(), nil
}

// isInert reports whether an entry stands for nothing outside its state.
func isInert(e *Entry) bool {
	return e.Old.Type == "null_resource" || e.Old.Type == "terraform_data" || e.Old.Type == "time_sleep"
}

// Way returns the path that leads from a folder to a file, with slashes.
func Way(dir, path string) (string, error) {
	var ends [2]string
	for i, end := range []string{dir, path} {
		abs, err := filepath.Abs(end)
		if err != nil {
			return "", err
		}
		ends[i] = abs
	}
	way, err := filepath.Rel(ends[0], ends[1])
	if err != nil {
		// They are on different drives.
		way = ends[1]
	}
	return filepath.ToSlash(way), nil
}
