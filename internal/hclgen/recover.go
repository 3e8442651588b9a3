package hclgen

import (
	"strings"

	"github.com/tfsync/tfsync/internal/model"
)

// Recogniser tells tfsync's variables from the user's, and fills in what the code does not say of them.
type Recogniser func(name string, v model.Variable) (_ model.Variable, ours bool)

// Recover reads a folder that has lost its lock file. It also returns the options
// that the code was written with, as far as it shows them.
func Recover(files map[string][]byte, opts Options, recognise Recogniser) (*Code, Options, error) {
	opts.Layout = TFVars
	plain, err := Read(files, nil, opts)
	if err != nil {
		return nil, opts, err
	}
	opts.Layout = HCL
	for _, block := range plain.blocks {
		if block.table != nil {
			opts.Layout = TFVars
		}
	}
	if len(plain.providers) > 0 {
		settings := plain.providers[0].block.Body.Attributes
		opts.Auth = plain.setting(settings["auth"])
		opts.Profile = plain.setting(settings["config_file_profile"])
	}

	known := &model.Estate{Regions: plain.Estate.Regions, Variables: map[string]model.Variable{}}
	for name, block := range plain.module.Variables {
		given, _ := plain.eval.Given(name) // Read has reported the errors that matter
		value, _ := given.(string)
		description := plain.setting(block.Body.Attributes["description"])
		if v, ours := recognise(name, model.Variable{Description: description, Value: value}); ours {
			known.Variables[name] = v
		}
	}
	for _, r := range plain.Estate.Resources {
		if strings.HasPrefix(r.Address.Type, "oci_identity_") {
			known.HomeRegion = r.Region
		}
	}
	code, err := Read(files, known, opts)
	if err != nil {
		return nil, opts, err
	}
	for name, v := range code.Estate.Variables {
		code.Estate.Variables[name] = withRegion(code.Estate, name, v)
	}
	if code.seemsByCompartment() {
		opts.Files = ByCompartment
	}
	return code, opts, nil
}

// withRegion gives a variable that holds in one region that region, by the alias that its name starts with.
func withRegion(e *model.Estate, name string, v model.Variable) model.Variable {
	if v.Region != "" || v.Kind != model.KindAD && v.Kind != model.KindServiceLabel || len(e.Regions) == 0 {
		return v
	}
	v.Region = e.Regions[0]
	for _, region := range e.Regions[1:] {
		if strings.HasPrefix(name, Alias(e, region)+"_") {
			v.Region = region
		}
	}
	return v
}
