// Package machine moves instances through their processes. It is pure: a
// definition, a state, a command and the time go in; a new state and events
// come out. Storing them is the caller's job.
package machine

import (
	"strings"
	"time"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/ident"
)

// Env is everything outside the instance that a step depends on.
type Env struct {
	Process   *definition.Lineage
	Directory *directory.Directory
	Caller    *directory.User
	Now       time.Time
	NewID     func() ident.ID
}

// Command is something that a caller asks of an instance.
type Command interface {
	apply(s *step) error
}

// Result is what a step did.
type Result struct {
	Instance *Instance
	// Events is empty if nothing changed.
	Events []Event
	// Written names the datafields that changed.
	Written []string
}

// Need is the error of a step that lacks values which are stored apart. The
// caller puts them into Instance.Data and runs the step again.
type Need struct{ Fields []string }

func (n *Need) Error() string { return "the step needs " + strings.Join(n.Fields, ", ") }

// step is a command being carried out on a copy of the instance.
type step struct {
	Env
	version *definition.Version
	in      *Instance
	events  []Event
	written []string
	// entered counts activities, to stop a loop that never waits.
	entered int
	// recorded counts the bytes of changes, to stop one that writes too much.
	recorded int
}

// Step carries out a command. Its error is a *Need, or a *fault.Error if the
// command is refused. A rule that fails is no error here: it leaves the
// instance in the state ERROR.
func Step(env Env, in *Instance, command Command) (*Result, error) {
	s := &step{Env: env, version: env.Process.Version(in.Version), in: in.clone()}
	if err := command.apply(s); err != nil {
		return nil, err
	}
	if len(s.written) > 0 && in.State != "" {
		s.in.Revision++
	}
	return &Result{Instance: s.in, Events: s.events, Written: s.written}, nil
}

// New returns an instance of the newest version, ready for a Start command.
func New(process *definition.Lineage, id ident.ID) *Instance {
	return &Instance{ID: id, Process: process.Name, Version: process.Newest.Number, Data: map[string]any{}}
}
