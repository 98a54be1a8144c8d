package machine

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/routeslip/routeslip/engine/calendar"
	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/value"
)

// minRepeat keeps an escalation from repeating without pause.
const minRepeat = time.Second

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

func (s *step) escalationsOf(b *Branch) []*definition.Escalation {
	if b == nil {
		return s.version.Escalations
	}
	return s.activity(b).Escalations
}

// startClocks starts, or starts anew, some escalations of a branch or, for nil, of the instance.
func (s *step) startClocks(b *Branch, chosen func(*definition.Escalation) bool) {
	for i, e := range s.escalationsOf(b) {
		if chosen(e) && s.ahead == nil {
			s.runBeside(b, &Side{Escalation: &Timer{Index: i}})
		}
	}
}

// escalate is the work of an escalation's side branch: to set its timer or, if
// that has fired, to carry it out. As a branch it can fail, and be retried.
func (s *step) escalate(side *Branch) error {
	b, timer := s.served(side), *side.Side.Escalation
	e, fired := s.escalationsOf(b)[timer.Index], !timer.At.IsZero()
	next, err := s.nextTime(e, timer)
	if err == nil && fired && e.GoTo != nil {
		err = s.mayEnter(1)
	}
	if err != nil {
		return err
	}
	var to []string
	if fired && e.Redirect != nil {
		if to, err = s.redirection(b, e); err != nil {
			return err
		}
	}
	s.remove(side)
	flow := &s.in.Flow
	timer.Branch = side.Side.Of
	flow.Timers = slices.DeleteFunc(flow.Timers, func(t Timer) bool { return t.Task == 0 && t.Branch == timer.Branch && t.Index == timer.Index })
	if timer.At = next; fired {
		timer.Fired++
	}
	if !next.IsZero() {
		flow.Timers = append(flow.Timers, timer)
	}
	if fired {
		s.emit(Escalated, about("activity", side.Activity, "escalation", strconv.Itoa(timer.Index+1), "to", targetOf(e.GoTo)))
		s.carryOut(b, e, to)
	}
	return nil
}

// nextTime returns zero if the escalation does not happen again. One that is
// late repeats from now, so that an outage ends in no burst.
func (s *step) nextTime(e *definition.Escalation, timer Timer) (time.Time, error) {
	if timer.At.IsZero() {
		return s.deadline(nil, e.Deadline, s.Now)
	}
	if e.Repeat != definition.Forever && timer.Fired >= e.Repeat {
		return time.Time{}, nil
	}
	every := e.Deadline
	if e.Every != nil {
		every.When = e.Every
	}
	next, err := s.deadline(nil, every, timer.At)
	if err == nil && next.Sub(timer.At) < minRepeat {
		err = errors.New("an escalation can repeat at most once a second")
	}
	if err == nil && !next.After(s.Now) {
		return s.deadline(nil, every, s.Now)
	}
	return next, err
}

func (s *step) redirection(b *Branch, e *definition.Escalation) ([]string, error) {
	to, err := s.principals(e.Redirect, false)
	for _, t := range s.liveTasks(b) {
		if err == nil && !s.reaches(to, slices.Concat(t.Excluded, s.branch(t.Branch).Round.Voters)) {
			err = errors.New("the redirect comes to nobody: its users are unknown, disabled, excluded or have acted")
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(to))), err
}

func (s *step) carryOut(b *Branch, e *definition.Escalation, to []string) {
	if e.Do != nil {
		if s.runBeside(b, &Side{Path: e.Do.Path}); b != nil && s.branch(b.ID) == nil {
			return
		}
	}
	switch {
	case e.Redirect != nil:
		for _, t := range s.liveTasks(b) {
			s.reassign(s.branch(t.Branch), t, to, aboutTask(t, "how", "escalated", "to", strings.Join(to, ", ")))
		}
	case e.Skip:
		for _, t := range s.liveTasks(b) {
			s.withdraw(t, true)
			b.Round.Live, b.Round.Undecided = b.Round.Live-1, true
		}
	case e.Outcome != "":
		s.interrupt(b)
		b.Outcome, b.Event = e.Outcome, len(s.eventsOf(b))
	case e.GoTo != nil && b == nil:
		s.restartAt(e.GoTo)
	case e.GoTo != nil:
		s.move(b, e.GoTo)
	}
}
