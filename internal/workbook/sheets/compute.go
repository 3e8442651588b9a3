package sheets

import (
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/workbook/cell"
	t "github.com/tfsync/tfsync/internal/workbook/table"
)

const (
	instanceType = "oci_core_instance"
	vnic         = "create_vnic_details.0."
)

func computeSheets() []*t.Sheet { return []*t.Sheet{hostsSheet(), instancesSheet()} }

func instanceTarget() t.Target {
	return t.Target{Noun: "instance", Types: []string{instanceType}, Kind: "instance"}
}

func imageTarget() t.Target { return t.Target{Noun: "image", Kind: "image", Outside: true} }

func hostsSheet() *t.Sheet {
	return &t.Sheet{
		Name: "DedicatedVMHosts",
		Help: "Dedicated virtual machine hosts, one a row.",
		Parts: []*t.Part{{
			Noun: "dedicated host",
			Type: "oci_core_dedicated_vm_host",
			Key:  []string{"Compartment Name", "Display Name"},
			Columns: t.Tagged("",
				t.CompartmentName(),
				displayName("Display Name").Formerly("Hostname"),
				availabilityDomain(),
				t.Col("Shape", "dedicated_vm_host_shape", shapeName()).Must(),
				t.Col("Fault Domain", "fault_domain", faultDomain()),
			),
		}},
	}
}

func instancesSheet() *t.Sheet {
	host := t.Target{Noun: "dedicated host", Types: []string{"oci_core_dedicated_vm_host"}, Kind: "dedicatedvmhost"}
	return &t.Sheet{
		Name: "Instances",
		Help: "Compute instances with their primary VNICs, one a row. Network Details is compartment@vcn::subnet. " +
			"A flexible shape is followed by ::<OCPUs>.",
		Parts: []*t.Part{{
			Noun: "instance",
			Type: instanceType,
			Key:  []string{"Compartment Name", "Display Name"},
			Columns: slices.Concat(
				t.Tagged("",
					t.CompartmentName(),
					availabilityDomain(),
					displayName("Display Name"),
					t.Col("Fault Domain", "fault_domain", faultDomain()),
					instanceSubnet(),
					t.Col("Pub Address", vnic+"assign_public_ip", t.Bool()).Must().Or("false"),
					t.Col("IP Address", vnic+"private_ip", t.IP()),
					bootSource(),
					shape("shape", "shape_config").Must(),
					t.Col("Memory In GBs", "shape_config.0.memory_in_gbs", t.Number()),
					t.Col("Boot Volume Size In GBs", "source_details.0.boot_volume_size_in_gbs", t.Number()),
					t.Col("Create_Is PV Encryption In Transit Enabled", "is_pv_encryption_in_transit_enabled",
						t.Bool()),
					t.Col("Update_Is PV Encryption In Transit Enabled",
						"launch_options.0.is_pv_encryption_in_transit_enabled", t.Bool()),
					t.Col("SSH Key Var Name", "metadata.ssh_authorized_keys", t.SSHKey()),
					t.Col("NSGs", vnic+"nsg_ids", nsgs(vnic+"subnet_id")),
					t.Col("Dedicated VM Host", "dedicated_vm_host_id", t.Ref(host)),
					t.Col("VNIC Display Name", vnic+"display_name", t.Text()).OrCell("Display Name"),
					t.Col("Hostname Label", vnic+"hostname_label", t.Text()),
					t.Unsupported("Remote Execute", "run the script by other means"),
				),
				t.Tags("VNIC", strings.TrimSuffix(vnic, ".")),
				rareInstanceColumns(),
			),
			Family: plugins(),
			Finish: finishInstance,
			Parts:  []*t.Part{backupPolicy("boot_volume_id")},
		}},
	}
}

// finishInstance lets a server that exists already be imported without being replaced.
func finishInstance(c *t.Ctx) {
	if c.Get("metadata") != nil {
		c.Ignore("metadata.user_data", "a workbook holds no user data, and a change to it replaces the server")
	}
	if c.Get("is_pv_encryption_in_transit_enabled") != nil {
		c.Ignore("is_pv_encryption_in_transit_enabled", "the provider cannot read it back")
	}
}

