package ocisim

import "github.com/oracle/oci-go-sdk/v65/cloudguard"

func cloudGuardService() Service {
	const subtree = "compartmentIdInSubtree"
	return Service{
		Host: "cloudguard-cp-api", Base: "/20200131",
		Kinds: []Kind{
			// A tenancy that never enabled Cloud Guard has no settings, and answers 404.
			{
				Model: cloudguard.Configuration{}, Name: "CloudGuardConfiguration", Path: "/configuration",
				Global: true, Singleton: true,
			},
			{
				Model: cloudguard.Target{}, Path: "/targets", OCID: "cloudguardtarget", Global: true,
				Subtree: subtree, Wrapper: "items", Summary: cloudguard.TargetSummary{}, Search: "CloudGuardTarget",
			},
			{
				Model: cloudguard.DetectorRecipe{}, Path: "/detectorRecipes", OCID: "cloudguarddetectorrecipe",
				Global:  true,
				Subtree: subtree, Wrapper: "items", Summary: cloudguard.DetectorRecipeSummary{},
			},
			{
				Model: cloudguard.ResponderRecipe{}, Path: "/responderRecipes", OCID: "cloudguardresponderrecipe",
				Global:  true,
				Subtree: subtree, Wrapper: "items", Summary: cloudguard.ResponderRecipeSummary{},
			},
		},
		Acme: acmeCloudGuard,
	}
}

func acmeCloudGuard(a *AcmeTenancy) {
	root := a.Root
	c := a.Security
	none := map[string]map[string]any{}
	const detector = "IAAS_CONFIGURATION_DETECTOR"
	Add(root, &cloudguard.Configuration{
		ReportingRegion: &root.region, Status: "ENABLED", SelfManageResources: new(false),
	})
	stockDetector := Add(root, &cloudguard.DetectorRecipe{
		DisplayName: new("OCI Configuration Detector Recipe"), Owner: "ORACLE", Detector: detector,
	})
	stockResponder := Add(root, &cloudguard.ResponderRecipe{DisplayName: new("OCI Responder Recipe"), Owner: "ORACLE"})

	detectors := Add(c, &cloudguard.DetectorRecipe{
		DisplayName: new("acme-configuration"), Description: new("Public buckets are critical"), Owner: "CUSTOMER",
		Detector:               detector,
		SourceDetectorRecipeId: stockDetector.Id, SystemTags: none,
		DetectorRules: []cloudguard.DetectorRecipeDetectorRule{{
			DetectorRuleId: new("BUCKET_IS_PUBLIC"), Detector: detector, ServiceType: new("Object Storage"),
			ResourceType: new("Bucket"),
			Details: &cloudguard.DetectorDetails{
				IsEnabled: new(true), RiskLevel: "CRITICAL", Labels: []string{"CIS_OCI_V1.1_OBJECTSTORAGE"},
			},
		}},
	})
	responders := Add(c, &cloudguard.ResponderRecipe{
		DisplayName: new("acme-responses"), Description: new("Never stop a server"), Owner: "CUSTOMER",
		SourceResponderRecipeId: stockResponder.Id, SystemTags: none,
		ResponderRules: []cloudguard.ResponderRecipeResponderRule{{
			ResponderRuleId: new("STOP_INSTANCE"), CompartmentId: &c.compartment,
			Details: &cloudguard.ResponderRuleDetails{IsEnabled: new(false), Mode: "USERACTION"},
		}},
	})
	Add(a.Prod, &cloudguard.Target{
		DisplayName: new("prod"), Description: new("Watches production"), TargetResourceType: "COMPARTMENT",
		TargetResourceId: &a.Prod.compartment, RecipeCount: new(2), SystemTags: none,
		TargetDetectorRecipes: []cloudguard.TargetDetectorRecipe{{
			Id: new(c.OCID("cloudguarddetectorrecipe")), DisplayName: detectors.DisplayName,
			CompartmentId:    &a.Prod.compartment,
			DetectorRecipeId: detectors.Id, Owner: "CUSTOMER", Detector: detector,
		}},
		TargetResponderRecipes: []cloudguard.TargetResponderRecipe{{
			Id: new(c.OCID("cloudguardresponderrecipe")), DisplayName: responders.DisplayName,
			CompartmentId:     &a.Prod.compartment,
			ResponderRecipeId: responders.Id, Description: responders.Description, Owner: "CUSTOMER",
		}},
	})
}
