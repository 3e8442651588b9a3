package lang

import (
	"errors"
	"math/big"
	"net"
	"regexp"
	"strings"

	gocidr "github.com/apparentlymart/go-cidr/cidr"
	"github.com/hashicorp/go-cty-funcs/cidr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/gocty"
)

// The CIDR functions of go-cty-funcs differ from Terraform's in three ways, which this file makes up for:
//   - They refuse the leading zeros of "010.001.0.0/16", which Terraform reads as decimal.
//   - cidrnetmask takes an IPv6 prefix, which Terraform refuses.
//   - cidrhost and cidrsubnet refuse numbers over 63 bits, and cidrsubnet over 32 new bits. IPv6 needs
//     both, so these two call go-cidr directly, as Terraform does.
var (
	cidrHost   = define(cty.String, hostAt, textParam("prefix"), param("hostnum", cty.Number))
	cidrSubnet = define(cty.String, subnetAt,
		textParam("prefix"), param("newbits", cty.Number), param("netnum", cty.Number))
	cidrNetmask = define(cty.String, netmaskOf, textParam("prefix"))
	cidrSubnets = function.New(&function.Spec{
		Params:   cidr.SubnetsFunc.Params(),
		VarParam: cidr.SubnetsFunc.VarParam(),
		Type:     function.StaticReturnType(cty.List(cty.String)),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			return cidr.Subnets(withoutLeadingZeros(args[0]), args[1:]...)
		},
	})
)

var leadingZeros = regexp.MustCompile(`(^|\.)0+(\d)`)

func withoutLeadingZeros(prefix cty.Value) cty.Value {
	return cty.StringVal(leadingZeros.ReplaceAllString(prefix.AsString(), "$1$2"))
}

func netmaskOf(args []cty.Value) (cty.Value, error) {
	if strings.Contains(args[0].AsString(), ":") {
		return cty.NilVal, errors.New("only an IPv4 prefix has a netmask")
	}
	return cidr.Netmask(withoutLeadingZeros(args[0]))
}

func hostAt(args []cty.Value) (cty.Value, error) {
	var hostnum big.Int
	_, network, err := net.ParseCIDR(withoutLeadingZeros(args[0]).AsString())
	err = errors.Join(err, gocty.FromCtyValue(args[1], &hostnum))
	if err != nil {
		return cty.NilVal, err
	}
	host, err := gocidr.HostBig(network, &hostnum)
	if err != nil {
		return cty.NilVal, err
	}
	return cty.StringVal(host.String()), nil
}

func subnetAt(args []cty.Value) (cty.Value, error) {
	var newbits int
	var netnum big.Int
	_, network, err := net.ParseCIDR(withoutLeadingZeros(args[0]).AsString())
	err = errors.Join(err, gocty.FromCtyValue(args[1], &newbits), gocty.FromCtyValue(args[2], &netnum))
	if err != nil {
		return cty.NilVal, err
	}
	subnet, err := gocidr.SubnetBig(network, newbits, &netnum)
	if err != nil {
		return cty.NilVal, err
	}
	return cty.StringVal(subnet.String()), nil
}
