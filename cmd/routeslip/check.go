package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/project"
	"github.com/routeslip/routeslip/graph"
	"github.com/routeslip/routeslip/graph/schema"
	"github.com/routeslip/routeslip/store"
)

type pathArguments struct {
	Paths []string `arg:"" name:"path" help:"Definition files, or folders of them."`
}

// read is for a command that has nothing to do without files.
func (a pathArguments) read(name string) ([]definition.File, error) {
	files, err := project.Collect(name, a.Paths...)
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
	lock, err := project.ReadLocks(files)
	if err != nil {
		return nil, nil, nil, err
	}
	live, disconnect, err := store.Describer(ctx, a.DatabaseURL, a.Connection)
	if err != nil {
		return nil, nil, nil, err
	}
	defer disconnect()
	checked, built, err := graph.Check(files, func(connection, table string) (*definition.Table, error) {
		t, err := live(connection, table)
		if errors.Is(err, store.ErrNoConnection) {
			return lock.Describe(connection, table)
		}
		return t, err
	})
	return files, checked, built, err
}

type checkCommand struct{ checkArguments }

func (c checkCommand) Run(ctx context.Context) error {
	files, checked, _, err := c.check(ctx)
	if err == nil {
		fmt.Printf("No faults. Files: %d. Processes: %d.\n", len(files), len(checked.Processes))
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
