// Package selection covers what an export takes and what it calls it: filters, chosen
// resources, regions, parts, names, and the account of what was left out.
package selection

import (
	"testing"

	"github.com/tfsync/tfsync/internal/cli"
	"github.com/tfsync/tfsync/internal/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m, cli.Main) }
