package store

import (
	"context"
	"fmt"
	"io/fs"

	"github.com/jackc/pgx/v5"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
)

// Format names the layout of a database by its last migrations: our own, and those of River's tables.
type Format struct{ Own, Jobs int64 }

func (f Format) String() string { return fmt.Sprintf("%d.%d", f.Own, f.Jobs) }

// KnownFormat returns the format to which this release migrates.
func KnownFormat() Format {
	// All of this is built in, so nothing can fail.
	names, _ := fs.Glob(migrations, "migrations/*.sql")
	own, _ := goose.NumericComponent(names[len(names)-1])
	migrator, _ := rivermigrate.New(riverpgxv5.New(nil), nil)
	jobs := migrator.AllVersions()
	return Format{own, int64(jobs[len(jobs)-1].Version)}
}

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
func refuseNewer(ctx context.Context, conn *pgx.Conn) error {
	stored, err := storedFormat(ctx, conn)
	if known := KnownFormat(); stored.Own > known.Own || stored.Jobs > known.Jobs {
		return fmt.Errorf("the database has format %s, but this release knows only format %s, and has changed nothing: upgrade Routeslip", stored, known)
	}
	return err
}
