package sync

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// disk is a volume whose size only the code changes. No two sizes are alike.
type disk struct {
	*core.Volume
	address string
	// inCode is the size that the user last wrote.
	inCode  int64
	tainted bool
}

// team is a random run in which the user also applies, refreshes, taints and thinks again.
type team struct {
	*randomRun
	disks []*disk
}

type step struct {
	name string
	do   func()
}

// TestAgreementIsTrueAtEveryStep takes its seeds from TFSYNC_SEEDS, such as "3,4,5",
// and the number of steps for each from TFSYNC_STEPS. Odd seeds have the tfvars layout.
func TestAgreementIsTrueAtEveryStep(t *testing.T) {
	steps, err := strconv.Atoi(cmp.Or(os.Getenv("TFSYNC_STEPS"), "12"))
	must(t, err)
	for text := range strings.SplitSeq(cmp.Or(os.Getenv("TFSYNC_SEEDS"), "0,1"), ",") {
		seed, err := strconv.ParseUint(text, 10, 64)
		must(t, err)
		t.Run("seed "+text, func(t *testing.T) {
			agreed := newTeam(t, seed).work(steps)
			t.Logf("all agreed after %d of %d steps", agreed, steps)
			if agreed < steps/4 {
				t.Error("too few steps reached agreement for the plan to have checked much")
			}
		})
	}
}

func newTeam(t *testing.T, seed uint64) *team {
	m := &team{randomRun: newRandomRun(t, seed)}
	held, err := state.Parse([]byte(m.Read(stateFile)))
	must(t, err)
	for i := range editable {
		volume := ocisim.Find[core.Volume](m.Console, fmt.Sprint("disk-", i))
		for _, addr := range held.Addresses() {
			if held.ID(addr) == *volume.Id {
				m.disks = append(m.disks, &disk{Volume: volume, address: addr.String(), inCode: *volume.SizeInGBs})
			}
		}
	}
	return m
}

// work takes random steps, and returns after how many of them all agreed. Every
// third step settles, since only what follows an agreement can show a false one.
func (m *team) work(steps int) (agreed int) {
	var deck []step
	for i := range steps {
		if len(deck) == 0 {
			deck = m.shuffledSteps()
		}
		next := step{"settle", m.settle}
		if i%3 != 2 {
			next = deck[0]
			deck = deck[1:]
		}
		m.T.Logf("step %d: %s", i+1, next.name)
		next.do()
		if m.agrees() {
			agreed++
		}
	}
	return agreed
}

// shuffledSteps has each kind of step once, so that a short run takes them all.
func (m *team) shuffledSteps() []step {
	steps := []step{
		{"change the console and sync", func() {
			m.changeConsole()
			m.changeConsole()
			m.sync()
		}},
		{"change the console and refresh", func() {
			m.changeConsole()
			m.refresh()
		}},
		{"edit", func() { m.grow(pick(m.randomRun, m.disks)) }},
		{"edit and apply", func() {
			m.grow(pick(m.randomRun, m.disks))
			m.applyEdits()
		}},
		{"edit, perhaps apply or sync, and revert the edit", m.revertEdit},
		{"taint", m.taint},
		{"change the console during a sync", func() {
			check := m.beforeRead(*m.touch().Id, m.changeConsole)
			m.sync()
			check()
		}},
		{"rename during a sync, and rename back", func() {
			volume := m.touch()
			rename := briefly(m.Console, "", volume.Id, volume, &volume.DisplayName, new(m.name("passing")))
			m.runWith([]briefChange{rename}, func() { m.sync() })
		}},
	}
	m.Shuffle(len(steps), func(i, j int) { steps[i], steps[j] = steps[j], steps[i] })
	return steps
}

// agrees runs status, and holds an exit code of 0 against a real plan.
func (m *team) agrees() bool {
	m.T.Helper()
	status := m.Tfsync("status")
	if status.Code != 0 {
		status.Want(2)
		return false
	}
	if plan := m.Terraform("plan", "-detailed-exitcode", "-no-color"); plan.Code != 0 {
		m.T.Fatalf("status says that all agree, but:\n%s", plan)
	}
	return true
}

// sync runs a sync, which must keep each edit and each taint.
func (m *team) sync(flags ...string) {
	m.T.Helper()
	result := m.Tfsync(append([]string{"sync", "--yes", "--no-verify"}, flags...)...)
	// An object that is deleted in the middle of the run may be unreadable.
	if !slices.Contains([]int{0, 2, 3}, result.Code) {
		m.T.Fatalf("the sync failed:\n%s", result)
	}
	code := m.code()
	taints := 0
	for _, d := range m.disks {
		if !strings.Contains(code, fmt.Sprintf(`size_in_gbs = "%d"`, d.inCode)) {
			m.T.Fatalf("%s has lost its size of %d:\n%s", d.address, d.inCode, result)
		}
		if d.tainted {
			taints++
		}
	}
	if left := strings.Count(m.Read(stateFile), `"tainted"`); left != taints {
		m.T.Fatalf("%d of %d taints are left:\n%s", left, taints, result)
	}
}

// touch tags a disk in the console, so that the next sync reads it.
func (m *team) touch() *core.Volume {
	volume := pick(m.randomRun, m.disks).Volume
	volume.FreeformTags = map[string]string{"seen": m.name("round")}
	m.Console.Save(volume)
	return volume
}

func (m *team) resize(d *disk, size int64) {
	m.set(m.storageFile(), "size_in_gbs", fmt.Sprintf(`"%d"`, d.inCode), fmt.Sprintf(`"%d"`, size))
	d.inCode = size
}

func (m *team) grow(d *disk) {
	m.serial++
	m.resize(d, int64(500+m.serial))
}

func (m *team) revertEdit() {
	d := pick(m.randomRun, m.disks)
	before := d.inCode
	m.grow(d)
	if m.IntN(4) > 0 {
		m.applyEdits()
	}
	if m.IntN(4) == 0 {
		m.sync()
	}
	m.resize(d, before)
}

func (m *team) taint() {
	d := pick(m.randomRun, m.disks)
	m.Terraform("taint", d.address).Want(0)
	d.tainted = true
}

// applyEdits applies the sizes that have grown, on the disks that an apply would
// not replace. OCI lets no volume shrink.
func (m *team) applyEdits() {
	var targets []string
	for _, d := range m.disks {
		if d.inCode > *d.SizeInGBs && !d.tainted {
			targets = append(targets, "-target="+d.address)
		}
	}
	if len(targets) == 0 {
		return
	}
	m.Apply(targets...)
	for _, d := range m.disks {
		d.Volume = ocisim.Find[core.Volume](m.Console, *d.Id)
	}
}

// settle does what a user would to reach agreement: sync, give up taints and
// edits that cannot be applied, apply the others, and let the cloud win the rest.
func (m *team) settle() {
	pending := func(d *disk) bool { return d.tainted || d.inCode != *d.SizeInGBs }
	if slices.ContainsFunc(m.disks, pending) {
		m.sync()
		m.agrees()
	}
	for _, d := range m.disks {
		if d.tainted {
			m.Terraform("untaint", d.address).Want(0)
			d.tainted = false
		}
		m.resize(d, max(d.inCode, *d.SizeInGBs))
	}
	if slices.ContainsFunc(m.disks, pending) {
		m.applyEdits()
	}
	m.sync("--prefer", "cloud")
}
