package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/tfsync/tfsync/internal/app"
)

type progress interface {
	app.Progress
	// stop ends all drawing. A later phase starts it again.
	stop()
}

// newProgress draws bars on a terminal, and writes plain lines to a log.
func newProgress(w io.Writer) progress {
	if isTerminal(w) {
		return &bars{out: w}
	}
	return &lines{out: w}
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// phase is one step of a command, with the number of items that it expects and has done.
type phase struct {
	total, done atomic.Int64
	started     time.Time
	end         func()
}

func (p *phase) Expect(n int)  { p.total.Add(int64(n)) }
func (p *phase) Advance(n int) { p.done.Add(int64(n)) }
func (p *phase) End()          { p.end() }

func (p *phase) count() string {
	done := p.done.Load()
	total := p.total.Load()
	switch {
	case done < total:
		return fmt.Sprintf("%d of %d, ", done, total)
	case done > 0:
		return fmt.Sprintf("%d, ", done)
	}
	return ""
}

func (p *phase) status() string {
	return fmt.Sprintf("%s%.1f s", p.count(), time.Since(p.started).Seconds())
}

// lines shows progress in a log: one line when a phase ends.
type lines struct {
	mu  sync.Mutex
	out io.Writer
}

// A log gets a line this often, so that a long phase does not look like a hang.
const heartbeat = 15 * time.Second

func (l *lines) Start(name string) app.Phase {
	p := &phase{started: time.Now()}
	ended := make(chan struct{})
	p.end = sync.OnceFunc(func() {
		close(ended)
		l.Say(name + ": " + p.status())
	})
	go func() {
		for {
			select {
			case <-ended:
				return
			case <-time.After(heartbeat):
				l.Say(name + ": " + p.status() + " so far")
			}
		}
	}()
	return p
}

func (l *lines) Say(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	fmt.Fprintln(l.out, text)
}

func (*lines) stop() {}

// bars shows progress on a terminal: one bar for each phase.
type bars struct {
	out io.Writer

	mu     sync.Mutex
	screen *mpb.Progress
	phases []*phase
}

func (b *bars) Start(name string) app.Phase {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.screen == nil {
		b.screen = mpb.New(mpb.WithOutput(b.out), mpb.WithWidth(24))
	}
	p := &phase{started: time.Now()}
	// final stops the clock of a phase that has ended.
	var final atomic.Pointer[string]
	// The total grows while the listing goes on, so the bar is filled from the phase's own counts.
	fromPhase := func(style mpb.BarFiller) mpb.BarFiller {
		return mpb.BarFillerFunc(func(w io.Writer, st decor.Statistics) error {
			if !st.Completed {
				st.Total = max(p.total.Load(), 1)
				st.Current = min(p.done.Load(), p.total.Load())
			}
			return style.Fill(w, st)
		})
	}
	bar := b.screen.AddBar(1, mpb.BarFillerMiddleware(fromPhase),
		mpb.PrependDecorators(decor.Name(name, decor.WCSyncSpaceR)),
		mpb.AppendDecorators(decor.Any(func(decor.Statistics) string {
			if status := final.Load(); status != nil {
				return *status
			}
			return p.status()
		})))
	p.end = sync.OnceFunc(func() {
		final.Store(new(p.status()))
		bar.Increment()
	})
	b.phases = append(b.phases, p)
	return p
}

func (b *bars) Say(text string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.screen == nil {
		fmt.Fprintln(b.out, text)
	} else {
		fmt.Fprintln(b.screen, text)
	}
}

func (b *bars) stop() {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, p := range b.phases {
		p.End()
	}
	if b.screen != nil {
		b.screen.Wait()
	}
	b.screen = nil
	b.phases = nil
}
