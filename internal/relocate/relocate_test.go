package relocate_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/relocate"
	"github.com/tfsync/tfsync/internal/workbook/booktest"
)

type outcome struct {
	name string
	story
	// only is the one layout that the story can be told in, or "".
	only hclgen.Layout
	// has and lacks are texts of the copy's files and notes, in which spaces count once.
	has, lacks, tasks []string
}

func mine(text string) map[string]string { return map[string]string{"mine.tf": text} }

func targets() []outcome {
	zone := func(name, scope string) *model.Resource {
		return resource("oci_dns_zone", name, "ocid1.dns-zone.oc1.."+name,
			inApp(model.Object{"name": name, "zone_type": "PRIMARY", "scope": scope}))
	}
	far := resource("oci_core_drg", "far", "ocid1.drg.oc1.phx.far", inApp(model.Object{}))
	far.Region = phoenix
	topic := resource("oci_ons_notification_topic", "alerts", "ocid1.onstopic.oc1.iad.alerts",
		inApp(model.Object{"name": "alerts"}))
	policy := resource("oci_identity_policy", "storage", "ocid1.policy.oc1..storage", inApp(model.Object{
		"name": "storage", "description": "d",
		"statements": []any{"Allow service objectstorage-us-ashburn-1 to use keys in tenancy"},
	}))
	records := resource("oci_dns_rrset", "www", "", model.Object{
		"zone_name_or_id": "elsewhere.example", "domain": "www.elsewhere.example", "rtype": "A",
	})
	return []outcome{{
		name:  "another region refers to identity",
		story: story{more: []*model.Resource{zone("public", "GLOBAL"), zone("inside", "PRIVATE"), policy, records}},
		has: []string{
			`app_compartment_id = "` + appID, `region = "us-phoenix-1"`, `ad2 = "New:us-phoenix-1-AD2"`, newImage,
			`name = "inside"`, `"identity"`, `"public"`, "add the same statements for us-phoenix-1",
		},
		lacks: []string{
			`description = "App"`, `name = "public"`, "elsewhere.example",
			"oci_identity_compartment.app", `"compartment.app"`,
		},
	}, {
		name: "another tenancy creates identity in its home region",
		story: story{tenancy: other, regions: map[string]string{"": london},
			scope: project.Scope{Compartments: []string{appID}}},
		has: []string{"provider = oci.home", `home_region = "eu-frankfurt-1"`, `tenancy_ocid = "` + other,
			`"root::app"`},
		lacks: []string{acme, appID},
	}, {
		name: "each region gets its counterpart",
		story: story{more: []*model.Resource{far}, tenancy: other,
			regions: map[string]string{"": london, phoenix: frankfurt}},
		has:   []string{`region = "uk-london-1"`, `phoenix_region = "eu-frankfurt-1"`},
		lacks: []string{"oci.home", ".phx.far", ashburn},
	}, {
		name: "what the target lacks is left to the user",
		story: story{answers: func(a *relocate.Answers) {
			delete(a.Values, "linux_image_id")
			a.Shapes[phoenix] = []string{"VM.Small"}
		}},
		has:   []string{`# linux_image_id = ""`},
		tasks: []string{"image linux_image_id", "shape oci_core_instance"},
	}, {
		name:  "an answer from the old region is none",
		story: story{answers: func(a *relocate.Answers) { a.Values["linux_image_id"] = oldImage }},
		tasks: []string{"image linux_image_id"},
	}, {
		name:  "a region with one availability domain",
		story: story{answers: func(a *relocate.Answers) { delete(a.Values, "ad2") }},
		has:   []string{`ad2 = "New:us-phoenix-1-AD1"`, "has no AD2"},
	}, {
		name:  "a topic's name is unique in its tenancy",
		story: story{more: []*model.Resource{topic}},
		tasks: []string{"unique_name oci_ons_notification_topic"},
	}, {
		name:  "a public zone's name is unique everywhere",
		story: story{more: []*model.Resource{topic, zone("public", "GLOBAL")}, tenancy: other},
		tasks: []string{"unique_name oci_dns_zone"},
	}}
}

