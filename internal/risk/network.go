package risk

import (
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/netrule"
)

// opensPorts finds the security rules that let the internet reach more than before.
func opensPorts(e edit) (opened []string) {
	for _, v := range e.after {
		rule := netrule.Read(v)
		if !rule.Ingress || !netrule.IsInternet(rule.Peer) || isPathMTU(rule) {
			continue
		}
		if slices.ContainsFunc(e.before, func(old any) bool { return netrule.Read(old).Covers(rule) }) {
			continue
		}
		opened = append(opened, trafficInWords(rule)+" to "+rule.Peer)
	}
	return opened
}

// isPathMTU reports whether a rule admits only "packet too big", which every default list does.
func isPathMTU(r netrule.Rule) bool {
	return r.Traffic() == "icmp 3/4" || r.Protocol == "icmpv6" && r.ICMPType == "2"
}

func trafficInWords(r netrule.Rule) string {
	switch traffic := r.Traffic(); {
	case traffic == "all":
		return "all traffic"
	case traffic == "tcp" || traffic == "udp":
		return "every " + strings.ToUpper(traffic) + " port"
	case strings.HasPrefix(traffic, "protocol"):
		return traffic
	default:
		return strings.ToUpper(traffic)
	}
}

// routesOut finds the destinations that an internet gateway did not serve before.
func routesOut(e edit) []string {
	return notWithin(internetRoutes(e.after), internetRoutes(e.before))
}

func internetRoutes(routes []any) (destinations []string) {
	for _, route := range routes {
		target := model.Get(route, "network_entity_id")
		ref, _ := target.(model.Ref)
		if ref.To.Type == "oci_core_internet_gateway" || strings.HasPrefix(text(target), "ocid1.internetgateway.") {
			destinations = append(destinations, text(model.Get(route, "destination")))
		}
	}
	return destinations
}

// admitsInternet finds the blocks of the internet that join a list of allowed addresses.
func admitsInternet(e edit) []string {
	added := notWithin(texts(e.after), texts(e.before))
	return slices.DeleteFunc(added, func(block string) bool { return !netrule.IsInternet(block) })
}

func notWithin(blocks, others []string) []string {
	return slices.DeleteFunc(blocks, func(block string) bool {
		return slices.ContainsFunc(others, func(other string) bool { return netrule.Contains(other, block) })
	})
}

// through applies a check to the rules of the security lists, NSGs or route tables that an argument links to.
func through(inner check) check {
	return func(e edit) []string {
		e.before = e.around.rulesOf(e.before)
		e.after = e.around.rulesOf(e.after)
		return inner(e)
	}
}
