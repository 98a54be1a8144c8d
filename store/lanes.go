package store

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"regexp"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/routeslip/routeslip/engine/bus"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
)

// Each policy has a lane, as have the listeners together. One node at a time
// takes a lane's pending rows in order, and deletes them in the transaction
// that stores what came of them. So each takes effect once, a node that dies
// leaves nothing half done, and a slow policy holds up only itself.
const (
	laneBatch = 200
	// laneTime is how long a batch may take before what it has done is committed.
	laneTime = 250 * time.Millisecond
	// lanePoll is how soon a node finds work that it has not written itself.
	lanePoll  = 250 * time.Millisecond
	laneSpace = lockSpace + 1
	lanePool  = 8
)

// followLanes works until ctx ends.
func (s *Store) followLanes(ctx context.Context, pool *pgxpool.Pool) {
	var working sync.WaitGroup
	defer working.Wait()
	var busy sync.Map
	ticker := time.NewTicker(lanePoll)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		case <-s.pending:
		}
		for _, lane := range s.dueLanes(ctx, pool) {
			if _, taken := busy.LoadOrStore(lane, true); !taken {
				working.Go(func() {
					defer busy.Delete(lane)
					s.drain(ctx, pool, lane)
				})
			}
		}
	}
}

func (s *Store) dueLanes(ctx context.Context, pool *pgxpool.Pool) (lanes []string) {
	now := s.current.Load()
	for _, p := range now.Shared.Policies {
		lanes = append(lanes, p.Name)
	}
	if len(now.Shared.Events) > 0 {
		lanes = append(lanes, "")
	}
	if lanes == nil {
		return nil
	}
	rows, _ := pool.Query(ctx, "select name from unnest($1::text[]) name where exists (select from pending where lane = name and due <= now() offset 0)", lanes)
	lanes, _ = pgx.CollectRows(rows, pgx.RowTo[string]) // the bus reports a database that is away
	return lanes
}

// drain halves a batch that fails until the cause stands alone, and then sets that aside as a failure.
func (s *Store) drain(ctx context.Context, pool *pgxpool.Pool, lane string) {
	for size, failure := laneBatch, ""; ctx.Err() == nil; {
		taken := 0
		err := s.inGroup(ctx, pool, func(g *group) (err error) {
			taken, err = g.takePending(lane, size, failure)
			return err
		})
		switch {
		case err == nil && taken == 0:
			return
		case err == nil:
			size, failure = min(2*size, laneBatch), ""
		case rolledBack(err) == "" && !errors.Is(err, errSplit) || failure != "":
			_ = pause(ctx, lanePoll) // the database is away, or cannot even store the failure
			return
		case taken > 1:
			size = taken / 2
		case unavailable(err):
			return
		default:
			slog.Error("an event could not be dealt with", "lane", lane, "error", err)
			size, failure = 1, "it could not be stored; the node's log has the cause"
		}
	}
}

// inGroup runs a group in a transaction of its own, again if it loses a race.
func (s *Store) inGroup(ctx context.Context, pool *pgxpool.Pool, run func(*group) error) error {
	var g *group
	err := s.retrying(ctx, func() error {
		return pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) (err error) {
			defer func() {
				if cause := recover(); cause != nil {
					err = fmt.Errorf("%w: %v\n%s", errSplit, cause, debug.Stack())
				}
			}()
			g = s.newGroup(ctx, tx.Conn())
			if err := run(g); err != nil || !g.dirty {
				return err
			}
			return g.write(ctx)
		})
	})
	if err == nil && g.dirty {
		g.announce()
	}
	return err
}

// pendingRow is a row of pending, with its event if that is still there.
type pendingRow struct {
	id, seq        int64
	due            string
	instance, wait ident.ID
	machine.Heard
}

// deletePending looks each row up by itself. As a join, it can be planned to go through the whole lane for each batch.
const deletePending = `delete from pending where ctid = any(array(
	select (select ctid from pending p where lane = $1 and p.due = n.due and p.id = n.id)
	from unnest($2::text[]::timestamptz[], $3::bigint[]) n(due, id)))`

