package store

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/routeslip/routeslip/store/dial"
)

// StatementTimeout bounds each statement of a request.
const StatementTimeout = 30 * time.Second

// The advisory locks of Routeslip share a first key. The log's is in lock_log.
const (
	lockSpace   = 1919904885
	migrateLock = 2
	deployLock  = 3
	sweepLock   = 20
)

var (
	// tableSettings hold on every connection, whatever the server's defaults. They
	// leave a table's defaults and triggers the names and the time zone that they expect.
	tableSettings = usersSearchPath.With(dial.Settings{
		"jit":                           "'off'",
		"extra_float_digits":            "'1'", // a cursor needs every digit of a float
		"default_transaction_isolation": "'read committed'",
		"synchronous_commit":            "coalesce(nullif(current_setting('synchronous_commit'), 'off'), 'on')",
		"statement_timeout":             milliseconds(StatementTimeout),
		// This keeps a frozen node from holding the log's lock.
		"idle_in_transaction_session_timeout": "'15s'",
	})

	// usersSearchPath hides Routeslip's tables from a role of the same name, which would find them first.
	usersSearchPath = dial.Settings{"search_path": `case current_user when 'routeslip'
		then replace(current_setting('search_path'), '"$user"', 'pg_catalog') else current_setting('search_path') end`}
	// toUsersSearchPath goes back to it within a transaction.
	toUsersSearchPath = "set local search_path to default; " + usersSearchPath.Local() + ";"

	// ownSearchPath keeps the usual schemas, for the operators of joined tables.
	ownSearchPath = dial.Settings{"search_path": "concat_ws(', ', 'routeslip', nullif(current_setting('search_path'), ''))"}

	// ownSettings are for statements on Routeslip's own tables.
	ownSettings = tableSettings.With(ownSearchPath).With(dial.Settings{"timezone": "'UTC'", "lock_timeout": "'0'"})

	// pinnedSettings are for statements that have one right plan: a walk along an
	// index. They are planned once, and must not keep a plan that suited an empty table.
	pinnedSettings = ownSettings.With(dial.Settings{
		"plan_cache_mode": "'force_generic_plan'", "max_parallel_workers_per_gather": "'0'",
		"enable_seqscan": "'off'", "enable_bitmapscan": "'off'", "enable_sort": "'off'",
		"enable_hashjoin": "'off'", "enable_mergejoin": "'off'", "enable_memoize": "'off'", "enable_material": "'off'",
	})

	// plannedSettings are for statements whose best plan depends on their values.
	plannedSettings = ownSettings.With(dial.Settings{"plan_cache_mode": "'force_custom_plan'"})

	unhurried    = dial.Settings{"statement_timeout": "'0'"}
	longSettings = plannedSettings.With(unhurried)
)

func milliseconds(d time.Duration) string { return fmt.Sprintf("'%d'", d.Milliseconds()) }

func (s *Store) statementTimeout() time.Duration {
	return cmp.Or(s.options.StatementTimeout, StatementTimeout)
}

func (s *Store) timed(settings dial.Settings) dial.Settings {
	return settings.With(dial.Settings{"statement_timeout": milliseconds(s.statementTimeout())})
}

// pool returns connections for the statements of requests.
func (s *Store) pool(server *dial.Server, size int32, settings dial.Settings) *pgxpool.Pool {
	return server.Pool(size, s.timed(settings), 0)
}

// slowPool is pool for statements that may all take their whole time. Nobody waits longer than that for a turn.
func (s *Store) slowPool(server *dial.Server, size int32, settings dial.Settings) *pgxpool.Pool {
	return server.Pool(size, s.timed(settings), s.statementTimeout())
}

// connect opens a connection for long work, with no limit on a statement's time.
func (s *Store) connect(ctx context.Context) (*pgx.Conn, error) {
	return s.primary.Connect(ctx, longSettings)
}

// lock is connect for work that one node does at a time. The function disconnects.
func (s *Store) lock(ctx context.Context, key int32) (_ *pgx.Conn, unlock func(), _ error) {
	return s.primary.Lock(ctx, lockSpace, key, longSettings)
}
