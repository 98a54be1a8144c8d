// Package admin is the API of /admin/graphql: deployments, the directory and
// API keys. gqlgen generates its executor and models from schema.graphqls.
package admin

import (
	"context"
	"errors"
	"fmt"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/executor"
	"github.com/99designs/gqlgen/graphql/handler/extension"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/outbound"
	"github.com/routeslip/routeslip/graph/apierror"
	"github.com/routeslip/routeslip/graph/transport"
	"github.com/routeslip/routeslip/store"
)

// Deployer makes a project's files take effect.
type Deployer interface {
	Apply(context.Context, store.Deployment) (*DeployResult, error)
}

// NewExecutor returns the executor of the API, which serves only administrators.
// caught may be nil, and the OIDC issuer "".
func NewExecutor(db *store.Store, deployer Deployer, caught *outbound.Catcher, issuer string) graphql.GraphExecutor {
	generated := executor.New(NewExecutableSchema(Config{Schema: servedSchema(), Resolvers: resolver{db, deployer, caught, issuer}}))
	generated.Use(extension.Introspection{})
	generated.SetErrorPresenter(present)
	generated.SetRecoverFunc(func(_ context.Context, cause any) error { return fmt.Errorf("panic: %v", cause) })
	return guarded{limit(generated), db}
}

type guarded struct {
	graphql.GraphExecutor
	db *store.Store
}

func (g guarded) CreateOperationContext(ctx context.Context, params *graphql.RawParams) (*graphql.OperationContext, gqlerror.List) {
	caller, err := g.db.World().Caller(transport.Session(ctx))
	if err == nil && !caller.Admin {
		err = store.ErrNoAdministrator
	}
	if err != nil {
		return &graphql.OperationContext{}, apierror.List(err)
	}
	return g.GraphExecutor.CreateOperationContext(ctx, params)
}

// present leaves alone what gqlgen has said about the request itself.
func present(_ context.Context, err error) *gqlerror.Error {
	located, _ := errors.AsType[*gqlerror.Error](err)
	if located != nil && (located.Err == nil || located.Extensions["code"] != nil) {
		if located.Extensions == nil {
			located.Extensions = map[string]any{"code": string(fault.BadInput)}
		}
		return located
	}
	shown := apierror.Present(err)
	if located != nil {
		shown.Path = located.Path
	}
	return shown
}
