package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/routeslip/routeslip/engine/bus"
)

// The log expires in two steps. head.expired moves first, and only then are
// events up to it removed. So a read has missed nothing if its cursor is still good afterwards.
const (
	isRetained = "e.seq > (select expired from head)"
	// isPassing holds for an event that is in no history. It has an index.
	isPassing = "(instance_id = 0 or kind in ('TASK_REFRESHED', 'PRINCIPALS_CHANGED'))"

	// expireSQL stops at the first event that is young enough, since times are not quite in the log's order.
	expireSQL = `with stretch as (select seq, at from event e where ` + isRetained + ` order by seq limit $2),
		edge as (select max(seq) as seq from stretch where (seq >= (select min(seq) from stretch where at > $1)) is not true)
		update head set expired = seq, removed = greatest(removed, seq) from edge where seq > expired`
	removePassingSQL = `with gone as (
			delete from event where seq = any(array(
				select seq from event e where ` + isPassing + ` and seq > $1 and seq <= (select expired from head)
					and not exists (select from pending p where p.seq = e.seq) order by seq limit $2))
			returning seq),
		keys as (delete from idempotency where instance_id = 0 and task_id = any(array(select seq from gone)))
		select count(*), coalesce(max(seq), 0) from gone`
)

type execer interface {
	Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error)
}

func (s *Store) expireLog(ctx context.Context, db execer, now time.Time) error {
	for s.options.LogRetention > 0 {
		moved, err := db.Exec(ctx, expireSQL, now.Add(-s.options.LogRetention), eventBatch)
		if err != nil || moved.RowsAffected() == 0 {
			return err
		}
	}
	return nil
}

// ExpireLog keeps to a retention that is too short to wait for the sweep, until ctx ends.
func (s *Store) ExpireLog(ctx context.Context) {
	interval := s.options.LogRetention / 10
	for interval > 0 && interval < sweepInterval && pause(ctx, interval) == nil {
		_ = s.expireLog(ctx, s.planned, time.Now()) // the sweep reports what lasts
	}
}

func (s *Store) sweepLog(ctx context.Context, conn *pgx.Conn, now time.Time) error {
	err := s.expireLog(ctx, conn, now)
	for count, after := eventBatch, int64(0); err == nil && count == eventBatch; {
		err = conn.QueryRow(ctx, removePassingSQL, after, eventBatch).Scan(&count, &after)
	}
	var expired bus.Cursor
	if err == nil {
		err = conn.QueryRow(ctx, "select expired from head").Scan(&expired)
	}
	if err != nil || expired == 0 {
		return err
	}
	return s.ReleaseEventFiles(ctx, expired)
}

// checkCursor fails if some event after the cursor has expired.
func (s *Store) checkCursor(ctx context.Context, after bus.Cursor) error {
	var expired bus.Cursor
	if err := s.pinned.QueryRow(ctx, "select expired from head").Scan(&expired); err != nil || after >= expired {
		return err
	}
	return bus.ErrExpired
}
