package catalog

import (
	"strings"
)

// linkToParent makes a reference of an argument that holds the parent's key, name or composite ID.
// One that holds its OCID needs no help.
func linkToParent(t, parent *Type, arguments []string) {
	for _, argument := range arguments {
		name, template, _ := strings.Cut(argument, "=")
		switch {
		case template == "{key}", template == "{name}":
			linkBy(t, name, parent, strings.Trim(template, "{}"))
		case template == parent.ImportID && template != "{id}":
			linkBy(t, name, parent, "id")
		}
	}
}

// linksToOthers are the like arguments that name something other than the parent.
func linksToOthers() []namedLink {
	return []namedLink{
		{"oci_apm_synthetics_monitor", "script_id", "oci_apm_synthetics_script", "id"},
		{
			"oci_dataintegration_workspace_application_task_schedule", "schedule_ref.key",
			"oci_dataintegration_workspace_application_schedule", "key",
		},
		{
			"oci_log_analytics_log_analytics_entity", "entity_type_name",
			"oci_log_analytics_log_analytics_entity_type", "name",
		},
	}
}

// namedLink says that an argument of one type holds an attribute of another.
type namedLink struct{ from, pattern, to, attribute string }

// linkBy has an argument refer to an attribute of the target. That is either its id, which is its whole import ID, or
// a part of the import ID, whose other parts the referring resource has as arguments.
func linkBy(t *Type, pattern string, target *Type, attribute string) {
	template := "{}"
	if attribute != "id" {
		template = placeholder.ReplaceAllStringFunc(target.ImportID, func(part string) string {
			if part == "{"+attribute+"}" {
				return "{}"
			}
			return SnakeCase(part)
		})
	}
	if t.ByName == nil {
		t.ByName = map[string]string{}
	}
	t.ByName[pattern] = template
	target.NamedBy = attribute
}
