package types_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/cloudguard"
	"github.com/oracle/oci-go-sdk/v65/monitoring"
	"github.com/xuri/excelize/v2"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

func exported(account app.Account, typePrefix string) (names []string) {
	for _, r := range account.Resources {
		if r.Fate == catalog.Wanted && strings.HasPrefix(r.Type, typePrefix) {
			names = append(names, r.Name)
		}
	}
	slices.Sort(names)
	return names
}

func wantExported(t *testing.T, account app.Account, typePrefix string, want ...string) {
	t.Helper()
	if got := exported(account, typePrefix); !slices.Equal(got, want) {
		t.Errorf("%s: exported %v, want %v", typePrefix, got, want)
	}
}

// refuse answers some calls with a status.
func refuse(bed *testbed.Bed, status ocisim.Fault, pick func(ocisim.Call) bool) (stop func()) {
	return bed.Sim.Intercept(func(call ocisim.Call) ocisim.Fault {
		if pick(call) {
			return status
		}
		return ocisim.Pass
	})
}

func TestEachUserIsExportedOnce(t *testing.T) {
	bed := testbed.New(t, ocisim.Acme)
	bed.Sim.SetPaging(ocisim.Paging{Size: 1})
	types := []string{
		"--type", "oci_identity_user", "--type", "oci_identity_domains_user", "--type", "oci_identity_domains_*group",
	}
	account := export(bed, 0, types...)
	wantExported(t, account, "oci_identity_user", "ci-deployer", "platform-admin")
	wantExported(t, account, "oci_identity_domains_",
		"audit@example.org", "auditors", "compliance@example.org", "scanners")

	// A domain says 401 to a user who may not read it, which must not end the run.
	refuse(bed, 401, func(call ocisim.Call) bool { return strings.HasPrefix(call.Host, "idcs-") })
	wantExported(t, export(bed.In(t.TempDir()), 3, types...), "oci_identity_", "ci-deployer", "platform-admin")

	refuse(bed, 404, func(call ocisim.Call) bool { return call.Op == "ListDomains" })
	wantExported(t, export(bed.In(t.TempDir()), 3, types...), "oci_identity_", "ci-deployer", "platform-admin")
}

func TestCloudGuardMayBeOff(t *testing.T) {
	bed := testbed.New(t, ocisim.Acme)
	scope := []string{"--service", "cloudguard", "--service", "governance"}
	wantExported(t, export(bed, 0, scope...), "oci_cloud_guard_", "acme-configuration", "acme-responses", "prod")

	settings := ocisim.Where[cloudguard.Configuration](bed.Console)[0]
	settings.Status = "DISABLED"
	bed.Console.Save(settings)
	wantExported(t, export(bed.In(t.TempDir()), 0, scope...), "oci_cloud_guard_")

	// A 404 may also be a lost permission, so what was exported stays.
	refuse(bed, 404, func(call ocisim.Call) bool { return call.Service == "cloudguard-cp-api" })
	bed.Tfsync("sync", "--yes", "--no-verify").Want(3)
	wantInCode(bed, []string{"acme-responses"})
}

func TestOneCallForTheWholeTreeProvesNoAbsence(t *testing.T) {
	bed := testbed.New(t, ocisim.Tiny)
	hidden := bed.Console.Compartment("hidden", "Soon out of reach")
	topic := hidden.CreateTopic("alerts", "Alerts")
	ocisim.Add(hidden, &monitoring.Alarm{
		DisplayName: new("busy"), MetricCompartmentId: new(hidden.CompartmentID()),
		Namespace: new("oci_vcn"), Query: new("x[1m].max() > 1"),
		Severity: "INFO", Destinations: []string{*topic.TopicId}, IsEnabled: new(true),
	})
	wantExported(t, export(bed, 0), "oci_monitoring_alarm", "busy")
	if calls := bed.Sim.Calls()["ListAlarms"]; calls != 1 {
		t.Errorf("alarms were listed %d times", calls)
	}

	bed.Sim.Deny(hidden.CompartmentID())
	bed.Tfsync("sync", "--yes", "--no-verify").Want(3)
	wantInCode(bed, []string{"busy"})

	// The other way round: this compartment is all that the user may read.
	bed.Sim.Deny(bed.Console.CompartmentID())
	bed.Sim.Allow(hidden.CompartmentID())
	account := export(bed.In(t.TempDir()), 0, "--compartment", hidden.CompartmentID())
	wantExported(t, account, "oci_monitoring_alarm", "busy")
}

func TestWebhookURLsStaySecret(t *testing.T) {
	const url = "https://hooks.example.com/" + ocisim.SecretMarker
	bed := testbed.New(t, ocisim.Tiny, testbed.WithProviderServices("ons"))
	topic := bed.Console.CreateTopic("alerts", "Alerts")
	bed.Console.Subscribe(topic, "SLACK", url)
	bed.Console.Subscribe(topic, "EMAIL", "ops@example.com")
	run := func(args ...string) {
		t.Helper()
		wantHidden(bed, bed.Tfsync(args...).Want(0).String(), ocisim.SecretMarker)
	}
	run("export", "--no-verify", "--service", "monitoring")
	bed.Console.Subscribe(topic, "PAGERDUTY", url+"/paged")
	run("sync", "--yes", "--no-verify")

	book, err := excelize.OpenFile(bed.Path("tenancy.xlsx"))
	if err != nil {
		t.Fatal(err)
	}
	row := []string{"Ashburn", "root", "alerts", "Alerts", "CUSTOM_HTTPS", url + "/typed"}
	if err := errors.Join(book.SetSheetRow("Notifications", "A6", &row), book.Save(), book.Close()); err != nil {
		t.Fatal(err)
	}
	run("generate")
	wantInCode(bed, []string{"ops@example.com", url, url + "/paged", url + "/typed"})
	bed.WantPlan("create oci_ons_subscription.alerts_custom_https")
}

// wantHidden looks for secrets in a command's output, and in each file that is meant for git.
func wantHidden(bed *testbed.Bed, output string, secrets ...string) {
	bed.T.Helper()
	texts := bed.Files()
	texts["the output"] = output
	texts["tenancy.xlsx"] = workbookText(bed.T, bed)
	for name, text := range texts {
		isPrivate := name == "secrets.auto.tfvars" ||
			strings.HasPrefix(name, "terraform.tfstate") || strings.HasPrefix(name, ".tfsync")
		for _, secret := range secrets {
			if strings.Contains(text, secret) && !isPrivate {
				bed.T.Errorf("%s has the secret %s", name, secret)
			}
		}
	}
}

func workbookText(t testing.TB, bed *testbed.Bed) (text string) {
	book, err := excelize.OpenFile(bed.Path("tenancy.xlsx"))
	if err != nil {
		t.Fatal(err)
	}
	defer book.Close()
	for _, sheet := range book.GetSheetList() {
		rows, _ := book.GetRows(sheet)
		text += fmt.Sprint(rows)
	}
	return text
}
