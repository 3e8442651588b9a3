package catalog

import (
	"github.com/oracle/oci-go-sdk/v65/cloudguard"

	"github.com/tfsync/tfsync/internal/oci/client"
)

func cloudGuardTypes() []*Type {
	type sdk = cloudguard.CloudGuardClient
	guard := cloudguard.NewCloudGuardClientWithConfigurationProvider
	settings := (&List{Call: call(guard, sdk.GetConfiguration, "CompartmentId={tenancy}")}).optional().
		shape(func(root *Item, docs []client.Doc) []client.Doc {
			if len(docs) > 0 {
				return docs
			}
			// A user who may not read the settings may still own targets.
			return []client.Doc{{"status": "ENABLED", "reportingRegion": root.Text("homeRegion"), "assumed": true}}
		})
	// Every region lists the same objects, but only the reporting region can change them.
	list := func(c Call) *List {
		l := inCompartments(c).under(settings).subtree("CompartmentIdInSubtree=true", "AccessLevel=RESTRICTED").
			when(func(_ Scan, s *Item) bool {
				return s.Text("status") == "ENABLED" && s.Text("reportingRegion") == s.Field("region")
			})
		l.WhyOff = whyCloudGuardIsOff
		return l
	}
	// Oracle's own recipes are large, so only the others are fetched in full.
	inFull := func(c Call) func(Scan, *Object) []any {
		return func(s Scan, o *Object) []any { return []any{s.Get(c, o.Item)} }
	}
	effective := []string{"effectiveDetectorRules", "effectiveResponderRules", "targetIds"}

	return []*Type{{
		Name:        "oci_cloud_guard_cloud_guard_configuration",
		Unsupported: "the provider cannot import it; it is the one switch that turns Cloud Guard on",
	}, {
		Name: "oci_cloud_guard_target",
		List: list(call(guard, sdk.ListTargets)),
		Owner: func(_ Scan, o *Object) string {
			return ownedIf(o.Text("targetResourceType") == "SECURITY_ZONE", "a security zone")
		},
		AlsoRead: inFull(call(guard, sdk.GetTarget, "TargetId={id}")),
		Drop:     []string{"state"},
	}, {
		Name:     "oci_cloud_guard_detector_recipe",
		List:     list(call(guard, sdk.ListDetectorRecipes)),
		Owner:    builtIn("owner", "ORACLE"),
		AlsoRead: inFull(call(guard, sdk.GetDetectorRecipe, "DetectorRecipeId={id}")),
		Volatile: effective,
	}, {
		Name:     "oci_cloud_guard_responder_recipe",
		List:     list(call(guard, sdk.ListResponderRecipes)),
		Owner:    builtIn("owner", "ORACLE"),
		AlsoRead: inFull(call(guard, sdk.GetResponderRecipe, "ResponderRecipeId={id}")),
		Volatile: effective,
	}}
}

func whyCloudGuardIsOff(settings *Item) string {
	if settings.True("assumed") {
		return "Cloud Guard refuses every call, as it does where it was never turned on"
	}
	return ""
}
