// Package client makes read calls to OCI through its SDK: signing, paging,
// retries, and a pace that adapts to each service.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"reflect"
	"strconv"
	"sync"
	"time"

	"github.com/oracle/oci-go-sdk/v65/common"

	"github.com/tfsync/tfsync/internal/model"
)

// Doc is an object as the API sends it. It is kept as JSON, not as the SDK's
// struct, so that a fingerprint also covers fields newer than the SDK.
type Doc = model.Object

// callTimeout is the SDK's limit on one call, and obeys the SDK's variable.
func callTimeout() time.Duration {
	if seconds, err := strconv.Atoi(os.Getenv(common.CustomClientTimeoutEnvVar)); err == nil {
		return time.Duration(seconds) * time.Second
	}
	return time.Minute
}

// API is the tenancy's API in all regions. It is safe for concurrent use.
type API struct {
	credentials *Credentials
	http        *http.Client
	hosts       *hosts
	parallelism int
	domains     *domainPace
	onWait      func(limit string) (end func())

	mu      sync.Mutex
	clients map[clientKey]any
	gates   map[gateKey]*gate
}

type clientKey struct {
	region string
	client reflect.Type
}

// New makes at most parallelism calls at a time to each service of a region.
func New(credentials *Credentials, parallelism int) (*API, error) {
	// The SDK's own variable may name a CA bundle.
	tlsConfig, err := common.GetTLSConfigTemplateForTransport().NewOrDefault()
	if err != nil {
		return nil, fmt.Errorf("reading the certificates that OCI_DEFAULT_CERTS_PATH names: %w", err)
	}
	transport := &http.Transport{
		TLSClientConfig:     tlsConfig,
		Proxy:               http.ProxyFromEnvironment,
		MaxIdleConnsPerHost: parallelism,
		IdleConnTimeout:     time.Minute,
		TLSHandshakeTimeout: 20 * time.Second,
	}
	return &API{
		credentials: credentials,
		parallelism: parallelism,
		domains:     newDomainPace(),
		hosts:       watchHosts(transport),
		http:        &http.Client{Transport: transport, Timeout: callTimeout()},
		clients:     map[clientKey]any{},
		gates:       map[gateKey]*gate{},
	}, nil
}

// Credentials are those that sign the calls.
func (a *API) Credentials() *Credentials { return a.credentials }

// Call returns the items on every page of a list, or the one object of a get.
func (a *API) Call(ctx context.Context, region string, op *Op, args Args) ([]Doc, error) {
	client, err := a.client(region, op)
	if err != nil {
		return nil, err
	}
	paged := Args{}
	if size := pageSize(op.Service); size > 0 && op.Takes("Limit") {
		paged["Limit"] = strconv.Itoa(size)
	}
	maps.Copy(paged, args)
	var all []Doc
	seenTokens := map[string]bool{}
	for {
		reply, err := a.send(ctx, region, op, client, paged)
		if err != nil {
			return nil, a.hosts.explain(ctx, region, op, args, err)
		}
		docs, total, err := reply.docs(op)
		if err != nil {
			return nil, fmt.Errorf("%s: the reply is not JSON: %w", op.Name, err)
		}
		a.domains.learn(op, docs)
		all = append(all, docs...)
		// A page may be short or empty and still not be the last. Identity domains
		// page by index, and all other services by token.
		next := reply.header.Get("opc-next-page")
		switch {
		case op.Takes("StartIndex") && len(docs) > 0 && len(all) < total:
			paged["StartIndex"] = strconv.Itoa(len(all) + 1)
		case next == "" || !op.Takes("Page") || op.Takes("StartIndex"):
			return all, nil
		case seenTokens[next]:
			return nil, fmt.Errorf("%s: the pages go round in a circle", op.Name)
		default:
			paged["Page"] = next
			seenTokens[next] = true
		}
	}
}

// Page returns one reply and the token of the next, for a caller that does its own paging or needs none.
func (a *API) Page(ctx context.Context, region string, op *Op, args Args) (body Doc, next string, err error) {
	client, err := a.client(region, op)
	if err != nil {
		return nil, "", err
	}
	reply, err := a.send(ctx, region, op, client, args)
	if err != nil {
		return nil, "", err
	}
	docs, _, err := reply.docs(op)
	if err != nil || len(docs) != 1 {
		return nil, "", fmt.Errorf("%s: the reply is not a JSON object", op.Name)
	}
	return docs[0], reply.header.Get("opc-next-page"), nil
}

// Content returns the reply of an operation that downloads a file.
func (a *API) Content(ctx context.Context, region string, op *Op, args Args) ([]byte, error) {
	client, err := a.client(region, op)
	if err != nil {
		return nil, err
	}
	reply, err := a.send(ctx, region, op, client, args)
	if err != nil {
		return nil, err
	}
	return reply.body, nil
}

// client returns the SDK's client for an operation in a region, and makes it on first use.
func (a *API) client(region string, op *Op) (any, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	key := clientKey{region, op.client}
	if a.clients[key] == nil {
		client, err := op.connect(a.credentials.source)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", op.Name, err)
		}
		// SetRegion has a pointer receiver, and the constructor returns a value.
		pointer := reflect.New(op.client)
		pointer.Elem().Set(reflect.ValueOf(client))
		// Clients whose endpoint comes with each call have no region.
		if regional, ok := pointer.Interface().(interface{ SetRegion(string) }); ok {
			regional.SetRegion(region)
		}
		a.clients[key] = pointer.Elem().Interface()
	}
	return a.clients[key], nil
}

// reply is the SDK's HTTP client for one request. It keeps the body of a successful
// answer, and ends the SDK's call with errAnswered, so that the body is decoded only once.
type reply struct {
	client *http.Client
	header http.Header
	body   []byte
}

var errAnswered = errors.New("answered")

var _ common.HTTPRequestDispatcher = (*reply)(nil)

func (r *reply) Do(request *http.Request) (*http.Response, error) {
	response, err := r.client.Do(request)
	if err != nil {
		return nil, err
	}
	r.header = response.Header
	if response.StatusCode/100 != 2 {
		return response, nil
	}
	r.body, err = io.ReadAll(response.Body)
	err = errors.Join(err, response.Body.Close())
	if err != nil {
		return nil, networkError{err}
	}
	return nil, errAnswered
}

// docs unwraps the shapes that OCI's services answer in. Only identity domains
// give a total.
func (r *reply) docs(op *Op) (docs []Doc, total int, err error) {
	var body any
	decoder := json.NewDecoder(bytes.NewReader(r.body))
	decoder.UseNumber()
	if err := decoder.Decode(&body); err != nil {
		return nil, 0, err
	}
	items, _ := body.([]any)
	switch body := body.(type) {
	case string:
		items = []any{Doc{"value": body}}
	case Doc:
		switch {
		case op.Takes("StartIndex"):
			items = model.List(body, "Resources")
			total, _ = strconv.Atoi(fmt.Sprint(body["totalResults"]))
		case op.lists():
			items = model.List(body, "items")
		default:
			items = []any{body}
		}
	}
	for _, item := range items {
		if doc, ok := item.(Doc); ok {
			docs = append(docs, doc)
		}
	}
	return docs, total, nil
}
