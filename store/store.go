// Package store keeps everything in PostgreSQL, and holds all of Routeslip's SQL.
//
// Reads go through a View, which applies one caller's rights. Writes go through
// Do, which commits concurrent commands together.
package store

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/world"
)

// StatementTimeout bounds each statement of a request.
const StatementTimeout = 30 * time.Second

// ownSearchPath keeps the usual schemas, for the operators of joined tables. It lacks its last argument: whether it is local.
const ownSearchPath = "select set_config('search_path', concat_ws(', ', 'routeslip', nullif(current_setting('search_path'), '')), "

// sessionSettings hold on every connection, whatever the server's defaults.
// The idle timeout keeps a frozen node from holding the log's lock.
const sessionSettings = ownSearchPath + `false);
	set jit = off; set timezone = 'UTC'; set extra_float_digits = 1;
	set default_transaction_isolation = 'read committed';
	set idle_in_transaction_session_timeout = '15s';
	select set_config('synchronous_commit', 'on', false) where current_setting('synchronous_commit') = 'off';`

// pinnedSettings are for statements that have one right plan: a walk along an
// index. They are planned once, and must not keep a plan that suited an empty table.
const pinnedSettings = `
	set plan_cache_mode = force_generic_plan; set max_parallel_workers_per_gather = 0;
	set enable_seqscan = off; set enable_bitmapscan = off; set enable_sort = off;
	set enable_hashjoin = off; set enable_mergejoin = off; set enable_memoize = off; set enable_material = off;`

// plannedSettings are for statements whose best plan depends on their values.
const plannedSettings = `set plan_cache_mode = force_custom_plan;`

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
	// LogRetention is how long a cursor stays good. Zero keeps the log for ever.
	LogRetention time.Duration
}

// Store is one node's access to the database.
type Store struct {
	options    Options
	poolConfig *pgxpool.Config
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
	keys             sync.Map // the hash of an API key, to its world.Session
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
	config, err := parseURL(url)
	if err != nil {
		return nil, fmt.Errorf("the database URL: %w", err)
	}
	if options.OnRead == nil {
		options.OnRead = func(string) {}
	}
	s := &Store{options: options, poolConfig: config, writes: &writeQueue{held: map[subject]*batch{}}, written: make(chan struct{}, 1), pending: make(chan struct{}, 1), closed: make(chan struct{})}
	s.sessions, _ = lru.New[[sha256.Size]byte, Session](cachedSessions) // fails only for a size below 1
	if err := s.migrate(ctx); err != nil {
		return nil, err
	}
	readers := int32(min(max(2*runtime.GOMAXPROCS(0), 4), 16))
	var failures [3]error
	s.pinned, failures[0] = openPool(ctx, config, readers, pinnedSettings)
	s.planned, failures[1] = openPool(ctx, config, readers, plannedSettings)
	s.internal, failures[2] = openPool(ctx, config, writerCount+2, pinnedSettings)
	if err := errors.Join(failures[:]...); err != nil {
		return nil, err
	}
	if options.ReplicaURL != "" {
		if s.replica, err = openReplica(ctx, config, options.ReplicaURL, readers); err != nil {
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

func parseURL(url string) (*pgxpool.Config, error) {
	config, err := pgxpool.ParseConfig(url)
	if err == nil && config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = 10 * time.Second
	}
	return config, err
}

func openPool(ctx context.Context, base *pgxpool.Config, size int32, settings string) (*pgxpool.Pool, error) {
	config := base.Copy()
	config.MaxConns = size
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		timeout := fmt.Sprintf("set statement_timeout = %d;", StatementTimeout.Milliseconds())
		return conn.PgConn().Exec(ctx, sessionSettings+timeout+settings).Close()
	}
	return pgxpool.NewWithConfig(ctx, config)
}

// connect opens a connection for long work, with no limit on a statement's time.
func (s *Store) connect(ctx context.Context) (*pgx.Conn, error) {
	conn, err := pgx.ConnectConfig(ctx, s.poolConfig.ConnConfig)
	if err != nil {
		return nil, err
	}
	if err := conn.PgConn().Exec(ctx, sessionSettings+"set statement_timeout = 0;"+plannedSettings).Close(); err != nil {
		return nil, errors.Join(err, conn.Close(ctx))
	}
	return conn, nil
}

// Installation names the database among all others.
func (s *Store) Installation() string { return s.installation }

// Ping tells whether the database answers.
func (s *Store) Ping(ctx context.Context) error { return s.internal.Ping(ctx) }

// Close lets the writers finish their groups, and disconnects.
func (s *Store) Close() {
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
