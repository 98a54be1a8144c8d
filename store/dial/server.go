// Package dial connects to PostgreSQL, directly or through a pooler such as
// PgBouncer, so that the statements on a connection need not know which.
//
// A pooler in transaction mode runs each transaction in whichever session is
// free, and other programs' transactions in between. So whoever uses these
// connections must leave nothing in a session: no "set" but "set local", no
// lock but a transaction's or one of Server.Lock, no "listen", no named statement.
package dial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/multitracer"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	connectTimeout = 10 * time.Second
	// pingTimeout is how long a connection that has been idle may take to show that it still works.
	pingTimeout = 5 * time.Second
	// longestSilence is how long a server may acknowledge nothing. One that waits for a
	// lock in the middle of a long pipeline reads nothing, so this is above a statement's time.
	longestSilence = 45 * time.Second
	// cachedStatements bounds those that a connection remembers.
	cachedStatements = 512
)

// keepalives make the server end the session of a machine that has vanished, with its locks, in a minute and not in two hours.
var keepalives = Settings{"tcp_keepalives_idle": "'30'", "tcp_keepalives_interval": "'10'", "tcp_keepalives_count": "'3'"}

// ErrRerouted fails a connection that has met a pooler where there was none. The next one will work.
var ErrRerouted = errors.New("the database is now behind a pooler")

// Server is the database that a URL leads to.
type Server struct {
	// Tracer, if it is set before the first pool is made, is told of statements.
	Tracer pgx.QueryTracer

	config *pgxpool.Config
	// ownSessions is the URL's word that a pooler keeps a session for each connection.
	ownSessions bool
	// pooled is nil until a connection has shown it.
	pooled atomic.Pointer[bool]
}

// Parse reads a URL, and does not connect.
func Parse(url string) (*Server, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, err
	}
	s, c := &Server{config: config}, config.ConnConfig
	switch mode := c.RuntimeParams["pool_mode"]; mode {
	case "session":
		s.ownSessions = true
		s.pooled.Store(new(false))
	case "", "transaction":
	default:
		return nil, fmt.Errorf("pool_mode must be session or transaction, not %q", mode)
	}
	delete(c.RuntimeParams, "pool_mode")
	c.RuntimeParams["client_encoding"] = "UTF8"
	c.RuntimeParams["application_name"] = cmp.Or(c.RuntimeParams["application_name"], "routeslip")
	c.ConnectTimeout = cmp.Or(c.ConnectTimeout, connectTimeout)
	c.DialFunc = (&net.Dialer{
		Timeout: c.ConnectTimeout, Control: limitSilence,
		KeepAliveConfig: net.KeepAliveConfig{Enable: true, Idle: longestSilence / 3, Interval: longestSilence / 9, Count: 6},
	}).DialContext
	// The store reads values as PostgreSQL sends them. With the modes that URLs
	// often ask for on account of a pooler, it would take their text for binary.
	c.DefaultQueryExecMode = pgx.QueryExecModeCacheStatement
	c.StatementCacheCapacity, c.DescriptionCacheCapacity = cmp.Or(c.StatementCacheCapacity, cachedStatements), cachedStatements
	config.PingTimeout = cmp.Or(config.PingTimeout, pingTimeout)
	// Connections that began together are not all replaced, and their plans lost, in one moment.
	config.MaxConnLifetimeJitter = cmp.Or(config.MaxConnLifetimeJitter, config.MaxConnLifetime/4)
	return s, nil
}

// Pooled reports whether a connection has shown that sessions are shared.
func (s *Server) Pooled() bool {
	pooled := s.pooled.Load()
	return pooled != nil && *pooled
}

// Pool returns a pool in whose transactions the settings hold. It connects when it is first used.
// Unless patience is zero, a longer wait for a connection fails with context.DeadlineExceeded.
func (s *Server) Pool(size int32, settings Settings, patience time.Duration) *pgxpool.Pool {
	config := s.config.Copy()
	if patience > 0 {
		config.ConnConfig.Tracer = &multitracer.Tracer{PoolAcquireTracers: []pgxpool.AcquireTracer{impatient(patience)}}
	}
	config.MaxConns, config.MinConns, config.MinIdleConns = size, 0, 0
	config.BeforeConnect = func(ctx context.Context, c *pgx.ConnConfig) error { return s.configure(ctx, c, settings) }
	pool, _ := pgxpool.NewWithConfig(context.Background(), config) // fails only for a size below 1, or what Parse has refused
	return pool
}

// impatient uses the one hook that pgxpool has for the context of a wait alone.
type impatient time.Duration

type cancelKey struct{}

func (i impatient) TraceAcquireStart(ctx context.Context, _ *pgxpool.Pool, _ pgxpool.TraceAcquireStartData) context.Context {
	ctx, cancel := context.WithTimeout(ctx, time.Duration(i))
	return context.WithValue(ctx, cancelKey{}, cancel)
}

func (impatient) TraceAcquireEnd(ctx context.Context, _ *pgxpool.Pool, _ pgxpool.TraceAcquireEndData) {
	ctx.Value(cancelKey{}).(context.CancelFunc)()
}

// Connect opens a connection in whose transactions the settings hold.
// Behind a pooler, each also begins with the guards, which are statements.
func (s *Server) Connect(ctx context.Context, settings Settings, guards ...string) (*pgx.Conn, error) {
	config := s.config.ConnConfig.Copy()
	if err := s.configure(ctx, config, settings, guards...); err != nil {
		return nil, err
	}
	return pgx.ConnectConfig(ctx, config)
}

// configure makes the settings hold for a session or, behind a pooler, for each transaction.
func (s *Server) configure(ctx context.Context, config *pgx.ConnConfig, settings Settings, guards ...string) error {
	if err := s.probe(ctx); err != nil {
		return err
	}
	if config.Tracer = s.Tracer; !s.Pooled() {
		config.AfterConnect = func(ctx context.Context, conn *pgconn.PgConn) error {
			return s.inOwnSession(ctx, conn, keepalives.With(settings).statement(false))
		}
		return nil
	}
	config.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	config.AfterNetConnect = func(_ context.Context, _ *pgconn.Config, conn net.Conn) (net.Conn, error) {
		return withPreamble(conn, append([]string{settings.Local()}, guards...)), nil
	}
	return nil
}

// probe finds out whether there is a pooler, unless that is known.
func (s *Server) probe(ctx context.Context) error {
	if s.pooled.Load() != nil {
		return nil
	}
	conn, err := pgconn.ConnectConfig(ctx, s.config.ConnConfig.Config.Copy())
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()
	if err := s.inOwnSession(ctx, conn, "select"); !errors.Is(err, ErrRerouted) {
		return err
	}
	return nil
}

// inOwnSession runs a select list unless there is a pooler, and notes which it
// was. A pooler makes up the process id that it greets a client with.
func (s *Server) inOwnSession(ctx context.Context, conn *pgconn.PgConn, statement string) error {
	ctx, cancel := context.WithTimeout(ctx, s.config.ConnConfig.ConnectTimeout)
	defer cancel()
	results, err := conn.Exec(ctx, fmt.Sprintf("%s where %t or pg_backend_pid() = %d", statement, s.ownSessions, conn.PID())).ReadAll()
	if err != nil {
		return err
	}
	if len(results) == 0 || len(results[0].Rows) == 0 {
		s.pooled.Store(new(true))
		return ErrRerouted
	}
	s.pooled.CompareAndSwap(nil, new(false))
	return nil
}
