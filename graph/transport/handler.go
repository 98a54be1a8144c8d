// Package transport carries GraphQL over HTTP, server-sent events and
// WebSocket, and signs its callers in.
package transport

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"github.com/routeslip/routeslip/engine/budget"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/world"
	"github.com/routeslip/routeslip/graph/apierror"
)

// Limits of the transports.
const (
	MaxBodyBytes = 8 << 20
	// MaxHeaderBytes includes the URL, and so the document of a GET.
	MaxHeaderBytes = 128 << 10

	// HeaderTimeout bounds the sending of a request's headers, ReadTimeout that of
	// all of it, and IdleTimeout a connection's wait for the next.
	HeaderTimeout = 10 * time.Second
	ReadTimeout   = time.Minute
	IdleTimeout   = 2 * time.Minute
	// WriteTimeout is how long a client may take over a piece of an answer.
	WriteTimeout = 30 * time.Second

	keepAlive = 20 * time.Second
)

// Gate tells who is calling.
type Gate interface {
	// SignIn returns the session of an API key, a token or a cookie's secret.
	SignIn(ctx context.Context, secret string) (world.Session, error)
	// Cookie returns the secret of the sign-in cookie, or "" if there is none or another origin sent the request.
	Cookie(*http.Request) string
}

// Handler serves one GraphQL endpoint.
type Handler struct {
	Executor graphql.GraphExecutor
	Gate     Gate
	// Limiter counts each request, and each operation on a socket. It may be nil.
	Limiter *Limiter
	// MaxBody, unless it is nil, gives a caller's limit in place of MaxBodyBytes.
	MaxBody func(world.Session) int64
	// Budget and Streams are the node's.
	Budget  *budget.Budget
	Streams *Streams
}

type sessionKey struct{}

// Session returns who is calling, in the context of an operation.
func Session(ctx context.Context) world.Session { return ctx.Value(sessionKey{}).(world.Session) }

// bearer returns the secret in an Authorization header, or "".
func bearer(authorization string) string {
	if scheme, secret, _ := strings.Cut(strings.TrimSpace(authorization), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(secret)
	}
	return ""
}

func (h *Handler) secretOf(r *http.Request) string {
	if secret := bearer(r.Header.Get("Authorization")); secret != "" {
		return secret
	}
	return h.Gate.Cookie(r)
}

func (h *Handler) signIn(ctx context.Context, secret string) (context.Context, error) {
	if secret == "" {
		return ctx, fault.New(fault.Unauthenticated, "sign in, or send an API key as Authorization: Bearer KEY")
	}
	session, err := h.Gate.SignIn(ctx, secret)
	return context.WithValue(ctx, sessionKey{}, session), err
}

// atExpiry calls end when the caller's cookie or token expires, unless ctx has ended by then.
func atExpiry(ctx context.Context, end func()) {
	if expires := Session(ctx).Expires; !expires.IsZero() {
		timer := time.AfterFunc(time.Until(expires), end)
		context.AfterFunc(ctx, func() { timer.Stop() })
	}
}

func (h *Handler) maxBody(ctx context.Context) int64 {
	if h.MaxBody == nil {
		return MaxBodyBytes
	}
	return h.MaxBody(Session(ctx))
}

// admit signs a request in and counts it, or answers it. An overloaded node does not even look the key up.
func (h *Handler) admit(x exchange, share *budget.Share) (_ context.Context, ok bool) {
	if err := share.Admit(); err != nil {
		x.refuse(http.StatusServiceUnavailable, apierror.List(err))
		return nil, false
	}
	ctx, err := h.signIn(share, h.secretOf(x.r))
	if err != nil {
		x.refuse(http.StatusUnauthorized, apierror.List(err))
	} else if err = h.Limiter.admit(Session(ctx).User, time.Now()); err != nil {
		x.refuse(http.StatusTooManyRequests, apierror.List(err))
	}
	return ctx, err == nil
}

// IsSocket tells whether a request asks for a WebSocket.
func IsSocket(r *http.Request) bool { return strings.EqualFold(r.Header.Get("Upgrade"), "websocket") }

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if IsSocket(r) {
		h.serveSocket(w, r)
		return
	}
	h.serveRequest(w, r)
}
