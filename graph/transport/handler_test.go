package transport

import (
	"context"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/99designs/gqlgen/graphql"
	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/routeslip/routeslip/engine/budget"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/world"
	"github.com/routeslip/routeslip/graph/apierror"
)

// node is a Handler on connections in memory, so that a test can run it on synctest's clock.
//
// Its operations are words: "small" and "large" answer at once, "slow" is a mutation
// that waits for finish, "feed" a silent subscription, and "broken" one that fails.
type node struct {
	*Handler
	t      *testing.T
	conns  chan net.Conn
	closed chan struct{}
	finish chan struct{}
	client *http.Client
}

const budgetBytes = 16 << 20

func start(t *testing.T) *node {
	n := &node{t: t, conns: make(chan net.Conn), closed: make(chan struct{}), finish: make(chan struct{})}
	n.Handler = &Handler{Executor: n, Gate: n, Budget: budget.New(budgetBytes), Streams: NewStreams(10)}
	n.client = &http.Client{Transport: &http.Transport{DisableKeepAlives: true, DialContext: func(context.Context, string, string) (net.Conn, error) { return n.dial(), nil }}}
	server := &http.Server{Handler: n}
	var serving sync.WaitGroup
	serving.Go(func() { _ = Serve(server, n) })
	t.Cleanup(func() {
		_ = server.Close()
		serving.Wait()
	})
	return n
}

func (n *node) dial() net.Conn {
	near, far := net.Pipe()
	n.conns <- far
	n.t.Cleanup(func() { _ = near.Close() })
	return near
}

func (n *node) Accept() (net.Conn, error) {
	select {
	case c := <-n.conns:
		return c, nil
	case <-n.closed:
		return nil, net.ErrClosed
	}
}

func (n *node) Close() error { close(n.closed); return nil }

func (*node) Addr() net.Addr { return &net.TCPAddr{} }

func (*node) Cookie(*http.Request) string { return "" }

func (*node) SignIn(_ context.Context, secret string) (world.Session, error) {
	if secret != "key" {
		return world.Session{}, fault.New(fault.Unauthenticated, "no such key")
	}
	return world.Session{User: "ann"}, nil
}

func (*node) CreateOperationContext(_ context.Context, params *graphql.RawParams) (*graphql.OperationContext, gqlerror.List) {
	kind := map[string]ast.Operation{"slow": ast.Mutation, "feed": ast.Subscription, "broken": ast.Subscription}[params.Query]
	return &graphql.OperationContext{RawQuery: params.Query, Operation: &ast.OperationDefinition{Operation: kind}}, nil
}

func (n *node) DispatchOperation(ctx context.Context, op *graphql.OperationContext) (graphql.ResponseHandler, context.Context) {
	response := &graphql.Response{Data: []byte("{\n}")}
	switch op.RawQuery {
	case "large":
		response.Data = []byte(`"` + strings.Repeat("x", 3*PieceBytes) + `"`)
	case "slow":
		select {
		case <-n.finish:
		case <-ctx.Done():
			response = nil
		}
	case "feed":
		<-ctx.Done()
		response = nil
	case "broken":
		response = &graphql.Response{Errors: apierror.List(fault.New(fault.Unavailable, "gone"))}
	}
	return graphql.OneShot(response), ctx
}

func (*node) DispatchError(context.Context, gqlerror.List) *graphql.Response { return nil }

// send makes a request, and leaves its answer unread.
func (n *node) send(method, query, accept string) *http.Response {
	request, err := http.NewRequest(method, "http://node/?query="+query, strings.NewReader(map[string]string{"POST": `{"query":"` + query + `"}`}[method]))
	require.NoError(n.t, err)
	request.Header = http.Header{"Authorization": {"Bearer key"}, "Content-Type": {plainJSON}, "Accept": {accept}}
	response, err := n.client.Do(request)
	require.NoError(n.t, err)
	return response
}

type client struct {
	*websocket.Conn
	t *testing.T
}

const initMessage = `{"type":"connection_init","payload":{"Authorization":"Bearer key"}}`

func (n *node) open(subprotocol string) client {
	conn, _, err := websocket.Dial(n.t.Context(), "ws://node/", &websocket.DialOptions{HTTPClient: n.client, Subprotocols: []string{subprotocol}}) //nolint:bodyclose // the library closes it
	require.NoError(n.t, err)
	conn.SetReadLimit(-1)
	n.t.Cleanup(func() { _ = conn.CloseNow() })
	return client{conn, n.t}
}

func (n *node) signedIn() client {
	c := n.open(subprotocol)
	c.say(initMessage)
	require.JSONEq(n.t, `{"type":"connection_ack"}`, c.hear().Raw)
	return c
}

func subscribe(id, query string) string {
	return `{"type":"subscribe","id":"` + id + `","payload":{"query":"` + query + `"}}`
}

func (c client) say(text string) {
	require.NoError(c.t, c.Write(c.t.Context(), websocket.MessageText, []byte(text)))
}

func (c client) hear() gjson.Result {
	_, text, err := c.Read(c.t.Context())
	require.NoError(c.t, err)
	return gjson.ParseBytes(text)
}

// closing returns the next thing that comes, which must be the end.
func (c client) closing() (closed websocket.CloseError) {
	_, text, err := c.Read(c.t.Context())
	require.ErrorAs(c.t, err, &closed, string(text))
	return closed
}
