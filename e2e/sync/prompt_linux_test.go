package sync

import (
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/ocisim"
)

// converse runs a sync on a pseudo-terminal. The script alternates between a text
// that the next question must show and the line that is typed in answer.
func (f folder) converse(code int, script ...string) (rest string) {
	f.T.Helper()
	cmd := f.Command("tfsync", "sync", "--no-verify")
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 50, Cols: 160})
	must(f.T, err)
	defer terminal.Close()
	// A question that the script does not expect would wait for ever.
	timeout := time.AfterFunc(3*time.Minute, func() { _ = cmd.Process.Kill() })
	defer timeout.Stop()

	buffer := make([]byte, 4096)
	for {
		n, err := terminal.Read(buffer)
		rest += string(buffer[:n])
		if err != nil {
			break
		}
		if !strings.HasSuffix(rest, "[?] ") && !strings.HasSuffix(rest, "[y/N] ") {
			continue
		}
		if len(script) == 0 || !strings.Contains(rest, script[0]) {
			f.T.Fatalf("the script has %q left, and the terminal shows\n%s", script, rest)
		}
		_, err = terminal.WriteString(script[1] + "\n")
		must(f.T, err)
		script = script[2:]
		rest = ""
	}
	_ = cmd.Wait()
	if cmd.ProcessState.ExitCode() != code || len(script) > 0 {
		f.T.Fatalf("exit code %d, with %q left, after\n%s", cmd.ProcessState.ExitCode(), script, rest)
	}
	return rest
}

func TestThePrompt(t *testing.T) {
	t.Parallel()
	f := exported(t, ocisim.Tiny, "terraform")
	c := f.inApp()
	vcn := ocisim.Find[core.Vcn](c, "main")
	ocisim.Edit(c, *vcn.DefaultSecurityListId, func(l *core.SecurityList) {
		l.IngressSecurityRules = append(l.IngressSecurityRules, ocisim.IngressTCP(ocisim.Anywhere, 3389))
	})
	ocisim.Edit(c, "internet", func(g *core.InternetGateway) { g.DisplayName = new("outside") })
	c.CreateRouteTable(vcn, "private", ocisim.RouteTo(ocisim.Anywhere, c.CreateNATGateway(vcn, "nat").Id))
	ocisim.Edit(c, "web", func(s *core.Subnet) { s.DisplayName = new("front") })
	ocisim.Edit(c, "main", func(v *core.Vcn) { v.DisplayName = new("shop") })

	f.WantUnchangedBy(func() {
		f.converse(2, "(1/6)", "y", "(2/6)", "q")
		f.converse(2, "(1/6)", "r", "(2/6)", "a", "5 taken, 0 skipped, 1 rejected", "")
	})
	f.converse(2,
		"opens TCP 3389", "what?",
		"reject it: the next apply undoes it", "r",
		"oci_core_internet_gateway.internet", "y",
		"does the same to:\r\n  oci_core_route_table.private", "n",
		"(5/6)", "a",
		"oci_core_route_table.private is skipped with oci_core_nat_gateway.nat", "y")
	f.wantCode(`"outside"`, `"front"`, `"shop"`, "!3389", "!nat_gateway")

	// With nothing rejected, the answers are all the consent that it takes.
	if rest := f.converse(2, "oci_core_nat_gateway.nat", "y", "(2/2)", "y"); !strings.Contains(rest, "Files: ") {
		t.Errorf("the terminal shows\n%s", rest)
	}
	f.expect("status", 2, "pending default_security_list.main")
}
