package transport

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/value"
)

// The protocol, and the limits on a socket that has not signed in.
const (
	subprotocol = "graphql-transport-ws"
	// InitTimeout is how long a socket may take to sign in, and MaxInitBytes bounds a message until then.
	InitTimeout  = 10 * time.Second
	MaxInitBytes = 32 << 10
	// maxReasonBytes is what a close frame holds.
	maxReasonBytes = 123
)

// The protocol's reasons to close a socket.
var (
	closeBadMessage   = websocket.CloseError{Code: 4400, Reason: "Invalid message"}
	closeUnauthorized = websocket.CloseError{Code: 4401, Reason: "Unauthorized"}
	closeForbidden    = websocket.CloseError{Code: 4403, Reason: string(fault.Unauthenticated)}
	closeSubprotocol  = websocket.CloseError{Code: 4406, Reason: "Subprotocol not acceptable: use " + subprotocol}
	closeInitTimeout  = websocket.CloseError{Code: 4408, Reason: "Connection initialisation timeout"}
	closeSecondInit   = websocket.CloseError{Code: 4429, Reason: "Too many initialisation requests"}
	closeUnavailable  = websocket.CloseError{Code: websocket.StatusTryAgainLater, Reason: string(fault.Unavailable)}
	closeFull         = websocket.CloseError{Code: websocket.StatusTryAgainLater, Reason: string(fault.LimitExceeded)}
	closeTooLarge     = websocket.CloseError{Code: websocket.StatusMessageTooBig, Reason: string(fault.LimitExceeded)}
	closeStopping     = websocket.CloseError{Code: websocket.StatusGoingAway, Reason: "The node is stopping"}
)

func closeDuplicate(id string) error {
	return websocket.CloseError{Code: 4409, Reason: fmt.Sprintf("Subscriber for %s already exists", id)}
}

// socket speaks graphql-transport-ws. gqlgen's transport has no write deadline
// or cap on operations, and mixes up two operations that use one id in turn.
type socket struct {
	*Handler
	conn *websocket.Conn
	// secret is what the upgrade brought, in a header or a cookie.
	secret string
	// ctx has the session once signedIn is set. Both belong to the goroutine that reads.
	ctx      context.Context
	signedIn bool
	limit    int64

	// mu also orders writes, so that nothing is sent for an operation that has ended.
	mu      sync.Mutex
	running map[string]*operation
	leaving bool
	// finishing counts the queries and mutations that run.
	finishing sync.WaitGroup
}

type message struct {
	ID, Type string
	Payload  json.RawMessage
}

func (h *Handler) serveSocket(w http.ResponseWriter, r *http.Request) {
	// The origin is checked before this, against the same list as other requests'.
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{subprotocol}, InsecureSkipVerify: true})
	if err != nil {
		return // Accept has answered
	}
	conn.SetReadLimit(-1) // its own limit closes with a reason that has no code
	s := &socket{Handler: h, conn: conn, secret: h.secretOf(r), limit: MaxInitBytes, running: map[string]*operation{}}
	go s.live() // so that the server lets go of the request and its buffers
}

func (s *socket) live() {
	var cancel context.CancelFunc
	s.ctx, cancel = context.WithCancel(context.Background())
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("a socket failed", "error", cause, "stack", string(debug.Stack()))
			s.close(nil)
		}
		if cancel(); s.signedIn {
			s.Streams.leave()
		}
	}()
	defer context.AfterFunc(s.Streams, s.leave)()
	s.close(s.serve())
}

// leave hands the client over to another node. A client sends again whatever had
// not completed, so queries and mutations finish first, and no more begin.
func (s *socket) leave() {
	s.mu.Lock()
	s.leaving = true
	s.mu.Unlock()
	s.finishing.Wait()
	s.close(closeStopping)
}

func (s *socket) close(cause error) {
	if reason, ok := errors.AsType[websocket.CloseError](cause); ok {
		text := strings.ToValidUTF8(reason.Reason[:min(len(reason.Reason), maxReasonBytes)], "")
		_ = s.conn.Close(reason.Code, text) // it may be closed already
	}
	s.drop()
}

func (s *socket) drop() { _ = s.conn.CloseNow() }

