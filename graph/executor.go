package graph

import (
	"bytes"
	"context"
	"fmt"
	"runtime/debug"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/routeslip/routeslip/engine/budget"
	"github.com/routeslip/routeslip/graph/apierror"
	"github.com/routeslip/routeslip/graph/exec"
	"github.com/routeslip/routeslip/graph/transport"
)

// executor is the graphql.GraphExecutor of /graphql. Each operation takes the
// newest generation, so a socket that was opened before a deployment can use its types.
type executor struct{ *Server }

// prepared is what CreateOperationContext hands to DispatchOperation.
type prepared struct {
	request *exec.Request
	stream  *exec.Stream // of a subscription
}

const preparedKey = "routeslip"

// CreateOperationContext also fixes where a subscription starts, so that this
// happens before the client's next message is read or its response begins.
func (e executor) CreateOperationContext(ctx context.Context, params *graphql.RawParams) (op *graphql.OperationContext, errs gqlerror.List) {
	op = &graphql.OperationContext{RecoverFunc: graphql.DefaultRecover}
	defer recoverInto(&errs)
	if errs := e.persisted.resolve(ctx, op, params); errs != nil {
		return op, errs
	}
	doc, errs := e.current.Load().compile(ctx, params.Query)
	if errs != nil {
		return op, errs
	}
	var p prepared
	if p.request, errs = doc.Bind(ctx, params.OperationName, params.Variables); errs != nil {
		return op, errs
	}
	if op.Operation = p.request.Operation; op.Operation.Operation == ast.Subscription {
		var err error
		if p.stream, err = e.subscribe(ctx, p.request, params.Headers.Get(transport.LastEventID)); err != nil {
			return op, apierror.List(err)
		}
		transport.SetPosition(op, p.stream.Position)
	}
	op.Stats.SetExtension(preparedKey, p)
	return op, nil
}

func (e executor) subscribe(ctx context.Context, request *exec.Request, after string) (*exec.Stream, error) {
	caller, err := e.gateway.As(transport.Session(ctx))
	if err != nil {
		return nil, err
	}
	stream, err := request.Subscribe(ctx, caller, after)
	if err != nil {
		return nil, err
	}
	return stream, budget.Settle(ctx) // a stream holds nothing before its first Next
}

// DispatchOperation returns responses that last until the next is asked for, as gqlgen's do.
func (e executor) DispatchOperation(ctx context.Context, op *graphql.OperationContext) (graphql.ResponseHandler, context.Context) {
	p := op.Stats.GetExtension(preparedKey).(prepared)
	if p.stream == nil {
		room := transport.Buffer()
		response := e.run(ctx, p.request, room)
		return func(context.Context) *graphql.Response {
			if response == nil && room != nil {
				transport.Release(room)
				room = nil
			}
			defer func() { response = nil }()
			return response
		}, ctx
	}
	ended := false
	return func(ctx context.Context) *graphql.Response {
		if ended {
			return nil
		}
		response := next(ctx, p.stream)
		if ended = response == nil || response.Data == nil; ended {
			p.stream.Close()
		}
		return response
	}, ctx
}

func (executor) DispatchError(_ context.Context, errs gqlerror.List) *graphql.Response {
	return &graphql.Response{Errors: errs}
}

func (e executor) run(ctx context.Context, request *exec.Request, room *bytes.Buffer) (response *graphql.Response) {
	response = &graphql.Response{}
	defer recoverInto(&response.Errors)
	caller, err := e.gateway.As(transport.Session(ctx))
	if err != nil {
		return &graphql.Response{Errors: apierror.List(err)}
	}
	return request.Run(ctx, caller, room)
}

// next returns nil once ctx has ended, and a response with no data if the subscription fails.
func next(ctx context.Context, stream *exec.Stream) (response *graphql.Response) {
	response = &graphql.Response{}
	defer recoverInto(&response.Errors)
	answer, err := stream.Next(ctx)
	switch {
	case ctx.Err() != nil:
		return nil
	case err != nil:
		return &graphql.Response{Errors: apierror.List(err)}
	}
	return answer
}

// recoverInto makes a broken invariant fail its request, and not the server.
func recoverInto(errs *gqlerror.List) {
	if cause := recover(); cause != nil {
		*errs = apierror.List(fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
	}
}
