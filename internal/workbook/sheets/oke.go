package sheets

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/workbook/cell"
	t "github.com/tfsync/tfsync/internal/workbook/table"
)

const (
	poolHeader      = "CompartmentName@Node Pool Name:Node Pool Type"
	placementHeader = "Node Placement Configs"
	nativeCNI       = "OCI_VCN_IP_NATIVE"
)

func okeSheet() *t.Sheet {
	const options = "options.0."
	return &t.Sheet{
		Name:     "OKE",
		FillDown: []string{t.RegionHeader},
		Help: "Kubernetes clusters, with one row for each node pool. " +
			"Placements are subnet:AD:fault domains:reservation, separated by semicolons.",
		Parts: []*t.Part{{
			Noun: "cluster",
			Type: "oci_containerengine_cluster",
			Key:  []string{"Compartment Name", "Cluster Name"},
			Columns: slices.Concat(
				t.Tagged("",
					t.CompartmentName(),
					nameColumn("Cluster Name"),
					t.Col("Cluster Type", "type",
						t.Enum("Basic_Cluster=BASIC_CLUSTER", "Enhanced_Cluster=ENHANCED_CLUSTER")),
					t.Col("Cluster Kubernetes Version", "kubernetes_version", t.Text()).Must(),
					t.Col("Network Type", "cluster_pod_network_options.0.cni_type",
						t.Enum("FLANNEL_OVERLAY", nativeCNI)),
					t.Col("Pod Security Policies Enforced",
						options+"admission_controller_options.0.is_pod_security_policy_enabled", t.Bool()),
					t.Col("Load Balancer Network Details", options+"service_lb_subnet_ids", t.List(",", subnetRef())).
						Formerly("Load Balancer Subnets"),
					clusterEndpoint(),
					t.Col("API Endpoint Pub Address", "endpoint_config.0.is_public_ip_enabled", t.Bool()),
					t.Col("Service CIDR Block", options+"kubernetes_network_config.0.services_cidr", t.CIDR()),
					t.Col("Pod CIDR Block", options+"kubernetes_network_config.0.pods_cidr", t.CIDR()),
					t.Col("API Endpoint NSGs", "endpoint_config.0.nsg_ids", nsgs("endpoint_config.0.subnet_id")),
				),
				t.Tags("LB", options+"service_lb_config.0"),
				t.Tags("Volume", options+"persistent_volume_config.0"),
			),
			Parts: []*t.Part{managedPool(), virtualPool()},
		}},
		Prepare: func(_, row t.Cells) {
			// Older workbooks have one placement, in three columns.
			if subnet := row.Cell("Worker Node Network Details"); subnet != "" && row.Cell(placementHeader) == "" {
				ad := row.Cell(availabilityDomain().Header)
				row.SetCell(placementHeader, subnet+":"+ad+":"+cmp.Or(row.Cell("Fault Domains"), "None")+":None")
			}
		},
	}
}

// clusterEndpoint also gives a new cluster its VCN: that of its endpoint, or else of its load balancers.
func clusterEndpoint() t.Column {
	const path = "endpoint_config.0.subnet_id"
	col := t.Col("API Endpoint Network Details", path, subnetRef()).Formerly("API Endpoint Subnet")
	set := col.Set
	col.Set = func(c *t.Ctx, text string) error {
		err := set(c, text)
		subnet := cmp.Or(c.Get(path), c.Get("options.0.service_lb_subnet_ids.0"))
		if !c.IsNew() || subnet == nil {
			return err
		}
		vcn := vcnOf(c.Resolve(subnet))
		if vcn == nil {
			vcn = c.Undefined("vcn", "of "+c.Name(), "VCN")
		}
		c.Set("vcn_id", vcn)
		return err
	}
	return col
}

func isVirtualPool(row t.Cells) bool {
	return strings.HasSuffix(cell.Fold(row.Cell(poolHeader)), "virtual") && strings.Contains(row.Cell(poolHeader), ":")
}

func clusterNSGs() t.Codec { return t.List(",", t.Ref(nsgTarget(ownVCN))) }

