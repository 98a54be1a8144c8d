package transport

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/routeslip/routeslip/graph/apierror"
)

// LastEventID is the header in which an EventSource that comes back names the last cursor that it got.
const LastEventID = "Last-Event-ID"

// lingering parts a stream's last event from an end that the node chose. The graphql-sse
// client comes back only if the end finds it waiting; otherwise it hangs or fails.
const lingering = 250 * time.Millisecond

const positionKey = "position"

// SetPosition tells how to learn the cursor from which a subscription would go on after its last response.
func SetPosition(op *graphql.OperationContext, position func() string) {
	op.Stats.SetExtension(positionKey, position)
}

// events answers as graphql-sse does in its "distinct connections" mode.
// gqlgen's transport has no write deadline, does not take GET, and cannot be resumed.
type events struct {
	w http.ResponseWriter
	// position may be nil.
	position func() string
	writing  sync.Mutex
}

func (h *Handler) serveEvents(ctx context.Context, x exchange, op *graphql.OperationContext, errs gqlerror.List) {
	e := &events{w: x.w}
	if errs != nil {
		e.refuse(errs, apierror.Unavailable(errs) == nil)
		return
	}
	ctx, stop := context.WithCancel(ctx)
	var pinging sync.WaitGroup
	defer pinging.Wait()
	defer stop()
	subscribes := op.Operation.Operation == ast.Subscription
	if subscribes { // anything else is left to finish, or its client would send it again
		if err := h.Streams.enter(); err != nil {
			x.postpone(http.StatusServiceUnavailable, apierror.List(err))
			return
		}
		defer h.Streams.leave()
		defer context.AfterFunc(h.Streams, stop)()
		atExpiry(ctx, stop)
		e.position, _ = op.Stats.GetExtension(positionKey).(func() string)
	}
	e.begin()
	pinging.Go(func() { e.keepAlive(ctx) })

	complete := true
	next, running := h.Executor.DispatchOperation(ctx, op)
	for response := next(running); response != nil; response = next(running) {
		if ctx.Err() == nil && e.next(response) != nil {
			stop()
		}
		complete = !subscribes || apierror.Unavailable(response.Errors) == nil
	}
	e.end(complete && ctx.Err() == nil)
}

// refuse answers with errors alone. Unless the stream is complete, its client tries again.
func (e *events) refuse(errs gqlerror.List, complete bool) {
	e.begin()
	_ = e.next(&graphql.Response{Errors: errs})
	e.end(complete)
}

// begin gives an EventSource a cursor before any event does, and spreads the times at which they come back.
func (e *events) begin() {
	e.w.Header().Set("Content-Type", eventStream+"; charset=utf-8")
	e.w.Header().Set("Cache-Control", "no-store")
	e.w.Header().Set("X-Accel-Buffering", "no")
	e.say(fmt.Sprintf("retry: %d\n%s\n", 500+rand.IntN(2000), e.id()))
}

func (e *events) id() string {
	if e.position == nil {
		return ""
	}
	return "id: " + e.position() + "\n"
}

func (e *events) keepAlive(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(keepAlive):
			if idle(&e.writing) {
				e.say(":\n\n")
			}
		}
	}
}

func (e *events) next(response *graphql.Response) error {
	for i, c := range response.Data {
		if c == '\n' || c == '\r' { // white space in JSON, and the end of a field here
			response.Data[i] = ' '
		}
	}
	head := Buffer()
	defer Release(head)
	head.WriteString(e.id() + "event: next\ndata: ")
	return e.send(encode(head, response, "\n\n"))
}

func (e *events) end(complete bool) {
	if complete {
		e.say("event: complete\ndata:\n\n")
	} else {
		time.Sleep(lingering)
	}
	allowWrite(e.w) // for the server, which ends the response
}

// say needs no result: the server ends the request's context when a write fails.
func (e *events) say(text string) {
	head := Buffer()
	defer Release(head)
	head.WriteString(text)
	_ = e.send(outgoing{head: head})
}

func (e *events) send(message outgoing) error {
	e.writing.Lock()
	defer e.writing.Unlock()
	if err := message.writeTo(e.w, func() { allowWrite(e.w) }); err != nil {
		return err
	}
	return http.NewResponseController(e.w).Flush()
}
