package testbed

// Wrapper is a script in the tool's place, like those that the GitHub actions
// setup-terraform and setup-opentofu install. Each turns exit code 2 into 0.
type Wrapper string

const (
	// QuietWrapper passes both streams on, as the current releases do.
	QuietWrapper Wrapper = `#!/bin/sh
TOOL "$@"
code=$?
echo "exitcode=$code" >>"${GITHUB_OUTPUT:-/dev/null}"
case $code in 0 | 2) exit 0 ;; esac
echo "::error::Terraform exited with code $code."
exit 1
`
	// NoisyWrapper is like the older releases. It prints the command, both streams
	// as one, and then each again as a workflow command.
	NoisyWrapper Wrapper = `#!/bin/sh
streams=$(mktemp -d)
trap 'rm -r "$streams"' EXIT
echo "[command]/runner/terraform-bin $*"
TOOL "$@" >"$streams/stdout" 2>"$streams/stderr"
code=$?
cat "$streams/stderr" "$streams/stdout"
echo "::debug::Terraform exited with code $code."
for stream in stdout stderr; do
  printf '::debug::%s: ' $stream
  sed -e 's/%/%25/g' -e 's/$/%0A/' "$streams/$stream" | tr -d '\n'
  echo
done
cat "$streams/stdout" >>"${GITHUB_OUTPUT:-/dev/null}"
case $code in 0 | 2) exit 0 ;; esac
echo "::error::Terraform exited with code $code."
exit 1
`
)

// WithWrapper puts a wrapper on the commands' PATH. The bed's own runs go around it.
func WithWrapper(wrapper Wrapper) Option { return func(s *settings) { s.wrapper = wrapper } }
