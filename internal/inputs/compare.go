package inputs

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/live"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/discover"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/schema/quirks"
	"github.com/tfsync/tfsync/internal/tf/eval"
	"github.com/tfsync/tfsync/internal/tf/lang"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// Seen is what a run found in the tenancy.
type Seen struct {
	Inventory *discover.Inventory
	// Claimed has an observation of each of the index's Claims.
	Claimed live.Observations
	// Found has what was found for a comparison's Wants, and Unmanaged an observation of each of those objects.
	Found     map[model.Address]bind.Found
	Unmanaged []live.Observation
	// ProviderSource is the full address of the installed provider.
	ProviderSource string
}

// Comparison is the code, evaluated and held against state and cloud.
type Comparison struct {
	*Index
	seen   Seen
	prefer merge.Side
	world  *world
	run    *eval.Run
	// resources are sorted by address.
	resources []*resource
	// unexpanded are the blocks and calls whose instances are not known.
	unexpanded []string
	// ignoredTags are those that every configuration of the provider ignores.
	ignoredTags []string
	// planned is nil until a plan has judged what is in doubt.
	planned map[model.Address]*tfjson.ResourceChange
	// unmanaged is nil until it is first needed.
	unmanaged []*newObject
}

// resource is an address that state or the code has.
type resource struct {
	addr model.Address
	// stateResource is nil for what only the code has.
	*stateResource
	block *schema.Block
	seen  live.Observation
	found bind.Found
	// site and code are nil for what only state has.
	site *eval.Site
	code *model.Resource
	// cloud is the object as it is now, or nil if it is gone or was not seen.
	cloud model.Object

	// before and after are the arguments as last agreed, and as they are now.
	before, after model.Object
	// merged is the code with the cloud's changes, and the three lists are as in merge.Merged.
	merged                    model.Object
	taken, pending, conflicts []merge.Attribute
	// goneWithAnother means that it went with a resource that it joins, so no other object can take its place.
	goneWithAnother bool
	// unsure means that only a plan can tell whether the code agrees.
	unsure bool
}

// Compare evaluates the code with the objects as they are now. Prefer settles conflicts.
func (x *Index) Compare(seen Seen, prefer merge.Side) *Comparison {
	c := &Comparison{Index: x, seen: seen, prefer: prefer, world: x.newWorld()}
	byAddress := map[model.Address]*resource{}
	for _, m := range x.inState {
		byAddress[m.addr] = c.observed(m)
	}
	markGoneWithOthers(byAddress)
	for addr, found := range seen.Found {
		if found.Live != nil {
			c.world.objects[addr] = x.objectOf(addr, found.Live.State)
		}
	}
	c.run = eval.NewRun(x.Code, c.world)
	c.ignoredTags = ignoredTags(c.run)
	var sites []eval.Site
	sites, c.unexpanded = c.run.Instances()
	for _, site := range sites {
		if addr := site.Address(); state.IsOCI(addr) && x.covers(addr) {
			byAddress[addr] = cmp.Or(byAddress[addr], &resource{addr: addr, block: x.SchemaOf(addr.Type)})
			byAddress[addr].site = &site
		}
	}
	for _, addr := range model.SortedAddresses(byAddress) {
		r := byAddress[addr]
		r.found = seen.Found[addr]
		c.compare(r)
		c.resources = append(c.resources, r)
	}
	return c
}

func (c *Comparison) observed(m *stateResource) *resource {
	r := &resource{addr: m.addr, stateResource: m, block: c.SchemaOf(m.addr.Type), seen: c.seen.Claimed.Of(m.object)}
	switch {
	case r.seen.Presence != live.Present || r.seen.Unread():
	case r.seen.Live != nil:
		r.cloud = r.seen.Live.State
		c.world.objects[m.addr] = c.objectOf(m.addr, r.cloud)
	default:
		r.cloud = m.entry.Attributes
	}
	return r
}

// markGoneWithOthers counts as gone a resource that only joins other objects, once one of those is. The provider
// goes on reading a route table's attachment for as long as OCI shows its deleted subnet.
func markGoneWithOthers(resources map[model.Address]*resource) {
	gone := map[any]model.Address{}
	for _, r := range resources {
		if r.isGone() {
			gone[r.entry.Attributes["id"]] = r.addr
		}
	}
	for _, r := range resources {
		if len(gone) == 0 || r.object.Type.List != nil || r.block == nil || r.isGone() {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(r.block.Fields)) {
			field := r.block.Fields[name]
			if whole, isGone := gone[model.Text(r.entry.Attributes, name)]; isGone && field.Required && field.ForceNew {
				r.seen = live.Observation{Object: r.object, Presence: live.Gone, Why: "gone with " + whole.String()}
				r.cloud = nil
				r.goneWithAnother = true
			}
		}
	}
}

