package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

// colour reports whether results may use ANSI styles.
func (c *command) colour() bool { return isTerminal(c.stdout) && os.Getenv("NO_COLOR") == "" }

// canAsk reports whether someone is there to answer. Otherwise a command never waits.
func (c *command) canAsk() bool { return !c.json && isTerminal(c.stdin) && isTerminal(c.stderr) }

// ask asks a yes-or-no question. Any answer but yes means no.
func (c *command) ask(ctx context.Context, question string) (bool, error) {
	answer, err := c.prompt(ctx, question+" [y/N] ")
	if errors.Is(err, io.EOF) {
		return false, nil
	}
	return answer == "y" || answer == "yes", err
}

// prompt returns one line of input in lower case, or io.EOF after Ctrl-D.
func (c *command) prompt(ctx context.Context, text string) (string, error) {
	fmt.Fprint(c.stderr, text)
	if c.answers == nil {
		c.answers = bufio.NewScanner(c.stdin)
	}
	scanned := make(chan bool, 1)
	go func() { scanned <- c.answers.Scan() }()
	select {
	case ok := <-scanned:
		if ok {
			return strings.ToLower(strings.TrimSpace(c.answers.Text())), nil
		}
		fmt.Fprintln(c.stderr) // Ctrl-D leaves the cursor after the question
		return "", io.EOF
	case <-ctx.Done():
		fmt.Fprintln(c.stderr)
		return "", ctx.Err()
	}
}
