package transport

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"runtime/debug"
	"sync"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/coder/websocket"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/graph/apierror"
)

const (
	subprotocol = "graphql-transport-ws"
	initTimeout = 10 * time.Second
	// maxInitBytes bounds what is read from a client that has not signed in.
	maxInitBytes = 32 << 10
)

// The protocol's reasons to close a socket.
var (
	closeBadMessage   = websocket.CloseError{Code: 4400, Reason: "Invalid message"}
	closeUnauthorized = websocket.CloseError{Code: 4401, Reason: "Unauthorized"}
	closeForbidden    = websocket.CloseError{Code: 4403, Reason: string(fault.Unauthenticated)}
	closeInitTimeout  = websocket.CloseError{Code: 4408, Reason: "Connection initialisation timeout"}
	closeDuplicateID  = websocket.CloseError{Code: 4409, Reason: "Subscriber for this id already exists"}
	closeSecondInit   = websocket.CloseError{Code: 4429, Reason: "Too many initialisation requests"}
	closeUnavailable  = websocket.CloseError{Code: websocket.StatusTryAgainLater, Reason: string(fault.Unavailable)}
	closeStopping     = websocket.CloseError{Code: websocket.StatusGoingAway, Reason: "The node is stopping"}
)

// socket speaks graphql-transport-ws. gqlgen's transport has no write deadline
// or cap on operations, and mixes up two operations that use one id in turn.
type socket struct {
	*Handler
	conn *websocket.Conn
	// secret is what the upgrade brought, in a header or a cookie.
	secret string

	// mu also orders writes, so that nothing is sent for an operation that has ended.
	mu      sync.Mutex
	running map[string]*operation
}

type operation struct{ cancel context.CancelFunc }

type message struct {
	ID, Type string
	Payload  json.RawMessage
}

func (h *Handler) serveSocket(w http.ResponseWriter, r *http.Request) {
	// Any origin may connect: the cookie counts only from ours.
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{subprotocol}, InsecureSkipVerify: true})
	if err != nil {
		return // Accept has answered
	}
	s := &socket{Handler: h, conn: conn, secret: h.secretOf(r), running: map[string]*operation{}}
	go s.live() // so that the server lets go of the request and its buffers
}

func (s *socket) live() {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("a socket failed", "error", cause, "stack", string(debug.Stack()))
			s.close(nil)
		}
	}()
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	defer context.AfterFunc(s.Streams, func() { s.close(closeStopping) })()
	s.close(s.serve(ctx))
}

func (s *socket) close(cause error) {
	if reason, ok := errors.AsType[websocket.CloseError](cause); ok {
		_ = s.conn.Close(reason.Code, reason.Reason) // it may be closed already
	}
	_ = s.conn.CloseNow()
}

func (s *socket) serve(ctx context.Context) error {
	s.conn.SetReadLimit(maxInitBytes)
	timeout := time.AfterFunc(initTimeout, func() { s.close(closeInitTimeout) })
	defer timeout.Stop()
	var signedIn context.Context
	for {
		_, text, err := s.conn.Read(context.Background())
		if err != nil {
			return err
		}
		var m message
		switch err = decode(text, &m); {
		case err != nil:
			err = closeBadMessage
		case m.Type == "ping":
			s.send(nil, "", "pong", m.Payload)
		case m.Type == "pong":
		case m.Type == "connection_init" && signedIn == nil:
			timeout.Stop()
			signedIn, err = s.init(ctx, m.Payload)
		case m.Type == "connection_init":
			err = closeSecondInit
		case m.ID == "" || m.Type != "subscribe" && m.Type != "complete":
			err = closeBadMessage
		case signedIn == nil:
			err = closeUnauthorized
		case m.Type == "subscribe":
			err = s.subscribe(signedIn, m)
		default:
			s.end(m.ID)
		}
		if err != nil {
			return err
		}
	}
}

