package store

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/store/sqlb"
)

// A view can be changed only while no report reads it, and a report may take an
// hour. So a deployment waits for none. What the views may show is decided by
// the functions reported and reported_field, which are replaced with no lock;
// the planner folds them away. A view that was in use gets its new columns from catchUpViews.

const (
	// New reports on a view queue while a change waits for it, so it gives up soon.
	deployViewWait  = 100 * time.Millisecond
	catchUpViewWait = 500 * time.Millisecond
	catchUpInterval = time.Second
)

// putViews makes the schema reporting follow the catalog.
func (c *control) putViews(ctx context.Context, catalog definition.Catalog) error {
	return viewWriter{c.Tx, deployViewWait}.putAll(ctx, catalog)
}

// viewWriter changes views in a transaction, while its node holds deployLock.
type viewWriter struct {
	pgx.Tx
	wait time.Duration
}

// viewRecord is a row of report_view.
type viewRecord struct {
	Name, Process string
	Columns       map[string]string
	Digest        string
	// Exists is false if the view is gone, or a user has put their own in its place.
	Exists bool
}

func (w viewWriter) exec(ctx context.Context, statements sqlb.SQL) error {
	return w.Conn().PgConn().Exec(ctx, string(statements)).Close()
}

// try undoes what do did if it fails, and leaves the transaction usable.
func (w viewWriter) try(ctx context.Context, do func() error) error {
	return pgx.BeginFunc(ctx, w.Tx, func(pgx.Tx) error { return do() })
}

func (w viewWriter) putAll(ctx context.Context, catalog definition.Catalog) error {
	// The planner calls reported_field for each column. It would read an SQL function's
	// whole body for each call, and reads this one once. Its names resolve by the reader's search path, so all are qualified.
	processes, fields := reportedKeys(catalog)
	set, _ := json.Marshal(fields)
	err := w.exec(ctx, `create or replace function routeslip.reported(key text) returns boolean language sql immutable parallel safe
		return key = any(`+sqlb.Literal(sqlb.Array(processes))+`::text[]);
		create or replace function routeslip.reported_field(key text) returns boolean language plpgsql immutable parallel safe
		as `+sqlb.Literal(string("begin return "+sqlb.Literal(string(set))+"::pg_catalog.jsonb operator(pg_catalog.?) key; end"))+`;
		set local lock_timeout = `+sqlb.Int(int(w.wait.Milliseconds())))
	if err != nil {
		return err
	}
	rows, _ := w.Query(ctx, `select name, process, columns, digest, exists (
			select from pg_class c join pg_rewrite r on r.ev_class = c.oid join pg_depend d on d.classid = r.tableoid and d.objid = r.oid
			where c.relnamespace = to_regnamespace('reporting') and c.relname = v.name::name and c.relkind = 'v'
				and d.refclassid = 'pg_proc'::regclass and d.refobjid = 'routeslip.reported(text)'::regprocedure)
		from report_view v order by name`)
	records, err := pgx.CollectRows(rows, pgx.RowToStructByPos[viewRecord])
	if err != nil {
		return err
	}
	err = w.try(ctx, func() error {
		return w.exec(ctx, `do $$ begin
			if to_regnamespace('reporting') is null then create schema reporting; end if;
			if not (has_schema_privilege('reporting', 'usage') and has_schema_privilege('reporting', 'create')) then
				raise insufficient_privilege using message = 'permission denied for schema reporting';
			end if; end $$`)
	})
	switch {
	case rolledBack(err) != "":
		slog.Warn("the SQL views are not kept: make a schema reporting in which this database role has USAGE and CREATE, and restart or deploy", "error", err)
	case err != nil:
		return err
	default:
		for _, v := range planViews(catalog, records) {
			if err := w.put(ctx, v); err != nil {
				return err
			}
		}
	}
	return w.exec(ctx, "set local lock_timeout to default")
}

// put fails only if the transaction does. A view that cannot be made stops no deployment.
func (w viewWriter) put(ctx context.Context, v reportView) error {
	digest := fmt.Sprintf("%x", sha256.Sum256([]byte(v.definition(v.columns))))
	if v.stored.Exists && v.stored.Digest == digest && !v.obsolete {
		return nil
	}
	var remains bool
	err := w.try(ctx, func() (err error) {
		remains, err = w.write(ctx, v)
		return err
	})
	switch code := rolledBack(err); {
	case code == codeLockTimeout || code == codeDeadlock:
		_, err = w.Exec(ctx, "update report_view set digest = '' where name = $1", v.name)
	case code != "":
		slog.Warn("cannot make an SQL view; whatever has its name is left as it is", "view", "reporting."+v.name, "error", err)
		_, err = w.Exec(ctx, "update report_view set digest = 'failed' where name = $1", v.name)
	case err != nil:
	case remains:
		_, err = w.Exec(ctx, `insert into report_view values ($1, $2, $3, $4)
			on conflict (name) do update set process = $2, columns = $3, digest = $4`, v.name, v.process, v.fieldColumns(), digest)
	default:
		_, err = w.Exec(ctx, "delete from report_view where name = $1", v.name)
	}
	return err
}

// catchUpViews does what putViews does, unless a deployment is under way.
func (s *Store) catchUpViews(ctx context.Context) error {
	return pgx.BeginFunc(ctx, s.planned, func(tx pgx.Tx) error {
		var locked bool
		if err := tx.QueryRow(ctx, "select pg_try_advisory_xact_lock($1, $2)", lockSpace, deployLock).Scan(&locked); err != nil || !locked {
			return err
		}
		return s.putCurrentViews(ctx, tx)
	})
}

// putCurrentViews is for the holder of deployLock.
func (s *Store) putCurrentViews(ctx context.Context, tx pgx.Tx) error {
	if err := s.Sync(ctx); err != nil {
		return err
	}
	return viewWriter{tx, catchUpViewWait}.putAll(ctx, s.World().Catalog)
}

// startViews makes the views, and from then on finishes what deployments on any node leave behind.
func (s *Store) startViews(ctx context.Context) {
	if err := s.catchUpViews(ctx); err != nil {
		slog.Warn("cannot bring the SQL views up to date", "error", err)
	}
	s.running.Go(func() {
		ctx := context.Background()
		for settled := int64(0); ; {
			select {
			case <-s.closed:
				return
			case <-time.After(catchUpInterval):
			}
			generation, behind := s.World().Generation, false
			if generation == settled || s.planned.QueryRow(ctx, "select exists (select from report_view where digest = '')").Scan(&behind) != nil {
				continue
			}
			if !behind {
				settled = generation
			} else if err := s.catchUpViews(ctx); err != nil {
				slog.Warn("cannot bring the SQL views up to date", "error", err)
			}
		}
	})
}
