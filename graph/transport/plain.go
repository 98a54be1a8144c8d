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
		share := h.Budget.Open(r.Context())
		defer share.Release()
		ctx, ok := h.admit(x, share)
		if !ok {
			return
		}
		signedIn := r.WithContext(ctx)
		signedIn.Body = pacedBody{r.Body, http.NewResponseController(w)}
		if err := serve(pacedWriter{w}, signedIn); err != nil {
			Refuse(w, r, err)
		}
	}
}

// Open is Plain for callers who do not sign in, and whose whole request must arrive within ReadTimeout.
func (h *Handler) Open(serve func(http.ResponseWriter, *http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		share := h.Budget.Open(r.Context())
		defer share.Release()
		err := share.Admit()
		if err == nil {
			err = serve(pacedWriter{w}, r.WithContext(share))
		}
		if err != nil {
			Refuse(w, r, err)
		}
	}
}

// Paced drops a client that does not take what next writes.
func Paced(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { next.ServeHTTP(pacedWriter{w}, r) }
}

// Refuse answers a request that is not GraphQL with an error in GraphQL's form, and its status.
func Refuse(w http.ResponseWriter, r *http.Request, err error) {
	errs := apierror.List(err)
	exchange{w, r, plainJSON}.refuse(apierror.Status(errs[0]), errs)
}

// RefuseForNow is Refuse for a request that is past a limit of rate.
func RefuseForNow(w http.ResponseWriter, r *http.Request, err error) {
	exchange{w, r, plainJSON}.refuse(http.StatusTooManyRequests, apierror.List(err))
}

type pacedBody struct {
	io.ReadCloser
	control *http.ResponseController
}

func (b pacedBody) Read(p []byte) (int, error) {
	_ = b.control.SetReadDeadline(time.Now().Add(ReadTimeout))
	n, err := b.ReadCloser.Read(p)
	if err == io.EOF { // the server goes on reading, to notice a client that leaves
		_ = b.control.SetReadDeadline(time.Time{})
	}
	return n, err
}

type pacedWriter struct{ http.ResponseWriter }

func (w pacedWriter) Write(p []byte) (int, error) {
	allowWrite(w.ResponseWriter)
	return w.ResponseWriter.Write(p)
}

func (w pacedWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// Params reads a GraphQL request that is sent to such an endpoint.
func Params(w http.ResponseWriter, r *http.Request) (*graphql.RawParams, error) {
	params, _, err := exchange{w, r, plainJSON}.params(r.Context(), MaxBodyBytes)
	return params, err
}
