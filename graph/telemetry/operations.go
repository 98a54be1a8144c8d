package telemetry

import (
	"context"
	"strings"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/spans"
)

const (
	succeeded = "OK"
	// unread is the kind of an operation that was refused before that was known.
	unread = "unknown"
	// maxTracedName bounds an operation's name in a span.
	maxTracedName = 100
)

// series are those of one kind of operation, which it thus finds with no lock.
type series struct {
	succeeded prometheus.Counter
	seconds   prometheus.Observer
}

// observed is an executor whose operations are counted and traced, on every transport.
type observed struct {
	graphql.GraphExecutor
	*Observer
	api   string
	kinds map[ast.Operation]series
}

// Operations observes the executor of an API.
func (o *Observer) Operations(api string, executor graphql.GraphExecutor) graphql.GraphExecutor {
	kinds := map[ast.Operation]series{}
	for _, kind := range []ast.Operation{ast.Query, ast.Mutation} {
		kinds[kind] = series{o.operations.WithLabelValues(api, string(kind), succeeded), o.operationSeconds.WithLabelValues(api, string(kind))}
		for _, code := range []fault.Code{fault.Internal, fault.Unavailable} { // so that a rate sees the first
			o.operations.WithLabelValues(api, string(kind), string(code))
		}
	}
	return &observed{executor, o, api, kinds}
}

// codeOf returns that of the first error, unless a later one is the node's own fault.
// Codes are constants of this program or of gqlgen.
func codeOf(errs gqlerror.List) string {
	code := succeeded
	for i, err := range errs {
		if own, _ := err.Extensions["code"].(string); own == string(fault.Internal) || i == 0 {
			code = own
		}
	}
	return code
}

func (o *observed) count(kind ast.Operation, code string) {
	o.operations.WithLabelValues(o.api, string(kind), code).Inc()
}

func (o *observed) CreateOperationContext(ctx context.Context, params *graphql.RawParams) (*graphql.OperationContext, gqlerror.List) {
	began := time.Now()
	op, errs := o.GraphExecutor.CreateOperationContext(ctx, params)
	switch op.Stats.OperationStart = began; {
	case errs == nil:
	case op.Operation == nil:
		o.count(unread, codeOf(errs))
	default:
		o.count(op.Operation.Operation, codeOf(errs))
	}
	return op, errs
}

func (o *observed) DispatchOperation(ctx context.Context, op *graphql.OperationContext) (graphql.ResponseHandler, context.Context) {
	kind := op.Operation.Operation
	if kind == ast.Subscription {
		o.count(kind, succeeded)
		if o.tracer != nil { // a trace that lasted for days would be of no use
			ctx = trace.ContextWithSpanContext(ctx, trace.SpanContext{})
		}
		return o.GraphExecutor.DispatchOperation(ctx, op)
	}
	if o.tracer != nil {
		name := op.Operation.Name[:min(len(op.Operation.Name), maxTracedName)]
		ctx, _ = o.tracer.Start(ctx, strings.TrimSpace(string(kind)+" "+name), trace.WithTimestamp(op.Stats.OperationStart),
			trace.WithAttributes(attribute.String("graphql.operation.type", string(kind)), attribute.String("graphql.operation.name", name)))
	}
	next, running := o.GraphExecutor.DispatchOperation(ctx, op)
	return func(running context.Context) *graphql.Response {
		response := next(running)
		if response != nil {
			o.finish(running, op, codeOf(response.Errors))
		}
		return response
	}, running
}

func (o *observed) finish(ctx context.Context, op *graphql.OperationContext, code string) {
	kind := o.kinds[op.Operation.Operation]
	kind.seconds.Observe(time.Since(op.Stats.OperationStart).Seconds())
	if code == succeeded {
		kind.succeeded.Inc()
		code = ""
	} else {
		o.count(op.Operation.Operation, code)
	}
	if o.tracer != nil {
		spans.End(trace.SpanFromContext(ctx), code)
	}
}
