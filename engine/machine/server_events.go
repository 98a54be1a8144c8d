package machine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/script"
	"github.com/routeslip/routeslip/engine/value"
)

// ScriptTime is how long the scripts of one command may run together.
const ScriptTime = time.Second

// serverEvent runs an event, and moves the branch on unless it must wait.
func (s *step) serverEvent(b *Branch, event definition.Event) (err error) {
	if event.Base().Each && b.Turns == nil {
		if b.Turns, err = s.turns(b); err != nil || b.Turns == nil {
			if err == nil {
				b.next()
			}
			return err
		}
	}
	if s.ahead != nil && s.passOver(event) {
		b.next()
		return nil
	}
	wait := &Wait{Name: event.Base().Title}
	switch e := event.(type) {
	case *definition.SetEvent:
		wait, err = nil, s.assign(b, e.Assignments, s.scope(b))
	case *definition.ScriptEvent:
		wait, err = nil, s.script(b, e)
	case *definition.EmailEvent:
		wait, err = nil, s.email(b, e)
	case *definition.WaitEvent:
		wait.ID = s.NewID()
		wait.Until, err = s.deadline(b, e.Deadline, s.Now)
	case *definition.HTTPEvent:
		wait.ID = cmp.Or(b.Sent, s.NewID())
		s.Effects = append(s.Effects, Effect{Request: wait.ID, Attempts: e.Retry + 1})
	case *definition.RaiseEvent:
		wait.ID = s.NewID()
		err = s.raiseEvent(b, e, wait.ID)
	case *definition.ListenEvent:
		wait.Key, err = s.listen(b, e)
		wait.ID = s.listenerID(wait.Key)
	case *definition.CallEvent:
		wait.ID = s.NewID()
		err = s.call(b, e, wait.ID)
	case *definition.SubprocessEvent:
		wait.ID, wait.Child = s.NewID(), true
		err = s.subprocess(b, e, wait)
	case *definition.AsyncEvent:
		if wait.ID, b.Wait = s.NewID(), wait; e.Do != nil {
			s.runBeside(b, &Side{Path: e.Do.Path, Serial: wait.ID})
		}
		return nil
	}
	if err == nil && wait == nil {
		b.next()
	} else if err == nil {
		b.Wait = wait
	}
	return err
}

// turns returns the slots for an event with `each`: those that were filled or,
// until the activity's people are done, those who have its tasks or will get them.
func (s *step) turns(b *Branch) (turns []Slot, _ error) {
	seen := map[string]bool{}
	add := func(principals, excluded []string) {
		for _, principal := range principals {
			for _, u := range s.Directory.Members(principal) {
				if !seen[u.ID] && !u.HoldsAny(excluded) {
					seen[u.ID], turns = true, append(turns, Slot{User: u.ID})
				}
			}
		}
	}
	switch served := s.served(b); {
	case b.Round == nil:
		seats, excluded, err := s.seats(s.activity(b))
		if err != nil {
			return nil, err
		}
		for _, seat := range seats {
			add(seat.To, excluded)
		}
	case !b.Round.Open:
		return b.Round.Done, nil
	case served != nil:
		for _, t := range s.liveTasks(served) {
			add(slices.Concat(t.ownHolders(), t.Cover), t.Excluded)
		}
	}
	return turns, nil
}

func (s *step) script(b *Branch, e *definition.ScriptEvent) error {
	s.requireAll()
	data := make(map[string]any, len(s.version.Fields))
	for _, f := range s.version.Fields {
		data[f.Name] = s.in.Data[f.Name]
	}
	began := time.Now()
	written, err := e.Script.Run(script.Input{
		Data: data, Edit: e.Edit, Names: e.Names, Scope: s.scope(b), Now: s.Now, Limit: max(ScriptTime-s.scripted, time.Millisecond),
	})
	if s.scripted += time.Since(began); errors.Is(err, script.ErrTooLong) {
		return fmt.Errorf("the script did not end within %s", ScriptTime)
	} else if err != nil {
		return err
	}
	writes, err := s.accept(written, s.version.Fields, s.held, nil)
	if err != nil {
		return err
	}
	for _, w := range writes {
		if text := value.Text(w.after); s.redact(text) != text {
			return fmt.Errorf("%s cannot hold a secret", w.field.Name)
		}
	}
	return s.change(writes, b.Activity, false)
}