// instanceSubnet may be blank, as it is in one of CD3's templates.
func instanceSubnet() t.Column {
	col := networkDetails(vnic + "subnet_id").Note("Blank in a new workbook makes a variable.")
	set := col.Set
	col.Mandatory = false
	col.Set = func(c *t.Ctx, text string) error {
		switch {
		case text != "":
			return set(c, text)
		case !c.StartsFolder():
			return t.Bad("Network Details is blank", "fill it in")
		}
		c.Set(vnic+"subnet_id", c.Undefined("subnet", "of "+c.Name(), "subnet"))
		return nil
	}
	return col
}

func rareInstanceColumns() []t.Column {
	columns := []t.Column{
		t.Col("Skip Source Dest Check", vnic+"skip_source_dest_check", t.Bool()),
		t.Col("Network Type", "launch_options.0.network_type", t.Enum("PARAVIRTUALIZED", "VFIO", "E1000").Open()),
		t.Col("Platform Config Type", "platform_config.0.type", t.Text()),
		t.Col("Is Live Migration Preferred", "availability_config.0.is_live_migration_preferred", t.Bool()),
		t.Col("Recovery Action", "availability_config.0.recovery_action", t.Enum("RESTORE_INSTANCE", "STOP_INSTANCE")),
		t.Col("Are Legacy IMDS Endpoints Disabled", "instance_options.0.are_legacy_imds_endpoints_disabled", t.Bool()),
		t.Col("Baseline OCPU Utilization", "shape_config.0.baseline_ocpu_utilization",
			t.Enum("BASELINE_1_8", "BASELINE_1_2", "BASELINE_1_1")),
		t.Col("Capacity Reservation ID", "capacity_reservation_id", t.Text()),
		t.Col("KMS Key ID", "source_details.0.kms_key_id", t.Text()),
		t.Col("Preserve Boot Volume", "preserve_boot_volume", t.Bool()),
		t.Col("Is Monitoring Disabled", "agent_config.0.is_monitoring_disabled", t.Bool()),
		t.Col("Is Management Disabled", "agent_config.0.is_management_disabled", t.Bool()),
		t.Unsupported("Cloud Init Script", "put user_data into the secrets file"),
	}
	for i := range columns {
		columns[i] = columns[i].Unlisted()
	}
	return columns
}

// shape is a compute shape, with the OCPUs that are in a block beside it.
func shape(path, block string) t.Column {
	ocpus := block + ".0.ocpus"
	flexible := func(name string) bool { return strings.Contains(name, ".Flex") || strings.Contains(name, ".Micro") }
	return t.Column{
		Header: "Shape",
		Path:   path,
		Format: t.Format{Syntax: "a shape, then `::<OCPUs>` if it is flexible"},
		Get: func(c *t.Ctx) string {
			text := c.Inside("::").Show(c.Get(path))
			if flexible(text) && c.Get(ocpus) != nil {
				text += "::" + c.Show(c.Get(ocpus))
			}
			return text
		},
		Set: func(c *t.Ctx, text string) error {
			fields := cell.Fields(text, "::", 2)
			before := c.Text(ocpus)
			if strings.Contains(fields[0], ".Flex") && fields[1] == "" {
				return t.Bad(text+" needs a number of OCPUs", "write "+fields[0]+"::1")
			}
			if fields[1] == "" && !c.IsNew() {
				// A fixed shape decides its own size.
				c.Set(block, nil)
			} else {
				c.Fail(c.Read(ocpus, t.Number(), fields[1]))
				if c.Text(ocpus) != before {
					// The API refuses a count of virtual CPUs that contradicts the OCPUs.
					c.Set(block+".0.vcpus", nil)
				}
			}
			return c.Read(path, shapeName(), fields[0])
		},
	}
}

