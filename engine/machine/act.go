package machine

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/rule"
	"github.com/routeslip/routeslip/engine/value"
)

// MaxCommentBytes bounds a comment.
const MaxCommentBytes = 64 << 10

// ErrNoTask refuses a command on a task that does not exist.
var ErrNoTask = fault.New(fault.NotFound, "there is no such task")

// claim returns a copy of the task if it is the caller's to work on.
func (s *step) claim(id ident.ID) (*Task, error) {
	t, u := s.in.Task(id), s.Caller
	switch {
	case t == nil:
		return nil, ErrNoTask
	case t.Live() && slices.Contains(s.branch(t.Branch).Round.Voters, u.ID) && (s.eligible(t, u) || u.HoldsAny(slices.Concat(t.Assignees, t.Former, t.Excluded))):
		return nil, fault.New(fault.Conflict, "you have already acted in this activity")
	case !s.eligible(t, u) && u.HoldsAny(t.Former) && !u.HoldsAny(t.Excluded):
		return nil, fault.New(fault.Conflict, "the task has gone to someone else")
	case !s.eligible(t, u) && (t.Live() || t.Owner != u.ID):
		return nil, fault.New(fault.Forbidden, "the task is not yours")
	case t.Live() && t.Owner != "" && t.Owner != u.ID && !u.HoldsAny(s.standIns([]string{t.Owner}, nil)):
		return nil, fault.New(fault.Conflict, "someone else has taken the task")
	}
	return s.workable(t)
}

// claimOrManage also gives a manager anyone's task.
func (s *step) claimOrManage(id ident.ID) (*Task, error) {
	if t := s.in.Task(id); t != nil && s.manages() {
		return s.workable(t)
	}
	return s.claim(id)
}

func (s *step) workable(t *Task) (*Task, error) {
	switch {
	case !t.Live():
		return nil, fault.New(fault.Conflict, "the task is already %s", t.Status)
	case s.in.Flow.Suspended:
		return nil, fault.New(fault.Conflict, "the instance is suspended")
	}
	return new(*t), nil
}

// Act finishes a task with one of its actions.
type Act struct {
	Task ident.ID
	// ClientEvent, if set, is what the caller takes the task for.
	ClientEvent string
	Action      string
	Data        map[string]any
	Comment     string
	// NoComment drops the comment of the caller's draft.
	NoComment bool
	Revision  *int64 // the revision that the caller saw, or nil
}

func (c Act) apply(s *step) error {
	t, err := s.claim(c.Task)
	if err != nil {
		return err
	}
	b, event := s.branch(t.Branch), s.version.ClientEvent(t.ClientEvent)
	c.Data, c.Comment = s.withDraft(t, c.Data, c.Comment, c.NoComment)
	if err := c.check(s, event); err != nil {
		return err
	}
	shared, own, err := s.input(event, c.Data)
	if err != nil {
		return err
	}
	t.Status, t.Owner, t.Action, t.Comment, t.FinishedAt = Done, s.Caller.ID, c.Action, c.Comment, s.Now
	if own, err = s.fillSlot(b, t, own); err != nil {
		return err
	}
	s.update(t, TaskCompleted, aboutTask(t, "action", t.Action, "comment", t.Comment, "for", t.actedFor()).with(own))
	s.attach(event.Name, own)
	s.vote(b, t)
	if err := s.change(shared, b.Activity, true); err != nil {
		return err
	}
	if fields := event.Activity.Fields; len(fields) > 0 { // their rules see the data as the action leaves it
		return s.checkRequired(fields, decodeObject(fields, t.Data), s.slotScope(t))
	}
	return nil
}

// slotScope is that of the rules of an activity's datafields.
func (s *step) slotScope(t *Task) rule.Scope {
	return s.scope(&Branch{Activity: t.Activity, Outcome: t.Action, Turns: []Slot{{User: t.Owner, Action: t.Action, Comment: t.Comment, Data: t.Data}}})
}

