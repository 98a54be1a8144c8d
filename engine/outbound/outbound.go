// Package outbound sends mail and HTTP requests. Each call is one attempt, and
// its error says whether another could help.
package outbound

import "errors"

// Permanent marks a failure that another attempt cannot mend. It is returned
// as a pointer.
type Permanent struct{ Err error }

func (p *Permanent) Error() string { return p.Err.Error() }

// Unwrap returns the cause.
func (p *Permanent) Unwrap() error { return p.Err }

// IsPermanent reports whether another attempt cannot mend a failure.
func IsPermanent(err error) bool { return errors.As(err, new(*Permanent)) }
