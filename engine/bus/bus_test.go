package bus

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/world"
)

// memoryLog holds entries that each put a task on ann's worklist.
type memoryLog struct {
	world         *world.World
	head, expired Cursor
}

func (l *memoryLog) World() *world.World                  { return l.world }
func (l *memoryLog) Written() <-chan struct{}             { return nil }
func (l *memoryLog) Head(context.Context) (Cursor, error) { return l.head, nil }

func (l *memoryLog) entries(after, upTo Cursor) (entries []*Entry) {
	for c := max(after, l.expired) + 1; c <= upTo; c++ {
		entries = append(entries, &Entry{c, machine.Event{Kind: machine.TaskCreated, Has: []string{"ann"}}})
	}
	return entries
}

func (l *memoryLog) Tail(_ context.Context, after Cursor, limit int, _ bool) (Batch, error) {
	return Batch{Entries: l.entries(after, min(l.head, after+Cursor(limit))), Expired: l.expired}, nil
}

func (l *memoryLog) Replay(_ context.Context, _ world.Session, _ Interest, after, upTo Cursor, limit int) ([]*Entry, Cursor, error) {
	if after < l.expired {
		return nil, 0, ErrExpired
	}
	upTo = min(upTo, after+Cursor(limit))
	return l.entries(after, upTo), upTo, nil
}

func newBus(t *testing.T) (*Bus, *memoryLog) {
	t.Helper()
	log := &memoryLog{world: &world.World{Directory: new(directory.Directory).With([]directory.Account{{ID: "ann"}})}}
	b, err := New(t.Context(), log)
	require.NoError(t, err)
	return b, log
}

func live(t *testing.T, b *Bus) *Subscription {
	t.Helper()
	s, err := b.Subscribe(t.Context(), world.Session{User: "ann"}, Interest{Worklist: true}, nil)
	require.NoError(t, err)
	_, _, err = s.take()
	require.NoError(t, err)
	return s
}

func requireEntries(t *testing.T, s *Subscription, after, upTo Cursor) {
	t.Helper()
	for after < upTo {
		entries, err := s.Next(t.Context())
		require.NoError(t, err)
		for _, e := range entries {
			after++
			require.Equal(t, after, e.Cursor)
		}
	}
}

// One goroutine runs the bus and reads, so any wait for the stalled subscriber would never end.
func TestASubscriberThatDoesNotReadHoldsLittleAndDelaysNobody(t *testing.T) {
	b, log := newBus(t)
	stalled, quick := live(t, b), live(t, b)
	for log.head < 10*queueSize {
		log.head += 500
		require.NoError(t, b.poll(t.Context()))
		require.True(t, b.live[quick])
		requireEntries(t, quick, log.head-500, log.head)
		require.LessOrEqual(t, len(stalled.queue), queueSize)
	}
	require.Nil(t, stalled.queue)
	requireEntries(t, stalled, 0, log.head)
}

func TestASubscriberIsToldWhenTheLogExpiresUnderItsReplay(t *testing.T) {
	b, log := newBus(t)
	s := live(t, b)
	log.head = 2 * queueSize
	require.NoError(t, b.poll(t.Context()))
	requireEntries(t, s, 0, deliverySize)
	log.expired = deliverySize + 1
	_, err := s.Next(t.Context())
	require.ErrorIs(t, err, ErrExpired)
}

func TestANodeThatWasAwayPastRetentionSkipsNothingInSilence(t *testing.T) {
	b, log := newBus(t)
	s := live(t, b)
	log.head, log.expired = 10, 5
	require.NoError(t, b.poll(t.Context()))
	_, err := s.Next(t.Context())
	require.ErrorIs(t, err, ErrExpired)
}
