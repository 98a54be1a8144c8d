package store

import (
	"context"
	"slices"
	"strconv"

	"github.com/jackc/pgx/v5"

	"github.com/routeslip/routeslip/store/sqlb"
)

// write makes, changes or drops a view, and reports whether there is one now.
//
// PostgreSQL lets a view gain columns, but lose one only by being dropped. If a
// user's object depends on it, what it should lose stays, and is empty.
func (w viewWriter) write(ctx context.Context, v reportView) (remains bool, err error) {
	if !v.stored.Exists {
		if v.obsolete {
			return false, nil
		}
		return true, w.exec(ctx, "create "+v.definition(v.columns))
	}
	rows, _ := w.Query(ctx, `select attname, format_type(atttypid, null) from pg_attribute
		where attrelid = $1::text::regclass and attnum > 0 order by attnum`, v.qualified())
	present, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (c viewColumn, err error) { return c, row.Scan(&c.name, &c.typ) })
	if err != nil {
		return false, err
	}
	columns, renames := extend(v, present)
	if len(columns) > len(v.columns) {
		err := w.try(ctx, func() error {
			if v.obsolete {
				return w.exec(ctx, "drop view "+v.qualified())
			}
			return w.recreate(ctx, v, slices.DeleteFunc(slices.Clone(columns), func(c viewColumn) bool { return c.value == "" }))
		})
		if rolledBack(err) != codeDependents {
			return !v.obsolete, err
		}
	}
	return true, w.exec(ctx, renames+"create or replace "+v.definition(columns))
}

// extend returns the present columns, with no value if v lacks them, and then
// v's new ones. The statements free the name of each column that changes type.
func extend(v reportView, present []viewColumn) (columns []viewColumn, renames sqlb.SQL) {
	added := slices.Clone(v.columns)
	for position, c := range present {
		switch i := slices.IndexFunc(added, func(a viewColumn) bool { return a.name == c.name }); {
		case i < 0:
		case added[i].typ == c.typ:
			c = added[i]
			added = slices.Delete(added, i, i+1)
		default:
			retired := "_retired_" + strconv.Itoa(position+1)
			renames += "alter view " + v.qualified() + " rename column " + sqlb.Ident(c.name) + " to " + sqlb.Ident(retired) + ";"
			c.name = retired
		}
		columns = append(columns, c)
	}
	return append(columns, added...), renames
}

// recreate leaves the view with exactly the owner and grants that it had,
// whatever default privileges would give a new one.
func (w viewWriter) recreate(ctx context.Context, v reportView, columns []viewColumn) error {
	const grantee = `case a.grantee when 0 then 'public' else a.grantee::regrole::text end`
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.name
	}
	var restore, revoke sqlb.SQL
	err := w.QueryRow(ctx, `select format('alter view %s owner to %s;', $1::text, c.relowner::regrole) || coalesce((
			select string_agg(format('grant %s %s on %s to %s %s;', a.privilege_type, part, $1::text, `+grantee+`,
				case when a.is_grantable then 'with grant option' end), '')
			from (select '', c.relacl union all
				select format('(%I)', attname), attacl from pg_attribute where attrelid = c.oid and attname = any($2::text[])
			) granted (part, acl), aclexplode(acl) a), '')
		from pg_class c where c.oid = $1::text::regclass`, v.qualified(), names).Scan(&restore)
	if err == nil {
		err = w.exec(ctx, "drop view "+v.qualified()+"; create "+v.definition(columns))
	}
	if err == nil {
		err = w.QueryRow(ctx, `select coalesce(string_agg(format('revoke all on %s from %s;', $1::text, `+grantee+`), ''), '')
			from pg_class c, aclexplode(c.relacl) a where c.oid = $1::text::regclass and a.grantee <> c.relowner`, v.qualified()).Scan(&revoke)
	}
	if err != nil {
		return err
	}
	return w.exec(ctx, revoke+restore)
}
