package workbook

import (
	"testing"

	"github.com/tfsync/tfsync/internal/workbook/booktest"
)

// again adds a row that is the first with some text, but for some cells.
func again(b *book, sheet, text string, pairs ...any) {
	last := len(b.Table(sheet)) + 1
	b.Must(b.DuplicateRowTo(sheet, b.Row(sheet, text), last))
	b.Set(sheet, last, append([]any{"tfsync ID", ""}, pairs...)...)
}

func TestTyposThatWouldPassAPlan(t *testing.T) {
	base := sample(2, nil)
	written := write(t, base, nil)
	for _, test := range []struct {
		name     string
		edit     func(b *book)
		problems []string
	}{{
		name: "each kind of parent that a row can create",
		edit: func(b *book) {
			again(b, "Policies", "admins", "Name", "admin")
			again(b, "Tags", "Ops", "Tag Namespace", "Opz")
			again(b, "SubnetsVLANs", "web", "Display Name", "db", "CIDR Block", "10.0.0.128/25",
				"Seclist Names", "sssh")
			again(b, "RouteRulesinOCI", "public", "Route Table Name", "pubilc")
			again(b, "SecRulesinOCI", "web", "SecList Name", "wbe")
			again(b, "NSGs", "web", "NSG Name", "Web")
			again(b, "DNS-Views-Zones-Records", "a.internal", "Zone", "a.internl", "Domain", "a.internl")
		},
		problems: []string{
			`warning Policies!...this creates the policy "admin" beside "admins"`,
			`warning Tags!...this creates the tag namespace "Opz" beside "Ops"`,
			`warning SubnetsVLANs!...this creates the security list "sssh" beside "ssh"`,
			`warning RouteRulesinOCI!D5: this creates the route table "pubilc" beside "public"`,
			`warning SecRulesinOCI!...this creates the security list "wbe" beside "web"`,
			`warning NSGs!...this creates the NSG "Web" beside "web"`,
			`warning DNS-Views-Zones-Records!...this creates the zone "a.internl" beside "a.internal"`,
		},
	}, {
		name: "a rule that was to move to another list",
		edit: func(b *book) { b.Set("SecRulesinOCI", b.Row("SecRulesinOCI", "ssh"), "SecList Name", "webb") },
		problems: []string{
			`warning SecRulesinOCI!...this renames oci_core_security_list.app0_ssh to "webb" beside "web"`,
		},
	}, {
		name:     "a parent that is spelled in another way",
		edit:     func(b *book) { again(b, "SecRulesinOCI", "ssh", "VCN Name", "APP0") },
		problems: []string{`warning SecRulesinOCI!...creates the security list "ssh" beside another of that name`},
	}, {
		name: "the next of a series, and a name that only another VCN has",
		edit: func(b *book) {
			again(b, "SecRulesinOCI", "web", "SecList Name", "web-2")
			again(b, "SecRulesinOCI", "web", "SecList Name", "private-a")
			again(b, "SecRulesinOCI", "web", "SecList Name", "private-b")
			again(b, "SecRulesinOCI", "app1", "SecList Name", "privat-a")
		},
	}, {
		name: "shapes",
		edit: func(b *book) {
			b.Set("Instances", 3, "Shape", "VM.Standrd.E5.Flex::1")
			b.Set("Instances", 4, "Shape", "VM.Standard.E5.Flex::1")
			again(b, "Instances", "server-app0", "Display Name", "gpu", "Shape", "BM.Quantum.Q1.512")
			again(b, "Instances", "server-app0", "Display Name", "old", "Shape", "vm.standard2.1")
		},
		problems: []string{
			`warning Instances!...3: "VM.Standrd.E5.Flex" is not a shape...the nearest is "VM.Standard.E5.Flex"`,
			`warning Instances!...6: "vm.standard2.1" is not a shape...the nearest is "VM.Standard2.1"`,
		},
	}, {
		name: "two tags that read as one",
		edit: func(b *book) {
			b.Set("Instances", 3, "Freeform Tags", "team=data, project=apollo")
			b.Set("Instances", 4, "Freeform Tags", `owners=ann, bob;filter=a, b\u{3d}c;url=https://x/?a=b`)
			b.Set("BlockVolumes", 3, "Defined Tags", "Other.Team=data Other.Project=apollo")
		},
		problems: []string{
			`warning Instances!...3: this reads as one tag, "team"...put ; between tags`,
			`warning BlockVolumes!...3: this reads as one tag, "Other.Team"`,
		},
	}, {
		name: "a row in another region",
		edit: func(b *book) {
			again(b, "Instances", "server-app0", "Region", "Phoenix", "Display Name", "far", "NSGs", "")
			again(b, "DNS-Views-Zones-Records", "a.internal", "Region", "Phoenix")
		},
		problems: []string{
			`warning DNS-Views-Zones-Records!...creates the view "app0" in Phoenix, ` +
				"and there is one of that name in Ashburn",
			`error Instances!...5: there is no VCN "app0" in Phoenix, but there is one in Ashburn; ` +
				"change the row's Region",
		},
	}} {
		t.Run(test.name, func(t *testing.T) {
			sampleUnderShort(t)
			got := problems(read(t, booktest.Edit(t, written, test.edit), base))
			wantLines(t, got, test.problems...)
		})
	}
}

func TestNewRowFollowsTheNameTemplate(t *testing.T) {
	base := sample(1, nil)
	base.NameTemplate = "{compartment_path}_{tag:Ops.Team}_{parent}_{name}"
	data := booktest.Edit(t, write(t, base, nil), func(b *book) {
		again(b, "NSGs", "web", "NSG Name", "db", "Source", "db")
	})
	wantLines(t, edits(base, wantNoErrors(t, read(t, data, base))),
		"+ core_network_security_group.apps_app0_web_db",
		"+ core_network_security_group_security_rule.apps_app0_web_db_ingress_all_self")
}

func TestTypoInANewWorkbook(t *testing.T) {
	data := booktest.Edit(t, write(t, sample(1, nil), nil), func(b *book) {
		b.Anonymize()
		again(b, "SecRulesinOCI", "ssh", "SecList Name", "shh")
	})
	wantLines(t, problems(read(t, data, nil)),
		`warning SecRulesinOCI!...this creates the security list "shh" beside "ssh"`,
		"warning Instances!...Linux", "warning Other Resources")
}

func TestShapeThatTheTenancyUsesIsKnown(t *testing.T) {
	base := sample(2, nil)
	base.ByAddress()[address("core_instance", "app0")].Config["shape"] = "VM.Standard.E9.Flex"
	data := booktest.Edit(t, write(t, base, nil), func(b *book) {
		b.Set("Instances", 4, "Shape", "VM.Standard.E9.Flex::1")
	})
	wantLines(t, problems(read(t, data, base)))
}
