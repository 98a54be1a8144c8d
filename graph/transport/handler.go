// Package transport carries GraphQL over HTTP, server-sent events and
// WebSocket, and signs its callers in.
package transport

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/world"
	"github.com/routeslip/routeslip/graph/apierror"
)

// Limits of the transports.
const (
	MaxBodyBytes = 8 << 20
	// MaxSocketOperations bounds the operations that run at once on one WebSocket.
	MaxSocketOperations = 100

	// bodyTimeout bounds the sending of a request, and writeTimeout that of a
	// message to a client that does not read.
	bodyTimeout  = time.Minute
	writeTimeout = 30 * time.Second
	keepAlive    = 20 * time.Second
)

// Handler serves one GraphQL endpoint.
type Handler struct {
	Executor graphql.GraphExecutor
	// SignIn returns the session of an API key.
	SignIn func(ctx context.Context, key string) (world.Session, error)
	// Limiter counts each request, and each operation on a socket. It may be nil.
	Limiter *Limiter
	// Streams is the context of sockets and event streams, which end with it.
	Streams context.Context
}

type sessionKey struct{}

// Session returns who is calling, in the context of an operation.
func Session(ctx context.Context) world.Session { return ctx.Value(sessionKey{}).(world.Session) }

func (h *Handler) signIn(ctx context.Context, authorization string) (context.Context, error) {
	scheme, key, _ := strings.Cut(strings.TrimSpace(authorization), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ctx, fault.New(fault.Unauthenticated, "send an API key as Authorization: Bearer KEY")
	}
	session, err := h.SignIn(ctx, strings.TrimSpace(key))
	return context.WithValue(ctx, sessionKey{}, session), err
}

// admit signs a request in and counts it, or answers it.
func (h *Handler) admit(x exchange) (_ context.Context, ok bool) {
	ctx, err := h.signIn(x.r.Context(), x.r.Header.Get("Authorization"))
	if err != nil {
		x.refuse(http.StatusUnauthorized, apierror.List(err))
	} else if err = h.Limiter.admit(Session(ctx).User, time.Now()); err != nil {
		x.w.Header().Set("Retry-After", "1")
		x.refuse(http.StatusTooManyRequests, apierror.List(err))
	}
	return ctx, err == nil
}

// untilStopped returns a context that also ends when the node stops its streams.
func (h *Handler) untilStopped(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancel(ctx)
	release := context.AfterFunc(h.Streams, cancel)
	return ctx, func() {
		release()
		cancel()
	}
}

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
		h.serveSocket(w, r)
		return
	}
	h.serveRequest(w, r)
}
