package store

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/value"
)

// describeTable takes as the key the primary key or, failing that, a unique index with no nulls.
const describeTable = `
	select c.oid, n.nspname, c.relname, coalesce(obj_description(c.oid, 'pg_class'), ''),
		(select array(select attname::text from unnest((i.indkey::int2[])[0:i.indnkeyatts - 1]) with ordinality k(attnum, place)
				join pg_attribute using (attnum) where attrelid = c.oid order by place)
			from pg_index i where indrelid = c.oid and indisunique and indisvalid and indpred is null and indexprs is null
				and not exists (select from pg_attribute where attrelid = c.oid and attnum = any(i.indkey) and not attnotnull)
			order by indisprimary desc, indexrelid limit 1),
		(select json_agg(json_build_object('schema', tn.nspname, 'table', t.relname, 'columns', pairs.own, 'to', pairs.other) order by pairs.own, t.relname)
			from pg_constraint f join pg_class t on t.oid = f.confrelid join pg_namespace tn on tn.oid = t.relnamespace,
			lateral (select array_agg(a.attname order by place) own, array_agg(b.attname order by place) other
				from unnest(f.conkey, f.confkey) with ordinality k(own, other, place)
				join pg_attribute a on a.attrelid = f.conrelid and a.attnum = k.own
				join pg_attribute b on b.attrelid = f.confrelid and b.attnum = k.other) pairs
			where f.conrelid = c.oid and f.contype = 'f' and not (f.conparentid <> 0 and t.relispartition)),
		(select array_agg(method order by bit) from (values ('create', 'insert', 8), ('update', 'update', 4), ('delete', 'delete', 16)) w(method, verb, bit)
			where pg_relation_is_updatable(c.oid, true) & bit <> 0
				and case verb when 'delete' then has_table_privilege(c.oid, verb) else has_any_column_privilege(c.oid, verb) end)
	from pg_class c join pg_namespace n on n.oid = c.relnamespace
	where c.oid = coalesce(to_regclass($1), to_regclass($2)) and c.relkind in ('r', 'p', 'v', 'm', 'f')`

// describeColumns follows domains and arrays down to the type of the values.
// It leaves out the columns that the role may not read. An outer join in a view
// gives nulls even where the domain has none.
const describeColumns = `
	with recursive types as (
		select attnum, atttypid as type, atttypmod as modifier, false as list, attnotnull as required, atthasdef as filled, '' collate "C" as domain, 0 as depth
		from pg_attribute where attrelid = $1 and attnum > 0 and not attisdropped and has_column_privilege(attrelid, attnum, 'select')
		union all
		select attnum, case typtype when 'd' then typbasetype else typelem end, greatest(modifier, typtypmod), list or typtype <> 'd',
			required or typnotnull and not list and (select relkind in ('r', 'p') from pg_class where oid = $1),
			filled or typdefault is not null, case when typtype = 'd' and domain = '' then typname::text else domain end, depth + 1
		from types join pg_type t on t.oid = type where typtype = 'd' or typcategory = 'A' and typlen = -1)
	select distinct on (attnum) attname, coalesce(col_description($1, attnum), ''), list, domain, required,
		filled or attidentity <> '', attgenerated <> '' or attidentity = 'a',
		exists (select from pg_index where indrelid = $1 and indkey[0] = attnum and indisvalid and indpred is null),
		case when n.nspname = 'pg_catalog' then typname::text else format('%I.%I', n.nspname, typname) end, typcategory = 'S', modifier,
		(select array_agg(enumlabel::text order by enumsortorder) from pg_enum where enumtypid = type),
		coalesce((select format('%s.%I', collnamespace::regnamespace, collname) from pg_collation where oid = attcollation and collprovider <> 'd'), '')
	from types join pg_attribute using (attnum) join pg_type t on t.oid = type join pg_namespace n on n.oid = typnamespace
	where attrelid = $1 order by attnum, depth desc`

// columnKinds has the types that are not handled as text.
var columnKinds = map[string]value.Kind{
	"int2": value.Int, "int4": value.Int, "int8": value.Long, "numeric": value.Decimal, "float4": value.Float, "float8": value.Float,
	"bool": value.Boolean, "date": value.Date, "timestamp": value.DateTime, "timestamptz": value.DateTime,
	"json": value.JSON, "jsonb": value.JSON, "uuid": value.String, "bytea": value.String,
}

// describe finds a table as SQL would or, failing that, by its name exactly as it is written.
func describe(ctx context.Context, pool *pgxpool.Pool, name string) (*definition.Table, error) {
	t, exact := &definition.Table{}, pgx.Identifier(strings.SplitN(name, ".", 2)).Sanitize()
	if strings.Contains(name, `"`) {
		exact = name
	} else if strings.Contains(name, " ") {
		name = exact
	}
	var oid uint32
	err := pool.QueryRow(ctx, describeTable, name, exact).Scan(&oid, &t.Schema, &t.Name, &t.Comment, &t.Key, &t.ForeignKeys, &t.Writes)
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return nil, errors.New("the database has no such table or view")
	case err != nil:
		return nil, err
	case t.Schema == "routeslip":
		return nil, errors.New("it is one of Routeslip's own")
	}
	rows, _ := pool.Query(ctx, describeColumns, oid)
	t.Columns, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) (c definition.TableColumn, err error) {
		var isText bool
		var modifier int
		err = row.Scan(&c.Name, &c.Comment, &c.List, &c.Domain, &c.NotNull, &c.HasDefault, &c.Generated, &c.Indexed, &c.Type, &isText, &modifier, &c.Values, &c.Collation)
		classify(&c, isText, modifier)
		return c, err
	})
	if err == nil && len(t.Columns) == 0 {
		err = errors.New("Routeslip's role may read none of its columns") //nolint:staticcheck // a name
	}
	return t, err
}

// classify gives a column its kind, and the bounds whose breach PostgreSQL would report without naming it.
func classify(c *definition.TableColumn, isText bool, modifier int) {
	const header = 4 // which a type's modifier counts
	switch c.Kind = columnKinds[c.Type]; {
	case c.Values != nil:
		c.Kind = value.Enum
	case c.Kind == "" && !isText:
		c.Kind, c.Type = value.String, ""
	case c.Kind == "":
		if c.Kind = value.String; modifier > header && (c.Type == "varchar" || c.Type == "bpchar") {
			c.Max = strconv.Itoa(modifier - header)
		}
	case c.Type == "int2":
		c.Min, c.Max = "-32768", "32767"
	case c.Type == "numeric" && modifier > header:
		digits, scale := (modifier-header)>>16, int(int16((modifier-header)<<5)>>5)
		if digits <= value.MaxDigits {
			c.Max = strings.Repeat("9", digits) + "e" + strconv.Itoa(-scale)
			c.Min = "-" + c.Max
		}
	}
}
