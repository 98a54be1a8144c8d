package store

import (
	"cmp"
	"context"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/spans"
	"github.com/routeslip/routeslip/engine/world"
	"github.com/routeslip/routeslip/store/dial"
)

// maxTracedSQL bounds the text of a statement in a span.
const maxTracedSQL = 4096

var postgreSQL = attribute.String("db.system.name", "postgresql")

// parse reads the URL of a database, whose statements are traced if the node's work is.
func (o Options) parse(url string) (*dial.Server, error) {
	server, err := dial.Parse(url)
	if err == nil && o.Tracer != nil {
		server.Tracer = statementTracer{}
	}
	return server, err
}

// traceStatement begins a span. The text can go there, since callers' values are always parameters.
func traceStatement(ctx context.Context, sql string) (context.Context, trace.Span) {
	ctx, span := spans.Call(ctx, "sql")
	if span.IsRecording() {
		span.SetAttributes(postgreSQL, attribute.String("db.query.text", strings.ToValidUTF8(sql[:min(len(sql), maxTracedSQL)], "")))
	}
	return ctx, span
}

func endStatement(span trace.Span, err error) {
	if span.IsRecording() {
		spans.End(span, cmp.Or(rolledBack(err), spans.Failure(err)))
	}
}

// statementTracer serves the statements that pgx runs with their caller's context.
type statementTracer struct{}

type statementKey struct{}

func (statementTracer) TraceQueryStart(ctx context.Context, _ *pgx.Conn, data pgx.TraceQueryStartData) context.Context {
	if !spans.Recording(ctx) {
		return ctx
	}
	ctx, span := traceStatement(ctx, data.SQL)
	return context.WithValue(ctx, statementKey{}, span)
}

func (statementTracer) TraceQueryEnd(ctx context.Context, _ *pgx.Conn, data pgx.TraceQueryEndData) {
	if span, ok := ctx.Value(statementKey{}).(trace.Span); ok {
		endStatement(span, data.Err)
	}
}

func (t statementTracer) TraceBatchStart(ctx context.Context, conn *pgx.Conn, data pgx.TraceBatchStartData) context.Context {
	var all strings.Builder
	for _, query := range data.Batch.QueuedQueries {
		if spans.Recording(ctx) && all.Len() < maxTracedSQL {
			all.WriteString(query.SQL + ";\n")
		}
	}
	return t.TraceQueryStart(ctx, conn, pgx.TraceQueryStartData{SQL: all.String()})
}

func (statementTracer) TraceBatchQuery(context.Context, *pgx.Conn, pgx.TraceBatchQueryData) {}

func (t statementTracer) TraceBatchEnd(ctx context.Context, conn *pgx.Conn, data pgx.TraceBatchEndData) {
	t.TraceQueryEnd(ctx, conn, pgx.TraceQueryEndData{Err: data.Err})
}

// DoTraced is Do as one span of a trace. The statements are its group's, and so no request's own.
func (s *Store) DoTraced(ctx context.Context, session world.Session, w Write) (*Record, error) {
	_, span := spans.Call(ctx, "write")
	record, err := s.Do(session, w)
	if span.IsRecording() {
		var failure string
		if span.SetAttributes(postgreSQL); err != nil {
			failure = cmp.Or(rolledBack(err), string(fault.CodeOf(err)))
		}
		spans.End(span, failure)
	}
	return record, err
}

// observeJobs counts each attempt at a job, and makes it a trace.
func (s *Store) observeJobs() rivertype.Plugin {
	return river.WorkerMiddlewareFunc(func(ctx context.Context, job *rivertype.JobRow, work func(context.Context) error) (err error) {
		if s.options.Tracer != nil {
			var span trace.Span
			ctx, span = s.options.Tracer.Start(ctx, "job "+job.Kind, trace.WithSpanKind(trace.SpanKindConsumer),
				trace.WithAttributes(attribute.Int("routeslip.job.attempt", job.Attempt)))
			defer func() { spans.End(span, spans.Failure(err)) }()
		}
		if err = work(ctx); s.options.OnJob != nil {
			s.options.OnJob(job.Queue, err == nil)
		}
		return err
	})
}
