package ocisim

import "github.com/oracle/oci-go-sdk/v65/core"

// Search shows neither VTAPs nor capture filters.
func vtapService() Service {
	s := coreService(
		Kind{Model: core.CaptureFilter{}, Path: "/captureFilters", OCID: "capturefilter"},
		Kind{Model: core.Vtap{}, Path: "/vtaps", OCID: "vtap"},
	)
	s.Acme = acmeVTAP
	return s
}

func vtapWrites() []writable {
	return []writable{
		{
			model: core.CaptureFilter{}, held: true,
			create: forms{core.CreateCaptureFilterDetails{}}, update: forms{core.UpdateCaptureFilterDetails{}},
		},
		{
			model: core.Vtap{}, prepare: checks(mustStartStopped), defaults: core.Vtap{IsVtapEnabled: new(false)},
			create: forms{core.CreateVtapDetails{}}, update: forms{core.UpdateVtapDetails{}},
		},
	}
}

func mustStartStopped(w *write, vtap *core.Vtap) error {
	if w.isNew() && *vtap.IsVtapEnabled {
		return invalid("VTap cannot be enabled at creation")
	}
	return nil
}

func acmeVTAP(a *AcmeTenancy) {
	c := a.Network
	https := &core.TcpOptions{DestinationPortRange: &core.PortRange{Min: new(443), Max: new(443)}}
	filter := Add(c, &core.CaptureFilter{
		DisplayName: new("inbound"), FilterType: "VTAP", SystemTags: map[string]map[string]any{},
		VtapCaptureFilterRules: []core.VtapCaptureFilterRuleDetails{
			{TrafficDirection: "INGRESS", RuleAction: "INCLUDE", Protocol: new("6"), TcpOptions: https},
			{
				TrafficDirection: "INGRESS", RuleAction: "EXCLUDE", Protocol: new("1"),
				IcmpOptions: &core.IcmpOptions{Type: new(3)},
			},
		},
	})
	Add(c, &core.Vtap{
		DisplayName: new("hub-mirror"), VcnId: a.HubVCN.Id, CaptureFilterId: filter.Id, IsVtapEnabled: new(true),
		SourceType: "SUBNET", SourceId: a.PublicSubnet.Id, TargetType: "IP_ADDRESS", TargetIp: new("10.0.0.200"),
		EncapsulationProtocol: "VXLAN", VxlanNetworkIdentifier: new(int64(4242)), TrafficMode: "DEFAULT",
		MaxPacketSize: new(9000), SystemTags: map[string]map[string]any{},
	})
}
