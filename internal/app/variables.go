package app

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// readInputs returns a folder's code with each -var-file, and all else that gives its variables values.
func readInputs(folder *project.Folder, planArgs []string) (map[string][]byte, hclgen.Variables, error) {
	given := hclgen.Variables{Environment: os.Environ()}
	files, err := folder.Code()
	if err != nil {
		return nil, given, err
	}
	given.Flags, err = lang.ParseFlags(slices.Concat(lang.PlanArgsIn(given.Environment), planArgs))
	if err != nil {
		return nil, given, err
	}
	for i, flag := range given.Flags.Variables {
		if flag.File == "" {
			continue
		}
		name := folder.Name(flag.File)
		given.Flags.Variables[i].File = name
		files[name], err = folder.Read(name)
		if err != nil {
			return nil, given, fmt.Errorf("-var-file=%s: %w", flag.File, err)
		}
		if files[name] == nil {
			return nil, given, fmt.Errorf("-var-file=%s: there is no such file: "+
				"give its path from %s, as for a plan there", flag.File, folder.Dir)
		}
	}
	loaded := append(lang.VarFiles(files), given.Flags.VarFiles()...)
	given.NotLoaded = notLoaded(folder.Dir, loaded)
	return files, given, nil
}

// notLoaded looks for the other files only once it is asked about a variable.
func notLoaded(dir string, loaded []string) func(variable string) []string {
	setIn := sync.OnceValue(func() map[string][]string { return otherVarFiles(dir, loaded) })
	return func(variable string) []string { return setIn()[variable] }
}

// otherVarFiles returns, by variable, the files in and beside a folder that set it but are not loaded.
// They only serve to say what a command lacks, so one that cannot be read is passed over.
func otherVarFiles(dir string, loaded []string) map[string][]string {
	setIn := map[string][]string{}
	for _, name := range append(varFilesBelow(dir, ".", 3), varFilesBelow(dir, "..", 0)...) {
		if slices.Contains(loaded, name) {
			continue
		}
		text, _ := os.ReadFile(dir + "/" + name)
		assigned, _ := lang.ParseVars([]string{name}, map[string][]byte{name: text})
		for variable := range assigned {
			setIn[variable] = append(setIn[variable], name)
		}
	}
	return setIn
}

// varFilesBelow leaves out the folders that have code of their own, whose values are theirs.
func varFilesBelow(dir, folder string, depth int) (names []string) {
	entries, _ := os.ReadDir(dir + string(filepath.Separator) + folder)
	if folder != "." && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return lang.IsCode(e.Name()) }) {
		return nil
	}
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		switch {
		case strings.HasPrefix(entry.Name(), "."):
		case entry.IsDir() && depth > 0:
			names = append(names, varFilesBelow(dir, name, depth-1)...)
		case lang.IsInput(name) && !lang.IsCode(name):
			names = append(names, name)
		}
	}
	return names
}