func usersCode() []outcome {
	return []outcome{{
		name: "edits, comments and blocks carry over",
		story: story{
			tenancy:  other,
			replaced: replacement{`"App"`, `"Edited" # see ` + vcnID},
			appended: mine(`resource "terraform_data" "mine" {}`),
		},
		has: []string{`"Edited" # see OCID-OF-THE-ORIGINAL`, `resource "terraform_data" "mine"`},
	}, {
		name: "the backend, imports and moves do not",
		story: story{appended: mine(`terraform {
  backend "s3" { key = "old-state" }
}
import {
  to = terraform_data.x
  id = "imported"
}
moved {
  from = terraform_data.y
  to   = terraform_data.x
}`)},
		lacks: []string{"old-state", "imported", "terraform_data", "mine.tf"},
	}, {
		name: "the user's blocks refer to what is shared",
		only: hclgen.HCL,
		story: story{appended: mine(`resource "oci_core_drg" "mine" {
  compartment_id = oci_identity_compartment.app.id
  display_name   = "${oci_identity_compartment.app.name}-drg"
  depends_on     = [oci_identity_compartment.app, oci_core_vcn.main]
}`)},
		has: []string{"compartment_id = var.app_compartment_id", `"${"app"}-drg"`, "depends_on = [oci_core_vcn.main]"},
	}, {
		name: "written-out values become variables",
		story: story{appended: mine(`locals {
  image  = "` + oldImage + `"
  rule   = "subnet.id = '` + outsider + `'"
  domain = "` + oldAD + `"
  region = "us-ashburn-1"
  shared = "` + appID + `"
}`)},
		has: []string{"image = var.linux_image_id", "'${var.rule_subnet_id}'", "domain = var.ad2",
			"region = var.region", `shared = "` + appID},
		tasks: []string{"variable rule_subnet_id"},
	}, {
		name:  "an OCID in an entry becomes a variable",
		only:  hclgen.TFVars,
		story: story{replaced: replacement{`"var.linux_image_id"` + "\n", `"ocid1.image.oc1.iad.custom"` + "\n"}},
		has:   []string{`source_id = "var.web_image_id"`},
		tasks: []string{"variable web_image_id"},
	}, {
		name: "the user's variables lose what holds only in the original",
		story: story{appended: map[string]string{
			"mine.tf": `variable "peers" { default = ["` + outsider + `"] }
variable "size" { default = 3 }
variable "my_image" {}
variable "token" { sensitive = true }
locals { image = var.my_image }`,
			"terraform.tfvars": `my_image = "` + oldImage + `"` + "\n" + `token = "plain"`,
		}},
		has:   []string{"default = 3", `my_image = "` + newImage},
		lacks: []string{`"plain"`},
		tasks: []string{"variable peers", "secret var.token"},
	}}
}

func secrets() []outcome {
	database := func(value any) []*model.Resource {
		return []*model.Resource{resource("oci_mysql_mysql_db_system", "db", "ocid1.mysqldbsystem.oc1.iad.db",
			inApp(model.Object{
				"admin_password": value, "availability_domain": model.Input{Name: "ad2", Value: oldAD},
				"shape_name": "MySQL.2", "subnet_id": "x",
			}))}
	}
	stored := "secret mysql_mysql_db_system.db.admin_password"
	return []outcome{{
		name:  "the secrets file is blank",
		story: story{more: database(model.Secret{Value: password})},
		has:   []string{`mysql_db_system.db.admin_password" = ""`},
		tasks: []string{stored},
	}, {
		name: "a password that a resource spells out",
		only: hclgen.HCL,
		story: story{
			more: database(model.Secret{}),
			replaced: replacement{`lookup(var.secrets, "mysql_mysql_db_system.db.admin_password", null)`,
				`"` + password + `"`},
		},
		tasks: []string{stored},
	}, {
		name:  "a password that an earlier release wrote out",
		story: story{more: database(password)},
		tasks: []string{stored},
	}, {
		name: "a password under a harmless name, and in a comment",
		only: hclgen.HCL,
		story: story{
			more:     database(model.Secret{}),
			replaced: replacement{`lookup(var.secrets, "mysql_mysql_db_system.db.admin_password", null)`, "local.word"},
			appended: mine("# It is " + password + ".\n" + `locals { word = "` + password + `" }`),
		},
		tasks: []string{"secret var.word"},
	}, {
		name: "the user's own variable in the secrets file",
		story: story{appended: map[string]string{"mine.tf": `variable "word" {}`,
			hclgen.SecretsFile: `word = "` + password + `"`}},
		tasks: []string{"secret var.word"},
	}, {
		name:  "a password in a local",
		story: story{appended: mine(`locals { db_password = "` + password + `" }`)},
		has:   []string{"db_password = var.db_password"},
		tasks: []string{"secret var.db_password"},
	}, {
		name: "the provider's credentials",
		story: story{replaced: replacement{"region = var.region",
			"region = var.region\n  private_key_password = \"" + password + `"`}},
	}, {
		name: "files that the code reads",
		story: story{
			appended: mine(`locals { all = [
  file("${path.module}/init.sh"), file("hosts"), file("env"), file("../far"),
] }`),
			others: map[string][]byte{"init.sh": []byte("echo hello"), "hosts": []byte(outsider),
				"env": []byte("password=" + password)},
		},
		has:   []string{"echo hello"},
		tasks: []string{"file ../far", "file env", "file hosts"},
	}}
}

