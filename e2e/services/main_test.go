// Package services covers the services whose objects the provider reads only in part.
package services

import (
	"testing"

	"github.com/tfsync/tfsync/internal/cli"
	"github.com/tfsync/tfsync/internal/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m, cli.Main) }
