package transport

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/99designs/gqlgen/graphql"
	gqlgen "github.com/99designs/gqlgen/graphql/handler/transport"
	"github.com/coder/websocket"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/graph/apierror"
)

const (
	subprotocol = "graphql-transport-ws"
	initTimeout = 10 * time.Second
	// maxInitBytes bounds what is read from a client that has not signed in.
	maxInitBytes = 32 << 10

	closeBadRequest  = 4400
	closeForbidden   = 4403
	closeDuplicateID = 4409
)

func (h *Handler) serveSocket(w http.ResponseWriter, r *http.Request) {
	ctx, stop := h.untilStopped(r.Context())
	defer stop()
	gqlgen.Websocket{
		Implementation: sockets{}, InitTimeout: initTimeout, PongOnlyInterval: keepAlive,
		InitFunc: func(ctx context.Context, payload gqlgen.InitPayload) (context.Context, *gqlgen.InitPayload, error) {
			ctx, err := h.signIn(ctx, cmp.Or(payload.Authorization(), r.Header.Get("Authorization")))
			if err == nil {
				return ctx, nil, nil
			}
			code, reason := int(websocket.StatusTryAgainLater), apierror.Present(err).Extensions["code"].(string)
			if fault.CodeOf(err) == fault.Unauthenticated {
				code = closeForbidden
			}
			return gqlgen.AppendCloseReason(gqlgen.WithWebsocketCloseCode(ctx, code), reason), nil, err
		},
	}.Do(w, r.WithContext(ctx), socketExecutor{h.Executor})
}

// socketExecutor sends a response with no data, which ends its operation, as the protocol's "error".
type socketExecutor struct{ graphql.GraphExecutor }

func (e socketExecutor) DispatchOperation(ctx context.Context, op *graphql.OperationContext) (graphql.ResponseHandler, context.Context) {
	next, running := e.GraphExecutor.DispatchOperation(ctx, op)
	return func(ctx context.Context) *graphql.Response {
		response := next(ctx)
		if response == nil || response.Data != nil {
			return response
		}
		for _, err := range response.Errors {
			gqlgen.AddSubscriptionError(ctx, err)
		}
		return nil
	}, running
}

// sockets gives gqlgen connections with the guards that it lacks: a write
// deadline, a cap on operations, and the refusal of an id that is in use.
type sockets struct{}

func (sockets) Accept(w http.ResponseWriter, r *http.Request, _ gqlgen.WebsocketAcceptOptions) (gqlgen.WebsocketConn, error) {
	// Any origin may connect: a browser adds no credentials of its own that would count here.
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{subprotocol}, InsecureSkipVerify: true})
	if err != nil {
		return nil, err
	}
	conn.SetReadLimit(maxInitBytes)
	return &socket{conn: conn, running: map[string]bool{}}, nil
}

type socket struct {
	conn *websocket.Conn

	mu      sync.Mutex
	running map[string]bool
}

// envelope is what the guards need of a message.
type envelope struct {
	ID      string        `json:"id"`
	Type    string        `json:"type"`
	Payload gqlerror.List `json:"payload,omitempty"`
}

func peek(message []byte) (id, kind string) {
	var e struct{ ID, Type string }
	_ = json.Unmarshal(message, &e) // gqlgen refuses what is not JSON
	return e.ID, e.Type
}

func (s *socket) NextReader() (int, io.Reader, error) {
	for {
		format, message, err := s.conn.Read(context.Background())
		if err != nil {
			return 0, nil, gqlgen.ErrWebsocketClosed
		}
		s.conn.SetReadLimit(MaxBodyBytes)
		id, kind := peek(message)
		s.mu.Lock()
		duplicate, full := s.running[id], len(s.running) >= MaxSocketOperations
		if kind == "subscribe" && !full {
			s.running[id] = true
		} else if kind == "complete" {
			delete(s.running, id)
		}
		s.mu.Unlock()
		switch {
		case kind == "" || !utf8.Valid(message):
			return 0, nil, s.refuse(closeBadRequest, "Invalid message")
		case kind == "subscribe" && duplicate:
			return 0, nil, s.refuse(closeDuplicateID, "Subscriber for this id already exists")
		case kind == "subscribe" && full:
			err := fault.New(fault.LimitExceeded, "a socket may run at most %d operations at once", MaxSocketOperations)
			reply, _ := json.Marshal(envelope{id, "error", apierror.List(err)})
			_ = s.write(reply) // the next read fails too
		default:
			return int(format), bytes.NewReader(message), nil
		}
	}
}

func (s *socket) refuse(code int, reason string) error {
	_ = s.conn.Close(websocket.StatusCode(code), reason)
	return net.ErrClosed
}

func (s *socket) WriteJSON(v any) error {
	message, err := json.Marshal(v)
	if err != nil {
		return err
	}
	if bytes.HasSuffix(message, []byte(`"type":"next"}`)) { // most messages, and they need no second look
		return s.write(message)
	}
	if id, kind := peek(message); kind == "error" || kind == "complete" {
		s.mu.Lock()
		running := s.running[id]
		delete(s.running, id)
		s.mu.Unlock()
		if !running { // the protocol ends an operation once
			return nil
		}
	}
	return s.write(message)
}

// write closes the connection if the client does not take the message in time.
func (s *socket) write(message []byte) error {
	ctx, cancel := context.WithTimeout(context.Background(), writeTimeout)
	defer cancel()
	return s.conn.Write(ctx, websocket.MessageText, message)
}

// WriteClose does not wait for the client's reply, since gqlgen holds a lock meanwhile.
func (s *socket) WriteClose(code int, reason string) error {
	go func() { _ = s.refuse(code, reason) }()
	return nil
}

// Close has nothing to do: gqlgen calls WriteClose first.
func (*socket) Close() error { return nil }

// Subprotocol keeps gqlgen from taking a client that names none for one of the older protocol.
func (*socket) Subprotocol() string { return subprotocol }