// takePending returns how many rows it has dealt with, or has tried to. With a failure, that is all that comes of them.
func (g *group) takePending(lane string, size int, failure string) (taken int, _ error) {
	var ours bool
	var epoch int64
	if err := g.conn.QueryRow(g.ctx, "select pg_try_advisory_xact_lock($1, hashtext($2)), epoch from head", laneSpace, lane).Scan(&ours, &epoch); err != nil || !ours {
		return 0, err
	} else if epoch != g.Epoch {
		return 0, errOutOfDate
	}
	due, err := g.readPending(lane, size)
	var refs []ident.Ref
	for _, row := range due {
		if row.instance != 0 {
			refs = append(refs, ident.Ref{Instance: row.instance})
		}
	}
	if err == nil {
		err = g.read(g.ctx, usualTasksSQL, refs...)
	}
	var ids []int64
	var dues []string
	g.shared = len(due) > 1
	for began := time.Now(); err == nil && taken < len(due) && (taken == 0 || time.Since(began) < laneTime && g.bytes < maxGroupBytes); taken++ {
		ids, dues = append(ids, due[taken].id), append(dues, due[taken].due)
		if err = g.dealWith(lane, due[taken], failure); err != nil && rolledBack(err) == "" && Refusal(err) == nil {
			err = errors.Join(errSplit, err)
		}
	}
	if err != nil {
		return len(due), err
	}
	if taken > 0 {
		_, err = g.conn.Exec(g.ctx, deletePending, lane, dues, ids)
	}
	return taken, err
}

func (g *group) readPending(lane string, size int) (due []pendingRow, _ error) {
	rows, _ := g.conn.Query(g.ctx, `select p.id, p.due::text, p.seq, p.instance_id, p.wait_id, p.depth,
			coalesce(kind, ''), coalesce(at, now()), coalesce(process, ''), coalesce(e.instance_id, 0), coalesce(task_id, 0), coalesce(actor, ''), data
		from (select * from pending where lane = $1 and due <= now() order by due, id limit $2) p left join event e using (seq) order by due, id`, lane, size)
	var r pendingRow
	bytes := 0
	_, err := pgx.ForEachRow(rows, []any{&r.id, &r.due, &r.seq, &r.instance, &r.wait, &r.Depth, &r.Kind, &r.At, &r.Subject, &r.Ref.Instance, &r.Ref.Task, &r.Actor, (*[]byte)(&r.Data)}, func() error {
		if r.Cursor = bus.Cursor(r.seq).String(); bytes < maxGroupBytes {
			due, bytes = append(due, r), bytes+len(r.Data)
		}
		return nil
	})
	return due, err
}

func (g *group) dealWith(lane string, row pendingRow, failure string) error {
	env, e := g.store.env(g.snapshot, nil), g.entries[row.instance]
	var command machine.Command
	switch policy := g.Shared.Transient(lane); {
	case row.seq != 0 && row.Kind == "" || row.instance != 0 && e == nil || lane != "" && policy == nil: // it has been removed since
		return nil
	case lane != "" && row.seq != 0:
		react := machine.React{Trigger: machine.Trigger{Heard: row.Heard}, Error: failure}
		if e != nil {
			in, err := g.supply(g.ctx, e, &machine.Need{Fields: namedIn(policy.Newest.Source, e.after)})
			if err != nil {
				return err
			}
			react.Folio, react.Originator, react.Data = in.Folio, in.Originator, in.Data
		}
		return machine.Run(env, g, machine.NewTransient(policy, g.store.newID()), react)
	case failure != "":
		command = machine.Abandon{Wait: row.wait, Error: failure}
	case lane == "":
		command = machine.Hear{Wait: row.wait, Heard: row.Heard}
	default:
		command = machine.Tick{Alarm: e.after.Flow.Alarm}
	}
	return machine.Run(env, g, e.after, command)
}

// wholeData finds at least each use of data that names no field, as in ${data} or Object.keys(data).
var wholeData = regexp.MustCompile(`data[^.\w]`)

// namedIn returns the fields that are stored apart, and that a definition may use.
func namedIn(source string, in *machine.Instance) (fields []string) {
	for name, v := range in.Data {
		if v == (machine.Unloaded{}) && (strings.Contains(source, name) || wholeData.MatchString(source)) {
			fields = append(fields, name)
		}
	}
	return fields
}
