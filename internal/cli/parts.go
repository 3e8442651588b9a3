package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/project"
)

// inParts makes a command, at the top of a split export, run in each part.
func (c *command) inParts(cmd *cobra.Command) *cobra.Command {
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		dir := c.options(beforeDash(cmd, args)).Dir
		parts, finished, err := app.Parts(dir)
		switch {
		case err != nil:
			return err
		case len(parts) == 0 || !finished && cmd.Flags().Changed("split"):
			return run(cmd, args)
		case !finished:
			return fmt.Errorf("the split export in %s is not finished: run the same `tfsync export --split` again", dir)
		}
		return c.runParts(cmd, parts, func(part project.Part) error {
			c.part = part.Dir
			return run(cmd, args)
		})
	}
	return cmd
}

// runParts runs a command in each part. With --json, it prints one result for them all.
func (c *command) runParts(cmd *cobra.Command, parts []project.Part, run func(project.Part) error) error {
	flags, err := readPartFlags(cmd.Flags(), parts)
	if err != nil {
		return err
	}
	joined := joinedJSON{}
	var failures []error
	for _, part := range parts {
		if cmd.Context().Err() != nil {
			break
		}
		if !flags.concern(part) {
			continue
		}
		if err := flags.setFor(part); err != nil {
			return err
		}
		c.collect = func(result any) error { return joined.add(filepath.Base(part.Dir), result) }
		if !c.json {
			printPartTitle(c.stdout, part.Dir)
		}
		// A failure in one part does not stop the others.
		if err := run(part); err != nil {
			c.endProgress()
			failures = append(failures, fmt.Errorf("%s: %w", part.Dir, err))
		}
	}
	if err := errors.Join(append(failures, cmd.Context().Err())...); err != nil {
		return err
	}
	if c.json {
		return c.printJSON(joined)
	}
	return nil
}

func printPartTitle(w io.Writer, dir string) { fmt.Fprintf(w, "== %s\n", dir) }

// partFlags holds, as the user typed them, the flags whose values differ from part to part.
type partFlags struct {
	// files are the flags that name an output file. Each part writes a file of its own.
	files map[*pflag.Flag]string
	// addresses are the flags that list addresses. Each part gets only those that it holds.
	addresses map[*pflag.Flag][]string
}

// readPartFlags refuses the flags that cannot be divided among the parts.
func readPartFlags(flags *pflag.FlagSet, parts []project.Part) (partFlags, error) {
	read := partFlags{files: map[*pflag.Flag]string{}, addresses: map[*pflag.Flag][]string{}}
	var given []*pflag.Flag
	flags.Visit(func(flag *pflag.Flag) { given = append(given, flag) })
	for _, flag := range given {
		switch flag.Name {
		case "html", "markdown", "patch", "emit":
			read.files[flag] = flag.Value.String()
		case "plan", "script", "workbook", "skip-state", "only", "skip", "reject":
			return read, fmt.Errorf("--%s is for one folder: name one of the parts, such as %s",
				flag.Name, parts[0].Dir)
		case "address", "bind":
			texts := flag.Value.(pflag.SliceValue).GetSlice()
			for _, text := range texts {
				if n := countHolders(parts, text); n != 1 {
					return read, fmt.Errorf("--%s %s: %d of the parts have that address: "+
						"check it, and name the part's folder", flag.Name, text, n)
				}
			}
			read.addresses[flag] = texts
		}
	}
	return read, nil
}

// concern reports whether a part has anything to do: with --address, only if it holds one of the addresses.
func (f partFlags) concern(part project.Part) bool {
	for flag, texts := range f.addresses {
		if flag.Name == "address" {
			return len(heldBy(part, texts)) > 0
		}
	}
	return true
}

// setFor gives the flags their values for one part.
func (f partFlags) setFor(part project.Part) error {
	var errs []error
	for flag, file := range f.files {
		ext := filepath.Ext(file)
		own := strings.TrimSuffix(file, ext) + "-" + filepath.Base(part.Dir) + ext
		errs = append(errs, flag.Value.Set(own))
	}
	for flag, texts := range f.addresses {
		errs = append(errs, flag.Value.(pflag.SliceValue).Replace(heldBy(part, texts)))
	}
	return errors.Join(errs...)
}

// holds reports whether a part has the address in "ADDRESS" or "ADDRESS=ID".
func holds(part project.Part, text string) bool {
	addr, _ := app.SplitBind(text)
	return part.Lock.Entries[addr] != nil
}

func heldBy(part project.Part, texts []string) []string {
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return !holds(part, text) })
}

func countHolders(parts []project.Part, text string) (n int) {
	for _, part := range parts {
		if holds(part, text) {
			n++
		}
	}
	return n
}

type jsonObject = map[string]json.RawMessage

// joinedJSON is the result of all parts, in the shape of one folder's: their lists of objects
// are joined, each object with its "part", and their other fields are under "parts".
type joinedJSON map[string][]jsonObject

func (j joinedJSON) add(part string, result any) error {
	data, err := json.Marshal(result)
	if err != nil {
		return err
	}
	var fields jsonObject
	if err := json.Unmarshal(data, &fields); err != nil {
		return err
	}
	name, _ := json.Marshal(part)
	rest := jsonObject{"part": name}
	for key, value := range fields {
		var items []jsonObject
		isList := json.Unmarshal(value, &items) == nil && items != nil
		// "files" is a list of names, but an empty one would pass for a list of objects.
		if !isList || key == "files" {
			rest[key] = value
			continue
		}
		for _, item := range items {
			item["part"] = name
		}
		if j[key] == nil {
			j[key] = []jsonObject{} // printed as [], not null
		}
		j[key] = append(j[key], items...)
	}
	j["parts"] = append(j["parts"], rest)
	return nil
}
