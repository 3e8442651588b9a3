package sync

// These tests cover what a review is told of each change: its risk, and who made it.

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/identity"
	"github.com/oracle/oci-go-sdk/v65/objectstorage"

	"github.com/tfsync/tfsync/internal/oci/auditlog"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

func estate(s *ocisim.Sim) {
	s.Console().AddBuiltins()
	ocisim.Small(s)
	vcn := ocisim.Find[core.Vcn](s.Console(), "main")
	c := s.Console().Beside(vcn)
	c.CreateSecurityList(vcn, "inside", ocisim.IngressTCP("10.0.0.0/16", 22))
	c.CreateBucket("reports")
	ocisim.Add(c, &identity.Policy{
		Name: new("team"), Description: new("The team"),
		Statements: []string{"Allow group team to read instances in compartment app"},
	})
	s.Console().CreateUser(&identity.User{Name: new("intern"), Description: new("An intern")})
}

// night has several people at work, some of them on one object.
func night(bed *testbed.Bed) {
	as := func(name string) ocisim.Console {
		return bed.Console.Beside(ocisim.Find[core.Vcn](bed.Console, "main")).As(name + "@example.com")
	}
	ocisim.Edit(as("ana"), "inside", func(l *core.SecurityList) {
		l.IngressSecurityRules = append(l.IngressSecurityRules, ocisim.IngressTCP(ocisim.Anywhere, 3389))
	})
	ocisim.Edit(as("tagger"), "inside", func(l *core.SecurityList) { l.FreeformTags = map[string]string{"a": hostile} })
	as("ben").AllowTCP(ocisim.Find[core.NetworkSecurityGroup](bed.Console, "web"), ocisim.Anywhere, 22, "SSH")
	ocisim.Edit(as("cy"), "reports", func(b *objectstorage.Bucket) { b.PublicAccessType = "ObjectRead" })
	ocisim.Edit(as("tagger"), "reports", func(b *objectstorage.Bucket) { b.FreeformTags = map[string]string{"a": "b"} })
	ocisim.Edit(as("dee"), "team", func(p *identity.Policy) {
		p.Statements = append(p.Statements, anyUser)
	})
	ocisim.Add(as("eve").In(bed.Sim.TenancyID()), &identity.UserGroupMembership{
		UserId:  ocisim.Find[identity.User](bed.Console, "intern").Id,
		GroupId: ocisim.Find[identity.Group](bed.Console, "Administrators").Id,
	})
	as("fay").Delete(ocisim.Where[core.VolumeBackupPolicyAssignment](bed.Console)[0])
	subnet := ocisim.Find[core.Subnet](bed.Console, "web")
	as("gil").Launch(ocisim.Server{Name: "gpu", Subnet: subnet, Shape: "VM.GPU.A10.1"})
	vnic := bed.Console.PrimaryVNIC(ocisim.Find[core.Instance](bed.Console, "web-1"))
	vnic.HostnameLabel = new("www")
	as("hal").Save(vnic)

	// An autoscaler or a script can write all night, and everyone reads.
	volume := ocisim.Find[core.Volume](bed.Console, "data")
	for i := range 3000 {
		volume.FreeformTags = map[string]string{"beat": strconv.Itoa(i)}
		as("script").Save(volume)
		as("reader").View(subnet)
		as("reader").View(vnic)
	}
}

const (
	hostile = "@everyone | `x` </details><img src=x>"
	anyUser = "Allow any-user to manage all-resources in compartment app"
)

type reviewedChange struct {
	Address, Risk string
	By            *struct {
		Who, How string
		When     time.Time
	}
}

// risksAndActors returns "risk | who, how" by address, and checks the order and the times.
func risksAndActors(t *testing.T, r testbed.Result) map[string]string {
	t.Helper()
	var out struct{ Changes []reviewedChange }
	r.JSON(&out)
	got := map[string]string{}
	for i, c := range out.Changes {
		if i > 0 && c.Risk != "" && out.Changes[i-1].Risk == "" {
			t.Errorf("%s is risky, and follows a change that is not", c.Address)
		}
		got[c.Address] = c.Risk + " |"
		if c.By == nil {
			continue
		}
		got[c.Address] += " " + strings.TrimSuffix(c.By.Who, "@example.com") + ", " + c.By.How
		if c.By.How != "" && time.Since(c.By.When).Abs() > time.Hour {
			t.Errorf("%s was changed at %s", c.Address, c.By.When)
		}
	}
	return got
}

