package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/graph"
	"github.com/routeslip/routeslip/graph/schema"
	"github.com/routeslip/routeslip/store"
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

// checkArguments are those of the commands that need no server.
type checkArguments struct {
	pathArguments
	DatabaseURL string            `placeholder:"URL" help:"The database to read tables from. By default they come from routeslip.lock."`
	Connection  map[string]string `placeholder:"NAME=URL" help:"Another database to read tables from."`
}

// check reads the files as a first deployment would.
func (a checkArguments) check(ctx context.Context) (files []definition.File, _ *definition.Project, _ *schema.Schema, err error) {
	if files, err = a.read(""); err != nil {
		return nil, nil, nil, err
	}
	lock, err := readLocks(files)
	if err != nil {
		return nil, nil, nil, err
	}
	live, disconnect, err := store.Describer(ctx, a.DatabaseURL, a.Connection)
	if err != nil {
		return nil, nil, nil, err
	}
	defer disconnect()
	project, built, err := graph.Check(files, func(connection, table string) (*definition.Table, error) {
		t, err := live(connection, table)
		if errors.Is(err, store.ErrNoConnection) {
			return lock.Describe(connection, table)
		}
		return t, err
	})
	return files, project, built, err
}

type checkCommand struct{ checkArguments }

func (c checkCommand) Run(ctx context.Context) error {
	files, project, _, err := c.check(ctx)
	if err == nil {
		fmt.Printf("No faults. Files: %d. Processes: %d.\n", len(files), len(project.Processes))
	}
	return err
}

type schemaCommand struct{ checkArguments }

func (c schemaCommand) Run(ctx context.Context) error {
	_, _, built, err := c.check(ctx)
	if err == nil {
		_, err = fmt.Print(built.SDL)
	}
	return err
}
