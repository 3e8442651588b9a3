package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/project"
)

// runInTwoParts runs a command with some flags in out/network, which has a VCN, and out/compute, which has a server.
func runInTwoParts(t *testing.T, c testCommand, line string, run func(*cobra.Command, project.Part) error) error {
	part := func(dir, address string) project.Part {
		lock := project.NewLock(project.Settings{})
		lock.Entries[mustAddress(t, address)] = &project.Entry{}
		return project.Part{Dir: dir, Lock: lock}
	}
	parts := []project.Part{part("out/network", "oci_core_vcn.a"), part("out/compute", "oci_core_instance.b")}
	cmd := &cobra.Command{}
	cmd.SetContext(t.Context())
	cmd.Flags().String("html", "", "")
	for _, name := range []string{"address", "bind", "only"} {
		cmd.Flags().StringArray(name, nil, "")
	}
	if err := cmd.ParseFlags(strings.Fields(line)); err != nil {
		t.Fatal(err)
	}
	return c.runParts(cmd, parts, func(part project.Part) error { return run(cmd, part) })
}

func TestEachPartGetsItsOwnFlags(t *testing.T) {
	for line, want := range map[string][]string{
		"--html r.html":                 {"out/network r-network.html", "out/compute r-compute.html"},
		"--bind oci_core_vcn.a=x":       {"out/network [oci_core_vcn.a=x]", "out/compute []"},
		"--address oci_core_instance.b": {"out/compute [oci_core_instance.b]"},
	} {
		name := strings.TrimPrefix(strings.Fields(line)[0], "--")
		var got []string
		err := runInTwoParts(t, newTestCommand(""), line, func(cmd *cobra.Command, part project.Part) error {
			got = append(got, fmt.Sprint(part.Dir, " ", cmd.Flag(name).Value))
			return nil
		})
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v; want %q", line, got, err, want)
		}
	}
}

func TestFlagsThatFitNoPartAreRefused(t *testing.T) {
	for line, want := range map[string]string{
		"--only oci_core_vcn":      "--only is for one folder",
		"--address oci_core_vcn.z": "0 of the parts have that address",
	} {
		err := runInTwoParts(t, newTestCommand(""), line, func(*cobra.Command, project.Part) error {
			t.Errorf("%s: a part was run", line)
			return nil
		})
		wantText(t, fmt.Sprint(err), want)
	}
}

func TestAFailedPartDoesNotStopTheOthers(t *testing.T) {
	err := runInTwoParts(t, newTestCommand(""), "", func(*cobra.Command, project.Part) error {
		return errors.New("locked")
	})
	wantText(t, fmt.Sprint(err), "out/network: locked\nout/compute: locked")
}

func TestThePartsShareOneJSONResult(t *testing.T) {
	c := newTestCommand("")
	c.json = true
	result := json.RawMessage(`{"changes": [{"kind": "new"}], "unlisted": [], "files": [], "declined": true}`)
	err := runInTwoParts(t, c, "", func(*cobra.Command, project.Part) error {
		return c.finish(result, app.Done, func(io.Writer) {})
	})
	got := strings.Join(strings.Fields(c.out.String()), "")
	want := `{"changes":[{"kind":"new","part":"network"},{"kind":"new","part":"compute"}],` +
		`"parts":[{"declined":true,"files":[],"part":"network"},{"declined":true,"files":[],"part":"compute"}],` +
		`"unlisted":[]}`
	if err != nil || got != want {
		t.Errorf("got %s, %v\nwant %s", got, err, want)
	}
}
