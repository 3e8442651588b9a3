// Package provider drives the OCI provider's binary over Terraform's plugin
// protocol. It has no way to apply anything.
package provider

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

// Config says how to run a provider. One process serves one region.
type Config struct {
	Binary string
	// Env is the whole environment of the process.
	Env []string
	// Services are the SDK packages to load; none means all, which takes three
	// times as long to start.
	Services []string
	// Settings are the arguments of the provider block. With nil the provider
	// is not configured, and cannot read.
	Settings model.Object
}

// Client is a provider that starts on first use and outlives its crashes. It is
// safe for concurrent use.
type Client struct {
	// shared takes every call first.
	shared supervisor
	// isolated repeats, one at a time, the calls that were in flight when shared crashed.
	isolated  supervisor
	isolation sync.Mutex
}

// New starts nothing yet. Close the client when done.
func New(c Config) *Client {
	return &Client{shared: supervisor{config: c}, isolated: supervisor{config: c}}
}

// Close ends the processes.
func (c *Client) Close() {
	c.shared.close()
	c.isolated.close()
}

// Schemas describes all that the provider has loaded.
func (c *Client) Schemas(ctx context.Context) (Schemas, error) {
	p, err := c.shared.running(ctx)
	if err != nil {
		return Schemas{}, err
	}
	return p.schemas, nil
}

// ErrNoSuchType is the error for a type that this version of the provider lacks.
var ErrNoSuchType = errors.New("the installed provider has no such type")

// Schema describes a resource type.
func (c *Client) Schema(ctx context.Context, resourceType string) (*schema.Block, error) {
	schemas, err := c.Schemas(ctx)
	if err != nil {
		return nil, err
	}
	block, ok := schemas.resources[resourceType]
	if !ok {
		return nil, fmt.Errorf("%s: %w", resourceType, ErrNoSuchType)
	}
	return block(), nil
}

// call makes an RPC. A crash takes down every call in flight, so each is made
// again alone in a second process, which only the call that was the cause crashes.
func (c *Client) call(ctx context.Context, method string, args fields) (message, error) {
	reply, err := c.shared.call(ctx, method, args)
	if errors.Is(err, errDied) {
		c.isolation.Lock()
		defer c.isolation.Unlock()
		return c.isolated.call(ctx, method, args)
	}
	return reply, err
}

// StartError is the error of every call once the provider has failed to start.
type StartError struct{ Err error }

func (e StartError) Error() string { return e.Err.Error() }

func (e StartError) Unwrap() error { return e.Err }

// supervisor keeps one process running: after a crash, the next call starts another.
type supervisor struct {
	config Config

	mu      sync.Mutex
	current *process
	failed  error
}

func (s *supervisor) running(ctx context.Context) (*process, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current != nil || s.failed != nil {
		return s.current, s.failed
	}
	p, err := start(ctx, s.config)
	if err != nil {
		s.failed = StartError{err}
		return nil, s.failed
	}
	s.current = p
	return p, nil
}

func (s *supervisor) call(ctx context.Context, method string, args fields) (message, error) {
	p, err := s.running(ctx)
	if err != nil {
		return message{}, err
	}
	reply, err := p.call(ctx, method, args)
	if errors.Is(err, errDied) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.current == p {
			p.stop()
			s.current = nil
		}
		err = p.crash.explain(err)
	}
	return reply, err
}

func (s *supervisor) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current != nil {
		s.current.stop()
	}
	s.current = nil
	s.failed = StartError{errors.New("the provider is closed")}
}
