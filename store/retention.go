package store

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/routeslip/routeslip/engine/ident"
)

// mailGrace is how long after its end an instance stays for mail that is still to be sent, and for policies.
const mailGrace = 24 * time.Hour

// expiredSQL needs no index of its own: what ended before a moment began before it, and ids are times.
const expiredSQL = `select instance_id, step from instance i
	where process = $1 and instance_id > $2 and instance_id < $3 and finished_at <= $4
		and (finished_at <= $5 or i.instance_id not in (select instance_id from pending union all select instance_id from policy_run) and not exists (
			select from river_job where args @> jsonb_build_object('instance', i.instance_id) and kind = $6 and finalized_at is null offset 0))
	order by instance_id limit $7`

// sweepInstances archives and removes those of a process that are past their
// time. It passes over one that it cannot archive, and returns the last such failure.
func (f *Files) sweepInstances(ctx context.Context, conn *pgx.Conn, process string, now time.Time) (failure error) {
	versions := map[versionKey]bool{}
	defer func() { f.store.releaseVersions(ctx, versions) }()
	for after := ident.ID(0); ; {
		// A deployment may lengthen the time while a long sweep runs.
		l := f.store.current.Load().layouts[process]
		if l == nil || l.Newest.Retain == nil {
			return failure
		}
		keep := l.Newest.Retain
		ended := now.UTC().AddDate(0, -keep.Months, -keep.Days).Add(-keep.Clock)
		rows, _ := conn.Query(ctx, expiredSQL, process, after, ident.FirstAt(ended), ended, now.Add(-mailGrace), mailKind, sweepBatch)
		due, err := pgx.CollectRows(rows, pgx.RowToStructByPos[finished])
		if err != nil || len(due) == 0 {
			return errors.Join(failure, err)
		}
		after = due[len(due)-1].ID
		due = slices.DeleteFunc(due, func(in finished) bool {
			err := f.archive(ctx, conn, process, in.ID)
			if err != nil {
				failure = fmt.Errorf("archiving instance %s: %w", in.ID, err)
				f.discardArchive(ctx, process, in.ID)
			}
			return err != nil
		})
		r := &removal{layout: l, now: now}
		if err := pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error { return r.run(ctx, tx, due) }); err != nil {
			return errors.Join(failure, err)
		}
		for _, in := range due {
			if !slices.Contains(r.ids, in.ID) { // it was reopened, changed or erased meanwhile
				f.discardArchive(ctx, process, in.ID)
			}
		}
		maps.Copy(versions, r.versions)
		f.clearNow(ctx, r.litter)
	}
}
