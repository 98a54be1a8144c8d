// Package store keeps everything in PostgreSQL, and holds all of Routeslip's SQL.
//
// Reads go through a View, which applies one caller's rights. Writes go through
// Do, which commits concurrent commands together.
package store

import (
	"context"
	"crypto/sha256"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/jackc/pgx/v5/pgxpool"
	"go.opentelemetry.io/otel/trace"

	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/world"
	"github.com/routeslip/routeslip/store/dial"
)

// Options are the optional parts of a Store.
type Options struct {
	// Prepare is called with each World of a new Generation before any request can see it.
	Prepare func(*world.World) error
	// ReplicaURL is a streaming replica that serves reads, or "".
	ReplicaURL string
	// Connections are the URLs of other databases, by the names that SmartObjects use.
	Connections map[string]string
	// OnRead is told each statement that a View reads with.
	OnRead func(sql string)
	// OnWrite is told that this node has changed the log or the World. It must not wait.
	OnWrite func()
	// OnGroup is told of each group of commands that is over, and OnJob of each attempt at a job.
	OnGroup func(size int, took time.Duration)
	OnJob   func(kind string, done bool)
	// Tracer begins traces, or is nil.
	Tracer trace.Tracer
	// LogRetention is how long a cursor stays good. Zero keeps the log for ever.
	LogRetention time.Duration
	// StatementTimeout replaces the constant, unless it is zero.
	StatementTimeout time.Duration
}

// Store is one node's access to the database.
type Store struct {
	options Options
	primary *dial.Server
	// Writing and following the log have connections of their own, so that slow
	// reads cannot hold them up.
	pinned, planned, internal *pgxpool.Pool
	databases                 databases
	replica                   *replica // or nil
	post                      *Post

	installation     string
	ids              *ident.Source
	writes           *writeQueue
	reads            chan *read
	written, pending chan struct{}
	superseded       chan struct{}
	keys             keyCache
	sessions         *lru.Cache[[sha256.Size]byte, Session]
	used             sync.Map // each versionKey that is known to have an instance
	memories         sync.Map // each project that this node has deployed, to its *definition.Memory
	listings         listingCache

	current atomic.Pointer[snapshot]
	syncing sync.Mutex

	closed  chan struct{}
	running sync.WaitGroup
}

// Open connects, and migrates the database.
func Open(ctx context.Context, url string, options Options) (_ *Store, err error) {
	primary, err := options.parse(url)
	if err != nil {
		return nil, fmt.Errorf("the database URL: %w", err)
	}
	if options.OnRead == nil {
		options.OnRead = func(string) {}
	}
	s := &Store{options: options, primary: primary, writes: &writeQueue{held: map[subject]*batch{}}, written: make(chan struct{}, 1), pending: make(chan struct{}, 1), closed: make(chan struct{})}
	s.superseded = make(chan struct{}, 1)
	s.sessions, _ = lru.New[[sha256.Size]byte, Session](cachedSessions) // fails only for a size below 1
	if err := s.migrate(ctx); err != nil {
		return nil, err
	}
	readers := int32(min(max(2*runtime.GOMAXPROCS(0), 4), 16))
	s.pinned, s.planned = s.pool(primary, readers, pinnedSettings), s.slowPool(primary, readers, plannedSettings)
	s.internal = primary.Pool(writerCount+2, pinnedSettings, 0)
	if options.ReplicaURL != "" {
		if s.replica, err = s.openReplica(readers); err != nil {
			s.Close()
			return nil, err
		}
	}
	var node int64
	if err = s.internal.QueryRow(ctx, "select nextval('node_number'), installation::text from head").Scan(&node, &s.installation); err == nil {
		s.ids, err = ident.NewSource(node), s.Sync(ctx)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	s.startReaders()
	s.startViews(ctx)
	if s.replica != nil {
		s.running.Go(func() { s.replica.follow(s.closed) })
	}
	return s, nil
}

// Installation names the database among all others.
func (s *Store) Installation() string { return s.installation }

// Ping tells whether the database answers.
func (s *Store) Ping(ctx context.Context) error { return s.internal.Ping(ctx) }

// Close lets the writers finish their groups, and disconnects.
func (s *Store) Close() {
	s.writes.close()
	close(s.closed)
	s.running.Wait()
	s.pinned.Close()
	s.planned.Close()
	s.internal.Close()
	s.databases.close()
	if s.replica != nil {
		s.replica.close()
	}
}
