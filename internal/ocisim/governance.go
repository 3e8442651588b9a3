package ocisim

import (
	"github.com/oracle/oci-go-sdk/v65/budget"
	"github.com/oracle/oci-go-sdk/v65/limits"
)

func budgetService() Service {
	return Service{
		Host: "usage", Base: "/20190111",
		Kinds: []Kind{
			{
				Model: budget.Budget{}, Path: "/budgets", OCID: "budget", Global: true, Gone: Vanishes,
				NoList: true, Search: "Budget",
			},
			{
				Model: budget.AlertRule{}, Path: "/budgets/{budgetId}/alertRules", OCID: "alertrule", Global: true,
				Gone: Vanishes,
			},
		},
		Routes: []Route{{Op: "ListBudgets", Path: "/budgets", Handle: listBudgets}},
		Acme:   acmeBudgets,
	}
}

// listBudgets shows only the budgets of compartments, unless it is asked for more.
func listBudgets(r *Request) Reply {
	switch r.Query.Get("targetType") {
	case "":
		r.Query.Set("targetType", "COMPARTMENT")
	case "ALL":
		r.Query.Del("targetType")
	}
	return r.list(kindFor[budget.Budget](r.sim))
}

func quotaService() Service {
	return Service{
		Host: "limits", Base: "/20181025",
		Kinds: []Kind{
			{
				Model: limits.Quota{}, Path: "/quotas", OCID: "quota", Global: true, Gone: Vanishes,
				Summary: limits.QuotaSummary{}, Search: "Quota",
			},
		},
		Acme: func(a *AcmeTenancy) {
			Add(a.Root, &limits.Quota{Name: new("dev-limits"), Description: new("Keep dev small"), Statements: []string{
				"zero database quotas in compartment apps:dev",
				"set compute-core quota standard-e4-core-count to 16 in compartment apps:dev",
			}})
		},
	}
}

func acmeBudgets(a *AcmeTenancy) {
	monthly := func(name string, amount float32, kind budget.TargetTypeEnum, target string) *budget.Budget {
		return &budget.Budget{
			DisplayName: &name, Amount: &amount, ResetPeriod: "MONTHLY", ProcessingPeriodType: "MONTH",
			BudgetProcessingPeriodStartOffset: new(1), TargetType: kind,
			Targets: []string{target}, ActualSpend: new(amount / 4), Version: new(1),
			SystemTags: map[string]map[string]any{},
		}
	}
	prod := monthly("prod", 5000, "COMPARTMENT", a.Prod.compartment)
	prod.TargetCompartmentId = &a.Prod.compartment
	prod.Description = new("Production spend")
	prod.AlertRuleCount = new(2)
	Add(a.Root, prod)
	AddUnder(a.Root, prod, &budget.AlertRule{
		DisplayName: new("alertrule20250303090000"), Type: "ACTUAL", Threshold: new(float32(80)),
		ThresholdType: "PERCENTAGE",
		Recipients:    new("finance@example.com, platform@example.com"),
		Message:       new("Production has used most of its budget"),
	})
	AddUnder(a.Root, prod, &budget.AlertRule{
		DisplayName: new("overrun"), Type: "FORECAST", Threshold: new(float32(6000)), ThresholdType: "ABSOLUTE",
	})
	Add(a.Root, monthly("shared-services", 800, "TAG", "Operations.CostCenter.100"))
}
