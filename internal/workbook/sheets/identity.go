package sheets

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/workbook/cell"
	t "github.com/tfsync/tfsync/internal/workbook/table"
)

func identitySheets() []*t.Sheet {
	return []*t.Sheet{compartmentsSheet(), groupsSheet(), usersSheet(), policiesSheet(), tagsSheet()}
}

func description() t.Column { return t.Col("Description", "description", t.Text()) }

func compartmentsSheet() *t.Sheet {
	return &t.Sheet{
		Name: "Compartments", Home: true,
		Help: "Compartments, one a row, in any order. The parent is root, another row's name, or a path such as Apps::Prod.",
		Parts: []*t.Part{{
			Noun: "compartment", Type: "oci_identity_compartment", Key: []string{"Parent Compartment", "Name"}, Unique: true,
			Columns: t.Tagged("", plainName("Name"), description().OrCell("Name"),
				t.Col("Parent Compartment", "compartment_id", t.Compartment()).Must().Or("root")),
		}},
	}
}

func userTarget() t.Target {
	return t.Target{Noun: "user", Types: []string{"oci_identity_user"}, Kind: "user", Outside: true}
}

func groupTarget() t.Target {
	return t.Target{Noun: "group", Types: []string{"oci_identity_group"}, Kind: "group", Outside: true}
}

// defaultDomain is the Domain Name column of the classic resources. Another name makes the row a domain's.
func defaultDomain() t.Column {
	col := t.Aside("Domain Name", "Blank or `Default` for the default domain. Another name stands for a variable that holds that domain's URL.")
	col.Set = func(*t.Ctx, string) error { return nil }
	return col
}

func inDefaultDomain(text string) bool {
	_, domain := cell.CutLast(text, "@")
	return domain == "" || strings.EqualFold(domain, "default")
}

func groupsSheet() *t.Sheet {
	isClassic := func(row t.Cells) bool { return row.Cell("Name") != "" && !inOtherDomain(row) }
	isDynamic := func(row t.Cells) bool { return isClassic(row) && row.Cell("Matching Rule") != "" }
	return &t.Sheet{
		Name: "Groups", Home: true,
		Help: "Groups and dynamic groups, one a row. A matching rule makes a dynamic group. Members are user names, separated by commas.",
		Parts: append([]*t.Part{{
			Noun: "group", Type: "oci_identity_group", Key: []string{"Name"}, Unique: true, Derive: inRoot,
			Present: func(row t.Cells) bool { return isClassic(row) && !isDynamic(row) },
			Columns: t.Tagged("", name("Name"), description().OrCell("Name"), defaultDomain()),
			Parts: []*t.Part{{
				Noun: "member", Type: "oci_identity_user_group_membership", Link: "group_id", Packed: ",",
				Finish:  func(c *t.Ctx) { c.Describe(c.Parent.Name(), c.Follow("user_id").Name()) },
				Columns: []t.Column{t.Col("Members", "user_id", t.Ref(userTarget())).Note("Several are separated by `,`.")},
			}},
		}, {
			Noun: "dynamic group", Type: "oci_identity_dynamic_group", Key: []string{"Name"}, Unique: true, Derive: inRoot,
			Present: isDynamic,
			Columns: t.Tagged("", name("Name"), description().OrCell("Name"), defaultDomain(), t.Col("Matching Rule", "matching_rule", t.Text())),
		}}, domainGroupParts()...),
	}
}

