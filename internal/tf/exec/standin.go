package exec

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// StandIn is a Tool in a temporary folder with another folder's providers,
// backend and workspace, and none of its resources or modules.
type StandIn struct{ *Tool }

// StandIn lets init run without writing in the folder. Close it after use.
func (t *Tool) StandIn() (*StandIn, error) {
	files, err := t.settingsFiles()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "tfsync-")
	if err != nil {
		return nil, err
	}
	s := &StandIn{&Tool{Dir: dir, path: t.path, env: append(slices.Clone(t.env), "TF_DATA_DIR=.terraform"), standsFor: t.Dir}}
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
			err = os.WriteFile(path, content, 0o600)
		}
		if err != nil {
			s.Close()
			return nil, fmt.Errorf("cannot prepare a temporary folder for `%s init`: %w", t.Name(), err)
		}
	}
	return s, nil
}

// Close removes the temporary folder. A nil StandIn has none.
func (s *StandIn) Close() {
	if s != nil {
		_ = os.RemoveAll(s.Dir) // the system clears what is left
	}
}

// settingsFiles returns what init and a pull of the state need of the folder.
func (t *Tool) settingsFiles() (map[string][]byte, error) {
	names, err := fileNames(t.Dir)
	if err != nil {
		return nil, err
	}
	sources := map[string]string{
		".terraform.lock.hcl":     t.resolve(".terraform.lock.hcl"),
		".terraform/environment":  filepath.Join(t.dataDir(), "environment"),
		".terraform/" + stateFile: filepath.Join(t.dataDir(), stateFile),
	}
	for _, name := range names {
		// OpenTofu lets a backend and the state's encryption use variables.
		values := strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".tfvars") && name != project.SecretsFile
		if values || lang.IsCode(name) {
			sources[name] = t.resolve(name)
		}
	}
	files := map[string][]byte{}
	for name, path := range sources {
		content, err := project.ReadIfThere(path)
		if err == nil && lang.IsCode(name) && filepath.Ext(name) != ".json" {
			content, err = settingsIn(name, content)
		}
		if err != nil {
			return nil, err
		}
		// An empty x.tofu still hides x.tf.
		if len(content) > 0 || lang.IsTofu(name) {
			files[name] = content
		}
	}
	return files, nil
}

// settingsIn keeps a file's terraform blocks, and what they can refer to.
func settingsIn(name string, source []byte) ([]byte, error) {
	file, err := lang.ParseFile(name, source)
	if err != nil {
		return nil, err
	}
	var kept [][]byte
	for _, block := range file.Body.Blocks {
		if slices.Contains([]string{"terraform", "variable", "locals"}, block.Type) {
			kept = append(kept, block.Range().SliceBytes(source), []byte("\n"))
		}
	}
	return bytes.Join(kept, nil), nil
}
