// Package bus hands the event log to subscribers. A node reads the log once,
// however many there are. The log is the truth: a subscriber that falls behind
// is dropped from the live feed and reads the log itself until it has caught up.
package bus

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/world"
)

const (
	// pollInterval is how soon a node learns what other nodes have written.
	pollInterval = 200 * time.Millisecond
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
	// Viewers holds who may now view each instance by taking part in it.
	Viewers map[ident.ID][]directory.Offer
}

// Log is the stored log. Head and Tail bring World up to date with at least
// every change that committed before the entries that they report.
type Log interface {
	World() *world.World
	// Written signals that this node has written to the log.
	Written() <-chan struct{}
	Head(ctx context.Context) (Cursor, error)
	Tail(ctx context.Context, after Cursor, limit int) (Batch, error)
	// Replay returns entries in (after, upTo] that the session may see, and how far it has looked.
	Replay(ctx context.Context, s world.Session, i Interest, after, upTo Cursor, limit int) ([]*Entry, Cursor, error)
}

// Bus is one node's live feed.
type Bus struct {
	log Log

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
	return &Bus{log: log, position: head, world: log.World(), live: map[*Subscription]bool{}, watchers: index{}, workers: index{}}, err
}

// Run follows the log until ctx ends. This also keeps the node's World current.
func (b *Bus) Run(ctx context.Context) {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	failing := false
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		case <-b.log.Written():
			if _, idle := b.state(); idle {
				continue
			}
		}
		err := b.follow(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			slog.Error("cannot read the event log", "error", err)
		}
		failing = err != nil
	}
}

func (b *Bus) state() (position Cursor, idle bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.position, len(b.live) == 0
}

func (b *Bus) follow(ctx context.Context) error {
	for {
		position, idle := b.state()
		if idle {
			head, err := b.log.Head(ctx)
			if err != nil || b.skipTo(head) {
				return err
			}
		}
		batch, err := b.log.Tail(ctx, position, batchSize)
		if err != nil {
			return err
		}
		b.dispatch(batch)
		if len(batch.Entries) < batchSize {
			return nil
		}
	}
}

// skipTo passes over entries unread, unless someone has joined meanwhile.
func (b *Bus) skipTo(head Cursor) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.live) == 0 {
		b.position = head
	}
	return len(b.live) == 0
}

func (b *Bus) dispatch(batch Batch) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.adoptWorld()
	for _, e := range batch.Entries {
		for _, holders := range [][]string{e.Had, e.Has} {
			b.offer(e, b.workers, holders, func(u *directory.User) bool { return e.ChangeFor(u) != "" })
		}
		if process := b.world.Catalog[e.Process]; process != nil && e.Kind.Public() && len(b.watchers) > 0 {
			access := process.Access()
			for _, viewers := range [][]string{access.View, access.Manage, {administrators}} {
				b.offer(e, b.watchers, viewers, access.ViewsAll)
			}
			for _, viewer := range batch.Viewers[e.Instance] {
				b.offer(e, b.watchers, []string{viewer.Principal}, viewer.Reaches)
			}
		}
		if e.Instance == 0 && e.Kind.Public() {
			b.offer(e, b.watchers, append(slices.Clip(b.world.Audience(e.Process)), administrators), func(*directory.User) bool { return true })
		}
		b.position = e.Cursor
	}
}

func (b *Bus) offer(e *Entry, among index, principals []string, admits func(*directory.User) bool) {
	for _, principal := range principals {
		for s := range among[principal] {
			switch {
			case e.Cursor <= s.offered || !s.interest.wants(e) || !admits(s.user):
			case len(s.queue) >= queueSize:
				b.drop(s)
			default:
				s.queue, s.offered = append(s.queue, e), e.Cursor
				s.wake()
			}
		}
	}
}

// adoptWorld drops those whose rights may have changed, with what waits for
// them. They read it again from the log, under the rights that they now have.
func (b *Bus) adoptWorld() {
	now := b.log.World()
	if now == b.world {
		return
	}
	redeployed := now.Generation != b.world.Generation
	b.world = now
	for s := range b.live {
		if user, _ := now.Caller(s.session); user != s.user || redeployed && len(s.queue) > 0 {
			b.drop(s)
		}
	}
}

func (b *Bus) join(s *Subscription, user *directory.User) {
	s.user, s.offered, b.live[s] = user, s.cursor, true
	among, principals := b.listing(s)
	for _, principal := range principals {
		if among[principal] == nil {
			among[principal] = map[*Subscription]bool{}
		}
		among[principal][s] = true
	}
}

// drop takes s off the live feed, and sets its cursor before the first entry
// that it has not been given.
func (b *Bus) drop(s *Subscription) {
	s.cursor = max(s.cursor, b.position)
	if len(s.queue) > 0 {
		s.cursor = s.queue[0].Cursor - 1
	}
	s.queue = nil
	delete(b.live, s)
	among, principals := b.listing(s)
	for _, principal := range principals {
		if delete(among[principal], s); len(among[principal]) == 0 {
			delete(among, principal)
		}
	}
	s.wake()
}

func (b *Bus) listing(s *Subscription) (among index, principals []string) {
	switch {
	case s.interest.Worklist:
		return b.workers, s.user.Principals
	case s.user.Admin:
		return b.watchers, []string{administrators}
	}
	return b.watchers, s.user.Principals
}
