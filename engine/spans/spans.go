// Package spans adds to the OpenTelemetry trace that a context carries. With
// none, it costs one look-up in the context.
//
// A span holds no business data: no value, address or URL, and no error's
// text, which may quote those.
package spans

import (
	"context"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"
)

// Scope names the instrumentation.
const Scope = "github.com/routeslip/routeslip"

// Recording tells whether ctx is part of a trace that is kept.
func Recording(ctx context.Context) bool { return trace.SpanFromContext(ctx).IsRecording() }

// Call begins the span of a call to another system, or returns one that does nothing.
func Call(ctx context.Context, name string) (context.Context, trace.Span) {
	parent := trace.SpanFromContext(ctx)
	if !parent.IsRecording() {
		return ctx, parent
	}
	return parent.TracerProvider().Tracer(Scope).Start(ctx, name, trace.WithSpanKind(trace.SpanKindClient))
}

// End ends a span. Unless it is "", failure is the code of what went wrong.
func End(span trace.Span, failure string) {
	if !span.IsRecording() {
		return
	}
	if failure != "" {
		span.SetAttributes(attribute.String("error.type", failure))
		span.SetStatus(codes.Error, "")
	}
	span.End()
}

// Failure returns the code for an error that has none of its own, or "" for nil.
func Failure(err error) string {
	if err == nil {
		return ""
	}
	return "_OTHER"
}
