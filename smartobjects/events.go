package smartobjects

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/routeslip/routeslip/engine/bus"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/engine/world"
	"github.com/routeslip/routeslip/store"
)

// Events returns a page of the events that the caller may see.
func (c *Caller) Events(ctx context.Context, list store.EventList) (*store.EventPage, error) {
	if _, err := c.Process(ctx, list.Process); err != nil {
		return nil, err
	}
	return c.view.Events(ctx, list)
}

// EventData loads an entry's data, less the datafields that the caller may not see.
func (c *Caller) EventData(ctx context.Context, e *bus.Entry) Later[[]byte] {
	whole := ready([]byte(e.Data))
	if e.Data == nil {
		whole = load(ctx, c, batchKey{what: "event data"}, e.Cursor, c.view.EventData)
	}
	return func() ([]byte, error) {
		data, err := whole()
		if err != nil {
			return nil, err
		}
		if e.Kind == machine.ObjectChanged {
			object := c.World().ObjectOf(e.Process)
			return redact(data, func(_, name string) bool {
				return object == nil || object.Column(name) == nil || !object.Column(name).Shows(c.User())
			})
		}
		if e.Instance == 0 {
			return data, nil
		}
		process, err := c.Process(ctx, e.Process)
		if err != nil {
			return nil, err
		}
		if process.ShowsAll(c.User()) {
			return data, nil
		}
		if e.Kind == machine.InstanceFailed || e.Kind == machine.ErrorHandled {
			return c.redactCause(process, data)
		}
		return redact(data, func(clientEvent, name string) bool {
			if e.Kind == machine.TaskCompleted {
				return process.Step(clientEvent) == nil || c.hides(process.Step(clientEvent).Data.Get(name))
			}
			return c.hides(process.Property(name))
		})
	}
}

// redact removes the changes to hidden fields from an event's data.
func redact(data []byte, hidden func(clientEvent, field string) bool) (_ []byte, err error) {
	var whole, changes map[string]json.RawMessage
	if err := json.Unmarshal(data, &whole); err != nil || whole["changes"] == nil {
		return data, err
	}
	var clientEvent string
	_ = json.Unmarshal(whole["clientEvent"], &clientEvent) // only a task's events have one
	if err := json.Unmarshal(whole["changes"], &changes); err != nil {
		return nil, err
	}
	maps.DeleteFunc(changes, func(name string, _ json.RawMessage) bool { return hidden(clientEvent, name) })
	if whole["changes"], err = json.Marshal(changes); len(changes) == 0 {
		delete(whole, "changes")
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(whole)
}

// Stream is a subscription. It outlives the Caller that opened it.
type Stream struct {
	gateway      Gateway
	session      world.Session
	subscription *bus.Subscription
	process      string
	where        map[string]any
}

// Subscribe follows the log from a cursor, or from now. A filter needs a process.
func (c *Caller) Subscribe(ctx context.Context, interest bus.Interest, after *bus.Cursor, where map[string]any) (*Stream, error) {
	process, err := c.Process(ctx, interest.Process)
	if err != nil && c.World().Shared.EventOf(interest.Process) == nil {
		return nil, err
	}
	if _, err := query.ReadFilter(c.object(process, false), where, c.User()); err != nil {
		return nil, err
	}
	subscription, err := c.gateway.Bus.Subscribe(ctx, c.session, interest, after)
	return &Stream{gateway: c.gateway, session: c.session, subscription: subscription, process: interest.Process, where: where}, err
}

// Start returns the cursor that the stream follows the log from. It must be called before Next.
func (s *Stream) Start() bus.Cursor { return s.subscription.Start() }

// Next waits for entries. The Caller has the rights with which to show them.
func (s *Stream) Next(ctx context.Context) (*Caller, []*bus.Entry, error) {
	for {
		entries, err := s.subscription.Next(ctx)
		if err != nil {
			return nil, nil, err
		}
		c, err := s.gateway.As(s.session)
		if err == nil && len(s.where) > 0 {
			entries, err = s.matching(ctx, c, entries)
		}
		if err != nil || len(entries) > 0 {
			return c, entries, err
		}
	}
}

// matching keeps the entries whose instance passes the filter now.
func (s *Stream) matching(ctx context.Context, c *Caller, entries []*bus.Entry) ([]*bus.Entry, error) {
	filter, err := query.ReadFilter(c.object(c.World().Catalog[s.process], false), s.where, c.User())
	if err != nil {
		return nil, err
	}
	ids := make([]ident.ID, len(entries))
	for i, e := range entries {
		ids[i] = e.Instance
	}
	passes, err := c.view.Matching(ctx, s.process, ids, filter)
	return slices.DeleteFunc(entries, func(e *bus.Entry) bool { return !passes[e.Instance] }), err
}

// Close ends the subscription.
func (s *Stream) Close() { s.subscription.Close() }
