package merge

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

func testSchema() *schema.Block {
	text := &schema.Field{Kind: schema.String}
	optional := &schema.Field{Kind: schema.String, Optional: true}
	computed := &schema.Field{Kind: schema.String, Optional: true, Computed: true}
	block := func(kind schema.Kind, most int, fields map[string]*schema.Field) *schema.Field {
		return &schema.Field{
			Kind: kind, IsBlock: true, Optional: true, Computed: most == 1, MaxItems: most,
			Elem: (&schema.Block{Fields: fields}).AsField(),
		}
	}
	return &schema.Block{Fields: map[string]*schema.Field{
		"name": computed, "note": optional, "link": optional,
		"password":   {Kind: schema.String, Optional: true, Sensitive: true},
		"tags":       {Kind: schema.Map, Elem: text, Optional: true, Computed: true},
		"nsgs":       {Kind: schema.Set, Elem: text, Optional: true, Computed: true},
		"statements": {Kind: schema.List, Elem: text, Required: true},
		"vnic":       block(schema.List, 1, map[string]*schema.Field{"label": computed, "ip": computed}),
		"rules": block(schema.Set, 0, map[string]*schema.Field{
			"source": optional, "port": optional, "proto": optional, "kind": computed,
		}),
	}}
}

// object reads JSON with ' for ". A string "=x" is an expression, "@x" a reference.
func object(t testing.TB, text string) model.Object {
	t.Helper()
	var v model.Object
	if err := json.Unmarshal([]byte("{"+strings.ReplaceAll(text, "'", `"`)+"}"), &v); err != nil {
		t.Fatal(err)
	}
	v, _ = model.Map(v, func(_ model.Path, leaf any) any {
		text, _ := leaf.(string)
		if source, ok := strings.CutPrefix(text, "="); ok {
			return model.Opaque{Source: source}
		}
		if name, ok := strings.CutPrefix(text, "@"); ok {
			return model.Ref{To: model.Address{Type: "t", Name: name}, Attr: "id"}
		}
		return leaf
	}).(model.Object)
	return v
}

func paths(attrs []Attribute) string {
	var out []string
	for _, a := range attrs {
		out = append(out, a.Path.String())
	}
	return strings.Join(out, " ")
}

func asJSON(v any) string {
	text, _ := json.Marshal(v)
	return string(text)
}

const (
	ssh   = "{'source':'a','port':'22','proto':'tcp','kind':'cidr'}"
	ssh2  = "{'source':'b','port':'22','proto':'tcp','kind':'cidr'}"
	ssh3  = "{'source':'a','port':'23','proto':'tcp','kind':'cidr'}"
	dns   = "{'source':'z','port':'53','proto':'udp','kind':'cidr'}"
	terse = "{'source':'z','port':'53','proto':'udp'}"
)

func rules(list ...string) string { return "'rules':[" + strings.Join(list, ",") + "]" }

type mergeCase struct {
	name, base, theirs, ours, want string
	taken, pending, conflicts      string
	ignore                         string
	prefer                         Side
}

func valueCases() []mergeCase {
	return []mergeCase{
		{
			name: "each side's edit", base: "'name':'a','note':'a'", theirs: "'name':'b','note':'a'",
			ours: "'name':'a','note':'c'", want: "'name':'b','note':'c'", taken: "name", pending: "note",
		},
		{name: "applied edit", base: "'name':'a'", theirs: "'name':'b'", ours: "'name':'b'", want: "'name':'b'"},
		{
			name: "conflict", base: "'name':'a'", theirs: "'name':'b'", ours: "'name':'c'", want: "'name':'c'",
			conflicts: "name",
		},
		{
			name: "prefer theirs", base: "'name':'a'", theirs: "'name':'b'", ours: "'name':'c'", want: "'name':'b'",
			taken: "name", prefer: Theirs,
		},
		{
			name: "prefer ours", base: "'name':'a'", theirs: "'name':'b'", ours: "'name':'c'", want: "'name':'c'",
			pending: "name", prefer: Ours,
		},
		{name: "null against empty", base: "'tags':{}", theirs: "'nsgs':[],'note':''"},
		{
			name: "map keys", base: "'tags':{'a':'1','b':'1'}", theirs: "'tags':{'a':'2','e':''}",
			ours: "'tags':{'a':'1','b':'1','c':'1'}", want: "'tags':{'a':'2','c':'1','e':''}",
			taken: "tags.a tags.b tags.e", pending: "tags.c",
		},
		{
			name: "emptied", base: "'tags':{'a':'1'},'nsgs':['x'],'note':'n'",
			ours: "'tags':{'a':'1'},'nsgs':['x'],'note':'n'", want: "'tags':{},'nsgs':[]", taken: "note nsgs tags.a",
		},
		{
			name: "omitted to no effect", base: "'name':'a','note':'n','tags':{'a':'1'}",
			theirs: "'name':'a','note':'n','tags':{'a':'1'}", pending: "note",
		},
		{
			name: "omitted and changed", base: "'tags':{'a':'1'}", theirs: "'tags':{'a':'1','b':'2'}",
			want: "'tags':{'a':'1','b':'2'}", taken: "tags.b",
		},
		{
			name: "cleared", base: "'tags':{'a':'1'}", theirs: "'tags':{'a':'1'}", ours: "'tags':{}", want: "'tags':{}",
			pending: "tags.a",
		},
		{
			name: "ignored", base: "'tags':{'a':'1','b':'1'}", theirs: "'tags':{'a':'2','b':'2'}",
			ours: "'tags':{'a':'0','b':'1'}", want: "'tags':{'a':'0','b':'2'}", taken: "tags.b", ignore: "tags.a",
		},
		{
			name: "expression stays", base: "'name':'a','note':'a'", theirs: "'name':'a','note':'b'",
			ours: "'name':'=x','note':'=y'", want: "'name':'=x','note':'=y'", conflicts: "note",
		},
	}
}

