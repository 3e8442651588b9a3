package provider

import (
	"maps"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/vmihailenco/msgpack/v5"
	"github.com/zclconf/go-cty/cty"
	ctymsgpack "github.com/zclconf/go-cty/cty/msgpack"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

type object = model.Object

// thing has an attribute of each kind, and a list and a set of blocks.
func thing() *schema.Block {
	text := &schema.Field{Kind: schema.String, Optional: true}
	computed := &schema.Field{Kind: schema.String, Computed: true}
	rule := &schema.Block{Fields: map[string]*schema.Field{
		"id":    computed,
		"name":  text,
		"peers": {Kind: schema.Set, Elem: text, Optional: true, Computed: true},
	}}
	return &schema.Block{Fields: map[string]*schema.Field{
		"id":      computed,
		"name":    text,
		"size":    {Kind: schema.Number, Optional: true, Computed: true},
		"enabled": {Kind: schema.Bool, Optional: true},
		"tags":    {Kind: schema.Map, Elem: text, Optional: true},
		"steps":   {Kind: schema.List, Elem: rule.AsField(), IsBlock: true, Optional: true},
		"rules":   {Kind: schema.Set, Elem: rule.AsField(), IsBlock: true, Optional: true},
	}}
}

// thingType is the same schema as Terraform has it.
func thingType() cty.Type {
	rule := cty.Object(map[string]cty.Type{"id": cty.String, "name": cty.String, "peers": cty.Set(cty.String)})
	return cty.Object(map[string]cty.Type{
		"id":      cty.String,
		"name":    cty.String,
		"size":    cty.Number,
		"enabled": cty.Bool,
		"tags":    cty.Map(cty.String),
		"steps":   cty.List(rule),
		"rules":   cty.Set(rule),
	})
}

// stateOf fills in a thing as state has it: with nulls, and empty lists of blocks.
func stateOf(set object) object {
	state := object{
		"id": nil, "name": nil, "size": nil, "enabled": nil, "tags": nil, "steps": []any{}, "rules": []any{},
	}
	maps.Copy(state, set)
	return state
}

// throughTerraform packs a value, has Terraform's own library unpack and pack it again, and unpacks that.
func throughTerraform(t *testing.T, v object) object {
	t.Helper()
	value, err := ctymsgpack.Unmarshal(encode(thing(), v), thingType())
	if err != nil {
		t.Fatalf("Terraform cannot read it: %v", err)
	}
	repacked, err := ctymsgpack.Marshal(value, thingType())
	if err != nil {
		t.Fatal(err)
	}
	state, err := decode(thing(), repacked)
	if err != nil {
		t.Fatal(err)
	}
	return state
}

func TestValuesSurviveTerraformsEncoding(t *testing.T) {
	for name, c := range map[string]struct{ in, want object }{
		"nothing set":       {object{}, object{}},
		"empty is not null": {object{"name": "", "tags": object{}}, object{"name": "", "tags": object{}}},
		"a fraction":        {object{"size": model.Number("0.25")}, object{"size": model.Number("0.25")}},
		"more than 64 bits": {
			object{"size": model.Number("123456789012345678901234567890")},
			object{"size": model.Number("123456789012345678901234567890")},
		},
		"converted to the argument's type": {
			object{"name": true, "enabled": "true", "tags": object{"n": model.Number("7")}},
			object{"name": "true", "enabled": true, "tags": object{"n": "7"}},
		},
		"a block is filled in": {
			object{"steps": []any{object{"name": "a"}}},
			object{"steps": []any{object{"id": nil, "name": "a", "peers": nil}}},
		},
		"no such argument": {object{"colour": "red"}, object{}},
	} {
		if diff := cmp.Diff(stateOf(c.want), throughTerraform(t, c.in)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func FuzzValuesSurviveTerraformsEncoding(f *testing.F) {
	f.Add("web", "Ops.Team", int64(50), true)
	f.Add("", "", int64(-1<<63), false)
	f.Add("${x}\n\x00é", "null", int64(1<<53+1), true)
	f.Fuzz(func(t *testing.T, text, key string, size int64, enabled bool) {
		// Terraform puts all text into its normal form.
		text = cty.NormalizeString(strings.ToValidUTF8(text, ""))
		key = cty.NormalizeString(strings.ToValidUTF8(key, ""))
		rule := object{"id": nil, "name": key, "peers": []any{text}}
		state := stateOf(object{
			"name":    text,
			"size":    model.Number(strconv.FormatInt(size, 10)),
			"enabled": enabled,
			"tags":    object{key: text},
			"steps":   []any{rule, rule},
			"rules":   []any{rule},
		})
		if diff := cmp.Diff(state, throughTerraform(t, state)); diff != "" {
			t.Error(diff)
		}
	})
}

func TestDecodeTakesWhatOnlyTheProviderSends(t *testing.T) {
	unknown, err := ctymsgpack.Marshal(cty.UnknownVal(cty.String), cty.String)
	if err != nil {
		t.Fatal(err)
	}
	reply, err := msgpack.Marshal(object{"id": msgpack.RawMessage(unknown), "steps": nil, "size": 1e21})
	if err != nil {
		t.Fatal(err)
	}
	got, err := decode(thing(), reply)
	want := object{"id": Unknown{}, "steps": []any{}, "size": model.Number("1000000000000000000000")}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestAResourceThatDoesNotExistIsNil(t *testing.T) {
	for _, reply := range []packed{nil, encode(thing(), nil)} {
		if state, err := decode(thing(), reply); state != nil || err != nil {
			t.Errorf("%x gives %v, %v", reply, state, err)
		}
	}
}

func TestAReplyThatIsCutShortIsAnError(t *testing.T) {
	reply := encode(thing(), object{"name": "web", "size": model.Number("5"), "steps": []any{object{"name": "a"}}})
	for end := 1; end < len(reply); end++ {
		if state, err := decode(thing(), reply[:end]); err == nil {
			t.Errorf("%d of %d bytes give %v", end, len(reply), state)
		}
	}
}
