package transport

import (
	"bytes"
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/gqlerror"
)

// serveEvents answers as graphql-sse does in its "distinct connections" mode.
// gqlgen's transport has no write deadline and does not take GET.
func (h *Handler) serveEvents(ctx context.Context, w http.ResponseWriter, op *graphql.OperationContext, errs gqlerror.List) {
	ctx, stop := h.untilStopped(ctx)
	var pinging sync.WaitGroup
	defer pinging.Wait()
	defer stop()
	atExpiry(ctx, stop)

	w.Header().Set("Content-Type", eventStream+"; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Accel-Buffering", "no")
	control := http.NewResponseController(w)
	var writing sync.Mutex
	send := func(message []byte) {
		writing.Lock()
		defer writing.Unlock()
		_ = control.SetWriteDeadline(time.Now().Add(writeTimeout))
		if _, err := w.Write(message); err != nil || control.Flush() != nil {
			stop()
		}
		_ = control.SetWriteDeadline(time.Time{})
	}
	send([]byte(":\n\n"))
	pinging.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(keepAlive):
				send([]byte(":\n\n"))
			}
		}
	})

	next, running := graphql.OneShot(&graphql.Response{Errors: errs}), ctx
	if errs == nil {
		next, running = h.Executor.DispatchOperation(ctx, op)
	}
	for response := next(running); response != nil && ctx.Err() == nil; response = next(running) {
		message := bytes.NewBufferString("event: next\ndata: ")
		encode(message, response)
		send(append(message.Bytes(), "\n\n"...))
	}
	// A stream that the node cut is not complete: its client should come back.
	if ctx.Err() == nil {
		send([]byte("event: complete\ndata:\n\n"))
	}
}
