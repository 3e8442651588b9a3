package roundtrip_test

import (
	"regexp"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/project"
)

// furtherSteps lists what one apply cannot do, and the steps of copy do not cover.
func furtherSteps() []exception {
	return []exception{
		{
			reason: "Terraform cannot order the entries of one table, so the apply is repeated", in: "acme/tfvars",
			signs: []string{`afterRule leads to nothing`, `_security_rule .* does not wait`},
		},
	}
}

// protected returns the resources that the export gave prevent_destroy.
func (trip *trip) protected() (resources []*model.Resource) {
	lock, err := project.ParseLock([]byte(trip.source.Read(project.LockFile)))
	if err != nil {
		trip.t.Fatal(err)
	}
	for _, r := range lock.Cloud().Resources {
		if r.Guards.PreventDestroy != "" {
			resources = append(resources, r)
		}
	}
	return resources
}

// unprotect lets a destroy go ahead. What came with a DRG goes with it.
func (trip *trip) unprotect() {
	for _, r := range trip.protected() {
		if r.Address.Type == "oci_core_drg_route_table" {
			trip.target.Terraform("state", "rm", r.Address.String()).Want(0)
		}
	}
	guard := regexp.MustCompile(`prevent_destroy\s*= true`)
	for name, content := range trip.target.Files() {
		if strings.HasSuffix(name, ".tf") {
			trip.target.Write(name, guard.ReplaceAllString(content, "prevent_destroy = false"))
		}
	}
}
