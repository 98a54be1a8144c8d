package definition

import (
	"slices"

	"github.com/routeslip/routeslip/engine/rule"
	"github.com/routeslip/routeslip/engine/script"
	"github.com/routeslip/routeslip/engine/value"
)

// Event is one of the types in this file that embed EventBase.
type Event interface{ Base() *EventBase }

// EventBase is what all events have.
type EventBase struct {
	// Title names the event in errors and waits.
	Title string
	Pos   Position
	// Each runs a server event once for each slot.
	Each    bool
	OnError *Handler
}

// Base implements Event.
func (e *EventBase) Base() *EventBase { return e }

// ClientEvent is work for a person or a batch program.
type ClientEvent struct {
	EventBase
	Name, Label, Description string
	Activity                 *Activity
	// Last reports that no client event follows in the activity, whose outcomes therefore apply.
	Last         bool
	Actions      []*Action
	Edit         []string
	Instructions *rule.Template // or nil
	Priority     Formula        // or nil
	Due          *Deadline      // or nil
	Platforms    []Platform
	// Notify mails each person who gets one of its tasks.
	Notify bool
}

// Caption returns its label or, if it is its activity's only client event, the activity's. That may be empty.
func (e *ClientEvent) Caption() string {
	if e.Label == "" && len(e.Activity.ClientEvents()) == 1 {
		return e.Activity.Label
	}
	return e.Label
}

// Action returns the action with the name, or nil.
func (e *ClientEvent) Action(name string) *Action {
	if i := slices.IndexFunc(e.Actions, func(a *Action) bool { return a.Name == name }); i >= 0 {
		return e.Actions[i]
	}
	return nil
}

// Shown returns the templates whose text everyone who views the task reads.
func (e *ClientEvent) Shown() (templates []*rule.Template) {
	if e.Instructions != nil {
		templates = append(templates, e.Instructions)
	}
	for _, p := range e.Platforms {
		if p.URL != nil {
			templates = append(templates, p.URL)
		}
	}
	return templates
}

// Action is one way to finish a task.
type Action struct {
	Name, Label string
	Pos         Position
	Require     []string
}

// Platform is a kind of client on which a task can be done.
type Platform struct {
	Label string
	URL   *rule.Template // or nil
}

// Assignment gives a field a value.
type Assignment struct {
	Field *Field
	Value Formula
}

// SetEvent writes datafields. Every value is worked out before any is written.
type SetEvent struct {
	EventBase
	Assignments []Assignment
}

// ScriptEvent runs JavaScript.
type ScriptEvent struct {
	EventBase
	Script *script.Script
	// Names are its globals, beside data.
	Names []string
	Edit  []string
}

// EmailEvent queues a mail.
type EmailEvent struct {
	EventBase
	To            []*rule.Template
	Subject, Body *rule.Template // Body may be nil
	Summary       bool
	// Each of Attach gives a File, a list of them, or nothing.
	Attach []Formula
}

// AttachField takes all the files of a mail.
var AttachField = &Field{Field: value.Field{Name: "attach", Type: value.Type{Kind: value.File, List: true, Fields: value.FileFields}}}

// HTTPEvent sends a request, and waits for its response.
type HTTPEvent struct {
	EventBase
	Method  string
	URL     *rule.Template
	Headers map[string]*rule.Template
	Body    Formula // or nil
	// Sign gives the secret of a signed webhook, or is nil.
	Sign *rule.Template
	Into []Assignment
	// Retry is how many more attempts follow one that failed.
	Retry int
}

// CallEvent runs a method of a SmartObject.
type CallEvent struct {
	EventBase
	Object string
	Method Method
	With   Formula // gives an object
	Into   []Assignment
}

// SubprocessEvent starts another process.
type SubprocessEvent struct {
	EventBase
	Process string
	With    Formula // gives an object
	Into    []Assignment
	Wait    bool
	// As is whom a policy names as the originator, or nil.
	As *rule.Template
}

// WaitEvent waits for a time.
type WaitEvent struct {
	EventBase
	Deadline
}

// RaiseEvent puts the custom event of its title on the log.
type RaiseEvent struct {
	EventBase
	With Formula // gives an object
}

// ListenEvent waits for the custom event of its title.
type ListenEvent struct {
	EventBase
	// Match gives the values that the event's fields Keys must have. It and Rule may be nil.
	Match Formula
	Keys  []string
	Rule  *rule.Expr
	Into  []Assignment
}

// AsyncEvent waits until an outside system says that it is finished.
type AsyncEvent struct {
	EventBase
	Do       *Sequence // or nil
	By, Edit []string
}

// IntoOf returns where an event puts its result.
func IntoOf(event Event) []Assignment {
	switch e := event.(type) {
	case *HTTPEvent:
		return e.Into
	case *ListenEvent:
		return e.Into
	case *CallEvent:
		return e.Into
	case *SubprocessEvent:
		return e.Into
	}
	return nil
}
