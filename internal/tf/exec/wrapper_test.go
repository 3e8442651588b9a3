package exec

import "testing"

func TestUnwrap(t *testing.T) {
	const command = "[command]/tmp/terraform-bin state pull\n"
	for name, c := range map[string]struct{ stdout, stderr, wantOut, wantErr string }{
		"no wrapper": {
			stdout: `{"a": "::debug::Terraform exited with code 0."}` + "\n", stderr: "warning",
			wantOut: `{"a": "::debug::Terraform exited with code 0."}` + "\n", wantErr: "warning",
		},
		"a quiet wrapper's failure": {
			stdout: "::error::Terraform exited with code 1.\n", stderr: "Error: no", wantErr: "Error: no",
		},
		"no state yet": {
			stdout: command + "::debug::Terraform exited with code 0.\n::debug::stdout: \n::debug::stderr: \n",
		},
		"no line end, and a value like a command": {
			stdout:  command + `{"a": "::debug::x"}::debug::OpenTofu exited with code 0.` + "\r\n::debug::stderr: \r\n",
			wantOut: `{"a": "::debug::x"}`,
		},
		"the streams are merged": {
			stdout: command + "\nWarning: 100%\n{}\n::debug::Terraform exited with code 0.\n" +
				"::debug::stdout: {}%0A\n::debug::stderr: %0AWarning: 100%25%0A\n\n::set-output name=exitcode::0\n",
			wantOut: "{}\n", wantErr: "\nWarning: 100%\n",
		},
	} {
		out, messages := unwrap([]byte(c.stdout), c.stderr)
		if string(out) != c.wantOut || messages != c.wantErr {
			t.Errorf("%s: got %q and %q", name, out, messages)
		}
	}
}
