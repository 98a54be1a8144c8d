package machine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/routeslip/routeslip/engine/definition"
)

// maxMessageLength bounds the cause of a failure, in characters.
const maxMessageLength = 2000

// fatal is an error that no handler takes, since handling it could keep a loop going.
type fatal struct{ error }

// raise gives an error at a branch's current place to the nearest handler: the
// event's, the activity's or the process's. With none, the branch fails.
func (s *step) raise(b *Branch, err error) {
	event := s.current(b)
	failure := &Failure{Message: fmt.Sprintf("%.*s", maxMessageLength, s.redact(err.Error())), Activity: b.Activity}
	if event != nil {
		failure.Event = event.Base().Title
	}
	// If an async event cannot announce itself, nobody will finish it: that is its own error.
	if served := s.served(b); served != nil && served.Wait != nil && served.Wait.ID == b.Side.Serial && (event == nil || event.Base().OnError == nil) {
		s.remove(b)
		b, event, served.Wait = served, s.current(served), nil
	}
	handler, ofProcess := s.handlerFor(b, event)
	_, isFatal := errors.AsType[fatal](err)
	if s.backOff(b, failure, isFatal) {
		return
	}
	if isFatal || handler == nil || s.ahead != nil || s.mayEnter(1) != nil {
		s.fail(b, failure)
		return
	}
	if handler.Do != nil {
		if s.runBeside(b, &Side{Path: handler.Do.Path, Error: failure}); s.branch(b.ID) == nil {
			return // a handler within the list has sent the branch elsewhere
		}
	}
	_, forPeople := event.(*definition.ClientEvent)
	main := b
	if b.Side != nil {
		main = s.served(b)
	}
	switch {
	case handler.GoTo != nil && ofProcess:
		s.emit(ErrorHandled, failure.details(handler.GoTo))
		s.remove(b)
		s.restartAt(handler.GoTo)
	case handler.GoTo != nil && main != nil:
		s.emit(ErrorHandled, failure.details(handler.GoTo))
		s.remove(b)
		s.move(main, handler.GoTo)
	case handler.Continue && event != nil && !forPeople:
		s.emit(ErrorHandled, failure.details(nil))
		b.next()
	case handler.Continue && b.Side != nil:
		s.emit(ErrorHandled, failure.details(nil))
		s.remove(b)
	default:
		s.fail(b, failure)
	}
}

// served returns the branch that a side branch serves, if that is still live.
func (s *step) served(b *Branch) *Branch {
	if b.Side == nil {
		return nil
	}
	return s.branch(b.Side.Of)
}

func (s *step) handlerFor(b *Branch, event definition.Event) (_ *definition.Handler, ofProcess bool) {
	switch a := s.activity(b); {
	case event != nil && event.Base().OnError != nil:
		return event.Base().OnError, false
	case b.Side != nil && b.Side.Error != nil: // a handler does not handle its own errors
		return nil, false
	case a != nil && a.OnError != nil:
		return a.OnError, false
	}
	return s.version.OnError, true
}

func (s *step) fail(b *Branch, failure *Failure) {
	b.Failure, b.Wait = failure, nil
	s.emit(InstanceFailed, failure.details(nil))
}

// details also names the activity to which a handler sends the branch, if there is one.
func (f *Failure) details(to *definition.Activity) details {
	return about("message", f.Message, "activity", f.Activity, "event", f.Event, "to", targetOf(to))
}

// runBeside starts a side branch for b, or for the instance if b is nil, and
// runs it as far as it goes, so that what does not wait is done before b moves on.
func (s *step) runBeside(b *Branch, side *Side) {
	beside := &Branch{Side: side}
	if b != nil {
		if side.Of = b.ID; b.Side != nil {
			side.Of = b.Side.Of
		}
		beside.Activity, beside.Outcome, beside.Round = b.Activity, b.Outcome, b.Round.clone()
	}
	s.add(beside)
	for moved := !s.in.Flow.Suspended; moved; {
		moved = slices.Contains(s.in.Flow.Branches, beside) && s.advance(beside)
	}
}

// restartAt ends every branch and begins one at an activity, past any join.
func (s *step) restartAt(a *definition.Activity) {
	var trail []Visit
	for _, b := range s.in.Flow.Branches {
		if len(b.Trail) > len(trail) {
			trail = b.Trail
		}
	}
	s.removeAll()
	s.arrive(a, trail).Gate = AtPrecede
}
