package resync

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tfsync/tfsync/internal/choose"
	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/model"
)

// consoleChanges are independent of each other, so that any subset of them can happen.
func consoleChanges() []func(*world) {
	hub := idOf("vcn", "hub")
	return []func(*world){
		recreateApp,
		func(w *world) {
			w.cloud[hub] = model.P("freeform_tags").Set(w.cloud[hub], model.Object{"by": "hand"})
		},
		func(w *world) { w.addSubnet("web", "web", "10.0.3.0/24") },
		func(w *world) { w.addSubnet("web2", "web", "10.0.4.0/24") },
		func(w *world) { w.addSubnet("aaa", "aaa", "10.0.5.0/24") },
		func(w *world) { w.addSubnet("aab", "aab", "10.0.6.0/24") },
		func(w *world) { w.addVolume("logs") },
		func(w *world) { w.addVolume("backup") },
		func(w *world) { w.deleteVolume("data") },
		func(w *world) {
			w.cloud[idOf("security_list", "ssh")] = model.Object{"display_name": "ssh", "vcn_id": hub}
			w.addSubnet("jump", "jump", "10.0.7.0/24")
			w.inConsole("jump", "security_list_ids", []any{idOf("security_list", "ssh")})
		},
		func(w *world) {
			w.cloud[idOf("nat_gateway", "far")] = model.Object{
				"display_name": "far", "vcn_id": idOf("vcn", "outside"), "block_traffic": true,
			}
		},
		func(w *world) {
			w.cloud[idOf("nat_gateway", "nat")] = model.Object{"display_name": "nat", "vcn_id": hub}
		},
		func(w *world) { w.cloud[idOf("drg", "drg")] = model.Object{"display_name": "drg"} },
		func(w *world) {
			w.cloud[idOf("vcn", "spoke")] = model.Object{"display_name": "spoke", "cidr_blocks": []any{"10.1.0.0/16"}}
			w.addSubnet("edge", "edge", "10.1.0.0/24")
			w.inConsole("edge", "vcn_id", idOf("vcn", "spoke"))
		},
		func(w *world) {
			w.cloud[idOf("dhcp_options", "dns")] = model.Object{"display_name": "dns", "vcn_id": hub}
			w.inConsole("db", "dhcp_options_id", idOf("dhcp_options", "dns"))
		},
	}
}

func (w *world) texts() map[string]string {
	texts := map[string]string{}
	for name, content := range w.files {
		texts[name] = string(content)
	}
	for _, addr := range w.state.Addresses() {
		entry, _ := w.state.Get(addr)
		texts["state of "+addr.String()] = fmt.Sprint(entry.Attributes)
	}
	return texts
}

// takeSome answers each question at random.
func (w *world) takeSome(random *rand.Rand) choose.Verdicts {
	_, offer := w.decide(Options{})
	review := choose.NewReview(offer.Set.Findings(), offer.Needs)
	for question, more := review.Next(); more; question, more = review.Next() {
		review.Answer([]choose.Verdict{choose.Take, choose.Skip}[random.IntN(2)], question.Address)
	}
	verdicts := choose.VerdictsOf(review.Choices())
	w.sync(Options{Verdicts: verdicts})
	return verdicts
}

func TestASubsetAndThenTheRestIsTheSameAsAllAtOnce(t *testing.T) {
	seeds := uint64(30)
	if testing.Short() {
		seeds = 3
	}
	for _, layout := range []hclgen.Layout{hclgen.HCL, hclgen.TFVars} {
		start := exportedWith(t, layout, withLinks)
		for seed := range seeds {
			t.Run(fmt.Sprint(layout, "/", seed), func(t *testing.T) {
				random := rand.New(rand.NewPCG(seed, 0))
				w := start.fork(t)
				for _, happens := range consoleChanges() {
					if random.IntN(3) > 0 {
						happens(w)
					}
				}
				[]func(*world){deleteRouteTable, recreateRouteTable}[random.IntN(2)](w)
				atOnce := w.fork(t)
				atOnce.sync(Options{})

				for range 1 + random.IntN(2) {
					verdicts := w.takeSome(random)
					left := w.status()
					if len(verdicts.With(choose.Skip)) != len(strings.Fields(left))/2 {
						t.Fatalf("after %v, status says %s", verdicts, left)
					}
				}
				w.sync(Options{})
				want := atOnce.texts()
				got := w.texts()
				if len(want) != len(got) {
					t.Errorf("at once gives %v, and in steps %v",
						slices.Sorted(maps.Keys(want)), slices.Sorted(maps.Keys(got)))
				}
				for name := range want {
					if diff := udiff.Unified(name+" at once", "in steps", want[name], got[name]); diff != "" {
						t.Error(diff)
					}
				}
			})
		}
	}
}
