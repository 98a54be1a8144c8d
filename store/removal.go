package store

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/world"
)

const (
	// eventBatch is how many events one statement removes.
	eventBatch = 1000
	// traceLife is how long a worklist's subscriber can still learn that a task of a removed instance has left it.
	traceLife = 24 * time.Hour
	// isTrace holds for what is left of an event that took a task off a worklist. It has an index.
	isTrace = "data = 'null'"
)

// finished is an instance that may be removed, unless it takes another step first.
type finished struct {
	ID   ident.ID
	Step int64
}

// removal is one transaction that removes instances of a process, and what it leaves to do.
type removal struct {
	layout *layout
	now    time.Time

	ids      []ident.ID
	versions map[versionKey]bool
	litter   []int64
}

// Erase removes an instance with all that it has, and returns it as it was last.
// cancel must send it machine.Erase, which is what checks the caller's right.
func (f *Files) Erase(ctx context.Context, cancel func() (*Record, error), by world.Session) (last *Record, _ error) {
	var r *removal
	err := f.store.retrying(ctx, func() (err error) {
		if last, err = cancel(); err != nil {
			return err
		}
		ctx := context.WithoutCancel(ctx) // so that a client which leaves cannot stop it half way
		r = &removal{layout: f.store.current.Load().layouts[last.Process.Name], now: time.Now()}
		err = pgx.BeginFunc(ctx, f.store.planned, func(tx pgx.Tx) error {
			rows, _ := tx.Query(ctx, "select instance_id, step from instance where instance_id = $1 and finished_at is not null", last.Instance)
			due, err := pgx.CollectRows(rows, pgx.RowToStructByPos[finished])
			if err != nil {
				return err
			}
			if err := r.run(ctx, tx, due); err != nil || len(r.ids) == 0 {
				return err
			}
			return author{by, "instanceErase"}.record(ctx, tx, audited{"process " + last.Process.Name, "instance " + last.Instance.String() + " erased"})
		})
		if err == nil && len(r.ids) == 0 {
			return errChanged // it was reopened
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	f.clearNow(ctx, r.litter)
	f.discardArchive(ctx, last.Process.Name, last.Instance) // a sweep may have begun one
	f.store.releaseVersions(ctx, r.versions)
	return last, nil
}

func (r *removal) run(ctx context.Context, tx pgx.Tx, due []finished) (err error) {
	if err := r.takeInstances(ctx, tx, due); err != nil || len(r.ids) == 0 {
		return err
	}
	rows, _ := tx.Query(ctx, `with unlinked as (delete from file_link where instance_id = any($1) returning file_id)
		insert into litter (file_id, in_blob, due) select file_id, in_blob, now() from file where file_id in (select file_id from unlinked) returning id`, r.ids)
	if r.litter, err = pgx.CollectRows(rows, pgx.RowTo[int64]); err != nil {
		return err
	}
	batch := &pgx.Batch{}
	dropUnheld(batch, r.litter)
	for _, table := range []string{string(r.layout.index), "large_value", "task", "viewer", "idempotency", "policy_run"} {
		batch.Queue("delete from "+table+" where instance_id = any($1)", r.ids)
	}
	batch.Queue(`delete from river_job where args @> any(array(select jsonb_build_object('instance', id) from unnest($1::bigint[]) id))`, r.ids)
	// Subscribers may not have read yet that a task has gone, so that much stays.
	batch.Queue(`update event set kind = $2, actor = '', data = 'null'
		where instance_id = any($1) and at > $3 and had is not null and (has @> had) is not true`, r.ids, machine.TaskRefreshed, r.now.Add(-traceLife))
	if err := tx.SendBatch(ctx, batch).Close(); err != nil {
		return err
	}
	return r.takeEvents(ctx, tx)
}

// takeInstances locks in the order of ids, as writers do.
func (r *removal) takeInstances(ctx context.Context, tx pgx.Tx, due []finished) error {
	ids, steps := make([]ident.ID, len(due)), make([]int64, len(due))
	for i, in := range due {
		ids[i], steps[i] = in.ID, in.Step
	}
	rows, _ := tx.Query(ctx, `with gone as (
			delete from instance where instance_id = any(array(
				select instance_id from instance i join unnest($1::bigint[], $2::bigint[]) n(instance_id, step) using (instance_id, step)
				order by instance_id for update of i))
			returning instance_id, version),
		former as (delete from former_version where instance_id = any(array(select instance_id from gone)) returning instance_id, version)
		select * from gone union all select * from former order by 1`, ids, steps)
	r.versions = map[versionKey]bool{}
	var id ident.ID
	var version int
	_, err := pgx.ForEachRow(rows, []any{&id, &version}, func() error {
		r.ids, r.versions[versionKey{r.layout.Name, version}] = append(r.ids, id), true
		return nil
	})
	r.ids = slices.Compact(r.ids)
	return err
}

func (r *removal) takeEvents(ctx context.Context, tx pgx.Tx) error {
	var instance, seq, newest, highest int64
	for {
		err := tx.QueryRow(ctx, `with gone as (
				delete from event where seq = any(array(
					select seq from event where instance_id = any($1) and (instance_id, seq) > ($2, $3) and not `+isTrace+` order by instance_id, seq limit $4))
				returning instance_id, seq)
			select instance_id, seq, max(seq) over () from gone order by 1 desc, 2 desc limit 1`, r.ids, instance, seq, eventBatch).Scan(&instance, &seq, &highest)
		if errors.Is(err, pgx.ErrNoRows) {
			_, err = tx.Exec(ctx, "update head set removed = $1 where removed < $1", newest)
			return err
		} else if err != nil {
			return err
		}
		newest = max(newest, highest)
	}
}

func sweepTraces(ctx context.Context, conn *pgx.Conn, now time.Time) error {
	for count := eventBatch; count == eventBatch; {
		err := conn.QueryRow(ctx, `with gone as (
				delete from event where seq = any(array(select seq from event where `+isTrace+` and at <= $1 order by at limit $2)) returning seq),
			noted as (update head set removed = (select max(seq) from gone) where removed < (select max(seq) from gone))
			select count(*) from gone`, now.Add(-traceLife), eventBatch).Scan(&count)
		if err != nil {
			return err
		}
	}
	return nil
}
