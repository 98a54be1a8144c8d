package store

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
)

const (
	sweepInterval = time.Minute
	// sweepTimeout leaves time to archive large files. The next sweep goes on where one was cut off.
	sweepTimeout = time.Hour
	// sweepBatch is how many instances or files go together.
	sweepBatch = 100
)

type sweepJob struct{}

func (sweepJob) Kind() string { return sweepKind }

var periodicSweep = river.NewPeriodicJob(river.PeriodicInterval(sweepInterval), func() (river.JobArgs, *river.InsertOpts) {
	return sweepJob{}, &river.InsertOpts{Queue: sweepKind, MaxAttempts: 1}
}, &river.PeriodicJobOpts{RunOnStart: true})

type sweeper struct {
	river.WorkerDefaults[sweepJob]
	files *Files
}

func (*sweeper) Timeout(*river.Job[sweepJob]) time.Duration { return sweepTimeout }

func (s *sweeper) Work(ctx context.Context, _ *river.Job[sweepJob]) error {
	if err := s.files.Sweep(ctx, time.Now()); err != nil && ctx.Err() == nil {
		slog.Error("some of what has had its time could not be removed, and waits for the next sweep", "error", err)
	}
	return nil
}

// Sweep removes what has had its time at the moment now. One runs at a time, on all nodes together.
func (f *Files) Sweep(ctx context.Context, now time.Time) error {
	conn, unlock, err := f.store.lock(ctx, sweepLock)
	if err != nil {
		return err
	}
	defer unlock()
	if err := f.store.Sync(ctx); err != nil {
		return err
	}
	err = f.store.sweepLog(ctx, conn, now)
	for _, process := range f.store.World().Catalog.Sorted() {
		err = errors.Join(err, f.sweepInstances(ctx, conn, process.Name, now))
	}
	return errors.Join(err, f.sweepLitter(ctx, conn, now), sweepTraces(ctx, conn, now))
}

// sweepLitter passes over what it cannot clear, and returns the last such failure.
func (f *Files) sweepLitter(ctx context.Context, conn *pgx.Conn, now time.Time) (failure error) {
	for after := int64(0); ; {
		rows, _ := conn.Query(ctx, "select id from litter where due <= $1 and id > $2 order by id limit $3", now, after, sweepBatch)
		litter, err := pgx.CollectRows(rows, pgx.RowTo[int64])
		if err != nil || len(litter) == 0 {
			return errors.Join(failure, err)
		}
		if err := f.clear(ctx, litter); err != nil {
			failure = err
		}
		after = litter[len(litter)-1]
	}
}
