package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/graph"
)

type pathArguments struct {
	Paths []string `arg:"" name:"path" help:"Definition files, or folders of them."`
}

// collect reads the files at the paths. Each belongs to the project or, if that
// is "", to the one that is named after its path's folder.
func collect(project string, paths ...string) (files []definition.File, _ error) {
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

// read is collect for a command that has nothing to do without files.
func (a pathArguments) read(project string) ([]definition.File, error) {
	files, err := collect(project, a.Paths...)
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s has no .yaml, .yml or .json files", a.Paths[0])
	}
	return files, err
}

type checkCommand struct{ pathArguments }

func (c checkCommand) Run() error {
	files, err := c.read("")
	if err != nil {
		return err
	}
	project, _, err := graph.Check(files)
	if err == nil {
		fmt.Printf("No faults. Files: %d. Processes: %d.\n", len(files), len(project.Processes))
	}
	return err
}

type schemaCommand struct{ pathArguments }

func (c schemaCommand) Run() error {
	files, err := c.read("")
	if err != nil {
		return err
	}
	_, schema, err := graph.Check(files)
	if err == nil {
		_, err = fmt.Print(schema.SDL)
	}
	return err
}
