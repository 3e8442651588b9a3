package live

import (
	"encoding/json"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/client"
)

// The provider reads a rule by listing all the rules of its parent, so n rules
// cost n². Past OCI's default limit for a security group, a provider of its own
// reads them from a replay of the scan's list, cut down to the rules being read.
const maxSiblings = 120

func needsReplay(o *catalog.Object) bool { return o.Type.ReadLists && o.Siblings > maxSiblings }

// replay serves those lists on loopback. It forwards nothing, and answers only a
// caller that knows a parent's OCID.
type replay struct {
	server  *http.Server
	address string
	// slots keeps each reply short. No read waits for the network, so few are enough.
	slots chan struct{}
	// reading maps each *catalog.Item that is being read to its parent's OCID.
	reading sync.Map
}

func newReplay() (*replay, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	r := &replay{address: listener.Addr().String(), slots: make(chan struct{}, 4)}
	r.server = &http.Server{Handler: r, ReadHeaderTimeout: time.Minute}
	go func() { _ = r.server.Serve(listener) }()
	return r, nil
}

// env sends a provider's networking calls to the replay.
func (r *replay) env() string {
	return "CLIENT_HOST_OVERRIDES=oci_core.VirtualNetworkClient=http://" + r.address
}

// offer puts an object in its parent's list, until withdraw is called.
func (r *replay) offer(o *catalog.Object) (withdraw func()) {
	r.slots <- struct{}{}
	r.reading.Store(o.Item, o.Within)
	return func() {
		r.reading.Delete(o.Item)
		<-r.slots
	}
}

func (r *replay) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	docs := []client.Doc{}
	for key, value := range r.reading.Range {
		item, _ := key.(*catalog.Item)
		if parent, _ := value.(string); strings.Contains(request.URL.Path, "/"+parent+"/") {
			docs = append(docs, item.Doc)
		}
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(docs)
}