func (s *socket) init(ctx context.Context, payload []byte) (context.Context, error) {
	var given struct{ Authorization string }
	_ = json.Unmarshal(payload, &given) // anything else brings no key
	if given.Authorization != "" {
		s.secret = bearer(given.Authorization)
	}
	ctx, err := s.signIn(ctx, s.secret)
	if fault.CodeOf(err) == fault.Unauthenticated {
		return nil, closeForbidden
	} else if err != nil {
		return nil, closeUnavailable
	}
	s.conn.SetReadLimit(MaxBodyBytes)
	s.send(nil, "", "connection_ack", nil)
	s.keepAlive(ctx)
	atExpiry(ctx, func() { s.close(closeForbidden) }) // clients come back, with a new token if they have one
	return ctx, nil
}

// keepAlive makes sure that proxies see traffic, and that a dead client is noticed.
func (s *socket) keepAlive(ctx context.Context) {
	time.AfterFunc(keepAlive, func() {
		if ctx.Err() == nil {
			s.send(nil, "", "pong", nil)
			s.keepAlive(ctx)
		}
	})
}

func (s *socket) subscribe(ctx context.Context, m message) error {
	params := &graphql.RawParams{}
	if value.Unmarshal(m.Payload, params) != nil {
		return closeBadMessage
	}
	s.mu.Lock()
	taken, count := s.running[m.ID] != nil, len(s.running)
	s.mu.Unlock()
	if taken {
		return closeDuplicateID
	}
	ctx = graphql.StartOperationTrace(ctx)
	var prepared *graphql.OperationContext
	var errs gqlerror.List
	if err := s.Limiter.admit(Session(ctx).User, time.Now()); err != nil {
		errs = apierror.List(err)
	} else if count < MaxSocketOperations {
		prepared, errs = s.Executor.CreateOperationContext(ctx, params)
	} else {
		errs = apierror.List(fault.New(fault.LimitExceeded, "a socket may run at most %d operations at once", MaxSocketOperations))
	}
	if errs != nil {
		s.sendErrors(nil, m.ID, errs)
		return nil
	}
	op := &operation{}
	ctx, op.cancel = context.WithCancel(ctx)
	s.mu.Lock()
	s.running[m.ID] = op
	s.mu.Unlock()
	go s.run(ctx, op, m.ID, prepared)
	return nil
}

func (s *socket) run(ctx context.Context, op *operation, id string, prepared *graphql.OperationContext) {
	defer op.cancel()
	next, ctx := s.Executor.DispatchOperation(ctx, prepared)
	for response := next(ctx); response != nil; response = next(ctx) {
		if response.Data == nil {
			s.sendErrors(op, id, response.Errors)
			return
		}
		var payload bytes.Buffer
		encode(&payload, response)
		s.send(op, id, "next", payload.Bytes())
	}
	s.send(op, id, "complete", nil)
}

func (s *socket) end(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if op := s.running[id]; op != nil {
		delete(s.running, id)
		op.cancel()
	}
}

func (s *socket) sendErrors(op *operation, id string, errs gqlerror.List) {
	payload, _ := json.Marshal(errs)
	s.send(op, id, "error", payload)
}

// send writes a message, unless it is of an operation that has ended. A client
// that does not take it in time loses its connection.
func (s *socket) send(op *operation, id, kind string, payload []byte) {
	text := value.AppendString(append(make([]byte, 0, len(payload)+len(id)+48), `{"type":`...), kind)
	if id != "" {
		text = value.AppendString(value.AppendKey(text, "id"), id)
	}
	if payload != nil {
		text = append(value.AppendKey(text, "payload"), payload...)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if op != nil && s.running[id] != op {
		return
	}
	if op != nil && kind != "next" {
		delete(s.running, id)
	}
	ctx, cancel := context.WithTimeout(context.Background(), writeTimeout)
	defer cancel()
	_ = s.conn.Write(ctx, websocket.MessageText, append(text, '}')) // then the next read fails too
}
