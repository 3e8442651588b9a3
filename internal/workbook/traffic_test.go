package workbook

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/tfsync/tfsync/internal/model"
)

const trafficRows = `
#VCNs
Region|Compartment Name|VCN Name|CIDR Blocks
Ashburn|root|hub|10.0.0.0/16
#SubnetsVLANs
Region|Compartment Name|VCN Name|Display Name|CIDR Block|Type(private public)
Ashburn|root|hub|edge|10.0.0.0/24|public
#DRGs
Region|Compartment Name|DRG Name|Attached To|RPC Display Name|DRG RT Name
Ashburn|root|east|RPC::Phoenix::west|to-west|from-west
Ashburn|root|east|RPC|spare
Phoenix|root|west|rpc::ashburn::east|to-east
#Instances
Region|Compartment Name|Display Name|Availability Domain(AD1 AD2 AD3)|Network Details|Source Details|Shape
Ashburn|root|web-1|AD1|hub::edge|image::Linux|VM.Standard2.1
#LB-Hostname-Certs
Region|Compartment Name|LBR Name|Shape(10Mbps 100Mbps 400Mbps 8000Mbps flexible)|Network Details|\
	Reserved IP (Y N OCID)|LBR Hostname(Name:Hostname)|Certificate Name|Private Key|Public Cert
Ashburn|root|shop|100mbps|hub::edge|y|www:www.example.com, apex:example.com|old|/keys/old.key|/keys/old.crt
||shop|||||new|-----BEGIN PRIVATE KEY-----k|-----BEGIN CERTIFICATE-----c
#LB-BackendSet-BackendServer
Region|LBR Name|Backend Set Name|Backend ServerComp@ServerName:Port|Backup <Backend Server Name>|\
	Cookie Session(n LB Backend Server)|Cookie Name
Ashburn|shop|web|root@web-1:80, &10.0.0.9:80, 2001:db8::9:80|web-1|LB|route
||api|10.0.0.9:8080
#LB-RuleSet
Region|LBR Name|Rule Set Name|Action|Allowed Methods|Status Code|Attribute Name|Attribute Value|\
	Redirect URI Host:Port|Redirect URI Protocol:Path
Ashburn|shop|guard|CONTROL_ACCESS_USING_HTTP_METHODS|"GET","PUT"|405
||||PROPFIND
|||REDIRECT|||PATH|/a|{host}:{port}|https:/b:c
#LB-RoutingPolicy
Region|LBR Name|Routing Policy Name|Rules
Ashburn|shop|paths|api::any(http.request.url.path sw '/a', http.request.url.path sw '/b')::api
#LB-Listener
Region|LBR Name|Listener Name|Backend Set Name|Listener Port|Routing Policy Name|LBR Hostnames (Name)|\
	UseSSL (y n)|Certificate Name or OCID
Ashburn|shop|https|web|443|paths|apex||new
||http|web|80|||n
#NLB-Listeners
Region|Compartment Name|NLB Name|Network Details|Listener Name|Backend Set Name|\
	Listener Protocol(UDP TCP UDP/TCP Any)|Listener Port
Ashburn|root|gate|hub::edge|dns|resolvers|udp/tcp|53
||||all|resolvers|Any|0
#NLB-BackendSets-BackendServers
Region|NLB Name|Backend Set Name|Backend ServerComp@ServerName:Port
Ashburn|gate|resolvers|web-1:53,10.0.0.53:53
#Firewall-Policy
Region|Compartment Name|Policy Name
Ashburn|root|wall
#Firewall-Policy-ServiceList
Region|Firewall Policy|Service List|Services
Ashburn|wall|admin|ssh::TCP_SERVICE::22-22,2222
Ashburn|wall|all|ssh
Ashburn|wall||ntp::udp::123
#Firewall-Policy-SecRule
Region|Firewall Policy|Rule Name|Service List|Action|Position
Ashburn|wall|one|admin|ALLOW|after_rule::None,before_rule::two
Ashburn|wall|two|all|INSPECT::INTRUSION_DETECTION
Ashburn|wall|last||DROP`

const (
	firewallPart = "network_firewall_network_firewall_policy_"
	securityRule = firewallPart + "security_rule."
)

