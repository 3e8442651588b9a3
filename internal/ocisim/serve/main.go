// Command serve runs the simulator until it is interrupted, for trying tfsync
// or Terraform by hand. It prints the environment that leads to it:
//
//	go run ./internal/ocisim/serve -fixture awkward > /tmp/sim.env &
//	. /tmp/sim.env
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/tfsync/tfsync/internal/ocisim"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	name := flag.String("fixture", "acme",
		fmt.Sprint("tiny, small, acme, awkward, or one of the shapes ", ocisim.Shapes()))
	size := flag.Int("size", 1000, "number of resources in a shape")
	seed := flag.Uint64("seed", 1, "seed of a shape")
	latency := flag.Duration("latency", 0, "delay of each call")
	recorded := flag.String("recording", "", "folder of recorded replies, to serve in place of a fixture")
	flag.Parse()

	fixtures := map[string]ocisim.Fixture{
		"tiny": ocisim.Tiny, "small": ocisim.Small, "acme": ocisim.Acme, "awkward": ocisim.Awkward,
	}
	for _, shape := range ocisim.Shapes() {
		fixtures[string(shape)] = ocisim.Generate(shape, *size, *seed)
	}
	fixture := fixtures[*name]
	if fixture == nil {
		return fmt.Errorf("there is no fixture %q: see -help", *name)
	}
	var options ocisim.Options
	if *recorded != "" {
		recording, err := ocisim.ReadRecording(*recorded)
		if err != nil {
			return err
		}
		options = recording.Options()
		fixture = recording.Fill
	}
	sim, err := ocisim.New(options)
	if err != nil {
		return err
	}
	defer sim.Close()
	fixture(sim)
	sim.SetFaults(ocisim.Faults{Latency: *latency})
	return serve(sim)
}

func serve(sim *ocisim.Sim) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	home, err := os.MkdirTemp("", "ocisim")
	if err != nil {
		return err
	}
	env, err := sim.WriteCredentials(home)
	if err != nil {
		return err
	}
	fmt.Println("unset NO_PROXY no_proxy")
	for _, entry := range env {
		fmt.Printf("export '%s'\n", strings.ReplaceAll(entry, "'", `'\''`))
	}
	<-ctx.Done()
	log.Printf("calls: %v\nnot served: %v\nrefused writes: %v", sim.Calls(), sim.Unknown(), sim.Writes())
	return os.RemoveAll(home)
}
