package workbook

import (
	"fmt"
	"strconv"

	"github.com/tfsync/tfsync/internal/model"
)

type object = model.Object

// builder makes estates as an export would. Text turns the plain name of each
// free-text value into the one to use.
type builder struct {
	*model.Estate
	text func(plain string) string
}

func list(values ...any) []any { return values }

func number(n int) model.Number { return model.Number(strconv.Itoa(n)) }

func address(resourceType, label string) model.Address {
	return model.Address{Type: "oci_" + resourceType, Name: label}
}

func (b *builder) add(resourceType, label string, config object) model.Ref {
	addr := address(resourceType, label)
	b.Resources = append(b.Resources,
		&model.Resource{
			Address: addr,
			Region:  "us-ashburn-1",
			ID:      "ocid1." + resourceType + ".oc1.." + label,
			Config:  config,
		})
	return model.Ref{To: addr, Attr: "id"}
}

// named adds a resource with a display name and a tag of each kind.
func (b *builder) named(resourceType, label, name string, config object) model.Ref {
	config["display_name"] = b.text(name)
	config["freeform_tags"] = b.tags()
	config["defined_tags"] = object{"Ops.Team": b.text("web")}
	return b.add(resourceType, label, config)
}

func (b *builder) tags() object { return object{b.text("role"): b.text("shop"), "empty": ""} }

func (b *builder) input(name, kind, title, value string) model.Input {
	b.Variables[name] = model.Variable{Kind: kind, Title: title, Value: value}
	return model.Input{Name: name, Value: value}
}

// sample returns an estate of some applications, each with a network and a server.
func sample(apps int, text func(string) string) *model.Estate {
	if text == nil {
		text = func(plain string) string { return plain }
	}
	b := &builder{
		&model.Estate{
			Regions:    []string{"us-ashburn-1"},
			HomeRegion: "us-ashburn-1",
			Variables:  map[string]model.Variable{},
		},
		text,
	}
	root := b.input(model.TenancyInput, "tenancy", "root", "ocid1.tenancy.oc1..t")
	top := b.add("identity_compartment", "apps", object{
		"name":           text("apps"),
		"description":    text("All"),
		"compartment_id": root,
	})
	user := b.add("identity_user", "ci", object{
		"name":           text("ci"),
		"description":    text("Robot"),
		"compartment_id": root,
	})
	group := b.add("identity_group", "admins", object{
		"name":           text("admins"),
		"description":    text("Admins"),
		"compartment_id": root,
	})
	b.add("identity_user_group_membership", "admins_ci", object{"group_id": group, "user_id": user})
	b.add("identity_dynamic_group", "servers", object{
		"name":           text("servers"),
		"description":    text("Servers"),
		"compartment_id": root,
		"matching_rule":  model.Template{text("id = '"), top, text("'")},
	})
	b.add("identity_policy", "admins", object{
		"name":           text("admins"),
		"description":    text("Policy"),
		"compartment_id": top,
		"statements":     list(text("Allow a"), text("Allow b")),
	})
	space := b.add("identity_tag_namespace", "ops", object{
		"name":           "Ops",
		"description":    text("Operations"),
		"compartment_id": root,
	})
	tag := b.add("identity_tag", "ops_team", object{
		"name":             "Team",
		"description":      text("Team"),
		"tag_namespace_id": space,
		"validator":        list(object{"validator_type": "ENUM", "values": list(text("web"), text("db"))}),
	})
	b.add("identity_tag_default", "team", object{
		"compartment_id":    top,
		"tag_definition_id": tag,
		"value":             text("web"),
		"is_required":       false,
	})
	for i := range apps {
		b.app(i, top)
	}
	b.Sort()
	return b.Estate
}

