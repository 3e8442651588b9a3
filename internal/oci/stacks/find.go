package stacks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/oracle/oci-go-sdk/v65/resourcemanager"
	"github.com/oracle/oci-go-sdk/v65/resourcesearch"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/client"
)

// searchTime keeps a slow region from holding up a run that may not otherwise need that region.
const searchTime = 30 * time.Second

// Found are the stacks that a user can see.
type Found struct {
	// IDs are sorted.
	IDs []string
	// Gaps say why there may be more.
	Gaps []string
}

// Find asks Search in each region, since a stack can manage objects in any other.
// Search leaves out what the user may not see, without an error, so one list of the root compartment
// shows whether stacks may be hidden. The number of calls does not grow with the compartments.
func Find(ctx context.Context, api *client.API, regions []string) Found {
	ids := make([][]string, len(regions)+1)
	errs := make([]error, len(regions)+1)
	var wait sync.WaitGroup
	for i, region := range regions {
		wait.Go(func() { ids[i], errs[i] = search(ctx, api, region) })
	}
	ids[len(regions)], errs[len(regions)] = listRoot(ctx, api)
	wait.Wait()

	found := Found{IDs: slices.Compact(slices.Sorted(slices.Values(slices.Concat(ids...))))}
	for _, err := range errs {
		if err != nil && !errors.Is(err, client.ErrNoHost) {
			found.Gaps = append(found.Gaps, err.Error())
		}
	}
	return found
}

func search(ctx context.Context, api *client.API, region string) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, searchTime)
	defer cancel()
	call := client.NewOp(resourcesearch.NewResourceSearchClientWithConfigurationProvider,
		resourcesearch.ResourceSearchClient.SearchResources)
	query := resourcesearch.StructuredSearchDetails{Query: new("query OrmStack resources")}
	docs, err := api.Call(ctx, region, call, client.Args{"SearchDetails": query})
	if err != nil {
		return nil, fmt.Errorf("the search for stacks in %s failed: %w", region, err)
	}
	return liveIDs(docs), nil
}

func listRoot(ctx context.Context, api *client.API) ([]string, error) {
	credentials := api.Credentials()
	call := op(resourcemanager.ResourceManagerClient.ListStacks)
	docs, err := api.Call(ctx, credentials.StartRegion, call, client.Args{"CompartmentId": credentials.Tenancy})
	if client.Denied(err) {
		return nil, fmt.Errorf("this user may not list all stacks: %s", client.CallNeeds(err))
	} else if err != nil {
		return nil, fmt.Errorf("the stacks of the root compartment could not be listed: %w", err)
	}
	return liveIDs(docs), nil
}

func liveIDs(docs []client.Doc) (ids []string) {
	for _, doc := range docs {
		if id := cmp.Or(model.Text(doc, "identifier"), model.Text(doc, "id")); IsID(id) && !isDeleted(doc) {
			ids = append(ids, id)
		}
	}
	return ids
}
