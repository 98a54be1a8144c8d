package store

import (
	"context"
	"slices"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/store/sqlb"
)

// maxBranches is how many principals get a branch of their own in a worklist's
// statement. Beyond it, one branch is run for each of them in turn.
const maxBranches = 32

// Instances lists the instances that the caller may view.
func (v *View) Instances(ctx context.Context, list List) (*Page, error) {
	if list.Process == "" {
		p := v.newPager(list, inInstance, query.InstanceID)
		p.over(p.visibleBranches(inInstance))
		return p.read(ctx)
	}
	p := v.newPager(list, inIndex, query.InstanceID)
	p.over([]sqlb.SQL{p.visibleIn(p.inner.layout, inIndex)})
	return p.read(ctx)
}

// Tasks lists the tasks, open or not, of the instances that the caller may
// view. An assignee, unless "", keeps those that were made for that principal.
func (v *View) Tasks(ctx context.Context, list List, assignee string) (*Page, error) {
	p := v.newPager(list, inTask, query.TaskID)
	if assignee != "" {
		p.where += " and t.assignees::jsonb ? " + p.args.Bind(assignee, "text")
	}
	if list.Process == "" {
		p.over(p.visibleBranches(inTask))
	} else {
		p.over([]sqlb.SQL{"t.process = " + sqlb.Literal(list.Process) + " and " + p.visibleIn(p.inner.layout, inTask)})
	}
	return p.read(ctx)
}

// Worklist lists the caller's open tasks, on one platform or, for "", on all.
// Sleeping ones are there only for a filter that asks about the status.
func (v *View) Worklist(ctx context.Context, list List, platform string) (*Page, error) {
	base := inOpen
	if list.Process == "" {
		base = inViewer
	}
	p := v.newPager(list, base, query.TaskID)
	p.pinned, p.long = p.followsIndex(), list.Total || platform != "" || len(v.User.Principals) > maxBranches || list.Window.Size > 2*query.DefaultPageSize
	if p.where += " and " + p.spared(base); base == inViewer {
		p.where += " and v.task_id > 0"
	}
	if platform != "" {
		p.where += " and " + p.inner.value(query.Platforms).sql + " ? " + p.args.Bind(directory.Fold(platform), "text")
	}
	principals := v.User.Principals
	if mentions(list.Filter, query.Status) {
		principals = append(slices.Clip(principals), machine.AsleepPrefix+v.User.ID)
	}
	if len(principals) > maxBranches {
		each := p.args.Bind(sqlb.Array(principals), "text[]")
		p.branches = func(selectWhere func(sqlb.SQL) sqlb.SQL) []sqlb.SQL {
			return []sqlb.SQL{"select b.* from unnest(" + each + ") held, lateral (" + selectWhere(base+".principal = held") + ") b"}
		}
		return p.read(ctx)
	}
	conditions := make([]sqlb.SQL, len(principals))
	for i, principal := range principals {
		conditions[i] = base + ".principal = " + p.args.Bind(principal, "text")
	}
	p.over(conditions)
	return p.read(ctx)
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
	if len(fixed)+len(sorted) == 0 {
		return true
	}
	slices.Sort(fixed)
	return p.inner.layout != nil && slices.ContainsFunc(p.inner.layout.sorted, func(index []string) bool {
		return len(index) == len(fixed)+len(sorted) && slices.Equal(index[len(fixed):], sorted) &&
			slices.Equal(slices.Sorted(slices.Values(index[:len(fixed)])), fixed)
	})
}
