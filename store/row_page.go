package store

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/store/sqlb"
)

// RowList asks for a page of a SmartObject's rows or, with On, for one for each key.
type RowList struct {
	List
	Object *definition.SmartObject
	On     []*definition.Column
	Keys   []RowKey
	// Unique reports that no key has more than one row, so that there is no order or window.
	Unique bool
}

// RowPage is the answer to a RowList for one key.
type RowPage struct {
	Rows  []*Row
	More  bool
	Total int64

	keys []key
	// next is the row after the page, if the key may repeat.
	next *Row
}

// endBeforeTies leaves to the next page the rows that have its first row's
// position, since a cursor would lead past them all. It reports whether some row is left.
func (p *RowPage) endBeforeTies() bool {
	if p.next == nil || len(p.Rows) == 0 {
		return true
	}
	for tie := p.Cursor(p.next); len(p.Rows) > 0 && p.Cursor(p.Rows[len(p.Rows)-1]) == tie; {
		p.Rows = p.Rows[:len(p.Rows)-1]
	}
	return len(p.Rows) > 0
}

// Cursor returns the position of one of the page's rows.
func (p *RowPage) Cursor(r *Row) string { return cursor(p.keys, r.JSON) }

// Rows returns a page for each of the list's keys or, with no On, one page.
func (v *View) Rows(ctx context.Context, list RowList) ([]RowPage, error) {
	pages := make([]RowPage, max(len(list.Keys), 1))
	if list.Total {
		p := v.newRowPager(list)
		err := p.eachRow(ctx, "select count(*), k.n from "+p.from(false)+" group by k.n", func(_ []pgconn.FieldDescription, row [][]byte) {
			pages[integer(row[1])-1].Total = integer(row[0])
		})
		if err != nil {
			return nil, err
		}
	}
	if !list.Records {
		return pages, nil
	}
	return pages, v.newRowPager(list).read(ctx, pages)
}

// rowPager builds the statement of a RowList. Its keys are the rows of k, numbered n.
type rowPager struct {
	*rowScope
	RowList
	given, where sqlb.SQL
	match        sqlb.SQL
}

func (v *View) newRowPager(list RowList) *rowPager {
	p := &rowPager{rowScope: (&frame{statement: &statement{View: v}}).rowOf(list.Object), RowList: list, given: "(select 1::bigint) k(n)", match: "true"}
	p.where = p.allows(definition.ReadRow) + " and " + p.filter(p.rowScope, list.Filter)
	if list.On == nil {
		return p
	}
	texts := make([][]string, len(list.On))
	for _, key := range list.Keys {
		for i := range texts {
			text, rest, _ := strings.Cut(string(key), "\x00")
			texts[i], key = append(slices.Grow(texts[i], len(list.Keys)-len(texts[i])), text), RowKey(rest)
		}
	}
	var arrays, names, values []sqlb.SQL
	for i := range texts {
		arrays, names, values = append(arrays, p.args.Bind(sqlb.Array(texts[i]), "text[]")), append(names, keyName(i)), append(values, "k."+keyName(i))
	}
	p.given, p.match = "unnest("+sqlb.Join(arrays, ", ")+") with ordinality k("+sqlb.Join(names, ", ")+", n)", p.matches(list.On, values)
	return p
}

// source is the table. If it has no key, its rows are told apart by their content, and equal
// ones by a number. A cursor shows both, so they tell nothing of what the caller may not see.
func (p *rowPager) source(ordered bool) sqlb.SQL {
	if p.Object.Key != nil || !ordered {
		return p.table()
	}
	var all, shown []sqlb.SQL
	for _, c := range p.Object.Columns {
		if all = append(all, p.column(c)); c.VisibleTo == nil {
			shown = append(shown, p.column(c))
		}
	}
	hash := "md5(row(" + sqlb.Join(shown, ", ") + ")::text)"
	return "(select " + sqlb.Join(all, ", ") + ", " + hash + " || row_number() over (partition by " + hash + " order by row(" + sqlb.Join(all, ", ") +
		")::text) as routeslip_place from " + p.table() + " where " + p.allows(definition.ReadRow) + ") " + p.name
}

