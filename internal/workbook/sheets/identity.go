package sheets

import (
	"cmp"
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
		Name: "Compartments",
		Home: true,
		Help: "Compartments, one a row, in any order. " +
			"The parent is root, another row's name, or a path such as Apps::Prod.",
		Parts: []*t.Part{{
			Noun:   "compartment",
			Type:   "oci_identity_compartment",
			Key:    []string{"Parent Compartment", "Name"},
			Unique: true,
			Columns: t.Tagged("",
				plainName("Name"),
				description().OrCell("Name"),
				t.Col("Parent Compartment", "compartment_id", t.Compartment()).Must().Or("root"),
			),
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
	col := t.NewRowOnly("Domain Name",
		"Blank or `Default` for the default domain. Another name stands for a variable that holds that domain's URL.")
	col.Set = setNothing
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
		Name: "Groups",
		Home: true,
		Help: "Groups and dynamic groups, one a row. A matching rule makes a dynamic group. " +
			"Members are user names, separated by commas.",
		Parts: append([]*t.Part{{
			Noun:    "group",
			Type:    "oci_identity_group",
			Key:     []string{"Name"},
			Unique:  true,
			Derive:  inRoot,
			Present: func(row t.Cells) bool { return isClassic(row) && !isDynamic(row) },
			Columns: t.Tagged("",
				nameColumn("Name"),
				description().OrCell("Name"),
				defaultDomain(),
			),
			Parts: []*t.Part{{
				Noun:   "member",
				Type:   "oci_identity_user_group_membership",
				Link:   "group_id",
				Packed: ",",
				Finish: func(c *t.Ctx) { c.LabelFrom(c.Parent.Name(), c.Follow("user_id").Name()) },
				Columns: []t.Column{
					t.Col("Members", "user_id", t.Ref(userTarget())).Note("Several are separated by `,`."),
				},
			}},
		}, {
			Noun:    "dynamic group",
			Type:    "oci_identity_dynamic_group",
			Key:     []string{"Name"},
			Unique:  true,
			Derive:  inRoot,
			Present: isDynamic,
			Columns: t.Tagged("",
				nameColumn("Name"),
				description().OrCell("Name"),
				defaultDomain(),
				t.Col("Matching Rule", "matching_rule", t.Text()),
			),
		}}, domainGroupParts()...),
	}
}

func usersSheet() *t.Sheet {
	groups := t.NewRowOnly("Group Names", "In older workbooks: the user's groups, separated by `,`.").Unlisted()
	groups.Stage = t.Linking
	groups.Set = func(c *t.Ctx, text string) error {
		for _, group := range cell.Split(text, ",") {
			id, err := groupTarget().Find(c, group)
			c.Fail(err)
			if err == nil {
				config := model.Object{"user_id": c.Ref("id"), "group_id": id}
				membership := c.Add("oci_identity_user_group_membership", config)
				membership.Parent = c.Node
			}
		}
		return nil
	}
	return &t.Sheet{
		Name: "Users",
		Home: true,
		Help: "Users, one a row. Their groups are on the Groups sheet.",
		Prepare: func(_, row t.Cells) {
			if off := row.Cell("Disable Capabilities"); off != "" {
				row.SetCell("Enable Capabilities", otherCapabilities(off))
			}
		},
		Parts: []*t.Part{{
			Noun:    "user",
			Type:    "oci_identity_user",
			Key:     []string{"User Name"},
			Unique:  true,
			Present: func(row t.Cells) bool { return row.Cell("User Name") != "" && !inOtherDomain(row) },
			Columns: t.Tagged("",
				nameColumn("User Name"),
				t.NewRowOnly("Family Name", "Not needed in the default domain."),
				description().OrCell("User Name").Formerly("User Description"),
				t.Col("User Email", "email", t.Text()).Note("Blank means the user name, if that is an address."),
				defaultDomain(),
				groups,
				t.NewRowOnly("Disable Capabilities", "In older workbooks: the capabilities to turn off.").Unlisted(),
			),
			Derive: inRoot,
			Finish: func(c *t.Ctx) {
				if c.Get("email") == nil && strings.Contains(c.Name(), "@") {
					c.Set("email", c.Name())
				}
			},
			Parts: []*t.Part{{
				Noun:    "capabilities",
				Type:    "oci_identity_user_capabilities_management",
				Link:    "user_id",
				One:     true,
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
		Header: "Enable Capabilities",
		Format: words.Format,
		Doc:    "Those not listed are turned off. Blank leaves them all as they are.",
		Get: func(c *t.Ctx) string {
			var on []string
			anySet := false
			for _, capability := range all {
				v := c.Get(prefix + "can_use_" + capability)
				anySet = anySet || v != nil
				if v == true {
					on = append(on, capability)
				}
			}
			if !anySet {
				return ""
			}
			return cmp.Or(strings.Join(on, ","), "none")
		},
		Set: func(c *t.Ctx, text string) error {
			_, err := words.Value(c, text, nil)
			for _, capability := range all {
				c.Set(prefix+"can_use_"+capability, nil)
				if text != "" {
					c.Set(prefix+"can_use_"+capability, strings.Contains(cell.Fold(text), cell.Fold(capability)))
				}
			}
			return err
		},
	}
}

func policiesSheet() *t.Sheet {
	return &t.Sheet{
		Name: "Policies",
		Home: true,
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
			Noun:      "policy",
			Type:      "oci_identity_policy",
			Key:       []string{"Compartment Name", "Name"},
			Unique:    true,
			Continues: true,
			Columns: t.Tagged("",
				nameColumn("Name"),
				t.CompartmentName().Or("root"),
				description().OrCell("Name"),
			),
			Parts: []*t.Part{{
				Noun:  "statement",
				Block: "statements",
				Columns: []t.Column{
					t.Col("Policy Statements", "value", t.Text()).Must(),
					t.NewRowOnly("Policy Statement Groups", "In a new row, replaces each `$` in the statement."),
					t.NewRowOnly("Policy Statement Compartment", "In a new row, replaces the `*` of `compartment *`."),
				},
			}},
		}},
	}
}
