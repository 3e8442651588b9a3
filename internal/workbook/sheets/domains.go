package sheets

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/workbook/cell"
	t "github.com/tfsync/tfsync/internal/workbook/table"
)

const (
	domainUserType = "oci_identity_domains_user"
	scimExtension  = "urnietfparamsscimschemasoracleidcsextension"
	scimSchemas    = "urn:ietf:params:scim:schemas:"
)

func inOtherDomain(row t.Cells) bool { return !inDefaultDomain(row.Cell("Domain Name")) }

// domainName names a domain's resource, or the variable that holds its URL.
func domainName() t.Column {
	domains := t.Target{Noun: "identity domain", Types: []string{"oci_identity_domain"}, Attr: "url", AnyRegion: true}
	return t.Col("Domain Name", "idcs_endpoint", t.Codec{
		Stage: t.Placing,
		Show: func(c *t.Ctx, v any) string {
			if title, ok := c.Inside("@").Title(model.KindDomainURL, v); ok {
				return title
			}
			if domain := c.Resolve(v); domain != nil {
				return domains.Name(c.Inside("@"), domain)
			}
			return c.Show(v)
		},
		Parse: func(c *t.Ctx, text string, old any) (any, error) {
			if strings.HasPrefix(text, "https://") || strings.HasPrefix(text, "${") {
				return t.Text().Parse(c, text, old)
			}
			_, name := cell.CutLast(text, "@")
			domain, err := domains.Lookup(c, name)
			if err != nil {
				return nil, err
			}
			// Where the other rows still use a variable, a new one must too, or it could name none of them.
			if domain != nil && !c.HasInput(model.KindDomainURL, cell.Unescape(name)) {
				return domain.Ref(domains.Attr), nil
			}
			return c.Undefined(model.KindDomainURL, cell.Unescape(name), domains.Noun), nil
		},
	})
}

func domainGroupParts() []*t.Part {
	present := func(dynamic bool) func(t.Cells) bool {
		return func(row t.Cells) bool {
			return row.Cell("Name") != "" && inOtherDomain(row) && dynamic == (row.Cell("Matching Rule") != "")
		}
	}
	// Without attribute_sets, the provider reads back neither members nor rules.
	fixed := func(schemas ...any) map[string]any {
		return map[string]any{"attribute_sets": []any{"all"}, "schemas": schemas}
	}
	return []*t.Part{{
		Noun:    "domain group",
		Type:    "oci_identity_domains_group",
		Key:     []string{"Domain Name", "Name"},
		Unique:  true,
		Present: present(false),
		Fixed:   fixed(scimSchemas+"core:2.0:Group", scimSchemas+"oracle:idcs:extension:group:Group"),
		Columns: append(domainTags(),
			displayName("Name"),
			domainName(),
			t.Col("Description", scimExtension+"group_group.0.description", t.Text()),
			t.Col("Members", "members", t.List(",", domainMember())),
		),
	}, {
		Noun:    "dynamic resource group",
		Type:    "oci_identity_domains_dynamic_resource_group",
		Key:     []string{"Domain Name", "Name"},
		Unique:  true,
		Present: present(true),
		Fixed:   fixed(scimSchemas + "oracle:idcs:DynamicResourceGroup"),
		Columns: append(domainTags(),
			displayName("Name"),
			domainName(),
			description(),
			t.Col("Matching Rule", "matching_rule", t.Text()),
		),
	}}
}

var scimID = regexp.MustCompile(`^[0-9a-f]{32}$`)

func domainMember() t.Codec {
	users := t.Target{Noun: "user of this domain", Types: []string{domainUserType}}.
		Within("idcs_endpoint", func(c *t.Ctx) any { return c.Get("idcs_endpoint") })
	return t.Codec{
		Stage: t.Linking,
		Show:  func(c *t.Ctx, v any) string { return users.Show(c, model.Get(v, "value")) },
		Parse: func(c *t.Ctx, text string, _ any) (any, error) {
			if scimID.MatchString(text) {
				return model.Object{"type": "User", "value": text}, nil
			}
			id, err := users.Find(c, text)
			member := model.Object{"type": "User", "value": id}
			if user := c.Resolve(id); user != nil {
				member["ocid"] = user.Ref("ocid")
			}
			return member, err
		},
	}
}

