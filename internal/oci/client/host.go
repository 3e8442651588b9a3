package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/oracle/oci-go-sdk/v65/common"
)

// ErrNoHost is the error of a call to a service that OCI does not offer in the region.
var ErrNoHost = errors.New("the service has no host name in this region")

// hosts tells a host name that does not exist from a network that is broken.
type hosts struct {
	// fresh opens a connection for each request, since one that is kept open needs no DNS.
	fresh  *http.Client
	lookup func(ctx context.Context, host string) ([]string, error)
	// isMissing holds, for each host name, a func() bool that checks it only once.
	isMissing sync.Map
}

// watchHosts makes a transport report an unknown host as a DNS error, even behind a proxy.
func watchHosts(transport *http.Transport) *hosts {
	h := &hosts{lookup: net.DefaultResolver.LookupHost}
	transport.OnProxyConnectResponse = h.checkTunnel
	fresh := transport.Clone()
	fresh.DisableKeepAlives = true
	h.fresh = &http.Client{
		Transport: fresh, Timeout: callTimeout(),
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	return h
}

// explain wraps ErrNoHost around the error of a call whose service is missing from the region.
func (h *hosts) explain(ctx context.Context, region string, op *Op, args Args, err error) error {
	request, unanswered := errors.AsType[*url.Error](err)
	inEveryRegion := slices.Contains([]string{"core", "identity", "objectstorage", "resourcesearch"}, op.Service)
	// A vault or a domain that names its own host does exist.
	if !unanswered || !unresolved(err) || inEveryRegion || args["Host"] != nil {
		return err
	}
	address, parseErr := url.Parse(request.URL)
	if parseErr != nil {
		return err
	}
	stored, _ := h.isMissing.LoadOrStore(address.Host, sync.OnceValue(func() bool {
		return h.missing(ctx, region, address.Host)
	}))
	if missing, _ := stored.(func() bool); !missing() {
		return err
	}
	return fmt.Errorf("%w: DNS does not know %s", ErrNoHost, address.Hostname())
}

// missing reports whether a host is still unknown just after the region's identity service was reached. A resolver
// that is cut off says "no such host" of every name.
func (h *hosts) missing(ctx context.Context, region, host string) bool {
	return h.reach(ctx, identityEndpoint(region)) == nil && unresolved(h.reach(ctx, "https://"+host))
}

func identityEndpoint(region string) string {
	const template = "https://identity.{region}.oci.{secondLevelDomain}"
	return common.StringToRegion(region).EndpointForTemplate("identity", template)
}

// reach returns nil if a host answers at all.
func (h *hosts) reach(ctx context.Context, address string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodHead, address, nil)
	if err != nil {
		return err
	}
	response, err := h.fresh.Do(request)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

func unresolved(err error) bool {
	lookup, ok := errors.AsType[*net.DNSError](err)
	return ok && lookup.IsNotFound
}

// How proxies and their resolvers word an unknown name, and a lookup that merely failed.
var (
	unknownName = regexp.MustCompile(`(?i)no such host|nxdomain|name error|host not found|unknown host|enotfound|` +
		`name or service not known|nodename nor servname|err_dns_fail`)
	failedLookup = regexp.MustCompile(`(?i)servfail|server failure|temporary failure|timeout|timed out|no dns records`)
)

// checkTunnel returns a DNS error where a proxy refused a tunnel because the host has no address.
func (h *hosts) checkTunnel(ctx context.Context, _ *url.URL, request *http.Request, response *http.Response) error {
	// Any other status is success, or the proxy's own policy.
	if response.StatusCode < http.StatusInternalServerError && response.StatusCode != http.StatusNotFound {
		return nil
	}
	host, _, _ := net.SplitHostPort(request.Host)
	said := fmt.Sprint(response.Status, response.Header.Values("Proxy-Status"), response.Header.Values("X-Squid-Error"))
	said += errorPage(response.Body)
	saysUnknown := unknownName.MatchString(said) && !failedLookup.MatchString(said)
	if saysUnknown || h.unknownHere(ctx, host) {
		return &net.DNSError{Err: "no such host", Name: host, IsNotFound: true}
	}
	return nil
}

var regionInHost = regexp.MustCompile(`\.([a-z]{2}(?:-[a-z]+)+-\d+)\.`)

// unknownHere asks this machine's DNS, for the proxies that give no cause. Behind a proxy it may know no outside
// name at all, so it must know the region's identity service.
func (h *hosts) unknownHere(ctx context.Context, host string) bool {
	region := regionInHost.FindStringSubmatch(host)
	if region == nil {
		return false
	}
	if _, err := h.lookup(ctx, host); !unresolved(err) {
		return false
	}
	knownHost, err := url.Parse(identityEndpoint(region[1]))
	if err == nil {
		_, err = h.lookup(ctx, knownHost.Hostname())
	}
	return err == nil
}

// errorPage reads what a proxy says. One that sends no length may keep the connection open, so the wait is short.
func errorPage(body io.Reader) string {
	page := make(chan []byte, 1)
	go func() {
		text, _ := io.ReadAll(io.LimitReader(body, 64<<10))
		page <- text
	}()
	select {
	case text := <-page:
		return string(text)
	case <-time.After(time.Second):
		return ""
	}
}
