package transport

import (
	"io"
	"net/http"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"github.com/routeslip/routeslip/graph/apierror"
)

// Plain serves an endpoint that is not GraphQL to callers who are signed in;
// Session tells who. An error, which serve must return before it writes, is sent
// as GraphQL's are. A request may take any time, but no read or write may stall.
func (h *Handler) Plain(serve func(http.ResponseWriter, *http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		x := exchange{w, r, plainJSON}
		ctx, ok := h.admit(x)
		if !ok {
			return
		}
		control, signedIn := http.NewResponseController(w), r.WithContext(ctx)
		signedIn.Body = pacedBody{r.Body, control}
		if err := serve(pacedWriter{w, control}, signedIn); err != nil {
			Refuse(w, r, err)
		}
	}
}

// Refuse answers a request that is not GraphQL with an error in GraphQL's form, and its status.
func Refuse(w http.ResponseWriter, r *http.Request, err error) {
	errs := apierror.List(err)
	exchange{w, r, plainJSON}.refuse(apierror.Status(errs[0]), errs)
}

type pacedBody struct {
	io.ReadCloser
	control *http.ResponseController
}

func (b pacedBody) Read(p []byte) (int, error) {
	_ = b.control.SetReadDeadline(time.Now().Add(bodyTimeout))
	n, err := b.ReadCloser.Read(p)
	if err == io.EOF { // the server goes on reading, to notice a client that leaves
		_ = b.control.SetReadDeadline(time.Time{})
	}
	return n, err
}

type pacedWriter struct {
	http.ResponseWriter
	control *http.ResponseController
}

func (w pacedWriter) Write(p []byte) (int, error) {
	_ = w.control.SetWriteDeadline(time.Now().Add(writeTimeout))
	return w.ResponseWriter.Write(p)
}

func (w pacedWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// Params reads a GraphQL request that is sent to such an endpoint.
func Params(w http.ResponseWriter, r *http.Request) (*graphql.RawParams, error) {
	params, _, err := exchange{w, r, plainJSON}.params(MaxBodyBytes)
	return params, err
}
