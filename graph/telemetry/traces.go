package telemetry

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracegrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"

	"github.com/routeslip/routeslip/engine/spans"
)

// flushTimeout is how long a node that stops waits for its collector.
const flushTimeout = 3 * time.Second

// otlp reads one of the exporter's variables, of which that for traces comes first.
func otlp(name string) string {
	return cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_"+name), os.Getenv("OTEL_EXPORTER_OTLP_"+name))
}

// StartTracing returns the tracer that the OTEL_* variables ask for, or nil
// if they name no collector. The function sends the last spans.
func StartTracing(ctx context.Context) (_ trace.Tracer, stop func(), _ error) {
	exporter, err := newExporter(ctx)
	if exporter == nil || err != nil {
		return nil, func() {}, err
	}
	about, err := resource.New(ctx, resource.WithAttributes(attribute.String("service.name", "routeslip")),
		resource.WithHost(), resource.WithTelemetrySDK(), resource.WithFromEnv())
	if err != nil {
		return nil, func() {}, fmt.Errorf("OTEL_RESOURCE_ATTRIBUTES: %w", err)
	}
	report := func(err error) {
		if err != nil {
			slog.Warn("traces are being lost", "error", err)
		}
	}
	otel.SetErrorHandler(otel.ErrorHandlerFunc(report))
	// It is not made the global one, on which libraries would record what they like.
	provider := sdk.NewTracerProvider(sdk.WithBatcher(exporter), sdk.WithResource(about))
	return provider.Tracer(spans.Scope), func() {
		ctx, cancel := context.WithTimeout(context.Background(), flushTimeout)
		defer cancel()
		report(provider.Shutdown(ctx))
	}, nil
}

func newExporter(ctx context.Context) (sdk.SpanExporter, error) {
	switch name := strings.ToLower(os.Getenv("OTEL_TRACES_EXPORTER")); {
	case strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true") || name == "none" || name == "" && otlp("ENDPOINT") == "":
		return nil, nil
	case name != "" && name != "otlp":
		return nil, fmt.Errorf("OTEL_TRACES_EXPORTER must be otlp or none, not %q", name)
	}
	if endpoint := otlp("ENDPOINT"); endpoint != "" && !strings.Contains(endpoint, "://") { // with which the exporter would send to nowhere
		return nil, fmt.Errorf("the OTLP endpoint must begin with http:// or https://, as in http://%s", endpoint)
	}
	switch protocol := otlp("PROTOCOL"); protocol {
	case "", "http/protobuf":
		return otlptracehttp.New(ctx)
	case "grpc":
		return otlptracegrpc.New(ctx)
	default:
		return nil, fmt.Errorf("the OTLP protocol must be http/protobuf or grpc, not %q", protocol)
	}
}