// actedFor returns whose slot someone else has filled, or "".
func (t *Task) actedFor() string {
	person := cmp.Or(t.Person, Seat{To: t.Assignees}.person())
	if person == t.Owner {
		return ""
	}
	return person
}

// withDraft takes the draft off a task, and returns the caller's input on top of it if it is theirs.
func (s *step) withDraft(t *Task, data map[string]any, comment string, noComment bool) (map[string]any, string) {
	draft, merged := t.Draft, map[string]any{}
	if t.Draft = nil; draft == nil || draft.User != s.Caller.ID {
		return data, comment
	}
	_ = value.Unmarshal(draft.Data, &merged) // a step wrote it
	maps.Copy(merged, data)
	if noComment {
		return merged, ""
	}
	return merged, cmp.Or(comment, draft.Comment)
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
		if err := checkGiven(action, name, c.Data); err != nil {
			return err
		}
	}
	return checkComment(c.Comment)
}

func checkGiven(action *definition.Action, name string, data map[string]any) error {
	if text, isText := data[name].(string); data[name] == nil || isText && strings.TrimSpace(text) == "" {
		return fault.Input(name, "is required for %s", action.Name)
	}
	return nil
}

// input checks what is given for a task, and returns the writes to the process's datafields and to the activity's.
func (s *step) input(event *definition.ClientEvent, data map[string]any) (shared, own []change, _ error) {
	fields := event.Activity.Fields
	given, err := s.accept(data, slices.Concat(fields, s.version.Fields), s.uploads, func(f *definition.Field) string {
		if fields.Get(f.Name) != nil || slices.Contains(event.Edit, f.Name) {
			return ""
		}
		return "cannot be edited in " + event.Name
	})
	for _, write := range given {
		if fields.Get(write.field.Name) == nil {
			shared = append(shared, write)
		} else {
			own = append(own, write)
		}
	}
	return shared, own, err
}

// fillSlot puts the activity's datafields on a finished task, and returns what changed.
func (s *step) fillSlot(b *Branch, t *Task, writes []change) (changes []change, err error) {
	fields := s.activity(b).Fields
	if len(fields) == 0 {
		return nil, nil
	}
	values := decodeObject(fields, t.Data)
	before := maps.Clone(values)
	for _, write := range writes {
		values[write.field.Name] = write.after
	}
	for _, f := range fields {
		if _, ok := values[f.Name]; !ok {
			if values[f.Name], err = s.initial(f); err != nil {
				return nil, err
			}
		}
		if !same(f, before[f.Name], values[f.Name]) {
			changes = append(changes, change{f, before[f.Name], values[f.Name]})
		}
	}
	if changes != nil {
		t.Data = fields.Type().Append(nil, values)
	}
	return changes, nil
}

// Save keeps the caller's input on a task, which it opens, until they act. The process's data stays as it is.
type Save struct {
	Task    ident.ID
	Data    map[string]any
	Comment string
	// NoComment drops the comment that was saved before.
	NoComment bool
}

func (c Save) apply(s *step) error {
	t, err := s.claim(c.Task)
	if err != nil {
		return err
	}
	event := s.version.ClientEvent(t.ClientEvent)
	data, comment := s.withDraft(t, c.Data, c.Comment, c.NoComment)
	shared, own, err := s.input(event, data)
	if err = cmp.Or(err, checkComment(comment)); err != nil {
		return err
	}
	s.keepDrafted(slices.Concat(shared, own))
	saved := []byte{'{'}
	for _, write := range slices.Concat(shared, own) {
		saved = write.field.Append(value.AppendKey(saved, write.field.Name), write.after)
	}
	t.Status, t.Owner, t.Draft = Open, s.Caller.ID, &Draft{User: s.Caller.ID, Data: append(saved, '}'), Comment: comment}
	s.update(t, TaskUpdated, aboutTask(t, "how", "saved"))
	return nil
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
