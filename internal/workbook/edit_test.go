package workbook

import (
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/workbook/booktest"
	"github.com/tfsync/tfsync/internal/workbook/cell"
)

type book = booktest.Book

func reverseRows(b *book, sheet string) {
	rows := b.Table(sheet)[2:]
	slices.Reverse(rows)
	for r, row := range rows {
		b.Must(b.SetSheetRow(sheet, cell.Name(r+2, 0), &row))
	}
}

func TestEdits(t *testing.T) {
	base := sample(2, nil)
	written := write(t, base, nil)
	for _, test := range []struct {
		name           string
		edit           func(b *book)
		want, problems []string
	}{{
		name: "one cell changes one value",
		edit: func(b *book) {
			b.Set("Instances", 3, "VNIC Freeform Tags", "empty=; role = back;", "Memory In GBs", 16.0,
				"Pub Address", true, "Plugin Zebra", "disabled")
			b.Set("VCNs", 3, "IGW Defined Tags", "Ops.Team=net", "LPG Defined Tags", "Ops.Team=web\r\nOps.Team=far")
		},
		want: []string{
			`core_instance.app0.agent_config[0].plugins_config[0].desired_state: "ENABLED" -> "DISABLED"`,
			`assign_public_ip: "false" -> "true"`, `create_vnic_details[0].freeform_tags.role: "shop" -> "back"`,
			"memory_in_gbs: 8 -> 16", `core_internet_gateway.app0_igw.defined_tags["Ops.Team"]: "web" -> "net"`,
			`core_local_peering_gateway.app0_b.defined_tags...-> "far"`,
		},
		problems: []string{`"net" is not a value of the tag`, `"far" is not a value of the tag`},
	}, {
		name: "a rename needs no other cell to follow",
		edit: func(b *book) {
			b.Set("VCNs", 3, "VCN Name", "hub")
			b.Set("Compartments", b.Row("Compartments", "app0"), "Name", "first")
			b.Set("SubnetsVLANs", 3, "VCN Name", "hub")
			b.Append("NSGs", "Region", "ashburn", "Compartment Name", "apps::app0", "VCN Name", "app0",
				"NSG Name", "db")
		},
		want: []string{
			"+ core_network_security_group.db", `core_vcn.app0.display_name: "app0" -> "hub"`,
			`identity_compartment.app0.name: "app0" -> "first"`,
		},
	}, {
		name: "sorting changes nothing",
		edit: func(b *book) {
			for _, sheet := range []string{"Policies", "SecRulesinOCI", "Compartments", "Instances"} {
				reverseRows(b, sheet)
			}
		},
	}, {
		name: "a copied row is a new resource",
		edit: func(b *book) {
			b.Must(b.DuplicateRow("Instances", 3))
			b.Set("Instances", 3, "Display Name", "second")
			b.Must(b.DuplicateRow("VCNs", 4))
			b.Set("VCNs", 5, "CIDR Blocks", "10.9.0.0/16", "LPG Required", "n", "LPG Defined Tags", "",
				"LPG Freeform Tags", "", "Compartment Name", "root")
			b.Must(b.DuplicateRow("SecRulesinOCI", 3))
			b.Set("SecRulesinOCI", 4, "DPortMin", 23, "DPortMax", "23.0")
		},
		want: []string{
			"+ core_default_dhcp_options", "+ core_default_route_table", "+ core_default_security_list",
			"+ core_instance.second", "+ core_internet_gateway.internet",
			"core_security_list.app0_ssh.ingress_security_rules...null -> ...23", "+ core_vcn.",
		},
	}, {
		name:     "an unchanged copy is a namesake",
		edit:     func(b *book) { b.Must(b.DuplicateRow("Instances", 3)) },
		want:     []string{"+ core_instance.server_app0"},
		problems: []string{`warning Instances!D4: row 3 has the instance "server-app0" too`},
	}, {
		name: "rules are edited, moved and removed",
		edit: func(b *book) {
			b.Set("SecRulesinOCI", b.Row("SecRulesinOCI", "app0", "80"), "SecList Name", "ssh")
			b.Set("SecRulesinOCI", b.Row("SecRulesinOCI", "app1", "22"), "Protocol", "UDP")
			b.Must(b.RemoveRow("Policies", 3))
		},
		want: []string{
			"app0_ssh.ingress_security_rules...null -> ...Port 80",
			"app0_web.ingress_security_rules...Port 80...-> null", "app1_ssh.ingress_security_rules...protocol",
			"app1_ssh...tcp_options", "app1_ssh...udp_options", `identity_policy.admins.statements..."Allow a" -> null`,
		},
	}, {
		name: "children that share a row come and go",
		edit: func(b *book) {
			b.Set("VCNs", 3, "NGW Required", "y", "LPG Required", "right")
			b.Set("BlockVolumes", 3, "Attached To Instance", "", "Attach Type(iscsi|paravirtualized)", "")
			b.Set("Groups", 3, "Members", "")
		},
		want: []string{
			"+ core_nat_gateway.app0_ngw", "- core_local_peering_gateway.app0_a", "- core_volume_attachment.app0",
			"- identity_user_group_membership.admins_ci",
		},
	}, {
		name: "an edit beside an addition in one cell",
		edit: func(b *book) { b.Set("Tags", 3, "Default Tag Compartment=Default Tag Value", "root=;apps=db") },
		want: []string{`identity_tag_default.team.value: "web" -> "db"`, "+ identity_tag_default."},
	}, {
		name: "a missing sheet or column says nothing",
		edit: func(b *book) {
			b.Must(b.DeleteSheet("BlockVolumes"))
			letters, _, _ := excelize.SplitCellName(b.Name("Instances", 3, "NSGs"))
			b.Must(b.RemoveCol("Instances", letters))
			b.Name("Instances", 3, "Recovery Action")
		},
	}, {
		name: "rows are found again without their IDs",
		edit: func(b *book) {
			b.Anonymize()
			b.Set("Instances", 4, "Shape", "VM.Standard.E4.Flex::2")
		},
		want: []string{"core_instance.app1.shape_config[0].ocpus: 1 -> 2"},
	}, {
		name:     "a removed row that is still used",
		edit:     func(b *book) { b.Must(b.RemoveRow("SubnetsVLANs", 3)) },
		want:     []string{"- core_subnet.app0_web"},
		problems: []string{"error Instances!F3: oci_core_instance.app0 still uses oci_core_subnet.app0_web"},
	}, {
		name:     "an edit that replaces",
		edit:     func(b *book) { b.Set("Instances", 3, "Source Details", "image::ocid1.image.oc1..other") },
		want:     []string{"source_id"},
		problems: []string{"warning Instances!I3: this edit forces replacement"},
	}, {
		name: "a route flag adds its rule once",
		edit: func(b *book) {
			b.Set("VCNs", 3, "SGW Required", "y")
			b.Set("SubnetsVLANs", 3, "Configure SGW Route(n|object_storage|all_services)", "object_storage",
				"Configure IGW Route(y|n)", "y")
		},
		want: []string{
			"core_route_table.app0_rt.route_rules...null -> ...oci-iad-objectstorage",
			"+ core_service_gateway.app0_sgw",
		},
		problems: []string{"warning VCNs!...becomes the variable"},
	}} {
		t.Run(test.name, func(t *testing.T) {
			sampleUnderShort(t)
			data := booktest.Edit(t, written, test.edit)
			result := read(t, data, base)
			wantLines(t, problems(result), test.problems...)
			wantLines(t, edits(base, result.Estate), test.want...)
			if len(result.Errors()) == 0 {
				// Once generate has written the rows back, they hold no edit.
				wantSame(t, result.Estate, wantNoErrors(t, read(t, write(t, result.Estate, data), result.Estate)))
			}
		})
	}
}

