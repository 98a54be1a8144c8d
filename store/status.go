package store

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/routeslip/routeslip/engine/bus"
	"github.com/routeslip/routeslip/store/sqlb"
)

// maxCounted is where a count of the backlog stops, so that asking stays cheap when things are worst.
const maxCounted = 100_000

// PoolLoad is the use of some of a node's connections.
type PoolLoad struct {
	InUse, Most int32
	// Waited is all the time that was spent waiting for one.
	Waited time.Duration
}

// Load is what a node's store is doing.
type Load struct {
	Pools                       map[string]PoolLoad
	WaitingWrites, WaitingReads int
	// Pooler reports that the database is reached through one.
	Pooler bool
	// Replica is nil with none, and otherwise whether it serves reads.
	Replica *bool
}

// Load asks nothing of the database.
func (s *Store) Load() Load {
	load := Load{Pools: map[string]PoolLoad{}, WaitingReads: len(s.reads), Pooler: s.primary.Pooled()}
	add := func(name string, pools ...*pgxpool.Pool) {
		var sum PoolLoad
		for _, pool := range pools {
			now := pool.Stat()
			sum = PoolLoad{sum.InUse + now.AcquiredConns(), sum.Most + now.MaxConns(), sum.Waited + now.EmptyAcquireWaitTime()}
		}
		load.Pools[name] = sum
	}
	add("short_reads", s.pinned)
	add("long_reads", s.planned)
	add("writes", s.internal)
	if s.replica != nil {
		add("replica", s.replica.pinned, s.replica.planned)
		load.Replica = new(s.replica.keepsUp.Load())
	}
	s.databases.mu.Lock()
	add("tables", slices.Collect(maps.Values(s.databases.pools))...)
	s.databases.mu.Unlock()
	s.writes.change(func() { load.WaitingWrites = len(s.writes.waiting) })
	return load
}

func (s *Store) countGroup(size int, began time.Time) {
	if s.options.OnGroup != nil {
		s.options.OnGroup(size, time.Since(began))
	}
}

// JobBacklog is the jobs of one kind.
type JobBacklog struct {
	Kind string
	// Due are waiting for a node, Retrying for another try, and Failed have been given up.
	Due, Running, Retrying, Failed int64
	// Delay is how many seconds the first of Due has waited.
	Delay float64
}

// Waiting is the work that waits in the database, for all nodes together.
type Waiting struct {
	Jobs []JobBacklog
	// PendingEvents have yet to be given to a policy or a waiting instance.
	PendingEvents, DeadLetters, FailedInstances int64
	// LogLag is the age in seconds of the first event after the position that was asked about.
	LogLag float64
}

func counted(rows sqlb.SQL) sqlb.SQL {
	return "(select count(*) from (" + rows + " limit " + sqlb.Int(maxCounted) + ") some_rows)"
}

// Waiting walks only indexes, or tables that hold nothing but backlog.
func (s *Store) Waiting(ctx context.Context, position bus.Cursor) (b Waiting, _ error) {
	// The priority is named so that River's index leads to the due jobs, past all that are for later.
	const (
		ofKind = " from river_job where queue = name and priority = 1 and state "
		due    = ofKind + "= 'available' and scheduled_at <= now()"
	)
	jobs := "select name, " + counted("select"+due) + ", " + counted("select"+ofKind+"= 'running'") + ", " +
		counted("select"+ofKind+"= 'retryable'") + ", " + counted("select"+ofKind+"in ('cancelled', 'discarded')") +
		", (select coalesce(extract(epoch from now() - min(scheduled_at)), 0)::float8" + due + ") from unnest($1::text[]) name"
	failed := []sqlb.SQL{"0"}
	layouts := s.current.Load().layouts
	for _, name := range slices.Sorted(maps.Keys(layouts)) {
		failed = append(failed, counted("select from "+layouts[name].index+" where state = 'ERROR'"))
	}
	rest := "select " + counted("select from pending where due <= now()") + ", " + counted("select from policy_run where dead") +
		", (select sum(n)::bigint from unnest(array[" + sqlb.Join(failed, ", ") + "]) n)" +
		", coalesce((select greatest(extract(epoch from now() - at), 0)::float8 from event where seq > $1 order by seq limit 1), 0)"

	batch := &pgx.Batch{}
	batch.Queue(string(jobs), JobKinds).Query(func(rows pgx.Rows) (err error) {
		b.Jobs, err = pgx.CollectRows(rows, pgx.RowToStructByPos[JobBacklog])
		return err
	})
	batch.Queue(string(rest), position).QueryRow(func(row pgx.Row) error {
		return row.Scan(&b.PendingEvents, &b.DeadLetters, &b.FailedInstances, &b.LogLag)
	})
	return b, s.pinned.SendBatch(ctx, batch).Close()
}
