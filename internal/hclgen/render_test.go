package hclgen

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tfsync/tfsync/internal/model"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func wantGolden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil || string(want) != got {
		diff := udiff.Unified("want", "got", string(want), got)
		t.Errorf("%s differs; if that is right, run with -update: %v\n%s", path, err, diff)
	}
}

type object = model.Object

const ashburn, phoenix = "us-ashburn-1", "us-phoenix-1"

func address(short string) model.Address {
	kind, name, _ := strings.Cut(short, ".")
	for _, prefix := range typePrefixes {
		if embedded(prefix+kind) != nil {
			return model.Address{Type: prefix + kind, Name: name}
		}
	}
	panic(short)
}

func id(short string) model.Ref { return model.Ref{To: address(short), Attr: "id"} }

func resource(short string, config object, ignore ...model.Ignore) *model.Resource {
	return &model.Resource{
		Address: address(short), Region: ashburn, ID: "ocid1." + short, Config: config, Ignore: ignore,
	}
}

func rule(port model.Number, description string) object {
	ports := object{"min": port, "max": port}
	return object{"description": description, "protocol": "6", "source": "0.0.0.0/0", "tcp_options": []any{ports}}
}

// sample has one of each thing that the code can hold.
func sample() *model.Estate {
	tenancy := model.Input{Name: model.TenancyInput, Value: "ocid1.tenancy.oc1..t"}
	ad := model.Input{Name: "ad1", Value: "Uocm:US-ASHBURN-AD-1"}
	e := &model.Estate{
		Regions: []string{ashburn, phoenix}, HomeRegion: ashburn,
		Variables: map[string]model.Variable{
			tenancy.Name: {Description: "OCID of the tenancy.", Kind: "tenancy", Value: tenancy.Value},
			ad.Name:      {Description: "First availability domain.", Kind: model.KindAD, Value: ad.Value},
			"linux":      {Description: "OCID of the image Linux.", Kind: "image"},
		},
		Resources: append(slices.Concat(sampleIdentity(tenancy), sampleNetwork()), sampleServer(ad)),
	}
	find(e, "vcn.standby").Region = phoenix
	e.Sort()
	return e
}

func sampleIdentity(tenancy model.Input) []*model.Resource {
	statements := []any{
		"Allow group ops to read all-resources in tenancy",
		model.Template{"Allow group ops to manage instances in compartment id ", id("compartment.app")},
	}
	return []*model.Resource{
		resource("compartment.prod", object{"name": "prod", "description": "Production", "compartment_id": tenancy}),
		resource("compartment.app", object{
			"name": "app", "description": "The shop", "compartment_id": id("compartment.prod"),
		}),
		resource("policy.ops", object{
			"name": "ops", "description": "Operators", "compartment_id": tenancy, "statements": statements,
		}),
	}
}

func sampleNetwork() []*model.Resource {
	app := id("compartment.app")
	hub := id("vcn.hub")
	firewallIP := model.Ref{To: address("instance.firewall"), Attr: model.PrimaryIP}
	return []*model.Resource{
		resource("vcn.hub", object{
			"display_name": "hub", "compartment_id": app, "cidr_blocks": []any{"10.0.0.0/16"},
			"freeform_tags": object{"owner": "net", "tier": "core"},
			"defined_tags":  object{"Ops.Note": `${not} "code"`},
		}),
		resource("vcn.standby", object{
			"display_name": "standby", "compartment_id": app, "cidr_blocks": []any{"10.1.0.0/16"},
			"freeform_tags": object{},
		}),
		resource("security_list.web", object{
			"display_name": "web", "compartment_id": app, "vcn_id": hub,
			"ingress_security_rules": []any{rule("22", "ssh"), rule("80", "http"), rule("443", "https")},
		}),
		resource("subnet.web", object{
			"display_name": "web", "compartment_id": app, "vcn_id": hub, "cidr_block": "10.0.1.0/24",
			"route_table_id":    model.Ref{To: hub.To, Attr: "default_route_table_id"},
			"security_list_ids": []any{id("security_list.web")},
		}),
		resource("route_table.inspected", object{
			"display_name": "inspected", "compartment_id": app, "vcn_id": hub,
			"route_rules": []any{object{"destination": "0.0.0.0/0", "network_entity_id": firewallIP}},
		}),
	}
}

func sampleServer(ad model.Input) *model.Resource {
	image := object{"source_type": "image", "source_id": model.Input{Name: "linux"}, "boot_volume_size_in_gbs": "50"}
	return resource("instance.firewall", object{
		"display_name":        "firewall",
		"compartment_id":      id("compartment.app"),
		"availability_domain": ad,
		"shape":               "VM.Standard.E4.Flex",
		"metadata": object{
			"ssh_authorized_keys": "ssh-ed25519 AAAA", "user_data": model.Secret{Value: "hunter2"},
		},
		"create_vnic_details": []any{object{"subnet_id": id("subnet.web"), "assign_public_ip": "false"}},
		"source_details":      []any{image},
	}, model.Ignore{Path: model.P("metadata.user_data"), Reason: "A clone has no secrets file."})
}

