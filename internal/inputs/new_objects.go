package inputs

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/choose"
	"github.com/tfsync/tfsync/internal/didyoumean"
	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/origin"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/secret"
	"github.com/tfsync/tfsync/internal/tf/eval"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// newObject is an unmanaged object inside what the folder manages.
type newObject struct {
	*export.Live
	// ownAddress is the address that a block of its own would have. The user is shown offered, the
	// address that it gets if an input can describe it.
	ownAddress, offered model.Address
	// obstacle is why no input can describe it, or nil.
	obstacle *origin.Obstacle
}

func (n *newObject) goal() origin.Goal {
	return origin.Goal{
		Action: origin.Add, Address: n.ownAddress, Want: export.Stored(n.Object, n.Schema, n.State).Config,
	}
}

// task returns a task for origin that has no goals yet.
func (c *Comparison) task() origin.Task {
	names := map[string]string{}
	for _, o := range c.seen.Inventory.Objects {
		names[o.OCID] = o.Name
	}
	task := origin.Task{
		Code:       c.Code,
		Objects:    maps.Clone(c.world.objects),
		World:      c.world,
		Schemas:    c.SchemaOf,
		Names:      names,
		SharedRoot: c.SharedRoot,
		MayMove:    !c.Shared,

		FlagsThatSet: c.FlagsThatSet,
	}
	if c.Beside != nil {
		task.MayCopy = c.Beside.mayCopy
		// State follows a move only where this package edits it.
		task.MayMove = task.MayMove && len(c.Beside.Handed) == 0
	}
	return task
}

// newObjects gives each new object the address that it gets if all are taken, so that no verdict changes that.
func (c *Comparison) newObjects() []*newObject {
	if c.unmanaged != nil {
		return c.unmanaged
	}
	c.unmanaged = []*newObject{}
	task := c.task()
	for _, o := range c.seen.Unmanaged {
		if o.Live == nil {
			continue
		}
		n := &newObject{Live: o.Live, ownAddress: c.ownAddressFor(o.Object, task.Objects)}
		task.Objects[n.ownAddress] = c.objectOf(n.ownAddress, n.State)
		task.Goals = append(task.Goals, n.goal())
		c.unmanaged = append(c.unmanaged, n)
	}
	followed := origin.Follow(task)
	for _, n := range c.unmanaged {
		n.offered = followed.Moves[n.ownAddress]
		if obstacles := followed.Outcomes[n.ownAddress].Obstacles; len(obstacles) > 0 {
			n.offered = n.ownAddress
			n.obstacle = &obstacles[0]
		}
	}
	// In a folder that tfsync wrote, the others get blocks as any new object does.
	c.unmanaged = slices.DeleteFunc(c.unmanaged, func(n *newObject) bool {
		return c.Beside != nil && n.obstacle != nil
	})
	return c.unmanaged
}

// Offered returns the unmanaged objects that this comparison decides on.
func (c *Comparison) Offered() map[model.Address]*catalog.Object {
	objects := map[model.Address]*catalog.Object{}
	for _, n := range c.newObjects() {
		objects[n.offered] = n.Object
	}
	return objects
}

func (c *Comparison) ownAddressFor(o *catalog.Object, taken map[model.Address]eval.Object) model.Address {
	wish := model.Wish{Name: secret.Redact(o.Name), Noun: o.Type.Noun()}
	label := model.Labels([]model.Wish{wish}, func(label string) bool {
		_, held := taken[model.Address{Type: o.Type.Name, Name: label}]
		return held || c.Code.Root.Resources[o.Type.Name+"."+label] != nil
	})[0]
	return model.Address{Type: o.Type.Name, Name: label}
}

func (d *decider) checkAdded() error {
	var offered []string
	for _, n := range d.newObjects {
		offered = append(offered, n.offered.String())
	}
	for _, addr := range d.Add {
		if _, held := d.stored[addr]; !held && !slices.Contains(offered, addr.String()) {
			return fmt.Errorf("--add %s: `tfsync status` shows no new object under that address%s",
				addr, didyoumean.Hint(addr.String(), offered))
		}
	}
	return nil
}

// whyLeft says why a new object that the user takes cannot join the code, or is "".
func (d *decider) whyLeft(n *newObject) string {
	switch {
	case d.Unsafe[n.Object.Key()] != "":
		return d.Unsafe[n.Object.Key()]
	case d.waits() && n.ImportPrintsSecret():
		return "the plan of an import block would print its secrets"
	}
	return d.Refused[n.offered]
}

func (d *decider) addNewObjects(task *origin.Task) {
	for _, n := range d.newObjects {
		if n.obstacle == nil && !d.isOffer() && d.verdict(n.offered) == choose.Take && d.whyLeft(n) == "" {
			task.Objects[n.ownAddress] = d.objectOf(n.ownAddress, n.State)
			task.Goals = append(task.Goals, n.goal())
		}
	}
}

