// Command routeslip runs a Routeslip node, and works with definition files.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/routeslip/routeslip/engine/definition"
)

type commands struct {
	Init       initCommand       `cmd:"" help:"Write a starter project: a process, a directory and scenarios."`
	Dev        devCommand        `cmd:"" help:"Run with a private PostgreSQL, and redeploy a folder whenever it changes."`
	Serve      serveCommand      `cmd:"" help:"Run a production node."`
	Deploy     deployCommand     `cmd:"" help:"Deploy definition files to a running node."`
	Staff      staffCommand      `cmd:"" help:"Load the directory of a running node from a staff list in CSV or XLSX."`
	Token      tokenCommand      `cmd:"" help:"Print a new API key for a user."`
	Doctor     doctorCommand     `cmd:"" help:"Check a database for stuck instances and damaged data. It changes nothing."`
	Check      checkCommand      `cmd:"" help:"Check definition files, with no server."`
	Test       testCommand       `cmd:"" help:"Run the scenarios in definition files, with no server."`
	Schema     schemaCommand     `cmd:"" help:"Print the GraphQL schema of definition files, with no server."`
	Import     importCommand     `cmd:"" help:"Print a BPMN 2.0 model as a process, and list what is left to do."`
	Export     exportCommand     `cmd:"" help:"Print a process as BPMN 2.0 with a layout, or as Mermaid."`
	JSONSchema jsonSchemaCommand `cmd:"" name:"json-schema" help:"Print the JSON Schema of definition files, for editors."`
	Completion completionCommand `cmd:"" help:"Print the script with which a shell completes commands and flags."`
	Version    versionCommand    `cmd:"" help:"Print the version, and the format of database that it uses."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop) // so that a second signal ends the process at once
	parser := kong.Must(&commands{},
		kong.Name("routeslip"), kong.Description("A GraphQL gateway for work that passes between people."),
		kong.DefaultEnvars("ROUTESLIP"), kong.BindTo(ctx, (*context.Context)(nil)))
	if completed(parser.Model.Node, os.Args[1:]) {
		return
	}
	command, err := parser.Parse(os.Args[1:])
	parser.FatalIfErrorf(err)
	if err := command.Run(); err != nil {
		report(err)
		os.Exit(1)
	}
}

// report prints faults as compilers do, so that editors can follow them.
func report(err error) {
	if faults, ok := errors.AsType[definition.Faults](err); ok {
		fmt.Fprintln(os.Stderr, faults)
		return
	}
	fmt.Fprintln(os.Stderr, "routeslip:", err)
}
