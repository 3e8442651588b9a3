package main

import (
	"strings"
	"testing"
)

func TestACallIsWrittenOverTheImportID(t *testing.T) {
	const host = "https://shop.{region}.oci.{secondLevelDomain}"
	for _, c := range []struct {
		name     string
		read     read
		importID string
		want     string
	}{{
		name: "an OCID",
		read: read{host: host, path: "/1/stores/{storeId}", query: map[string]bool{"fields": false}},

		importID: "{id}", want: host + " /1/stores/{id}",
	}, {
		name: "parts that have other names",
		read: read{host: host, path: "/1/stores/{storeName}/registers/{registerKey}"},

		importID: "stores/{store}/tills/{key}", want: host + " /1/stores/{store}/registers/{key}",
	}, {
		name: "a query",
		read: read{host: host, path: "/1/tills/{tillId}", query: map[string]bool{"storeId": true}},

		importID: "tills/{id}/storeId/{storeId}", want: host + " /1/tills/{id}?storeId={storeId}",
	}, {
		name: "an identity domain",
		read: read{path: "/v1/Rules/{ruleId}"},

		importID: "idcsEndpoint/{idcsEndpoint}/rules/{id}", want: "{idcsEndpoint} /v1/Rules/{id}",
	}, {
		name: "a parameter that the ID lacks",
		read: read{host: host, path: "/1/stores/{storeId}/tills/{tillId}"},

		importID: "{id}",
	}, {
		name: "a host that the ID lacks",
		read: read{path: "/1/tills/{tillId}"},

		importID: "{id}",
	}} {
		_, host, path := c.read.callFor(c.importID)
		if got := strings.TrimSpace(host + " " + path); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestOnlyAReadThatKeepsItsWholeReplyCounts(t *testing.T) {
	const file = `import oci_shop "github.com/oracle/oci-go-sdk/v65/shopping"
func (s *ShopTillResourceCrud) Get() error {
	request := oci_shop.GetTillRequest{}
	s.Res = &response.Till
}`
	if resource, operation := readIn(file); resource != "ShopTillResource" || operation != "shopping.GetTill" {
		t.Errorf("%s is read with %s", resource, operation)
	}
	if _, operation := readIn(strings.Replace(file, "response.Till", "response.Store.Tills[0]", 1)); operation != "" {
		t.Errorf("a part of a reply is read with %s", operation)
	}
}
