package recorded_test

import (
	"cmp"
	"encoding/json"
	"net/netip"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/containerengine"
	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/dns"
	"github.com/oracle/oci-go-sdk/v65/identity"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
	"github.com/tfsync/tfsync/internal/testbed/sample"
)

func TestMadeUpRepliesCanBeCreated(t *testing.T) {
	wantEachTypeCreated(t, sample.Path(t, "recorded"))
}

func TestRealRepliesCanBeCreated(t *testing.T) { wantEachTypeCreated(t, sample.Real(t, "recorded")) }

// wantEachTypeCreated applies the code of a recording to an empty tenancy.
func wantEachTypeCreated(t *testing.T, dir string) {
	t.Parallel()
	recording := readRecording(t, dir)
	fitTogether(recording)
	source := recordedBed(t, recording)
	var account app.Account
	source.Tfsync("export", "--no-import", "--no-verify", "--json").Want(0).JSON(&account)
	if err := os.Remove(source.Path("imports.tf")); err != nil {
		t.Fatal(err)
	}
	options := recording.Options()
	options.Name = "copy"
	takeCreates(options.Services)
	target := testbed.New(t, func(s *ocisim.Sim) { s.Console().AddBuiltins() },
		testbed.WithSim(options), recordedProviderServices(source.Sim.Packages()...)).In(source.Dir)
	addWhatIsOutside(target)
	const secretsFile = "secrets.auto.tfvars"
	target.Write(secretsFile, strings.ReplaceAll(target.Files()[secretsFile], `= ""`, `= "Made_Again_2024"`))

	result := target.TryApply("-refresh=false")
	for _, refusal := range result.Refusals {
		if !slices.ContainsFunc(expectedRefusals(), func(sign string) bool {
			return regexp.MustCompile(sign).MatchString(refusal.Error())
		}) {
			t.Error(refusal)
		}
	}
	// The API's errors start with their status.
	for _, own := range regexp.MustCompile(`(?m)^Error: \D.*$`).FindAllString(result.Stderr, -1) {
		t.Error(own)
	}
	created := createdTypes(target)
	for _, seen := range account.Resources {
		if seen.Address != "" && seen.Irreplaceable == "" && created[seen.Type] == 0 {
			t.Errorf("%s was not created, nor any other of its type", seen.Address)
		}
	}
	t.Logf("%d types were created", len(created))
}

// expectedRefusals are no fault of the code.
func expectedRefusals() []string {
	return []string{
		// These are marked as ones that cannot be made again.
		`^POST \S+/images .*NotSimulated`,
		`^CreateBootVolume .*sourceDetails.id is required`,
		`^CreateDbSystem .*dbHome.dbVersion is required`,
		// Some were recorded only as an item of a list.
		`^CreateInstanceConfiguration .*instanceDetails is required`,
		// The recording has one volume on two servers, at different times.
		`^Create(Instance|VolumeAttachment) .* is attached already`,
	}
}

// fitTogether mends what no tenancy could hold, since the recorded objects never existed together.
func fitTogether(r *ocisim.Recording) {
	for _, e := range r.Entries {
		// Hardly any tag's definition was recorded.
		for _, reply := range []map[string]any{e.Body, e.Summary} {
			if reply["definedTags"] != nil {
				reply["definedTags"] = map[string]any{}
			}
		}
	}
	for _, subnet := range r.In("subnets") {
		vcn := r.Find(subnet.Text("vcnId"))
		if vcn == nil {
			continue
		}
		// What a subnet uses must be in its VCN, so nothing outside the code can stand in for it.
		for _, link := range []string{"dhcpOptionsId", "routeTableId", "securityListIds"} {
			id := cmp.Or(subnet.Text(link), model.Text(subnet.Body, link+".0"))
			if r.Find(id) == nil {
				delete(subnet.Body, link)
			}
		}
		if !netip.MustParsePrefix(vcn.Text("cidrBlock")).Overlaps(netip.MustParsePrefix(subnet.Text("cidrBlock"))) {
			vcn.Body["cidrBlocks"] = []any{vcn.Text("cidrBlock"), subnet.Text("cidrBlock")}
		}
	}
}

// addWhatIsOutside gives each variable that names an object one of that type in the target.
func addWhatIsOutside(target *testbed.Bed) {
	c := target.Console
	vcn := c.CreateVCN("outside", "10.0.0.0/8", "outside")
	namespace := ocisim.Add(c, &identity.TagNamespace{Name: new("outside"), Description: new("Not in the code")})
	ocid := regexp.MustCompile(`ocid1\.([\w-]+)\.[\w.-]+`)
	target.Write("terraform.tfvars", ocid.ReplaceAllStringFunc(target.Read("terraform.tfvars"), func(id string) string {
		name := id[len(id)-8:]
		switch ocid.FindStringSubmatch(id)[1] {
		case "compartment":
			return c.Compartment(name, "Not in the code").CompartmentID()
		case "vcn":
			return *c.CreateVCN(name, "10.0.0.0/8", "v"+name).Id
		case "subnet":
			return *c.CreateSubnet(vcn, &core.Subnet{DisplayName: &name, CidrBlock: new("10.0.0.0/8")}).Id
		case "dns-zone":
			return *ocisim.Add(c, &dns.Zone{Name: new(name + ".example"), ZoneType: "PRIMARY"}).Id
		case "cluster":
			return *ocisim.Add(c, &containerengine.Cluster{Name: &name, VcnId: vcn.Id}).Id
		case "drg":
			return *c.CreateDRG(name).Id
		case "image":
			return *ocisim.Add(c, &core.Image{DisplayName: &name}).Id
		case "volume":
			return *c.CreateVolume(name, 1, 50).Id
		case "volumebackuppolicy":
			return *c.OracleBackupPolicy("gold").Id
		case "instancepool":
			return *ocisim.Add(c, &core.InstancePool{DisplayName: &name}).Id
		case "onstopic":
			return *c.CreateTopic(name, "Not in the code").TopicId
		case "tagdefinition":
			return *c.CreateTag(namespace, name, "Not in the code").Id
		case "key":
			return *c.CreateKey(c.CreateVault(name, "DEFAULT"), name, "AES", 32).Id
		}
		return id
	}))
}

func createdTypes(target *testbed.Bed) map[string]int {
	var state struct {
		Resources []struct {
			Type      string
			Instances []struct{ Status string }
		}
	}
	if err := json.Unmarshal([]byte(target.Read("terraform.tfstate")), &state); err != nil {
		target.T.Fatal(err)
	}
	created := map[string]int{}
	for _, resource := range state.Resources {
		for _, instance := range resource.Instances {
			if instance.Status != "tainted" {
				created[resource.Type]++
			}
		}
	}
	return created
}
