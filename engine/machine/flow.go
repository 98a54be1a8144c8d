package machine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/routeslip/routeslip/engine/definition"
)

// MaxActivitiesPerStep stops a loop that never waits.
const MaxActivitiesPerStep = 1000

func (s *step) branch(id int) *Branch {
	if i := slices.IndexFunc(s.in.Flow.Branches, func(b Branch) bool { return b.ID == id }); i >= 0 {
		return &s.in.Flow.Branches[i]
	}
	return nil
}

func (s *step) enter(b *Branch, a *definition.Activity) {
	s.entered++
	*b = Branch{ID: b.ID, Activity: a.Name}
	s.emit(ActivityStarted, about("activity", a.Name))
}

func (s *step) advanceAll() error {
	for _, b := range slices.Clone(s.in.Flow.Branches) {
		if err := s.advance(b.ID); err != nil {
			return err
		}
	}
	return nil
}

// advance runs a branch until it waits, ends or fails.
func (s *step) advance(id int) error {
	for b := s.branch(id); b != nil && s.in.State == Active; b = s.branch(id) {
		a := s.version.Activity(b.Activity)
		if b.Event == len(a.Events) {
			if err := s.leave(b, a); err != nil {
				return s.fail(err, a.Name, "")
			}
			continue
		}
		switch event := a.Events[b.Event].(type) {
		case *definition.ClientEvent:
			return s.fail(s.offer(b, event), a.Name, event.Title())
		case *definition.SetEvent:
			if err := s.set(b, event); err != nil {
				return s.fail(err, a.Name, event.Title())
			}
			b.Event++
		}
	}
	return nil
}

// leave takes the first line that matches, or ends the branch if there are none.
func (s *step) leave(b *Branch, a *definition.Activity) error {
	line, err := s.chooseLine(b, a)
	if err != nil {
		return err
	}
	if len(line.To) > 0 && s.entered >= MaxActivitiesPerStep {
		return fmt.Errorf("%d activities ran with no wait between them", MaxActivitiesPerStep)
	}
	s.emit(ActivityCompleted, about("activity", a.Name, "outcome", b.Outcome))
	if len(line.To) > 0 {
		s.enter(b, line.To[0])
		return nil
	}
	id := b.ID
	s.in.Flow.Branches = slices.DeleteFunc(s.in.Flow.Branches, func(b Branch) bool { return b.ID == id })
	if len(s.in.Flow.Branches) == 0 {
		s.in.State, s.in.FinishedAt = Completed, s.Now
		s.emit(InstanceCompleted, about())
	}
	return nil
}

func (s *step) chooseLine(b *Branch, a *definition.Activity) (definition.Line, error) {
	for _, line := range a.Lines {
		if line.Outcome != "" && line.Outcome != b.Outcome {
			continue
		}
		if holds, err := s.holds(b, line.When); holds || err != nil {
			return line, err
		}
	}
	switch {
	case len(a.Lines) == 0:
		return definition.Line{}, nil
	case b.Outcome != "":
		return definition.Line{}, fmt.Errorf("no line matches the outcome %s", b.Outcome)
	}
	return definition.Line{}, errors.New("no line matches")
}

// fail stops the instance where it is, with err as the cause. It passes on a
// *Need, and does nothing for nil.
func (s *step) fail(err error, activity, event string) error {
	if _, needs := errors.AsType[*Need](err); needs || err == nil {
		return err
	}
	s.in.State = Failed
	s.in.Errors = append(s.in.Errors, Failure{Message: err.Error(), Activity: activity, Event: event})
	s.emit(InstanceFailed, about("message", err.Error(), "activity", activity, "event", event))
	return nil
}
