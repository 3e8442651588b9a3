package types_test

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	oke "github.com/oracle/oci-go-sdk/v65/containerengine"
	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/database"
	"github.com/oracle/oci-go-sdk/v65/dns"
	"github.com/oracle/oci-go-sdk/v65/filestorage"
	"github.com/oracle/oci-go-sdk/v65/identity"
	scim "github.com/oracle/oci-go-sdk/v65/identitydomains"
	lb "github.com/oracle/oci-go-sdk/v65/loadbalancer"
	nlb "github.com/oracle/oci-go-sdk/v65/networkloadbalancer"
	"github.com/oracle/oci-go-sdk/v65/objectstorage"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/testbed"
)

// editEach changes one object of each type in the console. It returns the marks
// that it left in tags and descriptions.
func editEach(bed *testbed.Bed, samples map[string]app.Seen) (marks []string) {
	c, special, schemas := bed.Console, edits(), schema.Embedded()
	maps.Copy(special, balancerEdits())
	for _, name := range slices.Sorted(maps.Keys(samples)) {
		mark := "edited-" + name
		if edit := special[name]; edit != nil {
			edit(c, samples[name].ID)
		} else if model := modelOf(c, samples[name].ID); model != nil && leaveMark(schemas(name), model, mark) {
			c.Save(model)
			marks = append(marks, mark)
		} else {
			bed.T.Errorf("%s has neither tags nor a description to edit: give it a row in edits", name)
		}
	}
	return marks
}

// modelOf finds an object by the end of its import ID: an ID, or a collection and a name.
func modelOf(c ocisim.Console, importID string) any {
	steps := strings.Split("/"+importID, "/")
	collection, key := steps[len(steps)-2], steps[len(steps)-1]
	for _, o := range c.Objects() {
		// A member of a pool is listed under the ID of its instance.
		own := o.Kind.OCID != "" || !strings.HasPrefix(key, "ocid1.")
		if own && !o.Gone() && (o.Fields["id"] == key || o.Fields[o.Kind.Key] == key && (collection == "" || strings.HasSuffix(o.Kind.Path, "/"+collection))) {
			return o.Model
		}
	}
	return nil
}

func leaveMark(block *schema.Block, model any, mark string) bool {
	set := func(attribute, field string, v any) bool {
		target, f := reflect.ValueOf(model).Elem().FieldByName(field), block.Fields[attribute]
		if f == nil || !f.Settable() || !target.IsValid() {
			return false
		}
		target.Set(reflect.ValueOf(v))
		return true
	}
	return set("freeform_tags", "FreeformTags", map[string]string{"reviewed": mark}) || set("description", "Description", &mark)
}

type edit func(c ocisim.Console, importID string)

// change edits the object that the import ID names.
func change[T any](f func(*T)) edit {
	return func(c ocisim.Console, importID string) {
		model := modelOf(c, importID).(*T)
		f(model)
		c.Save(model)
	}
}

// changeEach edits every object of a kind, for those that an import ID does not lead to.
func changeEach[T any](f func(*T), pairs ...string) edit {
	return func(c ocisim.Console, _ string) {
		for _, model := range ocisim.Where[T](c, pairs...) {
			f(model)
			c.Save(model)
		}
	}
}

// edits are for the types that have no tags of their own. What OCI cannot
// change in place gains a sibling, or is made again.
func edits() map[string]edit {
	tags := map[string]string{"reviewed": "yes"}
	return map[string]edit{
		"oci_containerengine_addon": change(func(a *oke.Addon) {
			a.Configurations = []oke.AddonConfiguration{{Key: new("numOfReplicas"), Value: new("3")}}
		}),
		"oci_dns_steering_policy_attachment":        change(func(a *dns.SteeringPolicyAttachment) { a.DisplayName = new("store") }),
		"oci_core_drg_route_distribution_statement": change(func(s *core.DrgRouteDistributionStatement) { s.Priority = new(77) }),
		"oci_core_drg_route_table_route_rule":       change(func(r *core.DrgRouteRule) { r.Destination = new("172.20.0.0/16") }),
		"oci_core_vnic_attachment": func(c ocisim.Console, id string) {
			ocisim.Edit(c, *ocisim.Find[core.VnicAttachment](c, id).VnicId, func(v *core.Vnic) { v.FreeformTags = tags })
		},
		"oci_core_volume_attachment": func(c ocisim.Console, _ string) {
			server := ocisim.Find[core.Instance](c, "web-1")
			c = c.Beside(server)
			c.AttachVolume(server, c.CreateVolume("scratch", 1, 50))
		},
		"oci_core_volume_backup_policy_assignment": func(c ocisim.Console, id string) {
			old := ocisim.Find[core.VolumeBackupPolicyAssignment](c, id)
			c.Delete(old)
			c.AssignBackupPolicy(modelOf(c, *old.AssetId), c.OracleBackupPolicy("silver"))
		},
		"oci_database_database": change(func(d *database.Database) { d.FreeformTags = tags }),
		"oci_dns_resolver_endpoint": func(c ocisim.Console, id string) {
			resolver := ocisim.Find[dns.Resolver](c, strings.Split(id, "/")[1])
			c.Beside(resolver).CreateResolverEndpoint(resolver, ocisim.Where[core.Subnet](c, "vcnId", *resolver.AttachedVcnId)[0], "spare", false)
		},
		"oci_dns_rrset":                             changeEach(func(r *dns.Record) { r.Ttl = new(900) }, "rtype", "TXT"),
		"oci_file_storage_export":                   change(func(e *filestorage.Export) { e.ExportOptions[0].Access = "READ_ONLY" }),
		"oci_identity_tag_default":                  change(func(d *identity.TagDefault) { d.Value = new("shared") }),
		"oci_identity_domains_group":                change(func(g *scim.Group) { g.Members = g.Members[1:] }),
		"oci_identity_user_capabilities_management": change(func(u *identity.User) { u.Capabilities.CanUseConsolePassword = new(false) }),
		"oci_identity_user_group_membership": func(c ocisim.Console, _ string) {
			ocisim.Add(c, &identity.UserGroupMembership{
				UserId: ocisim.Find[identity.User](c, "platform-admin").Id, GroupId: ocisim.Find[identity.Group](c, "developers").Id,
			})
		},
		"oci_kms_vault_replication": func(c ocisim.Console, _ string) {
			c.ReplicateVault(c.CreateVault("spare", "VIRTUAL_PRIVATE"), ocisim.Phoenix)
		},
		"oci_objectstorage_object_lifecycle_policy": changeEach(func(p *objectstorage.ObjectLifecyclePolicy) { p.Items[0].TimeAmount = new(int64(45)) }),
		"oci_objectstorage_replication_policy": func(c ocisim.Console, _ string) {
			c.Replicate(ocisim.Find[objectstorage.Bucket](c, "shop-assets"), ocisim.Phoenix, "assets-replica")
		},
	}
}

