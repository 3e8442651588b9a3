package sheets

import (
	"slices"

	"github.com/tfsync/tfsync/internal/model"
	t "github.com/tfsync/tfsync/internal/workbook/table"
)

// This file holds the protocol and port columns that security lists and NSGs share.

func protocols() t.Codec {
	codec := t.Enum("all", "tcp=6", "udp=17", "icmp=1", "ipv6-icmp=58", "icmpv6=58", "hopopt=0", "igmp=2", "ipv4=4",
		"egp=8", "igp=9", "rdp=27", "ipv6=41", "rsvp=46", "gre=47", "esp=50", "ah=51", "eigrp=88", "ospfigp=89",
		"ospf=89", "ipip=94", "pim=103", "vrrp=112", "l2tp=115", "sctp=132")
	words := codec.Parse
	// The drop-down offers only the common ones.
	codec.Choices = codec.Choices[:5]
	codec.Syntax = "`all`, a keyword such as `tcp`, `udp`, `icmp` or `ipv6-icmp`, or a protocol's number"
	codec.Parse = func(c *t.Ctx, text string, old any) (any, error) {
		if number, err := t.Between("a protocol", 0, 255).Parse(c, text, nil); err == nil {
			return c.Show(number), nil
		}
		if v, err := words(c, text, old); err == nil {
			return v, nil
		}
		return nil, t.Bad(text+" is not a protocol", "write all, tcp, udp, icmp, ipv6-icmp or a protocol's number")
	}
	return codec
}

// optionsBlock names the block that holds a rule's ports, by its protocol. The destination's
// range is the block itself in a security list, and nested in an NSG's rule.
func optionsBlock(c *t.Ctx) string {
	switch c.Text("protocol") {
	case "6":
		return "tcp_options"
	case "17":
		return "udp_options"
	case "1", "58":
		return "icmp_options"
	}
	return ""
}

func protocolColumn(destinationRange string) t.Column {
	col := t.Col("Protocol", "protocol", protocols()).Must()
	col.Set = func(c *t.Ctx, text string) error {
		before := optionsBlock(c)
		if err := c.Read("protocol", protocols(), text); err != nil || c.IsNew() || optionsBlock(c) == before {
			return err
		}
		if before != "" {
			c.Set(before, nil)
		}
		for _, port := range portColumns(destinationRange) {
			c.At(port.Header).Fail(port.Set(c, c.Cell(port.Header)))
		}
		return nil
	}
	return col
}

func portColumns(destinationRange string) []t.Column {
	icmp := func(header, attr string) t.Column {
		number := t.Between("an ICMP "+attr, 0, 255)
		return t.Column{
			Header: header,
			Format: number.Format,
			Get: func(c *t.Ctx) string {
				if v := c.Get("icmp_options.0." + attr); v != model.Number("-1") {
					return c.Show(v)
				}
				return ""
			},
			Set: func(c *t.Ctx, text string) error {
				switch {
				case text == "-1":
					text = ""
				case text != "" && optionsBlock(c) != "icmp_options" && c.Get("protocol") != nil:
					return t.Bad("only an ICMP rule has a type and code", "clear the cell, or change the protocol")
				case c.Cell("ICMPType") == "" && c.Cell("ICMPCode") != "":
					return t.BadAt("ICMPType", "an ICMP code needs a type", "fill it in, or clear the code")
				}
				if c.Cell("ICMPType") == "" {
					c.Set("icmp_options", nil)
					return nil
				}
				return c.Read("icmp_options.0."+attr, number, text)
			},
		}
	}
	return slices.Concat(
		portRange("SPort", "source_port_range.0."),
		portRange("DPort", destinationRange),
		[]t.Column{
			icmp("ICMPType", "type"),
			icmp("ICMPCode", "code"),
		},
	)
}

// portRange returns the columns for both ends of a range, which is at a path within the protocol's block.
func portRange(prefix, within string) []t.Column {
	lowHeader := prefix + "Min"
	highHeader := prefix + "Max"
	pathOf := func(c *t.Ctx, end string) string { return optionsBlock(c) + ".0." + within + end }
	// setEnd returns the port, or 0 if the cell is blank or wrong.
	setEnd := func(c *t.Ctx, header, end string) int64 {
		v, err := t.Port().Value(c, c.Cell(header), nil)
		if err != nil {
			c.At(header).Fail(err)
			return 0
		}
		c.Set(pathOf(c, end), v)
		number, _ := v.(model.Number)
		port, _ := number.Int64()
		return port
	}
	set := func(c *t.Ctx, _ string) error {
		const giveBoth = "give both ends of the range, or neither for all ports"
		low := c.Cell(lowHeader)
		high := c.Cell(highHeader)
		switch block := optionsBlock(c); {
		case block != "tcp_options" && block != "udp_options":
			if low+high != "" && c.Get("protocol") != nil {
				return t.BadAt(lowHeader, "only a TCP or UDP rule has ports", "clear them, or change the protocol")
			}
			return nil
		case low == "" && high != "":
			return t.BadAt(lowHeader, lowHeader+" is blank, but "+highHeader+" is not", giveBoth)
		case low != "" && high == "":
			return t.BadAt(highHeader, highHeader+" is blank, but "+lowHeader+" is not", giveBoth)
		}
		first := setEnd(c, lowHeader, "min")
		last := setEnd(c, highHeader, "max")
		if first > last && last > 0 {
			return t.BadAt(lowHeader, "the range runs from "+low+" down to "+high, "swap the two ports")
		}
		return nil
	}
	column := func(header, end string) t.Column {
		return t.Column{
			Header: header,
			Format: t.Port().Format,
			Set:    set,
			Get: func(c *t.Ctx) string {
				if optionsBlock(c) == "" || c.Text(pathOf(c, end)) == "0" {
					return ""
				}
				return c.Show(c.Get(pathOf(c, end)))
			},
		}
	}
	return []t.Column{
		column(lowHeader, "min"),
		column(highHeader, "max"),
	}
}
