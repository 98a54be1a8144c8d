package store

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"log/slog"

	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
)

//go:embed migrations/*.sql
var migrations embed.FS

// The advisory locks of Routeslip share a first key. The log's is in lock_log.
const (
	lockSpace   = 1919904885
	migrateLock = 2
	deployLock  = 3
)

func (s *Store) migrate(ctx context.Context) error {
	conn, err := s.connect(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }() // which frees the lock
	if encoding := conn.PgConn().ParameterStatus("server_encoding"); encoding != "UTF8" {
		return fmt.Errorf("the database must have the encoding UTF8, not %s", encoding)
	}
	if _, err := conn.Exec(ctx, "select pg_advisory_lock($1, $2)", lockSpace, migrateLock); err != nil {
		return err
	}
	if err := refuseNewer(ctx, conn); err != nil {
		return err
	}
	// "if not exists" would need the right to create schemas even when it does.
	const createSchema = `do $$ begin if to_regnamespace('routeslip') is null then create schema routeslip; end if; end $$`
	if _, err := conn.Exec(ctx, createSchema); err != nil {
		return fmt.Errorf("creating the schema routeslip: %w", err)
	}
	config := s.poolConfig.ConnConfig.Copy()
	config.RuntimeParams["search_path"] = "routeslip"
	db := stdlib.OpenDB(*config)
	defer func() { _ = db.Close() }()
	files, _ := fs.Sub(migrations, "migrations")
	provider, err := goose.NewProvider(goose.DialectPostgres, db, files, goose.WithTableName("routeslip.migration"))
	if err != nil {
		return err
	}
	if _, err := provider.Up(ctx); err != nil {
		return err
	}
	pool, err := openPool(ctx, s.poolConfig, 2, "")
	if err != nil {
		return err
	}
	defer pool.Close()
	jobs, err := rivermigrate.New(riverpgxv5.New(pool), &rivermigrate.Config{Schema: "routeslip", Logger: slog.New(slog.DiscardHandler)})
	if err == nil {
		_, err = jobs.Migrate(ctx, rivermigrate.DirectionUp, nil)
	}
	return err
}
