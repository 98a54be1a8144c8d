package machine

import (
	"maps"
	"slices"
	"time"

	"github.com/routeslip/routeslip/engine/ident"
)

// State is where an instance stands as a whole.
type State string

// The states of an instance. In the state ERROR, the branches that have not failed go on.
const (
	Active    State = "ACTIVE"
	Suspended State = "SUSPENDED"
	Failed    State = "ERROR"
	Completed State = "COMPLETED"
	Cancelled State = "CANCELLED"
)

// Unloaded stands in Instance.Data for a value that is stored apart and has not been read.
type Unloaded struct{}

// Instance is one run of a process. Step never changes the one it is given.
type Instance struct {
	ID         ident.ID
	Process    string
	Version    int
	State      State
	Folio      string
	Originator string
	FinishedAt time.Time // zero while it runs
	// Revision counts the steps that changed Data after the start.
	Revision int64
	// Data holds the fields that have a value.
	Data   map[string]any
	Flow   Flow
	Errors []Failure
	// Tasks holds the task that a command names and, unless Partial, every open one.
	Tasks   []*Task
	Partial bool
}

// Flow is how far an instance has come.
type Flow struct {
	Branches []*Branch `json:"branches,omitempty"`
	LastID   int       `json:"lastId,omitempty"` // of a branch
	// Actors holds who acted in each activity the last time that it ran.
	Actors map[string][]string `json:"actors,omitempty"`
	// Actor is who acted last, if anyone has.
	Actor  string  `json:"actor,omitempty"`
	Timers []Timer `json:"timers,omitempty"`
	// Alarm is when a Tick has been asked for.
	Alarm  time.Time `json:"alarm,omitzero"`
	Missed []Miss    `json:"missed,omitempty"`
	// Stale is why the folio or a task's text cannot follow the data.
	Stale     *Failure `json:"stale,omitempty"`
	Suspended bool     `json:"suspended,omitempty"`
	Grants    []Grant  `json:"grants,omitempty"`
	Parent    *Parent  `json:"parent,omitempty"`
	// Trigger is set for the run of a policy. It is replaced, never changed.
	Trigger *Trigger `json:"trigger,omitempty"`
}

// Branch is one visit of a live path to an activity or, as a side branch, a
// do list or an escalation that runs beside it.
type Branch struct {
	// ID tells the visit's tasks, timers and side branches from those of others.
	ID       int    `json:"id"`
	Activity string `json:"activity,omitempty"`
	Gate     Gate   `json:"gate,omitempty"`
	// Event is the index of the event that runs next, or waits, or has failed.
	Event int `json:"event,omitempty"`
	// Turns holds the slots for which an event with `each` has still to run.
	Turns   []Slot   `json:"turns,omitempty"`
	Round   *Round   `json:"round,omitempty"`
	Outcome string   `json:"outcome,omitempty"`
	Wait    *Wait    `json:"wait,omitempty"`
	Failure *Failure `json:"failure,omitempty"`
	// Sent is the id of a failed request that its receiver may have carried out. A retry keeps it.
	Sent ident.ID `json:"sent,omitempty"`
	// Trail holds the visits that led here, if the process allows sendBack.
	Trail []Visit `json:"trail,omitempty"`
	Side  *Side   `json:"side,omitempty"`
}

// Awaited returns what the branch waits for other than a task, or nil.
func (b *Branch) Awaited() *Wait {
	if b.Gate != "" && b.Failure == nil {
		return &Wait{Name: string(b.Gate)}
	}
	return b.Wait
}

// Gate is what an activity waits for before it starts.
type Gate string

// The gates, in the order in which a branch passes them.
const (
	AtJoin    Gate = "join"
	AtPrecede Gate = "precede"
)

// Side is what a side branch does: the events at Path, or Escalation. It never changes.
type Side struct {
	// Of is the branch that it serves, or 0 for the instance.
	Of         int      `json:"of,omitempty"`
	Path       string   `json:"path,omitempty"`
	Escalation *Timer   `json:"escalation,omitempty"`
	Error      *Failure `json:"error,omitempty"`  // that its handler handles
	Serial     ident.ID `json:"serial,omitempty"` // of the async event that it announces
}

// Visit is an activity that a branch has been through.
type Visit struct {
	Activity string `json:"activity"`
	Branch   int    `json:"branch"`
}

// Miss is a branch that could have come to a join, and turned away.
type Miss struct {
	Join  string  `json:"join"`
	At    string  `json:"at"`
	Trail []Visit `json:"trail,omitempty"`
}

// Wait is a server event that has begun and not ended. It never changes.
type Wait struct {
	ID    ident.ID  `json:"id"`
	Name  string    `json:"name"`
	Until time.Time `json:"until,omitzero"`
	// Child reports that ID is also that of a subprocess.
	Child bool `json:"child,omitempty"`
	// Key is the MatchKey of a wait for an event.
	Key string `json:"key,omitempty"`
	// Again reports that its event has failed, and runs again at Until.
	Again bool `json:"again,omitempty"`
	// Void reports that its policy no longer has the step, so that the branch stands at another.
	Void bool `json:"void,omitempty"`
}

// Parent is the instance that started a subprocess.
type Parent struct {
	Instance ident.ID `json:"instance"`
	Depth    int      `json:"depth"`
	// Waits reports that it wants to hear of the end, and WantsData that it wants the data with that.
	Waits     bool `json:"waits,omitempty"`
	WantsData bool `json:"wantsData,omitempty"`
}

// Grant is a right that follows the data, as the data now has it.
type Grant struct {
	Tag       int64  `json:"tag"`
	Principal string `json:"principal"`
}

// Failure is why an instance is in the state ERROR.
type Failure struct {
	Message  string `json:"message"`
	Activity string `json:"activity,omitempty"`
	Event    string `json:"event,omitempty"`
}

// wideRound is the number of open tasks from which a step reads only those that it needs.
const wideRound = 8

// Finished reports whether the instance has ended.
func (in *Instance) Finished() bool { return in.State == Completed || in.State == Cancelled }

// Wide reports whether the instance has so many open tasks that it should be read as Partial.
func (in *Instance) Wide() bool {
	open := 0
	for _, b := range in.Flow.Branches {
		if b.Side == nil && b.Round != nil {
			open += b.Round.Live
		}
	}
	return open >= wideRound
}

// Task returns the loaded task with the id, or nil.
func (in *Instance) Task(id ident.ID) *Task {
	if i := slices.IndexFunc(in.Tasks, func(t *Task) bool { return t.ID == id }); i >= 0 {
		return in.Tasks[i]
	}
	return nil
}

// clone copies what a step may change in place. Tasks and values are replaced, never changed.
func (in *Instance) clone() *Instance {
	next := *in
	next.Data, next.Tasks = maps.Clone(in.Data), slices.Clone(in.Tasks)
	flow := &next.Flow
	flow.Actors, flow.Timers, flow.Missed = maps.Clone(flow.Actors), slices.Clone(flow.Timers), slices.Clone(flow.Missed)
	flow.Branches = make([]*Branch, len(in.Flow.Branches))
	copies := make([]Branch, len(in.Flow.Branches))
	for i, b := range in.Flow.Branches {
		copies[i], flow.Branches[i] = *b, &copies[i]
		copies[i].Round = b.Round.clone()
	}
	return &next
}
