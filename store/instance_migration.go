package store

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/engine/world"
)

// migrationBatch is how many instances move in one transaction.
const migrationBatch = 1000

// Unmapped is the refusal of one instance, which stopped a migration.
type Unmapped struct {
	Instance ident.ID
	Refusal  *fault.Error
	// Moved counts those that had moved by then. It is zero unless the instance changed after its check.
	Moved int
}

func (u *Unmapped) Error() string { return fmt.Sprintf("instance %s: %v", u.Instance, u.Refusal) }

// InstancesOn returns the instances on a version, for a caller who manages its process.
func (v *View) InstancesOn(ctx context.Context, process string, version int64, finished bool) ([]ident.ID, error) {
	if err := v.refresh(ctx); err != nil {
		return nil, err
	}
	if err := v.Require(ctx, process); err != nil {
		return nil, err
	}
	l := v.layouts[process]
	if !l.Access().Manages(v.User) {
		return nil, fault.New(fault.Forbidden, "only those who manage all of %s may migrate a whole version", process)
	}
	if version < 1 || version >= int64(l.Newest.Number) {
		return nil, fault.Input("fromVersion", "must be a version before the newest, which is %d", l.Newest.Number)
	}
	sql := "select instance_id from " + l.index + " where version = $1 and ($2 or state not in ('COMPLETED', 'CANCELLED')) order by 1"
	rows, _ := v.store.planned.Query(ctx, string(sql), version, finished)
	return pgx.CollectRows(rows, pgx.RowTo[ident.ID])
}

// Migrate moves instances to the newest version, once all have proved that they
// can. It returns the first page of them as they are then, or would be.
func (s *Store) Migrate(ctx context.Context, session world.Session, ids []ident.ID, command machine.Migrate, dryRun bool) ([]*Record, error) {
	if dryRun || len(ids) > migrationBatch {
		if records, err := s.migrateAll(ctx, session, ids, command, true); dryRun || err != nil {
			return records, err
		}
	}
	return s.migrateAll(ctx, session, ids, command, false)
}

func (s *Store) migrateAll(ctx context.Context, session world.Session, ids []ident.ID, command machine.Migrate, dryRun bool) (records []*Record, _ error) {
	left, moved := map[versionKey]bool{}, 0
	defer func() { s.releaseVersions(ctx, left) }()
	for batch := range slices.Chunk(ids, migrationBatch) {
		requests := make([]*request, len(batch))
		for i, id := range batch {
			requests[i] = &request{Write: Write{Ref: ident.Ref{Instance: id}, Command: command}, session: session}
		}
		err := s.retrying(ctx, func() error {
			return pgx.BeginFunc(ctx, s.pinned, func(tx pgx.Tx) error {
				// So many together would always lose to someone, if they were not locked first.
				if _, err := tx.Exec(ctx, "select from instance where instance_id = any($1) and not $2 order by instance_id for update", batch, dryRun); err != nil {
					return err
				}
				return s.migrateTogether(ctx, tx, requests, dryRun, left)
			})
		})
		s.signal()
		if unmapped, ok := errors.AsType[*Unmapped](err); ok && !dryRun {
			unmapped.Moved = moved
		}
		if err != nil {
			return nil, err
		}
		moved += len(batch)
		for _, r := range requests[:min(len(requests), query.MaxPageSize-len(records))] {
			records = append(records, r.record)
		}
	}
	return records, nil
}

// migrateTogether is commit for requests that stand or fall together. It adds the versions that they leave to left.
func (s *Store) migrateTogether(ctx context.Context, tx pgx.Tx, requests []*request, dryRun bool, left map[versionKey]bool) (err error) {
	g := s.newGroup(ctx, tx.Conn())
	g.dryRun = dryRun
	if err := g.prepare(requests); err != nil {
		return err
	}
	for _, r := range requests {
		r.record, err = g.run(r)
		if refusal, ok := errors.AsType[*fault.Error](err); ok {
			return &Unmapped{Instance: r.Ref.Instance, Refusal: refusal}
		} else if err != nil {
			return err
		}
	}
	if dryRun || !g.dirty {
		return nil
	}
	for _, e := range g.entries {
		if e.migrated() {
			left[versionKey{e.before.Process, e.before.Version}] = true
		}
	}
	return g.write(ctx)
}

// retrying runs a transaction again for as long as it loses to others.
func (s *Store) retrying(ctx context.Context, attempt func() error) (err error) {
	for range maxAttempts {
		err = attempt()
		if code := rolledBack(err); code == codeOutOfDate {
			if err := s.Sync(ctx); err != nil {
				return err
			}
		} else if !slices.Contains(lostRace, code) {
			break
		}
	}
	return err
}
