package choose

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
)

const (
	vcn    = `module.net["a.b"].oci_core_vcn.this`
	web    = `module.net["a.b"].oci_core_subnet.this["web[1]"]`
	web2   = `module.net["a.b"].oci_core_subnet.this["web2"]`
	server = `oci_core_instance.web`
	bucket = `oci_objectstorage_bucket.logs`
	edited = `oci_core_volume.edited`
	unread = `oci_core_volume.unread`
	quiet  = `oci_core_volume.quiet`
)

func at(text string) model.Address {
	addr, err := model.ParseAddress(text)
	if err != nil {
		panic(err)
	}
	return addr
}

// sample has a server in a subnet in a VCN, all new, and a bucket that became public.
func sample() *Review {
	var findings []merge.Change
	for _, text := range []string{server, web, web2, vcn} {
		findings = append(findings, merge.Change{Kind: merge.New, Standing: merge.Settled, Address: at(text)})
	}
	findings = append(findings,
		merge.Change{Kind: merge.Changed, Standing: merge.Settled, Address: at(bucket), Risk: "makes it public"},
		merge.Change{Kind: merge.Pending, Address: at(edited)},
		merge.Change{Kind: merge.Unknown, Address: at(unread)})
	return NewReview(findings, Needs{at(server): {at(web)}, at(web): {at(vcn)}, at(web2): {at(vcn)}})
}

// summary has the verdicts on the server, both subnets, the VCN and the bucket. A "+" marks one that follows another.
func summary(r *Review) string {
	var words []string
	for _, choice := range r.Choices() {
		word := string(choice.Verdict)
		if choice.With != (model.Address{}) {
			word += "+"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func TestFilters(t *testing.T) {
	reject := func(text string) []model.Address { return []model.Address{at(text)} }
	for _, c := range []struct {
		filters Filters
		want    string
	}{
		{Filters{}, "take take take take take"},
		{Filters{SkipRisky: true}, "take take take take skip"},
		{Filters{Skip: []string{web}}, "skip+ skip take take take"},
		{Filters{Skip: []string{`*["web2"]`}}, "take take skip take take"},
		{Filters{Skip: []string{"module.net"}}, "skip+ skip skip skip take"},
		{Filters{Skip: []string{"oci_core_subnet"}}, "skip+ skip skip take take"},
		{Filters{Skip: []string{quiet}}, "take take take take take"},
		{Filters{Only: []string{server}}, "take take+ skip take+ skip"},
		{Filters{Only: []string{server, bucket}, Skip: []string{vcn}}, "skip+ skip+ skip+ skip take"},
		{Filters{Only: []string{quiet}}, "skip skip skip skip skip"},
		{Filters{Reject: reject(vcn), Skip: []string{web}}, "skip+ skip reject+ reject take"},
		{Filters{Reject: reject(bucket), SkipRisky: true}, "take take take take reject"},
		{Filters{Reject: reject(edited)}, "take take take take take"},
		{Filters{Reject: reject(quiet)}, "--reject " + quiet + ": nothing has changed"},
		{Filters{Reject: reject(unread)}, "it is reported as unknown"},
		{Filters{Skip: []string{"oci_core_instance.we"}}, "did you mean"},
		{Filters{Only: []string{`*["web1"]`}}, "matches no change"},
		{Filters{Only: []string{""}}, "matches no change"},
		{Filters{Only: []string{"(\xff"}}, "matches no change"},
	} {
		r := sample()
		err := r.Filter(c.filters, []model.Address{at(quiet)})
		r.AnswerRest(Take)
		if got := summary(r); err == nil && got != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %q and the error %v, want %q", c.filters, got, err, c.want)
		}
	}
}

func TestRiskyChangesAreAskedFirstAndParentsBeforeChildren(t *testing.T) {
	r := sample()
	var asked []string
	for question, more := r.Next(); more; question, more = r.Next() {
		asked = append(asked, fmt.Sprint(question.Address, " ", len(question.NeededBy)))
		r.Answer(Take, question.Address)
	}
	want := []string{bucket + " 0", vcn + " 3", web + " 1", server + " 0", web2 + " 0"}
	if strings.Join(asked, "\n") != strings.Join(want, "\n") {
		t.Errorf("the questions were %q", asked)
	}
}

// FuzzPatterns gives any patterns to --only and --skip. Unless one is refused by name, each change
// gets a verdict, nothing that is skipped by a pattern is taken, and nothing is taken without what it needs.
func FuzzPatterns(f *testing.F) {
	f.Add(server, vcn)
	f.Add("*", `*["web2"]`)
	f.Add("module.net", "oci_core_subnet")
	f.Add("(\xff", "[")
	f.Fuzz(func(t *testing.T, only, skip string) {
		r := sample()
		if err := r.Filter(Filters{Only: []string{only}, Skip: []string{skip}}, nil); err != nil {
			if !strings.Contains(err.Error(), "--only "+only+":") &&
				!strings.Contains(err.Error(), "--skip "+skip+":") {
				t.Fatalf("the error names neither pattern: %v", err)
			}
			return
		}
		r.AnswerRest(Take)
		verdicts := VerdictsOf(r.Choices())
		if len(verdicts) != len(r.order) {
			t.Fatalf("only %v have verdicts", verdicts)
		}
		for _, addr := range verdicts.With(Take) {
			if matcher(skip)(addr) {
				t.Errorf("%s is taken despite --skip %q", addr, skip)
			}
			for _, needed := range r.needs[addr] {
				if verdicts[needed] != Take {
					t.Errorf("%s is taken without %s", addr, needed)
				}
			}
		}
	})
}

// FuzzAddressAsPattern checks that an address, whatever its key holds, picks itself and not its neighbour.
func FuzzAddressAsPattern(f *testing.F) {
	f.Add("web[1]", "web1")
	f.Add(`a"].b`, "a")
	f.Add("a.\n", "ab\n")
	f.Fuzz(func(t *testing.T, key, otherKey string) {
		addr := model.Address{Type: "oci_core_subnet", Name: "this", Key: key}
		other := model.Address{Type: "oci_core_subnet", Name: "this", Key: otherKey}
		matches := matcher(addr.String())
		if !matches(addr) || !matcher("oci_core_subnet.*")(addr) {
			t.Fatalf("%s is not matched", addr)
		}
		if matches(other) && other.String() != addr.String() && !strings.Contains(key, "*") {
			t.Fatalf("%s matches %s", addr, other)
		}
	})
}