func usersSheet() *t.Sheet {
	groups := t.Aside("Group Names", "In older workbooks: the user's groups, separated by `,`.").Unlisted()
	groups.Stage = t.Linking
	groups.Set = func(c *t.Ctx, text string) error {
		for _, group := range cell.Split(text, ",") {
			id, err := groupTarget().Find(c, group)
			if c.Fail(err); err == nil {
				c.Add("oci_identity_user_group_membership", model.Object{"user_id": c.Ref("id"), "group_id": id}).Parent = c.Node
			}
		}
		return nil
	}
	return &t.Sheet{
		Name: "Users", Home: true,
		Help: "Users, one a row. Their groups are on the Groups sheet.",
		Prepare: func(_, row t.Cells) {
			if off := row.Cell("Disable Capabilities"); off != "" {
				row.SetCell("Enable Capabilities", otherCapabilities(off))
			}
		},
		Parts: []*t.Part{{
			Noun: "user", Type: "oci_identity_user", Key: []string{"User Name"}, Unique: true,
			Present: func(row t.Cells) bool { return row.Cell("User Name") != "" && !inOtherDomain(row) },
			Columns: t.Tagged("", name("User Name"), t.Aside("Family Name", "Not needed in the default domain."),
				description().OrCell("User Name").Was("User Description"), t.Col("User Email", "email", t.Text()).Note("Blank means the user name, if that is an address."),
				defaultDomain(), groups, t.Aside("Disable Capabilities", "In older workbooks: the capabilities to turn off.").Unlisted()),
			Derive: inRoot,
			Finish: func(c *t.Ctx) {
				if c.Get("email") == nil && strings.Contains(c.Name(), "@") {
					c.Set("email", c.Name())
				}
			},
			Parts: []*t.Part{{
				Noun: "capabilities", Type: "oci_identity_user_capabilities_management", Link: "user_id", One: true,
				Columns: []t.Column{capabilitiesColumn("", capabilities())},
			}},
		}, domainUserPart()},
	}
}

func capabilities() []string {
	return []string{"api_keys", "auth_tokens", "console_password", "customer_secret_keys", "smtp_credentials"}
}

func otherCapabilities(listed string) string {
	var others []string
	for _, capability := range capabilities() {
		if !strings.Contains(strings.ToLower(listed), capability) {
			others = append(others, capability)
		}
	}
	return cmp.Or(strings.Join(others, ","), "none")
}

// capabilitiesColumn lists those of some can_use_ attributes, after a prefix, that are true.
func capabilitiesColumn(prefix string, all []string) t.Column {
	words := t.List(",", t.Enum(append(capabilities(), "db_credentials", "oauth2client_credentials", "none")...))
	return t.Column{
		Header: "Enable Capabilities", Format: words.Format, Doc: "Those not listed are turned off. Blank leaves them all as they are.",
		Get: func(c *t.Ctx) string {
			if !slices.ContainsFunc(all, func(capability string) bool { return c.Get(prefix+"can_use_"+capability) != nil }) {
				return ""
			}
			on := slices.DeleteFunc(slices.Clone(all), func(capability string) bool { return c.Get(prefix+"can_use_"+capability) != true })
			return cmp.Or(strings.Join(on, ","), "none")
		},
		Set: func(c *t.Ctx, text string) error {
			_, err := words.Value(c, text, nil)
			for _, capability := range all {
				if c.Set(prefix+"can_use_"+capability, nil); text != "" {
					c.Set(prefix+"can_use_"+capability, strings.Contains(cell.Fold(text), cell.Fold(capability)))
				}
			}
			return err
		},
	}
}

func policiesSheet() *t.Sheet {
	return &t.Sheet{
		Name: "Policies", Home: true,
		Help: "Policies, one statement a row. A row with no name adds its statement to the policy above.",
		Prepare: func(_, row t.Cells) {
			statement := row.Cell("Policy Statements")
			if groups := row.Cell("Policy Statement Groups"); groups != "" {
				statement = strings.ReplaceAll(statement, "$", groups)
			}
			if compartment := row.Cell("Policy Statement Compartment"); compartment != "" {
				statement = strings.ReplaceAll(statement, "compartment *", "compartment "+compartment)
			}
			row.SetCell("Policy Statements", statement)
		},
		Parts: []*t.Part{{
			Noun: "policy", Type: "oci_identity_policy", Key: []string{"Compartment Name", "Name"}, Unique: true, Continues: true,
			Columns: t.Tagged("", name("Name"), t.CompartmentName().Or("root"), description().OrCell("Name")),
			Parts: []*t.Part{{
				Noun: "statement", Block: "statements",
				Columns: []t.Column{
					t.Col("Policy Statements", "value", t.Text()).Must(),
					t.Aside("Policy Statement Groups", "In a new row, replaces each `$` in the statement."),
					t.Aside("Policy Statement Compartment", "In a new row, replaces the `*` of `compartment *`."),
				},
			}},
		}},
	}
}