func TestClearingTheLastTagLeavesAnEmptyMap(t *testing.T) {
	base := sample(1, nil)
	data := booktest.Edit(t, write(t, base, nil), func(b *book) {
		b.Set("Instances", 3, "Defined Tags", "", "NSGs", " ")
	})
	config := wantNoErrors(t, read(t, data, base)).ByAddress()[address("core_instance", "app0")].Config
	tags := config["defined_tags"]
	nsgs := model.Get(config, "create_vnic_details.0.nsg_ids")
	if tags == nil || nsgs == nil || !model.IsEmpty(tags) || !model.IsEmpty(nsgs) {
		t.Errorf("tags are %#v and NSGs %#v", tags, nsgs)
	}
}

// laterEstate is sample(2) after some changes in the console.
func laterEstate() *model.Estate {
	e := sample(3, nil)
	resources := e.ByAddress()
	resources[address("core_instance", "app0")].Config["freeform_tags"] = object{
		"role":    "shop",
		"empty":   "",
		"console": "yes",
	}
	resources[address("core_vcn", "app1")].Config["display_name"] = "renamed"
	rules := resources[address("core_security_list", "app0_web")]
	rules.Config = model.P("ingress_security_rules.0.description").Set(rules.Config, "Plain HTTP")
	rules.Config = model.P("ingress_security_rules.2").
		Set(rules.Config, object{"protocol": "all", "source": "10.0.0.0/8", "source_type": "CIDR_BLOCK"})
	e.Resources = slices.DeleteFunc(e.Resources, func(r *model.Resource) bool {
		return r.Address == address("objectstorage_bucket", "app0")
	})
	return e
}