func managedPool() *t.Part {
	const nodes, source = "node_config_details.0.", "node_source_details.0."
	const pods = nodes + "node_pool_pod_network_option_details.0."
	older := func(header string) t.Column {
		return t.NewRowOnly(header, "In older workbooks: part of the one placement.").Unlisted()
	}
	image := t.Record("::", t.F("source_type", t.Enum("IMAGE")), t.F("image_id", t.Ref(imageTarget())))
	return &t.Part{
		Noun:    "node pool",
		Type:    "oci_containerengine_node_pool",
		Link:    "cluster_id",
		Key:     []string{poolHeader},
		Present: func(row t.Cells) bool { return row.Cell(poolHeader) != "" && !isVirtualPool(row) },
		Columns: slices.Concat(
			t.Tagged("Nodepool",
				poolName("name", "Managed"),
				t.Col("Nodepool Kubernetes Version", "kubernetes_version", t.Text()),
				t.Col("Number of Nodes", nodes+"size", t.Number()),
				shape("node_shape", "node_shape_config"),
				t.Col("Memory In GBs", "node_shape_config.0.memory_in_gbs", t.Number()),
				t.Col("Source Details", "node_source_details.0", image),
				t.Col("Boot Volume Size In GBs", source+"boot_volume_size_in_gbs", t.Number()),
				t.Col("Nodepool NSGs", nodes+"nsg_ids", clusterNSGs()),
				t.Col(placementHeader, nodes+"placement_configs", t.List(";", placement("fault_domains"))),
				t.Col("Max Pods Per Node", pods+"max_pods_per_node", t.Number()),
				t.Col("Pod NSGs", pods+"pod_nsg_ids", clusterNSGs()),
				t.Col("Pod Communication Network Details", pods+"pod_subnet_ids", t.List(",", subnetRef())).
					Formerly("Pod Communication Subnet"),
				t.Col("OKE Labels", "initial_node_labels", nodeLabels()),
				t.Col("SSH Key Var Name", "ssh_public_key", t.SSHKey()),
				older("Worker Node Network Details").Formerly("Worker Node Subnet"),
				older(availabilityDomain().Header),
				older("Fault Domains"),
			),
			t.Tags("Node", strings.TrimSuffix(nodes, ".")),
		),
		Finish: func(c *t.Ctx) {
			cni := c.Parent.Get("cluster_pod_network_options.0.cni_type")
			if cni != nil || c.Get(strings.TrimSuffix(pods, ".")) != nil {
				c.Set(pods+"cni_type", cmp.Or(cni, any(nativeCNI)))
			}
		},
	}
}

func virtualPool() *t.Part {
	const pods = "pod_configuration.0."
	podShape := t.Col("Shape", pods+"shape", t.Text())
	podShape.Set = func(c *t.Ctx, text string) error {
		return c.Read(pods+"shape", shapeName(), cell.Fields(text, "::", 2)[0])
	}
	taint := t.Record(",", t.F("key", t.Text()), t.Opt("value", t.Text()),
		t.F("effect", t.Enum("NoSchedule", "PreferNoSchedule", "NoExecute")))
	return &t.Part{
		Noun:    "virtual node pool",
		Type:    "oci_containerengine_virtual_node_pool",
		Link:    "cluster_id",
		Key:     []string{poolHeader},
		Present: isVirtualPool,
		Columns: slices.Concat(
			t.Tagged("Nodepool",
				poolName("display_name", "Virtual"),
				t.Col("Number of Nodes", "size", t.Number()),
				podShape,
				t.Col("Nodepool NSGs", "nsg_ids", clusterNSGs()),
				t.Col(placementHeader, "placement_configurations", t.List(";", placement("fault_domain"))),
				t.Col("Pod NSGs", pods+"nsg_ids", clusterNSGs()),
				t.Col("Pod Communication Network Details", pods+"subnet_id", subnetRef()),
				t.Col("OKE Labels", "initial_virtual_node_labels", nodeLabels()),
				t.Col("Taints key,value,effect", "taints", t.List("\n", taint)),
			),
			t.Tags("Node", "virtual_node_tags.0"),
		),
		Finish: func(c *t.Ctx) {
			// A virtual pool must list its fault domains, and None means all.
			var placements []any
			for _, p := range objects(c.Node, "placement_configurations") {
				if p["fault_domain"] == nil {
					p = model.Path{"fault_domain"}.Set(p, []any{"FAULT-DOMAIN-1", "FAULT-DOMAIN-2", "FAULT-DOMAIN-3"})
				}
				placements = append(placements, p)
			}
			c.Set("placement_configurations", placements)
		},
	}
}

