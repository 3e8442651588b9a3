package ocisim

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Call is a request as hooks and routes see it.
type Call struct {
	// Op names the operation as the SDK does: "GetVnic", "ListSubnets".
	Op string
	// Service is the host label, such as "iaas".
	Service string
	Region  string
	// Host is the whole host name, without a port.
	Host   string
	Method string
	Path   string
	Query  url.Values
	Header http.Header
}

// Request is a call that a Route is answering. The tenancy is locked against
// changes meanwhile, so a handler reads it through the request, not a Console.
type Request struct {
	Call
	HTTP *http.Request
	sim  *Sim
}

// Tenancy returns the OCID of the tenancy.
func (r *Request) Tenancy() string { return r.sim.tenancy }

// Reply is an HTTP response with a JSON body.
type Reply struct {
	Status   int
	Body     []byte
	NextPage string
}

// JSON replies with a value.
func JSON(value any) Reply {
	body, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("ocisim: encode %T: %v", value, err))
	}
	return Reply{Status: http.StatusOK, Body: body}
}

// Failure replies with an error in OCI's format.
func Failure(status int, code, message string) Reply {
	reply := JSON(map[string]string{"code": code, "message": message})
	reply.Status = status
	return reply
}

// NotFound is the reply for what does not exist, and for what the caller may not see.
func NotFound() Reply { return statusReply(http.StatusNotFound) }

func statusReply(status int) Reply {
	switch status {
	case http.StatusNotFound:
		return Failure(status, "NotAuthorizedOrNotFound", "Authorization failed or requested resource not found.")
	case http.StatusUnauthorized:
		return Failure(status, "NotAuthenticated",
			"The required information to complete authentication was not provided or was incorrect.")
	}
	return Failure(status, strings.ReplaceAll(http.StatusText(status), " ", ""), http.StatusText(status))
}

func (r Reply) write(w http.ResponseWriter) {
	checksum := strconv.FormatUint(uint64(crc32.ChecksumIEEE(r.Body)), 16)
	header := w.Header()
	header.Set("Content-Type", "application/json")
	header.Set("Content-Length", strconv.Itoa(len(r.Body)))
	header.Set("Etag", checksum)
	header.Set("Opc-Request-Id", "simulated/"+checksum)
	if r.NextPage != "" {
		header.Set("Opc-Next-Page", r.NextPage)
	}
	w.WriteHeader(r.Status)
	// A client that has left needs no reply.
	_, _ = w.Write(r.Body)
}

var regionLabel = regexp.MustCompile(`^[a-z]{2}(-[a-z]+)+-\d+$`)

// splitHost finds the service and region in a host name of any realm. An
// identity domain's host has no region: its service is the second label.
func (s *Sim) splitHost(host string) (service, region string) {
	labels := strings.Split(strings.ToLower(host), ".")
	if i := slices.IndexFunc(labels, regionLabel.MatchString); i > 0 {
		return labels[i-1], labels[i]
	}
	return labels[min(1, len(labels)-1)], s.regions[0]
}

type callKey struct{}

// byService returns a copy of a request that a mux routes by its service, whatever its region and realm.
func (s *Sim) byService(r *http.Request) (Call, *http.Request) {
	call := Call{Method: r.Method, Path: r.URL.Path, Query: r.URL.Query(), Header: r.Header}
	call.Host, _, _ = strings.Cut(r.Host, ":")
	call.Service, call.Region = s.splitHost(call.Host)
	routed := r.WithContext(context.WithValue(r.Context(), callKey{}, call))
	routed.Host = call.Service
	return call, routed
}

func (s *Sim) serve(w http.ResponseWriter, r *http.Request) {
	call, r := s.byService(r)
	if _, pattern := s.mux.Handler(r); pattern != "" {
		s.mux.ServeHTTP(w, r)
		return
	}
	if s.fallback != nil {
		if route, found := s.fallback(call); found {
			s.serveRoute(route, w, r)
			return
		}
	}
	if r.Method == http.MethodGet || r.Method == http.MethodHead {
		s.record(&s.unknown, call)
		NotFound().write(w)
		return
	}
	s.record(&s.writes, call)
	Failure(http.StatusForbidden, "NotAllowed", "The simulated tenancy is read-only.").write(w)
}

func (s *Sim) handle(service Service, route Route) {
	if slices.Contains(s.without, route.Op) {
		return
	}
	pattern := cmp.Or(route.Method, http.MethodGet) + " " + service.Host + service.Base + route.Path
	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { s.serveRoute(route, w, r) })
}

func (s *Sim) serveRoute(route Route, w http.ResponseWriter, r *http.Request) {
	call := r.Context().Value(callKey{}).(Call)
	call.Op = route.Op
	switch fault := s.admit(r.Context(), call); {
	case fault == Reset:
		resetConnection(w)
	case fault == Hang:
		<-r.Context().Done()
	case fault == NoVMware:
		Failure(http.StatusNotFound, "NotAuthorizedOrNotFound", "Tenancy is NOT whitelisted for VMware SKU").write(w)
	case fault != Pass:
		statusReply(int(fault)).write(w)
	default:
		s.answer(route, &Request{Call: call, HTTP: r, sim: s}).write(w)
	}
}

func (s *Sim) answer(route Route, r *Request) Reply {
	s.writing.RLock()
	defer s.writing.RUnlock()
	s.mu.RLock()
	defer s.mu.RUnlock()
	if !route.Unsigned && !s.authenticated(r.Call) {
		return statusReply(http.StatusUnauthorized)
	}
	return route.Handle(r)
}

// authenticated checks who a request claims to be from. The signature itself
// is not verified, since that would cost CPU and prove nothing about tfsync.
func (s *Sim) authenticated(call Call) bool {
	return slices.Contains(s.regions, call.Region) && (call.keyID() == s.keyID() || s.acceptsToken(call))
}
