package workbook

import "testing"

func TestNewResolverAndItsEndpointsLookUpTheVCNs(t *testing.T) {
	e := wantNoErrors(t, read(t, typed(t, `
#VCNs
Region|Compartment Name|VCN Name|CIDR Blocks
Ashburn|root|hub|10.0.0.0/16
#SubnetsVLANs
Region|Compartment Name|VCN Name|Display Name|CIDR Block|Type(private public)
Ashburn|root|hub|edge|10.0.0.0/24|public
#DNS-Resolvers
Region|Compartment Name|VCN Name|Display Name|Endpoint Display Name|Endpoint Subnet Name|Endpoint Type:IP Address|Rules
Ashburn|root|hub|hub|out|edge|Forwarding|Domains::corp.example::10.9.0.2`), nil))
	wantValues(t, e, `
		dns_resolver.hub resolver_id = <hub.dns_resolver_id>
		dns_resolver.hub rules.0.source_endpoint_name = out
		dns_resolver_endpoint.out resolver_id = <hub.dns_resolver_id>`)
	wantSame(t, e, wantNoErrors(t, read(t, write(t, e, nil), e)))
}
