package generated_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/testbed"
)

// request is a call, less its host.
type request struct {
	pathAndQuery string
	byProvider   bool
}

// recordHosts returns a map that gets the host of each request.
func recordHosts(sim *ocisim.Sim) *sync.Map {
	hosts := &sync.Map{}
	sim.Intercept(func(call ocisim.Call) ocisim.Fault {
		hosts.Store(request{
			pathAndQuery: strings.TrimSuffix(call.Path+"?"+call.Query.Encode(), "?"),
			byProvider:   strings.Contains(call.Header.Get("User-Agent"), "Terraform"),
		}, call.Host)
		return ocisim.Pass
	})
	return hosts
}

// checkGets sees that tfsync asks for each object's reply exactly where the provider does.
func checkGets(t *testing.T, hosts *sync.Map, account app.Account) {
	t.Helper()
	cat := catalog.New()
	checked := map[string]bool{}
	for _, seen := range account.Resources {
		if seen.Fate != catalog.Wanted || !cat.Type(seen.Type).ReplyIsOptional {
			continue
		}
		get, _ := cat.Type(seen.Type).GetReply(seen.ID)
		pathAndQuery := fmt.Sprint(get.Fixed["Path"])
		own, asked := hosts.Load(request{pathAndQuery: pathAndQuery})
		providers, _ := hosts.Load(request{pathAndQuery: pathAndQuery, byProvider: true})
		if !asked || own != providers {
			t.Errorf("%s: tfsync asked %v for %s, and the provider %v", seen.Type, own, pathAndQuery, providers)
		}
		checked[seen.Type] = true
	}
	if len(checked) < 430 {
		t.Errorf("only %d types have a call in the table", len(checked))
	}
}

// The provider stores 0 or false for much that OCI leaves out.
func TestNoZeroIsMadeUp(t *testing.T) {
	t.Parallel()
	bed, api := newBed(t)
	api.WithoutOptionalScalars = true
	exportAll(t, bed)
	schemaOf := schema.Embedded()
	types := claimed()
	exported := map[string]bool{}
	for address, entry := range lockOf(t, bed).Entries {
		if !slices.Contains(types, address.Type) {
			continue
		}
		exported[address.Type] = true
		model.Walk(entry.Cloud, func(at model.Path, leaf any) {
			// Without the zero, the provider would plan its default.
			if f := schemaOf(address.Type).At(at); f.Required || f.Default != "" {
				return
			}
			if leaf == false || leaf == model.Number("0") {
				t.Errorf("%s has %s = %v", address.Type, at, leaf)
			}
		})
	}
	// The others cannot be created without a value that the SDK calls optional, so OCI always has it.
	if len(exported) < len(types)-12 {
		t.Errorf("only %d types are exported", len(exported))
	}
}

func lockOf(t *testing.T, bed *testbed.Bed) *project.Lock {
	t.Helper()
	lock, err := project.ParseLock([]byte(bed.Read(project.LockFile)))
	if err != nil {
		t.Fatal(err)
	}
	return lock
}
