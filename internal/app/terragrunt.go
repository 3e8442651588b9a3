package app

import (
	"fmt"

	"github.com/tfsync/tfsync/internal/tf/exec"
)

// CheckTerragrunt refuses a Terragrunt unit whose code is elsewhere. One with
// code of its own only gets a note, since `terragrunt exec` may run right there.
func CheckTerragrunt(dir, command string) (note string, err error) {
	unit, hasCode := exec.TerragruntUnit(dir)
	if !unit {
		return "", nil
	}
	how := fmt.Sprintf("`terragrunt exec --in-download-dir -- tfsync %s`", command)
	if !hasCode {
		return "", fmt.Errorf("%s is a Terragrunt unit, so Terragrunt has its code, backend and inputs: "+
			"in it, run %s", dir, how)
	}
	return fmt.Sprintf("%s is a Terragrunt unit: tfsync has its backend and inputs only under %s.", dir, how), nil
}
