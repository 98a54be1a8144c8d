package machine

import (
	"fmt"
	"maps"
	"strings"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
)

// Raise puts a custom event on the log. With no caller it needs no right, and Files are those that it may hold.
type Raise struct {
	Data map[string]any
	// Scheduled marks the event of a schedule.
	Scheduled bool
	Files     Files

	// from is the instance that waits to hear whether it was refused.
	from ident.ID
}

func (c Raise) apply(s *step) error {
	source := s.uploads
	if s.Caller == nil || c.from != 0 {
		s.received, source = c.Files, s.held
	} else if !s.Caller.Admin && !s.process.Access().MayStart(s.Caller) {
		return fault.New(fault.Forbidden, "you may not raise %s", strings.TrimPrefix(s.in.Process, definition.EventPrefix))
	}
	if err := s.start(s.callerID(), c.Data, source, nil); err != nil {
		return err
	}
	data := s.version.Fields.Type().Append(nil, s.in.Data)
	if len(data) > MaxValueBytes {
		return fault.New(fault.LimitExceeded, "an event's data must be at most %d MB", MaxValueBytes>>20)
	}
	e := s.emit(map[bool]Kind{false: Custom, true: Scheduled}[c.Scheduled], data[:len(data)-1])
	e.Instance = 0
	return nil
}

func (s *step) raiseEvent(b *Branch, e *definition.RaiseEvent, wait ident.ID) error {
	if s.Shared.Events[e.Title] == nil {
		return fmt.Errorf("there is no longer an event %s", e.Title)
	}
	with, err := s.result(b, e.With)
	if err == nil {
		s.messages = append(s.messages, message{wait, raising{e.Title, Raise{Data: maps.Clone(with.(map[string]any)), Files: s.held(nil), from: s.in.ID}}})
	}
	return err
}

// raising is a Raise on its way from a server event.
type raising struct {
	event string
	Raise
}

// runRaise returns the message that lets the branch go on, or tells it why it cannot.
func runRaise(env *Env, instances Instances, wait ident.ID, r raising, number int) ([]message, error) {
	finish := Finish{Wait: wait}
	if number > MaxCalls {
		finish.Error, finish.fatal = fmt.Sprintf("%d events were raised with no wait between them", MaxCalls), true
	} else if _, err := stepOnce(env, instances, NewTransient(env.Shared.Events[r.event].Lineage, wait), r.Raise); err != nil {
		if finish.Error = r.event + " cannot be raised: " + err.Error(); fault.CodeOf(err) == fault.Internal {
			return nil, err
		}
	}
	return []message{{r.from, finish}}, nil
}
