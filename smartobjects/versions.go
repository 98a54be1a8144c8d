package smartobjects

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/store"
)

// Erase removes an instance with all that it has, and returns it as it was last.
func (c *Caller) Erase(ctx context.Context, id string) (*store.Record, error) {
	return c.gateway.Files.Erase(ctx, func() (*store.Record, error) { return c.OnInstance(ctx, "", id, machine.Erase{}) }, c.session)
}

// Migrate moves the instances with the ids to the newest version of their process: all, or none.
func (c *Caller) Migrate(ctx context.Context, ids []string, command machine.Migrate, dryRun bool) ([]*store.Record, error) {
	if len(ids) > query.MaxPageSize {
		return nil, fault.Within("ids", fault.New(fault.LimitExceeded, "may have at most %d items", query.MaxPageSize))
	}
	var instances []ident.ID
	for _, id := range ids {
		ref := ident.ParseRef(id)
		if ref.Instance == 0 || ref.Task != 0 {
			return nil, fault.New(fault.NotFound, "instance %s: %v", fault.Quote(id), store.ErrNoInstance)
		}
		if !slices.Contains(instances, ref.Instance) {
			instances = append(instances, ref.Instance)
		}
	}
	return c.migrate(ctx, instances, command, dryRun)
}

// MigrateVersion moves the running instances of a version or, with finished, all.
func (c *Caller) MigrateVersion(ctx context.Context, process string, version int64, finished bool, command machine.Migrate, dryRun bool) ([]*store.Record, error) {
	ids, err := c.view.InstancesOn(ctx, process, version, finished)
	if err != nil {
		return nil, err
	}
	return c.migrate(ctx, ids, command, dryRun)
}

func (c *Caller) migrate(ctx context.Context, ids []ident.ID, command machine.Migrate, dryRun bool) ([]*store.Record, error) {
	records, err := c.gateway.Store.Migrate(ctx, c.session, ids, command, dryRun)
	unmapped, ok := errors.AsType[*store.Unmapped](err)
	if !ok {
		return records, err
	}
	refusal, ok := errors.AsType[*fault.Error](c.conceal(ctx, ident.Ref{Instance: unmapped.Instance}, unmapped.Refusal))
	if !ok {
		return nil, fault.New(fault.Unavailable, "the migration was refused, and its cause cannot be read; try again")
	}
	message := fmt.Sprintf("instance %s: %v", unmapped.Instance, refusal)
	if unmapped.Moved > 0 {
		message += fmt.Sprintf(" (it changed after it was checked; %d others have moved)", unmapped.Moved)
	}
	return nil, &fault.Error{Code: refusal.Code, Field: refusal.Field, Message: message, Verbatim: true}
}
