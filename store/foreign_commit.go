package store

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"

	"github.com/routeslip/routeslip/engine/machine"
)

// A write to another database cannot commit with anything in Routeslip's own.
// So the number of its transaction is stored here before it commits there, and
// whoever takes over after a crash asks that database what became of it.

// lastCrash changes when a server crashes or another takes its place. Only then can a transaction's number be given out again.
const lastCrash = "coalesce(extract(epoch from pg_stat_get_bgwriter_stat_reset_time()), 0)::text"

var (
	errInDoubt    = errors.New("its database crashed during the write: look whether the row was written before you retry")
	errCommitting = errors.New("the transaction of an earlier attempt is still open")
)

// foreignCommit names a transaction of another database.
type foreignCommit struct {
	Connection string `json:"connection"`
	Number     int64  `json:"number"`
	Crash      string `json:"crash"`
}

// happened reports whether the transaction has committed. Its error may be errInDoubt.
func (s *Store) happened(ctx context.Context, c foreignCommit) (bool, error) {
	pool, err := s.database(c.Connection)
	if err != nil {
		return false, err
	}
	var status, crash string
	err = pool.QueryRow(ctx, "select coalesce(txid_status($1), 'forgotten'), "+lastCrash, c.Number).Scan(&status, &crash)
	switch {
	case rolledBack(err) == codeBadParameter || status == "aborted": // the first is for a number that a crash has taken back
		return false, nil
	case err != nil:
		return false, err
	case status == "in progress":
		return false, errCommitting
	case status != "committed" || crash != c.Crash:
		return false, errInDoubt
	}
	return true, nil
}

// changeJob logs the event of a write to another database, if the node that wrote could not.
type changeJob struct {
	Commit foreignCommit `json:"commit"`
	// Event is JSON, and as text so that jsonb leaves it as it is.
	Event string `json:"event"`
}

func (changeJob) Kind() string { return "change" }

// foreignWrite is a write that is about to commit, or has.
type foreignWrite struct {
	foreignCommit
	event *machine.Event // or nil
	job   int64
}

// beforeCommit is the last step in the transaction of a write to another database.
func (s *Store) beforeCommit(ctx context.Context, tx pgx.Tx, w *rowWriter) (f foreignWrite, _ error) {
	f.Connection, f.event = w.object.Connection, w.event
	if err := tx.QueryRow(ctx, "select txid_current(), "+lastCrash).Scan(&f.Number, &f.Crash); err != nil || f.event == nil {
		return f, err
	}
	backstop := changeJob{f.foreignCommit, jsonText(f.event)}
	err := s.internal.QueryRow(ctx, "insert into river_job (kind, queue, args, scheduled_at, max_attempts) values ($1, $2, $3::text::jsonb, $4, $5) returning id",
		backstop.Kind(), callKind, jsonText(backstop), time.Now().Add(jobLease), endlessly).Scan(&f.job)
	return f, err
}

func jsonText(v any) string {
	text, _ := json.Marshal(v)
	return string(text)
}

// afterCommit logs the write's event in the transaction that removes its job, so that it is logged once.
func (s *Store) afterCommit(ctx context.Context, f foreignWrite) error {
	if f.event == nil {
		return nil
	}
	return s.inGroup(ctx, s.internal, func(g *group) error {
		removed, err := g.conn.Exec(ctx, "delete from river_job where id = $1", f.job)
		g.events, g.dirty = []machine.Event{*f.event}, removed.RowsAffected() > 0
		return err
	})
}

func (e *effects) logChange(ctx context.Context, j *river.Job[changeJob]) error {
	committed, err := e.happened(ctx, j.Args.Commit)
	if errors.Is(err, errInDoubt) {
		slog.Warn("another database crashed during a write, which gets no event", "connection", j.Args.Commit.Connection)
		return nil
	}
	f := foreignWrite{job: j.ID}
	if committed {
		err = json.Unmarshal([]byte(j.Args.Event), &f.event)
	}
	if err != nil {
		return err
	}
	return e.afterCommit(ctx, f)
}
