package sync

import (
	"archive/zip"
	"encoding/base64"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/ons"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

// publicText returns each file that is meant for git, and each part of the workbook.
func (f folder) publicText() map[string]string {
	files := f.Files()
	book := files["tenancy.xlsx"]
	archive, err := zip.NewReader(strings.NewReader(book), int64(len(book)))
	must(f.T, err)
	for _, part := range archive.File {
		content, err := fs.ReadFile(archive, part.Name)
		must(f.T, err)
		files[part.Name] = string(content)
	}
	for _, name := range []string{"secrets.auto.tfvars", "terraform.tfstate", "terraform.tfstate.backup"} {
		delete(files, name)
	}
	return files
}

func TestSecretsStayOutOfEveryOutput(t *testing.T) {
	const hook = "https://hooks.example.com/" + ocisim.SecretMarker
	script := func(word string) string {
		return base64.StdEncoding.EncodeToString([]byte(word + " " + ocisim.SecretMarker))
	}
	secrets := []string{ocisim.SecretMarker, ocisim.UserData(), script("console"), script("typed")}
	var topic *ons.NotificationTopic
	var subscription *ons.Subscription
	f := exported(t, func(s *ocisim.Sim) {
		ocisim.Small(s)
		topic = s.Console().CreateTopic("alerts", "Alerts")
		subscription = s.Console().Subscribe(topic, "SLACK", hook)
	}, "terraform")
	var typedIn []string
	check := func(command string) testbed.Result {
		t.Helper()
		result := f.Tfsync(strings.Fields(command)...)
		texts := f.publicText()
		texts["the terminal"] = result.Stdout + result.Stderr
		for name, text := range texts {
			if !slices.Contains(typedIn, name) &&
				slices.ContainsFunc(secrets, func(s string) bool { return strings.Contains(text, s) }) {
				t.Errorf("after %s, %s holds a secret", command, name)
			}
		}
		return result
	}

	c := f.Console.Beside(ocisim.Find[core.Vcn](f.Console, "main"))
	c.Recreate(ocisim.Find[core.Instance](c, "web-1"), func(s *ocisim.Server) {
		s.Instance.Metadata["user_data"] = script("console")
	})
	c.Purge(subscription)
	f.Console.Subscribe(topic, "SLACK", hook+"/new")
	check("status --json --html drift.html").Want(2).WantOutput("(sensitive)")
	check("repair --dry-run --emit steps.sh --patch fix.patch").Want(2)
	check("sync --yes --no-verify").Want(0)

	t.Log("the user writes secrets in the clear")
	typedIn = []string{"mine.tf"}
	f.Write("mine.tf", `resource "oci_ons_subscription" "mine" {
  compartment_id = var.tenancy_ocid
  topic_id       = oci_ons_notification_topic.alerts.id
  protocol       = "SLACK"
  endpoint       = "`+hook+`/typed"
}
resource "oci_core_instance" "mine" {
  compartment_id      = var.tenancy_ocid
  availability_domain = var.ad1
  display_name        = "mine"
  shape               = "VM.Standard.E4.Flex"
  metadata            = { user_data = base64encode("typed `+ocisim.SecretMarker+`") }
}
`)
	f.Console.Subscribe(topic, "SLACK", hook+"/typed")
	f.Console.Launch(ocisim.Server{
		Name: "mine", Subnet: ocisim.Find[core.Subnet](c, "web"),
		Instance: core.Instance{Metadata: map[string]string{"user_data": script("console")}},
	})
	check("sync --yes --no-verify").Want(2).
		WantOutput("new       oci_ons_subscription.mine", "metadata.user_data would replace the live object")
	f.Replace("mine.tf", `"typed `, `"console `)
	check("sync --yes --no-verify").Want(0)
	f.WantEmptyPlan()
	f.Replace("mine.tf", `"console `, `"typed `)
	check("status").Want(2).WantOutput("pending   oci_core_instance.mine", "metadata.user_data")
	check("explain --json --patch fix.patch").Want(2)
	f.Replace("mine.tf", `/typed"`, `/typed" x`)
	check("status").Want(1).WantOutput("mine.tf:5")
}