func (b *builder) app(i int, top model.Ref) {
	app := fmt.Sprint("app", i)
	home := b.add("identity_compartment", app, object{
		"name":           b.text(app),
		"description":    b.text("One"),
		"compartment_id": top,
	})
	cidr := func(tail string) string { return fmt.Sprintf("10.%d.%d.%s", i/256, i%256, tail) }
	vcn := b.named("core_vcn", app, app, object{"compartment_id": home, "cidr_blocks": list(cidr("0/24"))})
	inVCN := func(resourceType, label, name string, config object) model.Ref {
		config["compartment_id"] = home
		config["vcn_id"] = vcn
		return b.named(resourceType, app+"_"+label, name, config)
	}
	gateway := inVCN("core_internet_gateway", "igw", "internet", object{"enabled": true})
	inVCN("core_local_peering_gateway", "a", "left", object{})
	inVCN("core_local_peering_gateway", "b", "right", object{})
	table := inVCN("core_route_table", "rt", "public", object{"route_rules": list(
		object{
			"destination":       "0.0.0.0/0",
			"destination_type":  "CIDR_BLOCK",
			"network_entity_id": gateway,
			"description":       b.text("Out"),
		})})
	rule := func(port int) object {
		return object{
			"protocol":    "6",
			"source":      "0.0.0.0/0",
			"source_type": "CIDR_BLOCK",
			"stateless":   false,
			"description": b.text(fmt.Sprint("Port ", port)),
			"tcp_options": list(object{"min": number(port), "max": number(port)}),
		}
	}
	lists := list(
		inVCN("core_security_list", "web", "web", object{"ingress_security_rules": list(rule(80), rule(443))}),
		inVCN("core_security_list", "ssh", "ssh", object{"ingress_security_rules": list(rule(22))}))
	subnet := inVCN("core_subnet", "web", "web", object{
		"cidr_block":                 cidr("0/25"),
		"route_table_id":             table,
		"security_list_ids":          lists,
		"prohibit_public_ip_on_vnic": false,
	})
	nsg := inVCN("core_network_security_group", "nsg", "web", object{})
	b.add("core_network_security_group_security_rule", app+"_self", object{
		"network_security_group_id": nsg, "direction": "INGRESS", "protocol": "all", "stateless": false,
		"source": nsg, "source_type": "NETWORK_SECURITY_GROUP", "description": b.text("Self"),
	})
	ad := b.input("ad1", model.KindAD, "AD1", "x:US-ASHBURN-AD-1")
	server := b.named("core_instance", app, "server-"+app, object{
		"compartment_id":      home,
		"availability_domain": ad,
		"shape":               "VM.Standard.E4.Flex",
		"shape_config":        list(object{"ocpus": number(1), "memory_in_gbs": number(8)}),
		"source_details": list(object{
			"source_type":             "image",
			"source_id":               b.input("linux", "image", "Linux", "ocid1.image.oc1..linux"),
			"boot_volume_vpus_per_gb": "10",
		}),
		"create_vnic_details": list(object{
			"subnet_id":        subnet,
			"assign_public_ip": "false",
			"nsg_ids":          list(nsg),
			"freeform_tags":    b.tags(),
			"display_name":     b.text("vnic"),
		}),
		"agent_config": list(object{
			"plugins_config": list(object{"name": "Zebra", "desired_state": "ENABLED"}, object{
				"name":          "Bastion",
				"desired_state": "DISABLED",
			}),
		}),
		"metadata": object{"user_data": model.Secret{Name: "ud", Value: "TOPSECRET"}},
	})
	volume := b.named("core_volume", app, "data-"+app, object{
		"compartment_id":      home,
		"availability_domain": ad,
		"size_in_gbs":         "50",
	})
	b.add("core_volume_attachment", app, object{"volume_id": volume, "instance_id": server, "attachment_type": "iscsi"})
	view := b.named("dns_view", app, app, object{"compartment_id": home})
	zone := b.add("dns_zone", app, object{
		"compartment_id": home,
		"view_id":        view,
		"name":           "a.internal",
		"zone_type":      "PRIMARY",
		"scope":          "PRIVATE",
	})
	record := func(text string) object {
		return object{"domain": "a.internal", "rtype": "TXT", "ttl": number(60), "rdata": b.text(text)}
	}
	b.add("dns_rrset", app, object{
		"zone_name_or_id": zone,
		"domain":          "a.internal",
		"rtype":           "TXT",
		"items":           list(record("one"), record("two")),
	})
	b.add("objectstorage_bucket", app, object{
		"compartment_id": home,
		"name":           b.text(app),
		"namespace":      b.input("namespace", model.KindNamespace, "", "ns"),
		"access_type":    "NoPublicAccess",
		"retention_rules": list(object{
			"display_name": b.text("keep"),
			"duration":     list(object{"time_amount": "1", "time_unit": "YEARS"}),
		}),
	})
	b.named("core_public_ip", app, "address", object{"compartment_id": home, "lifetime": "RESERVED"})
}
