package live

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/client"
	"github.com/tfsync/tfsync/internal/oci/provider"
)

// refresh is the provider's read, at the pace of the object's identity domain if
// it has one, and repeated while a new API key is still refused.
func (r *Reader) refresh(
	ctx context.Context, plugin *provider.Client, o *catalog.Object, prior provider.Instance,
) (instance provider.Instance, err error) {
	retry := r.api.Credentials().Retry401
	url := catalog.DomainURL(o.ID)
	if url != "" {
		retry = r.api.Credentials().RetryDomain401
	}
	err = retry(ctx, func() (err error) {
		if url != "" {
			if err := r.api.PaceDomain(ctx, url); err != nil {
				return err
			}
		}
		instance, err = plugin.Read(ctx, prior)
		return err
	})
	if err == nil && instance.State == nil {
		err = ErrNotFound
	}
	return instance, withPolicyHint(o, err)
}

// deniedCall matches the SDK's text for a denied call, which the provider passes
// on whole where it is not the first call of a read.
var deniedCall = regexp.MustCompile(`Http Status Code: (40[34])\. Error Code: (\w+).*Operation Name: (\w+)`)

// withPolicyHint adds the policy statement to the error of a read that may have been denied.
// The provider hides a 404, so the only sign of one is that it finds nothing where a list found an object.
func withPolicyHint(o *catalog.Object, err error) error {
	if err == nil {
		return nil
	}
	if call := deniedCall.FindStringSubmatch(err.Error()); call != nil {
		status := call[1] + " " + call[2]
		operation := call[3]
		needs := client.CallNeeds(&client.Error{Op: operation})
		return fmt.Errorf("the provider's call %s: %s; %s", operation, status, needs)
	}
	if errors.Is(err, ErrNotFound) && o.Doc != nil || strings.HasPrefix(err.Error(), "403-") {
		return fmt.Errorf("%w; %s", err, client.ReadNeeds(o.Type.Name))
	}
	return err
}
