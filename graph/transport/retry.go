package transport

import (
	"net/http"

	"github.com/routeslip/routeslip/graph/apierror"
)

// RefuseForNow answers a request that is past a limit of rate.
func RefuseForNow(w http.ResponseWriter, r *http.Request, err error) {
	w.Header().Set("Retry-After", "1")
	x := exchange{w: w, r: r, mediaType: plainJSON}
	x.refuse(http.StatusTooManyRequests, apierror.List(err))
}
