package store

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
)

// errAway begins the error of an attempt at which the other system failed.
var errAway = errors.New("the other system failed, and will be tried again")

// attemptsOf counts those that the other system has had, with this one. River's
// own count includes those that a dying node or Routeslip's database cut short.
func attemptsOf(j *rivertype.JobRow) int {
	attempts := 1
	for _, earlier := range j.Errors {
		if strings.HasPrefix(earlier.Error, errAway.Error()) {
			attempts++
		}
	}
	return attempts
}

// jobLog passes on River's warnings, and the failures of jobs, which River takes
// for routine. Each queue fails at each poll of an outage, so a message comes once a minute.
type jobLog struct {
	slog.Handler
	said sync.Map // each message, to when it was last logged
}

func (*jobLog) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }

func (l *jobLog) Handle(ctx context.Context, r slog.Record) error {
	if last, known := l.said.Load(r.Message); known && r.Time.Sub(last.(time.Time)) < time.Minute {
		return nil
	}
	l.said.Store(r.Message, r.Time)
	return l.Handler.Handle(ctx, r)
}

// HandleError implements river.ErrorHandler. Mail reports its own failures, and a receiver's end up in the instance.
func (l *jobLog) HandleError(_ context.Context, j *rivertype.JobRow, err error) *river.ErrorHandlerResult {
	if !errors.Is(err, errAway) && j.Kind != mailKind && j.Kind != noticeKind && j.Kind != digestKind {
		slog.New(l).Warn("a job of the kind "+j.Kind+" failed, and will be tried again", "job", j.ID, "attempt", j.Attempt, "error", err)
	}
	return nil
}

// HandlePanic implements river.ErrorHandler. River has logged it, and tries the job again.
func (*jobLog) HandlePanic(context.Context, *rivertype.JobRow, any, string) *river.ErrorHandlerResult {
	return nil
}
