package transport

import (
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/graph/apierror"
)

const (
	plainJSON   = "application/json"
	graphQLJSON = "application/graphql-response+json"
	eventStream = "text/event-stream"
)

// drainTime is how long a client that was refused may go on sending. Many read no answer
// until they have sent all, and would see only a broken connection.
const drainTime = 5 * time.Second

// exchange is one request under the GraphQL over HTTP specification.
type exchange struct {
	w         http.ResponseWriter
	r         *http.Request
	mediaType string
}

func (h *Handler) serveRequest(w http.ResponseWriter, r *http.Request) {
	x, accept := exchange{w, r, plainJSON}, r.Header.Get("Accept")
	if strings.Contains(accept, graphQLJSON) {
		x.mediaType = graphQLJSON
	}
	share := h.Budget.Open(r.Context())
	defer share.Release()
	ctx, ok := h.admit(x, share)
	if !ok {
		return
	}
	params, status, err := x.params(ctx, h.maxBody(ctx))
	if err != nil {
		x.refuse(status, apierror.List(err))
		return
	}
	ctx = graphql.StartOperationTrace(ctx)
	op, errs := h.Executor.CreateOperationContext(ctx, params)
	streams := strings.Contains(accept, eventStream)
	switch {
	case errs == nil && r.Method == http.MethodGet && op.Operation.Operation == ast.Mutation:
		w.Header().Set("Allow", http.MethodPost)
		x.refuse(http.StatusMethodNotAllowed, apierror.List(fault.New(fault.BadInput, "a mutation must be sent with POST")))
	case streams && (x.onlyStreams() || errs == nil && op.Operation.Operation == ast.Subscription):
		h.serveEvents(ctx, x, op, errs)
	case errs != nil && x.mediaType == plainJSON:
		x.refuse(http.StatusOK, errs)
	case errs != nil:
		x.refuse(http.StatusBadRequest, errs)
	case op.Operation.Operation == ast.Subscription:
		x.refuse(http.StatusBadRequest, apierror.List(fault.New(fault.BadInput, "a subscription needs a WebSocket, or Accept: %s", eventStream)))
	default:
		next, ctx := h.Executor.DispatchOperation(ctx, op)
		for response := next(ctx); response != nil; response = next(ctx) {
			x.send(http.StatusOK, response)
		}
	}
}

func (x exchange) onlyStreams() bool {
	accept := x.r.Header.Get("Accept")
	return strings.Contains(accept, eventStream) && !strings.Contains(accept, "json")
}

func (x exchange) params(ctx context.Context, limit int64) (_ *graphql.RawParams, status int, _ error) {
	params := &graphql.RawParams{}
	var err error
	switch x.r.Method {
	case http.MethodGet:
		err = x.readQuery(ctx, params)
	case http.MethodPost:
		if contentType := x.r.Header.Get("Content-Type"); contentType != plainJSON {
			if mediaType, _, _ := mime.ParseMediaType(contentType); mediaType != plainJSON {
				return nil, http.StatusUnsupportedMediaType, fault.New(fault.BadInput, "the Content-Type must be %s", plainJSON)
			}
		}
		err = x.readBody(ctx, params, limit)
	default:
		x.w.Header().Set("Allow", "GET, POST")
		return nil, http.StatusMethodNotAllowed, fault.New(fault.BadInput, "the method must be GET or POST")
	}
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		return nil, apierror.Status(apierror.Present(refusal)), refusal
	}
	if err == nil {
		err = checkParams(params)
	}
	if err != nil {
		return nil, http.StatusBadRequest, unreadable(err)
	}
	params.Headers = x.r.Header
	return params, 0, nil
}

func checkParams(params *graphql.RawParams) error {
	if params.Query == "" && params.Extensions["persistedQuery"] == nil {
		return errors.New("it has no query")
	}
	return nil
}

func (x exchange) readQuery(ctx context.Context, params *graphql.RawParams) error {
	query := x.r.URL.Query()
	params.Query, params.OperationName = query.Get("query"), query.Get("operationName")
	for name, into := range map[string]*map[string]any{"variables": &params.Variables, "extensions": &params.Extensions} {
		if text := query.Get(name); text != "" {
			if err := decode(ctx, []byte(text), into); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	return nil
}

func (x exchange) readBody(ctx context.Context, params *graphql.RawParams, limit int64) error {
	if x.r.ContentLength > limit {
		return tooLarge(limit)
	}
	body := Buffer()
	defer Release(body)
	if err := ReadAll(ctx, body, x.r.Body, limit); err != nil {
		return err
	}
	return decode(ctx, body.Bytes(), params)
}

// refuse answers a request that did not begin to run.
func (x exchange) refuse(status int, errs gqlerror.List) {
	switch errs[0].Extensions["code"] {
	case string(fault.Unauthenticated):
		x.w.Header().Set("WWW-Authenticate", "Bearer")
		fallthrough
	case string(fault.Unavailable), string(fault.Internal):
		status = apierror.Status(errs[0])
	}
	switch status {
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		x.postpone(status, errs)
	case http.StatusRequestEntityTooLarge:
		x.sendEarly(status, errs)
	default:
		x.send(status, &graphql.Response{Errors: errs})
	}
}

// postpone refuses a request that may succeed later. An EventSource gives up for good at any status but 200.
func (x exchange) postpone(status int, errs gqlerror.List) {
	x.w.Header().Set("Retry-After", "1")
	if x.r.Method == http.MethodGet && x.onlyStreams() {
		(&events{w: x.w}).refuse(errs, false)
	} else {
		x.sendEarly(status, errs)
	}
}

// sendEarly answers a request whose body may still be on its way.
func (x exchange) sendEarly(status int, errs gqlerror.List) {
	control := http.NewResponseController(x.w)
	long := x.r.ContentLength < 0 || x.r.ContentLength > httpBuffer
	if long {
		x.w.Header().Set("Connection", "close")
		_ = control.EnableFullDuplex()
	}
	if x.send(status, &graphql.Response{Errors: errs}); long && control.Flush() == nil {
		_ = control.SetReadDeadline(time.Now().Add(drainTime))
		_, _ = io.Copy(io.Discard, x.r.Body)
	}
}

func (x exchange) send(status int, response *graphql.Response) {
	head := Buffer()
	defer Release(head)
	body := encode(head, response, "")
	header := x.w.Header()
	header["Content-Type"] = []string{x.mediaType + "; charset=utf-8"}
	header["Content-Length"] = []string{strconv.Itoa(body.size())}
	if x.r.Method == http.MethodGet {
		header["Cache-Control"] = []string{"no-store"}
	}
	if apierror.Unavailable(response.Errors) != nil {
		header["Retry-After"] = []string{"1"}
	}
	x.w.WriteHeader(status)
	if body.large != nil {
		_ = body.writeTo(x.w, func() { allowWrite(x.w) }) // the client may have gone
		return
	}
	allowWrite(x.w)
	writeWhole(x.w, x.r, head.Bytes())
}
