package testbed

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
)

const httpBackend = `terraform {
  backend "http" {
    address = %q
  }
}
`

// UseHTTPBackend keeps the folder's state on a server that has no locking.
func (b *Bed) UseHTTPBackend() {
	b.T.Helper()
	var mu sync.Mutex
	var state []byte
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if r.Method == http.MethodPost {
			state, _ = io.ReadAll(r.Body)
		} else {
			_, _ = w.Write(state)
		}
	}))
	b.T.Cleanup(server.Close)
	b.Write("backend.tf", fmt.Sprintf(httpBackend, server.URL))
}
