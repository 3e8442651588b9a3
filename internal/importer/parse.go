package importer

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/tfsync/tfsync/internal/model"
)

// maxCommand is the longest command that is read, in bytes. It also bounds how
// deeply the shell parser can nest.
const maxCommand = 16 << 10

// Line is one import command in a user's script.
type Line struct {
	Address  model.Address
	ID       string
	Location string // "file:line"
}

// ParseScript finds the `terraform import` commands in a script such as CD3
// writes. Nothing is executed, so a script must be a plain list of commands:
// what a variable, a loop or a condition would make of it cannot be known.
func ParseScript(name string, src []byte) ([]Line, error) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(src))
	if err != nil || !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return nil, fmt.Errorf("%s is not UTF-8 text: save it as UTF-8", name)
	}
	rows := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	var lines []Line
	for i := 0; i < len(rows); i++ {
		start := i
		for i+1 < len(rows) && strings.HasSuffix(rows[i], `\`) {
			i++
		}
		location := fmt.Sprintf("%s:%d", name, start+1)
		found, err := parseCommands(strings.Join(rows[start:i+1], "\n"), location)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", location, err)
		}
		lines = append(lines, found...)
	}
	return lines, nil
}

func parseCommands(text, location string) (lines []Line, err error) {
	if len(text) > maxCommand {
		return nil, fmt.Errorf("the line is longer than %d bytes: write one import on each line", maxCommand)
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return nil, errors.New("this is not a whole command, and tfsync never runs a script: " +
			"close its quotes, and take out any loop or condition")
	}
	for node := range syntax.Preorder(file) {
		call, ok := node.(*syntax.CallExpr)
		if !ok {
			continue
		}
		args, err := importArgs(call.Args)
		if err != nil {
			return nil, err
		}
		if args == nil {
			continue
		}
		addr, err := model.ParseAddress(args[0])
		if err != nil {
			return nil, fmt.Errorf("%w; in a script, put single quotes around it", err)
		}
		lines = append(lines, Line{Address: addr, ID: args[1], Location: location})
	}
	return lines, nil
}

// importArgs returns the address and ID of an import, or nil for another command.
func importArgs(words []*syntax.Word) ([]string, error) {
	texts := make([]string, len(words))
	allLiteral := true
	for i, word := range words {
		text, isLiteral := literal(word)
		texts[i] = text
		// The tool itself may be in a variable, as in "$TF" import.
		allLiteral = allLiteral && (isLiteral || i == 0)
	}
	if len(texts) == 0 || texts[0] == "echo" || texts[0] == "printf" {
		return nil, nil
	}
	if slices.Index(texts, "workspace") > 0 && (slices.Contains(texts, "select") || slices.Contains(texts, "new")) {
		return nil, errors.New("this sends the imports to another workspace: " +
			"take the line out, and run it yourself first")
	}
	at := slices.Index(texts, "import")
	if at < 1 {
		return nil, nil
	}
	if err := checkTool(texts[at-1]); err != nil {
		return nil, err
	}
	if !allLiteral {
		return nil, errors.New("the import uses a variable or a command's output, and tfsync never runs a script: " +
			"write the value out, in single quotes if it holds a $")
	}
	args := withoutOptions(texts[at+1:])
	if len(args) != 2 || args[1] == "" || strings.ContainsAny(args[1], "\u00a0“”‘’") {
		return nil, errors.New("an import takes one address and one ID: put plain quotes around any that holds a space")
	}
	return args, nil
}

// checkTool looks at the word before "import", which is "" if it is a variable.
func checkTool(word string) error {
	tool := strings.ToLower(word)
	switch {
	case strings.HasPrefix(tool, "-chdir"):
		return errors.New("-chdir sends this import to another folder: take it out, and run tfsync in that folder")
	case tool == "" || tool == "tf" || strings.Contains(tool, "terraform") || strings.Contains(tool, "tofu"):
		return nil
	}
	return fmt.Errorf("%q is not terraform or tofu: start the line with one of them", word)
}

func withoutOptions(args []string) []string {
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		takesValue := slices.Contains([]string{"-var", "-var-file", "-config", "-lock-timeout"}, args[0])
		if takesValue && len(args) > 1 {
			args = args[1:]
		}
		args = args[1:]
	}
	return args
}

// literal removes a word's quotes. It fails if the word has any expansion.
func literal(word *syntax.Word) (string, bool) {
	for node := range syntax.Preorder(word) {
		switch node.(type) {
		case *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
		default:
			return "", false
		}
	}
	// With no ReadDir in the configuration, nothing is matched against files.
	for field, err := range expand.FieldsSeq(&expand.Config{}, word) {
		return field, err == nil
	}
	return "", true
}
