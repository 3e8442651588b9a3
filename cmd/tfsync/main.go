// Command tfsync keeps an OCI tenancy, Terraform code, state and a CD3-style
// workbook in agreement.
package main

import (
	"os"

	"github.com/tfsync/tfsync/internal/cli"
)

func main() { os.Exit(cli.Main()) }