func elementCases() []mergeCase {
	return []mergeCase{
		{
			name: "nested block", base: "'vnic':[{'label':'a','ip':'1'}]", theirs: "'vnic':[{'label':'b','ip':'1'}]",
			ours: "'vnic':[{'label':'a','ip':'2'}]", want: "'vnic':[{'label':'b','ip':'2'}]", taken: "vnic[0].label",
			pending: "vnic[0].ip",
		},
		{
			name: "set order", base: rules(ssh, dns), theirs: rules(dns, ssh), ours: rules(ssh, dns),
			want: rules(ssh, dns),
		},
		{
			name: "one rule edited in place", base: rules(ssh, dns), theirs: rules(dns, ssh2), ours: rules(ssh, dns),
			want: rules(ssh2, dns), taken: "rules[0].source",
		},
		{
			name: "rules added and removed", base: rules(ssh), theirs: rules(ssh, dns), ours: rules(), want: rules(dns),
			taken: "rules", pending: "rules",
		},
		{
			name: "terse rule applied", base: rules(ssh), theirs: rules(dns, ssh), ours: rules(ssh, terse),
			want: rules(ssh, terse),
		},
		{
			name: "one rule edited twice", base: rules(ssh), theirs: rules(ssh2), ours: rules(ssh3), want: rules(ssh3),
			conflicts: "rules",
		},
		{
			name: "edited rule deleted", base: rules(ssh, dns), theirs: rules(dns), ours: rules(ssh3, dns),
			want: rules(ssh3, dns), conflicts: "rules",
		},
		{
			name: "list", base: "'statements':['a','b','c']", theirs: "'statements':['z','a','b','c']",
			ours: "'statements':['a','B','c','d']", want: "'statements':['z','a','B','c','d']", taken: "statements[0]",
			pending: "statements[1] statements[3]",
		},
		{
			name: "list reordered", base: "'statements':['a','b']", theirs: "'statements':['b','a']",
			ours: "'statements':['a','b']", want: "'statements':['b','a']", taken: "statements[0] statements[1]",
		},
		{
			name: "two appends", base: "'statements':['a']", theirs: "'statements':['a','b']",
			ours: "'statements':['a','c']", want: "'statements':['a','c']", conflicts: "statements",
		},
		{
			name: "one value, two spellings", base: "'link':'@x'", theirs: "'link':'@x'", ours: "'link':'id-x'",
			want: "'link':'id-x'",
		},
	}
}

func TestMerge(t *testing.T) {
	for _, c := range append(valueCases(), elementCases()...) {
		t.Run(c.name, func(t *testing.T) {
			ours := &model.Resource{Config: object(t, c.ours)}
			if c.ignore != "" {
				ours.Ignore = []model.Ignore{{Path: model.P(c.ignore)}}
			}
			theirs := &model.Resource{Config: object(t, c.theirs)}
			opts := Options{Prefer: c.prefer, Resolve: func(r model.Ref) any { return "id-" + r.To.Name }}
			m := Merge(testSchema(), &model.Resource{Config: object(t, c.base)}, theirs, ours, opts)
			const form = "%s taken:%s pending:%s conflicts:%s"
			got := fmt.Sprintf(form, asJSON(m.Resource.Config), paths(m.Taken), paths(m.Pending), paths(m.Conflicts))
			want := fmt.Sprintf(form, asJSON(object(t, c.want)), c.taken, c.pending, c.conflicts)
			if got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
			again := Merge(testSchema(), m.Base, theirs, m.Resource, opts)
			sameCode := asJSON(again.Resource.Config) == asJSON(m.Resource.Config)
			if len(again.Taken) > 0 || len(again.Conflicts) != len(m.Conflicts) || !sameCode {
				t.Errorf("a second merge gave %+v", again)
			}
		})
	}
}

