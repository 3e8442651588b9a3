package hclgen

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

func flagged(t *testing.T, layout Layout, words string) Options {
	t.Helper()
	opts := options(layout)
	var args []string
	for word := range strings.FieldsSeq(words) {
		if strings.HasPrefix(word, "TF_VAR_") {
			opts.Variables.Environment = append(opts.Variables.Environment, word)
		} else {
			args = append(args, word)
		}
	}
	var err error
	if opts.Variables.Flags, err = lang.ParseFlags(args); err != nil {
		t.Fatal(err)
	}
	return opts
}

func TestOnlyTheValueThatWinsIsReadAndEdited(t *testing.T) {
	for _, c := range []struct{ given, auto, value, edited, refused string }{
		{given: "", value: "default", edited: "own.tf"},
		{given: "TF_VAR_label=env", value: "env", refused: "TF_VAR_label sets"},
		{given: "TF_VAR_label=env", auto: "auto", value: "auto", edited: "x.auto.tfvars"},
		{given: "-var label=flag", auto: "auto", value: "flag", refused: "-var label sets"},
		{given: "-var-file=envs/terraform.tfvars", auto: "auto", value: "hcl", edited: "envs/terraform.tfvars"},
		{given: "-var label=flag -var-file=../a.tfvars.json", value: "${json}", edited: "../a.tfvars.json"},
		{given: "-var-file=../a.tfvars.json -var=label=flag", value: "flag", refused: "-var label sets"},
		{given: "-var-file=../a.tfvars.json -var-file envs/terraform.tfvars", value: "hcl",
			edited: "envs/terraform.tfvars"},
	} {
		known := sample()
		files := mustRender(t, known, HCL)
		byHand(t, files, `= "hub"`, "= var.label", "", `variable "label" { default = "default" }`)
		files["envs/terraform.tfvars"] = []byte("label = \"hcl\"\n")
		files["../a.tfvars.json"] = []byte(`{"//": "ours", "label": "${json}"}`)
		if c.auto != "" {
			files["x.auto.tfvars"] = []byte("label = \"auto\"\n")
		}
		code, err := Read(files, known, flagged(t, HCL, c.given))
		if err != nil {
			t.Fatalf("%s: %v", c.given, err)
		}
		if got := find(code.Estate, "vcn.hub").Config["display_name"]; got != c.value {
			t.Errorf("%s: read %v, want %s", c.given, got, c.value)
		}
		after := code.Estate.Renamed(nil)
		set(after, "vcn.hub", "display_name", "new")
		edited, err := code.Edit(after, nil)
		if err != nil {
			t.Fatalf("%s: %v", c.given, err)
		}
		want := strings.Replace(string(files[c.edited]), `"`+c.value+`" }`, `"new" }`, 1)
		if c.edited != "own.tf" {
			want = strings.Replace(want, `"`+c.value+`"`, `"new"`, 1)
		}
		if got := strings.Join(sortedKeys(edited.Files), " "); got != c.edited || string(edited.Files[got]) != want {
			t.Errorf("%s: want an edit of %q, got\n%s", c.given, c.edited, dump(edited.Files))
		}
		if c.refused != "" && (len(edited.Refused) != 1 || !strings.Contains(edited.Refused[0].Why, c.refused)) {
			t.Errorf("%s: got the refusals %v, want %q", c.given, edited.Refused, c.refused)
		}
	}
}

// moveValues puts all values but the secrets into one file.
func moveValues(t *testing.T, files map[string][]byte, to string) {
	t.Helper()
	var text []byte
	for _, name := range autoLoaded(files) {
		if name != SecretsFile {
			text = slices.Concat(text, files[name], []byte("\n"))
			delete(files, name)
		}
	}
	if strings.HasSuffix(to, ".json") {
		attrs, err := lang.ParseVars([]string{"x"}, map[string][]byte{"x": text})
		if err != nil {
			t.Fatal(err)
		}
		values := model.Object{}
		for name, attr := range attrs {
			value, _ := attr.Expr.Value(nil)
			values[name] = lang.Plain(value, nil)
		}
		text, _ = json.MarshalIndent(values, "", "  ")
	}
	files[to] = text
}

func TestEveryEditFollowsTheValuesToAVarFile(t *testing.T) {
	for _, c := range editCases {
		if c.only == HCL {
			continue
		}
		inPlace, wantFiles, wantRefused := c.run(t, TFVars, slices.Clone[[]byte])
		for _, name := range []string{"envs/prod.tfvars", "../prod.tfvars.json"} {
			files := maps.Clone(inPlace)
			moveValues(t, files, name)
			code, err := Read(files, placed(TFVars, sample()), flagged(t, TFVars, "-var-file="+name))
			if err != nil {
				t.Fatalf("%s, %s: %v", c.name, name, err)
			}
			after := code.Estate.Renamed(nil)
			after.Variables = maps.Clone(after.Variables)
			c.change(after)
			moves := code.Place(after)
			edited, err := code.Edit(after.Renamed(moves), moves)
			if err != nil {
				t.Fatalf("%s, %s: %v", c.name, name, err)
			}
			want := mustRead(t, wantFiles, edited.Code.Estate, TFVars)
			if !reflect.DeepEqual(edited.Code.Estate.Resources, want.Estate.Resources) ||
				len(edited.Refused) != len(wantRefused) {
				t.Errorf("%s, %s: the outcome differs: %v\n%s", c.name, name, edited.Refused, dump(edited.Files))
			}
			loaded := slices.DeleteFunc(autoLoaded(edited.Files), func(n string) bool { return n == SecretsFile })
			if len(loaded) > 0 {
				t.Errorf("%s, %s: values went to %v", c.name, name, loaded)
			}
		}
	}
}

func TestATableFromAFlagIsNotEdited(t *testing.T) {
	known := placed(TFVars, sample())
	opts := options(TFVars)
	opts.Variables.Flags.Variables = []lang.VarFlag{{
		Name:  "policies",
		Value: `{ops = {name = "ops", description = "Flag", compartment_id = "var.tenancy_ocid", statements = []}}`,
	}}
	code, err := Read(mustRender(t, known, TFVars), known, opts)
	if err != nil {
		t.Fatal(err)
	}
	for _, change := range []func(*model.Estate){
		changes("policy.ops", "description", "Cloud"),
		func(e *model.Estate) { remove(e, "policy.ops") },
	} {
		after := code.Estate.Renamed(nil)
		change(after)
		edited, err := code.Edit(after, nil)
		if err != nil {
			t.Fatal(err)
		}
		refused := edited.Refused
		if len(edited.Files) > 0 || len(refused) != 1 || !strings.Contains(refused[0].Why, "-var policies") {
			t.Errorf("got the refusals %v, and\n%s", edited.Refused, dump(edited.Files))
		}
	}
}

func TestFoldedCodeNeedsNoFlags(t *testing.T) {
	known := placed(TFVars, sample())
	files := mustRender(t, known, TFVars)
	losing := files[InputsFile]
	moveValues(t, files, "envs/prod.tfvars.json")
	files[InputsFile] = losing
	code, err := Read(files, known, flagged(t, TFVars, "-var-file=envs/prod.tfvars.json -var ad1=X TF_VAR_linux=Y"))
	if err != nil {
		t.Fatal(err)
	}
	folded := code.Folded()
	got := mustRead(t, folded, known, TFVars)
	if !reflect.DeepEqual(got.Estate, code.Estate) || folded["envs/prod.tfvars.json"] != nil {
		t.Errorf("the folded code differs:\n%s", dump(folded))
	}
}