// inside edits the balancer that an import ID starts with. Path holds the names that follow.
func inside[T any](f func(balancer *T, path []string)) edit {
	return func(c ocisim.Console, importID string) {
		steps := strings.Split(importID, "/")
		ocisim.Edit(c, steps[1], func(b *T) { f(b, steps[3:]) })
	}
}

func update[T any](parts map[string]T, name string, f func(*T)) {
	part := parts[name]
	f(&part)
	parts[name] = part
}

func balancerEdits() map[string]edit {
	return map[string]edit{
		"oci_load_balancer_backend": inside(func(b *lb.LoadBalancer, path []string) { b.BackendSets[path[0]].Backends[0].Weight = new(5) }),
		"oci_load_balancer_backend_set": inside(func(b *lb.LoadBalancer, path []string) {
			b.BackendSets[path[0]].HealthChecker.UrlPath = new("/ready")
		}),
		"oci_load_balancer_certificate": inside(func(b *lb.LoadBalancer, path []string) {
			b.Certificates["next-ca"] = lb.Certificate{CertificateName: new("next-ca"), CaCertificate: b.Certificates[path[0]].CaCertificate}
		}),
		"oci_load_balancer_hostname": inside(func(b *lb.LoadBalancer, path []string) {
			update(b.Hostnames, path[0], func(h *lb.Hostname) { h.Hostname = new("shop.example.com") })
		}),
		// The provider never reads a listener's routing policy, so only the listing can show this.
		"oci_load_balancer_listener": inside(func(b *lb.LoadBalancer, path []string) {
			update(b.Listeners, path[0], func(l *lb.Listener) { l.RoutingPolicyName, l.PathRouteSetName = new("by_path"), nil })
		}),
		"oci_load_balancer_load_balancer_routing_policy": inside(func(b *lb.LoadBalancer, path []string) {
			b.RoutingPolicies[path[0]].Rules[0].Condition = new("http.request.url.path sw '/v2'")
		}),
		"oci_load_balancer_path_route_set": inside(func(b *lb.LoadBalancer, path []string) { b.PathRouteSets[path[0]].PathRoutes[0].Path = new("/v0") }),
		"oci_load_balancer_rule_set": inside(func(b *lb.LoadBalancer, path []string) {
			update(b.RuleSets, path[0], func(s *lb.RuleSet) { s.Items = append(s.Items, lb.RemoveHttpRequestHeaderRule{Header: new("X-Debug")}) })
		}),
		"oci_load_balancer_ssl_cipher_suite": inside(func(b *lb.LoadBalancer, path []string) {
			update(b.SslCipherSuites, path[0], func(s *lb.SslCipherSuite) { s.Ciphers = s.Ciphers[:1] })
		}),
		"oci_network_load_balancer_backend": inside(func(b *nlb.NetworkLoadBalancer, path []string) { b.BackendSets[path[0]].Backends[0].Weight = new(5) }),
		"oci_network_load_balancer_backend_set": inside(func(b *nlb.NetworkLoadBalancer, path []string) {
			b.BackendSets[path[0]].HealthChecker.Retries = new(5)
		}),
		"oci_network_load_balancer_listener": inside(func(b *nlb.NetworkLoadBalancer, path []string) {
			update(b.Listeners, path[0], func(l *nlb.Listener) { l.Port = new(5353) })
		}),
	}
}
