package hclgen

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"golang.org/x/sync/errgroup"

	"github.com/tfsync/tfsync/internal/hclgen/eval"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// Code is a folder's code as Terraform would understand it.
type Code struct {
	// Estate holds every OCI resource of the root module. What code cannot say
	// comes from the known estate: IDs, the home region, the kinds of variable
	// and the reasons for ignoring a change.
	Estate *model.Estate
	// Moves maps a known address to where the code's moved blocks put it.
	Moves map[model.Address]model.Address
	// Handwritten lists the resources that are not known, sorted.
	Handwritten []model.Address
	// Warnings name the values in tfvars files that Terraform drops in silence.
	Warnings []string

	opts   Options
	files  map[string][]byte
	module *lang.Module
	eval   *eval.Evaluator

	// varFiles are the loaded files of values. One in JSON is in native syntax there and
	// in files, and jsonFiles holds its own text.
	varFiles  map[string]*lang.File
	jsonFiles map[string][]byte
	// values holds each variable's winning assignment, and setBy its source where that is no file.
	values hcl.Attributes
	setBy  map[string]lang.VarFlag

	// digests are those at the end of the secrets file, by name.
	digests map[string]string

	known     *knownEstate
	providers []provider
	blocks    map[model.Address]*declaration
	instances map[model.Address]*instance
	// valueNames is what valueVariables returns, once that has been needed.
	valueNames []string
	// consulted holds the arguments that users' expressions compute with.
	consulted map[model.Ref]bool
}

// declaration is a resource block.
type declaration struct {
	*hclsyntax.Block
	region string
	ignore []model.Ignore
	// guards are those that tfsync wrote, and that are still there.
	guards    model.Guards
	instances []*instance
	// unexpanded means that its count or for_each is not known.
	unexpanded bool
	// table is nil unless the block has the form of the tfvars layout.
	table *table
}

// instance is one resource of a block.
type instance struct {
	*model.Resource
	block *declaration
	scope *eval.Scope
	// state and err say how far the evaluation of its arguments has got.
	state progress
	err   error
	own   []OwnSecret
}

type progress int

const (
	waiting progress = iota
	evaluating
	evaluated
)

type provider struct {
	block         *hclsyntax.Block
	alias, region string
}

// Read evaluates a folder's code. The files must include every .tf and .tfvars
// file, the secrets file too if it exists; others are passed over. The known
// estate is the lock file's, and may be nil.
func Read(files map[string][]byte, known *model.Estate, opts Options) (*Code, error) {
	c, err := parse(files, opts)
	if err != nil {
		return nil, err
	}
	if err := c.evaluate(cmp.Or(known, &model.Estate{})); err != nil {
		return nil, err
	}
	return c, nil
}

func parse(files map[string][]byte, opts Options) (*Code, error) {
	c := &Code{opts: opts, files: maps.Clone(files), consulted: map[model.Ref]bool{}}
	_, c.digests = splitAgreed(files[SecretsFile])
	for _, name := range c.sourceNames() {
		// To HCL such a file is one line, and so often one comment.
		if text := bytes.TrimSpace(files[name]); bytes.ContainsRune(text, '\r') && !bytes.ContainsRune(text, '\n') {
			return nil, fmt.Errorf("%s ends its lines with CR alone, which Terraform does not read: "+
				"save it with LF or CRLF", name)
		}
	}
	var group errgroup.Group
	group.Go(func() (err error) {
		c.module, err = lang.ParseModule(files)
		return err
	})
	valuesErr := c.parseVarFiles(files)
	if err := cmp.Or(group.Wait(), valuesErr); err != nil {
		return nil, cmp.Or(c.conflictMarkers(), withoutSecrets(err))
	}
	return c, nil
}

// sourceNames picks the files that Terraform reads.
func (c *Code) sourceNames() []string {
	code := slices.DeleteFunc(sortedKeys(c.files), func(name string) bool { return !lang.IsCode(name) })
	return append(code, c.varFileNames()...)
}

func (c *Code) conflictMarkers() error {
	for _, name := range c.sourceNames() {
		for i, row := range bytes.Split(c.files[name], []byte("\n")) {
			if bytes.HasPrefix(row, []byte("<<<<<<< ")) {
				return fmt.Errorf("%s:%d: git left a merge conflict here: resolve it, then run this again", name, i+1)
			}
		}
	}
	return nil
}

// withoutSecrets cuts an error in the secrets file down to its place, since
// the details may quote the file.
func withoutSecrets(err error) error {
	if err == nil {
		return nil
	}
	if place, _, _ := strings.Cut(err.Error(), ": "); strings.HasPrefix(place, SecretsFile+":") {
		return fmt.Errorf(`%s: this is not valid HCL: write each secret as "name" = "value" inside %s = { }`,
			place, secretsVariable)
	}
	return err
}

