package outbound

import (
	"context"
	"net/http"
	"strconv"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/propagation"

	"github.com/routeslip/routeslip/engine/spans"
)

// tracedTransport gives each request a span, and tells the receiver of it. Even the host may be a secret.
type tracedTransport struct{ http.RoundTripper }

func (t tracedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, span := spans.Call(request.Context(), request.Method)
	if span.SpanContext().IsValid() {
		request = request.Clone(ctx)
		propagation.TraceContext{}.Inject(ctx, propagation.HeaderCarrier(request.Header))
	}
	response, err := t.RoundTripper.RoundTrip(request)
	failure := spans.Failure(err)
	if err == nil {
		span.SetAttributes(attribute.String("http.request.method", request.Method), attribute.Int("http.response.status_code", response.StatusCode))
		if response.StatusCode >= http.StatusBadRequest {
			failure = strconv.Itoa(response.StatusCode)
		}
	}
	spans.End(span, failure)
	return response, err
}

// Traced returns a Mailer that gives each attempt a span.
func Traced(m Mailer) Mailer { return tracedMailer{m} }

type tracedMailer struct{ Mailer }

func (m tracedMailer) Send(ctx context.Context, mail Mail) error {
	ctx, span := spans.Call(ctx, "send mail")
	err := m.Mailer.Send(ctx, mail)
	spans.End(span, spans.Failure(err))
	return err
}