func tagsSheet() *t.Sheet {
	tagName := t.Text().Where("text without spaces or dots", func(text string) error {
		if strings.ContainsAny(text, " .") {
			return t.Bad(text+" has a space or a dot, which a tag's name cannot", "leave them out")
		}
		return nil
	})
	describe := func(c *t.Ctx) {
		if c.Get("description") == nil && c.Parent == nil {
			c.Set("description", "Create Tag Namespace - "+c.Name())
		} else if c.Get("description") == nil {
			c.Set("description", "Create Tag Key "+c.Parent.Name()+"_"+c.Name()+" for Namespace - "+c.Parent.Name())
		}
	}
	return &t.Sheet{
		Name: "Tags", Home: true, FillDown: []string{t.RegionHeader, "Compartment Name", "Tag Namespace"},
		Help: "Tag namespaces and their keys, one key a row. Defaults are compartment=value, separated by semicolons; no value means that the user supplies one.",
		Parts: []*t.Part{{
			Noun: "tag namespace", Type: "oci_identity_tag_namespace", Key: []string{"Tag Namespace"}, Unique: true, Finish: describe,
			Columns: t.Tagged("Namespace", t.CompartmentName(), t.Col("Tag Namespace", "name", tagName).Must(), t.Col("Namespace Description", "description", t.Text())),
			Parts: []*t.Part{{
				Noun: "tag key", Type: "oci_identity_tag", Link: "tag_namespace_id", Key: []string{"Tag Keys"}, Unique: true, Finish: describe,
				Columns: t.Tagged("Key", t.Col("Tag Keys", "name", tagName), t.Col("Tag Description", "description", t.Text()),
					t.Col("Cost Tracking", "is_cost_tracking", t.Bool()).Or("false"),
					t.Col("Validator", "validator.0", t.Record("::", t.F("validator_type", t.Enum("ENUM")), t.F("values", t.List(",", quoted())))).
						Note(`For example `+"`"+`ENUM::"a","b"`+"`.")),
				Parts: []*t.Part{{
					Noun: "tag default", Type: "oci_identity_tag_default", Link: "tag_definition_id", Packed: ";",
					Columns: []t.Column{tagDefaultColumn()},
				}},
			}},
		}},
	}
}

// quoted is text that is written between double quotes, and read with or without them.
func quoted() t.Codec {
	return t.Codec{
		Show: func(c *t.Ctx, v any) string { return `"` + c.Inside(`"`).Show(v) + `"` },
		Parse: func(c *t.Ctx, text string, old any) (any, error) {
			return t.Text().Parse(c, strings.Trim(text, `"“”`), old)
		},
	}
}

func tagDefaultColumn() t.Column {
	return t.Column{
		Header: "Default Tag Compartment=Default Tag Value", Stage: t.Linking,
		Format: t.Format{Syntax: "`compartment=value`; several separated by `;`"}, Doc: "With no value, the user must supply one.",
		Get: func(c *t.Ctx) string {
			where := t.Compartment().Text(c.Inside("="), c.Get("compartment_id")) + "="
			if c.Get("is_required") == true {
				return where
			}
			return where + c.Show(c.Get("value"))
		},
		Set: func(c *t.Ctx, text string) error {
			fields := cell.Fields(text, "=", 2)
			c.Fail(c.Read("compartment_id", t.Compartment(), fields[0]))
			c.Set("is_required", fields[1] == "")
			if fields[1] != "" {
				return c.Read("value", t.Text(), fields[1])
			}
			if c.Get("value") == nil {
				c.Set("value", cmp.Or(c.Parent.Text("validator.0.values.0"), "[CANNOT_BE_EMPTY]"))
			}
			return nil
		},
	}
}
