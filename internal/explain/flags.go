package explain

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Flags are those of a plan that bear on what is found, or on the commands that fix it.
type Flags struct {
	Targets, VarFiles, Vars []string
}

// ParseFlags reads a plan's flags, and refuses those that would write a file.
func ParseFlags(args []string) (flags Flags, err error) {
	lists := map[string]*[]string{"target": &flags.Targets, "var-file": &flags.VarFiles, "var": &flags.Vars}
	for i, arg := range args {
		if !strings.HasPrefix(arg, "-") {
			continue
		}
		name, value, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		if !hasValue && i+1 < len(args) {
			value = args[i+1]
		}
		switch {
		case slices.Contains([]string{"out", "generate-config-out", "json", "json-into"}, name):
			return flags, fmt.Errorf("explain writes no file and makes its own plan: leave out -%s", name)
		case lists[name] == nil:
		case value == "":
			return flags, fmt.Errorf("-%s needs a value", name)
		default:
			*lists[name] = append(*lists[name], value)
		}
	}
	return flags, nil
}

// VarFileFlags spells the -var-file flags again, for a shell.
func (f Flags) VarFileFlags() (flags []string) {
	for _, file := range f.VarFiles {
		flags = append(flags, flag("-var-file", file))
	}
	return flags
}

// command is a line to paste into a shell, indented as part of a fix.
func (a *analysis) command(verb string, args ...string) string {
	// Without them it would run with the variables' defaults, against the same state.
	if verb == "apply" || verb == "plan" {
		args = append(a.VarFileFlags(), args...)
	}
	return "\n  " + strings.Join(append([]string{a.Tool, verb}, args...), " ")
}

// flag is a flag whose value is quoted for a shell.
func flag(name, value string) string { return name + "=" + ShellWord(value) }

// ShellWord quotes text for a POSIX shell, where it needs that.
func ShellWord(text string) string {
	quoted, err := syntax.Quote(text, syntax.LangBash)
	if err != nil {
		return fmt.Sprintf("%q", text)
	}
	return quoted
}
