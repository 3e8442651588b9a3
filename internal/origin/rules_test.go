package origin

import "testing"

// network is in the style of the landing zones: one nested input, which is flattened and keyed again.
const network = `
locals {
  protocols = { TCP = "6", UDP = "17", ICMP = "1" }
  rules = { for r in flatten([
    for group_key, group in local.config.groups : [
      for key, rule in try(group.rules, {}) : {
        key = "${group_key}.${key}", group = group_key, proto = local.protocols[rule.protocol]
        from = rule.src, port = try(rule.port, null), text = try(rule.about, null)
      }
    ]
  ]) : r.key => r }
}

resource "oci_core_network_security_group" "these" {
  for_each     = local.config.groups
  display_name = try(each.value.name, each.key)
}

resource "oci_core_network_security_group_security_rule" "these" {
  for_each                  = local.rules
  network_security_group_id = oci_core_network_security_group.these[each.value.group].id
  direction                 = "INGRESS"
  protocol                  = each.value.proto
  source                    = each.value.from
  description               = each.value.text
  dynamic "tcp_options" {
    for_each = each.value.proto == "6" && each.value.port != null ? [1] : []
    content {
      destination_port_range {
        min = each.value.port
        max = each.value.port
      }
    }
  }
}

resource "oci_identity_policy" "this" {
  statements = local.config.statements
}
`

const rule = "oci_core_network_security_group_security_rule"

func rdp(group string) string {
	return `{
		network_security_group_id = id(oci_core_network_security_group.these["` + group + `"])
		direction = "INGRESS", protocol = "6", description = "RDP: all"
		source = "0.0.0.0/0", source_type = "CIDR_BLOCK"
		tcp_options = [{ destination_port_range = [{ min = 3389, max = 3389 }] }]
	}`
}

func TestYAML(t *testing.T) {
	files := map[string]string{
		"network.tf": network,
		"main.tf":    `locals { config = yamldecode(file("${path.module}/config/net.yaml")) }`,
		"config/net.yaml": `
# The network.
groups:
  web:
    name: 'web tier'
    rules:
      ping: {protocol: ICMP, src: 10.0.0.0/16}
      https:
        protocol: TCP   # not QUIC
        src: "10.0.0.0/8"
        port: 443
  db:
    name: db
statements:
- Allow group a to read all-resources in tenancy
- Allow group c to read all-resources in tenancy
`}
	runExamples(t, files, []example{
		{"quotes stay", func(e *estate) {
			e.set(`oci_core_network_security_group.these["web"]`, "display_name", `"it's"`)
		}, `
config/net.yaml
-    name: 'web tier'
+    name: 'it''s'
`},
		{"text stays text", func(e *estate) {
			e.set(`oci_core_network_security_group.these["db"]`, "display_name", `"no"`)
		}, `
config/net.yaml
-    name: db
+    name: "no"
`},
		{"a changed rule", func(e *estate) {
			e.set(rule+`.these["web.https"]`, "tcp_options.0.destination_port_range.0", `{ min = 8443, max = 8443 }`)
		}, `
config/net.yaml
-        port: 443
+        port: 8443
`},
		{"a rule gains ports", func(e *estate) {
			e.set(rule+`.these["web.ping"]`, "protocol", `"6"`)
			e.set(rule+`.these["web.ping"]`, "tcp_options", `[{ destination_port_range = [{ min = 22, max = 22 }] }]`)
		}, `
config/net.yaml
-      ping: {protocol: ICMP, src: 10.0.0.0/16}
+      ping: {protocol: TCP, src: 10.0.0.0/16, port: 22}
`},
		{"a new rule", func(e *estate) { e.add(rule, rdp("web")) }, `
config/net.yaml
+      rdp_all:
+        protocol: TCP
+        src: "0.0.0.0/0"
+        port: 3389
+        about: "RDP: all"
` + rule + `.new0 is now ` + rule + `.these["web.rdp_all"]
`},
		{"a group's first rule", func(e *estate) { e.add(rule, rdp("db")) }, `
config/net.yaml
+    rules:
+      rdp_all:
+        about: "RDP: all"
+        port: 3389
+        protocol: TCP
+        src: 0.0.0.0/0
` + rule + `.new0 is now ` + rule + `.these["db.rdp_all"]
`},
		{"a new group is without its sibling's rules", func(e *estate) {
			e.add("oci_core_network_security_group", `{ display_name = "web tier" }`)
		}, `
config/net.yaml
+  web_tier:
+    name: 'web tier'
+    rules: {}
oci_core_network_security_group.new0 is now oci_core_network_security_group.these["web_tier"]
`},
		{"a deleted rule", func(e *estate) { e.remove(rule + `.these["web.https"]`) }, `
config/net.yaml
-      https:
-        protocol: TCP   # not QUIC
-        src: "10.0.0.0/8"
-        port: 443
`},
		{"a statement in its place", func(e *estate) {
			e.set("oci_identity_policy.this", "statements", `[
				"Allow group a to read all-resources in tenancy",
				"Allow group b to use buckets in tenancy where target.bucket.name = 'x'",
				"Allow group c to read all-resources in tenancy"]`)
		}, `
config/net.yaml
+- "Allow group b to use buckets in tenancy where target.bucket.name = 'x'"
`},
	})
}

