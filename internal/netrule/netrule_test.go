package netrule

import (
	"net/netip"
	"strconv"
	"testing"

	"github.com/tfsync/tfsync/internal/model"
)

func portRange(low, high uint16) model.Object {
	return model.Object{"min": model.Number(strconv.Itoa(int(low))), "max": model.Number(strconv.Itoa(int(high)))}
}

func listRule(source string, low, high uint16) Rule {
	return Read(model.Object{"protocol": "6", "source": source, "tcp_options": []any{portRange(low, high)}})
}

func nsgRule(source string, low, high uint16) Rule {
	options := model.Object{"destination_port_range": []any{portRange(low, high)}}
	return Read(model.Object{"direction": "INGRESS", "protocol": "6", "source": source, "tcp_options": []any{options}})
}

func TestString(t *testing.T) {
	icmp := model.Object{"type": model.Number("3"), "code": model.Number("-1")}
	for want, rule := range map[string]Rule{
		"ingress tcp 22 from ::/0":    listRule("::/0", 22, 22),
		"ingress tcp 20-30 from ::/0": nsgRule("::/0", 20, 30),
		"ingress tcp from ::/0":       listRule("::/0", 1, 65535),
		"egress icmp 3 to ::/0, stateless": Read(model.Object{
			"protocol": "1", "destination": "::/0", "stateless": true, "icmp_options": []any{icmp},
		}),
	} {
		if got := rule.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// FuzzCovers checks that the provider's two spellings of a rule read alike, and that a rule
// covers another exactly when it has all of the other's addresses and ports.
func FuzzCovers(f *testing.F) {
	f.Add("0.0.0.0/0", uint16(20), uint16(30), "10.0.0.0/8", uint16(22), uint16(22))
	f.Add("10.0.0.0/8", uint16(1), uint16(65535), "10.1.2.3/16", uint16(80), uint16(90))
	f.Add("::/0", uint16(22), uint16(22), "0.0.0.0/0", uint16(22), uint16(23))
	f.Add("oci-iad-objectstorage", uint16(443), uint16(443), "oci-iad-objectstorage", uint16(443), uint16(443))
	f.Fuzz(func(t *testing.T, wideSource string, wideLow, wideHigh uint16, source string, low, high uint16) {
		if source == "" || wideSource == "" || low == 0 || wideLow == 0 || low > high || wideLow > wideHigh {
			t.Skip("OCI refuses such a rule")
		}
		rule := listRule(source, low, high)
		if other := nsgRule(source, low, high); other != rule || !rule.Covers(rule) {
			t.Fatalf("a list has %v, and an NSG %v", rule, other)
		}
		wantPeer := wideSource == source
		wide, wideErr := netip.ParsePrefix(wideSource)
		narrow, narrowErr := netip.ParsePrefix(source)
		if wideErr == nil && narrowErr == nil {
			wantPeer = wide.Overlaps(narrow) && wide.Bits() <= narrow.Bits()
		}
		want := wantPeer && wideLow <= low && high <= wideHigh
		if wideRule := listRule(wideSource, wideLow, wideHigh); wideRule.Covers(rule) != want {
			t.Fatalf("that %v covers %v should be %v", wideRule, rule, want)
		}
	})
}
