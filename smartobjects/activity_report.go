package smartobjects

import (
	"context"
	"time"

	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/store"
)

// ActivityReport counts and times the tasks of a process that the caller may
// view. Either bound may be nil.
func (c *Caller) ActivityReport(ctx context.Context, process string, from, until *time.Time) ([]*store.ActivityRow, error) {
	if from != nil && until != nil && until.Before(*from) {
		return nil, fault.Input("until", "must not be before from")
	}
	if err := c.view.Require(ctx, process); err != nil {
		return nil, err
	}
	return c.view.ActivityReport(ctx, process, from, until)
}
