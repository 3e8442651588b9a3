package lang

import (
	"fmt"

	"github.com/hashicorp/go-version"
)

// Allows reports whether a version meets the requirement. A constraint that
// cannot be read is for init to report.
func (r Requirement) Allows(release string) bool {
	constraints, err := version.NewConstraint(r.Versions)
	if err != nil {
		return true
	}
	parsed, err := version.NewVersion(release)
	return err == nil && constraints.Check(parsed)
}

// LockedVersion returns the version of the OCI provider that a dependency lock
// file holds a folder to, or "". It fails where Terraform would refuse to plan.
func (r Requirement) LockedVersion(lockFile []byte) (string, error) {
	locked := LockedOCI(lockFile)
	if len(locked) == 0 {
		return "", nil
	}
	if !r.Allows(locked[0].Version) {
		return "", fmt.Errorf("%s asks for version %s of the OCI provider, but %s has %s: run `init -upgrade` first",
			r.At, r.Versions, LockFile, locked[0].Version)
	}
	return locked[0].Version, nil
}

// Choose returns the version, or else the constraint, to install in a new folder.
// The first that has a say wins: the user's choice, the dependency lock file, a
// requirement that rules the tested version out, and the tested version.
func (r Requirement) Choose(chosen string, lockFile []byte, tested string) (string, error) {
	locked, err := r.LockedVersion(lockFile)
	switch {
	case err != nil:
		return "", err
	case chosen != "" && locked != "" && chosen != locked:
		return "", fmt.Errorf("%s has version %s of the OCI provider: delete that file to use %s",
			LockFile, locked, chosen)
	case chosen != "" && !r.Allows(chosen):
		return "", fmt.Errorf("%s asks for version %s of the OCI provider: change that to use %s",
			r.At, r.Versions, chosen)
	case chosen != "":
		return chosen, nil
	case locked != "":
		return locked, nil
	case !r.Allows(tested):
		return r.Versions, nil
	}
	return tested, nil
}