func TestTrafficSheetsReadTypedRows(t *testing.T) {
	e := wantNoErrors(t, read(t, typed(t, trafficRows), nil))
	wantValues(t, e, `
		core_remote_peering_connection.to_west peer_id = <to_east.id>
		core_remote_peering_connection.to_west peer_region_name = us-phoenix-1
		core_remote_peering_connection.to_east peer_id = <nil>
		core_remote_peering_connection.spare peer_id = <nil>
		core_drg_attachment_management.to_west drg_route_table_id = <from_west.id>
		load_balancer_load_balancer.shop reserved_ips = <shop_reserved_ip.id>
		load_balancer_hostname.apex hostname = example.com
		load_balancer_certificate.old private_key = <secret >
		load_balancer_certificate.old public_certificate = <var >
		load_balancer_certificate.new private_key = <secret -----BEGIN PRIVATE KEY-----k>
		load_balancer_backend_set.web health_checker.0.url_path = /
		load_balancer_backend_set.web lb_cookie_session_persistence_configuration.0.cookie_name = route
		load_balancer_backend.web_1_80 ip_address = <web_1.private_ip>
		load_balancer_backend.web_1_80 backup = true
		load_balancer_backend.web_1_80 load_balancer_id = <shop.id>
		load_balancer_backend.web_10_0_0_9_80 backup = <nil>
		load_balancer_backend.web_2001_db8_9_80 ip_address = 2001:db8::9
		load_balancer_rule_set.guard items.0.allowed_methods = GETPUTPROPFIND
		load_balancer_rule_set.guard items.0.status_code = 405
		load_balancer_rule_set.guard items.1.redirect_uri.0.path = /b:c
		load_balancer_rule_set.guard items.1.redirect_uri.0.port = <nil>
		load_balancer_load_balancer_routing_policy.paths rules.0.actions.0.backend_set_name = <api.name>
		load_balancer_listener.https ssl_configuration.0.certificate_name = <new.certificate_name>
		load_balancer_listener.https ssl_configuration.0.verify_peer_certificate = false
		load_balancer_listener.http ssl_configuration = <nil>
		network_load_balancer_listener.dns protocol = TCP_AND_UDP
		network_load_balancer_listener.all default_backend_set_name = <resolvers.name>
		network_load_balancer_backend.resolvers_web_1_53 target_id = <web_1.id>
		`+firewallPart+`service.ssh port_ranges.1.minimum_port = 2222
		`+firewallPart+`service.ntp type = UDP_SERVICE
		`+firewallPart+`service_list.all services = <ssh.name>
		`+securityRule+`one position = <nil>
		`+securityRule+`two position = one
		`+securityRule+`two inspection = INTRUSION_DETECTION
		`+securityRule+`last position = two`)
	for addr, path := range map[model.Address]string{
		{Type: "oci_core_public_ip", Name: "shop_reserved_ip"}: "private_ip_id",
		{Type: "oci_load_balancer_certificate", Name: "old"}:   "private_key",
	} {
		if !e.ByAddress()[addr].Ignores(model.P(path)) {
			t.Errorf("%s does not ignore %s", addr, path)
		}
	}
	wantSame(t, e, wantNoErrors(t, read(t, write(t, e, nil), e)))
}

// rowWith returns the number of the first row that has a cell with this text.
func rowWith(t *testing.T, book *excelize.File, sheet, text string) int {
	t.Helper()
	rows, _ := book.GetRows(sheet)
	i := slices.IndexFunc(rows, func(row []string) bool { return slices.Contains(row, text) })
	if i < 0 {
		t.Fatalf("%s has no cell %q", sheet, text)
	}
	return i + 1
}

