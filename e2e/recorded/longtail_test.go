package recorded_test

import (
	"github.com/oracle/oci-go-sdk/v65/apigateway"
	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/database"
	"github.com/oracle/oci-go-sdk/v65/email"
	"github.com/oracle/oci-go-sdk/v65/streaming"
	"github.com/oracle/oci-go-sdk/v65/waas"

	"github.com/tfsync/tfsync/internal/ocisim"
)

// takeCreates gives the recorded long-tail kinds the SDK's structs, by which the simulator
// checks and stores a create. They are here to keep their packages out of the binary.
func takeCreates(services []ocisim.Service) {
	rows := map[string]ocisim.Kind{
		"ApiGateway": {Model: apigateway.Gateway{}, Create: apigateway.CreateGatewayDetails{}, OCID: "apigateway"},
		"ApiDeployment": {
			Model: apigateway.Deployment{}, Create: apigateway.CreateDeploymentDetails{}, OCID: "apideployment",
		},
		"AutonomousContainerDatabase": {
			Model: database.AutonomousContainerDatabase{}, Create: database.CreateAutonomousContainerDatabaseDetails{},
			OCID: "autonomouscontainerdatabase", Live: "AVAILABLE",
		},
		"CrossConnect": {
			Model: core.CrossConnect{}, Create: core.CreateCrossConnectDetails{}, OCID: "crossconnect",
			Live: "PENDING_CUSTOMER",
		},
		"CrossConnectGroup": {
			Model: core.CrossConnectGroup{}, Create: core.CreateCrossConnectGroupDetails{},
			OCID: "crossconnectgroup", Live: "INACTIVE",
		},
		"VirtualCircuit": {
			Model: core.VirtualCircuit{}, Create: core.CreateVirtualCircuitDetails{},
			OCID: "virtualcircuit", Live: "PROVISIONED",
		},
		"EmailSender": {Model: email.Sender{}, Create: email.CreateSenderDetails{}, OCID: "emailsender"},
		"Stream":      {Model: streaming.Stream{}, Create: streaming.CreateStreamDetails{}, OCID: "stream"},
		"WaasPolicy":  {Model: waas.WaasPolicy{}, Create: waas.CreateWaasPolicyDetails{}, OCID: "waaspolicy"},
	}
	for _, service := range services {
		for i, kind := range service.Kinds {
			if row, known := rows[kind.Name]; known {
				row.Name = kind.Name
				row.Path = kind.Path
				row.Wrapper = kind.Wrapper
				service.Kinds[i] = row
			}
		}
	}
}
