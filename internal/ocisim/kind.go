package ocisim

import (
	"cmp"
	"fmt"
	"net/url"
	"reflect"
	"regexp"
	"strings"
)

// Service is everything the simulator knows about one OCI service.
type Service struct {
	// Host is the label before the region in the service's host name, such as
	// "iaas" in iaas.us-ashburn-1.oraclecloud.com.
	Host string
	// Base is the SDK client's base path, such as "/20160918".
	Base string
	// Live and Gone are the usual lifecycle states of the service's kinds:
	// ACTIVE and DELETED by default.
	Live, Gone string

	Kinds  []Kind
	Routes []Route

	// Provide adds what Oracle puts in every tenancy.
	Provide func(Console)
	// Acme adds the service's part of the acme tenancy.
	Acme func(*AcmeTenancy)
}

// Kind describes one collection of the API. It is served as a list at Path and
// as single objects at Path/{key}.
//
// A query parameter that is named like a field of the model filters on that
// field, so most kinds need no filter of their own.
type Kind struct {
	// Model is the zero value of the SDK struct. A kind that only holds recorded replies needs none.
	Model any
	// Create is the SDK's body of the create call, for a kind with no row in the table of writes.
	Create any
	// Variants are the other structs of a polymorphic kind.
	Variants []any
	// Name names the calls, Get<Name> and List<Names>. It defaults to the struct's name.
	Name string
	// Path is the collection's path after the service's base. A path that
	// continues another kind's, as in "/vaults/{vaultId}/replicas", makes this
	// kind its child: add those objects with AddUnder.
	Path string
	// Key is the JSON field that follows Path in a Get: "id" by default.
	// AltKey is a second one that the API takes in its place.
	Key, AltKey string
	// OCID is the type part of new IDs. Without it an ID is a short opaque string.
	OCID string
	// Live and Gone override the service's lifecycle states. Gone may be Vanishes.
	Live, Gone string
	// Search is the type's name in the Search service, if Search finds it.
	Search string

	// Need lists a list call's mandatory query parameters; "a|b" asks for either.
	// Nil means compartmentId for a top-level kind, and none for a child.
	Need []string
	// Subtree is the boolean parameter that extends a list to subcompartments.
	Subtree string
	// ListsOracles adds to every compartment's list the objects that Oracle provides, which have no compartment.
	ListsOracles bool
	// Match is a further filter, for parameters that name no field.
	Match func(query url.Values, fields map[string]string) bool
	// Implied are the values that filters assume for fields that an old reply lacks.
	Implied map[string]string
	// Wrapper is the key around a list's array, such as "items". Empty means a bare array.
	Wrapper string
	// Summary is the zero value of the struct that lists hold, if that is not the
	// model. Lists then leave out the fields that it lacks.
	Summary any
	// Summarize builds the list item, for a summary that is not a subset of the model.
	Summarize func(model any) any

	// Global objects are the same in every region.
	Global bool
	// PerHost objects are served only at the endpoint chosen with Console.At.
	PerHost bool
	// Singleton means that Path is the one object itself.
	Singleton bool
	// NoList and NoGet mark calls that the API lacks, or that a Route serves.
	NoList, NoGet bool

	parent    *Kind
	item      string          // host and path of one object, with nameless wildcards
	pattern   string          // the list's URL path, for path.Match
	wildcards []string        // names of the wildcards in Path
	fields    map[string]bool // JSON names of the model's fields
	unlisted  []string        // fields that the summary lacks
}

// Vanishes, as a kind's Gone state, says that deleted objects answer 404 at once.
const Vanishes = "-"

// Route is a call that the table of kinds cannot express.
type Route struct {
	// Op is the name under which calls are counted and intercepted.
	Op string
	// Method is GET by default. Use POST only for calls that change nothing.
	Method string
	// Path follows the service's base, in the syntax of http.ServeMux.
	Path string
	// Unsigned calls need no signature.
	Unsigned bool
	Handle   func(*Request) Reply
}

const (
	compartmentField = "compartmentId"
	stateField       = "lifecycleState"
)

var wildcard = regexp.MustCompile(`\{([^}]*)\}`)

// register resolves every kind, and adds its routes and those of its service to the mux.
func (s *Sim) register() {
	items := map[string]*Kind{}
	for _, service := range s.services {
		for _, row := range service.Kinds {
			k := resolveKind(service, row, items)
			items[k.item] = k
			s.kindOrder = append(s.kindOrder, k)
			for _, model := range k.models() {
				t := reflect.TypeOf(model)
				if s.kinds[t] != nil {
					panic(fmt.Sprintf("ocisim: two kinds have the model %s", t))
				}
				s.kinds[t] = k
			}
			for _, route := range k.routes() {
				s.handle(service, route)
			}
		}
		for _, route := range service.Routes {
			s.handle(service, route)
		}
	}
}

// resolveKind fills in a row's defaults and finds its parent among the earlier kinds.
func resolveKind(service Service, k Kind, items map[string]*Kind) *Kind {
	if k.Name == "" {
		k.Name = reflect.TypeOf(k.Model).Name()
	}
	k.Key = cmp.Or(k.Key, "id")
	k.Live = cmp.Or(k.Live, service.Live, "ACTIVE")
	k.Gone = cmp.Or(k.Gone, service.Gone, "DELETED")
	for _, match := range wildcard.FindAllStringSubmatch(k.Path, -1) {
		k.wildcards = append(k.wildcards, match[1])
	}
	path := service.Host + service.Base + wildcard.ReplaceAllString(k.Path, "{}")
	upToLastWildcard := path[:strings.LastIndex(path, "}")+1]
	k.parent = items[upToLastWildcard]
	k.item = path + "/{}"
	k.pattern = service.Base + wildcard.ReplaceAllString(k.Path, "*")
	if k.Need == nil && k.parent == nil {
		k.Need = []string{compartmentField}
	}
	k.fields = jsonFields(k.models()...)
	if k.Summary != nil {
		listed := jsonFields(k.Summary)
		for field := range k.fields {
			if !listed[field] {
				k.unlisted = append(k.unlisted, field)
			}
		}
	}
	return &k
}

// idField is the field that holds an object's ID: "id", or a key such as "topicId".
func (k *Kind) idField() string {
	if strings.HasSuffix(k.Key, "Id") {
		return k.Key
	}
	return "id"
}

func (k *Kind) models() []any {
	if k.Model == nil {
		return nil
	}
	return append([]any{k.Model}, k.Variants...)
}

func (k *Kind) routes() []Route {
	get := func(r *Request) Reply { return r.get(k) }
	if k.Singleton {
		return []Route{{Op: "Get" + k.Name, Path: k.Path, Handle: get}}
	}
	var routes []Route
	if !k.NoGet {
		routes = append(routes, Route{Op: "Get" + k.Name, Path: k.Path + "/{key}", Handle: get})
	}
	if !k.NoList {
		list := func(r *Request) Reply { return r.list(k) }
		routes = append(routes, Route{Op: "List" + plural(k.Name), Path: k.Path, Handle: list})
	}
	return routes
}

func plural(name string) string {
	switch {
	case strings.HasSuffix(name, "s"):
		return name
	case strings.HasSuffix(name, "y") && !strings.HasSuffix(name, "ay") && !strings.HasSuffix(name, "ey"):
		return strings.TrimSuffix(name, "y") + "ies"
	}
	return name + "s"
}

func jsonFields(models ...any) map[string]bool {
	names := map[string]bool{}
	for _, model := range models {
		for field := range reflect.TypeOf(model).Fields() {
			names[jsonName(field)] = true
		}
	}
	return names
}

func jsonName(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return name
}
