package definition

import "github.com/routeslip/routeslip/engine/rule"

// Activity is a step of a process: who gets its work, what happens, and where to next.
type Activity struct {
	Name, Label, Description string
	Pos                      Position
	Precede                  *rule.Expr // or nil
	Destinations             []Destination
	Exclude                  []*rule.Template
	// Slots is how many may act: a number, SlotsEach or SlotsAll.
	Slots       int
	Serial      bool
	Fields      Fields
	Events      []Event
	Outcomes    []Outcome
	Lines       []Line
	SplitAll    bool
	Join        Join
	Escalations []*Escalation
	Allow       Allow
	OnError     *Handler
	// KeepsSlots reports that something uses what each person did, and not only the counts.
	KeepsSlots bool

	// For a join: the activities that can still come to it, and those whose lines can.
	feeders, lineFeeders map[*Activity]bool
}

// The values of Activity.Slots that are no number.
const (
	SlotsEach = -1 // a shared task for each destination
	SlotsAll  = -2 // a task for each person
)

// Join says what an activity does about branches that could have come and did not.
type Join string

// The kinds of join. An activity that joins nothing has "".
const (
	JoinAll       Join = "all"
	JoinRemaining Join = "remaining"
)

// Allow is what participants may do beyond the actions.
type Allow struct{ SendBack, AddApprover, Recall bool }

// WaitsFor reports whether a branch at another activity can still come to this join.
func (a *Activity) WaitsFor(at *Activity) bool { return a.feeders[at] }

// Expects reports whether the lines of another activity lead to this join.
func (a *Activity) Expects(at *Activity) bool { return a.lineFeeders[at] }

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
	To     *rule.Template
	When   *rule.Expr // nil for always
	Weight Formula    // nil for 1
}

// Outcome names the way in which a client event ends once its rule holds.
type Outcome struct {
	Name string
	Rule *rule.Expr
}

// Line leads on from an activity.
type Line struct {
	Outcome string     // empty for any
	When    *rule.Expr // nil for always
	// To is empty to end the branch or, with Stop, the instance.
	To   []*Activity
	Stop bool
}

// Deadline is a moment: a duration from when its clock starts, or a time or date.
type Deadline struct {
	When     *rule.Template
	Calendar string // or empty
}

// Escalation is what happens when an activity or an instance takes too long.
type Escalation struct {
	Deadline
	// Repeat is how many more times it happens, or Forever. Every is the time
	// between those, if not that of the deadline.
	Repeat   int
	Every    *rule.Template
	Do       *Sequence // or nil
	Redirect []*rule.Template
	Outcome  string
	Skip     bool
	GoTo     *Activity // or nil
}

// Forever is the Repeat of an escalation that has no last time.
const Forever = -1

// Handler is what happens after an error. Without Continue or GoTo, the instance fails.
type Handler struct {
	Do       *Sequence // or nil
	Continue bool
	GoTo     *Activity
}

// Sequence is a `do` list: server events that run beside an activity's own.
type Sequence struct {
	// Path names it in the state of an instance.
	Path   string
	Events []Event
}