func (d *decider) settleNewObject(n *newObject) error {
	r := &resource{addr: n.offered, found: bind.Found{Live: n.Live}, after: arguments(n.Schema, n.State, nil)}
	slot := bind.Slot{Address: n.offered, Provider: d.providerOfParent(n)}
	outcome := d.outcomeOf(n.ownAddress)
	switch verdict := d.verdict(n.offered); {
	case d.isOffer() && n.obstacle != nil:
		d.report(r, merge.New, merge.Settled, d.howToAdd(n), nil)
	case d.isOffer():
		d.report(r, merge.New, merge.Settled, "", nil)
	case verdict == choose.Skip:
		d.report(r, merge.New, merge.Unsettled, choose.NoteSkipped, nil)
	case verdict == choose.Reject:
		d.stage(r, n, slot)
	case d.whyLeft(n) != "":
		d.report(r, merge.New, merge.Unsettled, "not taken, because "+d.whyLeft(n), nil)
	case n.obstacle != nil && slices.Contains(d.Add, n.offered) && !d.SharedRoot:
		return d.addBlock(r, n, slot)
	case n.obstacle != nil:
		d.report(r, merge.New, merge.Unsettled, d.howToAdd(n), nil)
	case len(outcome.Obstacles) > 0:
		d.report(r, merge.New, merge.Unsettled, "not taken: "+outcome.Obstacles[0].String(), nil)
	default:
		slot.Address = d.placeOf(n.ownAddress)
		d.report(r, merge.New, merge.Settled, joinNotes(writtenTo(outcome), movedNote(n.offered, slot.Address)), nil)
		d.Edited = append(d.Edited, n.offered)
		site, _ := d.followed.Run.Site(slot.Address)
		provider := state.ProviderConfig(d.seen.ProviderSource, site.ProviderAlias())
		slot.Provider = cmp.Or(d.State.Provider(slot.Address), provider)
		d.bind(r, slot)
	}
	return nil
}

func (d *decider) howToAdd(n *newObject) string {
	if d.SharedRoot {
		return fmt.Sprintf("%s: a block for it would be in every workspace, and `tfsync forget` stops the reports",
			n.obstacle)
	}
	return fmt.Sprintf("%s: `tfsync sync --add %s` writes a block for it, and `tfsync forget` stops the reports",
		n.obstacle, n.offered)
}

// providerOfParent is the root configuration of the provider that serves what an object belongs to.
func (d *decider) providerOfParent(n *newObject) string {
	for _, r := range d.resources {
		if r.stateResource != nil && r.site != nil && slices.Contains(n.Object.BelongsTo(), r.object.ID) {
			return state.ProviderConfig(d.seen.ProviderSource, r.site.ProviderAlias())
		}
	}
	return state.ProviderConfig(d.seen.ProviderSource, "")
}

// stage has the next apply destroy a link that is rejected.
func (d *decider) stage(r *resource, n *newObject, slot bind.Slot) {
	switch {
	case !catalog.IsLink(r.addr.Type):
		d.report(r, merge.New, merge.Unsettled, choose.NoteNoLink, nil)
	case d.CodeOnly:
		d.report(r, merge.New, merge.Unsettled, choose.NoteNotStaged, nil)
	default:
		d.report(r, merge.Pending, merge.Unsettled, choose.NoteStaged, nil)
		// A new object that is taken may get the key that this one was offered under.
		slot.Address = n.ownAddress
		d.Set.At(slot.Address).State = project.StateEdit{Action: project.Stage, Entry: bind.Entry(n.Live, slot)}
	}
}

// addBlock writes a plain block for an object, in a file of its own.
func (d *decider) addBlock(r *resource, n *newObject, slot bind.Slot) error {
	name := strings.TrimPrefix(r.addr.Type, "oci_") + "_" + r.addr.Name + ".tf"
	if d.Code.OnDisk(name) != nil {
		return fmt.Errorf("--add %s: its block would go to %s, which exists: rename that file", r.addr, name)
	}
	if len(secret.Paths(n.Config)) > 0 {
		const note = "not taken, because its block would hold a secret: write it by hand, and run `tfsync import`"
		d.report(r, merge.New, merge.Unsettled, note, nil)
		return nil
	}
	config, _ := model.Map(n.Config, func(_ model.Path, leaf any) any {
		if to, known := d.addressOf(leaf); known && to.Module == "" {
			return model.Ref{To: d.placeOf(to), Attr: "id"}
		}
		return leaf
	}).(model.Object)
	slot.Resource = &model.Resource{Address: r.addr, Config: config, Ignore: n.Ignore, Guards: n.Guards}
	text, err := hclgen.Block(slot.Resource, state.AliasIn(slot.Provider), d.SchemaOf)
	if err != nil {
		return err
	}
	d.Set.Files[name] = text
	d.report(r, merge.New, merge.Settled, "goes to "+name, nil)
	d.Edited = append(d.Edited, r.addr)
	d.bind(r, slot)
	return nil
}

// Unreadable are the objects that might be new, but could not be read.
func (c *Comparison) Unreadable() (objects []*catalog.Object) {
	for _, o := range c.seen.Unmanaged {
		if o.Unread() && o.Object.Fate != catalog.Unsupported {
			objects = append(objects, o.Object)
		}
	}
	return objects
}
