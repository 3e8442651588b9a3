package ocisim

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
)

// Options describe the tenancy that the recording fits in. Recordings are of Phoenix.
func (r *Recording) Options() Options {
	return Options{
		Regions: []string{Phoenix}, Services: recordedServices(),
		TenancyID: r.Tenancy, Namespace: r.Namespace, Domains: r.Domains,
	}
}

// Fill is the recording as a Fixture, for a simulator that has its Options. To
// change an object later, edit its entry's Body and pass the entry to Console.Save.
func (r *Recording) Fill(s *Sim) {
	r.addEntries(s)
	r.addMissingCompartments(s.Console())
	r.addMissingVNICs(s.Console())
	r.addMissingAddresses(s.Console())
}

func (r *Recording) addEntries(s *Sim) {
	s.mu.Lock()
	defer s.mu.Unlock()
	parentsFirst := slices.SortedStableFunc(slices.Values(r.Entries), func(a, b *Entry) int {
		return cmp.Compare(strings.Count(a.Path, "/"), strings.Count(b.Path, "/"))
	})
	for _, e := range parentsFirst {
		k := s.kindAt(e.Path)
		switch {
		case e.Key == s.tenancy:
			// The simulator serves the root compartment itself.
		case k == nil:
			s.addPart(e)
		case e.Key == "" && !k.Singleton:
			// The reply is a whole list, such as a zone's records.
			for _, item := range objectsIn(e.Body[k.Wrapper]) {
				r.add(s, k, &Entry{Path: e.Path, Body: item})
			}
		default:
			r.add(s, k, e)
		}
	}
}

func (r *Recording) add(s *Sim, k *Kind, e *Entry) {
	s.seq++
	o := &Object{Kind: k, Model: e, seq: s.seq, Fields: map[string]string{compartmentField: r.compartmentOf(e)}}
	if !k.Global {
		o.Region = s.regions[0]
	}
	if k.parent != nil {
		o.parent = s.parentOf(k.parent, e)
		o.Fields[compartmentField] = o.parent.Fields[compartmentField]
	}
	if vault := r.Find(e.Text("vaultId")); k.PerHost && vault != nil {
		o.host = s.Console().At(vault.Text("managementEndpoint")).host
	}
	s.put(o)
}

// compartmentOf is where an entry is listed. A part is listed with its owner, even
// if its reply names no compartment, or that of another recording's tenancy.
func (r *Recording) compartmentOf(e *Entry) string {
	for _, link := range []string{"dbHomeId", "dbSystemId", "fileSystemId", "assetId"} {
		if owner := r.Find(e.Text(link)); owner != nil {
			return cmp.Or(owner.Text(compartmentField), r.compartmentOf(owner))
		}
	}
	if e.FromOracle() {
		return ""
	}
	return cmp.Or(e.Text(compartmentField), r.Tenancy)
}

// kindAt returns the kind whose list is at a URL path, or nil.
func (s *Sim) kindAt(urlPath string) *Kind {
	for _, k := range s.kindOrder {
		if matches, _ := path.Match(k.pattern, urlPath); matches {
			return k
		}
	}
	return nil
}

// parentOf returns the object that an entry's path names. No call could reach a
// child of one that was not recorded, so such a child gets the first of that kind.
func (s *Sim) parentOf(k *Kind, e *Entry) *Object {
	key := path.Base(path.Dir(e.Path))
	candidates := s.where(k, nil, nil)
	for _, o := range candidates {
		if o.Fields[k.Key] == key || o.Fields[k.AltKey] == key {
			return o
		}
	}
	if len(candidates) == 0 {
		panic(fmt.Sprintf("ocisim: the recording has no %s to hold %s", k.Name, e.Path))
	}
	return candidates[0]
}

// addPart puts an entry in a map of its parent's body, as a load balancer holds its host names.
func (s *Sim) addPart(e *Entry) {
	k := s.kindAt(path.Dir(path.Dir(e.Path)))
	if k == nil {
		panic(fmt.Sprintf("ocisim: nothing is served at %s: add a row to recordedServices", e.Path))
	}
	parent := s.parentOf(k, e)
	owner := parent.Model.(*Entry)
	for _, reply := range []map[string]any{owner.Body, owner.Summary} {
		setDefault(reply, e.Collection(), map[string]any{})
		if parts, ok := reply[e.Collection()].(map[string]any); ok {
			parts[e.Key] = e.Body
		}
	}
	s.put(parent)
}

// recordedServices serve the long-tail types that were recorded. Their kinds have
// no model, which keeps their SDK packages out of the binary.
func recordedServices() []Service {
	kind := func(path, search string) Kind { return Kind{Name: search, Path: path, Search: search} }
	at := func(host, base string, kinds ...Kind) Service { return Service{Host: host, Base: base, Kinds: kinds} }
	collection := func(path, search string) Kind {
		return Kind{Name: search, Path: path, Search: search, Wrapper: "items"}
	}
	return []Service{
		at("apigateway", "/20190501",
			collection("/gateways", "ApiGateway"), collection("/deployments", "ApiDeployment")),
		at("database", "/20160918", kind("/autonomousContainerDatabases", "AutonomousContainerDatabase")),
		at("email", "/20170907", kind("/senders", "EmailSender")),
		at("iaas", "/20160918",
			kind("/crossConnects", "CrossConnect"), kind("/crossConnectGroups", "CrossConnectGroup"),
			kind("/virtualCircuits", "VirtualCircuit"),
			Kind{Name: "VirtualCircuitPublicPrefixes", Path: "/virtualCircuits/{id}/publicPrefixes", NoGet: true},
			kind("/volumeBackups", "VolumeBackup")),
		at("streaming", "/20180418", kind("/streams", "Stream"), Kind{Name: "StreamPool", Path: "/streampools"}),
		at("waas", "/20181116", kind("/waasPolicies", "WaasPolicy")),
	}
}
