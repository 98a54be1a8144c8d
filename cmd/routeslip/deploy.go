package main

import (
	"context"
	"fmt"
	"unicode/utf8"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/project"
	"github.com/routeslip/routeslip/graph/admin"
)

// nodeFlags are those of the commands that call a running node.
type nodeFlags struct {
	URL   string `default:"http://127.0.0.1:4000" placeholder:"BASE" help:"The node's address (default: ${default})."`
	Token string `required:"" help:"An administrator's API key."`
}

type deployCommand struct {
	pathArguments
	nodeFlags
	Project string `help:"The project's name. By default it is the name of each path's folder."`
	DryRun  bool   `help:"Print what would change, and change nothing."`
	Prune   bool   `help:"Remove the documents that the project held and no longer does."`
}

func (c deployCommand) Run(ctx context.Context) error {
	files, err := c.read(c.Project)
	if err != nil {
		return err
	}
	// Only the node can check them in full, but only valid text reaches it unchanged.
	for _, f := range files {
		if !utf8.Valid(f.Content) {
			_, err := definition.Read([]definition.File{f}, nil)
			return err
		}
	}
	result, err := admin.Deploy(ctx, c.URL, c.Token, files, c.DryRun, c.Prune)
	if err != nil {
		return err
	}
	for _, line := range append(result.Changes, result.SchemaChanges...) {
		fmt.Println(line)
	}
	switch {
	case len(result.Changes) == 0:
		fmt.Println("Nothing changed.")
	case c.DryRun:
		fmt.Println("This was a dry run: nothing was deployed.")
	}
	if !c.DryRun {
		writeLocks(files, result.Tables)
	}
	return nil
}

// writeLocks only warns of a failure, since the deployment has taken effect.
func writeLocks(files []definition.File, deployed []admin.DeployedTable) {
	var tables []project.Table
	for _, t := range deployed {
		tables = append(tables, project.Table(t))
	}
	if err := project.WriteLocks(files, tables); err != nil {
		report(fmt.Errorf("the lock file was not written: %w", err))
	}
}