func randomConfig(r *rand.Rand) model.Object {
	word := func() any { return string(rune('a' + r.IntN(4))) }
	config := model.Object{
		"name": word(), "tags": model.Object{}, "vnic": []any{model.Object{"label": word(), "ip": word()}},
	}
	var statements, nsgs, set []any
	for range r.IntN(4) {
		config = model.Path{"tags", word()}.Set(config, word())
		statements = append(statements, word())
		nsgs = append(nsgs, word())
		set = append(set, model.Object{"source": word(), "port": word(), "proto": word()})
	}
	fields := testSchema().Fields
	config["statements"] = statements
	config["nsgs"] = distinct(fields["nsgs"], nsgs)
	config["rules"] = distinct(fields["rules"], set)
	return config
}

func TestMergeLaws(t *testing.T) {
	block := testSchema()
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		base := &model.Resource{Config: randomConfig(random)}
		theirs := &model.Resource{Config: randomConfig(random)}
		ours := &model.Resource{Config: randomConfig(random)}
		check := func(law string, got, want *model.Resource) {
			if !block.AsField().Equal(got.Config, want.Config) {
				t.Fatalf("%s\nbase   %v\ntheirs %v\nours   %v\ngot    %v",
					law, base.Config, theirs.Config, ours.Config, got.Config)
			}
		}
		check("only theirs changed", Merge(block, base, theirs, base, Options{}).Resource, theirs)
		check("only ours changed", Merge(block, base, base, ours, Options{}).Resource, ours)
		check("both changed alike", Merge(block, base, theirs, theirs, Options{}).Resource, theirs)
		for _, side := range []Side{Theirs, Ours} {
			m := Merge(block, base, theirs, ours, Options{Prefer: side})
			check("a settled merge leaves theirs as the base", m.Base, theirs)
			check("a second merge changes nothing", Merge(block, m.Base, theirs, m.Resource, Options{}).Resource,
				m.Resource)
		}
	}
}

func TestAppliedEditDoesNotConflictWithLaterChange(t *testing.T) {
	ours := &model.Resource{Config: object(t, "'name':'b','note':'x'")}
	stored := object(t, "'name':'b','note':'n','link':'refreshed'")
	base := Applied(testSchema(), object(t, "'name':'a','note':'n','link':'l'"), stored, ours, nil)
	want := asJSON(object(t, "'name':'b','note':'n','link':'l'"))
	if got := asJSON(base); got != want {
		t.Errorf("base = %s, want %s", got, want)
	}
}

func TestChangeJSONHoldsNoSecret(t *testing.T) {
	before := model.Object{"password": "one", "tags": model.Object{"key": model.Secret{Value: "two"}}}
	change := Change{Kind: Changed, Address: model.Address{Type: "t", Name: "n"}, Type: "t", ID: "i"}
	change.Attributes = Diff(testSchema(), before, object(t, "'password':'three','link':'@x'"))
	want := `{"kind":"changed","address":"t.n","type":"t","id":"i","old_id":"","attributes":[` +
		`{"path":"link","old":null,"new":"t.x.id"},{"path":"password","old":"(sensitive)","new":"(sensitive)"},` +
		`{"path":"tags.key","old":"(sensitive)","new":null}]}`
	if got := asJSON(change); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestMergeEstates(t *testing.T) {
	// Each resource is "name=config", and they are separated by semicolons.
	estate := func(text string) *model.Estate {
		e := &model.Estate{}
		for _, entry := range strings.FieldsFunc(text, func(r rune) bool { return r == ';' }) {
			name, config, _ := strings.Cut(entry, "=")
			e.Resources = append(e.Resources, &model.Resource{
				Address: model.Address{Type: "t", Name: name}, Config: object(t, config),
			})
		}
		return e
	}
	for _, c := range []struct {
		name, base, theirs, ours, want string
		prefer                         Side
	}{
		{"each side adds and removes", "a;b", "b;c", "a;d", "c d | deleted a, pending b, new c, pending d", Neither},
		{"deleted but edited", "a", "", "a='note':'x'", "a | conflict a", Neither},
		{"deleted but edited, theirs wins", "a", "", "a='note':'x'", " | deleted a", Theirs},
		{"deleted but edited, ours wins", "a", "", "a='note':'x'", "a | pending a", Ours},
		{"removed but changed", "a", "a='note':'x'", "", " | conflict a", Neither},
		{
			"deleted but needed", "a;b='link':'@a'", "", "a;b='link':'@a';c='link':'@b'",
			"a b c | conflict a, conflict b, pending c", Neither,
		},
		{
			"new under what was removed", "a", "a;b='link':'@a';c='link':'@b'", "",
			" | pending a, conflict b, conflict c", Neither,
		},
		{"new under what was removed, theirs wins", "a", "a;b='link':'@a'", "", "a b | changed a, new b", Theirs},
	} {
		schemas := func(string) *schema.Block { return testSchema() }
		m := MergeEstates(schemas, estate(c.base), estate(c.theirs), estate(c.ours), Options{Prefer: c.prefer})
		var left, changes []string
		for _, r := range m.Estate.Resources {
			left = append(left, r.Address.Name)
		}
		for _, change := range m.Changes {
			changes = append(changes, string(change.Kind)+" "+change.Address.Name)
		}
		if got := strings.Join(left, " ") + " | " + strings.Join(changes, ", "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
