// Package bus hands the event log to subscribers. A node reads the log once,
// however many there are. The log is the truth: a subscriber that falls behind
// is dropped from the live feed and reads the log itself until it has caught up.
package bus

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/world"
)

const (
	// PollInterval is how soon a node learns what other nodes have written, unless they tell it.
	PollInterval = 200 * time.Millisecond
	// batchSize bounds one read of the log.
	batchSize = 1000
	// queueSize bounds the entries that wait for one subscriber.
	queueSize = 4096
	// administrators is the principal under which they are listed.
	administrators = ":admin"
)

// Batch is a stretch of the log.
type Batch struct {
	Entries []*Entry
	// Viewers holds who may now view each instance by taking part in it. It is nil unless asked for.
	Viewers map[ident.ID][]directory.Offer
	// Expired is the newest entry that is past the log's retention.
	Expired Cursor
}

// Log is the stored log. Head and Tail bring World up to date with at least
// every change that committed before the entries that they report.
type Log interface {
	World() *world.World
	// Written signals that this node, or another that told it, has written to the log.
	Written() <-chan struct{}
	Head(ctx context.Context) (Cursor, error)
	Tail(ctx context.Context, after Cursor, limit int, viewers bool) (Batch, error)
	// Replay returns entries in (after, upTo] that the session may see, and how far it has looked.
	// It fails with ErrExpired if some of them may be gone.
	Replay(ctx context.Context, s world.Session, i Interest, after, upTo Cursor, limit int) ([]*Entry, Cursor, error)
}

// Bus is one node's live feed.
type Bus struct {
	log Log
	// joined signals the first live subscriber: the bus has let signals pass until then.
	joined chan struct{}

	mu       sync.Mutex
	position Cursor // entries up to here have been handed out
	world    *world.World
	live     map[*Subscription]bool
	// These index live by principal.
	watchers, workers index
}

type index map[string]map[*Subscription]bool

// New returns a bus at the end of the log. Run must be called for it to move.
func New(ctx context.Context, log Log) (*Bus, error) {
	head, err := log.Head(ctx)
	return &Bus{
		log: log, joined: make(chan struct{}, 1), position: head, world: log.World(),
		live: map[*Subscription]bool{}, watchers: index{}, workers: index{},
	}, err
}

// Run follows the log until ctx ends, and looks for what it was not told of at
// each poll. This also keeps the node's World current.
func (b *Bus) Run(ctx context.Context, poll time.Duration) {
	ticker := time.NewTicker(poll)
	defer ticker.Stop()
	failing := false
	for {
		var err error
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			err = b.poll(ctx)
		case <-b.joined:
			err = b.poll(ctx)
		case <-b.log.Written():
			if _, idle, _ := b.state(); idle {
				continue
			}
			err = b.follow(ctx)
		}
		if err != nil && !failing && ctx.Err() == nil {
			slog.Error("cannot read the event log", "error", err)
		}
		failing = err != nil
	}
}

func (b *Bus) state() (position Cursor, idle, watched bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.position, len(b.live) == 0, len(b.watchers) > 0
}

// poll costs one statement while the log is quiet, with or without subscribers.
func (b *Bus) poll(ctx context.Context) error {
	head, err := b.log.Head(ctx)
	if err != nil || b.skipTo(head) {
		return err
	}
	if err := b.follow(ctx); err != nil {
		return err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.position = max(b.position, head) // the newest entry may have been removed
	return nil
}

func (b *Bus) follow(ctx context.Context) error {
	for {
		position, _, watched := b.state()
		batch, err := b.log.Tail(ctx, position, batchSize, watched)
		if err != nil || b.dispatch(batch) && len(batch.Entries) < batchSize {
			return err
		}
	}
}

// skipTo passes over entries unread if nobody waits for them, and reports whether the bus is at the head.
func (b *Bus) skipTo(head Cursor) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.adoptWorld(); len(b.live) == 0 {
		b.position = head
	}
	return b.position >= head
}
