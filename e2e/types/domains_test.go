package types_test

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/identity"
	scim "github.com/oracle/oci-go-sdk/v65/identitydomains"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

// wantLines looks for lines in the code, whatever their alignment.
func wantLines(bed *testbed.Bed, lines ...string) {
	bed.T.Helper()
	text := regexp.MustCompile(` +`).ReplaceAllString(code(bed), " ")
	for _, line := range lines {
		if !strings.Contains(text, " "+line+"\n") {
			bed.T.Errorf("the code lacks the line %s", line)
		}
	}
}

// addSignIn fills the Default domain and one other with what users make, and what OCI makes for them.
func addSignIn(c ocisim.Console) (home, staff ocisim.Console) {
	home = c.CreateDomain("Default", "DEFAULT")
	helpdesk := ocisim.Add(c, &identity.Group{Name: new("helpdesk"), Description: new("Resets passwords")})
	userAdministrator := ocisim.InDomain[scim.AppRole](home)[0]
	home.GrantRole(userAdministrator, ocisim.DomainID(*helpdesk.Id))
	derived := home.GrantRole(userAdministrator, ocisim.DomainID("a member"))
	derived.GrantMechanism = "GROUP_MEMBERSHIP"
	analytics := home.CreateDomainApp("analytics")
	analytics.IsOPCService = new(true)
	ocisim.AddToDomain(home, &scim.AppRole{DisplayName: new("viewer"), App: &scim.AppRoleApp{Value: analytics.Id}})
	home.CreateDomainApp("wiki")
	passwords := ocisim.InDomain[scim.PasswordPolicy](home)[0]
	passwords.IdcsLastModifiedBy = &scim.IdcsLastModifiedBy{Type: "User", Value: new("admin")}

	staff = c.CreateDomain("staff", "SECONDARY")
	realm := staff.CreateDomainApp("realm")
	realm.AppIcon = new("https://example.com/icon.png")
	realm.UrnIetfParamsScimSchemasOracleIdcsExtensionKerberosRealmApp = &scim.AppExtensionKerberosRealmApp{
		RealmName: new("EXAMPLE.COM"), MasterKey: new(ocisim.SecretMarker),
	}
	ocisim.AddToDomain(staff, &scim.IdentityProvider{
		PartnerName: new("social"), Type: "SOCIAL", Enabled: new(true),
		UrnIetfParamsScimSchemasOracleIdcsExtensionSocialIdentityProvider: &scim.ExtensionSocialIdentityProvider{
			ServiceProviderName: new("Google"), ConsumerKey: new("staff"), ConsumerSecret: new(ocisim.SecretMarker),
		},
	})
	c.Save(derived, analytics, passwords, realm)
	return home, staff
}

func TestDomainsWithTheirApplications(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, func(s *ocisim.Sim) { s.Console().AddBuiltins() },
		testbed.WithProviderServices("identitydomains"))
	home, staff := addSignIn(bed.Console)
	var account app.Account
	result := bed.Tfsync("export", "--json").Want(0)
	result.JSON(&account)
	wantExported(t, account, "oci_identity_domain",
		"defaultPasswordPolicy", "helpdesk User Administrator", "realm", "social", "staff", "wiki")
	wantExported(t, account, "oci_identity_authentication_policy")
	wantHidden(bed, result.String(), ocisim.SecretMarker)
	wantLines(bed,
		"idcs_endpoint = oci_identity_domain.staff.url",
		"idcs_endpoint = var.default_domain_url",
		"value = var.default_helpdesk_id",
		"attribute_value = var.default_user_administrator_id",
		`app_icon = "https://example.com/icon.png"`,
		`password_strength = "Custom"`,
		"prevent_destroy = true")

	// A new client secret is no drift.
	wiki := ocisim.Find[scim.App](home, "wiki")
	wiki.ClientSecret = new("rotated-" + ocisim.SecretMarker)
	home.Save(wiki)
	staff.Delete(ocisim.Find[scim.App](staff, "realm"))
	result = bed.Tfsync("sync", "--yes", "--no-verify").Want(0)
	wantHidden(bed, result.String(), ocisim.SecretMarker)
	if strings.Contains(result.String(), "wiki") || strings.Contains(code(bed), "EXAMPLE.COM") {
		t.Errorf("want only the deleted app to change:\n%s", result)
	}

	// To a user with rights in classic IAM alone, the Default domain is closed.
	defaultURL := *ocisim.Find[identity.Domain](home, "Default").Url
	atDefault := func(call ocisim.Call) bool { return strings.Contains(defaultURL, call.Host) }
	stop := refuse(bed, http.StatusUnauthorized, atDefault)
	account = export(bed.In(t.TempDir()), 0)
	wantExported(t, account, "oci_identity_domain", "social", "staff")
	if len(account.Absent) != 1 || !slices.Contains(account.Absent[0].Types, "oci_identity_domains_app") {
		t.Errorf("the account does not say that the apps were not listed: %v", account.Absent)
	}

	// What the folder holds there is then out of sight, and not deleted.
	readsBefore := bed.Sim.Calls()["GetDomainApp"]
	bed.Tfsync("status").Want(3)
	if reads := bed.Sim.Calls()["GetDomainApp"] - readsBefore; reads > 2 {
		t.Errorf("the refused app was read %d times, as if the API key were new", reads)
	}
	stop()
	refuse(bed, http.StatusNotFound, atDefault)
	bed.Tfsync("sync", "--yes", "--no-verify").Want(3)
	wantInCode(bed, []string{"wiki"})
}
