package store

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
)

// River takes a job for lost only once it has had all the time that it may
// take, and only on its leader, which looks twice a minute. So a running job
// has a lease instead: its node renews attempted_at, and any node frees a job
// whose lease has run out. That also covers a job whose fetch lost its answer.
const (
	jobLease  = 8 * time.Second
	leaseTick = time.Second
	// silence is how long a node may hold up the writes of others without a word.
	silence = 5 * time.Second

	renewSQL = `update river_job set attempted_at = now() where id = any(array(
		select id from river_job where id = any($1) and state = 'running' and attempted_at < now() - $2::interval for update skip locked))`
	// A job that is put off is made available at once: River takes none before its time, and its scheduler needs a leader.
	freeSQL = `with freed as (
			update river_job set state = 'available' where id = any(array(
				select id from river_job where state in ('running', 'retryable') and (state = 'retryable' or $2 and attempted_at < now() - $1::interval)
				for update skip locked))
			returning scheduled_at <= attempted_at as lost)
		select count(*) from freed where lost`
	// PostgreSQL's own timeout does not run in the middle of a pipeline, and must allow for transactions that hold up nobody.
	evictSQL = `select count(pg_terminate_backend(pid)) from pg_stat_activity holder
		where usename = session_user and datname = current_database() and (starts_with(application_name, 'routeslip') or application_name = current_setting('application_name'))
			and backend_xid is not null and wait_event_type = 'Client' and state_change < now() - $1::interval
			and exists (select from pg_stat_activity waiter where wait_event in ('advisory', 'transactionid', 'tuple') and holder.pid = any(pg_blocking_pids(waiter.pid)))`
)

// leases knows the jobs that this node is running.
type leases struct {
	river.MiddlewareDefaults
	mu sync.Mutex
	// running has the id of each. A job that was freed too early may be here twice.
	running map[*rivertype.JobRow]int64
}

// Work implements rivertype.WorkerMiddleware.
func (l *leases) Work(ctx context.Context, j *rivertype.JobRow, work func(context.Context) error) error {
	l.mu.Lock()
	l.running[j] = j.ID
	l.mu.Unlock()
	defer func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.running, j)
	}()
	return work(ctx)
}

// keep renews this node's leases, and takes over from nodes that have died or frozen, until ctx ends.
//
// It frees jobs only when it has itself been in touch with the database for a
// whole lease. After an outage, the others have then had their turn to renew.
func (l *leases) keep(ctx context.Context, pool *pgxpool.Pool) {
	for since, last := time.Now(), time.Now(); pause(ctx, leaseTick) == nil; last = time.Now() {
		if l.round(ctx, pool, last.Sub(since) >= jobLease-leaseTick && time.Since(last) < jobLease/2) != nil || time.Since(last) >= jobLease/2 {
			since = time.Now() // the bus reports a database that is away
		}
	}
}

func (l *leases) round(ctx context.Context, pool *pgxpool.Pool, inTouch bool) error {
	ctx, cancel := context.WithTimeout(ctx, jobLease/2)
	defer cancel()
	l.mu.Lock()
	ids := slices.Collect(maps.Values(l.running))
	l.mu.Unlock()
	if ids != nil {
		if _, err := pool.Exec(ctx, renewSQL, ids, leaseTick); err != nil {
			return err
		}
	}
	var freed, evicted int
	err := pool.QueryRow(ctx, evictSQL, silence).Scan(&evicted)
	if evicted > 0 {
		slog.Warn("a node held up writes and did not answer, so its transaction was ended")
	}
	if err == nil {
		err = pool.QueryRow(ctx, freeSQL, jobLease, inTouch).Scan(&freed)
	}
	if freed > 0 {
		slog.Warn("jobs that a node did not finish will run again", "jobs", freed)
	}
	return err
}
