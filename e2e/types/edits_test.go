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
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/testbed"
)

// editEach changes one object of each type in the console. It returns the marks
// that it left in tags and descriptions.
func editEach(bed *testbed.Bed, samples map[string]app.Seen) (marks []string) {
	c := bed.Console
	special := specialEdits()
	schemas := schema.Embedded()
	for _, name := range slices.Sorted(maps.Keys(samples)) {
		id := samples[name].ID
		if edit := special[name]; edit != nil {
			edit(c, id)
			continue
		}
		mark := "edited-" + name
		model := modelOf(c, id)
		if model == nil || !leaveMark(schemas(name), model, mark) {
			bed.T.Errorf("%s has neither tags nor a description to edit: give it a row in specialEdits", name)
			continue
		}
		c.Save(model)
		marks = append(marks, mark)
	}
	return marks
}

// modelOf finds an object by the end of its import ID: an ID, or a collection and a name.
func modelOf(c ocisim.Console, importID string) any {
	steps := strings.Split("/"+importID, "/")
	collection := steps[len(steps)-2]
	key := steps[len(steps)-1]
	for _, o := range c.Objects() {
		// A member of a pool is listed under the ID of its instance.
		borrowsOCID := o.Kind.OCID == "" && strings.HasPrefix(key, "ocid1.")
		inCollection := collection == "" || strings.HasSuffix(o.Kind.Path, "/"+collection)
		matches := o.Fields["id"] == key || o.Fields[o.Kind.Key] == key && inCollection
		if matches && !borrowsOCID && !o.Gone() {
			return o.Model
		}
	}
	return nil
}

