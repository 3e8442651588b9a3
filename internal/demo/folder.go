package demo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/exec"
)

// marker is the file by which a demo knows its own folder, the only kind that it clears.
const marker = "DEMO.txt"

const markerText = "This folder was made by `tfsync demo`, and the next demo here replaces all that is in it.\n"

// Usable reports whether the demo may run in a folder.
func Usable(dir string) bool {
	entries, _ := os.ReadDir(dir)
	_, err := os.Stat(filepath.Join(dir, marker))
	return len(entries) == 0 || err == nil
}

// prepare leaves an empty folder with the provider installed. That has to come
// first, since the simulator answers for every host once it is the proxy.
func prepare(ctx context.Context, tool *exec.Tool) error {
	if !Usable(tool.Dir) {
		return fmt.Errorf("%s is not empty: give the demo a new folder", tool.Dir)
	}
	entries, _ := os.ReadDir(tool.Dir)
	for _, entry := range entries {
		if name := entry.Name(); name != marker && name != ".terraform" && name != ".terraform.lock.hcl" {
			if err := os.RemoveAll(filepath.Join(tool.Dir, name)); err != nil {
				return err
			}
		}
	}
	stub := filepath.Join(tool.Dir, hclgen.ProvidersFile)
	err := errors.Join(
		os.MkdirAll(tool.Dir, 0o755),
		os.WriteFile(filepath.Join(tool.Dir, marker), []byte(markerText), 0o644),
		os.WriteFile(stub, hclgen.Providers("", schema.EmbeddedVersion), 0o644))
	if err != nil {
		return err
	}
	return errors.Join(tool.Init(ctx), os.Remove(stub))
}
