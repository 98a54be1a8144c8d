package admin

import (
	"context"
	"io"
	"reflect"
	"sync"

	"github.com/99designs/gqlgen/graphql"

	"github.com/routeslip/routeslip/engine/budget"
	"github.com/routeslip/routeslip/graph/apierror"
	"github.com/routeslip/routeslip/graph/exec"
)

// fieldBytes is what gqlgen holds for each field of an answer.
const fieldBytes = 200

// answer bounds what gqlgen builds for one operation. Cost cannot, since some lists need no page.
type answer struct {
	ctx context.Context
	// turn has the root fields resolved one by one, where gqlgen would build all their lists at once.
	turn    sync.Mutex
	refusal error

	out              io.Writer
	written, allowed int
}

func (l limited) DispatchOperation(ctx context.Context, op *graphql.OperationContext) (graphql.ResponseHandler, context.Context) {
	a, fields, roots := &answer{ctx: ctx}, op.ResolverMiddleware, op.RootResolverMiddleware
	op.ResolverMiddleware = func(ctx context.Context, next graphql.Resolver) (any, error) {
		if graphql.GetFieldContext(ctx).Object != "Query" {
			return fields(ctx, next)
		}
		return a.resolve(ctx, func(ctx context.Context) (any, error) { return fields(ctx, next) })
	}
	op.RootResolverMiddleware = func(ctx context.Context, next graphql.RootResolver) graphql.Marshaler {
		return a.counted(roots(ctx, next))
	}
	next, ctx := l.GraphExecutor.DispatchOperation(ctx, op)
	return func(ctx context.Context) (response *graphql.Response) {
		defer func() {
			if cause := recover(); cause == a {
				response = &graphql.Response{Data: []byte("null"), Errors: apierror.List(a.refusal)}
			} else if cause != nil {
				panic(cause)
			}
		}()
		return next(ctx)
	}, ctx
}

func (a *answer) resolve(ctx context.Context, root graphql.Resolver) (any, error) {
	a.turn.Lock()
	defer a.turn.Unlock()
	if a.refusal != nil {
		return nil, a.refusal
	}
	result, err := root(ctx)
	if list := reflect.ValueOf(result); err == nil && list.Kind() == reflect.Slice {
		if a.refusal = budget.Take(ctx, list.Len()*(1+len(graphql.CollectFieldsCtx(ctx, nil)))*fieldBytes); a.refusal != nil {
			return nil, a.refusal
		}
	}
	return result, err
}

func (a *answer) counted(value graphql.Marshaler) graphql.Marshaler {
	if value == graphql.Null { // which gqlgen looks for
		return value
	}
	return graphql.WriterFunc(func(w io.Writer) {
		a.out = w
		value.MarshalGQL(a)
	})
}

// Write panics with the answer once that is too large, because gqlgen heeds no writer's error.
func (a *answer) Write(p []byte) (int, error) {
	if a.written += len(p); a.written > a.allowed {
		var err error
		if a.allowed, err = exec.Allow(a.ctx, a.written, a.allowed); err != nil {
			a.refusal = err
			panic(a)
		}
	}
	return a.out.Write(p)
}
