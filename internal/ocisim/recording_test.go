package ocisim_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfsync/tfsync/internal/ocisim"
)

func rawGet(t *testing.T, sim *ocisim.Sim, service, path string) (body any) {
	t.Helper()
	url := fmt.Sprintf("https://%s.%s.oraclecloud.com%s", service, ocisim.Phoenix, path)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	if err != nil {
		t.Fatal(err)
	}
	keyID := sim.TenancyID() + "/" + sim.UserID() + "/" + ocisim.Fingerprint
	request.Header.Set("Authorization", `Signature keyId="`+keyID+`"`)
	response, err := sim.HTTPClient().Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	decoder := json.NewDecoder(response.Body)
	decoder.UseNumber()
	if err := decoder.Decode(&body); err != nil {
		t.Fatal(err)
	}
	return body
}

func TestRepliesAreServedAsRecorded(t *testing.T) {
	const dir = "../../testdata/recorded"
	served, err := ocisim.ReadRecording(dir)
	if err != nil {
		t.Fatal(err)
	}
	untouched, err := ocisim.ReadRecording(dir)
	if err != nil {
		t.Fatal(err)
	}
	sim, err := ocisim.New(served.Options())
	if err != nil {
		t.Fatal(err)
	}
	defer sim.Close()
	served.Fill(sim)
	want := func(service, path string, body any) {
		t.Helper()
		if diff := cmp.Diff(body, rawGet(t, sim, service, path)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", path, diff)
		}
	}

	// These have nulls, a number that a float would round, and a field that the SDK lacks.
	services := map[string]string{"vcns": "iaas", "fileSystems": "filestorage", "gateways": "apigateway"}
	for collection, service := range services {
		e := untouched.In(collection)[0]
		want(service, e.Path+"/"+e.Key, e.Body)
	}
	balancer := untouched.In("loadBalancers")[0]
	sets, _ := balancer.Body["backendSets"].(map[string]any)
	want("iaas", balancer.Path+"/"+balancer.Key+"/backendSets/web", sets["web"])

	vcn := served.In("vcns")[0]
	want("iaas", vcn.Path+"?compartmentId="+vcn.Text("compartmentId"), []any{vcn.Summary})
	vcn.Body["displayName"] = "renamed"
	sim.Console().Save(vcn)
	want("iaas", vcn.Path+"/"+vcn.Key, vcn.Body)
}
