package machine

import (
	"maps"
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/value"
)

// MaxCommentBytes bounds a comment.
const MaxCommentBytes = 64 << 10

// ErrNoTask refuses a command on a task that does not exist.
var ErrNoTask = fault.New(fault.NotFound, "there is no such task")

// OpenTask takes a shared task off the other assignees' worklists.
type OpenTask struct{ Task ident.ID }

func (c OpenTask) apply(s *step) error {
	t, err := s.claim(c.Task)
	if err != nil || t.Status == Open {
		return err
	}
	t.Status, t.Owner = Open, s.Caller.ID
	s.putTask(t, TaskOpened, aboutTask(t))
	return nil
}

// ReleaseTask gives an opened task back to all its assignees. A manager may
// release anyone's, and an owner may even after leaving the task's group.
type ReleaseTask struct{ Task ident.ID }

func (c ReleaseTask) apply(s *step) error {
	t, err := s.claim(c.Task)
	if held := s.in.Task(c.Task); held.Live() && (held.Owner == s.Caller.ID || s.Process.Access().Manages(s.Caller)) {
		t, err = new(*held), nil
	}
	if err != nil || t.Status == Available {
		return err
	}
	t.Status, t.Owner = Available, ""
	s.putTask(t, TaskReleased, aboutTask(t))
	return nil
}

// Act finishes a task with one of its actions.
type Act struct {
	Task ident.ID
	// ClientEvent, if set, is what the caller takes the task for.
	ClientEvent string
	Action      string
	Data        map[string]any
	Comment     string
	Revision    *int64 // the revision that the caller saw, or nil
}

func (c Act) apply(s *step) error {
	t, err := s.claim(c.Task)
	if err != nil {
		return err
	}
	event := s.version.ClientEvent(t.ClientEvent)
	if err := c.check(s, event); err != nil {
		return err
	}
	shared, own, err := c.input(s, event, t)
	if err != nil {
		return err
	}
	t.Status, t.Owner, t.Action, t.Comment, t.FinishedAt = Done, s.Caller.ID, c.Action, c.Comment, s.Now
	s.putTask(t, TaskCompleted, aboutTask(t, "action", t.Action, "comment", t.Comment).with(own))

	b := s.branch(t.Branch)
	b.Outcome, b.Slots = t.Action, []Slot{{User: t.Owner, Action: t.Action, Comment: t.Comment, Data: t.Data}}
	b.Event++
	s.recordActor(b, event)
	if err := s.change(shared, b.Activity); err != nil {
		return s.fail(err, b.Activity, event.Name)
	}
	return s.advance(b.ID)
}

func (c Act) check(s *step, event *definition.ClientEvent) error {
	if c.ClientEvent != "" && c.ClientEvent != event.Name {
		return fault.Input("id", "the task is a %s, not a %s", event.Name, c.ClientEvent)
	}
	action := event.Action(c.Action)
	if action == nil {
		var names []string
		for _, a := range event.Actions {
			names = append(names, a.Name)
		}
		return fault.Input("action", "%s is not one of this task's actions: %s", fault.Quote(c.Action), strings.Join(names, ", "))
	}
	if err := s.checkRevision(c.Revision); err != nil {
		return err
	}
	for _, name := range action.Require {
		if text, isText := c.Data[name].(string); c.Data[name] == nil || isText && strings.TrimSpace(text) == "" {
			return fault.Input(name, "is required for %s", action.Name)
		}
	}
	return checkComment(c.Comment)
}

// input returns the writes to the process's datafields, and those to the
// activity's, which it has put on the task.
func (c Act) input(s *step, event *definition.ClientEvent, t *Task) (shared, own []change, _ error) {
	fields := event.Activity.Fields
	given, err := s.accept(c.Data, slices.Concat(fields, s.version.Fields), func(f *definition.Field) string {
		if fields.Get(f.Name) != nil || slices.Contains(event.Edit, f.Name) {
			return ""
		}
		return "cannot be edited in " + event.Name
	})
	if err != nil || len(fields) == 0 {
		return given, nil, err
	}
	values := decodeObject(fields, t.Data)
	before := maps.Clone(values)
	for _, write := range given {
		if fields.Get(write.field.Name) == nil {
			shared = append(shared, write)
		} else {
			values[write.field.Name] = write.after
		}
	}
	for _, f := range fields {
		if _, ok := values[f.Name]; !ok {
			if values[f.Name], err = s.initial(f); err != nil {
				return nil, nil, err
			}
		}
		if !same(f, before[f.Name], values[f.Name]) {
			own = append(own, change{f, before[f.Name], values[f.Name]})
		}
	}
	t.Data = fields.Type().Append(nil, values)
	return shared, own, nil
}

// claim returns a copy of the task if it is the caller's to work on.
func (s *step) claim(id ident.ID) (*Task, error) {
	t := s.in.Task(id)
	switch {
	case t == nil:
		return nil, ErrNoTask
	case !t.OfferedTo(s.Caller):
		return nil, fault.New(fault.Forbidden, "the task is not yours")
	case !t.Live():
		return nil, fault.New(fault.Conflict, "the task is already %s", t.Status)
	case t.Owner != "" && t.Owner != s.Caller.ID:
		return nil, fault.New(fault.Conflict, "someone else has taken the task")
	case s.in.State != Active:
		return nil, fault.New(fault.Conflict, "the instance is in the state %s", s.in.State)
	}
	return new(*t), nil
}

func (s *step) recordActor(b *Branch, event *definition.ClientEvent) {
	flow := &s.in.Flow
	if flow.Actors == nil {
		flow.Actors = map[string][]string{}
	}
	actors := slices.Clip(flow.Actors[b.Activity])
	if event == event.Activity.ClientEvents()[0] {
		actors = nil // a new round
	}
	if !slices.Contains(actors, s.Caller.ID) {
		actors = append(actors, s.Caller.ID)
	}
	flow.Actors[b.Activity], flow.Actor = actors, s.Caller.ID
}

func checkComment(comment string) error {
	if len(comment) > MaxCommentBytes {
		return &fault.Error{Code: fault.LimitExceeded, Field: "comment", Message: "must be at most 64 KB"}
	}
	if err := value.CheckText(comment); err != nil {
		return fault.Within("comment", err)
	}
	return nil
}
