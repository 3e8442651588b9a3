// Package eval works out what a tree of Terraform modules says: the instances that
// it has, and their arguments. It evaluates only what is asked for. What it cannot
// work out is unknown: it never guesses a value.
package eval

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/tfsync/tfsync/internal/tf/lang"
)

// MaxDepth stops a module that calls itself.
const MaxDepth = 32

// Options are what gives code its meaning, besides its files.
type Options struct {
	Flags       lang.Flags
	Environment []string
	// Workspace is "" for the default one.
	Workspace string
}

// Code is a folder's configuration, with the modules that it calls and the values
// of its variables. File names are relative to the folder, with slashes. It is not
// safe for concurrent use.
type Code struct {
	Root *Module
	// Assignments has the value that wins for each root variable that is given one.
	Assignments map[string]Assignment
	// VarFiles are the files of values that count. A later one wins.
	VarFiles []string
	// Missing lists the modules that are not installed, and Unread the files of code in JSON syntax.
	Missing, Unread []string

	options  Options
	hasMoves bool
	disk     *disk
	// edits hold the content of the files that differ from the disk's.
	edits map[string][]byte
	// folders and parsed are by name. A version that With makes keeps those that did not change.
	folders map[string]*Folder
	parsed  map[string]*Document
	// values holds the root variables that were worked out, which is slow for a large one.
	values map[rootVariable]cty.Value
}

// Folder is the code in one directory. Several calls can share it.
type Folder struct {
	*lang.Module
	Dir string
	// Installed is set for what init installed, which it would overwrite.
	Installed bool
	// Shared is set where another call uses the folder, or another root might.
	Shared bool

	functions map[string]function.Function
}

// NewFolder wraps code that is parsed already.
func NewFolder(m *lang.Module) *Folder { return &Folder{Module: m, functions: m.Functions()} }

// Module is a folder at one place in the tree of calls.
type Module struct {
	*Folder
	// Path is "module.a.module.b", without keys.
	Path     string
	Name     string
	Parent   *Module
	Children map[string]*Module
}

// Call returns the block that calls the module.
func (m *Module) Call() *hclsyntax.Block { return m.Parent.Calls[m.Name] }

// AddChild notes the code that one of the module's calls leads to.
func (m *Module) AddChild(name string, f *Folder) *Module {
	if m.Children == nil {
		m.Children = map[string]*Module{}
	}
	m.Children[name] = &Module{Folder: f, Path: Join(m.Path, "module."+name), Name: name, Parent: m}
	return m.Children[name]
}

// Join puts a module's address, if there is one, before a name.
func Join(module, name string) string {
	if module == "" {
		return name
	}
	return module + "." + name
}

// Load reads the configuration in a folder, and the local and installed modules that it calls.
func Load(dir string, opts Options) (*Code, error) {
	d, err := openDisk(dir)
	if err != nil {
		return nil, err
	}
	c := newCode(opts, d)
	return c, c.load()
}

// Of is code that has no files: just a tree of modules.
func Of(root *Module) *Code {
	c := newCode(Options{}, &disk{})
	c.Root = root
	return c
}

func newCode(opts Options, d *disk) *Code {
	return &Code{
		options: opts,
		disk:    d,
		edits:   map[string][]byte{},
		folders: map[string]*Folder{},
		parsed:  map[string]*Document{},
		values:  map[rootVariable]cty.Value{},
	}
}

// With returns the code with other content in some files. A nil one is removed.
func (c *Code) With(files map[string][]byte) (*Code, error) {
	next := newCode(c.options, c.disk)
	maps.Copy(next.edits, c.edits)
	maps.Copy(next.edits, files)
	maps.Copy(next.folders, c.folders)
	maps.Copy(next.parsed, c.parsed)
	maps.Copy(next.values, c.values)
	for name := range files {
		delete(next.parsed, name)
		if lang.IsCode(name) {
			delete(next.folders, path.Dir(name))
		}
	}
	return next, next.load()
}

