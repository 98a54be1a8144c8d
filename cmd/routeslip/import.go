package main

import (
	"fmt"
	"os"

	"github.com/routeslip/routeslip/engine/bpmn/importer"
	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/graph"
)

type importCommand struct {
	File    string `arg:"" help:"A BPMN 2.0 file."`
	Process string `placeholder:"ID" help:"The id or name of the one process to import. Default: all."`
}

func (c importCommand) Run() error {
	source, err := os.Open(c.File)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	result, err := importer.Import(source, importer.Options{Name: c.File, Process: c.Process, Check: func(yaml string) error {
		_, _, err := graph.Check([]definition.File{{Name: "import.yaml", Content: []byte(yaml)}}, definition.Lock{}.Describe)
		return err
	}})
	if err != nil {
		return err
	}
	for _, note := range result.Notes {
		fmt.Fprintf(os.Stderr, "%s: note: %s\n", note.Position, note.Message)
	}
	_, err = fmt.Print(result.YAML)
	return err
}
