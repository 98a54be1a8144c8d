package machine

import (
	"maps"
	"slices"
	"time"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/ident"
)

// State is where an instance stands as a whole.
type State string

// The states of an instance.
const (
	Active    State = "ACTIVE"
	Suspended State = "SUSPENDED"
	Failed    State = "ERROR"
	Completed State = "COMPLETED"
	Cancelled State = "CANCELLED"
)

// Status is where a task stands.
type Status string

// The statuses of a task.
const (
	Available Status = "AVAILABLE"
	Open      Status = "OPEN"
	Sleeping  Status = "SLEEPING"
	Done      Status = "COMPLETED"
	Withdrawn Status = "WITHDRAWN"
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
	// Tasks holds every open task, and the one that a command names.
	Tasks []*Task
}

// Flow is how far an instance has come.
type Flow struct {
	Branches []Branch `json:"branches,omitempty"`
	// Actors holds who acted in each activity the last time that it ran.
	Actors map[string][]string `json:"actors,omitempty"`
	// Actor is who acted last, if anyone has.
	Actor string `json:"actor,omitempty"`
}

// Branch is one live path through a process.
type Branch struct {
	// ID tells the branch's tasks from those of others.
	ID       int    `json:"id"`
	Activity string `json:"activity"`
	// Event is the index of the event that runs next, or waits, or has failed.
	Event   int    `json:"event"`
	Outcome string `json:"outcome,omitempty"`
	Slots   []Slot `json:"slots,omitempty"`
}

// Slot is what one person did in an activity.
type Slot struct {
	User    string  `json:"user"`
	Action  string  `json:"action"`
	Comment string  `json:"comment,omitempty"`
	Data    RawJSON `json:"data,omitempty"`
}

// Failure is why an instance is in the state ERROR.
type Failure struct {
	Message  string `json:"message"`
	Activity string `json:"activity,omitempty"`
	Event    string `json:"event,omitempty"`
}

// Task is one piece of work, shared by its assignees until one of them takes it.
type Task struct {
	ID          ident.ID
	Branch      int
	Activity    string
	ClientEvent string
	Status      Status
	Owner       string // who opened or completed it
	Assignees   []string
	Excluded    []string
	// Platforms holds the labels, folded.
	Platforms    []string
	URLs         map[string]string // by folded label
	Instructions string
	Priority     int64
	// Data holds the activity's datafields that have a value, as a JSON object.
	Data       RawJSON
	Action     string
	Comment    string
	FinishedAt time.Time
}

// Finished reports whether nothing more can happen to the instance.
func (in *Instance) Finished() bool { return in.State == Completed || in.State == Cancelled }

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
	next.Flow.Branches, next.Flow.Actors = slices.Clone(in.Flow.Branches), maps.Clone(in.Flow.Actors)
	next.Errors = slices.Clip(in.Errors)
	return &next
}

// Live reports whether the task still waits for someone. A nil task does not.
func (t *Task) Live() bool { return t != nil && t.Status != Done && t.Status != Withdrawn }

// Holders returns the principals on whose worklist the task is, Excluded aside.
func (t *Task) Holders() []string {
	switch {
	case !t.Live():
		return nil
	case t.Owner != "":
		return []string{t.Owner}
	}
	return t.Assignees
}

// Offers returns how the task reaches the worklists that it is on.
func (t *Task) Offers() []directory.Offer {
	if !t.Live() {
		return nil
	}
	return directory.Offers(t.Holders(), t.Excluded)
}

// OfferedTo reports whether u is among those whom the task was made for.
func (t *Task) OfferedTo(u *directory.User) bool {
	return u.HoldsAny(t.Assignees) && !u.HoldsAny(t.Excluded)
}
