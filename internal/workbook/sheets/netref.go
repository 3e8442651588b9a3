package sheets

import (
	"cmp"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/workbook/cell"
	t "github.com/tfsync/tfsync/internal/workbook/table"
)

const (
	vcnType    = "oci_core_vcn"
	subnetType = "oci_core_subnet"
	// defaultLink is the attribute by which a VCN's default resources name it.
	defaultLink = "manage_default_resource_id"
)

func vcnTarget() t.Target {
	return t.Target{Noun: "VCN", Types: []string{vcnType}, Kind: "vcn", List: vcnList}
}

// vcnOf returns the VCN that a resource, or its nearest parent, is in.
func vcnOf(n *t.Node) any {
	for ; n != nil; n = n.Parent {
		if n.Address.Type == vcnType {
			return n.Ref("id")
		}
		if vcn := n.Get("vcn_id"); vcn != nil {
			return vcn
		}
		if vcn := n.Follow(defaultLink); vcn != nil {
			return vcn.Ref("id")
		}
	}
	return nil
}

// inVCN is a target in the VCN that the given function returns.
func inVCN(noun, kind string, vcn func(c *t.Ctx) any, types ...string) t.Target {
	return t.Target{Noun: noun, Kind: kind, Types: types, Scope: vcn, ScopeOf: vcnOf}
}

func ownVCN(c *t.Ctx) any { return vcnOf(c.Node) }

// vcnName is the mandatory column for a resource's VCN.
func vcnName() t.Column { return t.Col("VCN Name", "vcn_id", vcnRef()).Must() }

// vcnRef names a VCN. The row's compartment tells namesakes apart.
func vcnRef() t.Codec {
	codec := t.Ref(vcnTarget())
	codec.Parse = func(c *t.Ctx, text string, _ any) (any, error) { return vcnTarget().FindIn(c, "", text) }
	return codec
}

func subnetIn(vcn any) t.Target {
	return inVCN("subnet", "subnet", func(*t.Ctx) any { return vcn }, subnetType)
}

// subnetRef is a subnet, written [compartment@]vcn::subnet.
func subnetRef() t.Codec {
	return t.Codec{
		Stage:  t.Linking,
		Format: t.Format{Syntax: "`[compartment@]vcn::subnet`, or an OCID", List: subnetList},
		Show: func(c *t.Ctx, v any) string {
			subnet := subnetIn(nil).Named(c, v)
			if subnet == nil {
				return showOutsideSubnet(c, v)
			}
			inner := c.Inside("@", "::")
			vcn := subnet.Follow("vcn_id")
			if vcn == nil {
				return subnetIn(nil).Name(inner, subnet)
			}
			home := vcn.Get("compartment_id")
			compartmentText := t.Compartment().Text(c.Inside("@"), home)
			vcnText := vcnTarget().In(home).Name(inner, vcn)
			return compartmentText + "@" + vcnText + "::" + subnetIn(vcn.Ref("id")).Name(inner, subnet)
		},
		Parse: parseSubnet,
	}
}

// showOutsideSubnet writes a subnet that is not in the folder. One that a
// workbook once named has "vcn::subnet" for its title.
func showOutsideSubnet(c *t.Ctx, v any) string {
	if decl, _ := c.Variable(v); strings.Contains(decl.Title, "::") {
		if title, ok := c.Inside("@").Title("subnet", v); ok {
			return title
		}
	}
	return subnetIn(nil).Show(c.Inside("@", "::"), v)
}

func parseSubnet(c *t.Ctx, text string, _ any) (any, error) {
	if v, ok, err := c.Direct(text); ok {
		return v, err
	}
	path, rest := cell.CutLast(text, "@")
	vcnText, subnetText := cell.CutLast(rest, "::")
	if vcnText == "" {
		return parseBareSubnet(c, rest)
	}
	if found, err := vcnTarget().Lookup(c, vcnText); found == nil && err == nil {
		// The VCN is not in the workbook, so one variable stands for the subnet.
		if _, isTypo := cell.Nearest(cell.Unescape(vcnText), namesOf(c.All(vcnType))); !isTypo {
			outside := t.Target{Noun: "subnet", Kind: "subnet", Types: []string{""}, Outside: true}
			if v, err := outside.Missing(c, cell.Unescape(rest)); err == nil {
				return v, nil
			}
		}
	}
	vcn, err := vcnTarget().FindIn(c, path, vcnText)
	if err != nil {
		return nil, err
	}
	return subnetIn(vcn).Find(c, subnetText)
}

