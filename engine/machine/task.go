package machine

import (
	"slices"
	"time"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/ident"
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

// AsleepPrefix and a user's id make the principal that holds their sleeping
// tasks, so that a worklist passes over those without reading them.
const AsleepPrefix = "asleep:"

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
	DueAt        time.Time
	// Data holds the activity's datafields that have a value, as a JSON object.
	Data       RawJSON
	Action     string
	Comment    string
	FinishedAt time.Time
	Routing
}

// Routing is what few tasks have.
type Routing struct {
	// Person is whose slot the task is, if it is one person's.
	Person string `json:"person,omitempty"`
	// ExtraWeight is the weight of its vote, less one.
	ExtraWeight int64 `json:"extraWeight,omitempty"`
	// Cover holds the stand-ins of those who have it.
	Cover []string `json:"cover,omitempty"`
	// Former holds those from whom it was redirected.
	Former []string `json:"former,omitempty"`
	Draft  *Draft   `json:"draft,omitempty"`
	// Told holds those to whom it is offered, and for whom a Notice has been made.
	Told []string `json:"told,omitempty"`
	// Held keeps it off every worklist while its instance is suspended.
	Held bool `json:"held,omitempty"`
	// Skipped marks a withdrawn task whose person was passed over.
	Skipped bool `json:"skipped,omitempty"`
	// WakesOpen reports that a sleeping task was open before.
	WakesOpen bool `json:"wakesOpen,omitempty"`
}

// Draft is what someone has saved on a task and not yet acted on.
type Draft struct {
	User    string  `json:"user"`
	Data    RawJSON `json:"data"`
	Comment string  `json:"comment,omitempty"`
}

// Live reports whether the task still waits for someone. A nil task does not.
func (t *Task) Live() bool { return t != nil && t.Status != Done && t.Status != Withdrawn }

func (t *Task) ownHolders() []string {
	if t.Owner != "" {
		return []string{t.Owner}
	}
	return t.Assignees
}

// Holders returns the principals on whose worklist the task is, Excluded aside.
func (t *Task) Holders() []string {
	if !t.Live() || t.Held || t.Status == Sleeping {
		return nil
	}
	return append(slices.Clip(t.ownHolders()), t.Cover...)
}

// Offers returns how the task reaches those who have it.
func (t *Task) Offers() []directory.Offer {
	switch {
	case !t.Live():
		return nil
	case t.Status == Sleeping && !t.Held:
		return []directory.Offer{{Principal: AsleepPrefix + t.Owner}}
	}
	return directory.Offers(t.Holders(), t.Excluded)
}

// letGo makes the task available again, without its owner's draft.
func (t *Task) letGo() {
	t.Status, t.Owner, t.WakesOpen, t.Draft = Available, "", false, nil
}
