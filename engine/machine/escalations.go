package machine

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/routeslip/routeslip/engine/definition"
)

// minRepeat keeps an escalation from repeating without pause.
const minRepeat = time.Second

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
