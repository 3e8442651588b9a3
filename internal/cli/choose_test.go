package cli

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/choose"
	"github.com/tfsync/tfsync/internal/merge"
)

// askAboutThree gives the dialogue three changes and some typed lines, and returns the verdicts in order.
func askAboutThree(t *testing.T, c testCommand) (verdicts string, err error) {
	offered := &app.Compared{}
	for _, name := range []string{"a", "b", "c"} {
		change := merge.Change{Kind: merge.New, Standing: merge.Settled, Address: mustAddress(t, "oci_core_vcn."+name)}
		offered.Changes = append(offered.Changes, change)
	}
	review := choose.NewReview(offered.Changes, nil)
	dialogue := &syncDialogue{command: c.command, ctx: t.Context()}
	if err := dialogue.askEach(offered, review); err != nil {
		return "", err
	}
	var words []string
	for _, choice := range review.Choices() {
		words = append(words, string(choice.Verdict))
	}
	return strings.Join(words, " "), nil
}

func TestAnswersBecomeVerdicts(t *testing.T) {
	for input, want := range map[string]string{
		"y\nn\nr\n":             "take skip reject",
		" YES \nskip\nReject\n": "take skip reject",
		"r\na\n":                "reject take take",
		"y\nd\n":                "take skip skip",
	} {
		got, err := askAboutThree(t, newTestCommand(input))
		if err != nil || got != want {
			t.Errorf("%q: got %q, %v; want %q", input, got, err, want)
		}
	}
}

func TestAnUnknownAnswerGetsHelpAndDecidesNothing(t *testing.T) {
	c := newTestCommand("\nmaybe\nn\na\n")
	got, err := askAboutThree(t, c)
	if err != nil || got != "skip take take" {
		t.Errorf("got %q, %v", got, err)
	}
	if n := strings.Count(c.log.String(), answersHelp+"(1/3) Take this change?"); n != 2 {
		t.Errorf("help was followed by the same question %d times, want 2:\n%s", n, c.log)
	}
}

func TestQuitAndEndOfInputEndTheDialogue(t *testing.T) {
	for _, input := range []string{"y\nq\n", "y\n"} {
		if _, err := askAboutThree(t, newTestCommand(input)); !errors.Is(err, errQuit) {
			t.Errorf("%q: got %v", input, err)
		}
	}
}

func TestOnlyYesConfirms(t *testing.T) {
	for input, want := range map[string]bool{"y\n": true, "Yes\n": true, "\n": false, "yep\n": false, "": false} {
		got, err := newTestCommand(input).ask(t.Context(), "Write?")
		if err != nil || got != want {
			t.Errorf("%q: got %v, %v", input, got, err)
		}
	}
}

func TestARejectionIsConfirmedAgain(t *testing.T) {
	for verdict, wantWrite := range map[choose.Verdict]bool{choose.Skip: true, choose.Reject: false} {
		c := newTestCommand("n\n")
		dialogue := &syncDialogue{command: c.command, ctx: t.Context(), offered: &app.Compared{}}
		write, err := dialogue.confirm(&app.Synced{
			Compared: dialogue.offered,
			Choices:  []choose.Choice{{Address: mustAddress(t, "oci_core_vcn.a"), Verdict: verdict}},
		})
		if err != nil || write != wantWrite {
			t.Errorf("%s: got %v, %v", verdict, write, err)
		}
	}
}

func TestCtrlCEndsAQuestion(t *testing.T) {
	silent, keyboard := io.Pipe()
	defer keyboard.Close()
	c := newTestCommand("")
	c.stdin = silent
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if yes, err := c.ask(ctx, "Write?"); yes || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, %v", yes, err)
	}
}
