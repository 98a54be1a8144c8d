package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/routeslip/routeslip/engine/bpmn/exporter"
	"github.com/routeslip/routeslip/engine/definition"
)

type exportCommand struct {
	checkArguments
	Process string `placeholder:"NAME" help:"The process, if the files have several."`
	Format  string `enum:"bpmn,mermaid" default:"bpmn" help:"bpmn or mermaid."`
}

func (c exportCommand) Run(ctx context.Context) error {
	_, project, _, err := c.check(ctx)
	if err != nil {
		return err
	}
	p, err := c.pick(project.Processes)
	if err != nil {
		return err
	}
	write := exporter.BPMN
	if c.Format == "mermaid" {
		write = exporter.Mermaid
	}
	drawn, err := write(p)
	if err == nil {
		_, err = os.Stdout.Write(drawn)
	}
	return err
}

func (c exportCommand) pick(processes []*definition.Process) (*definition.Process, error) {
	var names []string
	for _, p := range processes {
		if p.Name == c.Process || c.Process == "" && len(processes) == 1 {
			return p, nil
		}
		names = append(names, p.Name)
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("%s has no process", strings.Join(c.Paths, ", "))
	}
	return nil, fmt.Errorf("pick a process with --process: %s", strings.Join(names, ", "))
}
