package store

import (
	"context"
	"time"

	"github.com/routeslip/routeslip/engine/bus"
	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/world"
)

// ErrNoEvent refuses to raise an event that is not deployed.
var ErrNoEvent = &fault.Error{Code: fault.NotFound, Field: "name", Message: "there is no such event"}

// CheckRaise returns the refusal that an event from outside would get, and records nothing.
func (s *Store) CheckRaise(name string, raise machine.Raise) error {
	now := s.current.Load()
	if now.Shared.Events[name] == nil {
		return ErrNoEvent
	}
	_, err := machine.Step(s.env(now, nil), machine.NewTransient(now.Shared.Events[name].Lineage, s.newID()), raise)
	return err
}

// Raise puts a custom event on the log, and does not wait for what it sets off.
// The zero session is for one from outside, which the caller has verified. A
// repeat under a key returns the first, with no data if the log has dropped it.
func (s *Store) Raise(ctx context.Context, session world.Session, name string, raise machine.Raise, key string) (*bus.Entry, error) {
	if s.World().Shared.Events[name] == nil { // another node may have just deployed it
		if err := s.Sync(ctx); err != nil {
			return nil, err
		}
	}
	r, err := s.submit(session, Write{Process: definition.EventPrefix + name, Command: raise, Key: key})
	if err != nil || r.raised.Kind != "" {
		return r.raised, err
	}
	rows, _ := s.pinned.Query(ctx, "select "+entryColumns+" from event e where seq = $1", r.raised.Cursor)
	entries, err := collectEntries(rows)
	if len(entries) == 1 {
		return entries[0], err
	}
	r.raised.Event = machine.Event{Kind: machine.Custom, At: time.Now(), Process: definition.EventPrefix + name, Actor: session.User, Data: []byte("{}")}
	return r.raised, err
}
