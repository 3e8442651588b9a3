package catalog

import (
	"errors"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/client"
)

func TestEachSearchTypeNamesListedTypes(t *testing.T) {
	for i, searchType := range New().SearchTypes {
		for _, typ := range searchType.Types {
			if typ == nil || typ.List == nil || typ.LongTail {
				t.Fatalf("line %d of listedInSearch names a type that has no list", i+1)
			}
		}
		wantRequest(t, searchType.Get, nil)
	}
	for name := range gaps() {
		if !strings.Contains(listedInSearch, "\n"+name+" ") {
			t.Errorf("the gap %s belongs to no line of listedInSearch", name)
		}
	}
}

func TestRefusedZone(t *testing.T) {
	for name, refused := range map[string]bool{
		"example.com": false, "Example.com.": false, "internal": false, "2.0.192.in-addr.arpa": false,
		"_msdcs.example.com": true, "a_b.example.com": true, "0/26.2.0.192.in-addr.arpa": true, "a-.com": true,
	} {
		if why := refusedZone(name); (why != "") != refused {
			t.Errorf("%s: %q", name, why)
		}
	}
}

func TestRecordSetOfSeveralPagesIsUnsupported(t *testing.T) {
	whole := func(listed, read int) error {
		o := &Object{Item: &Item{Doc: client.Doc{"items": make([]any, listed)}}}
		return New().Type("oci_dns_rrset").CheckRead(o, model.Object{"items": make([]any, read)})
	}
	if err := whole(60, 50); !errors.Is(err, ErrUnsupported) {
		t.Errorf("a set of two pages: %v", err)
	}
	if err := whole(3, 2); err == nil || errors.Is(err, ErrUnsupported) {
		t.Errorf("a set that lost a record during the run: %v", err)
	}
}