func (c *Code) evaluate(known *model.Estate) (err error) {
	c.Moves, err = c.followMoves(known)
	if err != nil {
		return err
	}
	if len(c.Moves) > 0 {
		known = known.Renamed(c.Moves)
	}
	c.known = indexKnown(known)
	c.Estate = &model.Estate{HomeRegion: known.HomeRegion, Variables: map[string]model.Variable{}}
	c.blocks = map[model.Address]*declaration{}
	c.instances = map[model.Address]*instance{}
	if err := c.assign(); err != nil {
		return err
	}
	hooks := eval.Hooks{IsInput: c.isInput, Secrets: secretsVariable, Data: c.data, Configured: c.configured}
	c.eval = eval.New(c.module, c.values, hooks)
	if err := c.readVariables(); err != nil {
		return withoutSecrets(err)
	}
	c.readProviders()
	for _, name := range sortedKeys(c.module.Resources) {
		if strings.HasPrefix(name, "oci_") {
			if err := c.declare(c.module.Resources[name]); err != nil {
				return err
			}
		}
	}
	if err := c.checkGathered(); err != nil {
		return err
	}
	c.Estate.Sort()
	for _, r := range c.Estate.Resources {
		if err := c.configure(c.instances[r.Address]); err != nil {
			return err
		}
	}
	for _, r := range c.Estate.Resources {
		if err := c.finish(c.instances[r.Address]); err != nil {
			return err
		}
	}
	return nil
}

// isInput tells tfsync's own variables, which stay symbolic, from the user's, which are evaluated.
func (c *Code) isInput(name string) bool {
	_, ok := c.known.Variables[name]
	return ok || name == model.TenancyInput || c.known.inputs[name]
}

func (c *Code) readVariables() error {
	for _, name := range sortedKeys(c.module.Variables) {
		if !c.isInput(name) && name != secretsVariable {
			continue
		}
		given, err := c.eval.Given(name)
		if err != nil {
			return err
		}
		if name != secretsVariable {
			v := c.known.Variables[name]
			v.Value, _ = given.(string)
			c.Estate.Variables[name] = v
		}
	}
	return nil
}

func (c *Code) readProviders() {
	for _, block := range c.module.OCIProviders() {
		attrs := block.Body.Attributes
		p := provider{block: block, alias: c.setting(attrs["alias"]), region: c.setting(attrs["region"])}
		if p.alias == "" {
			// The region may come from the profile or the environment instead.
			if p.region == "" && len(c.known.Regions) > 0 {
				p.region = c.known.Regions[0]
			}
			c.providers = slices.Insert(c.providers, 0, p)
		} else {
			c.providers = append(c.providers, p)
		}
	}
	for _, p := range c.providers {
		if p.region != "" && !slices.Contains(c.Estate.Regions, p.region) {
			c.Estate.Regions = append(c.Estate.Regions, p.region)
		}
	}
	if !slices.Contains(c.Estate.Regions, c.Estate.HomeRegion) && len(c.Estate.Regions) > 0 {
		// The folder has been pointed at other regions, which take the old ones' roles.
		role := slices.Index(c.known.Regions, c.known.HomeRegion)
		c.Estate.HomeRegion = c.Estate.Regions[min(max(role, 0), len(c.Estate.Regions)-1)]
	}
}

// setting is the value of an attribute that holds a string, or "".
func (c *Code) setting(attr *hclsyntax.Attribute) string {
	if attr == nil {
		return ""
	}
	v, _ := c.eval.Value(attr.Expr, nil)
	if in, ok := v.(model.Input); ok {
		return in.Value
	}
	text, _ := v.(string)
	return text
}

// Resource returns the resource at an address, or nil.
func (c *Code) Resource(addr model.Address) *model.Resource {
	if in := c.instances[addr]; in != nil {
		return in.Resource
	}
	return nil
}

// Alias returns the alias of the provider that a resource's block names, or ""
// for the default provider.
func (c *Code) Alias(addr model.Address) string {
	if d := c.blocks[addr.Block()]; d != nil {
		if path := pathOf(exprOf(d.Body.Attributes["provider"])); len(path) > 1 {
			alias, _ := path[1].(string)
			return alias
		}
	}
	return ""
}

// declare adds a block's resources, as yet without their configurations.
func (c *Code) declare(block *hclsyntax.Block) error {
	addr := model.Address{Type: block.Labels[0], Name: block.Labels[1]}
	d := &declaration{Block: block, ignore: c.known.withReasons(addr, lang.Ignored(block))}
	d.guards = statedIn(block, guardsOf(c.known.blocks[addr]))
	c.blocks[addr] = d
	d.table = c.tableOf(addr, block)
	d.region = c.RegionOf(c.Alias(addr))
	instances, expands, err := c.eval.Instances(block)
	if err != nil {
		return err
	}
	d.unexpanded = !expands
	if d.unexpanded {
		// Without its keys the block would seem to have lost its resources.
		for _, r := range c.known.blocks[addr] {
			instances = append(instances, eval.Instance{Key: r.Address.Key})
		}
	}
	for _, each := range instances {
		addr.Key = each.Key
		r := &model.Resource{Address: addr, Region: d.region, Guards: d.guards}
		in := &instance{Resource: r, block: d, scope: each.Scope}
		d.instances = append(d.instances, in)
		c.instances[addr] = in
		c.Estate.Resources = append(c.Estate.Resources, in.Resource)
	}
	return nil
}

// RegionOf returns the region of the provider with an alias, or "" if that is not known.
func (c *Code) RegionOf(alias string) string {
	for _, p := range c.providers {
		if p.alias == alias {
			return p.region
		}
	}
	return ""
}
