package sheets

import (
	"cmp"
	"strings"

	"github.com/tfsync/tfsync/internal/workbook/cell"
	t "github.com/tfsync/tfsync/internal/workbook/table"
)

const (
	sddcType   = "oci_ocvp_sddc"
	sddcHeader = "SDDC Name"
	// management is where an SDDC describes its first cluster, with the attributes of any other.
	management = "initial_configuration.0.initial_cluster_configurations.0."
	subnetPath = "network_configuration.0.provisioning_subnet_id"
)

func isSDDC(c *t.Ctx) bool { return c.Address.Type == sddcType }

// sddcOrCluster is one column for the row of an SDDC, and another for that of a workload cluster.
func sddcOrCluster(sddc, cluster t.Column) t.Column {
	pick := func(c *t.Ctx) t.Column {
		if isSDDC(c) {
			return sddc
		}
		return cluster
	}
	col := sddc
	col.Get = func(c *t.Ctx) string { return pick(c).Get(c) }
	col.Set = func(c *t.Ctx, text string) error { return pick(c).Set(c, text) }
	return col
}

func clusterCol(header, path string, codec t.Codec) t.Column {
	return sddcOrCluster(t.Col(header, management+path, codec), t.Col(header, path, codec))
}

// sddcOnly is a column that a workload cluster takes from its SDDC.
func sddcOnly(col t.Column) t.Column {
	return sddcOrCluster(col, t.Column{Get: func(*t.Ctx) string { return "" }, Set: setNothing})
}

// sddcPart is the same on both sheets, which are joined by the name.
func sddcPart(columns ...t.Column) *t.Part {
	return &t.Part{
		Noun:      "SDDC or cluster",
		Type:      sddcType,
		Also:      []string{"oci_ocvp_cluster"},
		Key:       []string{sddcHeader},
		SharedKey: sddcType,
		Columns:   columns,
		TypeOf: func(row t.Cells) string {
			if strings.EqualFold(row.Cell("vsphere type"), "WORKLOAD") {
				return "oci_ocvp_cluster"
			}
			return sddcType
		},
	}
}

func sddcName() t.Column {
	sddcs := t.Ref(t.Target{Noun: "SDDC", Types: []string{sddcType}, Kind: "vmwaresddc"})
	bothNames := t.Record("::", t.F("display_name", t.Text()), t.Opt(management+"display_name", t.Text()))
	return sddcOrCluster(recordColumn(sddcHeader, bothNames), t.Column{
		Get: func(c *t.Ctx) string {
			return sddcs.Text(c.Inside("::"), c.Get("sddc_id")) + "::" + c.Show(c.Get("display_name"))
		},
		Set: func(c *t.Ctx, text string) error {
			fields := cell.Fields(text, "::", 2)
			if fields[0] == "" || fields[1] == "" {
				return t.Bad(text+" is not the name of a cluster", "write sddc::cluster")
			}
			c.Later(func() error { return c.Read("sddc_id", sddcs, fields[0]) })
			return c.Read("display_name", t.Text(), fields[1])
		},
	}).Must().Note("`sddc::cluster`, the same on both sheets.")
}

func vmwareSheets() []*t.Sheet {
	volumes := t.List(",",
		t.RefIn(t.Target{Noun: "block volume", Types: []string{"oci_core_volume"}, Kind: "volume", Outside: true}))
	datastore := func(header, kind string) t.Column {
		return sddcOrCluster(
			elementColumn(header, management+"datastores", "datastore_type", kind, "block_volume_ids", volumes),
			elementColumn(header, "datastores", "datastore_type", kind, "block_volume_ids", volumes))
	}
	compartment := sddcOrCluster(t.CompartmentName(), compartmentOf("", "", "sddc_id"))
	compartment.Mandatory = false
	sddc := sddcPart(t.Tagged("",
		compartment,
		sddcName(),
		vsphereType(),
		sddcOnly(t.Col("Enable HCX", "is_hcx_enabled", t.Bool())),
		sddcOnly(hcxLicence()),
		t.Col("VMWare  Software Version", "vmware_software_version", t.Text()),
		clusterCol("Pricing Interval", "initial_commitment", t.Enum("HOUR", "MONTH", "ONE_YEAR", "THREE_YEARS")),
		clusterCol("Availability Domain(AD1|AD2|AD3|multi-AD)", "compute_availability_domain", oneOrAllADs()).Must(),
		clusterCol("SDDC Hardware Type", "initial_host_shape_name", shapeName()),
		clusterCol("Number of OCPU cores", "initial_host_ocpu_count", t.Number()),
		datastore("Management Block Volumes", "MANAGEMENT"),
		datastore("Workload Block Volumes", "WORKLOAD"),
		clusterCol("Number of ESXi hosts", "esxi_hosts_count", t.Number()).Must(),
		clusterCol("Prefix for ESXi Hosts", "instance_display_name_prefix", t.Text()),
		clusterCol("Enable Shielded instance", "is_shielded_instance_enabled", t.Bool()),
		sddcOnly(t.Col("SSH Key Var Name", "ssh_authorized_keys", t.SSHKey())),
	)...)
	sddc.Finish = func(c *t.Ctx) {
		if c.Get(subnetPath) == nil && c.Get(management+subnetPath) == nil && !c.Failed() {
			c.Fail(t.Bad("no row of SDDCs-Network gives its network", "add one with the same "+sddcHeader))
		}
	}
	return []*t.Sheet{
		{
			Name:  "SDDCs",
			Parts: []*t.Part{sddc},
			Help: "VMware SDDCs. " +
				"A MANAGEMENT row is an SDDC with its first cluster, and a WORKLOAD row a further cluster.",
		},
		{
			Name:  "SDDCs-Network",
			Parts: []*t.Part{sddcPart(sddcNetworkColumns()...)},
			Help:  "The subnet and VLANs of each row of SDDCs.",
		},
	}
}

