package catalog

import (
	"context"
	"maps"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/common"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/client"
)

// Per says how often a list is called.
type Per int

// A list with Under is called for each parent, and with PerCompartment also for
// each compartment.
const (
	PerCompartment Per = iota + 1
	PerAD              // each compartment in each availability domain
	PerTenancy
	// Compartments is the list of compartments itself, which a scan starts from.
	Compartments
)

// Call is an operation with its arguments, each "Field=template".
type Call struct {
	Op   *client.Op
	Args []string
	// Fixed are arguments that are no text.
	Fixed client.Args
}

// call names an operation by its client's constructor and its method.
func call[Client, Request, Response any](
	connect func(common.ConfigurationProvider) (Client, error),
	method func(Client, context.Context, Request) (Response, error),
	args ...string,
) Call {
	return Call{Op: client.NewOp(connect, method), Args: args}
}

// ArgsFor fills in the arguments from an item.
func (c Call) ArgsFor(item *Item) client.Args {
	args := client.Args{}
	maps.Copy(args, c.Fixed)
	for _, arg := range c.Args {
		field, template, _ := strings.Cut(arg, "=")
		args[field] = item.Expand(template)
	}
	return args
}

// List says how to find one kind of item. A scan runs each list once in a
// region, however many types and hooks ask for it.
type List struct {
	// Call is expanded for the parent item, or for the compartment.
	// CompartmentId and AvailabilityDomain are set to suit Per.
	Call
	// Source, if set, takes the Call's arguments in place of an operation of the SDK.
	Source *DataSource
	Per    Per
	Under  *List
	// When picks the parents that are worth a call.
	When func(Scan, *Item) bool
	// IfAny names a list without whose items this one can have none, such as DRGs
	// for peerings. Where that list is complete and empty, and Search shows none
	// either, no call is made. AnyOf, if set, picks the items that count.
	IfAny *List
	AnyOf func(*Item) bool
	// Hints are for a rare type that no other list can rule out. Unless a scan asks
	// for the type, no call is made while none of them shows.
	Hints []Hint
	// By is for parents that share one call, as the servers of a compartment do.
	By Join
	// Shape regroups one parent's replies. Without a Call, it takes the items
	// from the parent itself.
	Shape func(parent *Item, docs []client.Doc) []client.Doc
	// Get fetches the whole of each item, where the list is only a summary.
	Get Call
	// Also are further lists of the same kind of item.
	Also []*List

	// Global lists run in the home region only.
	Global bool
	// None recognises the refusal by which the API says that a parent has no such items.
	None func(parent *Item, refusal *client.Error) bool
	// Optional lists hide nothing when they are refused, because another list has
	// the same items or can do without them.
	Optional bool
	// WhyOff is for a service that refuses a tenancy that never turned it on as it
	// does a user without the right. It says so for a parent that leaves that open,
	// and is "" otherwise. If every call is then refused, the service counts as absent.
	WhyOff func(parent *Item) string
	// Subtree are the arguments with which one call at the root covers every compartment.
	// OCI must refuse that call to a user who may not see them all.
	Subtree []string
	// Everywhere lists ignore --compartment, because they find owners, which may
	// sit outside the scope. A failure out there is not reported.
	Everywhere bool
	// ServesOthers is set for a list that the fingerprints of other types cover.
	ServesOthers bool
	// Ended are lifecycle states that mean gone, besides the usual ones.
	Ended []string
}

// Join names a field of an item and one of its true parent that are equal.
type Join struct{ Field, ParentField string }

// getReplyBy makes a type's GetReply of a call that needs only an OCID. For any other call it is nil.
func getReplyBy(get Call) func(id string) (Call, model.Path) {
	if len(get.Args) != 1 || !strings.HasSuffix(get.Args[0], "={id}") {
		return nil
	}
	return func(id string) (Call, model.Path) {
		return Call{Op: get.Op, Fixed: get.ArgsFor(&Item{Doc: client.Doc{"id": id}})}, nil
	}
}

func inCompartments(c Call) *List { return &List{Call: c, Per: PerCompartment} }

func inADs(c Call) *List { return &List{Call: c, Per: PerAD} }

func inTenancy(c Call) *List { return &List{Call: c, Per: PerTenancy, Global: true} }

func under(parent *List, c Call) *List { return &List{Call: c, Under: parent, Global: parent.Global} }

func (l *List) get(c Call) *List {
	l.Get = c
	return l
}

func (l *List) when(pick func(Scan, *Item) bool) *List {
	l.When = pick
	return l
}

func (l *List) ifAny(other *List, pick func(*Item) bool) *List {
	l.IfAny = other
	l.AnyOf = pick
	return l
}

func (l *List) by(field, parentField string) *List {
	l.By = Join{field, parentField}
	return l
}

func (l *List) shape(f func(*Item, []client.Doc) []client.Doc) *List {
	l.Shape = f
	return l
}

func (l *List) also(more ...*List) *List {
	l.Also = more
	return l
}

func (l *List) global() *List {
	l.Global = true
	return l
}

func (l *List) none(f func(*Item, *client.Error) bool) *List {
	l.None = f
	return l
}

func (l *List) optional() *List {
	l.Optional = true
	return l
}

func (l *List) subtree(args ...string) *List {
	l.Subtree = args
	return l
}

func (l *List) under(parent *List) *List {
	l.Under = parent
	return l
}

func (l *List) everywhere() *List {
	l.Everywhere = true
	return l
}

func (l *List) servingOthers() *List {
	l.ServesOthers = true
	return l
}

func (l *List) ended(states ...string) *List {
	l.Ended = states
	return l
}

// Scan is the view of one region that a hook has. If a call that the hook needs
// fails, the object is reported as unreadable, so hooks handle no errors.
type Scan interface {
	// Where returns the live items of a list whose field has a value. The field
	// is a dotted path, and "*" in it stands for any index.
	Where(l *List, field, value string) []*Item
	// History is Where with the ended items too, which the provider does not skip.
	History(l *List, field, value string) []*Item
	// Need is for a hook that would go wrong on a list with gaps: it fails if
	// the list failed under the parent.
	Need(l *List, parent *Item)
	// Want fails if an outage hit the list in a compartment. A refusal is an answer.
	Want(l *List, compartment string)
	// Get makes a call for an item, once per scan. It returns nil if the call failed.
	Get(c Call, item *Item) client.Doc
	// Ask is Get for something that may not exist: a refusal is an answer, an outage is not.
	Ask(c Call, item *Item) client.Doc
	// Try is Get for an answer that the hook can do without.
	Try(c Call, item *Item) client.Doc
	// IsOutsideTenancy reports whether a compartment is known to be none of this tenancy's.
	IsOutsideTenancy(compartment string) bool
	// Name records what an OCID outside the folder is called, for its variable.
	Name(ocid, title string)
}
