package store

import (
	"context"
	"errors"
	"slices"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/store/sqlb"
)

// maxBranches is how many principals get a branch of their own in a worklist's
// statement, which is planned by itself and read only as far as the merge needs.
// The others share a branch, which reads a page for each of them in turn.
const maxBranches = 32

// Worklist lists the caller's open tasks, on one platform or, for "", on all.
// Sleeping ones are there only for a filter that asks about the status.
func (v *View) Worklist(ctx context.Context, list List, platform string) (*Page, error) {
	principals := v.User.Principals
	if mentions(list.Filter, query.Status) {
		principals = append(slices.Clip(principals), machine.AsleepPrefix+v.User.ID)
	}
	w := worklist{v, list, platform}
	switch {
	case len(principals) <= maxBranches:
		return w.read(ctx, principals, nil)
	case !list.Records || list.Stream != nil:
		return w.read(ctx, nil, principals)
	}
	// What follows only picks the statement. The page is still read whole, at one moment.
	busy, idle, err := w.partition(ctx, principals)
	if err != nil {
		return nil, err
	}
	if len(busy) <= maxBranches {
		return w.read(ctx, busy, idle)
	}
	if p := w.pager(nil, principals); p.pinned && len(p.keys) > 1 { // an index cannot stop at a bound among rows that tie on its first field
		return p.read(ctx)
	}
	narrow, err := w.narrowed(ctx, busy)
	if err != nil {
		return nil, err
	}
	if narrow.Window != w.Window {
		// Unless tasks have gone since the sample, the page ends within the bound.
		if page, err := narrow.read(ctx, nil, principals); err != nil || page.More {
			return page, err
		}
	}
	return w.read(ctx, nil, principals)
}

type worklist struct {
	view *View
	List
	platform string
}

func (w worklist) base() sqlb.SQL {
	if w.Process == "" {
		return inViewer
	}
	return inOpen
}

// read spares the table where an index must be read whole for a filter and then sorted.
func (w worklist) read(ctx context.Context, own, shared []string) (*Page, error) {
	p := w.pager(own, shared)
	p.late = !p.pinned && p.Records && p.Stream == nil && p.withinIndex()
	page, err := p.read(ctx)
	if errors.Is(err, errLeftOut) {
		return w.pager(own, shared).read(ctx)
	}
	return page, err
}

// partition finds the principals that have a task. Most groups of a large company have none.
func (w worklist) partition(ctx context.Context, principals []string) (busy, idle []string, _ error) {
	s, from := &statement{View: w.view, pinned: true, long: true}, source{base: w.base(), layout: w.view.layouts[w.Process]}
	sql := "select held, exists (select from " + from.table() + " where principal = held and task_id > 0 offset 0)" +
		" from unnest(" + s.args.Bind(sqlb.Array(principals), "text[]") + ") held"
	err := s.each(ctx, sql, func(_ []pgconn.FieldDescription, row [][]byte) {
		if row[1][0] != 0 {
			busy = append(busy, string(row[0]))
		} else {
			idle = append(idle, string(row[0]))
		}
	})
	return busy, idle, err
}

// narrowed bounds the window by a sample of the first few tasks of each
// principal: if those overflow the page, it ends there at the latest. The bound
// spares each principal a page of its own, and tells the planner which index to take.
func (w worklist) narrowed(ctx context.Context, principals []string) (worklist, error) {
	few := w
	few.List = List{Process: w.Process, Filter: w.Filter, Order: w.Order, Window: w.Window, Records: true, Cursors: true}
	few.Window.Size += 2 // the bound itself is left out, and one more row shows that the list goes on
	p := few.pager(nil, principals)
	p.depth = 3*few.Window.Size/(2*len(principals)) + 1
	switch sample, err := p.read(ctx); {
	case err != nil || len(sample.Records) < few.Window.Size:
		return w, err
	case w.Window.Backward:
		w.Window.After = sample.Cursor(sample.Records[0])
	default:
		w.Window.Before = sample.Cursor(sample.Records[len(sample.Records)-1])
	}
	return w, nil
}

// pager has a branch for each of own, and one for all of shared.
func (w worklist) pager(own, shared []string) *pager {
	base := w.base()
	p := w.view.newPager(w.List, base, query.TaskID)
	p.pinned, p.long = p.followsIndex(), w.Total || w.platform != "" || shared != nil || w.Window.Size > 2*query.DefaultPageSize
	if p.except = p.leftOut(base); base == inViewer {
		p.where += " and v.task_id > 0"
	}
	if w.platform != "" {
		p.where += " and " + p.inner.value(query.Platforms).sql + " ? " + p.args.Bind(directory.Fold(w.platform), "text")
	}
	conditions := make([]sqlb.SQL, len(own))
	for i, principal := range own {
		conditions[i] = base + ".principal = " + p.args.Bind(principal, "text")
	}
	if p.over(conditions); shared != nil {
		each, branches := p.args.Bind(sqlb.Array(shared), "text[]"), p.branches
		p.branches = func(selectWhere func(sqlb.SQL) sqlb.SQL) []sqlb.SQL {
			return append(branches(selectWhere), "select b.* from unnest("+each+") held, lateral ("+selectWhere(base+".principal = held")+") b")
		}
	}
	return p
}

// followsIndex reports whether one index of the worklist's table gives the rows
// in order, with none to pass over: its fields are those that the filter fixes,
// then those of the order, and only the first of these has a range.
func (p *pager) followsIndex() bool {
	var fixed, sorted []string
	for _, f := range conjuncts(p.Filter) {
		c, ok := f.(query.Condition)
		switch {
		case !ok || comparisons[c.Operator] == "":
			return false
		case c.Operator == query.Eq:
			fixed = append(fixed, string(c.Property))
		case onID(c).Property != p.keys[0].property:
			return false
		}
	}
	for _, k := range p.keys[:len(p.keys)-1] {
		if k.descending != p.keys[len(p.keys)-1].descending || k.nullable && len(sorted) > 0 {
			return false
		}
		sorted = append(sorted, string(k.property))
	}
	if all := slices.Concat(fixed, sorted); len(all) == 0 || len(all) == 1 && slices.Contains(urgency, query.Property(all[0])) {
		return true
	}
	slices.Sort(fixed)
	return p.inner.layout != nil && slices.ContainsFunc(p.inner.layout.sorted, func(index []string) bool {
		return len(index) == len(fixed)+len(sorted) && slices.Equal(index[len(fixed):], sorted) &&
			slices.Equal(slices.Sorted(slices.Values(index[:len(fixed)])), fixed)
	})
}

// withinIndex reports whether one index of the open table has all that the filter and the order use.
func (p *pager) withinIndex() bool {
	l := p.inner.layout
	return l != nil && p.inner.joins(false) == "" && slices.ContainsFunc(l.sorted, func(index []string) bool {
		return !slices.ContainsFunc(p.inner.columns, func(column sqlb.SQL) bool {
			return column != "w.task_id" && !slices.ContainsFunc(index, func(field string) bool { return column == "w."+l.ready[field] })
		})
	})
}
