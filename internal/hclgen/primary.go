package hclgen

import (
	"fmt"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
)

// primaryIPs is the data source that finds an instance's primary VNIC and IP.
const primaryIPs = "oci_core_private_ips"

func isPrimary(ref model.Ref) bool {
	return ref.Attr == model.PrimaryVNIC || ref.Attr == model.PrimaryIP
}

func refText(ref model.Ref) string {
	switch lookup := "data." + primaryIPs + "." + primaryName(ref.To); ref.Attr {
	case model.PrimaryVNIC:
		return lookup + ".private_ips[0].vnic_id"
	case model.PrimaryIP:
		return lookup + ".private_ips[0].id"
	}
	return ref.To.String() + "." + ref.Attr
}

func primaryName(instance model.Address) string {
	name := instance.Label()
	if n, ok := instance.Key.(int); ok {
		name = fmt.Sprint(name, "_", n)
	}
	if hclsyntax.ValidIdentifier(name) {
		return name
	}
	return "instance_" + model.Slug(name)
}

func primaryLocal(instance model.Address) string { return primaryName(instance) + "_primary_ip" }

// primaries returns the instances whose primary VNIC or IP is referred to.
func primaries(e *model.Estate) map[model.Address]bool {
	wanted := map[model.Address]bool{}
	for _, r := range e.Resources {
		model.Walk(r.Config, func(_ model.Path, leaf any) {
			if ref, ok := leaf.(model.Ref); ok && isPrimary(ref) {
				wanted[ref.To] = true
			}
		})
	}
	return wanted
}

// primaryText looks up an instance's primary IP. The values pass through a
// local, because a data source that names the instance is put off until apply
// whenever the instance changes at all.
func primaryText(instance model.Address) string {
	var address, local, data lines
	for _, argument := range []line{{"ip_address", "private_ip"}, {"subnet_id", "create_vnic_details[0].subnet_id"}} {
		value := instance.String() + "." + argument.text
		if instance.Key != nil {
			value = "try(" + value + ", uuid())"
		}
		address.attr(argument.name, value)
		data.attr(argument.name, "local."+primaryLocal(instance)+"."+argument.name)
	}
	local.add("# An instance does not expose the IDs of its primary VNIC and IP, so they are looked up.")
	if instance.Key != nil {
		local.add("# Until the instance is imported, the unknown value of uuid() puts the lookup off.")
	}
	local.attr(primaryLocal(instance), address.braces())
	return "locals " + local.braces() + "\n\n" + header("data", primaryIPs, primaryName(instance)) + data.braces()
}
