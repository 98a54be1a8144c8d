package smartobjects

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/routeslip/routeslip/engine/bus"
	"github.com/routeslip/routeslip/engine/calendar"
	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/engine/world"
	"github.com/routeslip/routeslip/store"
)

// Limits on a subscription by mail.
const (
	maxMailedEvents = 50
	maxWhereBytes   = 16 << 10
	maxDigestDays   = 31
)

// Wish is what a user asks to get by mail. At most one of Process, Event and Object is set.
type Wish struct {
	Kinds                  []machine.Kind
	Process, Event, Object string
	Where                  map[string]any
	// Digest is how long events are gathered, or "" for mail at once.
	Digest string
}

// SubscribeByMail begins a subscription at the end of the log.
func (c *Caller) SubscribeByMail(ctx context.Context, w Wish) (*store.Subscription, error) {
	if c.User().Email == "" {
		return nil, fault.New(fault.BadInput, "you have no e-mail address in the directory")
	}
	interest, err := w.interest()
	if err != nil {
		return nil, err
	}
	sub := &store.Subscription{User: c.User().ID, Interest: interest, Digest: w.Digest}
	if len(w.Where) > 0 {
		where, _ := json.Marshal(w.Where) // it came as JSON
		if sub.Where = string(where); len(where) > maxWhereBytes {
			return nil, fault.Within("where", fault.New(fault.LimitExceeded, "must be at most %d KB", maxWhereBytes>>10))
		}
	}
	if _, err := c.filterOf(ctx, sub); err != nil {
		return nil, err
	}
	pause, err := w.pause()
	if err != nil {
		return nil, fault.Within("digest", err)
	}
	return sub, c.gateway.Store.Subscribe(ctx, sub, pause)
}

// interest refuses a wish that no event could meet.
func (w Wish) interest() (bus.Interest, error) {
	i, possible := bus.Interest{Kinds: slices.Compact(slices.Sorted(slices.Values(w.Kinds)))}, []string(nil)
	switch {
	case w.Process != "" && w.Event+w.Object != "" || w.Event != "" && w.Object != "":
		return i, fault.New(fault.BadInput, "give at most one of process, event and object")
	case len(w.Where) > 0 && w.Process == "":
		return i, fault.Input("where", "needs a process")
	case w.Kinds != nil && len(w.Kinds) == 0:
		return i, fault.Input("kinds", "must not be empty: leave it out for all")
	case strings.Contains(w.Process, ":"):
		return i, fault.Input("process", "must be the name of a process")
	case w.Process != "":
		i.Process, possible = w.Process, definition.InstanceKinds
	case w.Event != "":
		i.Process, possible = definition.EventPrefix+w.Event, []string{definition.CustomKind, definition.ScheduledKind}
	case w.Object != "":
		i.Process, possible = definition.ObjectPrefix+w.Object, []string{definition.ObjectChangedKind}
	}
	for _, kind := range i.Kinds {
		if possible != nil && !slices.Contains(possible, string(kind)) {
			return i, fault.Input("kinds", "%s has no events of the kind %s", fault.Quote(w.Process+w.Event+w.Object), kind)
		}
	}
	return i, nil
}

func (w Wish) pause() (time.Duration, error) {
	if w.Digest == "" {
		return 0, nil
	}
	length, err := calendar.ParseDuration(w.Digest)
	now := time.Now().UTC()
	pause := (*calendar.Calendar)(nil).Add(now, length).Sub(now)
	if err == nil && (pause < time.Second || pause > maxDigestDays*24*time.Hour) {
		return 0, fault.New(fault.BadInput, "must be from 1s to %dd", maxDigestDays)
	}
	return pause, err
}

// MailSubscriptions returns the caller's own, each with the problem that it has now.
func (c *Caller) MailSubscriptions(ctx context.Context) ([]*store.Subscription, error) {
	subs, err := c.gateway.Store.Subscriptions(ctx, c.User().ID)
	for _, sub := range subs {
		_, err := c.filterOf(ctx, sub)
		sub.Problem = problemOf(err)
	}
	return subs, err
}

// UnsubscribeByMail ends one of the caller's subscriptions, and returns it.
func (c *Caller) UnsubscribeByMail(ctx context.Context, id string) (*store.Subscription, error) {
	ref := ident.ParseRef(id)
	if ref.Task != 0 {
		return nil, store.ErrNoSubscription
	}
	return c.gateway.Store.Unsubscribe(ctx, c.User().ID, ref.Instance)
}

// filterOf reads a subscription by today's definitions and rights. The filter is nil if it has none.
func (c *Caller) filterOf(ctx context.Context, sub *store.Subscription) (query.Filter, error) {
	if sort, name, prefixed := strings.Cut(sub.Process, ":"); prefixed {
		if c.World().Shared.EventOf(sub.Process) == nil && c.World().ObjectOf(sub.Process) == nil {
			return nil, &fault.Error{Code: fault.NotFound, Field: sort, Message: "there is no " + sort + " " + fault.Quote(name)}
		}
		return nil, nil
	}
	process, err := c.Process(ctx, sub.Process)
	if err != nil || sub.Where == "" {
		return nil, err
	}
	var where map[string]any
	if err := value.Unmarshal([]byte(sub.Where), &where); err != nil {
		return nil, err
	}
	return query.ReadFilter(c.object(process, false), where, c.User())
}

// problemOf returns the text of a refusal that waiting will not end, or "".
func problemOf(err error) string {
	refusal, _ := errors.AsType[*fault.Error](err)
	if refusal = cmp.Or(refusal, store.Refusal(err)); refusal == nil || refusal.Code == fault.Unavailable {
		return ""
	}
	return refusal.Error()
}

// subscriber returns nil for a user who can get no mail.
func (g Gateway) subscriber(sub *store.Subscription) *Caller {
	c, err := g.As(world.Session{User: sub.User})
	if err != nil || c.User().Email == "" {
		return nil
	}
	return c
}

// Collect is a store.Collector. A filter that cannot be applied passes nothing.
func (g Gateway) Collect(ctx context.Context, sub *store.Subscription, after, upTo bus.Cursor) (found store.Findings, _ error) {
	c := g.subscriber(sub)
	if c == nil {
		return found, nil
	}
	filter, err := c.filterOf(ctx, sub)
	for err == nil && after < upTo {
		var entries []*bus.Entry
		entries, err = c.view.EventsBetween(ctx, sub.Interest, after, upTo, query.MaxPageSize)
		if after = upTo; len(entries) == query.MaxPageSize {
			after = entries[len(entries)-1].Cursor
		}
		if err == nil && filter != nil && len(entries) > 0 {
			var passes map[ident.ID]bool
			passes, err = c.view.Matching(ctx, sub.Process, instancesOf(entries), filter)
			entries = slices.DeleteFunc(entries, func(e *bus.Entry) bool { return !passes[e.Instance] })
		}
		for _, e := range entries {
			if len(found.Events) < maxMailedEvents {
				found.Events = append(found.Events, e.Cursor)
			} else {
				found.More++
			}
		}
	}
	if problem := problemOf(err); problem != "" {
		return store.Findings{Problem: problem}, nil
	}
	return found, err
}

func instancesOf(entries []*bus.Entry) []ident.ID {
	ids := make([]ident.ID, len(entries))
	for i, e := range entries {
		ids[i] = e.Instance
	}
	return ids
}