func TestANightOfChanges(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, estate)
	bed.Tfsync("export", "--no-verify").Want(0)
	bed.Tfsync("status").Want(0)
	if calls := bed.Sim.Calls()["SearchLogs"]; calls > 0 {
		t.Errorf("with nothing changed, the audit log was asked %d times", calls)
	}
	night(bed)

	got := risksAndActors(t, bed.Tfsync("status", "--json", "--markdown", "drift.md", "--html", "drift.html").Want(2))
	const (
		rule       = "oci_core_network_security_group_security_rule.web_ingress_tcp_22_any"
		membership = "oci_identity_user_group_membership.administrators_intern"
		assignment = "oci_core_volume_backup_policy_assignment.data"
	)
	want := map[string]string{
		"oci_core_security_list.inside":    "opens TCP 3389 to 0.0.0.0/0 | ana, console",
		rule:                               "opens TCP 22 to 0.0.0.0/0 | ben, console",
		"oci_objectstorage_bucket.reports": "makes the bucket public | cy, console",
		"oci_identity_policy.team":         "widens a policy: " + anyUser + " | dee, console",
		membership:                         "adds a member to the administrators' group Administrators | eve, console",
		assignment:                         "removes a volume's backup policy | fay, console",
		"oci_core_instance.gpu":            " | gil, console",
		"oci_core_instance.web_1":          " | hal, console",
		"oci_core_volume.data":             " | script, console",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if calls := bed.Sim.Calls()["SearchLogs"]; calls > auditlog.MostCalls/2 {
		t.Errorf("the audit log was asked %d times", calls)
	}
	for _, name := range []string{"drift.md", "drift.html"} {
		for _, text := range []string{"acme", "ingress tcp 3389 from 0.0.0.0/0", "ana@example.com", "VM.GPU.A10.1"} {
			if !strings.Contains(bed.Read(name), text) {
				t.Errorf("%s lacks %q", name, text)
			}
		}
	}

	t.Run("without the permission", func(t *testing.T) {
		defer bed.Sim.Fail("SearchLogs", http.StatusNotFound)()
		result := bed.For(t).Tfsync("status", "--json").Want(2).WantOutput("it needs the policy statement")
		got := risksAndActors(t, result)
		if got["oci_core_instance.gpu"] != " | default/platform-admin, " || got["oci_core_instance.web_1"] != " |" {
			t.Errorf("want only the CreatedBy tag of what is new, got %q", got)
		}
	})
	t.Run("a file of the user's is no report", func(t *testing.T) {
		bed := bed.For(t)
		bed.Write("notes.md", "# Mine")
		bed.Tfsync("status", "--markdown", "notes.md").Want(1).WantOutput("is not a tfsync report")
		bed.Tfsync("status", "--markdown", "nowhere/drift.md").Want(1).WantOutput("--markdown", "nowhere")
	})

	synced := bed.Tfsync("sync", "--yes", "--no-verify", "--skip", "*.inside", "--markdown", "drift.md").Want(2)
	_, repeated, _ := strings.Cut(synced.Stdout, "Risky changes that this sync took:\n")
	if strings.Count(repeated, "\n") != 5 || !strings.Contains(repeated, "makes the bucket public (by cy@") {
		t.Errorf("the sync ends with:\n%s", repeated)
	}
	if !strings.Contains(bed.Read("drift.md"), "changed, **skipped** | `oci_core_security_list.inside`") {
		t.Errorf("the report does not say what was skipped:\n%s", bed.Read("drift.md"))
	}
	// What was skipped is older than the last sync now.
	const list = "oci_core_security_list.inside"
	if got := risksAndActors(t, bed.Tfsync("status", "--json").Want(2)); got[list] != want[list] {
		t.Errorf("after the sync: %q", got)
	}
	for name, content := range bed.Files() {
		// State has what the provider reads, and so the CreatedBy tags.
		if !strings.HasPrefix(name, "drift.") && !strings.Contains(name, "tfstate") && people.MatchString(content) {
			t.Errorf("%s names %s", name, people.FindString(content))
		}
	}
}

var people = regexp.MustCompile(`(ana|ben|cy|dee|eve|fay|gil|hal|tagger|script)@example|platform-admin`)

func TestAnApplyAndALogThatLags(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Tiny)
	rename := func(c ocisim.Console, from, to string) {
		ocisim.Edit(c, from, func(s *core.Subnet) { s.DisplayName = &to })
	}
	rename(bed.Console.As("earlier"), "web", "front")
	rename(bed.Console.As("earlier"), "front", "web")
	bed.Tfsync("export", "--no-verify").Want(0)

	// Another checkout applies a change of its own.
	other := bed.In(t.TempDir())
	other.Tfsync("export", "--no-verify").Want(0)
	for name, content := range other.Files() {
		if strings.HasSuffix(name, ".tf") && strings.Contains(content, `= "internet"`) {
			other.Replace(name, `= "internet"`, `= "outside"`)
		}
	}
	other.Apply()
	bed.Sim.SetAuditLag(time.Hour)
	rename(bed.Console.As("now"), "web", "front")

	want := map[string]string{
		"oci_core_internet_gateway.internet": " | pipeline, Terraform", "oci_core_subnet.web": " |",
	}
	if diff := cmp.Diff(want, risksAndActors(t, bed.Tfsync("status", "--json").Want(2))); diff != "" {
		t.Error(diff)
	}
}