func bootSource() t.Column {
	const source = "source_details.0."
	kinds := t.Enum("image", "bootVolume")
	target := func(kind any) t.Codec {
		if kind == "bootVolume" {
			return t.Ref(t.Target{
				Noun:    "boot volume",
				Types:   []string{"oci_core_boot_volume"},
				Kind:    "bootvolume",
				Outside: true,
			})
		}
		return t.Ref(imageTarget())
	}
	return t.Column{
		Header:    "Source Details",
		Path:      source + "source_id",
		Stage:     t.Linking,
		Mandatory: true,
		Format:    t.Format{Syntax: "`image::<name or OCID>` or `bootVolume::<name or OCID>`"},
		Doc:       "A name stands for a variable that holds the OCID.",
		Get: func(c *t.Ctx) string {
			kind := c.Get(source + "source_type")
			if kind == nil {
				return ""
			}
			return c.Show(kind) + "::" + target(kind).Text(c, c.Get(source+"source_id"))
		},
		Set: func(c *t.Ctx, text string) error {
			kind, what, err := typedSource(c, kinds, text)
			if err != nil {
				return err
			}
			c.Set(source+"source_type", kind)
			return c.Read(source+"source_id", target(kind), what)
		},
	}
}

// typedSource splits "kind::name". A bare OCID says its own kind.
func typedSource(c *t.Ctx, kinds t.Codec, text string) (kind any, what string, err error) {
	fields := cell.Fields(text, "::", 2)
	if t.IsOCID(text) {
		fields = []string{strings.Split(text, ".")[1], text}
	}
	kind, err = kinds.Value(c, fields[0], nil)
	if err != nil || kind == nil || fields[1] == "" {
		fix := "write an OCID, or " + strings.Join(kinds.Choices, ":: or ") + ":: and a name"
		return nil, "", t.Bad(text+" is not a source", fix)
	}
	return kind, fields[1], nil
}

func plugins() *t.Family {
	const list = "agent_config.0.plugins_config"
	return &t.Family{
		Prefix: "Plugin ",
		Always: []string{"Bastion", "Vulnerability Scanning"},
		Seen: func(config model.Object) (names []string) {
			for _, plugin := range model.List(config, list) {
				names = append(names, model.Text(plugin, "name"))
			}
			return names
		},
		Column: func(name string) t.Column {
			states := t.Enum("Enabled=ENABLED", "Disabled=DISABLED", "true=ENABLED", "false=DISABLED")
			col := elementColumn("", list, "name", name, "desired_state", states)
			set := col.Set
			col.Set = func(c *t.Ctx, text string) error {
				if text == "" && !c.IsNew() {
					c.Warn("with this cell blank, OCI leaves the plugin as it is", "write Disabled to turn it off")
				}
				return set(c, text)
			}
			return col.Note("Any `Plugin <name>` column works. Blank leaves the plugin out of the code.")
		},
	}
}

// backupPolicy is the assignment of a policy to the volume that is the parent's attribute.
func backupPolicy(attr string) *t.Part {
	policies := t.Target{
		Noun:    "backup policy",
		Types:   []string{"oci_core_volume_backup_policy"},
		Kind:    "volumebackuppolicy",
		Outside: true,
	}
	codec := t.Ref(policies)
	codec.Choices = []string{"gold", "silver", "bronze"}
	codec.Parse = func(c *t.Ctx, text string, _ any) (any, error) {
		oracleName := strings.ToLower(text)
		if slices.Contains(codec.Choices, oracleName) && len(policies.Candidates(c, text)) == 0 {
			return c.Undefined(policies.Kind, oracleName, policies.Noun), nil
		}
		return policies.FindIn(c, c.Cell("Custom Policy Compartment Name"), text)
	}
	compartment := compartmentOf("Custom Policy Compartment Name", "Tells backup policies of one name apart.",
		"policy_id")
	return &t.Part{
		Noun:     "backup policy",
		Type:     "oci_core_volume_backup_policy_assignment",
		Link:     "asset_id",
		LinkAttr: attr,
		One:      true,
		Present:  func(row t.Cells) bool { return row.Cell("Backup Policy") != "" },
		Columns: []t.Column{
			t.Col("Backup Policy", "policy_id", codec),
			compartment,
		},
	}
}
