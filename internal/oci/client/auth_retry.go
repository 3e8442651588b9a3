package client

import (
	"context"
	"sync/atomic"
	"time"
)

// A new API key takes minutes to reach all of OCI's servers, and each of them
// answers 401 until it has the key. A wrong key gets a 401 from all of them.
const (
	// newKeyAttempts and newKeyTime both come to about two minutes.
	newKeyAttempts = 16
	newKeyTime     = 2 * time.Minute
	// briefAttempts take a quarter of a second, in which a call that was sent
	// at the same time may succeed.
	briefAttempts = 3
)

// acceptance is what a run's calls have shown about its credentials.
type acceptance struct {
	// accepted is set once a call has succeeded.
	accepted atomic.Bool
	// refused is set once a service other than an identity domain has answered 401.
	refused atomic.Bool
}

// attemptsOn401 is how often to try a call to a service that answers 401.
func (c *Credentials) attemptsOn401(service string) int {
	if service != domainService {
		c.refused.Store(true)
	}
	switch {
	case c.expired():
		return 1
	case c.accepted.Load() && c.refused.Load():
		return newKeyAttempts
	}
	// From an identity domain alone, a 401 means that the user may not read it.
	return briefAttempts
}

// expired reports whether the credentials are a token that is past its time.
func (c *Credentials) expired() bool {
	if shell, ok := c.source.(delegated); ok {
		return hasExpired(shell.token)
	}
	return c.SignIn.Auth == securityToken && c.checkSession() != nil
}

// RetryDomain401 is Retry401 for a read from an identity domain, which also answers 401 to a user who may not
// read it. So the read is repeated only if another service has refused the key too.
func (c *Credentials) RetryDomain401(ctx context.Context, read func() error) error {
	if !c.refused.Load() {
		return read()
	}
	return c.Retry401(ctx, read)
}

// Retry401 repeats a read or a plan while the provider gets a 401 for credentials
// that OCI has accepted before. The provider never retries one itself.
func (c *Credentials) Retry401(ctx context.Context, step func() error) error {
	start := time.Now()
	for attempt := 1; ; attempt++ {
		err := step()
		if !Rejected(err) || !c.accepted.Load() || c.expired() {
			return err
		}
		// A large plan takes minutes by itself.
		if attempt >= briefAttempts && time.Since(start) > newKeyTime {
			return err
		}
		select {
		case <-time.After(waitAfter(attempt, "")):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
