package sheets

import t "github.com/tfsync/tfsync/internal/workbook/table"

// The lists of names that drop-downs offer, besides those of each vcnPart.
const (
	vcnList        = "vcns"
	subnetList     = "subnets"
	bareSubnetList = "subnet_names"
	nsgList        = "nsgs"
)

// NameLists returns the lists that the columns' drop-downs name.
func NameLists() []t.NameList {
	lists := []t.NameList{
		{
			Name:   t.CompartmentList,
			Always: []string{"root"},
			Types:  []string{"oci_identity_compartment"},
			Kind:   "compartment",
			Codec:  new(t.Compartment()),
		},
		{Name: vcnList, Types: []string{vcnType}, Kind: "vcn"},
		{Name: subnetList, Types: []string{subnetType}, Kind: "subnet", Codec: new(subnetRef())},
		{Name: bareSubnetList, Types: []string{subnetType}, Kind: "subnet"},
		{Name: nsgList, Types: nsgTarget(nil).Types, Kind: nsgTarget(nil).Kind},
	}
	for _, k := range []vcnDefaultKind{securityLists(), routeTables(), dhcpOptions()} {
		lists = append(lists, t.NameList{Name: k.list(), Types: k.target().Types, Kind: k.kind})
	}
	return lists
}

func (k vcnDefaultKind) list() string { return k.suffix + "_names" }
