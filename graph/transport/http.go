package transport

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/graph/apierror"
)

const (
	plainJSON   = "application/json"
	graphQLJSON = "application/graphql-response+json"
	eventStream = "text/event-stream"
)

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
	ctx, ok := h.admit(x)
	if !ok {
		return
	}
	limit := int64(MaxBodyBytes)
	if h.MaxBody != nil {
		limit = h.MaxBody(Session(ctx))
	}
	params, status, err := x.params(limit)
	if err != nil {
		x.refuse(status, apierror.List(err))
		return
	}
	ctx = graphql.StartOperationTrace(ctx)
	op, errs := h.Executor.CreateOperationContext(ctx, params)
	streams := strings.Contains(accept, eventStream)
	onlyStreams := streams && !strings.Contains(accept, "json")
	switch {
	case errs == nil && r.Method == http.MethodGet && op.Operation.Operation == ast.Mutation:
		w.Header().Set("Allow", http.MethodPost)
		x.refuse(http.StatusMethodNotAllowed, apierror.List(fault.New(fault.BadInput, "a mutation must be sent with POST")))
	case onlyStreams || streams && errs == nil && op.Operation.Operation == ast.Subscription:
		h.serveEvents(ctx, w, op, errs)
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

func (x exchange) params(limit int64) (_ *graphql.RawParams, status int, _ error) {
	params := &graphql.RawParams{}
	var err error
	switch x.r.Method {
	case http.MethodGet:
		err = x.readQuery(params)
	case http.MethodPost:
		if contentType := x.r.Header.Get("Content-Type"); contentType != plainJSON {
			if mediaType, _, _ := mime.ParseMediaType(contentType); mediaType != plainJSON {
				return nil, http.StatusUnsupportedMediaType, fault.New(fault.BadInput, "the Content-Type must be %s", plainJSON)
			}
		}
		err = x.readBody(params, limit)
	default:
		x.w.Header().Set("Allow", "GET, POST")
		return nil, http.StatusMethodNotAllowed, fault.New(fault.BadInput, "the method must be GET or POST")
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, http.StatusRequestEntityTooLarge, fault.New(fault.LimitExceeded, "the request is larger than %d MB", limit>>20)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%s cannot be a JSON %s", cmp.Or(wrong.Field, "it"), wrong.Value)
	}
	if err == nil && params.Query == "" && params.Extensions["persistedQuery"] == nil {
		err = errors.New("it has no query")
	}
	if err != nil {
		return nil, http.StatusBadRequest, fault.New(fault.BadInput, "the request cannot be read: %v", err)
	}
	return params, 0, nil
}

func (x exchange) readQuery(params *graphql.RawParams) error {
	query := x.r.URL.Query()
	params.Query, params.OperationName = query.Get("query"), query.Get("operationName")
	for name, into := range map[string]*map[string]any{"variables": &params.Variables, "extensions": &params.Extensions} {
		if text := query.Get(name); text != "" {
			if err := decode([]byte(text), into); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	return nil
}

func (x exchange) readBody(params *graphql.RawParams, limit int64) error {
	if x.r.ContentLength > limit {
		return &http.MaxBytesError{}
	}
	body := Buffer()
	defer Release(body)
	control := http.NewResponseController(x.w)
	_ = control.SetReadDeadline(time.Now().Add(bodyTimeout))
	if _, err := body.ReadFrom(http.MaxBytesReader(x.w, x.r.Body, limit)); err != nil {
		return err
	}
	_ = control.SetReadDeadline(time.Time{})
	return decode(body.Bytes(), params)
}

// decode refuses what encoding/json would change in silence.
func decode(text []byte, into any) error {
	if !utf8.Valid(text) {
		return errors.New("it is not UTF-8")
	}
	return value.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), into)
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
	x.send(status, &graphql.Response{Errors: errs})
}

func (x exchange) send(status int, response *graphql.Response) {
	body := Buffer()
	defer Release(body)
	encode(body, response)
	header := x.w.Header()
	header["Content-Type"] = []string{x.mediaType + "; charset=utf-8"}
	header["Content-Length"] = []string{strconv.Itoa(body.Len())}
	if x.r.Method == http.MethodGet {
		header["Cache-Control"] = []string{"no-store"}
	}
	x.w.WriteHeader(status)
	writeWhole(x.w, x.r, body.Bytes())
}

// encode copies the data as it is, where encoding/json would parse it again.
func encode(body *bytes.Buffer, response *graphql.Response) {
	body.WriteByte('{')
	if len(response.Errors) > 0 {
		errs, _ := json.Marshal(response.Errors)
		body.WriteString(`"errors":`)
		if body.Write(errs); response.Data != nil {
			body.WriteByte(',')
		}
	}
	if response.Data != nil {
		body.WriteString(`"data":`)
		body.Write(response.Data)
	}
	body.WriteByte('}')
}
