package machine

import (
	"cmp"
	"slices"
	"time"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/value"
)

// OpenTask takes a shared task off the other assignees' worklists. With a
// Lease it takes only a task that nobody has, and gives it back after that time.
type OpenTask struct {
	Task  ident.ID
	Lease time.Duration
}

func (c OpenTask) apply(s *step) error {
	t, err := s.claim(c.Task)
	switch {
	case err != nil:
		return err
	case c.Lease > 0 && t.Status != Available: // workers may share a user
		return fault.New(fault.Conflict, "someone else has taken the task")
	case t.Status == Open && t.Owner == s.Caller.ID:
		return nil
	case t.Owner != s.Caller.ID:
		t.Draft = nil
	}
	t.Status, t.Owner = Open, s.Caller.ID
	if s.update(t, TaskOpened, aboutTask(t)); c.Lease > 0 {
		s.in.Flow.Timers = append(s.in.Flow.Timers, Timer{At: s.Now.Add(c.Lease).Truncate(time.Microsecond), Branch: t.Branch, Task: t.ID})
	}
	return nil
}

// ReleaseTask gives an opened task back to all its assignees. A manager may release anyone's.
type ReleaseTask struct{ Task ident.ID }

func (c ReleaseTask) apply(s *step) error {
	t, err := s.claimOrManage(c.Task)
	if err == nil && t.Status != Available {
		t.letGo()
		s.update(t, TaskReleased, aboutTask(t))
	}
	return err
}

// Sleep takes a task, and keeps it off the caller's worklist until a time or,
// if that is zero, until Wake. Its deadlines run on.
type Sleep struct {
	Task  ident.ID
	Until time.Time
}

func (c Sleep) apply(s *step) error {
	t, err := s.claim(c.Task)
	if err != nil {
		return err
	}
	if !c.Until.IsZero() && !c.Until.After(s.Now) {
		return fault.Input("until", "must be in the future")
	}
	t.Status, t.Owner, t.WakesOpen = Sleeping, s.Caller.ID, t.WakesOpen || t.Status == Open
	s.update(t, TaskUpdated, aboutTask(t, "how", "slept"))
	flow := &s.in.Flow
	if flow.Timers = slices.DeleteFunc(flow.Timers, func(timer Timer) bool { return timer.Task == t.ID }); !c.Until.IsZero() {
		flow.Timers = append(flow.Timers, Timer{At: c.Until, Branch: t.Branch, Task: t.ID})
	}
	return nil
}

// Wake puts a sleeping task back as it was.
type Wake struct{ Task ident.ID }

func (c Wake) apply(s *step) error {
	t, err := s.claimOrManage(c.Task)
	if err == nil && t.Status == Sleeping {
		s.wake(t)
	}
	return err
}

func (s *step) wake(t *Task) {
	if t.WakesOpen {
		t.Status, t.WakesOpen = Open, false
	} else {
		t.letGo()
	}
	s.update(t, TaskUpdated, aboutTask(t, "how", "woken"))
}

// SetDue is a manager's change to when a task is due. A zero time means never.
type SetDue struct {
	Task ident.ID
	At   time.Time
}

func (c SetDue) apply(s *step) error {
	if !s.manages() {
		return fault.New(fault.Forbidden, "only those who manage %s may move a deadline", s.in.Process)
	}
	t, err := s.claimOrManage(c.Task)
	if err != nil {
		return err
	}
	// The activity's escalations keep their distance from the deadline.
	for i, timer := range s.in.Flow.Timers {
		if timer.Task == 0 && timer.Branch == t.Branch && !t.DueAt.IsZero() && !c.At.IsZero() && s.branch(t.Branch).Round.Live == 1 {
			s.in.Flow.Timers[i].At = timer.At.Add(c.At.Sub(t.DueAt))
		}
	}
	t.DueAt = c.At
	s.update(t, TaskUpdated, aboutTask(t, "how", "due", "at", value.Text(c.At)))
	return nil
}

// Redirect gives a task to another principal or, with Delegate, shares it with one.
type Redirect struct {
	Task        ident.ID
	To, Comment string
	Delegate    bool
}

func (c Redirect) apply(s *step) error {
	t, err := s.claimOrManage(c.Task)
	if err != nil {
		return err
	}
	b := s.branch(t.Branch)
	to, err := s.newcomer(b, "to", c.To, !c.Delegate, t)
	if err = cmp.Or(err, checkComment(c.Comment)); err != nil {
		return err
	}
	assignees, how := []string{to}, "redirected"
	if c.Delegate {
		assignees, how = append(slices.DeleteFunc(slices.Clone(t.Assignees), func(p string) bool { return p == to }), to), "delegated"
	}
	if len(assignees)+len(t.Former) > MaxPrincipals {
		return fault.New(fault.LimitExceeded, "a task may be passed to at most %d principals", MaxPrincipals)
	}
	s.reassign(b, t, assignees, aboutTask(t, "how", how, "to", to, "comment", c.Comment))
	return nil
}