func domainUserPart() *t.Part {
	return &t.Part{
		Noun:    "domain user",
		Type:    domainUserType,
		Key:     []string{"Domain Name", "User Name"},
		Unique:  true,
		Present: func(row t.Cells) bool { return row.Cell("User Name") != "" && inOtherDomain(row) },
		Fixed:   map[string]any{"schemas": []any{scimSchemas + "core:2.0:User"}},
		Finish:  func(c *t.Ctx) { c.Ignore("schemas", "the domain adds its own extensions") },
		Columns: append(domainTags(),
			t.Col("User Name", "user_name", t.Text()).Must(),
			domainName(),
			t.Col("Family Name", "name.0.family_name", t.Text()).OrCell("User Name"),
			description(),
			domainEmail(),
			capabilitiesColumn(scimExtension+"capabilities_user.0.",
				append(capabilities(), "db_credentials", "oauth2client_credentials")),
		),
	}
}

// domainEmail is the primary address. The recovery address follows it if the two were the same.
func domainEmail() t.Column {
	primary := func(c *t.Ctx) any {
		for _, email := range objects(c.Node, "emails") {
			if email["primary"] == true {
				return email["value"]
			}
		}
		return nil
	}
	return t.Column{
		Header: "User Email",
		Path:   "emails",
		Get:    func(c *t.Ctx) string { return c.Show(primary(c)) },
		Set: func(c *t.Ctx, text string) error {
			address := cell.Unescape(text)
			was := c.Show(primary(c))
			if address == "" && c.IsNew() && strings.Contains(c.Name(), "@") {
				address = c.Name()
			}
			emails := objects(c.Node, "emails")
			if was == "" {
				for _, kind := range []string{"recovery", "work"} {
					emails = slices.DeleteFunc(emails, func(e model.Object) bool { return e["type"] == kind })
					emails = append(emails, model.Object{
						"type":      kind,
						"primary":   kind == "work",
						"secondary": false,
						"verified":  false,
					})
				}
			}
			var list []any
			for _, email := range emails {
				if c.Show(email["value"]) != was {
					list = append(list, email)
				} else if address != "" {
					list = append(list, model.P("value").Set(email, address))
				}
			}
			c.Set("emails", list)
			return nil
		},
	}
}

// domainTags are the usual tag columns, for tags that are kept as a list of blocks.
func domainTags() []t.Column {
	const block = scimExtension + "_oci_tags.0."
	return []t.Column{
		t.Col("Defined Tags", block+"defined_tags", tagBlocks(t.DefinedTags(), "namespace", "key")),
		t.Col("Freeform Tags", block+"freeform_tags", tagBlocks(t.FreeformTags(), "key")),
	}
}

// tagBlocks adapts a codec for a map of tags. The fields, joined by dots, are a tag's name.
func tagBlocks(codec t.Codec, fields ...string) t.Codec {
	asMap := func(v any) (tags model.Object, order []string) {
		tags = model.Object{}
		list, _ := v.([]any)
		for _, tag := range list {
			var words []string
			for _, field := range fields {
				words = append(words, model.Text(tag, field))
			}
			name := strings.Join(words, ".")
			tags[name] = model.Get(tag, "value")
			order = append(order, name)
		}
		return tags, order
	}
	show := codec.Show
	parse := codec.Parse
	codec.Show = func(c *t.Ctx, v any) string {
		tags, _ := asMap(v)
		return show(c, tags)
	}
	codec.Parse = func(c *t.Ctx, text string, old any) (any, error) {
		before, order := asMap(old)
		v, err := parse(c, text, before)
		tags, _ := v.(model.Object)
		var list []any
		for _, name := range append(order, slices.Sorted(maps.Keys(tags))...) {
			if value, ok := tags[name]; ok {
				tag := model.Object{"value": value}
				for i, word := range strings.SplitN(name, ".", len(fields)) {
					tag[fields[i]] = word
				}
				list = append(list, tag)
				delete(tags, name)
			}
		}
		return list, err
	}
	return codec
}
