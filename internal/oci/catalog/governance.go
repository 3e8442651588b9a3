package catalog

import (
	"github.com/oracle/oci-go-sdk/v65/budget"
	"github.com/oracle/oci-go-sdk/v65/limits"
)

func governanceTypes() []*Type {
	usage := budget.NewBudgetClientWithConfigurationProvider
	quotas := limits.NewQuotasClientWithConfigurationProvider
	// Without the target type, the list leaves out the budgets of tags.
	budgets := inTenancy(call(usage, budget.BudgetClient.ListBudgets, "TargetType=ALL"))

	return []*Type{{
		Name: "oci_budget_budget",
		List: budgets,
		Volatile: []string{
			"actualSpend", "forecastedSpend", "timeSpendComputed", "alertRuleCount", "timeUpdated", "version",
		},
		Drop: []string{"system_tags"},
	}, {
		Name:     "oci_budget_alert_rule",
		List:     under(budgets, call(usage, budget.BudgetClient.ListAlertRules, "BudgetId={id}")),
		ImportID: "budgets/{^id}/alertRules/{id}",
		KnownBy:  []string{"budget_id", "type", "threshold_type", "threshold"},
		// The console names rules after the second in which they were made.
		Title: "{^displayName} {type} {threshold}",
	}, {
		Name: "oci_limits_quota",
		List: inTenancy(call(quotas, limits.QuotasClient.ListQuotas)).
			get(call(quotas, limits.QuotasClient.GetQuota, "QuotaId={id}")),
	}}
}
