// Package machine moves instances through their processes. It is pure: a
// definition, a state, a command and the time go in; a new state, events and
// effects come out. Storing them and carrying them out is the caller's job.
package machine

import (
	"fmt"
	"slices"
	"time"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/outbound"
)

// Env is everything outside the instance that a step depends on.
type Env struct {
	Catalog   definition.Catalog
	Shared    *definition.Shared
	Directory *directory.Directory
	// Caller is nil for Tick, Finish and Refresh, which no user sends.
	Caller *directory.User
	Now    time.Time
	NewID  func() ident.ID
	// Secret returns a secret, or "" if there is none of that name.
	Secret func(name string) string

	// scripted is how long the command's scripts have run.
	scripted time.Duration
	// depth is that of the events that the command records.
	depth int
	// answered is the wait for an event that the command ends, or nil.
	answered *answered
	// offered holds the files that the command names. One that its caller may not use is empty.
	offered Files
}

// Command is something that is asked of an instance.
type Command interface {
	apply(s *step) error
}

// Result is what a step did.
type Result struct {
	Instance *Instance
	// Changed reports whether the instance must be stored.
	Changed bool
	Events  []Event
	// Written names the datafields that changed.
	Written  []string
	Attached []Attachment
	Effects  []Effect

	messages []message
	spent    time.Duration // Env.scripted after the step
}

// Effect is work to do once the step has committed: a Tick at Alarm, a Mail or
// a Notice to send, or the Request of the wait with the id Request.
type Effect struct {
	Alarm  time.Time
	Mail   *outbound.Mail
	Notice *Notice
	// Summary asks for the routing slip below the mail.
	Summary  bool
	Request  ident.ID
	Attempts int
}

// message is a command for another instance, in the same transaction.
type message struct {
	to      ident.ID
	command Command
}

// Need is the error of a step that lacks something. The caller puts the values
// of Fields into Instance.Data, or every open task into Instance.Tasks, and
// runs the step again. Only Run can supply Files.
type Need struct {
	Fields []string
	Tasks  bool
	Files  []string
}

func (n *Need) Error() string { return fmt.Sprintf("the step needs %+v", *n) }

// step is a command being carried out on a copy of the instance.
type step struct {
	Env
	Result
	process *definition.Lineage
	version *definition.Version
	in      *Instance
	// These stop a step that would never end: they count its activities and the bytes of its changes.
	entered, recorded int
	// ahead is set while the step only looks at what is to come.
	ahead *lookAhead
	// received holds the files of the parent or subprocess that sent the command.
	received Files
	// heard is the event that a wait is being given.
	heard *Heard
}

func newStep(env Env, in *Instance) *step {
	process := env.Catalog[in.Process]
	if in.Transient() {
		process = env.Shared.Transient(in.Process)
	}
	return &step{Env: env, process: process, version: process.Version(in.Version), in: in.clone()}
}

// catchNeed turns the panic by which a step stops for a Need into an error. A
// Need can arise in any rule, and must never be taken for that rule's failure.
func catchNeed(err *error) {
	switch cause := recover().(type) {
	case nil:
	case *Need:
		*err = cause
	default:
		panic(cause)
	}
}

// Step carries out a command. Its error is a *Need, or a *fault.Error if the
// command is refused. A rule that fails is no error here: it leaves the
// instance in the state ERROR.
func Step(env Env, in *Instance, command Command) (_ *Result, err error) {
	defer catchNeed(&err)
	s := newStep(env, in)
	if err := command.apply(s); err != nil {
		return nil, err
	}
	s.settle()
	s.conclude()
	if len(s.Written) > 0 && in.State != "" {
		s.in.Revision++
	}
	s.Instance, s.Changed, s.spent = s.in, s.Changed || len(s.Events) > 0, s.scripted
	if in.Transient() { // which has no history
		s.Events = slices.DeleteFunc(s.Events, func(e Event) bool { return e.Instance != 0 })
	}
	return &s.Result, nil
}

// conclude works out what follows from the branches: the state, the rights and the next alarm.
func (s *step) conclude() {
	in, flow := s.in, &s.in.Flow
	s.regrant()
	if in.Finished() {
		return
	}
	in.Errors = nil
	if flow.Stale != nil {
		in.Errors = append(in.Errors, *flow.Stale)
	}
	for _, b := range flow.Branches {
		if b.Failure != nil {
			in.Errors = append(in.Errors, *b.Failure)
		}
	}
	switch {
	case flow.Suspended:
		in.State = Suspended
	case in.Errors != nil:
		in.State = Failed
	case len(flow.Branches) > 0:
		in.State = Active
	default:
		s.finish(Completed, InstanceCompleted, about())
	}
	s.setAlarm()
}

func (s *step) finish(state State, kind Kind, d details) {
	in := s.in
	in.State, in.FinishedAt, in.Errors = state, s.Now, nil
	in.Flow = Flow{LastID: in.Flow.LastID, Actors: in.Flow.Actors, Actor: in.Flow.Actor, Grants: in.Flow.Grants, Parent: in.Flow.Parent, Trigger: in.Flow.Trigger}
	s.emit(kind, d)
	s.reportToParent()
}

func (s *step) callerID() string {
	if s.Caller == nil {
		return ""
	}
	return s.Caller.ID
}

// New returns an instance of the newest version, ready for a Start command.
func New(process *definition.Lineage, id ident.ID) *Instance {
	return &Instance{ID: id, Process: process.Name, Version: process.Newest.Number, Data: map[string]any{}}
}
