package admin

import (
	"context"
	"maps"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/engine/world"
	"github.com/routeslip/routeslip/graph/exec"
	"github.com/routeslip/routeslip/graph/transport"
	"github.com/routeslip/routeslip/store"
)

// MaxBodyBytes has room for the largest deployment, and the longest staff list.
const MaxBodyBytes = 40 << 20

// MaxBody returns a transport.Handler's MaxBody, which is higher for administrators alone.
func MaxBody(db *store.Store) func(world.Session) int64 {
	return func(session world.Session) int64 {
		if caller, err := db.World().Caller(session); err == nil && caller.Admin && session.Allows(world.Deploy) {
			return MaxBodyBytes
		}
		return transport.MaxBodyBytes
	}
}

// servedSchema lacks @defer, which the parser declares and gqlgen would answer in parts that no transport here carries.
func servedSchema() *ast.Schema {
	served := *parsedSchema
	served.Directives = maps.Clone(served.Directives)
	delete(served.Directives, "defer")
	return &served
}

// limited holds gqlgen's executor, which has no limits of its own, to those of /graphql.
type limited struct {
	graphql.GraphExecutor
	checks *exec.Schema
}

func limit(generated graphql.GraphExecutor) limited {
	checks := &exec.Schema{AST: servedSchema(), Scalars: map[string]func(any) (any, error){}}
	for name, t := range checks.AST.Types {
		if t.Kind == ast.Scalar {
			checks.Scalars[name] = func(raw any) (any, error) { return raw, nil } // gqlgen reads them
		}
	}
	checks.Scalars["Int"] = value.Int.Read // for the sizes of pages
	return limited{generated, checks}
}

func (l limited) CreateOperationContext(ctx context.Context, params *graphql.RawParams) (*graphql.OperationContext, gqlerror.List) {
	doc, errs := l.checks.CompileFor(ctx, params.Query)
	if errs == nil {
		errs = doc.Check(ctx, params.OperationName, params.Variables)
	}
	if errs != nil {
		return &graphql.OperationContext{}, errs
	}
	return l.GraphExecutor.CreateOperationContext(ctx, params)
}
