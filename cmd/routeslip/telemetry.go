package main

import (
	"context"
	"log/slog"
	"os"

	"go.opentelemetry.io/otel/trace"

	"github.com/routeslip/routeslip/graph/telemetry"
)

type logFlags struct {
	LogFormat string `enum:"text,json" default:"text" placeholder:"FORMAT" help:"How the log on standard error is written: text or json (default: ${default})."`
	LogLevel  string `enum:"debug,info,warn,error" default:"info" placeholder:"LEVEL" help:"The least that is logged: debug, info, warn or error (default: ${default})."`
}

// observe sets up the log, and the tracer that the environment asks for, if any.
func (f logFlags) observe(ctx context.Context) (_ trace.Tracer, stop func(), _ error) {
	var level slog.Level
	_ = level.UnmarshalText([]byte(f.LogLevel)) // it is one of the four
	slog.SetDefault(telemetry.NewLogger(os.Stderr, f.LogFormat == "json", level))
	return telemetry.StartTracing(ctx)
}