func (s *socket) serve() error {
	if s.conn.Subprotocol() == "" {
		return closeSubprotocol
	}
	timeout := time.AfterFunc(InitTimeout, func() { s.close(closeInitTimeout) })
	defer timeout.Stop()
	for {
		m, err := s.read()
		switch {
		case err != nil:
		case m.Type == "ping":
			s.send(nil, "", "pong", m.Payload)
		case m.Type == "pong":
		case m.Type == "connection_init" && !s.signedIn:
			timeout.Stop()
			err = s.init(m.Payload)
		case m.Type == "connection_init":
			err = closeSecondInit
		case m.Type == "complete" && m.ID != "":
			s.end(m.ID)
		case m.Type != "subscribe" || m.ID == "":
			err = closeBadMessage
		case !s.signedIn:
			err = closeUnauthorized
		default:
			err = s.subscribe(m)
		}
		if err != nil {
			return err
		}
	}
}

// read waits for a message for any time. Once one has begun, the rest must follow.
func (s *socket) read() (m message, _ error) {
	_, r, err := s.conn.Reader(context.Background())
	if err != nil {
		return m, err
	}
	defer time.AfterFunc(ReadTimeout, s.drop).Stop()
	share, text := s.Budget.Open(s.ctx), Buffer()
	defer share.Release()
	defer Release(text)
	if err = ReadAll(share, text, r, s.limit); err == nil {
		err = decode(share, text.Bytes(), &m)
	}
	switch code := fault.CodeOf(err); {
	case code == fault.LimitExceeded:
		return m, closeTooLarge
	case code == fault.Unavailable:
		return m, closeUnavailable
	case err != nil || m.Payload != nil && m.Payload[0] != '{' && !bytes.Equal(m.Payload, []byte("null")):
		return m, closeBadMessage
	}
	return m, nil
}

func (s *socket) init(payload []byte) error {
	var given struct{ Authorization string }
	_ = json.Unmarshal(payload, &given) // anything else brings no key
	if given.Authorization != "" {
		s.secret = bearer(given.Authorization)
	}
	ctx, err := s.signIn(s.ctx, s.secret)
	if fault.CodeOf(err) == fault.Unauthenticated {
		return closeForbidden
	} else if err != nil {
		return closeUnavailable
	}
	if err := s.Streams.enter(); errors.Is(err, errStopping) {
		return closeStopping
	} else if err != nil {
		return closeFull
	}
	s.ctx, s.signedIn, s.limit = ctx, true, s.maxBody(ctx)
	s.send(nil, "", "connection_ack", nil)
	s.keepAlive(ctx)
	atExpiry(ctx, func() { s.close(closeForbidden) }) // clients come back, with a new token if they have one
	return nil
}

// keepAlive makes sure that proxies see traffic, and that a dead client is noticed.
func (s *socket) keepAlive(ctx context.Context) {
	time.AfterFunc(keepAlive, func() {
		if ctx.Err() != nil {
			return
		}
		if idle(&s.mu) {
			s.send(nil, "", "pong", nil)
		}
		s.keepAlive(ctx)
	})
}

// envelope returns the beginning of a message.
func envelope(id, kind string) *bytes.Buffer {
	head := Buffer()
	text := value.AppendString(append(head.AvailableBuffer(), `{"type":`...), kind)
	if id != "" {
		text = value.AppendString(value.AppendKey(text, "id"), id)
	}
	head.Write(text)
	return head
}

const payloadKey = `,"payload":`

// send writes a message that is no result. It is the last of op, unless that is nil.
func (s *socket) send(op *operation, id, kind string, payload []byte) {
	head := envelope(id, kind)
	if payload != nil {
		head.WriteString(payloadKey)
		head.Write(payload)
	}
	head.WriteByte('}')
	s.write(op, outgoing{head: head}, true)
}

// write sends a message, unless it is of an operation that has ended. A client
// that does not take it in time loses its connection, and then the next read fails.
func (s *socket) write(op *operation, m outgoing, last bool) {
	defer Release(m.head)
	s.mu.Lock()
	defer s.mu.Unlock()
	if op != nil && s.running[op.id] != op {
		return
	}
	if op != nil && last {
		delete(s.running, op.id)
	}
	stalled := time.AfterFunc(WriteTimeout, s.drop)
	defer stalled.Stop()
	if m.large == nil {
		_ = s.conn.Write(context.Background(), websocket.MessageText, m.head.Bytes())
	} else if w, err := s.conn.Writer(context.Background(), websocket.MessageText); err == nil {
		_ = m.writeTo(w, func() { stalled.Reset(WriteTimeout) })
		_ = w.Close()
	}
}
