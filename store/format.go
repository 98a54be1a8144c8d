package store

import (
	"context"
	"fmt"
	"io/fs"
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/routeslip/routeslip/engine/fault"
)

// Format names the layout of a database by its last migrations: our own, and those of River's tables.
type Format struct{ Own, Jobs int64 }

func (f Format) String() string { return fmt.Sprintf("%d.%d", f.Own, f.Jobs) }

func (f Format) array() []int64 { return []int64{f.Own, f.Jobs} }

// KnownFormat returns the format to which this release migrates.
var KnownFormat = sync.OnceValue(func() Format {
	// All of this is built in, so nothing can fail.
	names, _ := fs.Glob(migrations, "migrations/*.sql")
	own, _ := goose.NumericComponent(names[len(names)-1])
	migrator, _ := rivermigrate.New(riverpgxv5.New(nil), nil)
	jobs := migrator.AllVersions()
	return Format{own, int64(jobs[len(jobs)-1].Version)}
})

// storedFormat is zero for an empty database.
func storedFormat(ctx context.Context, conn *pgx.Conn) (stored Format, _ error) {
	var hasOwn, hasJobs bool
	err := conn.QueryRow(ctx, "select to_regclass('routeslip.migration') is not null, to_regclass('routeslip.river_migration') is not null").Scan(&hasOwn, &hasJobs)
	if err == nil && hasOwn {
		err = conn.QueryRow(ctx, "select coalesce(max(version_id), 0) from routeslip.migration").Scan(&stored.Own)
	}
	if err == nil && hasJobs {
		err = conn.QueryRow(ctx, "select coalesce(max(version), 0) from routeslip.river_migration").Scan(&stored.Jobs)
	}
	return stored, err
}

// refuseNewer goes before any migration. Neither goose nor River minds versions that it does not know.
func refuseNewer(stored Format) error {
	if known := KnownFormat(); stored.Own > known.Own || stored.Jobs > known.Jobs {
		return fmt.Errorf("the database has format %s, but this release knows only format %s, and has changed nothing: upgrade Routeslip", stored, known)
	}
	return nil
}

// ErrSuperseded ends a node that was running when a later release came to its database.
var ErrSuperseded = fault.New(fault.Unavailable, "a later release has begun to migrate the database, so this node can no longer use it: upgrade Routeslip")

// announceFormat goes before any migration too. The new epoch makes the next write
// of a running node fail, and its Sync then finds the format. If a migration never
// came about, the next node of the earlier release to start takes the word back.
func announceFormat(ctx context.Context, conn *pgx.Conn, stored Format) error {
	if stored.Own < formatColumnSince {
		return nil
	}
	return pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error {
		raised, err := tx.Exec(ctx, "update routeslip.head set format = $1, epoch = epoch + 1 where format > $1 or $2", KnownFormat().array(), stored != KnownFormat())
		if err == nil && raised.RowsAffected() > 0 { // wait for the writes in flight
			_, err = tx.Exec(ctx, "select routeslip.lock_log(epoch) from routeslip.head")
		}
		return err
	})
}

// formatColumnSince is the migration that adds head.format.
const formatColumnSince = 15

// Superseded gives a value once Sync has failed with ErrSuperseded.
func (s *Store) Superseded() <-chan struct{} { return s.superseded }
