package environment

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"
	scim "github.com/oracle/oci-go-sdk/v65/identitydomains"
	"github.com/oracle/oci-go-sdk/v65/ons"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/ocisim"
)

func TestANewKeyIsRefusedNowAndThen(t *testing.T) {
	bed := newBed(t)
	// Each of these is refused at its first tries. The provider's sixth read is the closing plan's.
	refusedTries := map[string][]int{"ListVcns": {1, 2, 3, 4}, "GetSubnet": {1, 2, 3, 4, 6}}
	var mu sync.Mutex
	tries := map[string]int{}
	bed.Sim.Intercept(func(call ocisim.Call) ocisim.Fault {
		mu.Lock()
		defer mu.Unlock()
		key := call.Op + call.Query.Get("compartmentId")
		tries[key]++
		if slices.Contains(refusedTries[call.Op], tries[key]) {
			return 401
		}
		return ocisim.Pass
	})
	wantExport(bed, apiKeyID(bed), exporting(bed))
	if got := bed.Sim.Calls()["GetSubnet"]; got != 7 {
		t.Errorf("the subnet was read %d times, want 5 for the export and 2 for the plan", got)
	}
}

func TestADeniedCallNamesItsStatement(t *testing.T) {
	const (
		rules         = "to use network-security-groups in tenancy where request.permission = 'NETWORK_"
		subscriptions = "to use ons-topics in tenancy where request.operation = 'GetSubscription'"
		others        = "to read all-resources in tenancy"
	)
	bed := newBed(t)
	vcn := ocisim.Find[core.Vcn](bed.Console, "main")
	c := bed.Console.Beside(vcn)
	c.AllowTCP(c.CreateNSG(vcn, "web"), ocisim.Anywhere, 443, "HTTPS")
	subscription := c.Subscribe(c.CreateTopic("pager", "Wakes somebody up"), "EMAIL", "ops@example.com")
	c.CreateMountTarget(ocisim.Find[core.Subnet](c, "web"), "files")
	bed.Tfsync("export", "--no-verify").Want(0)

	// Only the provider gets a subscription, and only one that has changed.
	ocisim.Edit(c, *subscription.Id, func(s *ons.Subscription) { s.FreeformTags = map[string]string{"team": "ops"} })
	for _, op := range []string{"ListNetworkSecurityGroupSecurityRules", "GetSubscription", "ListCpes"} {
		bed.Sim.Fail(op, 404)
	}
	for _, command := range [][]string{{"status"}, {"status", "--json"}, {"sync", "--no-verify"}} {
		bed.Tfsync(command...).Want(3).WantOutput(rules, subscriptions, others)
	}
	bed.In(t.TempDir()).Tfsync("export", "--no-verify", "--json").Want(3).WantOutput(rules, subscriptions, others)

	// The provider has other words for a 403, and for a call that is not the first of a read.
	bed.Sim.Intercept(func(call ocisim.Call) ocisim.Fault {
		if !fromProvider(call) {
			return ocisim.Pass
		}
		return map[string]ocisim.Fault{"GetPrivateIp": 404, "GetTopic": 403}[call.Op]
	})
	const needs = "; it needs the policy statement `Allow group tfsync "
	bed.In(t.TempDir()).Tfsync("export", "--no-verify").Want(3).
		WantOutput(rules, subscriptions, "Forbidden"+needs+others).
		WantOutput("GetPrivateIp: 404 NotAuthorizedOrNotFound" + needs + others)
}

// madeUpMembers are enough for a group: nothing looks a member up.
func madeUpMembers(n int) []*scim.User {
	users := make([]*scim.User, n)
	for i := range users {
		users[i] = &scim.User{Id: new(fmt.Sprintf("%032x", i))}
	}
	return users
}

func TestTheLimitsOfAFreeDomain(t *testing.T) {
	bed := newBed(t)
	c := bed.Console.CreateDomain("staff", "SECONDARY")
	var users []*scim.User
	for i := range 45 {
		users = append(users, c.CreateDomainUser(fmt.Sprintf("user%d@example.com", i)))
	}
	team := c.CreateDomainGroup("team", "A few", users[:2]...)
	c.CreateDomainGroup("everyone", "Too many for one reply", madeUpMembers(10_001)...)

	var account app.Account
	bed.Tfsync("export", "--type", "oci_identity_domains_*", "--no-verify", "--json").Want(0).JSON(&account)
	if got := account.Counts[catalog.Wanted]; got != 46 {
		t.Errorf("exported %d resources, want the users and one group", got)
	}
	i := slices.IndexFunc(account.Resources, func(r app.Seen) bool { return r.Name == "everyone" })
	if large := account.Resources[i]; large.Fate != catalog.Unsupported || !strings.Contains(large.Reason, "10,000") {
		t.Errorf("the large group is %s: %s", large.Fate, large.Reason)
	}
	bed.Tfsync("status").Want(0)

	// The members are still compared, although the list of groups has none.
	team.Members = team.Members[:1]
	c.Save(team)
	bed.Tfsync("status").Want(2).WantOutput("oci_identity_domains_group.team", "members")
}
