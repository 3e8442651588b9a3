package client

import (
	"context"
	"net/http"

	"github.com/oracle/oci-go-sdk/v65/common"
	"github.com/oracle/oci-go-sdk/v65/common/auth"
)

// NewGet describes an operation that gets one object from a service whose package of the SDK is not linked.
// Its arguments are "Host", which may be the SDK's template for any region, and "Path", with its query.
func NewGet(service, name string) *Op {
	op := NewOp(newPlainClient, plainClient.get)
	op.Service = service
	op.Name = name
	return op
}

// plainClient has what all clients of the SDK share: signing, and the host names of each realm.
type plainClient struct {
	common.BaseClient
	region common.Region
}

type plainRequest struct{ Path string }

func newPlainClient(source common.ConfigurationProvider) (plainClient, error) {
	source, err := auth.GetGenericConfigurationProvider(source)
	if err != nil {
		return plainClient{}, err
	}
	base, err := common.NewClientWithConfig(source)
	return plainClient{BaseClient: base}, err
}

// SetRegion is called as that of any other client is.
func (c *plainClient) SetRegion(region string) { c.region = common.StringToRegion(region) }

// get leaves the body to the API, which takes it from the HTTP client.
func (c plainClient) get(ctx context.Context, request plainRequest) (struct{}, error) {
	call, err := http.NewRequestWithContext(ctx, http.MethodGet, request.Path, nil)
	if err != nil {
		return struct{}{}, err
	}
	c.Host = c.region.EndpointForTemplate("", c.Host)
	response, err := c.Call(ctx, call)
	common.CloseBodyIfValid(response)
	return struct{}{}, err
}
