package apierror

import (
	"cmp"
	"net/http"

	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/routeslip/routeslip/engine/fault"
)

var statuses = map[fault.Code]int{
	fault.Unauthenticated: http.StatusUnauthorized,
	fault.Forbidden:       http.StatusForbidden,
	fault.NotFound:        http.StatusNotFound,
	fault.Conflict:        http.StatusConflict,
	fault.LimitExceeded:   http.StatusRequestEntityTooLarge,
	fault.Unavailable:     http.StatusServiceUnavailable,
	fault.Internal:        http.StatusInternalServerError,
}

// Status returns the HTTP status of a presented error, for an endpoint that is not GraphQL.
func Status(shown *gqlerror.Error) int {
	code, _ := shown.Extensions["code"].(string)
	return cmp.Or(statuses[fault.Code(code)], http.StatusBadRequest)
}