func poolName(path, kind string) t.Column {
	return t.Column{
		Header:  poolHeader,
		Aliases: []string{"CompartmentName&Node Pool Name"},
		Path:    path,
		Stage:   t.Placing,
		Format:  t.Format{Syntax: "`[compartment@]name[:Managed]` or `[compartment@]name:Virtual`"},
		Doc:     "Blank for a cluster with no pool.",
		Get: func(c *t.Ctx) string {
			compartment := t.Compartment().Text(c.Inside("@"), c.Get("compartment_id"))
			return compartment + "@" + c.Inside("@", ":", "&").Show(c.Get(path)) + ":" + kind
		},
		Set: func(c *t.Ctx, text string) error {
			compartment, rest := cell.CutLast(withAtSign(text), "@")
			fields := cell.Fields(rest, ":", 2)
			if _, err := t.Enum("Managed", "Virtual").Value(c, fields[1], nil); err != nil {
				return err
			}
			if compartment != "" {
				c.Fail(c.Read("compartment_id", t.Compartment(), compartment))
			}
			return c.Read(path, t.Text(), fields[0])
		},
	}
}

// placementPattern splits at the colon before the availability domain, since the subnet has colons of its own.
var placementPattern = regexp.MustCompile(`(?i)^(.*[^:]):` + // subnet
	`\s*(AD\s*[1-3]|[^:]*\\u\{3a\}[^:]*|\$\{var\.[^}]*\})\s*` + // AD1, a full name with its colon escaped, or ${var.x}
	`(?::([^:]*))?(?::([^:]*))?$`) // fault domains and reservation

func placement(faultDomains string) t.Codec {
	domains := t.List(",", faultDomain())
	return t.Codec{
		Stage:  t.Linking,
		Format: t.Format{Syntax: "`<subnet>:AD1:<fault domains or None>:<reservation OCID or None>`"},
		Show: func(c *t.Ctx, v any) string {
			return strings.Join([]string{
				subnetRef().Text(c, model.Get(v, "subnet_id")),
				t.AD().Text(c.Inside(":"), model.Get(v, "availability_domain")),
				cmp.Or(domains.Text(c, model.Get(v, faultDomains)), "None"),
				cmp.Or(c.Show(model.Get(v, "capacity_reservation_id")), "None"),
			}, ":")
		},
		Parse: func(c *t.Ctx, text string, old any) (any, error) {
			match := placementPattern.FindStringSubmatch(text)
			if match == nil {
				return nil, t.Bad(text+" is not a placement", "write it like Network@vcn::subnet:AD1:None:None")
			}
			out, _ := old.(model.Object)
			for i, field := range []struct {
				attr  string
				codec t.Codec
			}{
				{"subnet_id", subnetRef()},
				{"availability_domain", t.AD()},
				{faultDomains, domains},
				{"capacity_reservation_id", t.Text()},
			} {
				part := strings.TrimSpace(match[i+1])
				if i > 1 && strings.EqualFold(part, "None") {
					part = ""
				}
				v, err := field.codec.Value(c, part, out[field.attr])
				if err != nil {
					return nil, err
				}
				out = model.Path{field.attr}.Set(out, v)
			}
			return out, nil
		},
	}
}

func nodeLabels() t.Codec {
	label := t.Record("=", t.F("key", t.Text()), t.Opt("value", t.Text()))
	return t.List(";", label)
}
