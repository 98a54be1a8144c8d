// Package importer turns a BPMN 2.0 model into definitions.
//
// Each flow node that can be reached becomes a step, and each sequence flow a
// line. The steps that only route are then folded into their neighbours, and what
// is left is printed as activities. That text is read back as a definition, and
// its joins are compared with the gateways that they stand for.
package importer

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/bpmn/outline"
	"github.com/routeslip/routeslip/engine/bpmn/xmltree"
	"github.com/routeslip/routeslip/engine/definition"
)

// Options say what to import.
type Options struct {
	// Name is how notes and faults refer to the file.
	Name string
	// Process is the id or name of the one process to import. Default: all.
	Process string
	// Check judges a definition file as a deployment would.
	Check func(yaml string) error
}

// Result is an imported model.
type Result struct {
	YAML string
	// Notes list what is left to do, and what was not carried over.
	Notes definition.Faults
}

// Import reads a model. If it refuses that, its error is definition.Faults.
func Import(source io.Reader, options Options) (*Result, error) {
	f := &file{Options: options, types: namer{}, events: map[string]*outline.Node{}}
	root, err := xmltree.Read(source, prefixOf)
	if wrong, ok := errors.AsType[*xmltree.Error](err); ok {
		f.refusals.Add(f.at(wrong.Line), "%s", wrong.Message)
		return nil, f.refusals
	} else if err != nil {
		return nil, err
	}
	var text string
	for _, stage := range []func(){func() { f.index(root) }, f.chooseProcesses, f.build, func() { text = f.print() }} {
		if stage(); len(f.refusals) > 0 {
			return nil, f.refusals.Err()
		}
	}
	f.noteUnread()
	notes, _ := errors.AsType[definition.Faults](f.notes.Err())
	return &Result{text, notes}, nil
}

func (f *file) chooseProcesses() {
	var names []string
	for _, el := range f.root.All("process") {
		if !slices.ContainsFunc(el.Children, isFlowNode) {
			continue // a pool that shows only its messages
		}
		p := newProcess(f, el)
		if names = append(names, el.Get("id")); f.Process == "" || f.Process == el.Get("id") || f.Process == p.label {
			f.processes = append(f.processes, p)
		} else {
			f.note(el, "is left out, since another process was asked for")
			skip(el)
		}
	}
	switch {
	case len(names) == 0:
		f.refuse(f.root, "holds no process with anything in it")
	case len(f.processes) == 0:
		f.refuse(f.root, "has no process %q: it has %s", f.Process, strings.Join(names, ", "))
	case len(f.processes) > maxProcesses:
		f.refuse(f.root, "has more than %d processes: pick one with --process", maxProcesses)
	}
}

func (f *file) build() {
	for _, p := range f.processes {
		p.name = f.processName(p)
		p.declareFields()
	}
	for _, p := range f.processes {
		p.build()
	}
	if len(f.refusals) > 0 {
		return
	}
	for _, p := range f.processes {
		p.findWriters()
	}
	for _, link := range f.calls {
		link()
	}
	for _, p := range f.processes {
		p.simplify()
	}
}

func (f *file) print() string {
	var documents []*outline.Node
	for _, p := range f.processes {
		document := p.render()
		p.verify(document)
		documents = append(documents, document)
	}
	printed := outline.Print(append(documents, f.eventDocuments...)...)
	// An export may use the settings, calendars and modules of its project, which are not here.
	if len(f.refusals) == 0 && !f.native {
		f.blame(printed, f.Check(printed.String()))
	}
	return printed.String()
}
