package discover

import (
	"context"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/client"
)

// Stock returns the titles, by OCID, of what Oracle offers in a region: its
// services, its backup policies or its images. Kind is the type part of their
// OCIDs. For any other kind it returns nothing.
func (t *Tenancy) Stock(ctx context.Context, region, kind string) (map[string]string, error) {
	var op *client.Op
	var args client.Args
	switch kind {
	case "service":
		op = client.NewOp(core.NewVirtualNetworkClientWithConfigurationProvider, core.VirtualNetworkClient.ListServices)
	case "volumebackuppolicy":
		op = client.NewOp(core.NewBlockstorageClientWithConfigurationProvider, core.BlockstorageClient.ListVolumeBackupPolicies)
	case "image":
		op, args = client.NewOp(core.NewComputeClientWithConfigurationProvider, core.ComputeClient.ListImages), client.Args{"CompartmentId": t.ID}
	default:
		return nil, nil
	}
	docs, err := t.api.Call(ctx, region, op, args)
	titles := map[string]string{}
	for _, doc := range docs {
		titles[model.Text(doc, "id")] = model.Text(doc, "displayName") + catalog.ServiceTitle(model.Text(doc, "name"))
	}
	return titles, err
}
