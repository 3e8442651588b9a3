package hclgen

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
)

// When the secrets file and the cloud differ, only the value that they last
// agreed on tells which has changed. The lock file is for git, so the secrets
// file itself ends with a digest of each.
const (
	agreedHeader = "# tfsync tells your edits from the cloud's changes by these digests. Leave them as they are."
	agreedPrefix = "# agreed "
)

func digestOf(name, value string) string {
	sum := sha256.Sum256([]byte(name + "\x00" + value))
	return fmt.Sprintf("%x", sum[:8])
}

// splitAgreed returns the secrets file without its digests, and those by name.
func splitAgreed(file []byte) (rest string, digests map[string]string) {
	digests = map[string]string{}
	var b strings.Builder
	for line := range strings.Lines(string(file)) {
		text := strings.TrimSpace(line)
		if entry, ok := strings.CutPrefix(text, agreedPrefix); ok {
			digest, name, _ := strings.Cut(entry, " ")
			digests[name] = digest
		} else if text != agreedHeader {
			b.WriteString(line)
		}
	}
	return b.String(), digests
}

// withDigests returns the secrets file with just these digests.
func withDigests(file []byte, digests map[string]string) []byte {
	rest, old := splitAgreed(file)
	if maps.Equal(old, digests) {
		return file
	}
	rows := []string{strings.TrimRight(rest, "\r\n")}
	if len(digests) > 0 {
		rows = append(rows, "", agreedHeader)
	}
	for _, name := range sortedKeys(digests) {
		rows = append(rows, agreedPrefix+digests[name]+" "+name)
	}
	lineEnd := "\n"
	if bytes.Contains(file, []byte("\r\n")) {
		lineEnd = "\r\n"
	}
	return []byte(strings.Join(rows, lineEnd) + lineEnd)
}

// digestsOfBound returns the digests of the secrets that were read from the cloud.
func digestsOfBound(e *model.Estate) map[string]string {
	digests := map[string]string{}
	for _, r := range e.Resources {
		for _, s := range secretsIn(r.Config) {
			if r.ID != "" && s.Value != "" {
				digests[s.Name] = digestOf(s.Name, s.Value)
			}
		}
	}
	return digests
}

// Agreed reports whether a value is the one on which the secrets file last
// agreed with the cloud, and whether that is known at all.
func (c *Code) Agreed(name, value string) (agreed, known bool) {
	digest, known := c.digests[name]
	return digest == digestOf(name, value), known
}

// Agree records the values, by name, on which the secrets file and the cloud now agree.
func (e *Edited) Agree(values map[string]string) {
	file := e.Code.files[SecretsFile]
	if file == nil {
		return
	}
	digests := map[string]string{}
	for _, s := range e.Code.StoredSecrets() {
		if value, ok := values[s.Name]; ok {
			digests[s.Name] = digestOf(s.Name, value)
		} else if old, ok := e.Code.digests[s.Name]; ok {
			digests[s.Name] = old
		}
	}
	if updated := withDigests(file, digests); !bytes.Equal(updated, file) {
		e.Files[SecretsFile] = updated
	}
}

// StoredSecret is a place where the code looks a value up in the secrets file.
type StoredSecret struct {
	Address     model.Address
	Path        model.Path
	Name, Value string
}

// StoredSecrets lists them all. Value is "" where the file lacks the entry.
func (c *Code) StoredSecrets() (all []StoredSecret) {
	for _, r := range c.Estate.Resources {
		for _, s := range secretsIn(r.Config) {
			if s.Name != ownSecret {
				all = append(all, StoredSecret{Address: r.Address, Path: s.at, Name: s.Name, Value: s.Value})
			}
		}
	}
	return all
}

// UsesSecretsFile is false where the user sets the secrets variable in another file, which tfsync does not write.
func (c *Code) UsesSecretsFile() bool {
	given := c.values[secretsVariable]
	return given == nil || given.Range.Filename == SecretsFile
}

// WithSecrets returns an estate in which some secrets have values, given by name.
func WithSecrets(e *model.Estate, values map[string]string) *model.Estate {
	after := *e
	after.Resources = slices.Clone(after.Resources)
	for i, r := range after.Resources {
		filled := *r
		for _, s := range secretsIn(r.Config) {
			if value, ok := values[s.Name]; ok {
				filled.Config = s.at.Set(filled.Config, model.Secret{Name: s.Name, Value: value})
			}
		}
		after.Resources[i] = &filled
	}
	return &after
}
