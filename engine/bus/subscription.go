package bus

import (
	"context"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/world"
)

// deliverySize bounds what one call of Next returns.
const deliverySize = 256

// Subscription is one subscriber's place in the log. It is for one goroutine.
type Subscription struct {
	bus      *Bus
	session  world.Session
	interest Interest
	ready    chan struct{}

	// The bus's lock guards the rest while the subscription is live.
	cursor  Cursor // entries up to here have been returned or passed over
	offered Cursor // the last entry that was queued
	user    *directory.User
	queue   []*Entry
}

// Subscribe follows the log from just after a cursor or, if that is nil, from now.
func (b *Bus) Subscribe(ctx context.Context, session world.Session, interest Interest, after *Cursor) (*Subscription, error) {
	s := &Subscription{bus: b, session: session, interest: interest, ready: make(chan struct{}, 1)}
	position, _, _ := b.state()
	if after != nil && *after <= position {
		s.cursor = *after
		return s, nil
	}
	head, err := b.log.Head(ctx)
	if s.cursor = head; err != nil || after == nil {
		return s, err
	}
	if s.cursor = *after; s.cursor > head {
		return nil, fault.Input("after", "the cursor is beyond the end of the event log")
	}
	return s, nil
}

func wake(sleeper chan struct{}) {
	select {
	case sleeper <- struct{}{}:
	default:
	}
}

// Next waits for entries. Each is returned once, in the order of the log.
func (s *Subscription) Next(ctx context.Context) ([]*Entry, error) {
	for ctx.Err() == nil {
		entries, behind, err := s.take()
		if err == nil && behind > 0 {
			var reached Cursor
			if entries, reached, err = s.bus.log.Replay(ctx, s.session, s.interest, s.cursor, behind, deliverySize); err == nil {
				s.cursor = reached
			}
		}
		if err != nil || len(entries) > 0 {
			return entries, err
		}
		if behind == 0 {
			select {
			case <-s.ready:
			case <-ctx.Done():
			}
		}
	}
	return nil, ctx.Err()
}

// take returns queued entries or, for a subscriber that is behind the live
// feed, the position that it must reach.
func (s *Subscription) take() (entries []*Entry, behind Cursor, _ error) {
	b := s.bus
	b.mu.Lock()
	defer b.mu.Unlock()
	b.adoptWorld()
	if !b.live[s] {
		user, err := b.world.Caller(s.session)
		if err != nil {
			return nil, 0, err
		}
		if s.cursor < b.position {
			return nil, b.position, nil
		}
		b.join(s, user)
	}
	n := min(len(s.queue), deliverySize)
	if entries, s.queue = s.queue[:n:n], s.queue[n:]; len(s.queue) == 0 {
		s.queue = nil // so that an idle subscriber holds no entries
	}
	return entries, 0, nil
}

// Close ends the subscription.
func (s *Subscription) Close() {
	s.bus.mu.Lock()
	defer s.bus.mu.Unlock()
	if s.bus.live[s] {
		s.bus.drop(s)
	}
}
