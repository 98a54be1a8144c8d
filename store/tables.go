package store

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/store/sqlb"
)

// fillBatch is how many instances one transaction of a fill locks.
const fillBatch = 1000

// builder changes the tables of processes while work goes on. Each step can be
// interrupted and run again.
type builder struct {
	store *Store
	conn  *pgx.Conn
}

// build makes the tables of next complete. old is what serves now, or nil.
func (b builder) build(ctx context.Context, old, next *layout) error {
	if old == nil {
		return b.create(ctx, next)
	}
	missing := slices.DeleteFunc(slices.Clone(next.kept), func(c indexColumn) bool { return old.ready[c.Field] == next.ready[c.Field] })
	if err := b.alter(ctx, old, missing); err != nil {
		return err
	}
	if len(missing) > 0 {
		if err := b.setPending(ctx, old.Name, missing); err != nil {
			return err
		}
		if err := b.fill(ctx, next, missing); err != nil {
			return err
		}
	}
	valid, err := b.indexes(ctx, next)
	for name, on := range next.indexDefinitions() {
		if err == nil && !valid[name] {
			// These run in no transaction, so behind a pooler they have no search path.
			err = errors.Join(b.exec(ctx, "drop index concurrently if exists routeslip."+sqlb.Ident(name)),
				b.exec(ctx, "create index concurrently "+sqlb.Ident(name)+" on routeslip."+on))
		}
	}
	if strings.HasPrefix(rolledBack(err), classProgramLimit) {
		return definition.Faults{{Position: next.Newest.Pos, Message: "stored values are too long for one of the indexes"}}
	}
	return err
}

func (b builder) exec(ctx context.Context, statements sqlb.SQL) error {
	return b.conn.PgConn().Exec(ctx, string(statements)).Close()
}

// create replaces whatever an interrupted first deployment left.
func (b builder) create(ctx context.Context, l *layout) error {
	var fields sqlb.SQL
	for _, c := range l.kept {
		fields += ", " + c.definition()
	}
	statements := "drop table if exists " + l.index + ", " + l.open + `;
		create table ` + l.index + ` (
			instance_id bigint primary key, version integer not null, state text collate "C" not null` + fields + `);
		create index on ` + l.index + ` (state, instance_id) where state <> 'COMPLETED';
		create table ` + l.open + ` (
			task_id bigint not null, instance_id bigint not null, due_at timestamptz, version integer not null,
			priority integer not null, principal text collate "C" not null, unless text[] collate "C",
			client_event text collate "C" not null` + fields + `, status text collate "C" not null, owner text collate "C",
			assignees json not null, folio text collate "C" not null, activity text collate "C" not null, platforms jsonb not null,
			primary key (principal, task_id)
		) with (autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_threshold = 1000, autovacuum_vacuum_insert_scale_factor = 0.02);
		create index on ` + l.open + " (principal) where unless is not null;"
	for name, on := range l.indexDefinitions() {
		statements += "create index " + sqlb.Ident(name) + " on " + on + ";"
	}
	err := b.exec(ctx, statements)
	if rolledBack(err) == codeDependents { // the view of a removed process with this name was in use until now
		if err = pgx.BeginFunc(ctx, b.conn, func(tx pgx.Tx) error { return b.store.putCurrentViews(ctx, tx) }); err == nil {
			err = b.exec(ctx, statements)
		}
	}
	return err
}

func (c indexColumn) definition() sqlb.SQL {
	return sqlb.Ident(c.name()) + " " + collated(c.Kind, sqlTypes[c.Kind])
}

// indexDefinitions returns the table and columns of each index, by its name.
func (l *layout) indexDefinitions() map[string]sqlb.SQL {
	definitions := map[string]sqlb.SQL{}
	for _, p := range urgency {
		column := builtins[p].column
		definitions[storedName("by", string(column), string(l.open))] = l.open + " (principal, " + column + ", task_id)"
	}
	for _, fields := range l.sorted {
		var columns sqlb.SQL
		for _, field := range fields {
			columns += l.ready[field] + ", "
		}
		definitions[storedName("by", fields[0], string(l.index), string(columns))] = l.index + " (" + columns + "instance_id)"
		definitions[storedName("by", fields[0], string(l.open), string(columns))] = l.open + " (principal, " + columns + "task_id)"
	}
	return definitions
}

// indexes returns the field indexes that exist, and whether each is complete.
func (b builder) indexes(ctx context.Context, l *layout) (map[string]bool, error) {
	rows, _ := b.conn.Query(ctx, `select relname, indisvalid from pg_index join pg_class c on c.oid = indexrelid
		where indrelid in ($1::text::regclass, $2::text::regclass) and starts_with(relname, 'by_')`, l.index, l.open)
	valid := map[string]bool{}
	var name string
	var ok bool
	_, err := pgx.ForEachRow(rows, []any{&name, &ok}, func() error { valid[name] = ok; return nil })
	return valid, err
}

// dropUnusedIndexes removes what l does not need. Unused columns wait for the
// next deployment, since other nodes may read them for a moment yet. So does
// an index that a long report holds.
func (b builder) dropUnusedIndexes(ctx context.Context, l *layout) error {
	existing, err := b.indexes(ctx, l)
	wanted := l.indexDefinitions()
	for name := range existing {
		if err == nil && wanted[name] == "" {
			err = b.exec(ctx, brief+"drop index "+sqlb.Ident(name))
		}
	}
	if rolledBack(err) == codeLockTimeout {
		return nil
	}
	return err
}

