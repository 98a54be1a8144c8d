package admin

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/graph/transport"
)

// optional is nil for "".
func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// bare removes the prefix of an event's or a SmartObject's name.
func bare(subject string) string { return subject[strings.IndexByte(subject, ':')+1:] }

func (r resolver) EventTypes(context.Context) (list []EventType, _ error) {
	events := r.db.World().Shared.Events
	for _, name := range slices.Sorted(maps.Keys(events)) {
		e := events[name]
		shown := EventType{Name: name, Description: optional(e.Newest.Description), Raise: e.Access().Start, View: e.Access().View}
		for _, f := range e.Fields() {
			shown.Fields = append(shown.Fields, f.Name)
		}
		list = append(list, shown)
	}
	return list, nil
}

func (r resolver) Policies(ctx context.Context) (list []Policy, _ error) {
	backlogs, err := r.db.Backlogs(ctx)
	policies := r.db.World().Shared.Policies
	for _, name := range slices.Sorted(maps.Keys(policies)) {
		p := policies[name]
		shown := Policy{Name: name, Description: optional(p.Newest.Description), Event: p.Trigger, Retry: p.Retry, Waiting: backlogs[p.Name].Waiting, DeadLetters: backlogs[p.Name].Dead}
		if !strings.HasPrefix(p.Subject, definition.EventPrefix) {
			shown.About = optional(bare(p.Subject))
		}
		list = append(list, shown)
	}
	return list, err
}

func (r resolver) DeadLetters(ctx context.Context, policy *string, first int, after *string) (list []DeadLetter, _ error) {
	from := ident.ParseRef(orZero(after)).Instance
	switch _, err := pageSize(&first); {
	case err != nil:
		return nil, err
	case after != nil && from == 0:
		return nil, fault.Input("after", "must be the id of a dead letter")
	case value.CheckText(orZero(policy)) != nil:
		return nil, nil
	}
	letters, err := r.db.DeadLetters(ctx, orZero(policy), from, first)
	for _, d := range letters {
		event := &LoggedEvent{Cursor: d.Cursor, Kind: string(d.Kind), Name: bare(d.Subject), At: d.At.UTC(), Actor: optional(d.Actor), Data: d.Data}
		if d.Ref.Instance != 0 {
			event.Instance = new(d.Ref.Instance.String())
		}
		list = append(list, DeadLetter{ID: d.ID.String(), Policy: d.Policy, Error: d.LastError, Step: optional(d.Step), Attempts: d.Failures, Event: event})
	}
	return list, err
}

func (r resolver) DeadLetterRetry(ctx context.Context, id string) (bool, error) {
	return true, r.db.SettleDeadLetter(ctx, transport.Session(ctx), ident.ParseRef(id).Instance, false)
}

func (r resolver) DeadLetterDrop(ctx context.Context, id string) (bool, error) {
	return true, r.db.SettleDeadLetter(ctx, transport.Session(ctx), ident.ParseRef(id).Instance, true)
}
