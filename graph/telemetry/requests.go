package telemetry

import (
	"cmp"
	"log/slog"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"

	"github.com/routeslip/routeslip/engine/spans"
	"github.com/routeslip/routeslip/graph/transport"
)

// untraced are the paths that machines ask all day.
var untraced = map[string]bool{"/healthz": true, "/readyz": true, "/metrics": true}

var knownMethods = map[string]bool{"GET": true, "HEAD": true, "POST": true, "OPTIONS": true}

type answerKey struct {
	route  string
	status int
}

// statusWriter notes the status of an answer.
type statusWriter struct {
	http.ResponseWriter
	status int
}

var statusWriters = sync.Pool{New: func() any { return &statusWriter{} }}

func (w *statusWriter) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

// Unwrap lets a handler flush, set deadlines and take the connection.
func (w *statusWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// Requests observes a handler that passes each request, and no copy, to a ServeMux.
// It names a request by the pattern that has matched, since a path may hold an id or a secret.
func (o *Observer) Requests(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var span trace.Span
		if o.tracer != nil && !untraced[r.URL.Path] {
			ctx := propagation.TraceContext{}.Extract(r.Context(), propagation.HeaderCarrier(r.Header))
			if !transport.IsSocket(r) { // whose operations have spans of their own
				ctx, span = o.tracer.Start(ctx, "HTTP", trace.WithSpanKind(trace.SpanKindServer))
			}
			r = r.WithContext(ctx)
		}
		began, answer := time.Now(), statusWriters.Get().(*statusWriter)
		*answer = statusWriter{w, http.StatusOK}
		next.ServeHTTP(answer, r)
		key := answerKey{cmp.Or(r.Pattern[strings.IndexByte(r.Pattern, ' ')+1:], "none"), answer.status}
		*answer = statusWriter{}
		statusWriters.Put(answer)

		o.requestCounter(key).Inc()
		if span != nil {
			endRequest(span, r, key)
		}
		if slog.Default().Enabled(r.Context(), slog.LevelDebug) {
			slog.DebugContext(r.Context(), "answered", "method", method(r), "route", key.route, "status", key.status, "seconds", time.Since(began).Seconds())
		}
	}
}

func (o *Observer) requestCounter(key answerKey) prometheus.Counter {
	counter, known := o.requestSeries.Load(key)
	if !known {
		counter = o.requests.WithLabelValues(key.route, strconv.Itoa(key.status))
		o.requestSeries.Store(key, counter)
	}
	return counter.(prometheus.Counter)
}

func method(r *http.Request) string {
	if knownMethods[r.Method] {
		return r.Method
	}
	return "_OTHER"
}

func endRequest(span trace.Span, r *http.Request, key answerKey) {
	span.SetName(method(r) + " " + key.route)
	span.SetAttributes(attribute.String("http.request.method", method(r)), attribute.String("http.route", key.route), attribute.Int("http.response.status_code", key.status))
	var failure string
	if key.status >= http.StatusInternalServerError {
		failure = strconv.Itoa(key.status)
	}
	spans.End(span, failure)
}
