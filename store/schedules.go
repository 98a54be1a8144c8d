package store

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype/zeronull"
	"github.com/riverqueue/river"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/world"
)

// schedulePoll is how soon a node finds a run that is new, or that another node dropped.
const schedulePoll = 500 * time.Millisecond

// ErrNoSchedule refuses a schedule that is not deployed.
var ErrNoSchedule = &fault.Error{Code: fault.NotFound, Field: "name", Message: "there is no such schedule"}

// ScheduleState is a schedule, and where it stands.
type ScheduleState struct {
	*definition.Schedule
	// Since is when its rhythm was deployed, and Runs counts from then. Next and Last may be zero.
	Since, Next, Last time.Time
	Runs              int
	Paused            bool
}

// readSchedules returns errOutOfDate unless the rows belong to the snapshot's definitions.
func readSchedules(ctx context.Context, db querier, now *snapshot, rest string, args ...any) ([]ScheduleState, error) {
	rows, _ := db.Query(ctx, "select (select epoch from head), name, since, next_run, last_run, runs, paused from schedule "+rest, args...)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (s ScheduleState, _ error) {
		var epoch int64
		var name string
		if err := row.Scan(&epoch, &name, &s.Since, (*zeronull.Timestamptz)(&s.Next), (*zeronull.Timestamptz)(&s.Last), &s.Runs, &s.Paused); err != nil {
			return s, err
		}
		if s.Schedule = now.Shared.Schedules[name]; epoch != now.Epoch || s.Schedule == nil {
			return s, errOutOfDate
		}
		return s, nil
	})
}

// store writes the row, with the first run after a moment for its next.
func (s *ScheduleState) store(ctx context.Context, conn *pgx.Conn, after time.Time) error {
	plan, err := s.Plan(s.Since)
	if err != nil {
		return err
	}
	if s.Next = plan.Next(after, s.Runs); s.Paused {
		s.Next = time.Time{}
	}
	_, err = conn.Exec(ctx, `insert into schedule values ($1, $2, $3, $4, $5, $6)
		on conflict (name) do update set since = $2, next_run = $3, last_run = $4, runs = $5, paused = $6`,
		s.Name, s.Since, zeronull.Timestamptz(s.Next), zeronull.Timestamptz(s.Last), s.Runs, s.Paused)
	return err
}

// putSchedules leaves those alone whose timing has not changed. It must run
// before the log is locked, since a run locks its row first.
func (c *control) putSchedules(ctx context.Context, shared *definition.Shared) error {
	now, names := time.Now(), slices.Sorted(maps.Keys(shared.Schedules))
	for _, name := range names {
		s, was := ScheduleState{Schedule: shared.Schedules[name]}, c.world.Shared.Schedules[name]
		if was != nil && was.Timing == s.Timing {
			continue
		}
		err := c.QueryRow(ctx, "select since, next_run, last_run, runs, paused from schedule where name = $1 for update", name).
			Scan(&s.Since, (*zeronull.Timestamptz)(&s.Next), (*zeronull.Timestamptz)(&s.Last), &s.Runs, &s.Paused)
		if err != nil && !errors.Is(err, pgx.ErrNoRows) {
			return err
		}
		if was == nil || was.Rhythm != s.Rhythm {
			s.Since, s.Runs, s.Next = now, 0, s.At
		}
		after := now
		if !s.Next.IsZero() && !s.Next.After(now) { // what has come due meanwhile stays due
			after = s.Next.Add(-1)
		}
		if err := s.store(ctx, c.Conn(), after); err != nil {
			return err
		}
	}
	_, err := c.Exec(ctx, "delete from schedule where name <> all(coalesce($1::text[], '{}'))", names)
	return err
}

// addSchedules uses no job: River would take a minute to notice that a node had died with one.
func (e *effects) addSchedules(*river.Workers, map[string]river.QueueConfig) {
	ctx, cancel := context.WithCancel(context.Background())
	e.running.Go(func() {
		<-e.closed
		cancel()
	})
	e.running.Go(func() {
		for wait := schedulePoll; pause(ctx, wait) == nil; {
			wait = e.followSchedules(ctx)
		}
	})
}

// followSchedules raises what is due by both the node's clock and the database's, and returns how long to wait.
func (s *Store) followSchedules(ctx context.Context) time.Duration {
	if len(s.World().Shared.Schedules) == 0 {
		return schedulePoll
	}
	var next *time.Time
	var now time.Time
	err := s.internal.QueryRow(ctx, "select min(next_run), least(now(), $1) from schedule", time.Now()).Scan(&next, &now)
	if err != nil || next == nil { // the bus reports a database that is away
		return schedulePoll
	} else if next.After(now) {
		return min(next.Sub(now), schedulePoll)
	}
	if err := s.RaiseDue(ctx, now); err != nil && ctx.Err() == nil {
		slog.Error("a schedule could not be run, and is tried again", "error", err)
		return schedulePoll
	}
	return schedulePoll / 10
}

// RaiseDue runs each schedule that is due at the moment now once, however many
// runs it has missed. The row moves on in the transaction that logs the event,
// so any number of nodes may try, and one that dies leaves the run to the next.
func (s *Store) RaiseDue(ctx context.Context, now time.Time) (failures error) {
	for tried := []string{}; ; {
		var due []ScheduleState
		err := s.inGroup(ctx, s.internal, func(g *group) (err error) {
			due, err = readSchedules(ctx, g.conn, g.snapshot, "where next_run <= $1 and name <> all($2) order by next_run, name limit 1 for update skip locked", now, tried)
			if len(due) == 0 {
				return err
			}
			run := due[0]
			raise := machine.Raise{Scheduled: true, Data: map[string]any{"scheduledAt": run.Next}}
			run.Last, run.Runs = now, run.Runs+1
			if err := run.store(ctx, g.conn, now); err != nil {
				return err
			}
			return machine.Run(s.env(g.snapshot, nil), g, machine.NewTransient(g.Shared.Events[run.Name].Lineage, s.newID()), raise)
		})
		if failures = errors.Join(failures, err); len(due) == 0 {
			return failures
		}
		tried = append(tried, due[0].Name)
	}
}

// Schedules returns them all, by name.
func (s *Store) Schedules(ctx context.Context) (list []ScheduleState, _ error) {
	err := s.retrying(ctx, func() (err error) {
		list, err = readSchedules(ctx, s.planned, s.current.Load(), "order by name")
		return err
	})
	return list, err
}

// PauseSchedule stops a schedule, or lets it go on. What fell into the pause is not made up for.
func (s *Store) PauseSchedule(ctx context.Context, session world.Session, name string, paused bool) (state ScheduleState, _ error) {
	by, change := author{session, "scheduleResume"}, "resumed"
	if paused {
		by.action, change = "schedulePause", "paused"
	}
	err := s.inGroup(ctx, s.planned, func(g *group) error {
		// Locking first lets the read notice a deployment that it had to wait for.
		if _, err := g.conn.Exec(ctx, "select from schedule where name = $1 for update", name); err != nil {
			return err
		}
		found, err := readSchedules(ctx, g.conn, g.snapshot, "where name = $1", name)
		if err = cmp.Or(err, by.administers(g.World)); err != nil {
			return err
		} else if len(found) == 0 {
			return ErrNoSchedule
		}
		if state = found[0]; state.Paused == paused {
			return nil
		}
		after := time.Now()
		if state.Paused = paused; after.Before(state.Last) { // by another node's clock
			after = state.Last
		}
		if err := state.store(ctx, g.conn, after); err != nil {
			return err
		}
		return by.record(ctx, g.conn, audited{"schedule " + name, change})
	})
	return state, err
}
