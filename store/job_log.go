package store

import (
	"context"
	"errors"
	"log/slog"
	"strings"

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

// jobLog passes on River's warnings, and the failures of jobs, which River takes for routine.
type jobLog struct{ slog.Handler }

func (jobLog) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }

// HandleError implements river.ErrorHandler. Mail reports its own failures, and a receiver's end up in the instance.
func (jobLog) HandleError(_ context.Context, j *rivertype.JobRow, err error) *river.ErrorHandlerResult {
	if !errors.Is(err, errAway) && j.Kind != mailKind && j.Kind != noticeKind && j.Kind != digestKind {
		slog.Warn("a job failed, and will be tried again", "kind", j.Kind, "job", j.ID, "attempt", j.Attempt, "error", err)
	}
	return nil
}

// HandlePanic implements river.ErrorHandler. River has logged it, and tries the job again.
func (jobLog) HandlePanic(context.Context, *rivertype.JobRow, any, string) *river.ErrorHandlerResult {
	return nil
}
