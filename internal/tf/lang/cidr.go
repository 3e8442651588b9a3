package lang

import (
	"errors"
	"math/big"
	"net"
	"net/netip"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

var errOutsidePrefix = errors.New("the result does not fit in the prefix")

func number(name string) function.Parameter { return function.Parameter{Name: name, Type: cty.Number} }

func integer(v cty.Value) *big.Int {
	n, _ := v.AsBigFloat().Int(nil)
	return n
}

// span is the number of addresses in a prefix of the given length.
func span(p netip.Prefix, bits int) *big.Int {
	return new(big.Int).Lsh(big.NewInt(1), uint(p.Addr().BitLen()-bits))
}

// nth returns the address at an offset from the start of a prefix.
func nth(p netip.Prefix, offset *big.Int) (netip.Addr, error) {
	if offset.Sign() < 0 || offset.Cmp(span(p, p.Bits())) >= 0 {
		return netip.Addr{}, errOutsidePrefix
	}
	raw := p.Masked().Addr().AsSlice()
	addr, _ := netip.AddrFromSlice(new(big.Int).Add(new(big.Int).SetBytes(raw), offset).FillBytes(raw))
	return addr, nil
}

// extended is the length of a prefix with more bits.
func extended(p netip.Prefix, more cty.Value) (int, error) {
	n := integer(more)
	if n.Sign() < 0 || n.Cmp(big.NewInt(int64(p.Addr().BitLen()-p.Bits()))) > 0 {
		return 0, errOutsidePrefix
	}
	return p.Bits() + int(n.Int64()), nil
}

func subnetAt(p netip.Prefix, bits int, offset *big.Int) (cty.Value, error) {
	addr, err := nth(p, offset)
	return cty.StringVal(netip.PrefixFrom(addr, bits).String()), err
}

var cidrHost = typed(cty.String, []function.Parameter{text("prefix"), number("host")}, func(args []cty.Value) (cty.Value, error) {
	p, err := netip.ParsePrefix(args[0].AsString())
	if err != nil {
		return cty.NilVal, err
	}
	offset := integer(args[1])
	if offset.Sign() < 0 {
		offset.Add(offset, span(p, p.Bits()))
	}
	addr, err := nth(p, offset)
	return cty.StringVal(addr.String()), err
})

var cidrSubnet = typed(cty.String, []function.Parameter{text("prefix"), number("bits"), number("network")}, func(args []cty.Value) (cty.Value, error) {
	p, err := netip.ParsePrefix(args[0].AsString())
	if err != nil {
		return cty.NilVal, err
	}
	bits, err := extended(p, args[1])
	if err != nil {
		return cty.NilVal, err
	}
	return subnetAt(p, bits, new(big.Int).Mul(integer(args[2]), span(p, bits)))
})

var cidrSubnets = function.New(&function.Spec{
	Params:   []function.Parameter{text("prefix")},
	VarParam: new(number("bits")),
	Type:     function.StaticReturnType(cty.List(cty.String)),
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		p, err := netip.ParsePrefix(args[0].AsString())
		if err != nil || len(args) == 1 {
			return cty.ListValEmpty(cty.String), err
		}
		subnets, offset := make([]cty.Value, len(args)-1), new(big.Int)
		for i, more := range args[1:] {
			bits, err := extended(p, more)
			if err != nil {
				return cty.NilVal, err
			}
			// Each subnet starts on a multiple of its own size.
			size := span(p, bits)
			offset.Add(offset, new(big.Int).Mod(new(big.Int).Neg(offset), size))
			if subnets[i], err = subnetAt(p, bits, offset); err != nil {
				return cty.NilVal, err
			}
			offset.Add(offset, size)
		}
		return cty.ListVal(subnets), nil
	},
})

func cidrNetmask(prefix string) (string, error) {
	p, err := netip.ParsePrefix(prefix)
	if err != nil || !p.Addr().Is4() {
		return "", errors.New("the argument must be an IPv4 prefix")
	}
	return net.IP(net.CIDRMask(p.Bits(), 32)).String(), nil
}
