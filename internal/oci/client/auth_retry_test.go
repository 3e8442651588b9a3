package client

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestRetry401(t *testing.T) {
	refusal := errors.New("Error: 401-NotAuthenticated")
	for name, test := range map[string]struct {
		accepted bool
		// lasts is how long the step fails with cause.
		lasts       time.Duration
		cause, want error
		longest     time.Duration
	}{
		"a wrong key":   {lasts: time.Hour, cause: refusal, want: refusal},
		"a new key":     {accepted: true, lasts: 90 * time.Second, cause: refusal, longest: 2 * time.Minute},
		"a deleted key": {accepted: true, lasts: time.Hour, cause: refusal, want: refusal, longest: 3 * time.Minute},
		"another error": {accepted: true, lasts: time.Hour, cause: errors.ErrUnsupported, want: errors.ErrUnsupported},
	} {
		synctest.Test(t, func(t *testing.T) {
			c := &Credentials{}
			c.accepted.Store(test.accepted)
			start := time.Now()
			err := c.Retry401(t.Context(), func() error {
				if time.Since(start) < test.lasts {
					return test.cause
				}
				return nil
			})
			if took := time.Since(start); !errors.Is(err, test.want) || took > test.longest {
				t.Errorf("%s: got %v after %s", name, err, took)
			}
		})
	}
}

func TestADomainAloneIsNotWaitedFor(t *testing.T) {
	c := &Credentials{}
	c.accepted.Store(true)
	if got := c.attemptsOn401(domainService); got != briefAttempts {
		t.Errorf("a domain that the user may not read gets %d attempts", got)
	}
	c.attemptsOn401("core")
	if got := c.attemptsOn401(domainService); got != newKeyAttempts {
		t.Errorf("with a key that other services refuse too, a domain gets %d attempts", got)
	}
}
