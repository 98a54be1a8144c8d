package store

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/directory/staff"
	"github.com/routeslip/routeslip/engine/world"
)

// recordedChanges is how many of a load's changes stand in the record of deployments.
const recordedChanges = 1000

// LoadStaff makes a staff list take effect as a whole or not at all. It is
// stored as a directory file of no project, so that the two kinds merge.
func (s *Store) LoadStaff(ctx context.Context, loader world.Session, load staff.Load) (plan *staff.Plan, err error) {
	by := author{loader, "staffLoad"}
	load.Actor = by.User
	if load.DryRun {
		if err := s.Sync(ctx); err != nil {
			return nil, err
		}
		plan, _, err = s.planStaff(ctx, s.planned, s.World().Directory, load)
		return plan, err
	}
	err = s.administer(ctx, by, func(c *control) error {
		var before directory.Listing
		if plan, before, err = s.planStaff(ctx, c, c.world.Directory, load); err != nil {
			return err
		}
		batch := &pgx.Batch{}
		s.queueListing(batch, definition.Origin{Path: load.List}, before, plan.Listing)
		if len(plan.Changes) > 0 {
			changes := slices.Concat([]string{plan.Summary()}, plan.Changes[:min(len(plan.Changes), recordedChanges)])
			batch.Queue("insert into deployment (project, actor, changes) values ($1, $2, $3)", "staff list "+load.List, load.Actor, changes)
			if err := by.record(ctx, c, audited{"staff list " + load.List, plan.Summary()}); err != nil {
				return err
			}
		}
		if err := c.SendBatch(ctx, batch).Close(); err != nil {
			return err
		}
		return c.putAccounts(ctx, by, plan.Accounts)
	})
	return plan, err
}

// planStaff also returns what the list said before.
func (s *Store) planStaff(ctx context.Context, db querier, d *directory.Directory, load staff.Load) (*staff.Plan, directory.Listing, error) {
	stored, err := s.readListings(ctx, db)
	if err != nil {
		return nil, nil, err
	}
	own, others := definition.Origin{Path: load.List}, directory.Listing{}
	for _, origin := range slices.SortedFunc(maps.Keys(stored), func(a, b definition.Origin) int { return cmp.Compare(a.Project+a.Path, b.Project+b.Path) }) {
		if origin != own {
			others.AddAll(stored[origin])
		}
	}
	plan, err := load.Plan(d, stored[own], others)
	return plan, stored[own], err
}