func (p *rowPager) from(ordered bool) sqlb.SQL {
	return p.given + " join " + p.source(ordered) + " on " + p.match + p.joins + " where " + p.where
}

// sortKeys completes the order with the table's key, by which rows come by default.
func (p *rowPager) sortKeys() (keys []key) {
	order := slices.Clone(p.Order)
	for _, c := range p.Object.Key {
		order = append(order, query.Order{Property: query.Property(c.Name), Descending: len(p.Order) > 0 && p.Order[0].Descending})
	}
	for _, o := range order {
		if !slices.ContainsFunc(keys, func(k key) bool { return k.property == o.Property }) {
			keys = append(keys, key{valueAt(p.rowScope, o.Property), o.Property, o.Descending})
		}
	}
	if p.Object.Key == nil {
		keys = append(keys, key{expression: expression{sql: p.name + ".routeslip_place", kind: value.String, typ: "text"}})
	}
	return keys
}

func (p *rowPager) sql(cells *rowSelection) (_ sqlb.SQL, keys []key, _ error) {
	if p.Unique {
		return "select " + sqlb.Join(append(cells.list, "k.n"), ", ") + " from " + p.from(false), nil, nil
	}
	keys = p.sortKeys()
	after, before, err := parseWindow(keys, p.Window)
	p.where += p.between(keys, after, before)
	for i, k := range keys {
		if p.Cursors {
			cells.add(keyCell(i), k.cell(k.sql), value.String)
		}
	}
	list := sqlb.Join(append(cells.list, "k.n"), ", ")
	order := orderBy(keys, p.Window.Backward, func(i int) sqlb.SQL { return keys[i].sql })
	switch {
	case p.On == nil:
		return "select " + list + " from " + p.from(true) + order + p.limit(), keys, err
	case slices.ContainsFunc(p.On, func(c *definition.Column) bool { return c.Stored.Indexed }):
		return "select page.* from " + p.given + ", lateral (select " + list + " from " + p.source(true) + p.joins +
			" where " + p.match + " and " + p.where + order + p.limit() + ") page", keys, err
	}
	// With no index, the table is read once for all keys.
	return "select * from (select " + list + ", row_number() over (partition by k.n" + order + ") as routeslip_rank from " + p.from(true) +
		") page where routeslip_rank <= " + sqlb.Int(p.Window.Size+1), keys, err
}

func (p *rowPager) read(ctx context.Context, pages []RowPage) error {
	cells := newRowSelection(p.rowScope, p.Wants)
	for i, name := range p.Wants {
		if c := p.Object.Column(string(name)); c.Required && c.VisibleTo == nil {
			cells.required = append(cells.required, i)
		}
	}
	sql, keys, err := p.sql(cells)
	if err != nil {
		return err
	}
	if p.Stream != nil {
		return p.streamRows(ctx, sql, cells, &pages[0])
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	usual := min(max(p.Window.Size, 1), 4) // the rows of a key
	cells.expect(usual * len(pages))
	err = p.eachRow(ctx, sql, func(fields []pgconn.FieldDescription, row [][]byte) {
		page := &pages[integer(row[len(cells.list)])-1]
		if len(cells.sheet.text) > MaxLargeBytes {
			cancel()
		} else if page.More = !p.Unique && len(page.Rows) == p.Window.Size; !page.More {
			if page.Rows == nil {
				page.Rows = make([]*Row, 0, usual)
			}
			page.Rows = append(page.Rows, cells.scan(fields, row))
		} else if p.Cursors && p.Object.KeyMayRepeat() {
			page.next = cells.scan(fields, row)
		}
	})
	for i := range pages {
		if pages[i].keys = keys; !pages[i].endBeforeTies() && err == nil {
			err = fault.New(fault.Conflict, "the key of %s is not unique, and more rows share one than fit on this page: ask for a longer page, or give it a key that tells its rows apart", p.Object.Name)
		}
		if p.Window.Backward {
			slices.Reverse(pages[i].Rows)
		}
	}
	if len(cells.sheet.text) > MaxLargeBytes {
		return errTooLarge
	}
	return errors.Join(err, cells.changed)
}
