// Package apierror turns errors into what clients see. It is the only place that does.
package apierror

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"

	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/store"
)

// Present gives an error its code. One that is not meant for the caller is
// logged, and shown only as the id of that log entry.
func Present(err error) *gqlerror.Error {
	refusal, ok := errors.AsType[*fault.Error](err)
	switch {
	case ok:
	case errors.Is(err, context.Canceled):
		refusal = fault.New(fault.Unavailable, "the request was cancelled")
	default:
		if refusal = store.Refusal(err); refusal != nil {
			slog.Warn("a request failed", "error", err)
		} else {
			id := rand.Text()[:12]
			slog.Error("a request failed", "id", id, "error", err)
			refusal = fault.New(fault.Internal, "internal error; the server's log has the cause under %s", id)
		}
	}
	out := &gqlerror.Error{Message: refusal.Error(), Extensions: map[string]any{"code": string(refusal.Code)}}
	if refusal.Field != "" {
		out.Extensions["field"] = refusal.Field
	}
	return out
}

// Unavailable returns the first of the presented errors that a later try may not meet, or nil.
func Unavailable(errs gqlerror.List) *gqlerror.Error {
	for _, err := range errs {
		if err.Extensions["code"] == string(fault.Unavailable) {
			return err
		}
	}
	return nil
}

// List is Present for a response with one error. Errors that have been presented stay as they are.
func List(err error) gqlerror.List {
	if presented, ok := errors.AsType[gqlerror.List](err); ok {
		return presented
	}
	return gqlerror.List{Present(err)}
}
