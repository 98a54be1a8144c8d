package store

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/store/sqlb"
)

// examPages is how much of a table one snapshot searches for rows that should not be there.
const examPages = 100

// copies is a table whose rows follow from the instances. What it should hold
// is what a writer would insert if each instance were new.
type copies struct {
	table  sqlb.SQL
	insert *sqlb.Bulk
	key    []sqlb.Column
	// eachOf is the process for whose instances it has one row each, if it does.
	eachOf string
}

// viewers is the one such table that all processes share and that is in the order of instances.
var viewers = copies{table: "viewer", insert: insertViewer, key: columnList(viewerKey)}

// copiesOf returns the tables, and the layouts that write them. Those lack the columns that a deployment is filling.
func (x *exam) copiesOf() (tables []copies, layouts map[string]*layout) {
	tables = []copies{viewers, {"listener", insertListener, listenerKey, ""}}
	layouts = map[string]*layout{}
	for _, process := range x.Catalog.Sorted() {
		l := x.layouts[process.Name]
		if len(l.kept) > len(l.ready) {
			l = newLayout(process, nil)
		}
		if layouts[l.Name] = l; !x.unusable[l.Name] {
			tables = append(tables, copies{l.index, l.insertIndex, instanceKey, l.Name}, copies{l.open, l.insertOpen, openKey, ""})
		}
	}
	return tables, layouts
}

// expected returns the rows that writers would insert for the instances.
func (x *exam) expected(loaded []*entry, layouts map[string]*layout) (map[*sqlb.Bulk]*sqlb.Rows, error) {
	var t transaction
	for _, e := range loaded {
		if err := x.supplyIndexed(e); err != nil && !x.isDamage(err) { // checkParts tells of a value that is gone
			return nil, err
		} else if err != nil {
			x.unreadable = append(x.unreadable, e.after.ID)
			continue
		}
		t.addInstance(layouts[e.after.Process], &entry{after: e.after})
	}
	expected := map[*sqlb.Bulk]*sqlb.Rows{}
	for _, rows := range slices.Concat(t[:]...) {
		expected[rows.Bulk] = rows
	}
	return expected, nil
}

func (x *exam) checkCopies(part stretch, loaded []*entry) error {
	tables, layouts := x.copiesOf()
	expected, err := x.expected(loaded, layouts)
	for _, c := range tables {
		if rows := expected[c.insert]; rows != nil && err == nil {
			err = x.noteRows(rows.In(c.wrongSQL))
		}
	}
	if err != nil {
		return err
	}
	return x.noteStrays(viewers, expected, sqlb.SQL(fmt.Sprintf("instance_id > %d and instance_id <= %d", part.after, part.upTo)))
}

// checkStrays goes through the tables other than viewers page by page, for rows that should not be there.
func (d *Doctor) checkStrays(ctx context.Context) error {
	var all []copies
	if err := d.look(ctx, func(x *exam) error { all, _ = x.copiesOf(); return nil }); err != nil {
		return err
	}
	for _, c := range slices.DeleteFunc(all, func(c copies) bool { return c.table == viewers.table }) {
		for page, pages := 0, 1; page < pages; page += examPages {
			err := d.look(ctx, func(x *exam) (err error) {
				pages, err = x.checkPages(c.table, page)
				return err
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// checkPages returns how many the table has.
func (x *exam) checkPages(table sqlb.SQL, first int) (pages int, _ error) {
	tables, layouts := x.copiesOf()
	i := slices.IndexFunc(tables, func(c copies) bool { return c.table == table })
	if i < 0 { // its process has been pruned
		return 0, nil
	}
	if err := x.conn.QueryRow(x.ctx, "select pg_relation_size($1::text::regclass) / current_setting('block_size')::int", table).Scan(&pages); err != nil {
		return 0, err
	}
	within := sqlb.SQL(fmt.Sprintf("ctid >= '(%d,0)' and ctid < '(%d,0)'", first, first+examPages))
	if c := tables[i]; c.eachOf != "" {
		return pages, x.noteEach(string("select instance_id, "+c.tooMany()+" from "+table+" o where "+within+
			" and not exists (select from instance i where i.instance_id = o.instance_id and i.process = $1 offset 0)"), c.eachOf)
	}
	loaded, err := x.load(string("select distinct instance_id from " + table + " where " + within))
	if x.found = nil; err != nil { // checkInstances has told of those that cannot be read
		return 0, err
	}
	expected, err := x.expected(loaded, layouts)
	if err != nil {
		return 0, err
	}
	return pages, x.noteStrays(tables[i], expected, within)
}

func nameList(columns []sqlb.Column, prefix sqlb.SQL) sqlb.SQL {
	list := make([]sqlb.SQL, len(columns))
	for i, c := range columns {
		list[i] = prefix + c.Name
	}
	return sqlb.Join(list, ", ")
}

// wrongSQL finds the expected rows that are missing or differ. It shows no values, which may be confidential.
func (c copies) wrongSQL(_, from sqlb.SQL) sqlb.SQL {
	var differences []sqlb.SQL
	for _, column := range c.insert.Columns() {
		cast := sqlb.SQL("")
		if column.Type == "json" { // which has no equality
			cast = "::jsonb"
		}
		differences = append(differences, "case when o."+column.Name+cast+" is distinct from n."+column.Name+cast+" then "+sqlb.Literal(string(column.Name))+" end")
	}
	table := sqlb.Literal(string(c.table))
	return "select distinct n.instance_id, coalesce('its row in ' || " + table + " || ' has a wrong ' || wrong, 'a row is missing from ' || " + table + ") from " + from +
		" left join lateral (select concat_ws(', ', " + sqlb.Join(differences, ", ") + ") as wrong from " + c.table +
		" o where (" + nameList(c.key, "o.") + ") = (" + nameList(c.key, "n.") + ") offset 0) o on true where wrong is distinct from '' order by 1"
}

func (c copies) tooMany() sqlb.SQL {
	return sqlb.Literal("it has a row too many in " + string(c.table))
}

// noteStrays finds the rows that meet a condition and are not expected.
func (x *exam) noteStrays(c copies, expected map[*sqlb.Bulk]*sqlb.Rows, where sqlb.SQL) error {
	rows := expected[c.insert]
	if rows == nil {
		rows = c.insert.Rows()
	}
	key := nameList(append(slices.Clip(instanceKey), c.key...), "")
	return x.noteRows(rows.In(func(_, from sqlb.SQL) sqlb.SQL {
		return "select distinct id, " + c.tooMany() +
			" from (select " + key + " from " + c.table + " where " + where + " except select " + key + " from " + from + ") stray (id) order by 1"
	}))
}

// noteRows is noteEach for a statement over expected rows.
func (x *exam) noteRows(rows *sqlb.Rows) error {
	sql, params := rows.Statement()
	binary := []int16{pgtype.BinaryFormatCode}
	result := x.conn.PgConn().ExecParams(x.ctx, sql, params, nil, binary, binary).Read()
	for _, row := range result.Rows {
		if id := ident.ID(integer(row[0])); !slices.Contains(x.unreadable, id) {
			x.note(id, "%s", row[1])
		}
	}
	return result.Err
}
