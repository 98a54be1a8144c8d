package store

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/routeslip/routeslip/engine/bus"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/store/sqlb"
)

// List asks for a page of instances or tasks. Only the parts asked for are read.
type List struct {
	// Process is empty for all. Datafields can be filtered and sorted on only within one.
	Process string
	Filter  query.Filter
	Order   []query.Order
	Window  query.Window
	Wants   []query.Property

	Records, Cursors, Total, EventCursor bool
	// Stream, if set, takes the whole list in parts, each a *Page or a *RowPage,
	// but for the last, which is returned. The window then has no size.
	Stream func(part any) error
}

// Page is the answer to a List. All its parts are from one moment.
type Page struct {
	Records []*Record
	// More reports records beyond the page, in the direction of its window.
	More        bool
	Total       int64
	EventCursor bus.Cursor

	keys []key
}

// Cursor returns the position of one of the page's records.
func (p *Page) Cursor(r *Record) string { return cursor(p.keys, r.JSON) }

// pager builds the one statement of a page.
//
// The list is a union of branches that share no row, such as one for each of
// the caller's principals. Each branch is sorted and limited by itself, so
// that it is a short walk along an index. The branches are merged, and only
// the rows that remain are joined with what else is wanted.
type pager struct {
	*statement
	List
	// inner is for the filter and the order, and outer for the wanted properties.
	inner, outer *source
	keys         []key
	where        sqlb.SQL
	// except, if set, holds for the few rows that pass where and are not in the list.
	except sqlb.SQL
	// late picks the page's keys from an index alone, and then fetches their rows.
	// The index cannot tell except, so the read fails with errLeftOut if that holds for one.
	late bool
	// depth, if set, takes only so many rows of each branch.
	depth int
	// branches returns each branch, given a select with a condition for its rows.
	branches func(selectWhere func(condition sqlb.SQL) sqlb.SQL) []sqlb.SQL
}

func (v *View) newPager(list List, base sqlb.SQL, id query.Property) *pager {
	l := v.layouts[list.Process]
	p := &pager{statement: &statement{View: v}, List: list, inner: &source{layout: l, base: base}, outer: &source{layout: l, base: base}}
	p.inner.frame = &frame{statement: p.statement}
	p.where = p.filter(p.inner, list.Filter)
	p.keys = sortKeys(p.inner, list.Order, id)
	return p
}

func (p *pager) over(conditions []sqlb.SQL) {
	p.branches = func(selectWhere func(sqlb.SQL) sqlb.SQL) []sqlb.SQL {
		branches := make([]sqlb.SQL, len(conditions))
		for i, condition := range conditions {
			branches[i] = selectWhere(condition)
		}
		return branches
	}
}

// union selects from all the branches, as b. The tail follows that.
func union(columns sqlb.SQL, branches []sqlb.SQL, tail sqlb.SQL) sqlb.SQL {
	return sqlb.Enclose("select "+columns+" from ((", branches, ") union all (", ")) b"+tail)
}

func (p *pager) read(ctx context.Context) (*Page, error) {
	after, before, err := parseWindow(p.keys, p.Window)
	if err != nil {
		return nil, err
	}
	page := &Page{keys: p.keys}
	if !p.Records && !p.Total {
		p.Records, p.Window.Size = true, 0 // every parameter must be used
	}
	cells := newSelection(p.outer, p.Wants, min(p.Window.Size+1, 64))
	if sql := p.sql(cells, after, before); p.Stream != nil {
		err = p.streamRecords(ctx, sql, cells)
	} else {
		err = p.explain(p.fill(ctx, sql, cells, page))
	}
	if err != nil {
		return nil, err
	}
	if page.Records, err = cells.finish(ctx, p.View); p.Window.Backward {
		slices.Reverse(page.Records)
	}
	return page, err
}

var errLeftOut = errors.New("a row that was picked for the page is not in the list")

func (p *pager) fill(ctx context.Context, sql sqlb.SQL, cells *selection, page *Page) error {
	var spoilt error
	err := p.each(ctx, sql, func(fields []pgconn.FieldDescription, row [][]byte) {
		if p.Total || p.EventCursor {
			page.Total, page.EventCursor = integer(row[len(row)-2]), bus.Cursor(integer(row[len(row)-1]))
		}
		if p.Records && row[0] != nil {
			if p.late && row[len(cells.list)-1][0] != 0 {
				spoilt = errLeftOut
			}
			if page.More = len(cells.records) == p.Window.Size; !page.More {
				cells.scan(p.View, fields, row)
			}
		}
	})
	return cmp.Or(err, spoilt)
}

func keyName(i int) sqlb.SQL { return "k" + sqlb.Int(i) }