// parseBareSubnet reads a subnet's name alone, and the vcn_subnet of older workbooks.
func parseBareSubnet(c *t.Ctx, text string) (any, error) {
	var found []*t.Node
	for i, r := range text {
		if r != '_' {
			continue
		}
		for _, vcn := range vcnTarget().Candidates(c, cell.Unescape(text[:i])) {
			found = append(found, subnetIn(vcn.Ref("id")).Candidates(c, cell.Unescape(text[i+1:]))...)
		}
	}
	switch len(found) {
	case 0:
		return subnetIn(nil).Find(c, text)
	case 1:
		return found[0].Ref("id"), nil
	}
	return nil, t.Bad(text+" fits several subnets", "write it as vcn::subnet")
}

func namesOf(nodes []*t.Node) []string {
	out := make([]string, len(nodes))
	for i, n := range nodes {
		out[i] = n.Name()
	}
	return out
}

// networkDetails is the usual mandatory column for a subnet.
func networkDetails(path string) t.Column {
	return t.Col("Network Details", path, subnetRef()).Must().Formerly("Subnet Name")
}

// nsgs is a list of network security groups, sought in the VCN of the subnet at
// a path. Put its column after the subnet's.
func nsgs(subnetPath string) t.Codec {
	return t.List(",", t.Ref(nsgTarget(func(c *t.Ctx) any {
		if subnet := c.Inherited(subnetPath); subnet != nil {
			return cmp.Or(vcnOf(c.Resolve(subnet)), outsideVCN(c, subnet))
		}
		return vcnOf(c.Node)
	})))
}

// outsideVCN is a scope that no resource has, for a subnet of a VCN that the workbook only names.
func outsideVCN(c *t.Ctx, subnet any) any {
	if decl, _ := c.Variable(subnet); strings.Contains(decl.Title, "::") {
		return subnet
	}
	return nil
}

func nsgTarget(vcn func(c *t.Ctx) any) t.Target {
	target := inVCN("NSG", "networksecuritygroup", vcn, "oci_core_network_security_group")
	target.List = nsgList
	return target
}

// The titles of the variables for Oracle's regional services.
const (
	allServices   = "all services"
	objectStorage = "object storage"
)

// serviceTitle returns which of Oracle's services a label stands for, or "".
func serviceTitle(label string) string {
	switch label = strings.ToLower(label); {
	case strings.Contains(label, "services-in-oracle-services-network"):
		return allServices
	case strings.Contains(label, "objectstorage"):
		return objectStorage
	}
	return ""
}

// serviceLabel returns the CIDR label of a service in the row's region.
func serviceLabel(c *t.Ctx, title string) any {
	key := t.RegionKey(c.Region)
	switch {
	case key == "" || c.HasInput(model.KindServiceLabel, title):
		return c.Input(model.KindServiceLabel, title, "CIDR label of "+title)
	case title == allServices:
		return "all-" + key + "-services-in-oracle-services-network"
	}
	return "oci-" + key + "-objectstorage"
}

// address is a CIDR block or a service's label.
func address() t.Codec {
	codec := t.CIDR()
	codec.Syntax = "CIDR, or a service's label"
	codec.Parse = func(c *t.Ctx, text string, old any) (any, error) {
		title := serviceTitle(text)
		if title == "" {
			return t.CIDR().Parse(c, text, old)
		}
		if known := serviceLabel(c, title); c.Show(known) == text {
			return known, nil
		}
		return t.Text().Parse(c, text, nil)
	}
	return codec
}

// addressType is the value of a rule's source_type or destination_type.
func addressType(c *t.Ctx, v any) string {
	if decl, _ := c.Variable(v); decl.Kind == model.KindServiceLabel || serviceTitle(c.Show(v)) != "" {
		return "SERVICE_CIDR_BLOCK"
	}
	return "CIDR_BLOCK"
}
