package relocate

import (
	"bytes"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// This file holds what becomes of the files beside the code.

// ProviderLockFile pins the provider, so that the copy is applied by the same one.
const ProviderLockFile = ".terraform.lock.hcl"

var pathPattern = regexp.MustCompile(
	`(?m)(?:\b(?:file\w*|templatefile)\(\s*"(?:\$\{path\.(?:module|root|cwd)\}/)?|^\s*source\s*=\s*"(\.\.?/))([^"$]+)"`)

// Paths returns the files and local modules that some code reads, from its folder.
func Paths(files map[string][]byte) []string {
	var paths []string
	for name, text := range files {
		if lang.IsCode(name) {
			for _, match := range pathPattern.FindAllSubmatch(text, -1) {
				paths = append(paths, path.Clean(string(match[1])+string(match[2])))
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// MayCarry reports whether a file or folder in a local module may be copied. State, values and working files may not.
func MayCarry(name string) bool {
	return !strings.HasPrefix(name, ".") && !strings.Contains(name, ".tfstate") && !strings.Contains(name, ".tfvars")
}

// addOthers adds the files that the code reads, and leaves a task for each that cannot carry over as it is.
func (d *Draft) addOthers() {
	names := slices.Sorted(maps.Keys(d.source.Others))
	for _, wanted := range Paths(d.files) {
		has := func(name string) bool { return name == wanted || strings.HasPrefix(name, wanted+"/") }
		if !slices.ContainsFunc(names, has) && !path.IsAbs(wanted) && !strings.HasPrefix(wanted, "~") {
			d.addTask(Task{
				Kind: File,
				Name: wanted,
				Why:  "the code reads it, and it is not in the folder: check that the path holds",
			})
		}
	}
	for _, name := range names {
		text := d.source.Others[name]
		if d.files[name] != nil {
			continue
		}
		if name != ProviderLockFile && name != project.IgnoreFile && d.holdsSecret(name, text) {
			d.addTask(Task{Kind: File, Name: name, Why: "it is not copied, since it seems to hold a secret"})
			continue
		}
		d.files[name] = append([]byte{}, d.withPlaceholders(text)...)
		if !bytes.Equal(d.files[name], text) {
			d.addTask(Task{Kind: File, Name: name, Why: "put the target's OCIDs in the place of " + placeholder})
		}
	}
}
