package workbook

import (
	"bytes"
	"fmt"
	"iter"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/workbook/table"
)

// continuation is a backslash at the end of a line, which goes on in the next one.
var continuation = regexp.MustCompile(`\\\n\t*`)

func linesOf(text string) iter.Seq[string] {
	return strings.Lines(continuation.ReplaceAllString(strings.TrimSpace(text), ""))
}

// typed builds a workbook from lines. One that starts with # names a sheet, and
// the others are its rows, with | between cells.
func typed(t testing.TB, text string) []byte {
	t.Helper()
	book := excelize.NewFile()
	sheet, row := "", 0
	for line := range linesOf(text) {
		var err error
		if name, ok := strings.CutPrefix(strings.TrimSpace(line), "#"); ok {
			sheet = name
			row = 0
			_, err = book.NewSheet(sheet)
		} else {
			row++
			err = book.SetSheetRow(sheet, fmt.Sprint("A", row), new(strings.Split(strings.TrimSpace(line), "|")))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return saved(t, book)
}

func saved(t testing.TB, book *excelize.File) []byte {
	t.Helper()
	data, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func opened(t *testing.T, data []byte) *excelize.File {
	t.Helper()
	book, err := excelize.OpenReader(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return book
}

// cellEdit replaces the text of the one cell of a sheet that has it.
type cellEdit struct{ sheet, old, new string }

func retype(t *testing.T, book *excelize.File, edits []cellEdit) {
	t.Helper()
	for _, edit := range edits {
		found, _ := book.SearchSheet(edit.sheet, edit.old)
		if len(found) != 1 || book.SetCellValue(edit.sheet, found[0], edit.new) != nil {
			t.Fatalf("%s has %s in %v", edit.sheet, edit.old, found)
		}
	}
}

// mistake replaces some text of good rows, and names the cell to blame.
type mistake struct{ old, new, where string }

func wantOneErrorEach(t *testing.T, rows string, cases []mistake) {
	t.Helper()
	for _, c := range cases {
		errs := read(t, typed(t, strings.Replace(rows, c.old, c.new, 1)), nil).Errors()
		if len(errs) != 1 || errs[0].Where() != c.where {
			t.Errorf("%s gives %v, want one error at %s", c.new, errs, c.where)
		}
	}
}

// removeEnd makes a sheet's sample rows count.
func removeEnd(t *testing.T, book *excelize.File, sheet string) {
	t.Helper()
	rows, _ := book.GetRows(sheet)
	if i := slices.IndexFunc(rows, func(row []string) bool { return len(row) > 0 && table.IsEnd(row[0]) }); i >= 0 {
		if err := book.SetCellValue(sheet, fmt.Sprint("A", i+1), ""); err != nil {
			t.Fatal(err)
		}
	}
}

// wantValues checks lines of the form "type.label path = value".
func wantValues(t *testing.T, e *model.Estate, lines string) {
	t.Helper()
	for line := range linesOf(lines) {
		where, want, _ := strings.Cut(strings.TrimSpace(line), " = ")
		address, path, _ := strings.Cut(where, " ")
		i := slices.IndexFunc(e.Resources, func(r *model.Resource) bool { return r.Address.String() == "oci_"+address })
		if i < 0 {
			t.Errorf("there is no %s", address)
			continue
		}
		var got strings.Builder
		model.Walk(model.Get(e.Resources[i].Config, path), func(_ model.Path, leaf any) {
			switch v := leaf.(type) {
			case model.Ref:
				fmt.Fprintf(&got, "<%s.%s>", v.To.Label(), v.Attr)
			case model.Input:
				fmt.Fprintf(&got, "<var %s>", e.Variables[v.Name].Title)
			case model.Secret:
				fmt.Fprintf(&got, "<secret %s>", v.Value)
			default:
				fmt.Fprint(&got, v)
			}
		})
		if got.String() != want {
			t.Errorf("%s is %s, want %s", where, &got, want)
		}
	}
}

const serviceRows = `
#Compartments
Region|Name|Parent Compartment
Ashburn|ops|root
#VCNs
Region|Compartment Name|VCN Name|CIDR Blocks
Ashburn|ops|hub|10.0.0.0/16
#Users
Region|User Name|Family Name|Enable Capabilities|Domain Name|Defined Tags
Ashburn|audit@example.org|Audit|api_keys|ops@partners|Ops.Team=a
Ashburn|audit@example.org||api_keys|DEFAULT
#Groups
Region|Name|Domain Name|Members|Matching Rule
Ashburn|auditors|partners|audit@example.org
Ashburn|auditors||audit@example.org
Ashburn|scanners|partners||ANY {instance.id = 'x'}
#NetworkSources
Region|Name|Public Networks|OCI Networks
Ashburn|offices|203.0.113.0/24|10.0.1.0/24, 10.0.2.0/24;192.168.0.0/24
#Budgets
Region|Name|Scope|Target|Schedule|Amount|Budget Start Date|Budget End Date|Alert Rules
Ashburn|launch|compartment|ops|single_use|10|45444|2024/6/11|actual:: 70.0 %
||||||||FORECAST::20
#KMS
Region|Vault Compartment Name|Vault Display Name|Vault type|Key Display Name|Algorithm|Length in bits
Ashburn|ops|keys|default|data|AES|256
||||signing|ECDSA|521
#ADB
Region|Compartment Name|ADB Display Name|DB Name|Admin Password|CPU Detail|Data Storage Size|Database Workload
Ashburn|ops|shop|SHOP|ocid1.vaultsecret.oc1.iad.a|ecpu::2|GB::20|atp
#EXA-DBHomes
Region|Exadata Infra Display Name|VM Cluster Display Name|DB Home Name|DB Version
Ashburn|rack|one|home|19.0.0.0
Ashburn|rack|two|home|19.0.0.0
#EXA-CDBs
Region|Exadata Infra Display Name|VM Cluster Display Name|DB Home Name|CDB Name|Admin Password
Ashburn|rack|two|home|LEDGER|ocid1.vaultsecret.oc1.iad.a
#MySQL-Configurations
Region|Compartment Name|Display Name|Shape Name|users_variable_name|users_variable_value
Ashburn|ops|tuned|MySQL.2|BINLOG_ROW_METADATA_FULL|FULL
||||max_connections|500
||||autocommit|off
#Notifications
Region|Compartment Name|Topic|Protocol|Endpoint
Ashburn|ops|alerts|email|ops@example.com
Ashburn|ops|alerts|Slack|https://hooks.example.com/T0KEN
#Events
Region|Compartment Name|Event Name|Action Type|Service Name|Resource|Additional Data|Topic
Ashburn|ops|watch|ONS|virtualnetwork|deletevcn|{"resourceId":["${var.watched}"]}|alerts
Ashburn|ops|watch|ONS|virtualnetwork|updatevcn||alerts
Ashburn|ops|watch|FAAS|virtualnetwork|updatevcn||tidy::ocid1.fnfunc.oc1.iad.a
#ServiceConnectors
Region|Compartment Name|Display Name|Source Kind|Target Kind|Source Log Group Names|Target Topic Name
Ashburn|ops|audit|logging|notifications|root&Audit_In_Subcompartment, ops@flows@web|ops@alerts
`

func TestServiceSheetsReadTypedRows(t *testing.T) {
	e := wantNoErrors(t, read(t, typed(t, serviceRows), nil))
	wantValues(t, e, `
		identity_domains_user.audit_example_org idcs_endpoint = <var partners>
		identity_domains_user.audit_example_org emails.1.value = audit@example.org
		identity_domains_user.audit_example_org \
			urnietfparamsscimschemasoracleidcsextension_oci_tags.0.defined_tags.0.namespace = Ops
		identity_domains_user.audit_example_org \
			urnietfparamsscimschemasoracleidcsextensioncapabilities_user.0.can_use_db_credentials = false
		identity_user.audit_example_org name = audit@example.org
		identity_domains_group.auditors members.0.ocid = <audit_example_org.ocid>
		identity_domains_dynamic_resource_group.scanners attribute_sets = all
		identity_network_source.offices virtual_source_list.0.vcn_id = <hub.id>
		identity_network_source.offices virtual_source_list.1.vcn_id = <var of 192.168.0.0/24>
		budget_budget.launch targets = <ops.id>
		budget_budget.launch start_date = 2024-06-01T00:00:00Z
		budget_budget.launch end_date = 2024-06-11T00:00:00Z
		budget_alert_rule.launch_actual_70 threshold_type = PERCENTAGE
		budget_alert_rule.launch_forecast_20 threshold_type = ABSOLUTE
		kms_key.signing key_shape.0.length = 66
		kms_key.signing management_endpoint = <keys.management_endpoint>
		database_autonomous_database.shop admin_password = <nil>
		database_autonomous_database.shop secret_id = ocid1.vaultsecret.oc1.iad.a
		database_autonomous_database.shop data_storage_size_in_gb = 20
		database_database.ledger database.0.admin_password = <secret >
		mysql_mysql_configuration.tuned variables.0.binlog_row_metadata = FULL
		mysql_mysql_configuration.tuned variables.0.autocommit = false
		ons_subscription.alerts_email endpoint = ops@example.com
		ons_subscription.alerts_slack endpoint = <secret https://hooks.example.com/T0KEN>
		events_rule.watch condition = {"eventType":["com.oraclecloud.virtualnetwork.deletevcn",\
			"com.oraclecloud.virtualnetwork.updatevcn"],"data":{"resourceId":["<var >"]}}
		events_rule.watch actions.0.actions.1.function_id = ocid1.fnfunc.oc1.iad.a
		sch_service_connector.audit source.0.log_sources.0.log_group_id = _Audit_Include_Subcompartment
		sch_service_connector.audit source.0.log_sources.1.log_id = <var web>`)

	ledger := e.ByAddress()[model.Address{Type: "oci_database_database", Name: "ledger"}]
	home := e.ByAddress()[ledger.References()[0]]
	if e.Variables[home.Config["vm_cluster_id"].(model.Input).Name].Title != "two" {
		t.Errorf("the database is in the home on %v", home.Config["vm_cluster_id"])
	}
	wantSame(t, e, wantNoErrors(t, read(t, write(t, e, nil), e)))
}

func TestServiceSheetsReadEdits(t *testing.T) {
	e := wantNoErrors(t, read(t, typed(t, serviceRows), nil))
	book := opened(t, write(t, e, nil))
	retype(t, book, []cellEdit{
		{"Events", "updatevcn", "createvcn"},
		{"MySQL-Configurations", "500", "900"},
		{"Users", "Ops.Team=a", "Ops.Team=b;Ops.Site=c"},
		{"ADB", "GB::20", "1"},
		{"Budgets", "FORECAST::20", "FORECAST::90%"},
	})
	if found, _ := book.SearchSheet("Notifications", "T0KEN", true); len(found) > 0 {
		t.Errorf("the webhook's URL is in %v", found)
	}
	wantValues(t, wantNoErrors(t, read(t, saved(t, book), e)), `
		events_rule.watch condition = {"eventType":["com.oraclecloud.virtualnetwork.deletevcn",\
			"com.oraclecloud.virtualnetwork.createvcn"],"data":{"resourceId":["<var >"]}}
		mysql_mysql_configuration.tuned variables.0.max_connections = 900
		mysql_mysql_configuration.tuned variables.0.autocommit = false
		identity_domains_user.audit_example_org \
			urnietfparamsscimschemasoracleidcsextension_oci_tags.0.defined_tags.0.value = b
		identity_domains_user.audit_example_org \
			urnietfparamsscimschemasoracleidcsextension_oci_tags.0.defined_tags.1.key = Site
		database_autonomous_database.shop data_storage_size_in_gb = <nil>
		database_autonomous_database.shop data_storage_size_in_tbs = 1
		budget_alert_rule.launch_forecast_20 threshold_type = PERCENTAGE
		ons_subscription.alerts_slack endpoint = <secret https://hooks.example.com/T0KEN>`)
}

func TestServiceSheetsNameBadCells(t *testing.T) {
	wantOneErrorEach(t, serviceRows, []mistake{
		{"2024/6/11", "06/11/2024", "Budgets!H2"},
		{"ECDSA|521", "ECDSA|66", "KMS!G3"},
		{"max_connections", "max_conections", "MySQL-Configurations!E3"},
		{`{"resourceId":[`, `{resourceId:[`, "Events!G2"},
		{"ecpu::2", "vcpu::2", "ADB!F2"},
		{"auditors|partners|audit@", "auditors|partners|nobody@", "Groups!D2"},
	})
}

// The rows below <END> are CD3's own examples of its grammar. They name things
// that the templates lack, which is the only fault allowed here.
func TestServiceSheetsReadCD3Samples(t *testing.T) {
	skipUnderShort(t)
	for _, name := range []string{
		"CD3-CIS-template.xlsx", "CD3-CIS-ManagementServices-template.xlsx", "older/CD3-CIS-template-v12.1.xlsx",
	} {
		t.Run(filepath.Base(name), func(t *testing.T) {
			book := opened(t, realWorkbook(t, name))
			for _, sheet := range []string{
				"ADB", "EXA-Infra", "EXA-VMClusters", "EXA-DBHomes", "EXA-CDBs", "EXA-PDBs", "KMS", "MySQL-DBSystems",
				"MySQL-Configurations", "Notifications", "ServiceConnectors",
			} {
				removeEnd(t, book, sheet)
			}
			for _, p := range read(t, saved(t, book), nil).Errors() {
				if !strings.HasPrefix(p.Cause, "there is no ") {
					t.Error(p)
				}
			}
		})
	}
}
