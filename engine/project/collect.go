// Package project works with a project's folder on disk: it collects and
// watches the definition files, keeps their lock file, and writes a starter.
package project

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/routeslip/routeslip/engine/definition"
)

// Collect reads the files at the paths. Each belongs to the project or, if that
// is "", to the one that is named after its path's folder.
func Collect(project string, paths ...string) (files []definition.File, _ error) {
	seen := map[string]bool{}
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		folder, root := path, "."
		if !info.IsDir() {
			folder, root = filepath.Dir(path), filepath.Base(path)
		}
		absolute, err := filepath.Abs(folder)
		if err != nil {
			return nil, err
		}
		found, err := definition.Collect(cmp.Or(project, filepath.Base(absolute)), os.DirFS(folder), root)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", folder, err)
		}
		for _, f := range found {
			if whole := filepath.Join(absolute, f.Path); !seen[whole] {
				f.Name = filepath.Join(folder, f.Path)
				seen[whole], files = true, append(files, f)
			}
		}
	}
	return files, nil
}