func TestJSON(t *testing.T) {
	files := map[string]string{
		"network.tf": network,
		"main.tf":    "variable \"config\" {}\nlocals { config = var.config }",
		"net.auto.tfvars.json": `
{
    "config": {
        "groups": {
            "WEB": {
                "rules": {
                    "HTTPS-KEY": {
                        "protocol": "TCP",
                        "src": "10.0.0.0/8",
                        "port": 443
                    }
                }
            }
        },
        "statements": ["Allow a", "Allow b"]
    }
}
`}
	runExamples(t, files, []example{
		{"a new key", func(e *estate) {
			e.set(`oci_core_network_security_group.these["WEB"]`, "display_name", `"<web>"`)
		}, `
net.auto.tfvars.json
-                }
+                },
+                "name": "<web>"
`},
		{"a new rule", func(e *estate) { e.add(rule, rdp("WEB")) }, `
net.auto.tfvars.json
+                    },
+                    "RDP-ALL": {
+                        "protocol": "TCP",
+                        "src": "0.0.0.0/0",
+                        "port": 3389,
+                        "about": "RDP: all"
` + rule + `.new0 is now ` + rule + `.these["WEB.RDP-ALL"]
`},
		{"a statement goes", func(e *estate) { e.set("oci_identity_policy.this", "statements.0", `null`) }, `
net.auto.tfvars.json
-        "statements": ["Allow a", "Allow b"]
+        "statements": ["Allow b"]
`},
	})
}

func TestRulesInLists(t *testing.T) {
	files := map[string]string{"main.tf": `
locals {
  group = "ops"
  ports = [80, 443]
  rules = [
    { protocol = "6", source = "10.0.0.0/8", port = 22 }, # the office
    { protocol = "1", source = "10.1.0.0/16" },
    { protocol = "17", source = "10.2.0.0/16" },
  ]
}

resource "oci_core_security_list" "by_shape" {
  dynamic "ingress_security_rules" {
    for_each = [for r in local.rules : r if try(r.port, null) == null]
    content {
      protocol = ingress_security_rules.value.protocol
      source   = ingress_security_rules.value.source
    }
  }
  dynamic "ingress_security_rules" {
    for_each = [for r in local.rules : r if try(r.port, null) != null]
    iterator = rule
    content {
      protocol = rule.value.protocol
      source   = rule.value.source
      tcp_options {
        min = rule.value.port
        max = rule.value.port
      }
    }
  }
}

resource "oci_core_network_security_group_security_rule" "by_port" {
  for_each = toset([for port in local.ports : tostring(port)])
  protocol = "6"
  tcp_options {
    destination_port_range {
      min = each.value
      max = each.value
    }
  }
}

locals { sources = ["10.1.0.0/16", "10.2.0.0/16", "10.3.0.0/16"] }

resource "oci_core_network_security_group_security_rule" "by_count" {
  count    = length(local.sources)
  protocol = "all"
  source   = local.sources[count.index]
}

resource "oci_identity_policy" "this" {
  statements = ["Allow group ${local.group} to read buckets in tenancy"]
}
`}
	list := "oci_core_security_list.by_shape"
	runExamples(t, files, []example{
		{"a new rule", func(e *estate) {
			e.set(list, "ingress_security_rules.3",
				`{ protocol = "6", source = "0.0.0.0/0", tcp_options = [{ min = 3389, max = 3389 }] }`)
		}, `
main.tf
+    { protocol = "6", source = "0.0.0.0/0", port = 3389 },
`},
		{"a rule comes to pass another filter", func(e *estate) {
			e.set(list, "ingress_security_rules.0.protocol", `"6"`)
			e.set(list, "ingress_security_rules.0.tcp_options", `[{ min = 25, max = 25 }]`)
		}, `
main.tf
-    { protocol = "1", source = "10.1.0.0/16" },
+    { protocol = "6", source = "10.1.0.0/16", port = 25 },
`},
		{"a deleted rule", func(e *estate) { e.set(list, "ingress_security_rules.1", `null`) }, `
main.tf
-    { protocol = "17", source = "10.2.0.0/16" },
`},
		{"a range that one port cannot say", func(e *estate) {
			e.set(list, "ingress_security_rules.2.tcp_options.0.max", `23`)
		}, `
not ` + list + ` ingress_security_rules: main.tf:11: no input of the code sets it
`},
		{"a key that is made of the value", func(e *estate) {
			e.set(rule+`.by_port["80"]`, "tcp_options.0.destination_port_range.0", `{ min = 8080, max = 8080 }`)
		}, `
main.tf
-  ports = [80, 443]
+  ports = [8080, 443]
` + rule + `.by_port["80"] is now ` + rule + `.by_port["8080"]
`},
		{"a new member of a set", func(e *estate) {
			e.add(rule, `{ protocol = "6", tcp_options = [{ destination_port_range = [{ min = 22, max = 22 }] }] }`)
		}, `
main.tf
-  ports = [80, 443]
+  ports = [80, 443, 22]
` + rule + `.new0 is now ` + rule + `.by_port["22"]
`},
		{"later indexes move up", func(e *estate) { e.remove(rule + ".by_count[0]") }, `
main.tf
-locals { sources = ["10.1.0.0/16", "10.2.0.0/16", "10.3.0.0/16"] }
+locals { sources = ["10.2.0.0/16", "10.3.0.0/16"] }
` + rule + `.by_count[1] is now ` + rule + `.by_count[0]
` + rule + `.by_count[2] is now ` + rule + `.by_count[1]
`},
		{"not where addresses must stay", func(e *estate) {
			e.MayMove = false
			e.remove(rule + ".by_count[1]")
		}, `
not ` + rule + `.by_count[1]: main.tf:44: an edit there would do, but it would also take out ` + rule + `.by_count[2]
`},
		{"a statement with its sibling's variable", func(e *estate) {
			e.set("oci_identity_policy.this", "statements.1", `"Allow group ops to use keys in tenancy"`)
		}, `
main.tf
-  statements = ["Allow group ${local.group} to read buckets in tenancy"]
+  statements = ["Allow group ${local.group} to read buckets in tenancy", ` +
			`"Allow group ${local.group} to use keys in tenancy"]
`},
	})
}