func (p *pager) sql(cells *selection, after, before position) sqlb.SQL {
	from := " from " + p.inner.table() + p.inner.joins(false) + " where " + p.where + " and "
	count := func(from sqlb.SQL) sqlb.SQL {
		return "(" + union("count(*)", p.branches(func(rows sqlb.SQL) sqlb.SQL { return "select" + from + rows }), ")")
	}
	total, eventCursor := sqlb.SQL("0"), sqlb.SQL("0")
	if p.Total {
		total = count(from)
	}
	if p.except != "" && p.Total { // apart, so that the larger count reads only an index
		total += " - " + count(from+p.except+" and ")
	}
	if p.except != "" && !p.late {
		from += "not " + p.except + " and "
	}
	if p.EventCursor {
		eventCursor = headSQL
	}
	if !p.Records {
		return "select " + total + ", " + eventCursor
	}
	base := p.outer.base
	for i, k := range p.keys {
		if p.Cursors {
			cells.add(keyCell(i), k.cell(base+"."+keyName(i)))
		}
	}
	columns := p.outer.columns
	if p.late {
		cells.add("_leftOut", p.except)
		columns = []sqlb.SQL{base + ".principal", base + ".task_id"}
	}
	for i, k := range p.keys {
		columns = append(columns, k.sql+" as "+keyName(i))
	}
	rows := p.rows("select "+sqlb.Join(columns, ", ")+from, after, before)
	if p.late {
		rows = p.fetched(rows)
	}
	joined := ") " + base + p.outer.joins(true)
	order := orderBy(p.keys, p.Window.Backward, func(i int) sqlb.SQL { return base + "." + keyName(i) })
	if !p.Total && !p.EventCursor {
		return "select " + cells.sql() + " from (" + rows + joined + order
	}
	// The totals need a row even if the page has none.
	return "select page.*, h.* from (select " + total + " as total, " + eventCursor + " as head offset 0) h left join (select " + cells.sql() +
		", row_number() over (" + order + ") as place from (" + rows + joined + ") page on true order by page.place"
}

// fetched adds the other columns to keys of the open table.
func (p *pager) fetched(keys sqlb.SQL) sqlb.SQL {
	sql := sqlb.SQL("select w.*")
	for i := range p.keys {
		sql += ", n." + keyName(i)
	}
	return sql + " from (" + keys + ") n, lateral (select * from " + p.inner.table() + " where " + sqlb.ByKey(openKey) + " offset 0) w"
}

// rows returns the page's rows of the base table, and one more if there is one.
//
// An index cannot put empty values last in both directions. So where the first
// key is indexed and may be empty, rows with and without it are read apart.
func (p *pager) rows(selectWhere sqlb.SQL, after, before position) sqlb.SQL {
	first := p.keys[0]
	if !first.nullable || !first.indexed {
		return p.segment(selectWhere, p.keys, 0, after, before)
	}
	filled := slices.Clone(p.keys)
	filled[0].nullable = false
	onlyIf := func(at position, empty bool) position {
		if at == nil || (at[0] == nil) != empty {
			return nil
		}
		return at
	}
	var segments []sqlb.SQL
	if onlyIf(after, true) == nil {
		segments = append(segments, p.segment(selectWhere+first.sql+" is not null and ", filled, 0, onlyIf(after, false), onlyIf(before, false)))
	}
	if onlyIf(before, false) == nil && !p.requires(first.property) {
		segments = append(segments, p.segment(selectWhere+first.sql+" is null and ", filled, 1, onlyIf(after, true), onlyIf(before, true)))
	}
	switch len(segments) {
	case 0:
		return p.segment(selectWhere+"false and ", filled, 0, nil, nil)
	case 1:
		return segments[0]
	}
	return union("*", segments, orderBy(p.keys, p.Window.Backward, keyName)+p.limit())
}

// limit is part of the text, since a plan that is kept must know it.
func (l *List) limit() sqlb.SQL {
	if l.Stream != nil {
		return ""
	}
	return " limit " + sqlb.Int(l.Window.Size+1)
}

// segment merges the branches. Its rows agree in the first skip keys.
func (p *pager) segment(selectWhere sqlb.SQL, keys []key, skip int, after, before position) sqlb.SQL {
	bounds := p.between(keys[skip:], after[min(skip, len(after)):], before[min(skip, len(before)):])
	// The skipped keys stay in the order, since the index has them first.
	order, limit := orderBy(keys, p.Window.Backward, keyName), p.limit()
	if p.depth > 0 {
		limit = " limit " + sqlb.Int(p.depth)
	}
	branches := p.branches(func(rows sqlb.SQL) sqlb.SQL { return selectWhere + rows + bounds + order + limit })
	return union("*", branches, order+p.limit())
}

// requires reports whether the filter passes only rows that have the property.
func (p *pager) requires(property query.Property) bool {
	return slices.ContainsFunc(conjuncts(p.Filter), func(f query.Filter) bool {
		c, ok := f.(query.Condition)
		return ok && c.Property == property && c.Operator != query.IsNull
	})
}
