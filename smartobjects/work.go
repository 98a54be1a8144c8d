package smartobjects

import (
	"cmp"
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/routeslip/routeslip/engine/calendar"
	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/store"
)

// Outcome is what came of a command on one of many tasks.
type Outcome struct {
	ID     string
	Record *store.Record // nil if Err is not
	Err    error
}

// OnTasks carries out a command on each task. Each succeeds or fails by itself.
func (c *Caller) OnTasks(ctx context.Context, ids []string, command func(task ident.ID) machine.Command) ([]Outcome, error) {
	if len(ids) > query.MaxPageSize {
		return nil, fault.Within("ids", fault.New(fault.LimitExceeded, "may have at most %d items", query.MaxPageSize))
	}
	outcomes := make([]Outcome, len(ids))
	var working errgroup.Group
	working.SetLimit(128) // so that they share commits
	for i, id := range ids {
		working.Go(func() error {
			own, err := c.gateway.As(c.session)
			if outcomes[i].ID = id; err == nil {
				outcomes[i].Record, err = own.OnTask(ctx, "", id, "", command)
			}
			outcomes[i].Err = err
			return nil
		})
	}
	return outcomes, working.Wait()
}

// Take leases up to count of the caller's available tasks on a platform, oldest
// first. It returns fewer only if there are no more.
func (c *Caller) Take(ctx context.Context, platform string, count int, lease string) (taken []*store.Record, _ error) {
	length, err := calendar.ParseDuration(lease)
	switch {
	case err != nil:
		return nil, fault.Within("lease", err)
	case length.IsZero():
		return nil, fault.Input("lease", "must be longer than nothing")
	case count < 0 || count > query.MaxPageSize:
		return nil, fault.Input("count", "must be from 0 to %d", query.MaxPageSize)
	}
	now := time.Now()
	span := (*calendar.Calendar)(nil).Add(now, length).Sub(now)
	available := query.Condition{Property: query.Status, Operator: query.Eq, Values: []any{string(machine.Available)}}
	list := store.List{Filter: available, Order: []query.Order{{Property: query.TaskID}}, Records: true, Cursors: true}
	for more := true; more && len(taken) < count; {
		list.Window.Size = count - len(taken)
		page, err := c.view.Worklist(ctx, list, platform)
		if err != nil {
			return nil, err
		}
		ids := make([]string, len(page.Records))
		for i, r := range page.Records {
			ids[i], list.Window.After = r.String(), page.Cursor(r)
		}
		outcomes, _ := c.OnTasks(ctx, ids, func(task ident.ID) machine.Command { return machine.OpenTask{Task: task, Lease: span} })
		for _, o := range outcomes {
			if o.Err == nil {
				taken = append(taken, o.Record)
			} else if code := fault.CodeOf(o.Err); len(taken) == 0 && (code == fault.Internal || code == fault.Unavailable) {
				return nil, o.Err
			} // otherwise another worker was first
		}
		more = page.More
	}
	return taken, nil
}

// Finish ends the async event with the serial number. The record is nil if the caller may not view its instance.
func (c *Caller) Finish(ctx context.Context, serialNumber string, data map[string]any) (*store.Record, error) {
	ref := ident.ParseRef(serialNumber)
	if ref.Task == 0 {
		return nil, &fault.Error{Code: fault.NotFound, Field: "serialNumber", Message: "there is no such event"}
	}
	record, err := c.do(ctx, store.Write{Ref: ident.Ref{Instance: ref.Instance}, Command: machine.FinishAsync{Wait: ref.Task, Data: data}})
	if err != nil {
		return nil, err
	}
	if visible, _ := c.view.InstancesByID(ctx, []ident.ID{ref.Instance}, nil); len(visible) == 0 {
		return nil, nil
	}
	return record, nil
}

// SetAbsence sets when a stand-in gets a user's tasks too or, for nil, ends
// that. The user is the caller, unless an administrator names another.
func (c *Caller) SetAbsence(ctx context.Context, name string, absence *directory.Absence) (*directory.User, error) {
	me := c.User()
	id := cmp.Or(directory.Fold(name), me.ID)
	if id != me.ID && !me.Admin {
		return nil, fault.New(fault.Forbidden, "only administrators may set another user's absence")
	}
	if absence != nil {
		if err := c.World().Directory.CheckAbsence(id, absence, time.Now()); err != nil {
			return nil, err
		}
	}
	err := c.gateway.Store.SetAbsence(ctx, c.session, id, absence)
	return c.gateway.Store.World().Directory.Describe(id), err
}

// Slip loads the routing slip of a record's instance.
func (c *Caller) Slip(ctx context.Context, r *store.Record) Later[[]machine.SlipEntry] {
	return load(ctx, c, batchKey{what: "slip"}, r.Instance, c.view.Slips)
}
