package graph

import (
	"context"
	"net/http"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/routeslip/routeslip/engine/world"
	"github.com/routeslip/routeslip/graph/apierror"
	"github.com/routeslip/routeslip/graph/transport"
)

// This file is the one place where a key's scopes are enforced.

// scoped refuses a whole operation before any of it runs, on every transport.
type scoped struct {
	graphql.GraphExecutor
	// least is what it takes to learn anything, even that a document is not valid.
	least world.Scopes
	needs func(*graphql.OperationContext) world.Scopes
}

func (s scoped) CreateOperationContext(ctx context.Context, params *graphql.RawParams) (*graphql.OperationContext, gqlerror.List) {
	session := transport.Session(ctx)
	if err := session.Require(s.least); err != nil {
		return &graphql.OperationContext{}, apierror.List(err)
	}
	op, errs := s.GraphExecutor.CreateOperationContext(ctx, params)
	if errs != nil {
		return op, errs
	}
	if err := session.Require(s.needs(op)); err != nil {
		return op, apierror.List(err)
	}
	return op, nil
}

// scopedWork guards /graphql.
func scopedWork(e graphql.GraphExecutor) graphql.GraphExecutor {
	return scoped{e, world.Read, func(op *graphql.OperationContext) world.Scopes {
		if op.Operation.Operation == ast.Mutation {
			return world.Write
		}
		return world.Read
	}}
}

// lesserScopes names the root fields of the admin API that need less than Admin.
var lesserScopes = map[string]world.Scopes{"deploy": world.Deploy, "deployments": world.Deploy, "audit": world.Audit, "__typename": 0, "__schema": 0, "__type": 0}

// scopedAdmin guards /admin/graphql, whose schema is no secret.
func scopedAdmin(e graphql.GraphExecutor) graphql.GraphExecutor {
	return scoped{e, 0, func(op *graphql.OperationContext) (needed world.Scopes) {
		for _, f := range graphql.CollectFields(op, op.Operation.SelectionSet, []string{"Query", "Mutation"}) {
			scope, lesser := lesserScopes[f.Name]
			if !lesser {
				return world.Admin
			}
			needed |= scope
		}
		return needed
	}}
}

// needing guards an endpoint that is not GraphQL.
func needing(scope world.Scopes, serve func(http.ResponseWriter, *http.Request) error) func(http.ResponseWriter, *http.Request) error {
	return func(w http.ResponseWriter, r *http.Request) error {
		if err := transport.Session(r.Context()).Require(scope); err != nil {
			return err
		}
		return serve(w, r)
	}
}
