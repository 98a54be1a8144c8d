// Package definition reads and checks definition files, and relates the
// versions of a process to each other.
package definition

import (
	"regexp"

	"github.com/routeslip/routeslip/engine/calendar"
	"github.com/routeslip/routeslip/engine/definition/format"
	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/rule"
	"github.com/routeslip/routeslip/engine/value"
)

// Process is one checked version of a process. It never changes once read.
type Process struct {
	Name, Label, Description string
	Pos                      Position
	// Source is the document in a canonical form, which Load reads. Two files
	// that differ only in comments and layout have the same Source.
	Source     string
	Folio      *rule.Template // nil for the default
	Fields     Fields
	Access     Access
	Indexes    [][]string
	Start      []*Activity
	Activities []*Activity
	Checks     []Check
	// Computed lists the computed fields, each after those that it uses.
	Computed    Fields
	Objects     Objects
	Escalations []*Escalation
	OnError     *Handler
	// Retain is how long a finished instance is kept, or nil for ever. The newest version's governs all.
	Retain *calendar.Duration
	// Joins lists the activities that join branches.
	Joins []*Activity
	// Listens lists its waits for custom events.
	Listens []*ListenEvent
	// SendsBack reports whether some activity allows sendBack.
	SendsBack bool
	// Hosts are those that its http events name, and Secrets the secrets that it names.
	Hosts, Secrets []string

	// shows lists the fields that it puts into something that every viewer reads.
	shows        []string
	finishers    []string
	subprocesses []*SubprocessEvent
	sequences    map[string]*Sequence
	activities   map[string]*Activity
	clientEvents map[string]*ClientEvent
}

// Activity returns the activity with the name, or nil.
func (p *Process) Activity(name string) *Activity { return p.activities[name] }

// ClientEvent returns the client event with the name, or nil.
func (p *Process) ClientEvent(name string) *ClientEvent { return p.clientEvents[name] }

// Sequence returns the events with a Sequence.Path.
func (p *Process) Sequence(path string) *Sequence { return p.sequences[path] }

// FinishesAny reports whether one of its async events names u in `by`.
func (p *Process) FinishesAny(u *directory.User) bool { return u.HoldsAny(p.finishers) }

// Check is a rule that must hold after every write by a caller.
type Check struct {
	Rule    *rule.Expr
	Message *rule.Template
	Field   string
}

// Objects says which typed objects are generated.
type Objects struct{ Process, ClientEvents, Reporting bool }

// Grant is a right whose principals follow an instance's data.
type Grant struct {
	To     *rule.Template
	Manage bool
	// Tag is a negative number that changes with the rest. Stored rights count
	// only while the newest version has their tag.
	Tag int64
}

// Access lists the principals with rights to every instance of a process.
type Access struct {
	Start        []string // nil for everyone
	View, Manage []string
	Grants       []Grant
}

// Tags returns those of the grants.
func (a Access) Tags() (tags []int64) {
	for _, g := range a.Grants {
		tags = append(tags, g.Tag)
	}
	return tags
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
	// These are nil if absent.
	Computed, RequiredWhen, HiddenWhen *rule.Expr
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

// MaxIndexedBytes bounds text in an indexed field, so that it fits an index row.
const MaxIndexedBytes = 1000

var identifier = regexp.MustCompile(format.NamePattern)
