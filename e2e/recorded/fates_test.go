package recorded_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/ocisim"
)

// fate is what the account must say of an object. The reason is a part of the account's.
type fate struct {
	is     catalog.Fate
	reason string
}

func exported() fate                 { return fate{is: catalog.Wanted} }
func ownedBy(owner string) fate      { return fate{catalog.Owned, owner} }
func unsupported(reason string) fate { return fate{catalog.Unsupported, reason} }

// wantTrueFates checks each recorded object against the account.
func wantTrueFates(t *testing.T, r *ocisim.Recording, account app.Account) {
	checked := 0
	for _, e := range r.Entries {
		for idEnd, want := range fatesOf(r, e) {
			checked++
			rows := slices.DeleteFunc(slices.Clone(account.Resources), func(row app.Seen) bool {
				// The ID of the authentication policy ends in the tenancy's.
				isOther := row.Type == "oci_identity_authentication_policy"
				return isOther || row.ID != idEnd && !strings.HasSuffix(row.ID, "/"+idEnd)
			})
			if problem := want.against(rows); problem != "" {
				t.Errorf("%s %s: %s", e.Collection(), idEnd, problem)
			}
		}
	}
	t.Logf("checked %d fates of %d entries; the account has %v", checked, len(r.Entries), account.Counts)
}

func (want fate) against(rows []app.Seen) (problem string) {
	if want.is != "" && len(rows) == 0 {
		return fmt.Sprintf("has no fate, want %v", want)
	}
	for _, row := range rows {
		if row.Fate != want.is || !strings.Contains(row.Reason, want.reason) {
			return fmt.Sprintf("is %s (%s), want %v", row.Fate, row.Reason, want)
		}
		if (row.Address != "") != (want.is == catalog.Wanted) {
			return fmt.Sprintf("is %s, with the address %q", row.Fate, row.Address)
		}
	}
	return ""
}

// fatesOf returns the fates of what an entry holds, by the end of their import IDs.
func fatesOf(r *ocisim.Recording, e *ocisim.Entry) map[string]fate {
	switch e.Collection() {
	case "b":
		return map[string]fate{"b/" + e.Key: exported()}
	case "l":
		return map[string]fate{"l": exported()}
	case "records":
		fates := map[string]fate{}
		for _, record := range model.List(e.Body, "items") {
			id := fmt.Sprintf("domain/%s/rtype/%s", model.Text(record, "domain"), model.Text(record, "rtype"))
			fates[id] = zoneFate(model.Text(record, "domain"))
			if model.Get(record, "isProtected") == true {
				fates[id] = ownedBy("its zone")
			}
		}
		return fates
	case "bootVolumeAttachments":
		// It is a part of its instance, and has the same ID.
		return map[string]fate{e.Key: fateOf(r, r.Find(e.Text("instanceId")))}
	}
	return map[string]fate{e.Key: fateOf(r, e)}
}

// fateOf works from the recording alone. What is not the tenancy's own has no fate, unless a list shows it.
func fateOf(r *ocisim.Recording, e *ocisim.Entry) fate {
	// Images are listed where Search shows a custom one, and that list has Oracle's too.
	isCustom := func(image *ocisim.Entry) bool { return !image.FromOracle() }
	if e.FromOracle() && e.Collection() == "images" && slices.ContainsFunc(r.In("images"), isCustom) {
		return ownedBy("OCI")
	}
	if e.FromOracle() || e.Key == r.Tenancy {
		return fate{}
	}
	if always, ok := fatesByCollection()[e.Collection()]; ok {
		return always
	}
	// Some objects were recorded only in a list, without a field that the provider requires.
	if field := requiredFields()[e.Collection()]; field != "" && e.Body[field] == nil {
		return unsupported("Missing required argument")
	}
	if owner := ownerOf(r, e); owner != "" {
		return ownedBy(owner)
	}
	switch {
	case e.Collection() == "zones":
		return zoneFate(e.Text("name"))
	case e.Collection() == "databases" && r.Find(e.Text("dbHomeId")) == nil:
		return unsupported("that tfsync does not list")
	}
	return exported()
}

func fatesByCollection() map[string]fate {
	return map[string]fate{
		"dataGuardAssociations": unsupported("cannot import"),
		"dbNodes":               ownedBy("the service that made it"),
		"stacks":                unsupported("the type OrmStack"),
		"tunnels":               unsupported("cannot import"),
		"vnics":                 ownedBy("the server or service that it connects"),
		"volumeBackups":         ownedBy("a backup"),
	}
}

func requiredFields() map[string]string {
	return map[string]string{
		"autoScalingConfigurations": "policies",
		"instancePools":             "placementConfigurations",
		"keys":                      "keyShape",
		"senders":                   "compartmentId",
	}
}

func zoneFate(name string) fate {
	if strings.Contains(name, "_") {
		return unsupported("refuses the zone name")
	}
	return exported()
}

func ownerOf(r *ocisim.Recording, e *ocisim.Entry) string {
	var owner string
	var owned bool
	switch e.Collection() {
	case "groups", "policies":
		owner = "OCI"
		owned = slices.Contains([]string{"Administrators", "Tenant Admin Policy", "PSM-root-policy"}, e.Text("name"))
	case "exportSets":
		owner = "its mount target"
		owned = strings.HasSuffix(e.Text("displayName"), " - export set")
	case "instances":
		owner = "an OKE node pool"
		owned = model.Get(e.Body, "metadata.oke-pool-id") != nil
	case "vnicAttachments":
		owner = "its instance"
		owned = r.Find(e.Text("vnicId")).Body["isPrimary"] == true
	case "privateIps":
		owner = "its VNIC"
		owned = e.Body["isPrimary"] == true
	case "publicIps":
		owner = "what it is assigned to"
		owned = e.Text("lifetime") == "EPHEMERAL"
	case "bootVolumes":
		owner = "its instance"
		owned = len(linking(r, "bootVolumeAttachments", "bootVolumeId", e.Key)) > 0
	case "dbHomes":
		owner = "its DB system"
		owned = cameWithItsSystem(r, e)
	case "databases":
		home := r.Find(e.Text("dbHomeId"))
		owner = "its DB system"
		owned = home != nil && cameWithItsSystem(r, home) && oldest(linking(r, "databases", "dbHomeId", home.Key)) == e
	}
	if !owned {
		return ""
	}
	return owner
}

// cameWithItsSystem reports whether the provider reads a home as a part of its DB system.
func cameWithItsSystem(r *ocisim.Recording, home *ocisim.Entry) bool {
	system := r.Find(home.Text("dbSystemId"))
	first := oldest(linking(r, "dbHomes", "dbSystemId", system.Key))
	return first == home && created(home).Sub(created(system)) <= 24*time.Hour
}

// linking returns the entries of a collection whose field holds an ID.
func linking(r *ocisim.Recording, collection, field, id string) []*ocisim.Entry {
	return slices.DeleteFunc(r.In(collection), func(e *ocisim.Entry) bool { return e.Text(field) != id })
}

func oldest(entries []*ocisim.Entry) *ocisim.Entry {
	return slices.MinFunc(entries, func(a, b *ocisim.Entry) int { return created(a).Compare(created(b)) })
}

func created(e *ocisim.Entry) time.Time {
	at, _ := time.Parse(time.RFC3339, e.Text("timeCreated"))
	return at
}
