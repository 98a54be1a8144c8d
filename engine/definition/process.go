// Package definition reads and checks definition files, and relates the
// versions of a process to each other.
package definition

import (
	"regexp"
	"slices"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/rule"
	"github.com/routeslip/routeslip/engine/value"
)

// Process is one checked version of a process. It never changes once read.
type Process struct {
	Name, Description string
	Pos               Position
	// Source is the document in a canonical form, which Load reads. Two files
	// that differ only in comments and layout have the same Source.
	Source     string
	Folio      *rule.Template // nil for the default
	Fields     Fields
	Access     Access
	Indexes    [][]string
	Start      []*Activity
	Activities []*Activity

	activities   map[string]*Activity
	clientEvents map[string]*ClientEvent
}

// Activity returns the activity with the name, or nil.
func (p *Process) Activity(name string) *Activity { return p.activities[name] }

// ClientEvent returns the client event with the name, or nil.
func (p *Process) ClientEvent(name string) *ClientEvent { return p.clientEvents[name] }

// Access lists the principals with rights to every instance of a process.
type Access struct {
	Start        []string // nil for everyone
	View, Manage []string
}

// MayStart reports whether u may start the process.
func (a Access) MayStart(u *directory.User) bool { return a.Start == nil || u.HoldsAny(a.Start) }

// Manages reports whether u may update and cancel its instances.
func (a Access) Manages(u *directory.User) bool { return u.Admin || u.HoldsAny(a.Manage) }

// ViewsAll reports whether u may view instances without taking part in them.
func (a Access) ViewsAll(u *directory.User) bool { return a.Manages(u) || u.HoldsAny(a.View) }

// Field is a datafield of a process or an activity.
type Field struct {
	value.Field
	Pos                             Position
	Initial                         Formula // the default, or nil
	Indexed, OnDemand, Audit, Input bool
	VisibleTo                       []string // nil for all who view the instance
}

// Shows reports whether u may read, filter, sort and total the field.
func (f *Field) Shows(u *directory.User) bool {
	return f.VisibleTo == nil || u.Admin || u.HoldsAny(f.VisibleTo)
}

// Fields are datafields in the order of their definition.
type Fields []*Field

// Get returns the field with the name, or nil.
func (fs Fields) Get(name string) *Field {
	for _, f := range fs {
		if f.Name == name {
			return f
		}
	}
	return nil
}

// Type returns the fields as one Object.
func (fs Fields) Type() value.Type {
	t := value.Type{Kind: value.Object, Fields: make([]*value.Field, len(fs))}
	for i, f := range fs {
		t.Fields[i] = &f.Field
	}
	return t
}

// Activity is a step of a process: who gets its work, what happens, and where to next.
type Activity struct {
	Name, Description string
	Pos               Position
	Destinations      []Destination
	Exclude           []*rule.Template
	Fields            Fields
	Events            []Event
	Lines             []Line
}

// ClientEvents returns the activity's events that wait for a person or program.
func (a *Activity) ClientEvents() (events []*ClientEvent) {
	for _, e := range a.Events {
		if client, ok := e.(*ClientEvent); ok {
			events = append(events, client)
		}
	}
	return events
}

// Destination gives an activity's work to one or more principals.
type Destination struct {
	To   *rule.Template
	When *rule.Expr // nil for always
}

// Line leads on from an activity.
type Line struct {
	Outcome string     // empty for any
	When    *rule.Expr // nil for always
	To      []*Activity
}

// Event is a *ClientEvent or a *SetEvent.
type Event interface {
	// Title names the event in errors.
	Title() string
}

// ClientEvent is work for a person or a batch program.
type ClientEvent struct {
	Name, Description string
	Pos               Position
	Activity          *Activity
	Actions           []*Action
	Edit              []string
	Instructions      *rule.Template // or nil
	Priority          Formula        // or nil
	Platforms         []Platform
}

// Title implements Event.
func (e *ClientEvent) Title() string { return e.Name }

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

// SetEvent writes datafields. Every value is worked out before any is written.
type SetEvent struct{ Assignments []Assignment }

// Title implements Event.
func (*SetEvent) Title() string { return "set" }

// Assignment is one field of a SetEvent.
type Assignment struct {
	Field *Field
	Value Formula
}

// MaxIndexedBytes bounds text in an indexed field, so that it fits an index row.
const MaxIndexedBytes = 1000

var identifier = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]{0,99}$`)