// alter adds columns, and drops those that neither l nor they nor a view need.
func (b builder) alter(ctx context.Context, l *layout, add []indexColumn) error {
	keep := []string{}
	var changes []sqlb.SQL
	for _, c := range slices.Concat(l.kept, add) {
		keep = append(keep, c.name())
	}
	for _, c := range add {
		changes = append(changes, "add column if not exists "+c.definition())
	}
	for _, table := range []sqlb.SQL{l.index, l.open} {
		rows, _ := b.conn.Query(ctx, `select attname from pg_attribute
			where attrelid = $1::text::regclass and starts_with(attname, 'f_') and attname <> all($2::text[])
			and not exists (select from pg_depend where classid = 'pg_rewrite'::regclass
				and refclassid = 'pg_class'::regclass and refobjid = attrelid and refobjsubid = attnum)`, table, keep)
		unused, err := pgx.CollectRows(rows, pgx.RowTo[string])
		all := slices.Clip(changes)
		for _, name := range unused {
			all = append(all, "drop column "+sqlb.Ident(name))
		}
		switch statement := "alter table " + table + " " + sqlb.Join(all, ", "); {
		case err != nil || len(all) == 0:
		case len(add) > 0:
			err = b.briefly(ctx, statement)
		default: // dropping alone is not worth waiting for a long report
			if err = b.exec(ctx, brief+statement); rolledBack(err) == codeLockTimeout {
				err = nil
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// brief begins a statement that needs a table to itself. While it waits for the
// lock everything else queues behind it, so it gives up soon.
const brief = "set local lock_timeout = '50ms'; "

// briefly tries such a statement until it gets the lock.
func (b builder) briefly(ctx context.Context, statement sqlb.SQL) error {
	for {
		err := b.exec(ctx, brief+statement)
		if rolledBack(err) != codeLockTimeout {
			return err
		}
		if err := pause(ctx, 250*time.Millisecond); err != nil {
			return err
		}
	}
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

// setPending makes every write that commits from now on fill the columns.
func (b builder) setPending(ctx context.Context, process string, columns []indexColumn) error {
	return b.store.change(ctx, func(c *control) error {
		_, err := c.Exec(ctx, `with raised as (update head set generation = epoch)
			update process set pending = $2 where name = $1`, process, append([]indexColumn{}, columns...))
		return err
	})
}

// fill copies fields of stored instances into their new columns. It locks
// instances in id order as writers do, so neither undoes the other's work.
func (b builder) fill(ctx context.Context, l *layout, columns []indexColumn) error {
	var fromInstance, fromIndex []sqlb.SQL
	for _, c := range columns {
		name := sqlb.Ident(c.name())
		fromInstance = append(fromInstance, name+" = "+fieldValue(l.Property(c.Field)))
		fromIndex = append(fromIndex, name+" = x."+name)
	}
	updateIndex := "update " + l.index + " x set " + sqlb.Join(fromInstance, ", ") +
		" from instance i where i.instance_id = x.instance_id and i.instance_id = any($1) and x.instance_id = any($1)"
	updateOpen := "update " + l.open + " w set " + sqlb.Join(fromIndex, ", ") + " from viewer v join " + l.index +
		" x using (instance_id) where v.instance_id = any($1) and x.instance_id = any($1) and w.principal = v.principal and w.task_id = v.task_id"
	for last, done := int64(0), false; !done; {
		err := pgx.BeginFunc(ctx, b.conn, func(tx pgx.Tx) error {
			rows, _ := tx.Query(ctx, `select instance_id from instance
				where process = $1 and instance_id > $2 order by instance_id limit $3 for share`, l.Name, last, fillBatch)
			ids, err := pgx.CollectRows(rows, pgx.RowTo[int64])
			if done = len(ids) == 0; done || err != nil {
				return err
			}
			last = ids[len(ids)-1]
			batch := &pgx.Batch{}
			batch.Queue(string(updateIndex), ids)
			batch.Queue(string(updateOpen), ids)
			return tx.SendBatch(ctx, batch).Close()
		})
		if err != nil {
			return err
		}
	}
	if err := b.checkLengths(ctx, l, columns); err != nil {
		return err
	}
	return b.exec(ctx, "analyze "+l.index+", "+l.open)
}

func (b builder) checkLengths(ctx context.Context, l *layout, columns []indexColumn) error {
	var faults definition.Faults
	for _, c := range columns {
		if c.Kind != value.String {
			continue
		}
		var long bool
		statement := "select exists (select from " + l.index + " where octet_length(" + sqlb.Ident(c.name()) + ") > $1)"
		if err := b.conn.QueryRow(ctx, string(statement), definition.MaxIndexedBytes).Scan(&long); err != nil {
			return err
		}
		if long {
			faults.Add(l.Property(c.Field).Pos, "%s cannot be indexed: a stored value is longer than %d bytes", c.Field, definition.MaxIndexedBytes)
		}
	}
	return faults.Err()
}
