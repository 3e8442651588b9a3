// Package generated serves one made-up object for every list of the OCI API that the simulator has no kind for.
//
// It fills every field of the SDK's model, which it reads from the SDK's source. To compile all services into a test
// would take longer than the test, and reflection finds neither an enumeration's values nor an interface's structs.
package generated

import (
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tfsync/tfsync/internal/ocisim"
)

// API answers the calls. Its objects are in the root compartment, or under whatever parent a list names.
type API struct {
	// Values replace made-up ones, by "Struct.field". A nil leaves the field out. Under the name of an interface
	// is the discriminator of the variant to use, and under that of a struct a map of further fields.
	Values map[string]any
	// WithoutOptionalScalars leaves out each number and flag that OCI need not send.
	WithoutOptionalScalars bool

	operations []*operation
	// objects holds each *object under its ID, its key and its name.
	objects sync.Map
	edits   atomic.Int64
	deleted atomic.Bool
}

// object is all that is kept of one: the rest follows from its token.
type object struct {
	token string
	// fields are those that identify it and its parents.
	fields map[string]string
}

// New reads the SDK's operations.
func New() (*API, error) {
	dir, err := sdkDir()
	if err != nil {
		return nil, err
	}
	operations, err := readOperations(dir)
	return &API{operations: operations}, err
}

// Packages names the SDK's services.
func (a *API) Packages() (names []string) {
	for _, op := range a.operations {
		names = append(names, op.sdk.name)
	}
	return slices.Compact(names)
}

// Edit changes each text, number and flag of every object, except those that identify it.
func (a *API) Edit() { a.edits.Add(1) }

// Delete empties every list, and makes every object answer 404.
func (a *API) Delete() { a.deleted.Store(true) }

// Deleted reports whether Delete was called.
func (a *API) Deleted() bool { return a.deleted.Load() }

// Route is for ocisim.Options.Fallback.
func (a *API) Route(call ocisim.Call) (ocisim.Route, bool) {
	var best *operation
	var bestScore int
	var parameters map[string]string
	path := segments(call.Path)
	for _, op := range a.operations {
		if score, found := op.fit(call, path); score > bestScore {
			best = op
			bestScore = score
			parameters = found
		}
	}
	if best == nil {
		return ocisim.Route{}, false
	}
	handle := func(r *ocisim.Request) ocisim.Reply { return a.answer(r, best, parameters) }
	return ocisim.Route{Op: best.name, Handle: handle}, true
}

func (a *API) answer(r *ocisim.Request, op *operation, parameters map[string]string) ocisim.Reply {
	body, hasBody := op.body()
	if !hasBody || body.tag.Get("encoding") == "binary" {
		return ocisim.Reply{Status: http.StatusOK}
	}
	fill := filler{sdk: op.sdk, values: a.Values, edits: int(a.edits.Load()), tenancy: r.Tenancy()}
	fill.withoutOptionalScalars = a.WithoutOptionalScalars
	if strings.HasPrefix(op.name, "List") {
		fill.isList = true
		if !a.deleted.Load() {
			fill.object = a.listed(r, op, parameters)
		}
		return ocisim.JSON(fill.list(body.typ))
	}
	if a.deleted.Load() {
		return ocisim.NotFound()
	}
	fill.object = a.named(r, op, parameters)
	return ocisim.JSON(fill.value(body.typ, "", nil))
}

// listed returns the one object of a list, or nil.
func (a *API) listed(r *ocisim.Request, op *operation, parameters map[string]string) *object {
	parents := maps.Clone(parameters)
	for name := range r.Query {
		if isLink(name) || strings.HasSuffix(name, "Key") {
			parents[name] = r.Query.Get(name)
		}
	}
	delete(parents, "compartmentId")
	hasParent := strings.Contains(fmt.Sprint(parents), "ocid1.")
	if compartment := r.Query.Get("compartmentId"); !hasParent && compartment != "" && compartment != r.Tenancy() {
		return nil
	}
	if domain := r.Query.Get("availabilityDomain"); domain != "" && !strings.HasSuffix(domain, "-1") {
		return nil
	}
	o := newObject(r, fmt.Sprint(r.Path, parents), parents)
	for _, identifier := range []string{"id", "key", "name"} {
		a.objects.LoadOrStore(o.fields[identifier], o)
	}
	return o
}

// named returns the object that a path ends in. One that no list has shown is made up, so that links lead somewhere.
func (a *API) named(r *ocisim.Request, op *operation, parameters map[string]string) *object {
	o := newObject(r, r.Path, parameters)
	last, endsInParameter := strings.CutPrefix(op.path[len(op.path)-1], "{")
	if !endsInParameter {
		return o
	}
	identifier := parameters[strings.TrimSuffix(last, "}")]
	if listed, ok := a.objects.Load(identifier); ok {
		return listed.(*object)
	}
	o.fields["id"] = identifier
	return o
}

func newObject(r *ocisim.Request, place string, parents map[string]string) *object {
	digest := sha256.Sum256([]byte(r.Host + place))
	token := strings.ToLower(base32.StdEncoding.EncodeToString(digest[:10]))
	o := &object{token: token, fields: maps.Clone(parents)}
	o.fields["id"] = ocid("generated", token)
	o.fields["key"] = "key" + token[:8]
	o.fields["name"] = "name" + token[:8]
	return o
}

func ocid(kind, token string) string {
	return "ocid1." + strings.ToLower(kind) + ".oc1.iad.aaaa" + token
}

func isLink(field string) bool {
	return strings.HasSuffix(field, "Id") || strings.HasSuffix(field, "Ids") && field != "emailIds"
}
