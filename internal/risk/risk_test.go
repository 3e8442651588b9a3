package risk

import (
	"archive/zip"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

// values reads JSON with single quotes. "" is no object.
func values(t *testing.T, text string) (object model.Object) {
	t.Helper()
	if text == "" {
		return nil
	}
	decoder := json.NewDecoder(strings.NewReader(strings.ReplaceAll(text, "'", `"`)))
	decoder.UseNumber()
	if err := decoder.Decode(&object); err != nil {
		t.Fatal(err)
	}
	return object
}

func changeOf(resourceType string, before, after model.Object) merge.Change {
	addr := model.Address{Module: `module.net["a"]`, Type: "oci_" + resourceType, Name: "this"}
	c := merge.Change{Kind: merge.Changed, Address: addr, Before: before, After: after}
	switch {
	case before == nil:
		c.Kind = merge.New
	case after == nil:
		c.Kind = merge.Deleted
	default:
		c.Attributes = merge.Diff(schema.Embedded()(addr.Type), before, after)
	}
	return c
}

func tcp(source, low, high string) string {
	return "{'protocol':'6','source':'" + source + "','tcp_options':[{'min':" + low + ",'max':" + high + "}]}"
}

func list(rules ...string) string {
	return "{'ingress_security_rules':[" + strings.Join(rules, ",") + "]}"
}

func policy(statements ...string) string {
	return "{'statements':['" + strings.Join(statements, "','") + "']}"
}

const (
	world   = "0.0.0.0/0"
	nsgRule = "core_network_security_group_security_rule"
	readers = "Allow group a to read buckets in compartment x"
)

// surroundings are as state has them, with literal OCIDs.
func surroundings(t *testing.T) *Surroundings {
	var resources []*model.Resource
	for _, r := range []struct{ resourceType, name, config string }{
		{"core_security_list", "open", list(tcp(world, "22", "22"))},
		{"core_security_list", "closed", list(tcp("10.0.0.0/8", "22", "22"))},
		{"core_network_security_group", "nsg", "{}"},
		{nsgRule, "rule", "{'network_security_group_id':'nsg','direction':'INGRESS','protocol':'all','source':'::/0'}"},
		{"core_route_table", "out",
			"{'route_rules':[{'destination':'0.0.0.0/0','network_entity_id':'ocid1.internetgateway.x'}]}"},
		{"identity_group", "ops", "{'name':'Ops'}"},
		{"identity_group", "guests", "{'name':'Guests'}"},
		{"identity_policy", "policy", policy("Allow group Dev, Ops to manage all-resources in tenancy", readers)},
	} {
		addr := model.Address{Type: "oci_" + r.resourceType, Name: r.name}
		resources = append(resources, &model.Resource{Address: addr, ID: r.name, Config: values(t, r.config)})
	}
	return Around(resources, map[string]string{"builtin": "Administrators"})
}

func TestReasons(t *testing.T) {
	const membership = "identity_user_group_membership"
	for _, c := range []struct{ name, resourceType, before, after, want string }{
		{"a port", "core_security_list", list(), list(tcp(world, "3389", "3389")), "opens TCP 3389 to 0.0.0.0/0"},
		{"a wider source", "core_default_security_list", list(tcp("10.0.0.0/8", "22", "22")),
			list(tcp(world, "22", "22")),
			"opens TCP 22 to 0.0.0.0/0"},
		{"half the internet", "core_security_list", list(), list(tcp("128.0.0.0/1", "1", "99")),
			"opens TCP 1-99 to 128.0.0.0/1"},
		{"state's zeros", "core_security_list", list(), list(tcp(world, "0", "0")),
			"opens every TCP port to 0.0.0.0/0"},
		{"fewer ports", "core_security_list", list(tcp(world, "20", "30")), list(tcp(world, "22", "22")), ""},
		{"an office", "core_security_list", list(), list(tcp("203.0.113.0/24", "22", "22")), ""},
		{"a private network", "core_security_list", list(), list(tcp("10.0.0.0/8", "22", "22")), ""},
		{"a closed port", "core_security_list", list(tcp(world, "22", "22")), list(), ""},
		{"a deleted list", "core_security_list", list(tcp(world, "22", "22")), "", ""},
		{"path MTU", "core_security_list", "",
			list("{'protocol':'1','source':'0.0.0.0/0','icmp_options':[{'type':3,'code':4}]}"), ""},
		{"an NSG rule", nsgRule, "", "{'direction':'INGRESS','protocol':'17','source':'::/0','destination':''," +
			"'udp_options':[{'destination_port_range':[{'min':53,'max':53}]}]}", "opens UDP 53 to ::/0"},
		{"egress", nsgRule, "", "{'direction':'EGRESS','protocol':'all','source':'','destination':'0.0.0.0/0'}", ""},
		{"a description", nsgRule, "{'protocol':'all','source':'::/0'}",
			"{'protocol':'all','source':'::/0','description':'x'}", ""},
		{"joining an open list", "core_subnet", "{'security_list_ids':['closed']}",
			"{'security_list_ids':['closed','open']}",
			"opens TCP 22 to 0.0.0.0/0"},
		{"joining a closed list", "core_subnet", "{'security_list_ids':['open']}",
			"{'security_list_ids':['closed','open']}", ""},
		{"joining an open NSG", "core_instance", "{'create_vnic_details':[{}]}",
			"{'create_vnic_details':[{'nsg_ids':['nsg']}]}",
			"opens all traffic to ::/0"},
		{"another route table", "core_subnet", "{'route_table_id':'in'}", "{'route_table_id':'out'}",
			"routes 0.0.0.0/0 to an internet gateway"},
		{"a NAT route", "core_route_table", "{}",
			"{'route_rules':[{'destination':'0.0.0.0/0','network_entity_id':'ocid1.natgateway.x'}]}", ""},
		{"a bastion", "bastion_bastion", "{'client_cidr_block_allow_list':['10.0.0.0/8']}",
			"{'client_cidr_block_allow_list':['0.0.0.0/0']}", "opens the bastion to 0.0.0.0/0"},

		{"a public bucket", "objectstorage_bucket", "{}", "{'access_type':'ObjectReadWithoutList'}",
			"makes the bucket public"},
		{"a less public bucket", "objectstorage_bucket", "{'access_type':'ObjectRead'}",
			"{'access_type':'ObjectReadWithoutList'}", ""},
		{"a public bucket's tag", "objectstorage_bucket", "{'access_type':'ObjectRead'}",
			"{'access_type':'ObjectRead','freeform_tags':{'a':'b'}}", ""},
		{"a public server", "core_instance", "", "{'create_vnic_details':[{'assign_public_ip':'true'}]}",
			"gives it a public IP address"},
		{"a public balancer", "load_balancer_load_balancer", "", "{'is_private':false}",
			"makes the load balancer public"},

		{"a stronger verb", "identity_policy", policy(readers),
			policy("Allow group a to manage buckets in compartment x"),
			"widens a policy: Allow group a to manage buckets in compartment x"},
		{"a weaker verb", "identity_policy", policy(readers),
			policy("Allow group a to inspect buckets in compartment x"), ""},
		{"a new condition", "identity_policy", policy(readers), policy(readers + " where request.region = iad"), ""},
		{"a lost condition", "identity_policy", policy(readers + " where request.region = iad"), policy(readers),
			"widens a policy: " + readers},
		{"one more group", "identity_policy", policy(readers),
			policy("Allow group a,b to read buckets in compartment x"),
			"widens a policy: Allow group a,b to read buckets in compartment x"},
		{"another spelling", "identity_policy", policy(readers), policy(strings.ToUpper(readers)), ""},
		{"a lost denial", "identity_policy", policy("Deny group a to use keys in tenancy"), "",
			"widens a policy by removing: Deny group a to use keys in tenancy"},
		{"Oracle's group", membership, "", "{'group_id':'builtin'}",
			"adds a member to the administrators' group Administrators"},
		{"a group that manages all", membership, "", "{'group_id':'ops'}",
			"adds a member to the administrators' group Ops"},
		{"another group", membership, "", "{'group_id':'guests'}", ""},
		{"an unknown group", membership, "", "{'group_id':'unknown'}", ""},
		{"leaving", membership, "{'group_id':'builtin'}", "", ""},
		{"a domain's group", "identity_domains_group", "{'display_name':'NetAdmins'}",
			"{'display_name':'NetAdmins','members':[{'value':'u'}]}",
			"adds a member to the administrators' group NetAdmins"},

		{"no backups", "mysql_mysql_db_system",
			"{'backup_policy':[{'is_enabled':true}],'deletion_policy':[{'is_delete_protected':true}]}",
			"{'backup_policy':[{'is_enabled':false}]}", "turns backups off; removes delete protection"},
		{"no key", "core_volume", "{'kms_key_id':'k'}", "{'kms_key_id':''}", "removes its encryption key"},
		{"another key", "core_volume", "{'kms_key_id':'k'}", "{'kms_key_id':'l'}", ""},
		{"a deleted volume", "core_volume", "{'kms_key_id':'k'}", "", ""},
		{"a deleted key", "kms_key", "{}", "", "removes an encryption key"},
		{"a log that is off", "logging_log", "{'is_enabled':true}", "{'is_enabled':false}", "turns a log off"},
		{"a shorter log", "logging_log", "{'retention_duration':90}", "{'retention_duration':30}",
			"keeps a log for 30 instead of 90 days"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := Mark(changeOf(c.resourceType, values(t, c.before), values(t, c.after)), surroundings(t))
			if got.Risk != c.want {
				t.Errorf("risk = %q, want %q", got.Risk, c.want)
			}
		})
	}
}

