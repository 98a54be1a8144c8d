package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"

	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/query"
)

// callAttempts bounds those of a call to a database that cannot be reached.
const callAttempts = 6

// callJob runs a method of a table in another database.
type callJob struct{ machine.Call }

func (callJob) Kind() string { return callKind }

// callOutcome is what an attempt at a write has come to: an Error, or a Row that
// stands if its transaction commits. It is kept with the job before anything follows from it.
type callOutcome struct {
	Commit foreignCommit
	Row    map[query.Property]json.RawMessage
	Error  string
}

// keep fails for an attempt that another has replaced, so that only one of them takes effect.
func (e *effects) keep(ctx context.Context, j *river.Job[callJob], o callOutcome) error {
	kept, err := e.pool.Exec(ctx, "update river_job set metadata = metadata || jsonb_build_object('outcome', $3::text) where id = $1 and attempt = $2 and state = 'running'",
		j.ID, j.Attempt, jsonText(o))
	if err == nil && kept.RowsAffected() == 0 {
		return errors.New("another attempt has taken over")
	}
	return err
}

// outcomeOf returns that of an earlier attempt, or nil if none has taken effect.
func (e *effects) outcomeOf(ctx context.Context, j *river.Job[callJob]) (o *callOutcome, _ error) {
	var kept struct{ Outcome string }
	if err := json.Unmarshal(j.Metadata, &kept); err != nil || kept.Outcome == "" {
		return nil, err
	}
	if err := json.Unmarshal([]byte(kept.Outcome), &o); err != nil || o.Error != "" {
		return o, err
	}
	committed, err := e.happened(ctx, o.Commit)
	if errors.Is(err, errInDoubt) {
		return &callOutcome{Error: err.Error()}, nil
	} else if !committed {
		return nil, err
	}
	return o, nil
}

func (e *effects) call(ctx context.Context, j *river.Job[callJob]) error {
	call := j.Args.Call
	if e.World().Shared.Objects[call.Object] == nil { // another node may have just deployed it
		if err := e.Sync(ctx); err != nil {
			return err
		}
	}
	now := e.current.Load()
	if now.Shared.Objects[call.Object] == nil {
		return e.tell(call.Instance, machine.Finish{Wait: call.Wait, Error: call.Object + " is no longer deployed"})
	}
	w := e.callWriter(now, call, nil)
	earlier, err := e.outcomeOf(ctx, j)
	if err != nil {
		return err
	}
	finish := &machine.Finish{Wait: call.Wait}
	if earlier == nil {
		finish, err = e.attemptCall(ctx, j, w)
	} else if finish.Error = earlier.Error; earlier.Error == "" {
		finish.Result = w.decode(func(column query.Property) []byte { return earlier.Row[column] })
	}
	if err != nil {
		return err
	}
	return e.tell(call.Instance, *finish)
}

// attemptCall returns the answer, or an error if there must be another attempt.
func (e *effects) attemptCall(ctx context.Context, j *river.Job[callJob], w *rowWriter) (*machine.Finish, error) {
	var result any
	var written foreignWrite
	var unkept error
	writes, ready := w.writes(), false
	pool, failure := e.database(w.object.Connection)
	if failure == nil {
		failure = pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) (err error) {
			if w.db = tx; !writes {
				result, err = w.call(ctx)
				return err
			}
			row, err := w.write(ctx)
			if err != nil {
				return err
			}
			written, unkept = e.keepWrite(ctx, j, tx, w, row)
			result, ready = w.decode(row.JSON), true
			return unkept
		})
	}
	switch {
	case failure == nil:
		_ = e.afterCommit(ctx, written) // or its job does it
	case unkept != nil || ctx.Err() != nil || ready && rolledBack(failure) == "": // the last may have committed
		return nil, failure
	case mayPass(failure) && attemptsOf(j.JobRow) < callAttempts:
		return nil, fmt.Errorf("%w: %w", errAway, failure)
	}
	finish := w.finish(ctx, pool, j.Args.Call, result, failure)
	if writes && failure != nil {
		return finish, e.keep(ctx, j, callOutcome{Error: finish.Error})
	}
	return finish, nil
}

func (e *effects) keepWrite(ctx context.Context, j *river.Job[callJob], tx pgx.Tx, w *rowWriter, row *Row) (foreignWrite, error) {
	written, err := e.beforeCommit(ctx, tx, w)
	if err != nil {
		return written, err
	}
	outcome := callOutcome{Commit: written.foreignCommit, Row: map[query.Property]json.RawMessage{}}
	for _, column := range w.columns() {
		if cell := row.JSON(column); len(cell) > 0 {
			outcome.Row[column] = cell
		}
	}
	return written, e.keep(ctx, j, outcome)
}

func mayPass(failure error) bool {
	return unavailable(failure) || errors.Is(failure, ErrNoConnection)
}
