package ocisim_test

import (
	"encoding/json"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/common"
	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/identity"

	"github.com/tfsync/tfsync/internal/ocisim"
)

// writer sends raw JSON, since the SDK refuses some mistakes before they reach the API.
type writer struct {
	t      *testing.T
	sim    *ocisim.Sim
	client *http.Client
	proxy  *ocisim.WriteProxy
}

func startWriter(t *testing.T, fixture ocisim.Fixture) writer {
	sim := start(t, fixture, ocisim.Options{})
	proxy, err := sim.OpenWriteProxy()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(proxy.Close)
	return writer{t: t, sim: sim, client: proxy.HTTPClient(), proxy: proxy}
}

type fields = map[string]any

// send makes a call such as "POST /vcns" to the core API in Ashburn, or to a whole URL.
func (w writer) send(call string, body any) (status int, reply fields) {
	w.t.Helper()
	method, url, _ := strings.Cut(call, " ")
	if strings.HasPrefix(url, "/") {
		url = "https://iaas.us-ashburn-1.oraclecloud.com/20160918" + url
	}
	request, err := http.NewRequest(method, url, strings.NewReader(string(ocisim.JSON(body).Body)))
	if err != nil {
		w.t.Fatal(err)
	}
	if err := common.DefaultRequestSigner(w.sim.ConfigurationProvider()).Sign(request); err != nil {
		w.t.Fatal(err)
	}
	response, err := w.client.Do(request)
	if err != nil {
		w.t.Fatal(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusNoContent {
		if err := json.NewDecoder(response.Body).Decode(&reply); err != nil {
			w.t.Fatal(err)
		}
	}
	return response.StatusCode, reply
}

func snapshot(sim *ocisim.Sim) (all []string) {
	for _, o := range sim.Console().Objects() {
		all = append(all, string(ocisim.JSON(o.Model).Body))
	}
	return all
}

type refusalCase struct {
	name, call string
	body       fields
	status     int
	message    string
}

func wantRefusals(t *testing.T, w writer, cases []refusalCase) {
	before := snapshot(w.sim)
	for _, c := range cases {
		status, reply := w.send(c.call, c.body)
		if message, _ := reply["message"].(string); status != c.status || !strings.Contains(message, c.message) {
			t.Errorf("%s: want %d and %q, got %d %v", c.name, c.status, c.message, status, reply)
		}
	}
	if !reflect.DeepEqual(before, snapshot(w.sim)) {
		t.Error("a refused write changed the tenancy")
	}
	if got := len(w.proxy.Refusals()); got != len(cases) {
		t.Errorf("%d refusals were recorded of %d", got, len(cases))
	}
}

func TestBadRequestsAreRefused(t *testing.T) {
	w := startWriter(t, ocisim.Small)
	c := w.sim.Console()
	root := c.CompartmentID()
	vcn := *ocisim.Find[core.Vcn](c, "main").Id
	deleted := c.CreateVCN("deleted", "10.0.0.0/16", "")
	c.DeleteVCN(deleted)
	remote := c.InRegion(ocisim.Phoenix).CreateVCN("remote", "10.0.0.0/16", "")
	subnet := func(vcn, cidr string) fields { return fields{"compartmentId": root, "vcnId": vcn, "cidrBlock": cidr} }
	table := func(rule fields) fields {
		return fields{"compartmentId": root, "vcnId": vcn, "routeRules": []fields{rule}}
	}
	gateway := *ocisim.Find[core.InternetGateway](c, "internet").Id

	wantRefusals(t, w, []refusalCase{
		{"missing field", "POST /subnets", fields{"compartmentId": root}, 400, "vcnId is required"},
		{"missing list", "POST /dhcps", fields{"compartmentId": root, "vcnId": vcn}, 400, "options is required"},
		{"missing nested field", "POST /routeTables", table(fields{}),
			400, "routeRules[0].networkEntityId is required"},
		{"unknown enum value", "POST /publicIps", fields{"compartmentId": root, "lifetime": "LONG"}, 400, "LONG"},
		{"unknown nested enum value", "POST /routeTables",
			table(fields{"networkEntityId": gateway, "destinationType": "MOON"}), 400, "MOON"},
		{"unknown variant", "POST /volumeAttachments", fields{"type": "usb"}, 400, `"usb" is unknown`},
		{"unknown nested variant", "POST /dhcps",
			fields{"compartmentId": root, "vcnId": vcn, "options": []fields{{"type": "Time"}}}, 400, "unknown type"},
		{"link to nothing", "POST /subnets", subnet(c.OCID("vcn"), "10.0.2.0/24"), 404, "vcnId leads to nothing"},
		{"link to something deleted", "POST /subnets", subnet(*deleted.Id, "10.0.2.0/24"), 404, "leads to nothing"},
		{"nested link to nothing", "PUT /routeTables/" + *ocisim.Find[core.Vcn](c, "main").DefaultRouteTableId,
			table(fields{"networkEntityId": c.OCID("natgateway")}), 404, "networkEntityId leads to nothing"},
		{"link to another type", "POST /subnets", subnet(gateway, "10.0.2.0/24"), 400, "not the OCID of a vcn"},
		{"link that is no OCID", "POST /subnets", subnet("main", "10.0.2.0/24"), 400, "not the OCID of a vcn"},
		{"move to nowhere", "POST /vcns/" + vcn + "/actions/changeCompartment",
			fields{"compartmentId": c.InRegion("").OCID("compartment")}, 404, "leads to nothing"},
		{"OCID of another region", "POST /subnets", subnet(*remote.Id, "10.0.2.0/24"), 404, "another region"},
		{"object of another region", "DELETE /vcns/" + *remote.Id, nil, 404, "nothing is at"},
		{"domain of another region", "POST /volumes",
			fields{"compartmentId": root, "availabilityDomain": c.InRegion(ocisim.Phoenix).AD(1)},
			404, "no availability"},
		{"undefined tag", "PUT /vcns/" + vcn, fields{"definedTags": ocisim.Tags("No", "Such", "tag")}, 400, "No.Such"},
		{"overlapping block", "POST /subnets", subnet(vcn, "10.0.1.128/25"), 400, "overlaps"},
		{"block outside the VCN", "POST /subnets", subnet(vcn, "10.9.0.0/24"), 400, "not within"},
		{"name that is taken", "POST https://identity.us-ashburn-1.oraclecloud.com/20160918/compartments",
			fields{"compartmentId": root, "name": "APP", "description": "Again"}, 409, "already exists"},
		{"identity away from home", "POST https://identity.us-phoenix-1.oraclecloud.com/20160918/groups",
			fields{"compartmentId": root, "name": "a", "description": "b"}, 403, "home region"},
		{"write that is not simulated", "POST /crossConnects", fields{}, 400, "does not take this write"},
	})
}

func TestWhatIsInUseCannotBeDeleted(t *testing.T) {
	w := startWriter(t, ocisim.Small)
	c := w.sim.Console()
	vcn := ocisim.Find[core.Vcn](c, "main")
	subnet := "DELETE /subnets/" + *ocisim.Find[core.Subnet](c, "web").Id
	volume := "DELETE /volumes/" + *ocisim.Find[core.Volume](c, "data").Id
	wantRefusals(t, w, []refusalCase{
		{"VCN", "DELETE /vcns/" + *vcn.Id, nil, 409, "in use by Subnet"},
		{"default", "DELETE /routeTables/" + *vcn.DefaultRouteTableId, nil, 409, "in use by Vcn"},
		{"subnet", subnet, nil, 409, "in use by Vnic"},
		{"volume", volume, nil, 409, "attached"},
		{"gateway", "DELETE /internetGateways/" + *ocisim.Find[core.InternetGateway](c, "internet").Id,
			nil, 409, "in use by RouteTable"},
		{"NSG", "DELETE /networkSecurityGroups/" + *ocisim.Find[core.NetworkSecurityGroup](c, "web").Id,
			nil, 409, "in use by Vnic"},
		{"compartment", "DELETE https://identity.us-ashburn-1.oraclecloud.com/20160918/compartments/" +
			*ocisim.Find[identity.Compartment](c, "app").Id, nil, 409, "in use by"},
	})

	server := ocisim.Find[core.Instance](c, "web-1")
	for _, call := range []string{"DELETE /instances/" + *server.Id + "?preserveBootVolume=true", subnet, volume} {
		if status, reply := w.send(call, nil); status != http.StatusNoContent {
			t.Errorf("%s: %d %v", call, status, reply)
		}
	}
	ocisim.Find[core.BootVolume](c, "web-1 (Boot Volume)")
}

func TestAnUpdateKeepsWhatItLeavesOut(t *testing.T) {
	w := startWriter(t, ocisim.Small)
	server := ocisim.Edit(w.sim.Console(), "web-1", func(i *core.Instance) {
		i.FreeformTags = map[string]string{"a": "1"}
	})
	w.send("PUT /instances/"+*server.Id, fields{"shapeConfig": fields{"ocpus": 4}, "freeformTags": fields{"b": "2"}})
	if config := server.ShapeConfig; *config.Ocpus != 4 || *config.Vcpus != 8 || *config.MemoryInGBs != 16 {
		t.Errorf("the shape's configuration is %v", config)
	}
	if !reflect.DeepEqual(server.FreeformTags, map[string]string{"b": "2"}) || *server.DisplayName != "web-1" {
		t.Errorf("want the tags replaced and the name kept, got %v", server)
	}
}

func TestOnlyTheWriteProxyTakesWrites(t *testing.T) {
	w := startWriter(t, ocisim.Tiny)
	rename := "PUT /vcns/" + *ocisim.Find[core.Vcn](w.sim.Console(), "main").Id
	if status, _ := w.send(rename, fields{"displayName": "first"}); status != http.StatusOK || len(w.sim.Writes()) > 0 {
		t.Errorf("the write proxy answered %d, and the simulator noted %v", status, w.sim.Writes())
	}
	w.client = w.sim.HTTPClient()
	status, _ := w.send(rename, fields{"displayName": "second"})
	if status != http.StatusForbidden || len(w.sim.Writes()) != 1 {
		t.Errorf("the usual address answered %d, and the simulator noted %v", status, w.sim.Writes())
	}
	ocisim.Find[core.Vcn](w.sim.Console(), "first")
}

func TestWritesCreateWhatComesWithAnObject(t *testing.T) {
	w := startWriter(t, ocisim.Small)
	c := w.sim.Console()
	root := c.CompartmentID()
	drg := c.CreateDRG("edge")
	cpe := ocisim.Add(c, &core.Cpe{IpAddress: new("203.0.113.10")})
	server := ocisim.Find[core.Instance](c, "web-1")
	subnet := ocisim.Find[core.Subnet](c, "web")
	for call, body := range map[string]fields{
		"POST /ipsecConnections": {
			"compartmentId": root, "displayName": "office", "drgId": drg.Id, "cpeId": cpe.Id,
			"staticRoutes": []string{"192.168.0.0/16"},
		},
		"POST /remotePeeringConnections": {"compartmentId": root, "displayName": "west", "drgId": drg.Id},
		"POST /vnicAttachments": {
			"instanceId": server.Id, "createVnicDetails": fields{"displayName": "second", "subnetId": subnet.Id},
		},
	} {
		if status, reply := w.send(call, body); status != http.StatusOK {
			t.Fatalf("%s: %d %v", call, status, reply)
		}
	}
	var attachments []string
	for _, attachment := range ocisim.Where[core.DrgAttachment](c) {
		attachments = append(attachments, *attachment.DisplayName)
	}
	slices.Sort(attachments)
	want(t, "DRG attachments", attachments, []string{
		"DRG Attachment for IPSec Tunnel: office-1",
		"DRG Attachment for IPSec Tunnel: office-2",
		"DRG Attachment for RPC: west",
	})
	want(t, "an attached VNIC is primary", *ocisim.Find[core.Vnic](c, "second").IsPrimary, false)
}

func TestOnlyAPrivateBalancerFitsAPrivateSubnet(t *testing.T) {
	w := startWriter(t, ocisim.Tiny)
	c := w.sim.Console()
	subnet := ocisim.Edit(c, "web", func(s *core.Subnet) { s.ProhibitPublicIpOnVnic = new(true) })
	for private, wanted := range map[bool]int{true: http.StatusOK, false: http.StatusBadRequest} {
		status, _ := w.send("POST https://iaas.us-ashburn-1.oraclecloud.com/20170115/loadBalancers", fields{
			"compartmentId": c.CompartmentID(), "displayName": "shop", "shapeName": "100Mbps",
			"subnetIds": []*string{subnet.Id}, "isPrivate": private,
		})
		want(t, "status", status, wanted)
	}
}
