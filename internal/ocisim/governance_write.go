package ocisim

import (
	"cmp"

	"github.com/oracle/oci-go-sdk/v65/bastion"
	"github.com/oracle/oci-go-sdk/v65/budget"
	"github.com/oracle/oci-go-sdk/v65/cloudguard"
	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/limits"
)

func governanceWrites() []writable {
	return []writable{
		{
			model: budget.Budget{}, loose: true, prepare: checks(prepareBudget),
			create: forms{budget.CreateBudgetDetails{}}, update: forms{budget.UpdateBudgetDetails{}},
			defaults: budget.Budget{
				TargetType: "COMPARTMENT", ProcessingPeriodType: "MONTH", BudgetProcessingPeriodStartOffset: new(1),
				Version: new(1),
			},
		},
		{
			model: budget.AlertRule{}, created: countAlertRules, deleted: countAlertRules,
			create: forms{budget.CreateAlertRuleDetails{}}, update: forms{budget.UpdateAlertRuleDetails{}},
		},
		{
			model: limits.Quota{}, unique: "name",
			create: forms{limits.CreateQuotaDetails{}}, update: forms{limits.UpdateQuotaDetails{}},
		},
		{
			model: bastion.Bastion{}, created: does(connectBastion),
			create: forms{bastion.CreateBastionDetails{}}, update: forms{bastion.UpdateBastionDetails{}},
			defaults: bastion.Bastion{
				MaxSessionTtlInSeconds: new(10800), MaxSessionsAllowed: new(20), DnsProxyStatus: "DISABLED",
			},
		},
	}
}

func prepareBudget(_ *write, b *budget.Budget) error {
	if len(b.Targets) == 0 && b.TargetCompartmentId != nil {
		b.Targets = []string{*b.TargetCompartmentId}
	}
	if len(b.Targets) == 0 {
		return missing("targets")
	}
	if b.TargetType == "COMPARTMENT" {
		b.TargetCompartmentId = new(b.Targets[0])
	}
	return nil
}

func countAlertRules(w *write) {
	parent := w.object.parent
	parent.Model.(*budget.Budget).AlertRuleCount = new(len(w.children(parent)))
	w.Save(parent.Model)
}

func connectBastion(w *write, b *bastion.Bastion) {
	subnet := linked[core.Subnet](w, b.TargetSubnetId)
	b.TargetVcnId = subnet.VcnId
	b.PrivateEndpointIpAddress = w.freeAddress(subnet)
}

func cloudGuardWrites() []writable {
	return []writable{
		{
			model: cloudguard.DetectorRecipe{}, held: true, prepare: checks(prepareDetectors),
			create:   forms{cloudguard.CreateDetectorRecipeDetails{}},
			update:   forms{cloudguard.UpdateDetectorRecipeDetails{}},
			defaults: cloudguard.DetectorRecipe{Owner: "CUSTOMER"},
		},
		{
			model: cloudguard.ResponderRecipe{}, held: true, prepare: checks(prepareResponders),
			create:   forms{cloudguard.CreateResponderRecipeDetails{}},
			update:   forms{cloudguard.UpdateResponderRecipeDetails{}},
			defaults: cloudguard.ResponderRecipe{Owner: "CUSTOMER"},
		},
		{
			model: cloudguard.Target{}, prepare: checks(prepareTarget),
			create: forms{cloudguard.CreateTargetDetails{}}, update: forms{cloudguard.UpdateTargetDetails{}},
		},
	}
}

func prepareDetectors(w *write, recipe *cloudguard.DetectorRecipe) error {
	if source := linked[cloudguard.DetectorRecipe](w, recipe.SourceDetectorRecipeId); source != nil {
		recipe.Detector = cmp.Or(recipe.Detector, source.Detector)
	}
	for i := range recipe.DetectorRules {
		recipe.DetectorRules[i].Detector = recipe.Detector
	}
	return nil
}

func prepareResponders(w *write, recipe *cloudguard.ResponderRecipe) error {
	for i := range recipe.ResponderRules {
		rule := &recipe.ResponderRules[i]
		rule.CompartmentId = &w.compartment
		rule.Details.Mode = cmp.Or(rule.Details.Mode, "USERACTION")
	}
	return nil
}

// prepareTarget gives a target its own copies of its recipes. An update names those, and leaves them.
func prepareTarget(w *write, target *cloudguard.Target) error {
	if old, ok := w.old.(*cloudguard.Target); ok {
		target.TargetDetectorRecipes = old.TargetDetectorRecipes
		target.TargetResponderRecipes = old.TargetResponderRecipes
		return nil
	}
	for i := range target.TargetDetectorRecipes {
		own := &target.TargetDetectorRecipes[i]
		recipe := linked[cloudguard.DetectorRecipe](w, own.DetectorRecipeId)
		own.Id = new(w.OCID("cloudguarddetectorrecipe"))
		own.CompartmentId = target.CompartmentId
		own.DisplayName = recipe.DisplayName
		own.Owner = recipe.Owner
		own.Detector = recipe.Detector
	}
	for i := range target.TargetResponderRecipes {
		own := &target.TargetResponderRecipes[i]
		recipe := linked[cloudguard.ResponderRecipe](w, own.ResponderRecipeId)
		own.Id = new(w.OCID("cloudguardresponderrecipe"))
		own.CompartmentId = target.CompartmentId
		own.DisplayName = recipe.DisplayName
		own.Description = recipe.Description
		own.Owner = recipe.Owner
	}
	target.RecipeCount = new(len(target.TargetDetectorRecipes) + len(target.TargetResponderRecipes))
	return nil
}
