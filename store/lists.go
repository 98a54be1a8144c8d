package store

import (
	"context"

	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/store/sqlb"
)

// Instances lists the instances that the caller may view.
func (v *View) Instances(ctx context.Context, list List) (*Page, error) {
	if list.Process == "" {
		p := v.newPager(list, inInstance, query.InstanceID)
		p.narrowToRare()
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
