package client

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/oracle/oci-go-sdk/v65/common"
)

// Error is a call that OCI answered and refused.
type Error struct {
	Op            string
	Status        int
	Code, Message string
}

func (e *Error) Error() string { return fmt.Sprintf("%s: %d %s", e.Op, e.Status, e.Code) }

// Status returns the HTTP status of a refused call, or 0.
func Status(err error) int {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.Status
	}
	return 0
}

// Denied reports whether the caller may not see a thing or it does not exist.
// OCI does not say which.
func Denied(err error) bool {
	return Status(err) == http.StatusNotFound || Status(err) == http.StatusForbidden
}

// Refused tells an answer that a second try would not change from an outage.
func Refused(err error) bool {
	status := Status(err)
	return status/100 == 4 && status != http.StatusTooManyRequests || status == http.StatusNotImplemented
}

// networkError is a reply that broke off.
type networkError struct{ error }

// Throttling always ends, so it is retried for about two minutes, and a fault for only ten seconds.
const (
	throttledAttempts = 16
	faultAttempts     = 8
	firstWait         = 100 * time.Millisecond
	longestWait       = 20 * time.Second
)

// send gets one page, trying again while the failure may pass.
func (a *API) send(ctx context.Context, region string, op *Op, client any, args Args) (*reply, error) {
	// One SDK package can hold several services, as core does: compute, networking and volumes.
	g := a.gate(region, op.Service+" "+op.client.String())
	for attempt := 1; ; attempt++ {
		if err := a.Pace(ctx, region, op.Service, op.Name); err != nil {
			return nil, err
		}
		if err := a.paceHost(ctx, op, args); err != nil {
			return nil, err
		}
		if err := g.enter(ctx); err != nil {
			return nil, err
		}
		r := &reply{client: a.http}
		err := op.send(ctx, client, r, args)
		if refusal, ok := common.IsServiceError(err); ok {
			err = &Error{op.Name, refusal.GetHTTPStatusCode(), refusal.GetCode(), refusal.GetMessage()}
		}
		g.leave(Status(err))
		attempts := attemptsFor(err)
		if Status(err) == http.StatusUnauthorized {
			attempts = a.credentials.attemptsOn401(op.Service)
		}
		switch {
		case errors.Is(err, errAnswered):
			a.credentials.accepted.Store(true)
			return r, nil
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case attempt >= attempts && Status(err) != 0:
			return nil, err
		case attempt >= attempts:
			return nil, fmt.Errorf("%s: %w", op.Name, err)
		}
		select {
		case <-time.After(waitAfter(attempt, r.header.Get("Retry-After"))):
		case <-ctx.Done():
		}
	}
}

// attemptsFor is how often to try, in all, a call that fails in this way.
func attemptsFor(err error) int {
	status := Status(err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	request, unanswered := errors.AsType[*url.Error](err)
	_, cutShort := errors.AsType[networkError](err)
	switch {
	case status == http.StatusTooManyRequests:
		return throttledAttempts
	case untrusted || unresolved(err) || status == http.StatusNotImplemented:
		return 1
	case unanswered && request.Timeout():
		return 3 // Each has already taken a minute.
	case status >= http.StatusInternalServerError || status == http.StatusConflict || unanswered || cutShort:
		return faultAttempts
	}
	return 1
}

// waitAfter is an exponential backoff with jitter, or the Retry-After header if that asks for longer.
func waitAfter(attempt int, retryAfter string) time.Duration {
	wait := min(firstWait<<(attempt-1), longestWait)
	wait = wait/2 + rand.N(wait/2)
	seconds, _ := strconv.Atoi(retryAfter)
	return max(wait, min(time.Duration(seconds)*time.Second, time.Minute))
}
