package main

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

// statementRate returns how many statements a second a database gets, over the length of a run.
func (l *lab) statementRate(ctx context.Context, database string) (rate float64, _ error) {
	conn, err := pgx.Connect(ctx, l.url("postgres"))
	if err != nil {
		return 0, err
	}
	defer func() { _ = conn.Close(ctx) }()
	time.Sleep(time.Second) // for what came before to end
	if _, err := conn.Exec(ctx, "create extension if not exists pg_stat_statements; select pg_stat_statements_reset()"); err != nil {
		return 0, err
	}
	time.Sleep(*length)
	err = conn.QueryRow(ctx, "select coalesce(sum(calls), 0) from pg_stat_statements join pg_database d on d.oid = dbid where datname = $1", database).Scan(&rate)
	return rate / length.Seconds(), err
}
