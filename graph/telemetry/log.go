package telemetry

import (
	"context"
	"io"
	"log"
	"log/slog"
	"regexp"
	"strings"
	"sync"
	"time"

	"go.opentelemetry.io/otel/trace"
)

// A warning or error is written so often in a period. An outage would otherwise fill the log with one line.
const (
	mostRepeats  = 5
	repeatPeriod = 30 * time.Second
)

// scrubs take from a failure's text what other programs have quoted in it.
var scrubs = []struct {
	pattern *regexp.Regexp
	with    string
}{
	// PostgreSQL quotes a value that it refuses, and a user's trigger may say anything.
	{regexp.MustCompile(`(?s)(ERROR: [^"]*)".*( \(SQLSTATE 22\w{3}\))`), "$1…$2"},
	{regexp.MustCompile(`(?s)(ERROR: ).*( \(SQLSTATE P0\w{3}\))`), "$1…$2"},
	// pgx prints an argument that it cannot send.
	{regexp.MustCompile(`(?s)(unable to encode ).*( into \w+ format for [^:]*).*`), "$1…$2"},
	// A URL's user, password and query, and who an address belongs to.
	{regexp.MustCompile(`(://)[^\s/@]+@`), "$1…@"},
	{regexp.MustCompile(`(://[^\s?"]*\?)[^\s"]+`), "$1…"},
	{regexp.MustCompile(`[\pL\pN._%+'=-]+@([\pL\pN-]+\.\pL)`), "…@$1"},
}

// NewLogger returns a logger that writes JSON, or else key=value. What is given
// as "error" is scrubbed, and a record has the id of its context's trace.
func NewLogger(to io.Writer, json bool, level slog.Level) *slog.Logger {
	options := &slog.HandlerOptions{Level: level, ReplaceAttr: scrub}
	var handler slog.Handler = slog.NewTextHandler(to, options)
	if json {
		handler = slog.NewJSONHandler(to, options)
	}
	return slog.New(thinned{handler, &repeats{}})
}

func scrub(_ []string, a slog.Attr) slog.Attr {
	switch {
	case a.Key == "error" || a.Key == "err": // the second is River's
		text := a.Value.String()
		for _, s := range scrubs {
			text = s.pattern.ReplaceAllString(text, s.with)
		}
		return slog.String("error", text)
	case a.Value.Kind() == slog.KindAny || a.Value.Kind() == slog.KindDuration: // JSON would give an address's fields, and nanoseconds
		return slog.String(a.Key, a.Value.String())
	}
	return a
}

type thinned struct {
	slog.Handler
	*repeats
}

func (t thinned) WithAttrs(attrs []slog.Attr) slog.Handler {
	return thinned{t.Handler.WithAttrs(attrs), t.repeats}
}

func (t thinned) WithGroup(name string) slog.Handler {
	return thinned{t.Handler.WithGroup(name), t.repeats}
}

func (t thinned) Handle(ctx context.Context, record slog.Record) error {
	record, promised := record.Clone(), false
	record.Attrs(func(a slog.Attr) bool {
		promised = a.Key == "id" // a client has been told to look for it
		return !promised
	})
	if record.Level >= slog.LevelWarn && !promised {
		write, leftOut := t.admit(record.Message, record.Time)
		if !write {
			return nil
		}
		if leftOut > 0 {
			record.AddAttrs(slog.Int("left_out", leftOut))
		}
	}
	if span := trace.SpanContextFromContext(ctx); span.IsValid() {
		record.AddAttrs(slog.String("trace_id", span.TraceID().String()))
	}
	return t.Handler.Handle(ctx, record)
}

// repeats counts messages, which are constants.
type repeats struct {
	mu   sync.Mutex
	seen map[string]repeat
}

type repeat struct {
	since time.Time
	count int
}

// admit also returns how many like it were not written in the last period.
func (r *repeats) admit(message string, at time.Time) (write bool, leftOut int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.seen == nil {
		r.seen = map[string]repeat{}
	}
	now := r.seen[message]
	if at.Sub(now.since) >= repeatPeriod {
		now, leftOut = repeat{since: at}, max(now.count-mostRepeats, 0)
	}
	now.count++
	r.seen[message] = now
	return now.count <= mostRepeats, leftOut
}

// Reports returns a logger for a library's server, whose lines become warnings with one message.
func Reports(message string) *log.Logger { return log.New(reports(message), "", 0) }

type reports string

func (r reports) Write(line []byte) (int, error) {
	slog.Warn(string(r), "error", strings.TrimSpace(string(line)))
	return len(line), nil
}
