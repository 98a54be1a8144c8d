package admin

import (
	"cmp"
	"context"
	"errors"
	"math"
	"strconv"

	"github.com/99designs/gqlgen/graphql"

	"github.com/routeslip/routeslip/engine/budget"
	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/outbound"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/graph/apierror"
	"github.com/routeslip/routeslip/graph/transport"
	"github.com/routeslip/routeslip/store"
)

type resolver struct {
	db       *store.Store
	deployer Deployer
	caught   *outbound.Catcher
	issuer   string
}

func (r resolver) Query() QueryResolver       { return r }
func (r resolver) Mutation() MutationResolver { return r }

func orZero[T any](p *T) (v T) {
	if p != nil {
		v = *p
	}
	return v
}

func (r resolver) Deploy(ctx context.Context, project string, given []FileInput, dryRun, prune bool) (*DeployResult, error) {
	if _, err := directory.Name(project); err != nil {
		return nil, fault.Within("project", err)
	}
	files := make([]definition.File, len(given))
	for i, f := range given {
		origin := definition.Origin{Project: cmp.Or(orZero(f.Project.Value()), project), Path: cmp.Or(orZero(f.Path.Value()), f.Name)}
		if err := value.CheckText(origin.Project + origin.Path); err != nil {
			return nil, fault.Within("files", err)
		}
		files[i] = definition.File{Name: f.Name, Content: []byte(f.Content), Origin: origin, Alone: f.Alone}
	}
	if err := budget.Take(ctx, definition.ReadingBytes(files)); err != nil {
		return nil, err
	}
	result, err := r.deployer.Apply(ctx, store.Deployment{Name: project, Files: files, By: transport.Session(ctx), DryRun: dryRun, Prune: prune})
	faults, faulty := errors.AsType[definition.Faults](err)
	if !faulty {
		return result, err
	}
	for _, f := range faults {
		code := fault.BadInput
		if f.PastLimit() {
			code = fault.LimitExceeded
		}
		shown := apierror.Present(fault.New(code, "%s", f))
		shown.Extensions["file"], shown.Extensions["line"], shown.Extensions["column"] = f.File, f.Line, f.Column
		graphql.AddError(ctx, shown)
	}
	return nil, nil
}

// pageSize checks the argument first. Without one there is no limit.
func pageSize(first *int) (int, error) {
	if first == nil {
		return math.MaxInt, nil
	}
	if *first < 0 {
		return 0, fault.Input("first", "must not be negative")
	}
	if *first > query.MaxPageSize {
		return 0, fault.Within("first", fault.New(fault.LimitExceeded, "must be at most %d", query.MaxPageSize))
	}
	return *first, nil
}

// newestFirst reads the arguments of a list whose ids are falling numbers.
func newestFirst(first *int, after *string) (before int64, limit int, err error) {
	if before = math.MaxInt64; after != nil {
		if before, err = strconv.ParseInt(*after, 10, 64); err != nil {
			return 0, 0, fault.Input("after", "must be an id from this list")
		}
	}
	limit, err = pageSize(first)
	return before, limit, err
}

func (r resolver) Deployments(ctx context.Context, first int, after *string) ([]Deployment, error) {
	before, limit, err := newestFirst(&first, after)
	if err != nil {
		return nil, err
	}
	records, err := r.db.Deployments(ctx, before, limit)
	list := make([]Deployment, len(records))
	for i, d := range records {
		list[i] = Deployment{ID: strconv.FormatInt(d.ID, 10), Project: d.Project, At: d.At.UTC(), Actor: d.Actor, Changes: d.Changes, SchemaChanges: d.SchemaChanges}
	}
	return list, err
}