func TestTrafficSheetsReadEdits(t *testing.T) {
	e := wantNoErrors(t, read(t, typed(t, trafficRows), nil))
	book := opened(t, write(t, e, nil))
	retype(t, book, []cellEdit{
		{"LB-BackendSet-BackendServer", "10.0.0.9:8080", "10.0.0.9:8080,web-1:8080"},
		{"LB-BackendSet-BackendServer", "root@web-1:80", "10.0.0.9"},
		{"LB-BackendSet-BackendServer", "LB", "Backend Server"},
		{"LB-Listener", "y", "n"},
		{"Firewall-Policy-ServiceList", "ntp::UDP_SERVICE::123", "ntp::UDP_SERVICE::124\ndns::UDP_SERVICE::53"},
		{"Firewall-Policy-SecRule", "admin", ""},
		{"Firewall-Policy-SecRule", "INSPECT::INTRUSION_DETECTION", "REJECT"},
	})
	const rules = "Firewall-Policy-SecRule"
	at := rowWith(t, book, rules, "last")
	three := []string{"Ashburn", "wall", "three", "", "", "", "", "", "ALLOW"}
	zero := []string{"Ashburn", "wall", "zero", "", "", "", "", "", "DROP", "before_rule::one"}
	err := errors.Join(
		book.InsertRows(rules, at, 1),
		book.SetSheetRow(rules, fmt.Sprint("A", at), &three),
		book.SetSheetRow(rules, fmt.Sprint("A", at+2), &zero))
	if err != nil {
		t.Fatal(err)
	}
	edited := wantNoErrors(t, read(t, saved(t, book), e))
	wantValues(t, edited, `
		load_balancer_backend.api_web_1_8080 backendset_name = <api.name>
		load_balancer_backend.web_1_80 backup = false
		load_balancer_backend.web_10_0_0_9_80 backup = true
		load_balancer_backend_set.web lb_cookie_session_persistence_configuration = <nil>
		load_balancer_backend_set.web session_persistence_configuration.0.cookie_name = route
		load_balancer_listener.https ssl_configuration = <nil>
		`+firewallPart+`service.ntp port_ranges = 124
		`+firewallPart+`service.dns network_firewall_policy_id = <wall.id>
		`+securityRule+`two inspection = <nil>
		`+securityRule+`zero position.0.before_rule = one
		`+securityRule+`one position = zero
		`+securityRule+`three position = two
		`+securityRule+`last position = three`)
	one := edited.ByAddress()[model.Address{Type: "oci_" + strings.TrimSuffix(securityRule, "."), Name: "one"}]
	if model.Get(one.Config, "condition.0") == nil {
		t.Error("a rule that matches everything lost its required condition block")
	}
}

func TestRemovingAFirewallRuleWarnsOfItsFollower(t *testing.T) {
	const rules = "Firewall-Policy-SecRule"
	e := wantNoErrors(t, read(t, typed(t, trafficRows), nil))
	book := opened(t, write(t, e, nil))
	if err := book.RemoveRow(rules, rowWith(t, book, rules, "two")); err != nil {
		t.Fatal(err)
	}
	if problems := read(t, saved(t, book), e).Problems; len(problems) != 1 ||
		!strings.Contains(problems[0].Cause, "no rule two") {
		t.Errorf("the problems are %v", problems)
	}
}

func TestTrafficSheetsNameBadCells(t *testing.T) {
	wantOneErrorEach(t, trafficRows, []mistake{
		{"Phoenix|root|west|rpc::ashburn::east|to-east", "Phoenix|root|west", "DRGs!D2"},
		{"|-----BEGIN CERTIFICATE-----c", "|-----BEGIN PRIVATE KEY-----c", "LB-Hostname-Certs!J3"},
		{"api|10.0.0.9:8080", "api|10.0.0.256:8080", "LB-BackendSet-BackendServer!D3"},
		{"api|10.0.0.9:8080", "api|10.0.0.9", "LB-BackendSet-BackendServer!D3"},
		{"http|web|80|||n", "http|web|80|||y", "LB-Listener!I3"},
		{"http|web|80", "http|resolvers|80", "LB-Listener!D3"},
		{"wall|all|ssh", "wall|all|ssh::TCP_SERVICE::23", "Firewall-Policy-ServiceList!D3"},
		{"last||DROP", "last||DROP|after_rule::tow", "Firewall-Policy-SecRule!F4"},
		{"last||DROP", "last||DROP|after_rule::one", "Firewall-Policy-SecRule!F4"},
		{"last||DROP", "last||DROP|after_rule::last", "Firewall-Policy-SecRule!F4"},
	})
}

// CD3's examples name things that its templates lack, and leave some mandatory cells blank.
func TestTrafficSheetsReadCD3Samples(t *testing.T) {
	skipUnderShort(t)
	for _, name := range []string{
		"CD3-CIS-template.xlsx", "CD3-SingleVCN-template.xlsx", "older/CD3-CIS-template-v12.1.xlsx",
		"older/CD3-CIS-template-v9.2.1.xlsx",
	} {
		t.Run(filepath.Base(name), func(t *testing.T) {
			book := opened(t, realWorkbook(t, name))
			for _, sheet := range book.GetSheetList() {
				if !strings.Contains(sheet, "LB-") && !strings.HasSuffix(sheet, "Set") &&
					!strings.HasPrefix(sheet, "BackendSet") && sheet != "DRGs" {
					continue
				}
				removeEnd(t, book, sheet)
			}
			for _, p := range read(t, saved(t, book), nil).Errors() {
				if !strings.HasPrefix(p.Cause, "there is no ") && p.Cause != "Listener Port is blank" {
					t.Error(p)
				}
			}
		})
	}
}
