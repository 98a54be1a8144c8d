package store

import (
	"cmp"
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

func (s *Store) migrate(ctx context.Context) error {
	conn, unlock, err := s.lock(ctx, migrateLock)
	if err != nil {
		return err
	}
	defer unlock()
	if encoding := conn.PgConn().ParameterStatus("server_encoding"); encoding != "UTF8" {
		return fmt.Errorf("the database must have the encoding UTF8, not %s", encoding)
	}
	stored, err := storedFormat(ctx, conn)
	if err = cmp.Or(refuseNewer(stored), err); err != nil {
		return err
	}
	if err := announceFormat(ctx, conn, stored); err != nil {
		return err
	}
	// "if not exists" would need the right to create schemas even when it does.
	const createSchema = `do $$ begin if to_regnamespace('routeslip') is null then create schema routeslip; end if; end $$`
	if _, err := conn.Exec(ctx, createSchema); err != nil {
		return fmt.Errorf("creating the schema routeslip: %w", err)
	}
	pool := s.primary.Pool(2, longSettings, 0)
	defer pool.Close()
	db := stdlib.OpenDBFromPool(pool)
	defer func() { _ = db.Close() }()
	files, _ := fs.Sub(migrations, "migrations")
	provider, err := goose.NewProvider(goose.DialectPostgres, db, files, goose.WithTableName("routeslip.migration"))
	if err != nil {
		return err
	}
	if _, err := provider.Up(ctx); err != nil {
		return err
	}
	jobs, err := rivermigrate.New(riverpgxv5.New(pool), &rivermigrate.Config{Schema: "routeslip", Logger: slog.New(slog.DiscardHandler)})
	if err == nil {
		_, err = jobs.Migrate(ctx, rivermigrate.DirectionUp, nil)
	}
	return err
}
