package app

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/workbook"
)

// Validated is the result of validate.
type Validated struct {
	File string `json:"file"`
	// Resources counts what the workbook describes.
	Resources int                `json:"resources"`
	Problems  []workbook.Problem `json:"problems"`
}

// Outcome is Differences if any problem would stop generate.
func (r *Validated) Outcome() Outcome {
	if slices.ContainsFunc(r.Problems, func(p workbook.Problem) bool { return !p.Warning }) {
		return Differences
	}
	return Done
}

// Validate checks a workbook, or a folder's own. One that tfsync wrote is checked as an edit of
// the folder that it is in, and any other as the start of a new folder.
func Validate(path string) (*Validated, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, project.WorkbookFile)
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("there is no %s: name a workbook, or a folder that tfsync wrote", path)
		}
	}
	data, err := readWorkbookFile(path)
	if err != nil {
		return nil, err
	}
	folder, err := project.Open(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	var base *model.Estate
	lock, err := folder.Lock()
	switch {
	case errors.Is(err, project.ErrNoLock):
	case err != nil:
		return nil, err
	case filepath.Base(path) == project.WorkbookFile || workbook.IsWritten(data):
		base = lock.Workbook()
	}
	result, err := workbook.Read(data, base, schema.Embedded())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	problems := append([]workbook.Problem{}, result.Problems...)
	return &Validated{File: path, Resources: len(result.Estate.Resources), Problems: problems}, nil
}

// readWorkbookFile reads no more than is needed to refuse a file that is too large.
func readWorkbookFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("reading the workbook: %w", err)
	}
	defer func() { _ = f.Close() }()
	data, err := io.ReadAll(io.LimitReader(f, workbook.MaxFileSize+1))
	if err != nil {
		return nil, fmt.Errorf("reading the workbook: %w", err)
	}
	return data, nil
}

// readTemplate reads the workbook that an export is to fill, or returns nil for no path.
// A bad one is refused now, rather than after the tenancy has been read.
func readTemplate(path string) ([]byte, error) {
	if path == "" {
		return nil, nil
	}
	data, err := readWorkbookFile(path)
	if err != nil {
		return nil, err
	}
	if err := workbook.CheckTemplate(data, schema.Embedded()); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return data, nil
}
