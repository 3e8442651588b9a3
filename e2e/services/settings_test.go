package services

// These tests cover the settings that OCI reports and the provider does not read back.

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/oracle/oci-go-sdk/v65/certificates"
	certs "github.com/oracle/oci-go-sdk/v65/certificatesmanagement"
	"github.com/oracle/oci-go-sdk/v65/common"
	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/database"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

const bundlePEM = "-----BEGIN CERTIFICATE-----\nMIIB\n-----END CERTIFICATE-----\n"

func services() []ocisim.Service {
	return []ocisim.Service{
		{Host: "certificatesmanagement", Base: "/20210224", Kinds: []ocisim.Kind{
			{Model: certs.Certificate{}, Path: "/certificates", OCID: "certificate", Search: "Certificate"},
			{Model: certs.CaBundle{}, Path: "/caBundles", OCID: "cabundle", Search: "CaBundle"},
			{
				Model: certs.CertificateAuthority{}, Path: "/certificateAuthorities",
				OCID: "certificateauthority", Search: "CertificateAuthority",
			},
		}},
		{Host: "certificates", Base: "/20210224", Kinds: []ocisim.Kind{
			{Model: certificates.CaBundle{}, Path: "/caBundles", OCID: "cabundle"},
		}},
	}
}

func tenancy(s *ocisim.Sim) {
	ocisim.Acme(s)
	c := s.Console()
	ledger := ocisim.Where[database.Database](c, "dbName", "LEDGER")[0]
	ledger.DatabaseManagementConfig = &database.CloudDatabaseManagementConfig{
		ManagementStatus: "DISABLED", ManagementType: "BASIC",
	}
	ledger.FreeformTags = map[string]string{"books": "open"}
	c.Save(ledger)
	ocisim.Edit(c, "sandbox", func(clone *database.AutonomousDatabase) {
		clone.IsRefreshableClone = new(true)
		clone.RefreshableMode = "MANUAL"
		clone.SourceId = ocisim.Find[database.AutonomousDatabase](c, "warehouse").Id
	})
	// The provider has no argument for this.
	ocisim.Edit(c, "hub", func(vcn *core.Vcn) { vcn.IsZprOnly = new(true) })
	addCertificates(c.Beside(ledger))
}

func addCertificates(c ocisim.Console) {
	validity := &certs.Validity{
		TimeOfValidityNotAfter: &common.SDKTime{Time: time.Date(2040, 1, 2, 3, 4, 5, 0, time.UTC)},
	}
	root := ocisim.Add(c, &certs.CertificateAuthority{
		Name: new("root"), ConfigType: "ROOT_CA_GENERATED_INTERNALLY", KmsKeyId: new(c.OCID("key")),
		Subject: &certs.CertificateSubject{CommonName: new("Acme Root")}, SigningAlgorithm: "SHA256_WITH_RSA",
		CurrentVersion: &certs.CertificateAuthorityVersionSummary{Validity: validity},
	})
	root.IssuerCertificateAuthorityId = root.Id
	c.Save(root)
	ocisim.Add(c, &certs.Certificate{
		Name: new("shop"), ConfigType: "ISSUED_BY_INTERNAL_CA", IssuerCertificateAuthorityId: root.Id,
		Subject:                &certs.CertificateSubject{CommonName: new("shop.example.com"), Country: new("NL")},
		CertificateProfileType: "TLS_SERVER", KeyAlgorithm: "RSA2048", SignatureAlgorithm: "SHA256_WITH_RSA",
		CurrentVersion: &certs.CertificateVersionSummary{
			Validity: validity,
			SubjectAlternativeNames: []certs.CertificateSubjectAlternativeName{
				{Type: "DNS", Value: new("example.com")},
			},
		},
	})
	ocisim.Add(c, &certs.Certificate{
		Name: new("kiosk"), ConfigType: "MANAGED_EXTERNALLY_ISSUED_BY_INTERNAL_CA",
		IssuerCertificateAuthorityId: root.Id,
		Subject:                      &certs.CertificateSubject{CommonName: new("kiosk.example.com")},
	})
	bundle := ocisim.Add(c, &certs.CaBundle{Name: new("partners")})
	ocisim.Add(c, &certificates.CaBundle{Id: bundle.Id, Name: bundle.Name, CaBundlePem: new(bundlePEM)})
}

