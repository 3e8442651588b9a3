// Package ocisim simulates the OCI API.
//
// A Sim is an HTTPS proxy on loopback that answers OCI's real host names
// itself and never forwards, so the SDK, the provider and Terraform run against
// it unmodified. What it serves is a table: each Kind is one row, and objects
// are the SDK's own model structs. A Console changes the tenancy as a user of
// the web console would. The Sim refuses writes; a WriteProxy takes them.
package ocisim

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"sync"
	"time"

	"github.com/oracle/oci-go-sdk/v65/common"
)

// Regions that the fixtures use.
const (
	Ashburn = "us-ashburn-1"
	Phoenix = "us-phoenix-1"
)

// Options describe an empty tenancy.
type Options struct {
	// Name is the tenancy's name, "acme" by default. Every OCID derives from it.
	Name string
	// Regions are the subscribed regions, home region first. They also decide
	// the realm. The default is Ashburn and Phoenix.
	Regions []string
	// Services are served beside the built-in ones.
	Services []Service
	// ShortKey gives the user an API key of 1024 bits, not OCI's 2048, which signs several times as fast.
	ShortKey bool
	// Without names the operations that are left to Fallback.
	Without []string
	// Fallback may find a route for a call that no service serves.
	Fallback func(Call) (Route, bool)
	// TenancyID, Namespace and the names of the availability Domains are made up
	// unless they are given, as they are for recorded replies.
	TenancyID, Namespace string
	Domains              []string
}

// Sim is one simulated tenancy and the proxy that serves it.
type Sim struct {
	name      string
	regions   []string
	realm     string
	tenancy   string
	namespace string
	domains   []string
	services  []Service
	shortKey  bool
	without   []string
	fallback  func(Call) (Route, bool)
	mux       *http.ServeMux
	proxy     *proxy

	// writing keeps calls from seeing a write through the API half done. It is taken before mu.
	writing sync.RWMutex

	// mu guards the tenancy. A request holds it for reading while it builds its reply.
	mu sync.RWMutex
	store
	// access says, for each compartment that Deny or Allow has named, whether it is visible.
	access map[string]bool
	paging Paging
	// events is the audit log, oldest first.
	events   []auditEvent
	auditLag time.Duration

	traffic
	domainCalls domainCalls
}

// New starts a simulator whose tenancy holds only what Oracle provides.
func New(o Options) (*Sim, error) {
	s := &Sim{
		name:     cmp.Or(o.Name, "acme"),
		regions:  slices.Clone(o.Regions),
		services: append(builtinServices(), o.Services...),
		shortKey: o.ShortKey,
		without:  o.Without,
		fallback: o.Fallback,
		mux:      http.NewServeMux(),
		store:    newStore(),
		access:   map[string]bool{},

		domainCalls: domainCalls{byHost: map[string][]time.Time{}},
	}
	if len(s.regions) == 0 {
		s.regions = []string{Ashburn, Phoenix}
	}
	realm, err := common.StringToRegion(s.regions[0]).RealmID()
	if err != nil {
		return nil, fmt.Errorf("simulate region %s: %w", s.regions[0], err)
	}
	s.realm = realm
	s.tenancy = cmp.Or(o.TenancyID, s.ocid("tenancy", "", s.name))
	s.namespace = cmp.Or(o.Namespace, "id"+s.tenancy[len(s.tenancy)-10:])
	s.domains = o.Domains
	s.SetFaults(Faults{})
	s.register()
	for _, service := range s.services {
		if service.Provide != nil {
			service.Provide(s.Console())
		}
	}
	s.proxy, err = startProxy(http.HandlerFunc(s.serve))
	if err != nil {
		return nil, fmt.Errorf("start the simulator: %w", err)
	}
	return s, nil
}

// Close stops the proxy and ends every open call.
func (s *Sim) Close() { s.proxy.close() }

// TenancyID returns the OCID of the tenancy, which is also its root compartment.
func (s *Sim) TenancyID() string { return s.tenancy }

// Regions returns the subscribed regions, home region first.
func (s *Sim) Regions() []string { return slices.Clone(s.regions) }

// Deny hides a compartment and its subtree: calls answer 404 NotAuthorizedOrNotFound.
func (s *Sim) Deny(compartmentID string) { s.setAccess(compartmentID, false) }

// Allow undoes Deny, or opens one subtree of a denied compartment.
func (s *Sim) Allow(compartmentID string) { s.setAccess(compartmentID, true) }

func (s *Sim) setAccess(compartmentID string, allowed bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.access[compartmentID] = allowed
	s.lists.Clear()
}

// allowed applies the rule of the nearest compartment that has one.
func (s *Sim) allowed(compartmentID string) bool {
	if len(s.access) == 0 {
		return true
	}
	for {
		if allowed, ok := s.access[compartmentID]; ok {
			return allowed
		}
		compartment := s.byID[compartmentID]
		if compartment == nil {
			return true
		}
		compartmentID = compartment.Fields[compartmentField]
	}
}

func (s *Sim) visible(o *Object) bool {
	if o.parent != nil {
		return s.visible(o.parent)
	}
	return s.allowed(o.Fields[compartmentField]) || s.access[o.Fields["id"]]
}

// Packages returns the names of the SDK packages that the tenancy's objects come from.
func (s *Sim) Packages() []string {
	s.mu.RLock()
	defer s.mu.RUnlock()
	names := map[string]bool{}
	for model, k := range s.kinds {
		if len(s.index[indexKey{kind: k}]) > 0 {
			names[path.Base(model.PkgPath())] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}