// Edits returns the files that differ from those on disk.
func (c *Code) Edits() map[string][]byte {
	edits := maps.Clone(c.edits)
	maps.DeleteFunc(edits, func(name string, content []byte) bool { return bytes.Equal(content, c.OnDisk(name)) })
	return edits
}

// Empty reports whether the folder has no configuration at all.
func (c *Code) Empty() bool { return len(c.Root.Files)+len(c.Root.Unread) == 0 }

// Source returns a file's content, or nil if there is no such file.
func (c *Code) Source(name string) ([]byte, error) {
	if content, edited := c.edits[name]; edited {
		return content, nil
	}
	return c.disk.read(name)
}

// OnDisk returns what a file held when it was first read, or nil.
func (c *Code) OnDisk(name string) []byte {
	content, _ := c.disk.read(name) // a file that cannot be read is never edited
	return content
}

func (c *Code) load() error {
	root, err := c.folder(location{dir: "."})
	if err != nil {
		return err
	}
	c.Root = &Module{Folder: root}
	if err := c.loadCalls(c.Root, nil, map[*Folder]bool{}); err != nil {
		return err
	}
	return c.loadAssignments()
}

// names lists the files in a directory.
func (c *Code) names(dir string) ([]string, error) {
	names, err := c.disk.list(dir)
	names = slices.Clone(names)
	for name, content := range c.edits {
		names = slices.DeleteFunc(names, func(other string) bool { return other == name })
		if path.Dir(name) == dir && content != nil {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names, err
}

// location is where the code of a module is.
type location struct {
	dir string
	// installed is set for what init downloaded.
	installed bool
}

func (c *Code) folder(at location) (*Folder, error) {
	dir := at.dir
	if f := c.folders[dir]; f != nil {
		return f, nil
	}
	names, err := c.names(dir)
	if err != nil {
		return nil, err
	}
	sources := map[string][]byte{}
	for _, name := range lang.CodeFiles(names) {
		sources[name], err = c.Source(name)
		if err != nil {
			return nil, err
		}
	}
	m, err := lang.ParseModule(sources)
	if err != nil {
		return nil, err
	}
	f := NewFolder(m)
	f.Dir = dir
	f.Installed = at.installed
	f.Shared = strings.HasPrefix(dir, "..")
	c.folders[dir] = f
	return f, nil
}

// loadCalls loads the modules that m calls, and so on down. names are the calls that
// lead to m, and called holds the folders that some call has used already.
func (c *Code) loadCalls(m *Module, names []string, called map[*Folder]bool) error {
	if called[m.Folder] {
		m.Shared = true
	} else {
		c.Unread = append(c.Unread, m.Unread...)
	}
	called[m.Folder] = true
	isMove := func(block *hclsyntax.Block) bool { return block.Type == "moved" }
	c.hasMoves = c.hasMoves || slices.ContainsFunc(m.Others, isMove)
	for _, name := range slices.Sorted(maps.Keys(m.Calls)) {
		names := append(slices.Clip(names), name)
		if len(names) > MaxDepth {
			at := lang.Location(m.Calls[name].TypeRange)
			return fmt.Errorf("%s: modules nest more than %d deep; does one call itself?", at, MaxDepth)
		}
		source := c.locateCall(m, name, strings.Join(names, "."))
		if source.dir == "" || !c.disk.exists(source.dir) {
			c.Missing = append(c.Missing, Join(m.Path, "module."+name))
			continue
		}
		f, err := c.folder(source)
		if err != nil {
			return err
		}
		if err := c.loadCalls(m.AddChild(name, f), names, called); err != nil {
			return err
		}
	}
	return nil
}

// locateCall returns the directory of a called module. The key is the one that init records it under.
func (c *Code) locateCall(m *Module, name, key string) location {
	source, _ := lang.Plain(lang.Constant(m.Calls[name].Body.Attributes["source"]), nil).(string)
	if strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../") {
		return location{dir: path.Join(m.Dir, source), installed: m.Installed}
	}
	return location{dir: c.disk.installed[key], installed: true}
}

func (c *Code) workspace() string { return cmp.Or(c.options.Workspace, "default") }
