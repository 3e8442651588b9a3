package ocisim

import (
	"errors"
	"fmt"
	"net/http"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
)

// WriteProxy is a second way into a tenancy, which takes writes. The
// simulator's own address goes on refusing them, so only a process that is
// given this one can change anything.
type WriteProxy struct {
	sim   *Sim
	proxy *proxy
	mux   *http.ServeMux
	rows  map[*Kind]*writable
	// byOCID holds the kinds by the type part of their IDs.
	byOCID map[string][]*Kind

	lock         sync.Mutex
	workRequests map[string]Reply
	refusals     []Refusal
	accepted     int
}

// Refusal is a write that the simulator turned down.
type Refusal struct {
	// Op names the operation, such as "CreateSubnet", and Name the object, if it has a name.
	Op, Name      string
	Status        int
	Code, Message string
}

func (r Refusal) Error() string {
	return fmt.Sprintf("%s %q: %d %s: %s", r.Op, r.Name, r.Status, r.Code, r.Message)
}

func refuse(status int, code, format string, args ...any) error {
	return Refusal{Status: status, Code: code, Message: fmt.Sprintf(format, args...)}
}

func missing(what string) error {
	return refuse(http.StatusBadRequest, "MissingParameter", "%s is required", what)
}

func invalid(format string, args ...any) error {
	return refuse(http.StatusBadRequest, "InvalidParameter", format, args...)
}

func absent(format string, args ...any) error {
	return refuse(http.StatusNotFound, "NotAuthorizedOrNotFound", format, args...)
}

// conflict's message must not say "not found" or "does not exist": the provider
// takes those words to mean that a deletion has succeeded.
func conflict(format string, args ...any) error {
	return refuse(http.StatusConflict, "Conflict", format, args...)
}

// notSimulated refuses what OCI would do but the simulator cannot. Its status is one that no client retries.
func notSimulated(format string, args ...any) error {
	return refuse(http.StatusBadRequest, "NotSimulated", format, args...)
}

// OpenWriteProxy starts a proxy that takes writes until it is closed. The table
// of writes is built here, so that a simulator that only reads never pays for it.
func (s *Sim) OpenWriteProxy() (*WriteProxy, error) {
	p := &WriteProxy{
		sim:          s,
		mux:          http.NewServeMux(),
		rows:         map[*Kind]*writable{},
		byOCID:       map[string][]*Kind{},
		workRequests: map[string]Reply{},
	}
	for _, k := range s.kindOrder {
		p.rows[k] = &writable{}
		if k.Create != nil {
			p.rows[k].create = forms{k.Create}
		}
		p.byOCID[k.OCID] = append(p.byOCID[k.OCID], k)
	}
	delete(p.byOCID, "")
	for _, row := range writables() {
		p.rows[s.kinds[reflect.TypeOf(row.model)]] = &row
	}
	for _, service := range s.services {
		for _, row := range service.Kinds {
			if row.Model != nil {
				p.register(service, s.kinds[reflect.TypeOf(row.Model)])
			}
		}
	}
	var err error
	p.proxy, err = startProxy(http.HandlerFunc(p.serve))
	if err != nil {
		return nil, fmt.Errorf("start the proxy that takes writes: %w", err)
	}
	return p, nil
}

// Close stops the proxy. The tenancy keeps what was written.
func (p *WriteProxy) Close() { p.proxy.close() }

// Refusals returns the writes that were turned down, oldest first.
func (p *WriteProxy) Refusals() []Refusal {
	p.lock.Lock()
	defer p.lock.Unlock()
	return slices.Clone(p.refusals)
}

// Accepted returns the number of writes that were carried out.
func (p *WriteProxy) Accepted() int {
	p.lock.Lock()
	defer p.lock.Unlock()
	return p.accepted
}

// HTTPClient reaches the proxy from this process.
func (p *WriteProxy) HTTPClient() *http.Client { return p.proxy.httpClient() }

// Env writes the proxy's CA to a folder, and returns the variables that send
// Terraform to the proxy. They go after those of WriteCredentials.
func (p *WriteProxy) Env(dir string) ([]string, error) {
	env, err := p.proxy.env(filepath.Join(dir, "write-proxy.pem"))
	if err != nil {
		return nil, err
	}
	return append(env,
		// Nothing here is ever half done, so waiting for a refusal to pass only
		// costs time. The provider would retry a 409 for two minutes, and a 404
		// for four after a write to identity, unless it has nowhere to note that write.
		"OCI_disable_409_retry=true",
		"OCI_GO_SDK_EC_CONFIG=file,"+filepath.Join(dir, "no-such-folder", "window"),
	), nil
}

// serve answers writes and their work requests, and passes reads on.
func (p *WriteProxy) serve(w http.ResponseWriter, r *http.Request) {
	p.lock.Lock()
	workRequest, known := p.workRequests[path.Base(r.URL.Path)]
	p.lock.Unlock()
	if known {
		workRequest.write(w)
		return
	}
	call, routed := p.sim.byService(r)
	_, writes := p.mux.Handler(routed)
	_, reads := p.sim.mux.Handler(routed)
	switch {
	case writes != "":
		p.mux.ServeHTTP(w, routed)
	case reads != "" || r.Method == http.MethodGet || r.Method == http.MethodHead:
		p.sim.serve(w, r)
	default:
		err := notSimulated("the simulator does not take this write: add it to the table in ocisim")
		p.refused(r.Method+" "+call.Host+call.Path, "", err).write(w)
	}
}

// handle serves one operation. It is counted and intercepted like a read.
func (p *WriteProxy) handle(pattern string, k *Kind, op operation) {
	p.mux.HandleFunc(pattern, func(out http.ResponseWriter, r *http.Request) {
		call := r.Context().Value(callKey{}).(Call)
		call.Op = op.name
		switch fault := p.sim.admit(r.Context(), call); {
		case fault == Reset:
			resetConnection(out)
		case fault == Hang:
			<-r.Context().Done()
		case fault >= http.StatusBadRequest:
			statusReply(int(fault)).write(out)
		default:
			w := &write{Console: p.sim.Console().InRegion(call.Region).At(call.Host), proxy: p, kind: k, row: p.rows[k]}
			w.inWrite = true
			w.request = &Request{Call: call, HTTP: r, sim: p.sim}
			p.answer(out, w, op)
		}
	})
}

func (p *WriteProxy) answer(out http.ResponseWriter, w *write, op operation) {
	reply, err := w.run(op)
	if err != nil {
		refusal := p.refused(op.name, w.name(), err)
		w.auditWrite(op, refusal.Status)
		refusal.write(out)
		return
	}
	w.auditWrite(op, reply.Status)
	p.lock.Lock()
	p.accepted++
	p.workRequests[w.workRequestID] = w.workRequest
	p.lock.Unlock()
	out.Header().Set("Opc-Work-Request-Id", w.workRequestID)
	reply.write(out)
}

func (p *WriteProxy) refused(op, name string, err error) Reply {
	var refusal Refusal
	if !errors.As(err, &refusal) {
		refusal = Refusal{Status: http.StatusBadRequest, Code: "InvalidParameter", Message: err.Error()}
	}
	refusal.Op = op
	refusal.Name = name
	p.lock.Lock()
	defer p.lock.Unlock()
	p.refusals = append(p.refusals, refusal)
	return Failure(refusal.Status, refusal.Code, refusal.Message)
}
