package admin

import (
	"cmp"
	"context"
	"errors"
	"strconv"

	"github.com/99designs/gqlgen/graphql"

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
	result, err := r.deployer.Apply(ctx, store.Deployment{Name: project, Files: files, Actor: transport.Session(ctx).User, DryRun: dryRun, Prune: prune})
	faults, faulty := errors.AsType[definition.Faults](err)
	if !faulty {
		return result, err
	}
	for _, f := range faults {
		shown := apierror.Present(fault.New(fault.BadInput, "%s", f))
		shown.Extensions["file"], shown.Extensions["line"], shown.Extensions["column"] = f.File, f.Line, f.Column
		graphql.AddError(ctx, shown)
	}
	return nil, nil
}

func (r resolver) Deployments(ctx context.Context, first int) ([]Deployment, error) {
	if first < 0 || first > query.MaxPageSize {
		return nil, fault.Input("first", "must be from 0 to %d", query.MaxPageSize)
	}
	records, err := r.db.Deployments(ctx, first)
	list := make([]Deployment, len(records))
	for i, d := range records {
		list[i] = Deployment{ID: strconv.FormatInt(d.ID, 10), Project: d.Project, At: d.At.UTC(), Actor: d.Actor, Changes: d.Changes}
	}
	return list, err
}

func keyOf(k store.Key) *Key {
	key := &Key{ID: strconv.FormatInt(k.ID, 10), User: k.User, Label: k.Label, CreatedAt: k.CreatedAt.UTC()}
	if k.RevokedAt != nil {
		key.RevokedAt = new(k.RevokedAt.UTC())
	}
	return key
}

func (r resolver) Keys(ctx context.Context, user *string) (_ []Key, err error) {
	var id string
	if user != nil {
		if id, err = directory.UserID(*user); err != nil {
			return nil, fault.Within("user", err)
		}
	}
	keys, err := r.db.Keys(ctx, id)
	list := make([]Key, len(keys))
	for i, k := range keys {
		list[i] = *keyOf(k)
	}
	return list, err
}

func (r resolver) KeyCreate(ctx context.Context, user, label string) (*NewKey, error) {
	id, err := directory.UserID(user)
	if err != nil {
		return nil, fault.Within("user", err)
	}
	if err := value.CheckText(label); err != nil {
		return nil, fault.Within("label", err)
	}
	key, token, err := r.db.CreateKey(ctx, id, label)
	return &NewKey{Key: keyOf(key), Token: token}, err
}

func (r resolver) KeyRevoke(ctx context.Context, id string) (*Key, error) {
	number, _ := strconv.ParseInt(id, 10, 64) // zero is no key's id
	key, err := r.db.RevokeKey(ctx, number)
	return keyOf(key), err
}
