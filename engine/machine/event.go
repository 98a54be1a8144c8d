package machine

import (
	"encoding/json"
	"time"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/value"
)

// RawJSON is encoded JSON.
type RawJSON = json.RawMessage

// Kind says what an event reports.
type Kind string

// The kinds of event that clients see.
const (
	InstanceStarted   Kind = "INSTANCE_STARTED"
	InstanceCompleted Kind = "INSTANCE_COMPLETED"
	InstanceCancelled Kind = "INSTANCE_CANCELLED"
	InstanceFailed    Kind = "INSTANCE_FAILED"
	ActivityStarted   Kind = "ACTIVITY_STARTED"
	ActivityCompleted Kind = "ACTIVITY_COMPLETED"
	TaskCreated       Kind = "TASK_CREATED"
	TaskOpened        Kind = "TASK_OPENED"
	TaskReleased      Kind = "TASK_RELEASED"
	TaskCompleted     Kind = "TASK_COMPLETED"
	TaskWithdrawn     Kind = "TASK_WITHDRAWN"
	DataChanged       Kind = "DATA_CHANGED"
	InstanceSuspended Kind = "INSTANCE_SUSPENDED"
	InstanceResumed   Kind = "INSTANCE_RESUMED"
	InstanceRepaired  Kind = "INSTANCE_REPAIRED"
	InstanceMigrated  Kind = "INSTANCE_MIGRATED"
	TaskReassigned    Kind = "TASK_REASSIGNED"
	TaskUpdated       Kind = "TASK_UPDATED"
	Escalated         Kind = "ESCALATED"
	ErrorHandled      Kind = "ERROR_HANDLED"
)

// The kinds of event that are about no instance.
const (
	Custom        Kind = definition.CustomKind
	Scheduled     Kind = definition.ScheduledKind
	ObjectChanged Kind = definition.ObjectChangedKind
)

// Kinds that only keep worklists up to date. They are in no history.
const (
	// TaskRefreshed says that the data behind an open task changed.
	TaskRefreshed Kind = "TASK_REFRESHED"
	// PrincipalsChanged says that the groups or title of the user in Has changed.
	PrincipalsChanged Kind = "PRINCIPALS_CHANGED"
)

// Public reports whether events of the kind are in histories and event streams.
func (k Kind) Public() bool { return k != TaskRefreshed && k != PrincipalsChanged }

// Event is a fact about an instance.
type Event struct {
	Kind    Kind
	At      time.Time
	Process string
	ident.Ref
	Actor string // whose command led to it; empty for a timer or a result
	// Data is a JSON object. Datafields are under "changes", each with
	// "before" and "after" unless it has audit: false.
	Data RawJSON
	// Had and Has are the principals on whose worklist the task was, and is.
	Had, Has, Excluded []string
	// Depth counts the policies that led to it, one setting off the next. The log does not keep it.
	Depth int
}

// details builds the Data of an event.
type details []byte

// about starts with pairs of key and text, leaving out empty texts.
func about(pairs ...string) details {
	d := append(make([]byte, 0, 128), '{')
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			d = value.AppendString(value.AppendKey(d, pairs[i]), pairs[i+1])
		}
	}
	return d
}

func (d details) listing(key string, texts []string) details {
	return value.AppendStrings(value.AppendKey(d, key), texts)
}

// change is one write of a datafield.
type change struct {
	field         *definition.Field
	before, after any
}

func (d details) with(changes []change) details {
	if len(changes) == 0 {
		return d
	}
	d = append(value.AppendKey(d, "changes"), '{')
	for _, c := range changes {
		d = append(value.AppendKey(d, c.field.Name), '{')
		if c.field.Audit {
			d = c.field.Append(value.AppendKey(d, "before"), c.before)
			d = c.field.Append(value.AppendKey(d, "after"), c.after)
		}
		d = append(d, '}')
	}
	return append(d, '}')
}

func (s *step) emit(kind Kind, d details) *Event {
	s.Events = append(s.Events, Event{
		Kind: kind, At: s.Now, Process: s.in.Process, Ref: ident.Ref{Instance: s.in.ID},
		Actor: s.callerID(), Data: RawJSON(append(d, '}')), Depth: s.depth,
	})
	return &s.Events[len(s.Events)-1]
}