func TestRender(t *testing.T) {
	for _, layout := range layouts {
		opts := options(layout)
		opts.Profile = "prod"
		opts.IgnoredTags = []string{"Oracle-Tags.CreatedBy", "0.defined_tags.Oracle-Tags.CreatedBy"}
		e := placed(layout, withTexts())
		files, err := Render(e, opts)
		if err != nil {
			t.Fatal(err)
		}
		wantGolden(t, string(layout)+".txt", dump(files))
		wantCode(t, files, e, layout)
	}
}

func TestRenderRefusesWhatCodeCannotSay(t *testing.T) {
	for want, config := range map[string]object{
		"no argument colour":         {"colour": "red"},
		"route_rules does not hold":  {"route_rules": "all"},
		"cannot hold the expression": {"display_name": model.Opaque{Source: "uuid()"}},
	} {
		e := placed(TFVars, &model.Estate{Resources: []*model.Resource{resource("route_table.a", config)}})
		if _, err := Render(e, options(TFVars)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestPlace(t *testing.T) {
	gateway := resource("internet_gateway.out", object{})
	table := resource("route_table.public", object{"vcn_id": id("internet_gateway.out")})
	e := placed(TFVars, &model.Estate{Regions: []string{ashburn}, Resources: []*model.Resource{
		gateway, resource("internet_gateway.spare", object{}), table, resource("route_table.ingress", object{}),
		resource("instance.a", object{"metadata": object{"user_data": model.Secret{}}},
			model.Ignore{Path: model.P("metadata.user_data"), Reason: "secret"}),
		resource("instance.b", object{}),
		resource("ons_subscription.hook", object{"endpoint": model.Secret{}},
			model.Ignore{Path: model.P("endpoint"), Reason: "secret"}),
		resource("ons_subscription.mail", object{"endpoint": "ops@example.com"}),
		resource("instance.c", object{}, model.Ignore{Path: model.P("shape"), Reason: "scaled"}),
	}})
	var blocks []string
	for _, r := range e.Resources {
		blocks = append(blocks, r.Address.Name)
	}
	want := []string{"this", "this", "this_2", "this", "this", "this", "this", "this", "this_2"}
	if !slices.Equal(blocks, want) {
		t.Errorf("got %v, want %v", blocks, want)
	}

	code := mustRead(t, mustRender(t, e, TFVars), e, TFVars)
	set(e, "internet_gateway.spare", "route_table_id", link(e, "route_table.ingress"))
	const wantMoves = `map[oci_core_internet_gateway.this["spare"]:oci_core_internet_gateway.this_2["spare"]]`
	if got := fmt.Sprint(code.Place(e)); got != wantMoves {
		t.Errorf("a new link that closes a cycle moved %s, want %s", got, wantMoves)
	}
}

// large makes a placed estate of about n resources.
func large(n int, layout Layout) *model.Estate {
	e := sample()
	one := slices.Clone(e.Resources)
	for i := 1; len(e.Resources) < n; i++ {
		moves := map[model.Address]model.Address{}
		for _, r := range one {
			moves[r.Address] = model.Address{Type: r.Address.Type, Name: fmt.Sprint(r.Address.Name, "_", i)}
		}
		copied := (&model.Estate{Resources: one}).Renamed(moves)
		set(copied, fmt.Sprint("route_table.inspected_", i), "route_rules.0.network_entity_id", "ocid1.gateway")
		e.Resources = append(e.Resources, copied.Resources...)
	}
	return placed(layout, e)
}

func BenchmarkCode(b *testing.B) {
	for _, layout := range layouts {
		for _, n := range []int{1000, 10000} {
			e := large(n, layout)
			files := mustRender(b, e, layout)
			code, after := mustRead(b, files, e, layout), e.Renamed(nil)
			for i := range 10 {
				set(after, fmt.Sprint("subnet.web_", i+1), "display_name", "changed")
			}
			work := map[string]func(){
				"Render": func() { mustRender(b, e, layout) },
				"Read":   func() { mustRead(b, files, e, layout) },
				"Edit": func() {
					if edited, err := code.Edit(after, code.Place(after)); err != nil || len(edited.Files) == 0 {
						b.Fatal(err)
					}
				},
			}
			for _, name := range slices.Sorted(maps.Keys(work)) {
				b.Run(fmt.Sprint(name, "/", layout, "/", n), func(b *testing.B) {
					for b.Loop() {
						work[name]()
					}
				})
			}
		}
	}
}
