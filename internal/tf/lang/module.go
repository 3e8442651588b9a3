package lang

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty/function"
)

// Module is the code in one folder, with override files merged in.
type Module struct {
	Files     map[string]*File
	Variables map[string]*hclsyntax.Block
	Locals    map[string]*hclsyntax.Attribute
	Outputs   map[string]*hclsyntax.Block
	// Calls holds the module blocks.
	Calls map[string]*hclsyntax.Block
	// Resources holds the blocks of "type.name" and "data.type.name".
	Resources map[string]*hclsyntax.Block
	// Others holds the remaining blocks, such as provider, moved and import,
	// in the order of the files.
	Others []*hclsyntax.Block
	// Unread names the files in JSON syntax, which are not parsed.
	Unread []string
}

// ParseModule parses the code among one folder's files, and passes over the
// rest. Names use forward slashes, and are kept as given in each range. As in
// OpenTofu, x.tofu takes the place of x.tf.
func ParseModule(sources map[string][]byte) (*Module, error) {
	m := &Module{
		Files:     map[string]*File{},
		Variables: map[string]*hclsyntax.Block{},
		Locals:    map[string]*hclsyntax.Attribute{},
		Outputs:   map[string]*hclsyntax.Block{},
		Calls:     map[string]*hclsyntax.Block{},
		Resources: map[string]*hclsyntax.Block{},
	}
	var names []string
	for _, name := range CodeFiles(slices.Collect(maps.Keys(sources))) {
		if path.Ext(name) == ".json" {
			m.Unread = append(m.Unread, name)
		} else {
			names = append(names, name)
		}
	}
	files, err := ParseFiles(names, sources)
	if err != nil {
		return nil, err
	}
	var errs []error
	for _, file := range files {
		m.Files[file.Name] = file
		for _, block := range file.Body.Blocks {
			errs = append(errs, m.add(block))
		}
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	return m, nil
}

func (m *Module) add(block *hclsyntax.Block) error {
	name := strings.Join(block.Labels, ".")
	switch block.Type {
	case "variable":
		return addNamed(m.Variables, name, block, 1)
	case "output":
		return addNamed(m.Outputs, name, block, 1)
	case "module":
		return addNamed(m.Calls, name, block, 1)
	case "resource":
		return addNamed(m.Resources, name, block, 2)
	case "data":
		return addNamed(m.Resources, "data."+name, block, 2)
	case "locals":
		return m.addLocals(block)
	}
	m.Others = append(m.Others, block)
	return nil
}

// addNamed adds a block whose type takes so many labels, or merges it in if it is from an override file.
func addNamed(into map[string]*hclsyntax.Block, key string, block *hclsyntax.Block, labels int) error {
	switch first := into[key]; {
	case len(block.Labels) != labels:
		return fmt.Errorf("%s: a %s block takes %d quoted names, and this has %d",
			Location(block.TypeRange), block.Type, labels, len(block.Labels))
	case first == nil:
		into[key] = block
	case isOverride(block.TypeRange.Filename):
		into[key] = overridden(first, block)
	default:
		return declaredTwice(block.Type+" "+key, block.TypeRange, first.TypeRange)
	}
	return nil
}

func (m *Module) addLocals(block *hclsyntax.Block) error {
	for _, attr := range Attributes(block.Body) {
		if first := m.Locals[attr.Name]; first != nil && !isOverride(block.TypeRange.Filename) {
			return declaredTwice("local."+attr.Name, attr.SrcRange, first.SrcRange)
		}
		m.Locals[attr.Name] = attr
	}
	return nil
}

func declaredTwice(what string, at, first hcl.Range) error {
	return fmt.Errorf("%s: %s is already declared at %s: rename or remove one", Location(at), what, Location(first))
}

// overridden returns a copy of base with the other block's arguments. Nested
// blocks replace all those of their type, except lifecycle, which is merged.
func overridden(base, with *hclsyntax.Block) *hclsyntax.Block {
	body := *base.Body
	body.Blocks = slices.Clone(with.Body.Blocks)
	body.Attributes = maps.Clone(body.Attributes)
	maps.Copy(body.Attributes, with.Body.Attributes)
	for _, old := range base.Body.Blocks {
		i := slices.IndexFunc(with.Body.Blocks, func(b *hclsyntax.Block) bool { return BlockType(b) == BlockType(old) })
		if i < 0 {
			body.Blocks = append(body.Blocks, old)
		} else if old.Type == "lifecycle" {
			body.Blocks[i] = overridden(old, body.Blocks[i])
		}
	}
	block := *base
	block.Body = &body
	return &block
}

// BlockType is the type of a nested block, or of those that a dynamic block makes.
func BlockType(block *hclsyntax.Block) string {
	if block.Type == "dynamic" && len(block.Labels) == 1 {
		return block.Labels[0]
	}
	return block.Type
}

// FirstBlock returns a body's first nested or dynamic block of a type, or nil.
func FirstBlock(body *hclsyntax.Body, name string) *hclsyntax.Block {
	if i := slices.IndexFunc(body.Blocks, func(b *hclsyntax.Block) bool { return BlockType(b) == name }); i >= 0 {
		return body.Blocks[i]
	}
	return nil
}

// Attributes returns a body's arguments in the order in which they are written.
func Attributes(body *hclsyntax.Body) []*hclsyntax.Attribute {
	return slices.SortedFunc(maps.Values(body.Attributes), func(a, b *hclsyntax.Attribute) int {
		return a.SrcRange.Start.Byte - b.SrcRange.Start.Byte
	})
}

// EachArgument visits the arguments of a body and of all blocks inside it, in a set order.
func EachArgument(body *hclsyntax.Body, visit func(*hclsyntax.Attribute)) {
	for _, attr := range Attributes(body) {
		visit(attr)
	}
	for _, block := range body.Blocks {
		EachArgument(block.Body, visit)
	}
}

// OCIProviders returns the blocks that configure the OCI provider.
func (m *Module) OCIProviders() []*hclsyntax.Block {
	return slices.DeleteFunc(slices.Clone(m.Others), func(b *hclsyntax.Block) bool {
		return b.Type != "provider" || !slices.Equal(b.Labels, []string{"oci"})
	})
}

// Text returns the source of a range in one of the module's files.
func (m *Module) Text(r hcl.Range) string { return m.Files[r.Filename].Text(r) }

// Functions returns the functions with which to evaluate the module's code.
func (m *Module) Functions() map[string]function.Function {
	var code []hclsyntax.Node
	for _, file := range m.Files {
		code = append(code, file.Body)
	}
	return Functions(code...)
}

// Blocks returns a body's nested and dynamic blocks of one type.
func Blocks(body *hclsyntax.Body, name string) []*hclsyntax.Block {
	return slices.DeleteFunc(slices.Clone(body.Blocks), func(b *hclsyntax.Block) bool { return BlockType(b) != name })
}
