package project

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	backupsDir = "backups"
	// keptBackups is how many backups of the files stay, and how many of the state.
	keptBackups = 50
)

// backUpState stores a state where only this user can read it and git does not
// look, and returns the path.
func backUpState(dir string, data []byte) (string, error) {
	if err := makePrivateDir(dir); err != nil {
		return "", err
	}
	path := filepath.Join(dir, PrivateDir, backupsDir, backupName("tfstate"))
	if err := writeSynced(path, data, 0o600); err != nil {
		return "", err
	}
	pruneBackups(dir, "tfstate")
	return path, nil
}

// makePrivateDir gives the directory an ignore file of its own, since it also
// appears in folders whose .gitignore is not ours to edit.
func makePrivateDir(dir string) error {
	private := filepath.Join(dir, PrivateDir)
	if _, err := os.Stat(filepath.Join(private, IgnoreFile)); err == nil {
		return nil
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	if err := os.MkdirAll(private, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(private, IgnoreFile), []byte("*\n"), 0o600)
}

func backupName(kind string) string {
	return time.Now().UTC().Format("20060102T150405.000000Z.") + kind
}

func pruneBackups(dir, kind string) {
	dir = filepath.Join(dir, PrivateDir, backupsDir)
	all, _ := os.ReadDir(dir)
	all = slices.DeleteFunc(all, func(e os.DirEntry) bool { return !strings.HasSuffix(e.Name(), "Z."+kind) })
	for _, old := range all[:max(0, len(all)-keptBackups)] {
		_ = os.RemoveAll(filepath.Join(dir, old.Name())) // one backup too many does no harm
	}
}

// GitIgnore returns the user's .gitignore, which may be nil, with the patterns
// added that keep state and secrets out of git.
func GitIgnore(existing []byte) []byte {
	lines := strings.Split(strings.TrimPrefix(string(existing), "\ufeff"), "\n")
	patterns := []string{
		".terraform/", PrivateDir + "/", "*.tfstate", "*.tfstate.*", "*.tfplan", SecretsFile, "~$*.xlsx", ".~lock.*#",
	}
	var missing []string
	for _, pattern := range patterns {
		isPattern := func(line string) bool { return strings.Trim(line, "/ \r") == strings.Trim(pattern, "/") }
		if !slices.ContainsFunc(lines, isPattern) {
			missing = append(missing, pattern)
		}
	}
	return withRules(existing, "State, secrets and working files", missing)
}

// withRules adds lines, below a comment, to one of git's files.
func withRules(existing []byte, title string, rules []string) []byte {
	if len(rules) == 0 {
		return existing
	}
	added := "# " + title + "\n" + strings.Join(rules, "\n") + "\n"
	if len(existing) > 0 {
		added = "\n" + added
		if !bytes.HasSuffix(existing, []byte("\n")) {
			added = "\n" + added
		}
	}
	if bytes.Contains(existing, []byte("\r\n")) {
		added = strings.ReplaceAll(added, "\n", "\r\n")
	}
	return slices.Concat(existing, []byte(added))
}
