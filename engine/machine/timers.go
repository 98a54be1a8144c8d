package machine

import (
	"fmt"
	"slices"
	"time"

	"github.com/routeslip/routeslip/engine/calendar"
	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/value"
)

// Timer is the end of a task's sleep or lease or, with no Task, an escalation.
type Timer struct {
	At time.Time `json:"at,omitzero"`
	// Branch is 0 for an escalation of the whole instance.
	Branch int      `json:"branch,omitempty"`
	Task   ident.ID `json:"task,omitempty"`
	// Index says which escalation, and Fired how often it has happened.
	Index int `json:"index,omitempty"`
	Fired int `json:"fired,omitempty"`
}

// Tick fires what is due. It is harmless if nothing is, so an alarm never needs cancelling.
type Tick struct {
	// Alarm is the time that was asked for, which counts as now if the node's clock is behind.
	Alarm time.Time
}

//nolint:unparam // it is a Command
func (c Tick) apply(s *step) error {
	flow := &s.in.Flow
	if c.Alarm.After(s.Now) {
		s.Now = c.Alarm
	}
	if !flow.Alarm.IsZero() && !flow.Alarm.After(s.Now) {
		flow.Alarm, s.Changed = time.Time{}, true
	}
	// What these make due fires too, so that a loop of past deadlines meets the step's limits.
	for at, fire := s.nextDue(); fire != nil && !at.After(s.Now); at, fire = s.nextDue() {
		s.Changed = true
		fire()
		s.settle()
	}
	return nil
}

// nextDue returns the earliest timer, or no function. The clocks of a suspended
// instance or a failed branch do nothing until it goes on.
func (s *step) nextDue() (at time.Time, fire func()) {
	flow := &s.in.Flow
	if flow.Suspended {
		return at, nil
	}
	for _, b := range flow.Branches {
		if b.Wait != nil && !b.Wait.Until.IsZero() && (fire == nil || b.Wait.Until.Before(at)) {
			if at, fire = b.Wait.Until, b.next; b.Wait.Again {
				fire = func() { b.Wait = nil }
			}
		}
	}
	for i, t := range flow.Timers {
		if b := s.branch(t.Branch); (b == nil || b.Failure == nil || t.Task != 0) && (fire == nil || t.At.Before(at)) {
			at, fire = t.At, func() {
				flow.Timers = slices.Delete(flow.Timers, i, i+1)
				if t.Task != 0 {
					s.expire(b, t.Task)
				} else {
					s.runBeside(b, &Side{Escalation: &t})
				}
			}
		}
	}
	return at, fire
}

func (s *step) alarmIsLate(due time.Time) bool {
	return s.in.Flow.Alarm.IsZero() || due.Before(s.in.Flow.Alarm)
}

func (s *step) setAlarm() {
	flow := &s.in.Flow
	if at, fire := s.nextDue(); fire != nil && s.alarmIsLate(at) {
		flow.Alarm, s.Changed, s.Effects = at, true, append(s.Effects, Effect{Alarm: at})
	}
}

// expire wakes a sleeping task, or takes a leased one from its worker.
func (s *step) expire(b *Branch, id ident.ID) {
	s.liveTasks(b)
	t := new(*s.in.Task(id))
	if t.Status == Sleeping {
		s.wake(t)
		return
	}
	t.letGo()
	s.update(t, TaskReleased, aboutTask(t, "how", "expired"))
}

// deadline works out a moment. A duration counts from the given time.
func (s *step) deadline(b *Branch, d definition.Deadline, from time.Time) (time.Time, error) {
	s.require(d.When.Reads)
	var v any
	var err error
	if x := d.When.Sole(); x != nil {
		v, err = x.Eval(s.scope(b))
	} else {
		v, err = d.When.Complete(s.scope(b))
	}
	if err != nil {
		return from, err
	}
	hours, text := s.Shared.Calendars[d.Calendar].Calendar, value.Text(v)
	if day, err := value.Date.Read(text); err == nil {
		return notZero(hours.StartOf(day.(value.Day))), nil
	}
	if at, err := value.DateTime.Read(text); err == nil {
		return notZero(at.(time.Time)), nil
	}
	length, err := calendar.ParseDuration(text)
	switch {
	case v == nil:
		return from, fmt.Errorf("%s is empty", d.When.Source)
	case err != nil:
		return from, fmt.Errorf("%s is no date, time or duration: %w", d.When.Source, err)
	}
	return hours.Add(from, length).Truncate(time.Microsecond), nil
}

// notZero keeps the first moment of the year 1 from meaning never.
func notZero(at time.Time) time.Time {
	if at.IsZero() {
		return at.Add(time.Microsecond)
	}
	return at
}
