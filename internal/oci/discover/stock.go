package discover

import (
	"context"

	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/mysql"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/client"
)

// KindShape asks Stock for the names of compute shapes.
const KindShape = "shape"

// Stock returns what Oracle offers in a region, as titles by value: services and
// their labels, backup policies, images, MySQL configurations, compute shapes and
// the namespace. Kind is that of a variable. For any other kind it returns nothing.
func (t *Tenancy) Stock(ctx context.Context, region, kind string) (map[string]string, error) {
	var op *client.Op
	var args client.Args
	field := "id"
	services := client.NewOp(core.NewVirtualNetworkClientWithConfigurationProvider,
		core.VirtualNetworkClient.ListServices)
	switch kind {
	case "service":
		op = services
	case model.KindServiceLabel:
		op = services
		field = "cidrBlock"
	case "volumebackuppolicy":
		op = client.NewOp(core.NewBlockstorageClientWithConfigurationProvider,
			core.BlockstorageClient.ListVolumeBackupPolicies)
	case "image":
		op = client.NewOp(core.NewComputeClientWithConfigurationProvider, core.ComputeClient.ListImages)
		args = client.Args{"CompartmentId": t.ID}
	case KindShape:
		op = client.NewOp(core.NewComputeClientWithConfigurationProvider, core.ComputeClient.ListShapes)
		args = client.Args{"CompartmentId": t.ID}
		field = "shape"
	case "mysqlconfiguration":
		op = client.NewOp(mysql.NewMysqlaasClientWithConfigurationProvider, mysql.MysqlaasClient.ListConfigurations)
		args = client.Args{"CompartmentId": t.ID, "Type": "DEFAULT"}
	case model.KindNamespace:
		op = getNamespace()
		field = "value"
	default:
		return nil, nil
	}
	docs, err := t.api.Call(ctx, region, op, args)
	titles := map[string]string{}
	for _, doc := range docs {
		titles[model.Text(doc, field)] = model.Text(doc, "displayName") + catalog.ServiceTitle(model.Text(doc, "name"))
	}
	return titles, err
}