// leaveMark puts a mark in a model's tags, or else its description. It is false if code can set neither.
func leaveMark(block *schema.Block, model any, mark string) bool {
	fields := reflect.ValueOf(model).Elem()
	canSet := func(attribute, field string) bool {
		argument := block.Fields[attribute]
		return argument != nil && argument.Settable() && fields.FieldByName(field).IsValid()
	}
	switch {
	case canSet("freeform_tags", "FreeformTags"):
		fields.FieldByName("FreeformTags").Set(reflect.ValueOf(map[string]string{"reviewed": mark}))
	case canSet("description", "Description"):
		fields.FieldByName("Description").Set(reflect.ValueOf(&mark))
	default:
		return false
	}
	return true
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

// specialEdits are for the types that have no tags of their own. What OCI cannot
// change in place gains a sibling, or is made again.
func specialEdits() map[string]edit {
	all := map[string]edit{}
	for _, edits := range []map[string]edit{
		identityEdits(), networkEdits(), computeEdits(), storageEdits(), balancerEdits(), networkBalancerEdits(),
	} {
		maps.Copy(all, edits)
	}
	return all
}

func identityEdits() map[string]edit {
	return map[string]edit{
		"oci_identity_authentication_policy": changeEach(func(p *identity.AuthenticationPolicy) {
			p.PasswordPolicy.MinimumPasswordLength = new(16)
		}),
		"oci_identity_domains_grant": func(c ocisim.Console, importID string) {
			c = c.At(catalog.DomainURL(importID))
			userAdministrator := ocisim.InDomain[scim.AppRole](c)[0]
			c.GrantRole(userAdministrator, ocisim.Find[scim.Group](c, "auditors").Id)
		},
		"oci_identity_domains_group":   change(func(g *scim.Group) { g.Members = g.Members[1:] }),
		"oci_identity_domains_setting": changeEach(func(s *scim.Setting) { s.Locale = new("de") }),
		"oci_identity_tag_default":     change(func(d *identity.TagDefault) { d.Value = new("shared") }),
		"oci_identity_user_capabilities_management": change(func(u *identity.User) {
			u.Capabilities.CanUseConsolePassword = new(false)
		}),
		"oci_identity_user_group_membership": func(c ocisim.Console, _ string) {
			ocisim.Add(c, &identity.UserGroupMembership{
				UserId:  ocisim.Find[identity.User](c, "platform-admin").Id,
				GroupId: ocisim.Find[identity.Group](c, "developers").Id,
			})
		},
	}
}

func networkEdits() map[string]edit {
	return map[string]edit{
		"oci_core_drg_route_distribution_statement": change(func(s *core.DrgRouteDistributionStatement) {
			s.Priority = new(77)
		}),
		"oci_core_drg_route_table_route_rule": change(func(r *core.DrgRouteRule) {
			r.Destination = new("172.20.0.0/16")
		}),
		"oci_dns_resolver_endpoint": func(c ocisim.Console, importID string) {
			resolver := ocisim.Find[dns.Resolver](c, strings.Split(importID, "/")[1])
			subnet := ocisim.Where[core.Subnet](c, "vcnId", *resolver.AttachedVcnId)[0]
			c.Beside(resolver).CreateResolverEndpoint(resolver, subnet, "spare", ocisim.Listening)
		},
		"oci_dns_rrset": changeEach(func(r *dns.Record) { r.Ttl = new(900) }, "rtype", "TXT"),
		"oci_dns_steering_policy_attachment": change(func(a *dns.SteeringPolicyAttachment) {
			a.DisplayName = new("store")
		}),
	}
}

func computeEdits() map[string]edit {
	return map[string]edit{
		"oci_containerengine_addon": change(func(a *oke.Addon) {
			a.Configurations = []oke.AddonConfiguration{{Key: new("numOfReplicas"), Value: new("3")}}
		}),
		"oci_core_vnic_attachment": func(c ocisim.Console, id string) {
			vnic := *ocisim.Find[core.VnicAttachment](c, id).VnicId
			ocisim.Edit(c, vnic, func(v *core.Vnic) { v.FreeformTags = map[string]string{"reviewed": "yes"} })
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
	}
}

func storageEdits() map[string]edit {
	return map[string]edit{
		"oci_database_database": change(func(d *database.Database) {
			d.FreeformTags = map[string]string{"reviewed": "yes"}
		}),
		"oci_file_storage_export":     change(func(e *filestorage.Export) { e.ExportOptions[0].Access = "READ_ONLY" }),
		"oci_file_storage_export_set": change(func(s *filestorage.ExportSet) { s.MaxFsStatFiles = new(int64(5000)) }),
		"oci_kms_vault_replication": func(c ocisim.Console, _ string) {
			c.ReplicateVault(c.CreateVault("spare", "VIRTUAL_PRIVATE"), ocisim.Phoenix)
		},
		"oci_objectstorage_object_lifecycle_policy": changeEach(func(p *objectstorage.ObjectLifecyclePolicy) {
			p.Items[0].TimeAmount = new(int64(45))
		}),
		"oci_objectstorage_replication_policy": func(c ocisim.Console, _ string) {
			c.Replicate(ocisim.Find[objectstorage.Bucket](c, "shop-assets"), ocisim.Phoenix, "assets-replica")
		},
	}
}

// inBalancer edits the balancer that an import ID starts with.
// The name is the first that follows, such as a listener's.
func inBalancer[T any](f func(balancer *T, name string)) edit {
	return func(c ocisim.Console, importID string) {
		steps := strings.Split(importID, "/")
		ocisim.Edit(c, steps[1], func(b *T) { f(b, steps[3]) })
	}
}

func update[T any](parts map[string]T, name string, f func(*T)) {
	part := parts[name]
	f(&part)
	parts[name] = part
}

func balancerEdits() map[string]edit {
	return map[string]edit{
		"oci_load_balancer_backend": inBalancer(func(b *lb.LoadBalancer, set string) {
			b.BackendSets[set].Backends[0].Weight = new(5)
		}),
		"oci_load_balancer_backend_set": inBalancer(func(b *lb.LoadBalancer, name string) {
			b.BackendSets[name].HealthChecker.UrlPath = new("/ready")
		}),
		"oci_load_balancer_certificate": inBalancer(func(b *lb.LoadBalancer, name string) {
			authority := b.Certificates[name].CaCertificate
			b.Certificates["next-ca"] = lb.Certificate{CertificateName: new("next-ca"), CaCertificate: authority}
		}),
		"oci_load_balancer_hostname": inBalancer(func(b *lb.LoadBalancer, name string) {
			update(b.Hostnames, name, func(h *lb.Hostname) { h.Hostname = new("shop.example.com") })
		}),
		// The provider never reads a listener's routing policy, so only the listing can show this.
		"oci_load_balancer_listener": inBalancer(func(b *lb.LoadBalancer, name string) {
			update(b.Listeners, name, func(l *lb.Listener) {
				l.RoutingPolicyName = new("by_path")
				l.PathRouteSetName = nil
			})
		}),
		"oci_load_balancer_load_balancer_routing_policy": inBalancer(func(b *lb.LoadBalancer, name string) {
			b.RoutingPolicies[name].Rules[0].Condition = new("http.request.url.path sw '/v2'")
		}),
		"oci_load_balancer_path_route_set": inBalancer(func(b *lb.LoadBalancer, name string) {
			b.PathRouteSets[name].PathRoutes[0].Path = new("/v0")
		}),
		"oci_load_balancer_rule_set": inBalancer(func(b *lb.LoadBalancer, name string) {
			update(b.RuleSets, name, func(s *lb.RuleSet) {
				s.Items = append(s.Items, lb.RemoveHttpRequestHeaderRule{Header: new("X-Debug")})
			})
		}),
		"oci_load_balancer_ssl_cipher_suite": inBalancer(func(b *lb.LoadBalancer, name string) {
			update(b.SslCipherSuites, name, func(s *lb.SslCipherSuite) { s.Ciphers = s.Ciphers[:1] })
		}),
	}
}

func networkBalancerEdits() map[string]edit {
	return map[string]edit{
		"oci_network_load_balancer_backend": inBalancer(func(b *nlb.NetworkLoadBalancer, set string) {
			b.BackendSets[set].Backends[0].Weight = new(5)
		}),
		"oci_network_load_balancer_backend_set": inBalancer(func(b *nlb.NetworkLoadBalancer, name string) {
			b.BackendSets[name].HealthChecker.Retries = new(5)
		}),
		"oci_network_load_balancer_listener": inBalancer(func(b *nlb.NetworkLoadBalancer, name string) {
			update(b.Listeners, name, func(l *nlb.Listener) { l.Port = new(5353) })
		}),
	}
}
