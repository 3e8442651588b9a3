package live

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/client"
	"github.com/tfsync/tfsync/internal/oci/provider"
	"github.com/tfsync/tfsync/internal/schema"
)

// List reads the data source that lists a long-tail type.
func (r *Reader) List(
	ctx context.Context, region string, source *catalog.DataSource, arguments model.Object,
) (model.Object, error) {
	if domain := model.Text(arguments, "idcs_endpoint"); domain != "" {
		if err := r.api.PaceDomain(ctx, domain); err != nil {
			return nil, err
		}
	}
	release, err := r.slots.take(ctx, dataSources)
	if err != nil {
		return nil, err
	}
	defer release()
	found, err := r.lookUp(ctx, r.keyFor(source.Type, region), source.Name, arguments)
	switch {
	case err != nil:
		return nil, listError(source.Name, err)
	case !hasResult(found):
		// The provider hides a 404.
		return nil, &client.Error{Op: source.Name, Status: http.StatusNotFound, Code: "NotAuthorizedOrNotFound"}
	}
	return found.State, nil
}

// hasResult is false for a data source's state that has no more than its arguments. An empty list still has an
// ID, unless "id" is one of its filters.
func hasResult(found provider.Instance) bool {
	for name, f := range found.Schema.Fields {
		if (name == "id" || !f.Settable()) && !model.IsEmpty(found.State[name]) {
			return true
		}
	}
	return false
}

// refusalInText matches the two ways in which the provider quotes an answer of OCI.
var refusalInText = regexp.MustCompile(`(?:^|Http Status Code: )(\d{3})(?:-|\. Error Code: )(\w*)`)

// failsToStore matches the errors of a data source whose code does not fit OCI's reply, or its own schema.
var failsToStore = regexp.MustCompile(`Invalid address to set|: '' expected type '|json: cannot unmarshal`)

// listError gives the provider's text the type that the same error has from the SDK.
func listError(dataSource string, err error) error {
	if errors.Is(err, provider.ErrNoSuchType) || errors.Is(err, provider.ErrPanic) {
		return fmt.Errorf("%w: %w", catalog.ErrUnsupported, err)
	}
	// The provider's text may quote the value that it failed on.
	if failsToStore.MatchString(err.Error()) {
		return fmt.Errorf("%w: its list fails on a field of OCI's reply", catalog.ErrUnsupported)
	}
	if refusal := refusalInText.FindStringSubmatch(err.Error()); refusal != nil {
		status, _ := strconv.Atoi(refusal[1])
		return &client.Error{Op: dataSource, Status: status, Code: refusal[2]}
	}
	if strings.Contains(err.Error(), "no such host") {
		return client.ErrNoHost
	}
	return err
}

// State reads an object of which a list or Search says too little.
func (r *Reader) State(ctx context.Context, o *catalog.Object) (model.Object, error) {
	plugin, done, err := r.acquire(ctx, o)
	if err != nil {
		return nil, err
	}
	defer done()
	read, err := r.importAndRead(ctx, plugin, o)
	if err != nil {
		return nil, err
	}
	return read.State, nil
}

// Settings reads an object for its fingerprint, and keeps the read and OCI's reply for the Read that may follow.
func (r *Reader) Settings(ctx context.Context, o *catalog.Object) (model.Object, error) {
	plugin, done, err := r.acquire(ctx, o)
	if err != nil {
		return nil, err
	}
	defer done()
	r.fingerprinted.Delete(o.Key())
	r.replies.Delete(o.Key())
	read, err := r.importAndRead(ctx, plugin, o)
	if errors.Is(err, ErrNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	r.fingerprinted.Store(o.Key(), read)
	answered, err := r.withReply(ctx, o)
	if err != nil {
		return nil, err
	}
	r.replies.Store(o.Key(), answered.Item)
	return settingsOf(answered, read.Schema, read.State), nil
}

// HasJustRead reports whether the read behind an object's fingerprint gave the attributes that a state entry has.
// The fingerprint covers only arguments. Those that the provider never reads are not compared.
func (r *Reader) HasJustRead(o *catalog.Object, attributes model.Object) bool {
	kept, found := r.fingerprinted.Load(o.Key())
	if !found {
		return false
	}
	read := kept.(provider.Instance)
	for name, f := range read.Schema.Fields {
		isRead := f.Computed || !model.IsEmpty(read.State[name])
		if isRead && !f.Equal(read.State[name], attributes[name]) {
			return false
		}
	}
	return true
}

// withKeptReply returns an object with the reply that its fingerprint covers, if it has one.
func (r *Reader) withKeptReply(o *catalog.Object) (_ *catalog.Object, found bool) {
	item, found := r.replies.Load(o.Key())
	if !found {
		return o, false
	}
	answered := *o
	answered.Item = item.(*catalog.Item)
	return &answered, true
}

// settingsOf also has what the provider does not read, so that an edit of that is seen.
func settingsOf(o *catalog.Object, block *schema.Block, state model.Object) model.Object {
	settings := settingsIn(block, state)
	if o.IsFullReply {
		settings["not stored"] = export.Unstored(block, state, o.Doc)
	}
	return settings
}

// settingsIn leaves out of a state what is empty, and what only OCI sets: that changes by itself, and reaches no code.
func settingsIn(block *schema.Block, state model.Object) model.Object {
	settings := model.Object{}
	for name, f := range block.Fields {
		v := state[name]
		if !f.Settable() || model.IsEmpty(v) {
			continue
		}
		if elements, isList := v.([]any); isList && f.IsBlock {
			inner := make([]any, len(elements))
			for i, element := range elements {
				attributes, _ := element.(model.Object)
				inner[i] = settingsIn(f.Elem.Block, attributes)
			}
			v = inner
		}
		settings[name] = v
	}
	return settings
}
