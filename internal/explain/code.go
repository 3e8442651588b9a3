package explain

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/tfsync/tfsync/internal/tf/lang"
)

// maxModuleDepth stops a module that calls itself.
const maxModuleDepth = 32

// Code is a folder's configuration, with the modules that it calls.
type Code struct {
	root    *module
	skipped []string
	// outline is set for what Outline made.
	outline bool
	// modified is when a file was last written.
	modified time.Time
	// providerVersion is the OCI provider's, or "" if no lock file names it.
	providerVersion string
}

// folder is the code in one directory. Several calls can share it.
type folder struct {
	*lang.Module
	functions map[string]function.Function
	// readOnly is set for what init installed, which it would overwrite.
	readOnly bool
	// shared is set where another call uses the folder, or another root might.
	shared bool
}

// module is a folder at one place in the tree of calls.
type module struct {
	*folder
	path     string // "module.a.module.b", without keys
	name     string
	parent   *module
	children map[string]*module
}

func (m *module) call() *hclsyntax.Block { return m.parent.Calls[m.name] }

func (m *module) addChild(name string, f *folder) *module {
	m.children[name] = &module{folder: f, path: join(m.path, "module."+name), name: name, parent: m, children: map[string]*module{}}
	return m.children[name]
}

// join puts a module's address, if there is one, before a name.
func join(module, name string) string {
	if module == "" {
		return name
	}
	return module + "." + name
}

// Empty reports whether the folder has no configuration at all.
func (c *Code) Empty() bool { return len(c.root.Files)+len(c.root.Unread) == 0 }

// Load reads the configuration in a folder, and the local and installed
// modules that it calls. Locations are relative to the folder.
func Load(dir string) (*Code, error) {
	l := &loader{dir: dir, folders: map[string]*folder{}, installed: map[string]string{}}
	if err := l.readManifest(); err != nil {
		return nil, err
	}
	f, err := l.folder(".", false)
	if err != nil {
		return nil, err
	}
	root := &module{folder: f, children: map[string]*module{}}
	if err := l.loadCalls(root, ".", nil); err != nil {
		return nil, err
	}
	return &Code{root: root, skipped: l.skipped, modified: l.modified, providerVersion: l.providerVersion()}, nil
}

type loader struct {
	dir       string
	folders   map[string]*folder
	installed map[string]string // by the names of the calls, joined with dots
	skipped   []string
	modified  time.Time
}

func (l *loader) locate(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(l.dir, name)
}

func (l *loader) readManifest() error {
	name := l.locate(filepath.Join(cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform"), "modules", "modules.json"))
	data, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var manifest struct{ Modules []struct{ Key, Dir string } }
	if err := cmp.Or(err, json.Unmarshal(data, &manifest)); err != nil {
		return fmt.Errorf("read %s: %w; run terraform init to write it again", name, err)
	}
	for _, m := range manifest.Modules {
		l.installed[m.Key] = filepath.ToSlash(m.Dir)
	}
	return nil
}

func (l *loader) folder(dir string, readOnly bool) (*folder, error) {
	if f := l.folders[dir]; f != nil {
		f.shared = true
		return f, nil
	}
	entries, err := os.ReadDir(l.locate(dir))
	if err != nil {
		return nil, err
	}
	sources := map[string][]byte{}
	for _, entry := range entries {
		if name := path.Join(dir, entry.Name()); lang.IsCode(name) && !entry.IsDir() {
			if sources[name], err = os.ReadFile(l.locate(name)); err != nil {
				return nil, err
			}
			if info, err := entry.Info(); err == nil && !readOnly && info.ModTime().After(l.modified) {
				l.modified = info.ModTime()
			}
		}
	}
	m, err := lang.ParseModule(sources)
	if err != nil {
		return nil, err
	}
	for _, name := range m.Unread {
		l.skipped = append(l.skipped, "Tracing through "+name+": code in JSON syntax is not read.")
	}
	l.folders[dir] = &folder{Module: m, functions: m.Functions(), readOnly: readOnly, shared: strings.HasPrefix(dir, "..")}
	return l.folders[dir], nil
}

func (l *loader) loadCalls(m *module, dir string, names []string) error {
	for _, name := range sortedKeys(m.Calls) {
		names := append(slices.Clip(names), name)
		if len(names) > maxModuleDepth {
			return fmt.Errorf("%s: modules nest more than %d deep; does one call itself?", location(m.Calls[name].TypeRange), maxModuleDepth)
		}
		childDir, readOnly := l.installed[strings.Join(names, ".")], true
		source, _ := lang.Plain(lang.Constant(m.Calls[name].Body.Attributes["source"]), nil).(string)
		if strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../") {
			childDir, readOnly = path.Join(dir, source), m.readOnly
		}
		if _, err := os.Stat(l.locate(childDir)); childDir == "" || err != nil {
			l.skipped = append(l.skipped, "Tracing through "+join(m.path, "module."+name)+": it is not installed. Run terraform init.")
			continue
		}
		f, err := l.folder(childDir, readOnly)
		if err != nil {
			return err
		}
		if err := l.loadCalls(m.addChild(name, f), childDir, names); err != nil {
			return err
		}
	}
	return nil
}

// providerVersion only adds detail to a finding, so a missing or broken lock
// file is no error.
func (l *loader) providerVersion() string {
	source, _ := os.ReadFile(l.locate(lang.LockFile))
	if locked := lang.LockedOCI(source); len(locked) > 0 {
		return locked[0].Version
	}
	return ""
}
