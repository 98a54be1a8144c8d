// Package fault holds the errors that a caller is meant to read. Any other
// error is private: it is logged, and the caller learns only that it happened.
package fault

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// Code says what kind of refusal an Error is. Clients rely on these names.
type Code string

// The codes of the API.
const (
	Unauthenticated Code = "UNAUTHENTICATED"
	Forbidden       Code = "FORBIDDEN"
	NotFound        Code = "NOT_FOUND"
	BadInput        Code = "BAD_USER_INPUT"
	Conflict        Code = "CONFLICT"
	LimitExceeded   Code = "LIMIT_EXCEEDED"
	CursorExpired   Code = "CURSOR_EXPIRED"
	Unavailable     Code = "UNAVAILABLE"
	Internal        Code = "INTERNAL"
)

// Error is a refusal with its cause.
type Error struct {
	Code    Code
	Message string
	// Field is the path of the input that was refused, such as "lines[2].amount".
	Field string
	// Verbatim marks a message that a definition wrote, which is shown without the field.
	Verbatim bool
}

func (e *Error) Error() string {
	if e.Field == "" || e.Verbatim {
		return e.Message
	}
	return e.Field + ": " + e.Message
}

// New returns a refusal that concerns no single input.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Input refuses one input.
func Input(field, format string, args ...any) *Error {
	return &Error{Code: BadInput, Message: fmt.Sprintf(format, args...), Field: field}
}

// Within places err inside the named field or "[index]", so that a path grows
// as the error rises. A plain error becomes BadInput.
func Within(field string, err error) *Error {
	inner := &Error{Code: BadInput, Message: err.Error()}
	errors.As(err, &inner)
	outer := *inner
	if inner.Field != "" && inner.Field[0] != '[' {
		field += "."
	}
	outer.Field = field + inner.Field
	return &outer
}

// CodeOf returns the code of err, which is Internal for a private error.
func CodeOf(err error) Code {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Code
	}
	return Internal
}

// Lines is the message of several faults, one to a line.
func Lines[T fmt.Stringer](faults []T) string {
	lines := make([]string, len(faults))
	for i, f := range faults {
		lines[i] = f.String()
	}
	return strings.Join(lines, "\n")
}

// Quote shows a caller's text in a message, shortened if it is long.
func Quote(text string) string {
	const most = 80
	if utf8.RuneCountInString(text) > most {
		return fmt.Sprintf("%.*q…", most, text)
	}
	return fmt.Sprintf("%q", text)
}