func TestCopy(t *testing.T) {
	for _, c := range slices.Concat(targets(), usersCode(), secrets()) {
		for _, layout := range []hclgen.Layout{hclgen.HCL, hclgen.TFVars} {
			if c.only != "" && c.only != layout {
				continue
			}
			if testing.Short() && c.only == "" && layout == hclgen.TFVars {
				continue
			}
			t.Run(c.name+"/"+string(layout), func(t *testing.T) {
				copied, files, err := c.run(t, layout)
				must(t, err)
				if leftovers := copied.Leftovers(files); len(leftovers) > 0 {
					t.Errorf("OCIDs stay in %v", leftovers)
				}
				c.check(t, copied, files)
			})
		}
	}
}

func (c outcome) check(t *testing.T, copied *relocate.Copy, files map[string][]byte) {
	all := strings.Join(copied.Notes, "\n")
	for name, text := range files {
		if name != project.WorkbookFile {
			all += "\n" + name + ":\n" + string(text)
		}
	}
	plain := strings.Join(strings.Fields(all), " ")
	for _, text := range c.has {
		if !strings.Contains(plain, text) {
			t.Errorf("the copy lacks %s", text)
		}
	}
	for _, text := range append([]string{".iad.", "ASHBURN-AD", password}, c.lacks...) {
		if strings.Contains(plain, text) {
			t.Errorf("the copy has %s", text)
		}
	}
	if !slices.EqualFunc(copied.Tasks, c.tasks, func(task relocate.Task, want string) bool {
		return strings.HasPrefix(string(task.Kind)+" "+task.Name, want)
	}) {
		t.Errorf("the tasks are %v, want %q", copied.Tasks, c.tasks)
	}
	if t.Failed() {
		t.Log(all)
	}
}

func TestRefusals(t *testing.T) {
	far := resource("oci_core_drg", "far", "ocid1.drg.oc1.phx.far", inApp(model.Object{}))
	far.Region = phoenix
	two := []*model.Resource{far}
	for want, s := range map[string]story{
		"resources in us-ashburn-1 already":   {regions: map[string]string{"": ashburn}},
		"add --region us-phoenix-1=REGION":    {more: two, regions: map[string]string{"": london}},
		"would both go to uk-london-1":        {more: two, regions: map[string]string{"": london, phoenix: london}},
		"the folder does not use uk-london-1": {regions: map[string]string{"": phoenix, london: frankfurt}},
		"mine.tf.json is in JSON syntax":      {appended: map[string]string{"mine.tf.json": "{}"}},
		"mine.tf:1":                           {appended: mine(`output "a" { value = oci_identity_compartment.app }`)},
	} {
		if _, _, err := s.run(t, hclgen.HCL); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error with %q, got %v", want, err)
		}
	}
}

func TestLeftoversLooksInsideTheWorkbook(t *testing.T) {
	copied, files, err := story{}.run(t, hclgen.HCL)
	must(t, err)
	files[project.WorkbookFile] = booktest.Edit(t, files[project.WorkbookFile],
		func(b *booktest.Book) { b.Fill("Notes", vcnID) })
	if got := copied.Leftovers(files); !slices.Equal(got, []string{project.WorkbookFile}) {
		t.Errorf("the leftovers are in %v", got)
	}
}