func exportArgs(more ...string) []string {
	const types = "oci_core_vcn,oci_database_database,oci_database_autonomous_database," +
		"oci_certificates_management_certificate,oci_certificates_management_certificate_authority," +
		"oci_certificates_management_ca_bundle"
	return append([]string{"export", "--type", types}, more...)
}

func newBed(t *testing.T) *testbed.Bed {
	t.Parallel()
	return testbed.New(t, tenancy, testbed.WithSim(ocisim.Options{Services: services()}))
}

func TestWhatIsNotReadBackIsSeededOrNamed(t *testing.T) {
	bed := newBed(t)
	var result struct {
		app.Account
		Plan app.Verdict
	}
	bed.Tfsync(exportArgs("--json")...).Want(0).JSON(&result)
	lost := map[string][]string{}
	for _, seen := range result.Resources {
		if seen.Lost != nil {
			lost[seen.Address] = seen.Lost
		}
	}
	diff := cmp.Diff(map[string][]string{"oci_core_vcn.hub": {"isZprOnly"}}, lost)
	if diff != "" || !result.Plan.Empty {
		t.Errorf("the plan is %+v, and the lost settings differ:\n%s", result.Plan, diff)
	}
	bed.Tfsync("status").Want(0)

	// A seeded value follows the cloud, though the code ignores it.
	ledger := ocisim.Where[database.Database](bed.Console, "dbName", "LEDGER")[0]
	ledger.DbBackupConfig.RecoveryWindowInDays = new(45)
	bed.Console.Save(ledger)
	bed.Tfsync("sync", "--yes").Want(0).WantOutput("recovery_window_in_days", "No changes")
	wantCreatedAsItIs(bed)
}

func TestSeededCodePlansOnlyImportsFromImportBlocks(t *testing.T) {
	bed := newBed(t)
	bed.Tfsync(exportArgs("--layout", "tfvars", "--no-import", "--no-verify")...).Want(0).
		WantOutput("not in the code", `hub"]: isZprOnly`)
	for _, action := range testbed.Actions(bed.Plan()) {
		if !strings.HasPrefix(action, "import ") {
			t.Errorf("the plan would %s", action)
		}
	}
}

// wantCreatedAsItIs plans against an empty state, which shows what would be sent.
func wantCreatedAsItIs(bed *testbed.Bed) {
	bed.Write("terraform.tfstate", "")
	planned := map[string]any{}
	for _, change := range bed.Plan().ResourceChanges {
		planned[strings.TrimPrefix(change.Address, "oci_certificates_management_")] = change.Change.After
	}
	const ledger, shop = "oci_database_database.ledger", "certificate.shop"
	for _, want := range []struct {
		address, path string
		value         any
	}{
		{ledger, "database.0.db_name", "LEDGER"},
		{ledger, "database.0.freeform_tags.books", "open"},
		{ledger, "database.0.db_backup_config.0.recovery_window_in_days", 45.0},
		{"oci_database_autonomous_database.sandbox", "source", "CLONE_TO_REFRESHABLE"},
		{shop, "certificate_config.0.certificate_profile_type", "TLS_SERVER"},
		{shop, "certificate_config.0.subject.0.country", "NL"},
		{shop, "certificate_config.0.subject_alternative_names.0.value", "example.com"},
		{shop, "certificate_config.0.validity.0.time_of_validity_not_after", "2040-01-02T03:04:05Z"},
		{"certificate.kiosk", "certificate_config.0.csr_pem", ""},
		{"certificate_authority.root", "certificate_authority_config.0.subject.0.common_name", "Acme Root"},
		{"certificate_authority.root", "certificate_authority_config.0.issuer_certificate_authority_id", nil},
		{"ca_bundle.partners", "ca_bundle_pem", bundlePEM},
	} {
		got := model.Get(planned[want.address], want.path)
		if planned[want.address] == nil || got != want.value {
			bed.T.Errorf("%s would be created with %s = %#v, want %#v", want.address, want.path, got, want.value)
		}
	}
	if code := bed.Read("certificates.tf"); !strings.Contains(code, "certificate_authority.root.id") {
		bed.T.Errorf("a certificate does not refer to its issuer:\n%s", code)
	}
}