func TestReferencesCountAsOCIDsDo(t *testing.T) {
	gateway := model.Ref{To: model.Address{Type: "oci_core_internet_gateway", Name: "g"}, Attr: "id"}
	routes := model.Object{"route_rules": []any{model.Object{"destination": world, "network_entity_id": gateway}}}
	group := model.Object{"group_id": model.Ref{To: model.Address{Type: "oci_identity_group", Name: "ops"}, Attr: "id"}}
	for resourceType, after := range map[string]model.Object{
		"core_route_table":               routes,
		"identity_user_group_membership": group,
	} {
		if Mark(changeOf(resourceType, nil, after), surroundings(t)).Risk == "" {
			t.Errorf("a new %s is not risky", resourceType)
		}
	}
}

func TestOnlyWhatAChangeReportsCounts(t *testing.T) {
	after := values(t, list(tcp("10.1.0.0/16", "80", "80"), tcp(world, "22", "22")))
	after["display_name"] = "renamed"
	c := Mark(changeOf("core_security_list", model.Object{}, after), surroundings(t))
	var blamed []string
	for _, a := range c.Attributes {
		if a.Risky {
			blamed = append(blamed, model.Text(a.New, "source"))
		}
	}
	if !slices.Equal(blamed, []string{world}) {
		t.Errorf("the rules to blame are from %q", blamed)
	}

	pending := c
	pending.Kind = merge.Pending
	// As under ignore_changes.
	c.Attributes = slices.DeleteFunc(c.Attributes, func(a merge.Attribute) bool { return a.Path[0] != "display_name" })
	for _, c := range []merge.Change{c, pending} {
		if got := Mark(c, surroundings(t)).Risk; got != "" {
			t.Errorf("a %s change is risky: %s", c.Kind, got)
		}
	}
}

// A misspelt type or argument would silently mark nothing.
func TestTheTableFitsTheProvider(t *testing.T) {
	has := func(block *schema.Block, argument string) bool {
		return argument == "" || block.At(model.P(strings.ReplaceAll(argument, ".", ".0."))) != nil
	}
	schemas := schema.Embedded()
	archive, err := zip.OpenReader("../schema/embedded.zip")
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	var types []string
	for _, file := range archive.File {
		types = append(types, file.Name)
	}
	for _, r := range rules() {
		for pattern := range strings.FieldsSeq(r.types) {
			used := slices.ContainsFunc(types, func(name string) bool {
				return rule{types: pattern}.isFor(name) &&
					slices.ContainsFunc(strings.Split(r.arguments, " "), func(a string) bool {
						return has(schemas(name), a)
					})
			})
			if !used {
				t.Errorf("no oci_%s has any of %q", pattern, r.arguments)
			}
		}
		for argument := range strings.FieldsSeq(r.arguments) {
			if !slices.ContainsFunc(types, func(name string) bool {
				return r.isFor(name) && has(schemas(name), argument)
			}) {
				t.Errorf("none of %q has %s", r.types, argument)
			}
		}
	}
}
