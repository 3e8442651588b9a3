// Package environment covers what surrounds a run: the ways to sign in, the releases
// of Terraform and the provider, and an API or a process that fails.
package environment

import (
	"testing"

	"github.com/tfsync/tfsync/internal/cli"
	"github.com/tfsync/tfsync/internal/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m, cli.Main) }
