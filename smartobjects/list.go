package smartobjects

import (
	"context"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/store"
)

// Listing is a client's request for a page.
type Listing struct {
	// List has all but the filter and the order.
	store.List
	Where   map[string]any
	OrderBy []any
	Of      Sort
	// Platform narrows a Worklist, and Assignee a list of Tasks, unless empty.
	Platform, Assignee string
}

// Sort says what is listed.
type Sort int

// The sorts of list.
const (
	Instances Sort = iota
	// Worklist is the caller's open tasks.
	Worklist
	// Tasks is every task that the caller may view.
	Tasks
)

// List returns a page.
func (c *Caller) List(ctx context.Context, l Listing) (_ *store.Page, err error) {
	if part, streaming := c.streamed(&l.List).(*store.Page); streaming {
		return part, nil
	}
	process, err := c.Process(ctx, l.Process)
	if err != nil {
		return nil, err
	}
	var object query.Type = c.object(process, l.Of != Instances)
	if l.Filter, err = query.ReadFilter(object, l.Where, c.User()); err != nil {
		return nil, err
	}
	if l.Order, err = query.ReadOrder(object, l.OrderBy, c.User()); err != nil {
		return nil, err
	}
	if l.Assignee != "" {
		if l.Assignee, err = directory.Principal(l.Assignee); err != nil {
			return nil, fault.Within("assignee", err)
		}
	}
	switch l.Of {
	case Worklist:
		return c.view.Worklist(ctx, l.List, l.Platform)
	case Tasks:
		return c.view.Tasks(ctx, l.List, l.Assignee)
	}
	return c.view.Instances(ctx, l.List)
}
