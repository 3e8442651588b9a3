package guides

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// root is the top of the repository. Pages are named by their paths from there.
const root = "../.."

// page is a Markdown file, taken apart.
type page struct {
	// prose is the lines outside code blocks.
	prose []string
	// examples are the tfsync commands in its code blocks, in their order.
	examples []example
}

type example struct {
	// command has no prompt and no comment.
	command string
	// output is what a console block shows below the command.
	output []string
}

func pageNames(t *testing.T) []string {
	t.Helper()
	var names []string
	for _, pattern := range []string{"*.md", "docs/*.md"} {
		paths, err := filepath.Glob(filepath.Join(root, pattern))
		if err != nil || len(paths) == 0 {
			t.Fatalf("no page matches %s: %v", pattern, err)
		}
		for _, path := range paths {
			names = append(names, strings.TrimPrefix(filepath.ToSlash(path), root+"/"))
		}
	}
	return names
}

func readPage(t *testing.T, name string) page {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(root, name))
	if err != nil {
		t.Fatal(err)
	}
	var p page
	// Every second part lies between two fences.
	for i, part := range regexp.MustCompile("(?m)^ *```.*$").Split(string(text), -1) {
		if i%2 == 1 {
			p.examples = append(p.examples, examplesIn(part)...)
			continue
		}
		for line := range strings.Lines(part) {
			if strings.HasPrefix(line, "    ") {
				p.examples = append(p.examples, examplesIn(line)...)
			} else {
				p.prose = append(p.prose, line)
			}
		}
	}
	return p
}

// examplesIn reads a code block. Only a command with a prompt has output below it.
func examplesIn(block string) (examples []example) {
	isOutput := false
	for line := range strings.Lines(block) {
		line = strings.TrimSpace(line)
		typed, hasPrompt := strings.CutPrefix(line, "$ ")
		switch {
		case isOutput && !hasPrompt:
			last := &examples[len(examples)-1]
			last.output = append(last.output, line)
		case strings.HasPrefix(typed, "tfsync "):
			command, _, _ := strings.Cut(typed, " #")
			command, _, _ = strings.Cut(command, " || ")
			examples = append(examples, example{command: strings.TrimSpace(command)})
			isOutput = hasPrompt
		default:
			isOutput = false
		}
	}
	return examples
}

// missingLine returns the first line of the example's output that a run did not print in that order, or "".
// Spacing and times may differ, and "..." stands for any text.
func (e example) missingLine(printed string) string {
	clock := regexp.MustCompile(`\d{4}-\d\d-\d\d \d\d:\d\d UTC`)
	plain := func(line string) string { return clock.ReplaceAllString(strings.Join(strings.Fields(line), " "), "") }
	var lines []string
	for line := range strings.Lines(printed) {
		lines = append(lines, plain(line))
	}
	rest := strings.Join(lines, "\n")
	for _, line := range e.output {
		if line == "" || line == "..." {
			continue
		}
		pattern := strings.ReplaceAll(regexp.QuoteMeta(plain(line)), `\.\.\.`, ".*")
		match := regexp.MustCompile("(?m)^" + pattern + "$").FindStringIndex(rest)
		if match == nil {
			return line
		}
		rest = rest[match[1]:]
	}
	return ""
}

func TestQuotedOutputIsComparedLineByLine(t *testing.T) {
	shown := examplesIn("$ tfsync status # look\nnew   ocid1...\n...\nat 2027-01-02 05:40 UTC\n$ git diff\nother\n")
	if len(shown) != 1 || shown[0].command != "tfsync status" {
		t.Fatalf("the block has the examples %q", shown)
	}
	for printed, want := range map[string]string{
		"  new ocid1.vcn\nmore\nat 2030-11-12 13:14 UTC\n": "",
		"renew ocid1.vcn\nat 2030-11-12 13:14 UTC\n":       "new   ocid1...",
		"at 2030-11-12 13:14 UTC\nnew ocid1.vcn\n":         "at 2027-01-02 05:40 UTC",
	} {
		if got := shown[0].missingLine(printed); got != want {
			t.Errorf("%q lacks %q, want %q", printed, got, want)
		}
	}
}
