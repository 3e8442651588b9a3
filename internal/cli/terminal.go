package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"
)

// colour reports whether results may use ANSI styles.
func (c *command) colour() bool { return isTerminal(c.stdout) && os.Getenv("NO_COLOR") == "" }

// canAsk reports whether someone is there to answer. Otherwise a command never waits.
func (c *command) canAsk() bool { return !c.json && isTerminal(c.stdin) && isTerminal(c.stderr) }

// ask puts a question to which anything but yes means no.
func (c *command) ask(ctx context.Context, question string) (bool, error) {
	fmt.Fprintf(c.stderr, "%s [y/N] ", question)
	answer := make(chan string, 1)
	go func() {
		line, err := bufio.NewReader(c.stdin).ReadString('\n')
		if err != nil {
			fmt.Fprintln(c.stderr) // Ctrl-D leaves the cursor after the question
		}
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case line := <-answer:
		return line == "y" || line == "yes", nil
	case <-ctx.Done():
		fmt.Fprintln(c.stderr)
		return false, ctx.Err()
	}
}