func vsphereType() t.Column {
	kinds := t.Enum("MANAGEMENT", "WORKLOAD")
	return t.Column{
		Header:    "vsphere type",
		Format:    kinds.Format,
		Default:   "MANAGEMENT",
		Mandatory: true,
		Get:       func(c *t.Ctx) string { return cmp.Or(c.Text(management+"vsphere_type"), "WORKLOAD") },
		Set: func(c *t.Ctx, text string) error {
			kind, err := kinds.Value(c, text, nil)
			if err == nil && isSDDC(c) != (kind == "MANAGEMENT") {
				return t.Bad("a cluster's type cannot change", "undo the edit")
			}
			if isSDDC(c) {
				c.Set(management+"vsphere_type", kind)
			}
			return err
		},
	}
}

func hcxLicence() t.Column {
	licences := t.Enum("ADVANCED", "ENTERPRISE=UPGRADE")
	col := t.Col("HCX License Type", "hcx_action", licences).Note("Blank or `ADVANCED` leaves the licence as it is.")
	col.Set = func(c *t.Ctx, text string) error {
		v, err := licences.Value(c, text, nil)
		if v == "ADVANCED" {
			v = nil
		}
		c.Set("hcx_action", v)
		return err
	}
	return col
}

func oneOrAllADs() t.Codec {
	codec := t.AD()
	codec.Syntax = "`AD1`, `AD2`, `AD3` or `multi-AD`"
	codec.Choices = append(codec.Choices, "multi-AD")
	codec.Parse = func(c *t.Ctx, text string, old any) (any, error) {
		if cell.Fold(text) == "multiad" {
			return "multi-AD", nil
		}
		return t.AD().Parse(c, text, old)
	}
	return codec
}

func sddcNetworkColumns() []t.Column {
	vlans := t.Ref(inVCN("VLAN", "vlan", func(c *t.Ctx) any {
		subnet := cmp.Or(c.Get(subnetPath), c.Get(management+subnetPath))
		return cmp.Or(vcnOf(c.Resolve(subnet)), outsideVCN(c, subnet))
	}, "oci_core_vlan"))
	vlan := func(header, attr string) t.Column {
		return clusterCol(header+" VLAN", "network_configuration.0."+attr, vlans)
	}
	return []t.Column{
		sddcName(),
		clusterCol("Network Details", subnetPath, subnetRef()).Must().Formerly("Provisioning Subnet"),
		vlan("NSX Edge Uplink1", "nsx_edge_uplink1vlan_id"),
		vlan("NSX Edge Uplink2", "nsx_edge_uplink2vlan_id"),
		vlan("NSX Edge VTEP", "nsx_edge_vtep_vlan_id").Must(),
		vlan("NSX VTEP", "nsx_vtep_vlan_id").Must(),
		vlan("vMotion", "vmotion_vlan_id").Must(),
		vlan("vSAN", "vsan_vlan_id").Must(),
		vlan("vSphere", "vsphere_vlan_id"),
		vlan("HCX", "hcx_vlan_id"),
		vlan("Replication Net", "replication_vlan_id"),
		vlan("Provisioning Net", "provisioning_vlan_id"),
		clusterCol("SDDC workload CIDR", "workload_network_cidr", t.CIDR()),
	}
}