func TestAnOldWindowGivesOnlyItsEdits(t *testing.T) {
	old := write(t, sample(2, nil), nil)
	now := laterEstate()
	data := booktest.Edit(t, old, func(b *book) { b.Set("Instances", 3, "Memory In GBs", 32) })
	result := read(t, data, now)
	wantLines(t, edits(now, wantNoErrors(t, result)), "core_instance.app0.shape_config[0].memory_in_gbs: 8 -> 32")
	if !result.Stale || len(result.Removed) > 0 {
		t.Errorf("stale is %v, and removed are %v", result.Stale, result.Removed)
	}
	data = booktest.Edit(t, old, func(b *book) { b.Set("Buckets", 3, "Visibility", "Public") })
	wantLines(t, problems(read(t, data, now)), "error Buckets!H3: this row was edited in an old copy")
}

func TestUpdateKeepsWhatIsTheUsers(t *testing.T) {
	base := sample(2, nil)
	now := laterEstate()
	var yellow int
	mine := booktest.Edit(t, write(t, base, nil), func(b *book) {
		b.Fill("Costs", "Item|Price", "Server|12")
		b.Must(b.SetCellFormula("Costs", "C3", "B3*12"))
		b.Set("SecRulesinOCI", b.Row("SecRulesinOCI", "Port 80"), "Ticket", "T-80")
		b.Set("SecRulesinOCI", b.Row("SecRulesinOCI", "app1", "22"), "Ticket", "T-22")
		b.Set("Buckets", 3, "Owner", "finance")
		yellow, _ = b.NewStyle(
			&excelize.Style{Fill: excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{"FFFF00"}}})
		b.Must(b.SetCellStyle("VCNs", "C4", "C4", yellow))
	})
	data := write(t, now, mine)
	wantSame(t, now, wantNoErrors(t, read(t, data, now)))
	booktest.Edit(t, data, func(b *book) {
		formula, _ := b.GetCellFormula("Costs", "C3")
		style, _ := b.GetCellStyle("VCNs", "C4")
		if formula != "B3*12" || style != yellow || b.Get("VCNs", 4, "VCN Name") != "renamed" {
			t.Errorf("the formula is %q and the style %d", formula, style)
		}
		b.Row("SecRulesinOCI", "Plain HTTP", "T-80")
		b.Row("SecRulesinOCI", "renamed", "22", "T-22")
		b.Row("Buckets", "finance")
		if added := b.Row("SecRulesinOCI", "10.0.0.0/8"); added != b.Row("SecRulesinOCI", "app0", "443")+1 {
			t.Errorf("the new rule is on row %d, away from its list", added)
		}
	})
}

func TestUpdateKeepsEditsThatAreNotGeneratedYet(t *testing.T) {
	base := sample(2, nil)
	now := laterEstate()
	mine := booktest.Edit(t, write(t, base, nil), func(b *book) {
		b.Set("Instances", 3, "Memory In GBs", "lots")
		b.Append("Groups", "Name", "auditors")
		b.Must(b.RemoveRow("BlockVolumes", 4))
	})
	data, err := Write(now, Options{Schemas: schemas, Into: mine, Edits: &Edits{From: base}})
	if err != nil {
		t.Fatal(err)
	}
	result := read(t, data, now)
	wantLines(t, problems(result), `error Instances!K3: "lots" is not a number`)
	wantLines(t, edits(now, result.Estate), "+ identity_group.auditors", "- core_volume.app1",
		"- core_volume_attachment.app1")
}

func TestPasswordsLeaveTheWorkbook(t *testing.T) {
	data := booktest.Edit(t, nil, func(b *book) {
		b.Fill("DBSystems-VM-BM",
			"Region|Compartment Name|Availability Domain|Network Details|DB System Display Name|Shape|"+
				"Hostname Prefix|DB Name|DB Admin Password",
			"Ashburn|root|AD1|Net@vcn::db|orders|VM.Standard2.2|db|ORD|TOPSECRET_#12")
	})
	result := read(t, data, nil)
	system := wantNoErrors(t, result).Resources[0]
	at := model.P("db_home.0.database.0.admin_password")
	if at.Get(system.Config) != (model.Secret{Value: "TOPSECRET_#12"}) || !system.Ignores(at) {
		t.Errorf("the password is %#v, and ignored are %v", at.Get(system.Config), system.Ignore)
	}
	filled := write(t, result.Estate, data)
	retyped := booktest.Edit(t, filled, func(b *book) { b.Set("DBSystems-VM-BM", 3, "DB Admin Password", "Other_#12") })
	wantLines(t, problems(read(t, retyped, result.Estate)),
		"warning DBSystems-VM-BM!I3: the password goes to the secrets file, but only counts")
	if strings.Contains(unpacked(t, filled)+strings.Join(problems(result), ""), "TOPSECRET") {
		t.Error("the password is still in the file")
	}
}

func TestATemplatesFormulasMakeNoEdits(t *testing.T) {
	template := booktest.Edit(t, nil, func(b *book) {
		b.Fill("Instances", "Region|Compartment Name|Display Name|Hostname Label")
		b.Must(b.SetCellFormula("Instances", "D3", `IF(C3="","","host")`))
	})
	estate := sample(1, nil)
	wantSame(t, estate, wantNoErrors(t, read(t, write(t, estate, template), estate)))
}