// newcomer checks a principal who is to get a task of a round. With ownSlot,
// they may have no other slot than that of the task, since they could fill only one.
func (s *step) newcomer(b *Branch, argument, name string, ownSlot bool, t *Task) (string, error) {
	principal, err := directory.Principal(name)
	if err != nil {
		return "", fault.Within(argument, err)
	}
	r, to := b.Round, []string{principal}
	switch {
	case !s.reaches(to, nil):
		err = fault.Input(argument, "%s is unknown, disabled or empty", fault.Quote(name))
	case !s.reaches(to, r.Excluded):
		err = fault.Input(argument, "%s is excluded from this activity", fault.Quote(name))
	case !s.reaches(to, slices.Concat(r.Excluded, r.Voters)):
		err = fault.Input(argument, "%s has already acted in this activity", fault.Quote(name))
	case ownSlot && (slices.ContainsFunc(r.Queue, func(seat Seat) bool { return seat.person() == principal }) ||
		slices.ContainsFunc(s.liveTasks(b), func(o *Task) bool { return o.Person == principal && (t == nil || o.ID != t.ID) })):
		err = fault.Input(argument, "%s already has a slot in this activity", fault.Quote(name))
	}
	return principal, err
}

// AddApprover gives one more person a slot: right after the caller's turn or,
// where people act side by side, at once.
type AddApprover struct {
	Task ident.ID
	User string
}

func (c AddApprover) apply(s *step) error {
	t, err := s.claimOrManage(c.Task)
	if err != nil {
		return err
	}
	b, event := s.branch(t.Branch), s.version.ClientEvent(t.ClientEvent)
	a, r := event.Activity, b.Round
	if !a.Allow.AddApprover {
		return fault.New(fault.Forbidden, "%s does not allow adding an approver", a.Name)
	}
	user, err := s.newcomer(b, "user", c.User, true, nil)
	switch {
	case err != nil:
		return err
	case !directory.IsUser(user) || !s.reaches(t.Assignees, append(slices.Clip(t.Excluded), user)):
		return fault.Input("user", "must be one person, and not the one who has this task")
	case r.Slots >= definition.MaxSlots:
		return fault.New(fault.LimitExceeded, "an activity may have at most %d slots", definition.MaxSlots)
	}
	model, err := s.modelTask(b, event)
	if err != nil {
		return fault.Within("user", err)
	}
	r.Slots, r.Weight, r.Overlaps = r.Slots+1, r.Weight+1, true
	s.emitTask(t, t, TaskUpdated, aboutTask(t, "how", "approver added", "to", user))
	if seat := (Seat{To: []string{user}, Weight: 1}); a.Serial {
		r.Queue = append([]Seat{seat}, r.Queue...)
	} else {
		s.offer(b, model, seat)
	}
	return nil
}

// SendBack returns an instance to an activity that led to the task: the one
// named, or the last that had people in it.
type SendBack struct {
	Task              ident.ID
	Activity, Comment string
}

// sendBackAction is the action of a task that was sent back.
const sendBackAction = "sendBack"

func (c SendBack) apply(s *step) error {
	t, err := s.claim(c.Task)
	if err = cmp.Or(err, checkComment(c.Comment)); err != nil {
		return err
	}
	b := s.branch(t.Branch)
	if !s.activity(b).Allow.SendBack {
		return fault.New(fault.Forbidden, "%s does not allow sending back", b.Activity)
	}
	var to Visit
	for _, v := range b.Trail {
		if v.Branch > to.Branch && (v.Activity == c.Activity || c.Activity == "" && s.version.Activity(v.Activity).ClientEvents() != nil) {
			to = v
		}
	}
	if to.Branch == 0 || to.Activity == b.Activity {
		return fault.Input("activity", "must be an activity that led to this task")
	}
	t.Draft = nil
	t.Status, t.Owner, t.Action, t.Comment, t.FinishedAt = Done, s.Caller.ID, sendBackAction, c.Comment, s.Now
	s.update(t, TaskCompleted, aboutTask(t, "action", t.Action, "comment", t.Comment, "to", to.Activity))
	b.Round.Live, s.in.Flow.Actor = b.Round.Live-1, t.Owner
	// Every branch that came from there ends, since that activity will start them again.
	for _, other := range slices.Clone(s.in.Flow.Branches) {
		if slices.Contains(other.Trail, to) {
			s.remove(other)
		}
	}
	again := s.version.Activity(to.Activity)
	s.forget(func(m Miss) bool { return slices.Contains(m.Trail, to) })
	s.arrive(again, slices.DeleteFunc(slices.Clone(b.Trail), func(v Visit) bool { return v.Branch >= to.Branch })).Gate = AtPrecede
	return nil
}
