package admin

import (
	"context"
	"maps"
	"reflect"
	"sync"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/routeslip/routeslip/engine/budget"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/engine/world"
	"github.com/routeslip/routeslip/graph/apierror"
	"github.com/routeslip/routeslip/graph/exec"
	"github.com/routeslip/routeslip/graph/transport"
	"github.com/routeslip/routeslip/store"
)

// MaxBodyBytes has room for the largest deployment, and the longest staff list.
const MaxBodyBytes = 40 << 20

// fieldBytes is what gqlgen holds for each field of an answer.
const fieldBytes = 200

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
	op, errs := l.GraphExecutor.CreateOperationContext(ctx, params)
	if errs == nil {
		op.ResolverMiddleware = (&lists{next: op.ResolverMiddleware}).resolve
	}
	return op, errs
}

func (l limited) DispatchOperation(ctx context.Context, op *graphql.OperationContext) (graphql.ResponseHandler, context.Context) {
	next, ctx := l.GraphExecutor.DispatchOperation(ctx, op)
	return func(ctx context.Context) *graphql.Response {
		response := next(ctx)
		if response != nil && len(response.Data) > exec.MaxBytes {
			return &graphql.Response{Data: []byte("null"), Errors: apierror.List(exec.ErrLargeAnswer)}
		}
		return response
	}, ctx
}

// lists counts what a query's root fields give against the budget. Cost cannot
// tell, since some need no page. gqlgen would resolve them all at once.
type lists struct {
	next    graphql.FieldMiddleware
	turn    sync.Mutex
	refusal error
}

func (l *lists) resolve(ctx context.Context, resolver graphql.Resolver) (any, error) {
	if graphql.GetFieldContext(ctx).Object != "Query" {
		return l.next(ctx, resolver)
	}
	l.turn.Lock()
	defer l.turn.Unlock()
	if l.refusal != nil {
		return nil, l.refusal
	}
	result, err := l.next(ctx, resolver)
	if list := reflect.ValueOf(result); err == nil && list.Kind() == reflect.Slice {
		if l.refusal = budget.Take(ctx, list.Len()*(1+len(graphql.CollectFieldsCtx(ctx, nil)))*fieldBytes); l.refusal != nil {
			return nil, l.refusal
		}
	}
	return result, err
}