// live is what the provider read for the address, or nil.
func (r *resource) live() *export.Live { return cmp.Or(r.found.Live, r.seen.Live) }

func (r *resource) isGone() bool { return r.stateResource != nil && r.seen.Presence == live.Gone }

func (r *resource) sensitivePaths() []model.Path {
	if r.stateResource == nil {
		return nil
	}
	return r.entry.Sensitive
}

// isUnevaluated reports whether the code may have an address that the evaluation did not show.
func (c *Comparison) isUnevaluated(addr model.Address) bool {
	within := func(block string) bool {
		rest, inside := strings.CutPrefix(addr.String(), block)
		return inside && (rest == "" || rest[0] == '.' || rest[0] == '[')
	}
	return len(c.Code.Unread) > 0 || slices.ContainsFunc(c.unexpanded, within)
}

func (c *Comparison) compare(r *resource) {
	if r.found.Live != nil {
		r.cloud = r.found.Live.State
	}
	if r.site == nil && c.isUnevaluated(r.addr) {
		r.unsure = true
		if site, declared := c.run.Site(r.addr); declared {
			r.site = &site
		}
	}
	if r.block == nil {
		r.unsure = true
		return
	}
	if r.site != nil {
		config := withoutBlanks(r.block, r.site.Config())
		r.code = &model.Resource{Address: r.addr, Config: config, Ignore: c.ignoresOf(*r.site)}
		r.unsure = r.unsure || c.isInDoubt(r)
	}
	if r.stateResource != nil {
		r.before = arguments(r.block, r.entry.Attributes, r.config())
		// An import has stored these, so code and cloud have never agreed on them.
		for _, name := range r.entry.Unapplied() {
			if r.base == nil {
				delete(r.before, name)
			}
		}
	}
	if r.cloud != nil {
		r.after = arguments(r.block, r.cloud, r.config())
		c.merge(r)
	}
}

// config is nil without code.
func (r *resource) config() model.Object {
	if r.code == nil {
		return nil
	}
	return r.code.Config
}

// ignoresOf adds to a block's ignore_changes the tags that the provider is told to ignore.
func (c *Comparison) ignoresOf(site eval.Site) []model.Ignore {
	ignores := lang.Ignored(site.Block)
	for _, tag := range c.ignoredTags {
		ignores = append(ignores, model.Ignore{Path: model.Path{"defined_tags", tag}})
		if key, inBlock := strings.CutPrefix(tag, "0.defined_tags."); inBlock {
			ignores = append(ignores, model.Ignore{Path: model.Path{quirks.TaggedBlock, 0, "defined_tags", key}})
		}
	}
	return ignores
}

func ignoredTags(run *eval.Run) (tags []string) {
	listed := func(block *hclsyntax.Block) (all []string) {
		site := eval.Site{Env: run.Root.Top(), Block: block}
		model.Walk(site.Argument("ignore_defined_tags"), func(_ model.Path, tag any) {
			all = append(all, model.Sprint(tag))
		})
		return all
	}
	for i, block := range run.Root.OCIProviders() {
		own := listed(block)
		if i == 0 {
			tags = own
		}
		tags = slices.DeleteFunc(tags, func(tag string) bool { return !slices.Contains(own, tag) })
	}
	return tags
}

// isInDoubt reports whether the code says something that cannot be compared: a value that is not known, an argument
// that the schema lacks, or a map of tags without those that OCI added.
func (c *Comparison) isInDoubt(r *resource) (found bool) {
	model.Walk(r.code.Config, func(at model.Path, leaf any) {
		found = found || (model.IsOpaque(leaf) || r.block.At(at[:1]) == nil) && !r.code.Ignores(at)
	})
	model.Walk(r.cloud, func(at model.Path, _ any) {
		last := len(at) - 1
		isAutomatic := eval.TextOf(at, last-1) == "defined_tags" && catalog.IsAutomaticTag(eval.TextOf(at, last))
		if isAutomatic && !r.code.Ignores(at) {
			found = found || at[:last].Get(r.code.Config) != nil && at.Get(r.code.Config) == nil
		}
	})
	return found
}

// Orphans counts the resources that are in state, and surely not in the code.
func (c *Comparison) Orphans() (n int) {
	for _, r := range c.resources {
		if r.site == nil && !r.unsure {
			n++
		}
	}
	return n
}
