package admin

import (
	"context"
	"errors"

	"github.com/99designs/gqlgen/graphql"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/directory/staff"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/graph/apierror"
	"github.com/routeslip/routeslip/graph/transport"
)

func (r resolver) StaffLoad(ctx context.Context, list string, people []staff.Person, dryRun, prune, force bool) (*staff.Plan, error) {
	list, err := directory.Name(list)
	if err != nil {
		return nil, fault.Within("list", err)
	}
	plan, err := r.db.LoadStaff(ctx, transport.Session(ctx), staff.Load{List: list, People: people, DryRun: dryRun, Prune: prune, Force: force})
	faults, faulty := errors.AsType[staff.Faults](err)
	if !faulty {
		return plan, err
	}
	for _, f := range faults {
		shown := apierror.Present(fault.New(fault.BadInput, "%s", f))
		shown.Extensions["row"] = f.Row
		graphql.AddError(ctx, shown)
	}
	return nil, nil
}
