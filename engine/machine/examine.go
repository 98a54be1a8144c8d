package machine

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/routeslip/routeslip/engine/definition"
)

// Outlook is what an instance needs in order to go on.
type Outlook struct {
	// Causes say why a part of it cannot.
	Causes causes
	// Alarm is the Tick that it relies on, or zero.
	Alarm time.Time
	// Answers are the waits that only a Finish ends: requests, calls and subprocesses.
	Answers []*Wait
}

type causes []string

func (c *causes) add(format string, args ...any) { *c = append(*c, fmt.Sprintf(format, args...)) }

// Examine looks at a stored instance that has all its open tasks. A branch that
// has failed is no fault here, since it shows as an error and can be retried.
func Examine(env Env, in *Instance) (o Outlook) {
	s := newStep(env, in)
	open := map[int]int{}
	for _, t := range s.liveTasks(nil) {
		open[t.Branch]++
		s.examineTask(&o, t)
	}
	for _, b := range s.in.Flow.Branches {
		s.examineBranch(&o, b, open[b.ID])
	}
	switch flow := in.Flow; {
	case in.Finished() && len(flow.Branches) > 0:
		o.Causes.add("it has ended, but still has branches")
	case in.Finished() || flow.Suspended:
	case len(flow.Branches) == 0 && flow.Stale == nil:
		o.Causes.add("it is stuck: it has not ended, and is at no activity")
	default:
		if b := s.readyJoin(); b != nil {
			o.Causes.add("it is stuck at %s: no other branch can come to the join", b.Activity)
		}
	}
	if at, fire := s.nextDue(); fire != nil {
		if o.Alarm = in.Flow.Alarm; s.alarmIsLate(at) {
			o.Alarm = time.Time{}
			o.Causes.add("it is stuck: no alarm is set for its timer of %s", at.Format(time.RFC3339))
		}
	}
	return o
}

func (s *step) examineTask(o *Outlook, t *Task) {
	switch b := s.branch(t.Branch); {
	case b == nil || b.Round == nil || !b.Round.Open:
		o.Causes.add("the task %s is open, but no activity waits for it", s.serial(t.ID))
	case t.Status == Sleeping:
		if !slices.ContainsFunc(s.in.Flow.Timers, func(timer Timer) bool { return timer.Task == t.ID }) {
			o.Causes.add("the task %s sleeps, and no timer wakes it", s.serial(t.ID))
		}
	case !s.in.Flow.Suspended && !slices.ContainsFunc(t.Offers(), s.Directory.Anyone):
		o.Causes.add("the task %s is on the worklist of no enabled user: redirect it", s.serial(t.ID))
	}
}

func (s *step) examineBranch(o *Outlook, b *Branch, open int) {
	at, w := cmp.Or(b.Activity, "an escalation or handler"), b.Wait
	if b.Side == nil && b.Round != nil && b.Round.Live != open {
		o.Causes.add("it is stuck at %s: it waits for %d tasks, and %d are open", at, b.Round.Live, open)
		return
	}
	_, async := s.current(b).(*definition.AsyncEvent)
	switch {
	case w != nil && w.Until.IsZero() && w.Key == "" && !async:
		o.Answers = append(o.Answers, w)
	case w != nil || b.Gate != "" || b.Failure != nil || s.in.Flow.Suspended:
	case open == 0 || !b.rests():
		o.Causes.add("it is stuck at %s: it has no task, and waits for nothing", at)
	}
}
